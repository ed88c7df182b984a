//! Lemmascope: a neural lemmatizer you can look inside.

pub mod corpus;
pub mod explain;
pub mod predict;
pub mod tokenize;

pub use burn::tensor::{Device, DeviceType};
