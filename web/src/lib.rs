//! Binds the model crate to JavaScript. The interface that users call is `web/api`, which wraps this.

mod heatmap;
mod model;
mod panics;
mod tokens;

pub use panics::report_panics;
