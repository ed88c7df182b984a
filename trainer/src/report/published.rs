//! Sets the papers' figures beside the cells that repeat their experiments.

use std::collections::BTreeMap;

use lemmascope::corpus::Protocol;
use lemmascope::predict::Task;
use serde::Deserialize;

use super::outcome::Scores;
use super::panel::Panel;
use super::sheet::Who;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Published {
    paper: Vec<Paper>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Paper {
    credit: String,
    preset: String,
    protocol: Protocol,
    #[serde(default)]
    schedules: Vec<String>,
    /// Those that its means are taken over.
    #[serde(default)]
    languages: Vec<String>,
    table: Vec<Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    signatures: BTreeMap<String, u32>,
    rows: Vec<Row>,
}

/// The system, the split, the measure, and a figure for each language or for the `mean`.
type Row = (String, String, String, BTreeMap<String, f64>);

/// Fills in the published figures, and returns the credits of the papers that had any.
pub fn attach(panels: &mut [Panel]) -> Vec<String> {
    let Published { paper: papers } =
        toml::from_str(include_str!("published.toml")).expect("the file is part of the program");
    let mut credits = Vec::new();
    for paper in papers {
        let mut matches = 0;
        for panel in &mut *panels {
            if panel.setting.protocol == paper.protocol {
                matches +=
                    (paper.table.iter().map(|table| paper.attach(table, panel))).sum::<usize>();
            }
        }
        credits.extend((matches > 0).then_some(paper.credit));
    }
    credits
}

impl Paper {
    /// Returns the number of figures that found their cell.
    fn attach(&self, table: &Table, panel: &mut Panel) -> usize {
        let fill = |who: &Who, column: &str, scores: &mut Scores| {
            let name = self.name(who);
            let mut matches = 0;
            for (system, split, measure, figures) in &table.rows {
                let is_own = name.as_ref() == Some(system) && split == panel.split;
                let score = (scores.iter_mut()).find(|(own, _)| own.to_string() == *measure);
                if let (true, Some((_, score))) = (is_own, score) {
                    score.published = figures.get(column).copied().or(score.published);
                    matches += usize::from(figures.contains_key(column));
                }
            }
            matches
        };
        let (mut matches, mut recognised) = (0, 0);
        for sheet in &mut panel.sheets {
            let mut signatures = table.signatures.iter();
            let Some((language, _)) = signatures.find(|(_, own)| **own == sheet.corpus.signature)
            else {
                continue;
            };
            recognised += 1;
            for entry in &mut sheet.entries {
                if (entry.schedule.iter()).all(|schedule| self.schedules.contains(schedule)) {
                    matches += fill(&entry.who, language, &mut entry.outcome.scores);
                }
            }
        }
        let has = |code: &String| panel.sheets.iter().any(|sheet| sheet.corpus.code == *code);
        if recognised == table.signatures.len()
            && panel.sheets.len() == self.languages.len()
            && self.languages.iter().all(has)
        {
            for row in &mut panel.rows {
                matches += fill(&row.who, "mean", &mut row.scores);
            }
        }
        matches
    }

    /// What the rows call a baseline, or a system that has the paper's own recipe.
    fn name(&self, who: &Who) -> Option<String> {
        let Some(system) = &who.system else {
            return Some(
                if who.label == Who::COPY {
                    "copy"
                } else {
                    "lookup"
                }
                .to_owned(),
            );
        };
        let is_faithful =
            system.model.is_none() && system.preset == self.preset && system.overrides.is_empty();
        let auxiliary = |task: &Task| match task {
            Task::Lemma => "",
            Task::Autoencode => " + autoencode",
            Task::Pos => " + pos",
        };
        let context = system.context.clone().filter(|_| is_faithful)?;
        Some(context + &system.tasks.iter().map(auxiliary).collect::<String>())
    }
}
