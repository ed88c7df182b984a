//! Draws a trace that JavaScript hands back.

use lemmascope::explain;
use wasm_bindgen::prelude::*;

/// The heatmap of a trace, as an `<svg>` element.
#[wasm_bindgen]
pub fn heatmap(trace: JsValue) -> Result<String, JsError> {
    Ok(explain::heatmap(&serde_wasm_bindgen::from_value(trace)?))
}

/// A standalone SVG document with the heatmaps of a word's traces.
#[wasm_bindgen]
pub fn poster(form: &str, traces: JsValue) -> Result<String, JsError> {
    let traces: Vec<_> = serde_wasm_bindgen::from_value(traces)?;
    Ok(explain::svg(form, &traces))
}
