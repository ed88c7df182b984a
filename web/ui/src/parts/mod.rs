//! The pieces that views are made of.

pub mod backend;
pub mod beam;
pub mod chart;
pub mod detail;
pub mod editor;
pub mod footer;
pub mod guide;
pub mod header;
pub mod heatmaps;
pub mod small;
pub mod steps;
pub mod words;
