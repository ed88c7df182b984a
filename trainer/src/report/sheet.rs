//! All the systems on one language's data.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use itertools::Itertools;
use lemmascope::evaluate::Prediction;
use lemmascope::evaluate::statistics::monte_carlo;
use lemmascope::predict::Task;
use serde::Serialize;

use super::input::{Corpus, Epoch, Run, System};
use super::measure::Measure;
use super::outcome::Outcome;

/// UD has 17 tags. Of a larger set, the page shows as many, and the tables have them all.
const TAGS: usize = 17;

/// Who gave the answers of a row.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Who {
    pub label: String,
    /// `None` for a baseline.
    pub system: Option<System>,
    /// Picks its colour and its marker, which are the same in all the figures of a setting.
    pub style: Option<usize>,
}

impl Who {
    pub const COPY: &str = "Copy the form";
    pub const LOOKUP: &str = "Most frequent lemma";

    pub fn baseline(label: &str) -> Self {
        Self {
            label: label.to_owned(),
            system: None,
            style: None,
        }
    }
}

/// A baseline, or a system under one schedule.
#[derive(Clone, Serialize)]
pub struct Entry {
    pub who: Who,
    pub schedule: Option<String>,
    /// The mean accuracy on dev, by which a schedule is chosen.
    pub dev: Option<f64>,
    pub seeds: Vec<u32>,
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(skip)]
    pub curves: Vec<Curve>,
}

/// How one seed's training went.
#[derive(Clone)]
pub struct Curve {
    pub seed: Option<u32>,
    pub epochs: Vec<Epoch>,
    pub kept: usize,
}

/// The one thing in which two systems differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Tasks,
    Context,
    Recipe,
    /// Everything: the other is the lookup baseline.
    Learning,
}

/// What a system gains on a simpler one.
#[derive(Serialize)]
pub struct Gain {
    pub who: Who,
    pub versus: String,
    pub change: Change,
    /// In points of accuracy, by subset and by tag.
    pub points: BTreeMap<Measure, f64>,
    /// From the Monte Carlo test, swapping sentences.
    pub p: f64,
}

/// One split of one language's data.
#[derive(Serialize)]
pub struct Sheet {
    /// The same for each split, and fit for a file's name.
    pub id: String,
    /// The language, and the checksum too if there are several versions of its data.
    pub label: String,
    pub corpus: Corpus,
    pub split: &'static str,
    /// The commonest gold tags, with their numbers of words.
    pub tags: Vec<(String, usize)>,
    /// The two baselines, and each system under its best schedule.
    pub entries: Vec<Entry>,
    /// The systems under their other schedules.
    pub others: Vec<Entry>,
    pub gains: Vec<Gain>,
}

impl Sheet {
    /// A sheet for each split, from runs on the same data.
    pub fn for_splits(
        runs: &[&Run],
        systems: &[Who],
        splits: &[&'static str],
        (id, label): (String, String),
    ) -> Result<Vec<Self>> {
        let protocol = runs[0].setting.protocol;
        let mut sheets = Vec::new();
        // The words of each split, as the first run has them.
        let mut gold = Vec::new();
        for &split in splits {
            let words = (runs[0].predictions)(split)?;
            let baseline = |label, answer| Entry {
                who: Who::baseline(label),
                schedule: None,
                dev: None,
                seeds: Vec::new(),
                outcome: Outcome::of_baseline(&words, answer, protocol),
                curves: Vec::new(),
            };
            sheets.push(Self {
                id: id.clone(),
                label: label.clone(),
                corpus: runs[0].corpus.clone(),
                split,
                tags: Vec::new(),
                entries: vec![
                    baseline(Who::COPY, |word| &word.form),
                    baseline(Who::LOOKUP, |word| &word.lookup),
                ],
                others: Vec::new(),
                gains: Vec::new(),
            });
            gold.push(words);
        }
        for who in systems {
            let mut schedules = BTreeMap::<_, Vec<&Run>>::new();
            for &run in runs.iter().sorted_by_key(|run| run.seed) {
                if who.system.as_ref() == Some(&run.system) {
                    schedules.entry(&run.schedule).or_default().push(run);
                }
            }
            let mut candidates: Vec<Vec<Entry>> = (schedules.values())
                .map(|seeds| entries(who, seeds, splits, &gold))
                .try_collect()?;
            let dev = |entries: &[Entry]| entries[0].dev.unwrap_or_default();
            candidates.sort_by(|left, right| dev(right).total_cmp(&dev(left)));
            for (rank, entries) in candidates.into_iter().enumerate() {
                for (sheet, mut entry) in sheets.iter_mut().zip(entries) {
                    if rank == 0 {
                        sheet.entries.push(entry);
                    } else {
                        (entry.outcome.mistakes, entry.curves) = Default::default();
                        sheet.others.push(entry);
                    }
                }
            }
        }
        for sheet in &mut sheets {
            sheet.tags = commonest_tags(sheet.census());
            sheet.gains = sheet.models().flat_map(|own| sheet.gains_of(own)).collect();
        }
        Ok(sheets)
    }

    /// The entries that are not baselines.
    pub fn models(&self) -> impl Iterator<Item = &Entry> + Clone {
        (self.entries.iter()).filter(|entry| entry.who.system.is_some())
    }

    pub fn entry(&self, who: &Who) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.who == *who)
    }

    /// The copy baseline's outcome, which also counts the words of each subset and tag.
    pub fn census(&self) -> &Outcome {
        &self.entries[0].outcome
    }

    /// The percentage of the words that are in a subset.
    pub fn share(&self, subset: &Measure) -> f64 {
        let words = |subset| self.census().scores.get(subset).map_or(0, |own| own.words);
        100.0 * words(subset) as f64 / words(&Measure::All).max(1) as f64
    }

    /// Compares an entry with each one that lacks one of its parts, or else with the lookup.
    fn gains_of(&self, entry: &Entry) -> Vec<Gain> {
        let simpler = |change: Change| {
            let mut system = entry.who.system.clone()?;
            match change {
                Change::Tasks => system.tasks = vec![Task::Lemma],
                Change::Context => system.context = system.context.map(|_| "chars:0".to_owned()),
                Change::Recipe | Change::Learning => system.overrides.clear(),
            }
            let mut others = self.models().filter(|other| other.who != entry.who);
            let other = others.find(|other| other.who.system.as_ref() == Some(&system))?;
            Some((change, other))
        };
        let changes = [Change::Tasks, Change::Context, Change::Recipe];
        let mut rivals = changes.into_iter().filter_map(simpler).collect_vec();
        if rivals.is_empty() {
            rivals.push((Change::Learning, &self.entries[1]));
        }
        let gain = |(change, other): (Change, &Entry)| {
            let (ours, theirs) = (&entry.outcome, &other.outcome);
            let points = (ours.scores.iter())
                .filter(|(measure, _)| measure.is_headline() || matches!(measure, Measure::Tag(_)))
                .filter_map(|(key, score)| Some((key.clone(), score.mean - theirs.mean(key)?)));
            let by_sentence = (ours.by_sentence.iter().zip(&theirs.by_sentence))
                .map(|(ours, theirs)| ours - theirs);
            Gain {
                who: entry.who.clone(),
                versus: other.who.label.clone(),
                change,
                points: points.collect(),
                p: monte_carlo(&by_sentence.collect_vec()),
            }
        };
        rivals.into_iter().map(gain).collect()
    }
}

fn commonest_tags(census: &Outcome) -> Vec<(String, usize)> {
    (census.scores.iter())
        .filter_map(|(measure, score)| match measure {
            Measure::Tag(tag) => Some((tag.clone(), score.words)),
            _ => None,
        })
        .sorted_by_key(|(_, words)| Reverse(*words))
        .take(TAGS)
        .collect()
}

/// An entry for each split, from the seeds of one system under one schedule.
fn entries(
    who: &Who,
    seeds: &[&Run],
    splits: &[&str],
    gold: &[Vec<Prediction>],
) -> Result<Vec<Entry>> {
    let mut outcomes = Vec::new();
    for (split, gold) in splits.iter().zip(gold) {
        let read = |run: &&Run| {
            let words = (run.predictions)(split)?;
            ensure!(
                (words.iter().map(|word| &word.form)).eq(gold.iter().map(|word| &word.form)),
                "{} has other words in {split} than the first run on its data",
                run.name
            );
            Ok(words)
        };
        let predictions: Vec<_> = seeds.iter().map(read).try_collect()?;
        outcomes.push(Outcome::of_model(&predictions, seeds[0].setting.protocol));
    }
    let dev = (splits.iter().position(|&split| split == "dev"))
        .and_then(|index| outcomes[index].mean(&Measure::All));
    let curve = |run: &&Run| Curve {
        seed: run.seed,
        epochs: run.curve.clone(),
        kept: run.epoch,
    };
    let entry = |outcome| Entry {
        who: who.clone(),
        schedule: seeds[0].schedule.clone(),
        dev,
        seeds: seeds.iter().filter_map(|run| run.seed).collect(),
        outcome,
        curves: seeds.iter().map(curve).collect(),
    };
    Ok(outcomes.into_iter().map(entry).collect())
}
