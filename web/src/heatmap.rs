//! Draws a trace that JavaScript hands back.

use lemmascope::explain;
use lemmascope::predict::{Step, Task, Trace};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct JsTrace {
    task: Task,
    output: String,
    source: Vec<String>,
    steps: Vec<JsStep>,
}

#[derive(Deserialize)]
struct JsStep {
    symbol: String,
    probability: f32,
    attention: Vec<f32>,
}

/// The heatmap of a trace, as an `<svg>` element.
#[wasm_bindgen]
pub fn heatmap(trace: JsValue) -> Result<String, JsError> {
    let trace: JsTrace = serde_wasm_bindgen::from_value(trace)?;
    let steps = trace.steps.into_iter().map(|step| Step {
        symbol: step.symbol,
        probability: step.probability,
        attention: step.attention,
    });
    Ok(explain::heatmap(&Trace {
        task: trace.task,
        output: trace.output,
        source: trace.source,
        steps: steps.collect(),
    }))
}
