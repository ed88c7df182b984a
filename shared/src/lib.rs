//! Lemmascope: a neural lemmatizer you can look inside.

pub mod corpus;
pub mod explain;
pub mod predict;

pub use burn::tensor::Device;
