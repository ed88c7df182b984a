//! Binds the model crate to JavaScript. The interface that users call is `web/api`, which wraps this.

mod document;
mod heatmap;
mod model;
mod panics;
mod records;
mod tokens;
#[cfg(feature = "train")]
mod training;

pub use document::{Document, table_row};
pub use heatmap::{heatmap, poster};
#[cfg(feature = "webgpu")]
pub use model::Gpu;
pub use model::Model;
pub use panics::{on_panic, report_panics};
#[cfg(feature = "train")]
pub use training::Training;
