//! The report as one HTML file.

use std::collections::BTreeMap;

use anyhow::Result;
use indicatif::HumanCount;
use itertools::Itertools;
use minijinja::{Environment, context};
use serde_json::{Value, json};

use super::Report;
use super::panel::Panel;
use super::plot::COLOURS;

/// The page holds this many errors at most, so that it stays a few megabytes.
const MAX_ERRORS: usize = 20_000;

const TEMPLATES: [(&str, &str); 6] = [
    ("report.html", include_str!("report.html")),
    ("parts.html", include_str!("parts.html")),
    ("panel.html", include_str!("panel.html")),
    ("sheet.html", include_str!("sheet.html")),
    ("errors.html", include_str!("errors.html")),
    ("method.html", include_str!("method.html")),
];

/// How every report begins.
pub const START: &str = "<!doctype html>\n<!-- A Lemmascope report -->";

pub fn render(
    report: &Report,
    figures: &BTreeMap<String, String>,
    has_text: bool,
) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.add_filter("fixed", |value: f64| fixed(value, ""));
    templates.add_filter("signed", |value: f64| fixed(value, "+"));
    templates.add_filter("thousands", |count: u64| HumanCount(count).to_string());
    templates.add_filter("probability", |p: f64| match p {
        ..0.001 => "< 0.001".to_owned(),
        _ => format!("{p:.3}"),
    });
    templates.add_global("style", include_str!("report.css"));
    templates.add_global("script", include_str!("report.js"));
    templates.add_global("colours", Vec::from(COLOURS));
    templates.add_global("figures", minijinja::Value::from_serialize(figures));
    for (name, source) in TEMPLATES {
        templates.add_template(name, source)?;
    }
    let errors = has_text.then(|| errors(&report.panels));
    let page = templates.get_template("report.html")?;
    Ok(page.render(context! { report, errors, unlimited => usize::MAX })?)
}

/// To two places, with a real minus sign, and with no sign on a zero.
fn fixed(value: f64, plus: &str) -> String {
    let sign = match value {
        ..=-0.005 => "−",
        0.005.. => plus,
        _ => "",
    };
    format!("{sign}{:.2}", value.abs())
}

/// The commonest errors of each system on each sheet, and the number that it has in all.
fn errors(panels: &[Panel]) -> Vec<Value> {
    let sheets = panels.iter().flat_map(|panel| &panel.sheets);
    let lists =
        (sheets.flat_map(|sheet| sheet.models().map(move |entry| (sheet, entry)))).collect_vec();
    let room = MAX_ERRORS / lists.len().max(1);
    (lists.iter())
        .map(|(sheet, entry)| {
            let mistakes = &entry.outcome.mistakes;
            json!({
                "sheet": sheet.id, "split": sheet.split, "system": entry.who.label,
                "total": mistakes.len(), "rows": mistakes[..room.min(mistakes.len())],
            })
        })
        .collect()
}
