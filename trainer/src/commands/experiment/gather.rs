//! From the finished runs of an output folder to its report.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde_json::Value;

use super::folder::Folder;
use crate::report::{self, Corpus, Report, Setting, System};
use crate::terminal::{count, note};

/// One system on one set of data: the whole recipe of each seed, under each schedule.
type Schedules = BTreeMap<Option<String>, BTreeMap<u32, Value>>;

/// The report on every finished run, whichever grid asked for it.
pub fn report(out: &Path) -> Result<Report> {
    let (finished, unfinished): (Vec<_>, Vec<_>) =
        Folder::all(out).into_iter().partition(Folder::is_finished);
    ensure!(
        !finished.is_empty(),
        "{} has no finished runs to report on",
        out.display()
    );
    let (mut runs, mut systems) = (Vec::new(), BTreeMap::<_, Schedules>::new());
    for folder in finished {
        let summary = folder.summary()?;
        let (cell, data) = (summary.settings, summary.data);
        let run = report::Run {
            name: folder.name(),
            setting: Setting {
                protocol: cell.protocol,
                size: cell.size.limit(cell.size),
                evaluation: cell.evaluation.limit(cell.size),
            },
            corpus: Corpus {
                language: cell.language,
                code: data.code,
                training_words: data.words[0],
                checksum: data.checksum,
                signature: data.signature,
            },
            system: System {
                model: None,
                preset: cell.preset,
                overrides: cell.overrides,
                context: cell.context,
                tasks: cell.tasks,
            },
            schedule: cell.schedule,
            seed: Some(cell.seed),
            curve: folder.curve()?,
            epoch: summary.epoch,
            predictions: Box::new(move |split| folder.predictions(split)),
        };
        let system = (run.setting.clone(), run.corpus.clone(), run.system.clone());
        let seeds = (systems.entry(system).or_default())
            .entry(run.schedule.clone())
            .or_default();
        // A copy of a folder, or the same amount of data written another way, is not a new seed.
        if let Entry::Vacant(seed) = seeds.entry(cell.seed) {
            seed.insert(summary.recipe);
            runs.push(run);
        }
    }
    let mut report = Report::new("Lemmatization experiments", &runs, &["test", "dev"])?;
    report.caveats = caveats(unfinished.len(), &Vec::from_iter(systems.into_values()));
    report.caveats.iter().for_each(|caveat| note(caveat));
    Ok(report)
}

fn caveats(unfinished: usize, systems: &[Schedules]) -> Vec<String> {
    let is_uneven = |schedules: &&Schedules| !schedules.values().map(BTreeMap::len).all_equal();
    let without_seed = |recipe: &Value| {
        let mut settings = recipe.as_object()?.clone();
        settings.remove("seed");
        Some(settings)
    };
    let is_mixed = |seeds: &&BTreeMap<_, _>| !seeds.values().map(without_seed).all_equal();
    let uneven = systems.iter().filter(is_uneven).count();
    let mixed = systems.iter().flat_map(BTreeMap::values).filter(is_mixed);
    [
        ("The report leaves out", unfinished, "unfinished run"),
        (
            "Schedules with unequal numbers of seeds are compared in",
            uneven,
            "row",
        ),
        (
            "Seeds from releases with different recipes are averaged in",
            mixed.count(),
            "row",
        ),
    ]
    .into_iter()
    .filter(|&(_, number, _)| number > 0)
    .map(|(what, number, unit)| format!("{what} {}", count(number, unit)))
    .collect()
}
