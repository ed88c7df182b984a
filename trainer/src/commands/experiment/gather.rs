//! From the finished runs of an output folder to its report.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::folder::Folder;
use crate::report::{self, Corpus, Report, Setting, System};
use crate::terminal::{count, note};

/// The report on every finished run, whichever grid asked for it.
pub fn report(out: &Path) -> Result<Report> {
    let (finished, unfinished): (Vec<_>, Vec<_>) =
        Folder::all(out).into_iter().partition(Folder::is_finished);
    ensure!(
        !finished.is_empty(),
        "{} has no finished runs to report on",
        out.display()
    );
    if !unfinished.is_empty() {
        let unfinished = count(unfinished.len(), "unfinished run");
        note(&format!("The report leaves out {unfinished}"));
    }
    let (mut runs, mut seen) = (Vec::new(), BTreeSet::new());
    for folder in finished {
        let summary = folder.summary()?;
        let (cell, data) = (summary.settings, summary.data);
        // A second copy of a folder, under another name, is not a second seed.
        if !seen.insert(Folder::new(out, &cell, &data).name()) {
            continue;
        }
        runs.push(report::Run {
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
        });
    }
    Report::new("Lemmatization experiments", &runs, &["test", "dev"])
}
