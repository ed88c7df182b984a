//! The languages of one setting, side by side.

use anyhow::Result;
use itertools::{Itertools, iproduct};
use lemmascope::evaluate::statistics::{mean, monte_carlo, spearman};
use rayon::prelude::*;
use serde::Serialize;

use super::input::{Run, Setting, System};
use super::measure::{Measure, Tally};
use super::outcome::{Scores, summarize};
use super::sheet::{Change, Sheet, Who};

/// One split of one setting.
#[derive(Serialize)]
pub struct Panel {
    /// The same for each split, and fit for a file's name.
    pub id: String,
    pub title: String,
    pub setting: Setting,
    pub split: &'static str,
    pub sheets: Vec<Sheet>,
    /// The two baselines, and the systems.
    pub rows: Vec<Row>,
    pub tests: Vec<Test>,
    pub trends: Vec<Trend>,
}

/// A system's mean over the languages, which is empty unless it ran on all of several.
#[derive(Serialize)]
pub struct Row {
    pub who: Who,
    pub scores: Scores,
}

/// The Monte Carlo test of two systems, on the languages that both ran on.
#[derive(Serialize)]
pub struct Test {
    pub label: String,
    pub versus: String,
    pub languages: usize,
    pub difference: f64,
    pub p: f64,
}

/// A property of a language's data, as a percentage of its words.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rate {
    Copy,
    Unseen,
    Ambiguous,
}

impl Rate {
    pub const ALL: [Self; 3] = [Self::Copy, Self::Unseen, Self::Ambiguous];

    pub fn name(self) -> &'static str {
        match self {
            Self::Copy => "copy",
            Self::Unseen => "unseen",
            Self::Ambiguous => "ambiguous",
        }
    }

    pub fn of(self, sheet: &Sheet) -> f64 {
        match self {
            Self::Copy => sheet.census().mean(&Measure::All).unwrap_or_default(),
            Self::Unseen => sheet.share(&Measure::Unseen),
            Self::Ambiguous => sheet.share(&Measure::Ambiguous),
        }
    }
}

/// A system's accuracy, or its gain from a change, against a rate.
#[derive(Serialize)]
pub struct Trend {
    pub who: Who,
    /// `accuracy`, `context` or `tasks`.
    pub topic: &'static str,
    pub rate: Rate,
    /// The language, its rate and the system's figure.
    pub points: Vec<(String, f64, f64)>,
    pub rho: Option<f64>,
}

impl Trend {
    /// Each topic, with the change whose gain it follows.
    pub const TOPICS: [(&str, Option<Change>); 3] = [
        ("accuracy", None),
        ("context", Some(Change::Context)),
        ("tasks", Some(Change::Tasks)),
    ];
}

impl Panel {
    /// A panel for each split, from the runs of one setting. `all` has the systems of every setting.
    pub fn for_splits(runs: &[&Run], all: &[System], splits: &[&'static str]) -> Result<Vec<Self>> {
        let setting = &runs[0].setting;
        let id = setting.columns().join("-");
        let systems = (all.iter())
            .filter(|&system| runs.iter().any(|run| run.system == *system))
            .enumerate()
            .map(|(style, system)| Who {
                label: system.label(all),
                system: Some(system.clone()),
                style: Some(style),
            })
            .collect_vec();
        let corpora = runs.iter().map(|run| &run.corpus).sorted().dedup();
        let corpora = corpora.collect_vec();
        let sheets = corpora.par_iter().map(|&corpus| {
            let mut label = corpus.language.clone();
            if (corpora.iter()).any(|&other| other != corpus && other.language == label) {
                label += &format!(" {:08x}", corpus.checksum);
            }
            let id = format!(
                "{id}-{}",
                label.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
            );
            let own = runs.iter().copied().filter(|run| run.corpus == *corpus);
            Sheet::for_splits(&own.collect_vec(), &systems, splits, (id, label))
        });
        let mut sheets = sheets.collect::<Result<Vec<_>>>()?;

        let baselines = [Who::COPY, Who::LOOKUP].map(Who::baseline);
        let everyone = baselines.into_iter().chain(systems).collect_vec();
        let panel = |&split: &&'static str| {
            let sheets = sheets.iter_mut().map(|own| own.remove(0)).collect_vec();
            Self {
                id: id.clone(),
                title: setting.title(),
                setting: setting.clone(),
                split,
                rows: everyone.iter().map(|who| row(who, &sheets)).collect(),
                tests: tests(&everyone[1..], &sheets),
                trends: trends(&everyone[2..], &sheets),
                sheets,
            }
        };
        Ok(splits.iter().map(panel).collect())
    }
}

fn row(who: &Who, sheets: &[Sheet]) -> Row {
    let mut tally = Tally::default();
    for entry in sheets.iter().filter_map(|sheet| sheet.entry(who)) {
        for (measure, score) in &entry.outcome.scores {
            if *measure <= Measure::Copied {
                tally.add(measure.clone(), score.mean);
            }
        }
    }
    let mut scores = summarize(vec![tally]);
    // What the tally counts here is languages.
    scores.retain(|_, score| std::mem::take(&mut score.words) == sheets.len().max(2));
    Row {
        who: who.clone(),
        scores,
    }
}

fn accuracy(sheet: &Sheet, who: &Who) -> Option<f64> {
    sheet.entry(who)?.outcome.mean(&Measure::All)
}

fn tests(everyone: &[Who], sheets: &[Sheet]) -> Vec<Test> {
    let test = |[other, who]: [&Who; 2]| {
        let differences = (sheets.iter())
            .filter_map(|sheet| Some(accuracy(sheet, who)? - accuracy(sheet, other)?))
            .collect_vec();
        Some(Test {
            label: who.label.clone(),
            versus: other.label.clone(),
            languages: differences.len(),
            difference: mean(&differences).filter(|_| differences.len() > 1)?,
            p: monte_carlo(&differences),
        })
    };
    let pairs = everyone.iter().array_combinations();
    pairs.filter_map(test).collect()
}

fn trends(systems: &[Who], sheets: &[Sheet]) -> Vec<Trend> {
    let trend = |((topic, change), who, rate): ((&'static str, Option<Change>), &Who, Rate)| {
        let point = |sheet: &Sheet| {
            let value = match change {
                None => accuracy(sheet, who)?,
                Some(change) => *(sheet.gains.iter())
                    .find(|gain| gain.who == *who && gain.change == change)?
                    .points
                    .get(&Measure::All)?,
            };
            Some((sheet.label.clone(), rate.of(sheet), value))
        };
        let points = sheets.iter().filter_map(point).collect_vec();
        (points.len() > 1).then(|| Trend {
            who: who.clone(),
            topic,
            rate,
            rho: spearman(&points.iter().map(|&(_, x, y)| (x, y)).collect_vec()),
            points,
        })
    };
    iproduct!(Trend::TOPICS, systems, Rate::ALL)
        .filter_map(trend)
        .collect()
}
