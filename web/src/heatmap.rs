//! Draws a trace that JavaScript hands back.

use lemmascope::explain;
use wasm_bindgen::prelude::*;

/// The heatmap of a trace, as an `<svg>` element.
#[wasm_bindgen]
pub fn heatmap(trace: JsValue) -> Result<String, JsError> {
    Ok(explain::heatmap(&serde_wasm_bindgen::from_value(trace)?))
}
