//! The report's numbers as flat tables, which are written both as CSV and as JSON.

use anyhow::Result;
use itertools::Itertools;
use lemmascope::corpus::guard_formula;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::measure::Measure;
use super::outcome::Scores;
use super::panel::{Panel, Rate};
use super::sheet::{Entry, Sheet, Who};

const SETTING: [&str; 3] = ["protocol", "size", "evaluation"];
const SCORES: &str =
    "language split view system schedule seed versus measure value deviation count p published";
const SYSTEMS: &str = "system preset tasks context recipe";
const CURVES: &str =
    "language system schedule seed epoch seconds loss dev_loss dev_lemma dev_upos kept";
const ERRORS: &str =
    "language split system form lemma answer upos subset distance confidence count before after";

pub struct Table {
    pub name: &'static str,
    columns: Vec<&'static str>,
    rows: Vec<Vec<Value>>,
}

impl Table {
    fn new(name: &'static str, columns: &'static str) -> Self {
        Self {
            name,
            columns: SETTING.into_iter().chain(columns.split(' ')).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row from objects whose keys are columns. A later object overrules an earlier one.
    fn push(&mut self, panel: &Panel, parts: &[&Value]) {
        let cell = |column: &&str| match parts.iter().rev().find_map(|part| part.get(column)) {
            Some(Value::Number(number)) if number.is_f64() => {
                json!(number.as_f64().map(|own| (own * 1e4).round() / 1e4))
            }
            value => value.cloned().unwrap_or_default(),
        };
        let setting = panel.setting.columns().map(Value::from);
        let rest = self.columns[SETTING.len()..].iter().map(cell);
        self.rows.push(setting.into_iter().chain(rest).collect());
    }

    fn push_scores(&mut self, panel: &Panel, place: &[&Value], scores: &Scores) {
        for (measure, score) in scores {
            let count = (score.words > 0).then_some(score.words);
            let own = json!({
                "measure": measure, "value": score.mean, "deviation": score.deviation,
                "count": count, "published": score.published,
            });
            self.push(panel, &[place, &[&own]].concat());
        }
    }

    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut file = csv::Writer::from_writer(Vec::new());
        file.write_record(&self.columns)?;
        for row in &self.rows {
            file.write_record(row.iter().map(|cell| match cell {
                Value::Null => String::new(),
                Value::String(text) => guard_formula(text).into_owned(),
                other => other.to_string(),
            }))?;
        }
        Ok(file.into_inner()?)
    }
}

/// A list of objects, one for each row.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Row<'a>(&'a [&'static str], &'a [Value]);
        impl Serialize for Row<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().zip(self.1))
            }
        }
        serializer.collect_seq(self.rows.iter().map(|row| Row(&self.columns, row)))
    }
}

/// The tables of scores, of learning curves, of errors and of what each system is.
pub fn tables(panels: &[Panel]) -> [Table; 4] {
    let mut scores = Table::new("scores", SCORES);
    let mut curves = Table::new("curves", CURVES);
    let mut errors = Table::new("errors", ERRORS);
    let mut systems = Table::new("systems", SYSTEMS);
    for panel in panels {
        if panel.split == panels[0].split {
            describe_systems(panel, &mut systems);
        }
        across_languages(panel, &mut scores);
        for sheet in &panel.sheets {
            one_language(panel, sheet, &mut scores);
            for entry in sheet.models() {
                let place = place(sheet, entry);
                for mistake in &entry.outcome.mistakes {
                    errors.push(panel, &[&place, &json!(mistake)]);
                }
                // Every split has the same curves.
                for curve in entry
                    .curves
                    .iter()
                    .filter(|_| panel.split == panels[0].split)
                {
                    for epoch in &curve.epochs {
                        let run = json!({ "seed": curve.seed, "kept": epoch.epoch == curve.kept });
                        curves.push(panel, &[&place, &run, &json!(epoch)]);
                    }
                }
            }
        }
    }
    [scores, curves, errors, systems]
}

fn describe_systems(panel: &Panel, table: &mut Table) {
    for Who { label, system, .. } in panel.rows.iter().map(|row| &row.who) {
        let Some(system) = system else { continue };
        let changes = system.overrides.iter();
        let own = json!({
            "system": label, "preset": system.preset, "context": system.context,
            "tasks": system.tasks.iter().map(|task| format!("{task:?}").to_lowercase()).join(","),
            "recipe": changes.map(|(key, value)| format!("{key} = {value}")).join("; "),
        });
        table.push(panel, &[&own]);
    }
}

fn place(sheet: &Sheet, entry: &Entry) -> Value {
    json!({
        "language": sheet.label, "split": sheet.split,
        "system": entry.who.label, "schedule": entry.schedule,
    })
}

fn across_languages(panel: &Panel, table: &mut Table) {
    let all = json!({ "split": panel.split, "count": panel.sheets.len() });
    for row in &panel.rows {
        let own = json!({ "view": "mean", "system": row.who.label });
        table.push_scores(panel, &[&all, &own], &row.scores);
    }
    for test in &panel.tests {
        let own = json!({
            "view": "test", "system": test.label, "versus": test.versus, "measure": Measure::All,
            "value": test.difference, "count": test.languages, "p": test.p,
        });
        table.push(panel, &[&all, &own]);
    }
    for trend in &panel.trends {
        let own = json!({
            "view": "correlation", "system": trend.who.label, "versus": trend.rate,
            "measure": trend.topic, "value": trend.rho, "count": trend.points.len(),
        });
        table.push(panel, &[&all, &own]);
    }
}

fn one_language(panel: &Panel, sheet: &Sheet, table: &mut Table) {
    let data = json!({ "language": sheet.label, "split": sheet.split });
    for rate in Rate::ALL {
        let own = json!({ "view": "rate", "measure": rate, "value": rate.of(sheet) });
        table.push(panel, &[&data, &own]);
    }
    for (view, entries) in [("best", &sheet.entries), ("other", &sheet.others)] {
        for entry in entries {
            let (place, scores) = (place(sheet, entry), &entry.outcome.scores);
            table.push_scores(panel, &[&place, &json!({ "view": view })], scores);
            for (measure, score) in scores.iter().filter(|(measure, _)| measure.is_headline()) {
                for (seed, value) in entry.seeds.iter().zip(&score.values) {
                    let own = json!({
                        "view": "seed", "seed": seed, "measure": measure, "value": value,
                        "count": score.words,
                    });
                    table.push(panel, &[&place, &own]);
                }
            }
        }
    }
    for gain in &sheet.gains {
        for (measure, points) in &gain.points {
            let own = json!({
                "view": "gain", "system": gain.who.label, "versus": gain.versus,
                "measure": measure, "value": points,
                "p": (*measure == Measure::All).then_some(gain.p),
            });
            table.push(panel, &[&data, &own]);
        }
    }
}
