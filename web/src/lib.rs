//! Binds the model crate to JavaScript. The interface that users call is `web/api`, which wraps this.

mod heatmap;
mod model;
mod panics;
mod tokens;

pub use heatmap::heatmap;
#[cfg(feature = "webgpu")]
pub use model::Gpu;
pub use model::Model;
pub use panics::{on_panic, report_panics};
