//! The report of `experiment` and `evaluate`: from per-word predictions to tables and figures.
//!
//! The seeds of a system make an entry, the entries on one language's data a [`sheet`], and the
//! sheets of one setting a [`panel`].

mod figures;
mod input;
mod measure;
mod outcome;
mod page;
mod panel;
mod plot;
mod published;
mod sheet;
mod tables;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Serialize;

use crate::files::write_atomically;
use crate::terminal::note;
use panel::Panel;

pub use input::{Corpus, Epoch, Run, Setting, System};

/// What goes with a report.
#[derive(clap::Args)]
pub struct ReportArgs {
    /// Leave the table of errors out of the report, so that it holds no text of the corpus
    #[arg(long)]
    pub no_text: bool,
    /// Also write each figure of the report as an SVG file
    #[arg(long, value_name = "FOLDER")]
    pub figures: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Report {
    title: String,
    runs: usize,
    /// The one to show first comes first.
    splits: Vec<&'static str>,
    /// Each with its label.
    systems: Vec<(String, System)>,
    panels: Vec<Panel>,
    /// The papers whose figures it shows.
    credits: Vec<String>,
    /// What a reader must know before trusting its comparisons.
    pub caveats: Vec<String>,
}

impl Report {
    /// Works out every number. Schedules are chosen on the split named `dev`.
    pub fn new(title: &str, runs: &[Run], splits: &[&'static str]) -> Result<Self> {
        let systems = runs.iter().map(|run| run.system.clone());
        let systems = systems
            .sorted_by_cached_key(System::order)
            .dedup()
            .collect_vec();
        let mut panels = Vec::new();
        for setting in runs.iter().map(|run| &run.setting).sorted().dedup() {
            let own = runs.iter().filter(|run| run.setting == *setting);
            panels.extend(Panel::for_splits(&own.collect_vec(), &systems, splits)?);
        }
        let labelled = |system: &System| (system.label(&systems), system.clone());
        Ok(Self {
            title: title.to_owned(),
            runs: runs.len(),
            splits: splits.to_vec(),
            systems: systems.iter().map(labelled).collect(),
            credits: published::attach(&mut panels),
            panels,
            caveats: Vec::new(),
        })
    }

    /// Writes the page to `path`, and the tables beside it.
    pub fn write(&self, path: &Path, args: &ReportArgs) -> Result<()> {
        // A table may have been edited in the hours since the runs began.
        check_replaceable(path)?;
        let figures = figures::figures(&self.panels);
        let page = page::render(self, &figures, !args.no_text)?;
        let mut tables = BTreeMap::new();
        for table in tables::tables(&self.panels) {
            let csv = csv_path(path, table.name);
            if !(args.no_text && table.name == "errors") {
                write_atomically(&csv, &table.to_csv()?)?;
                tables.insert(table.name, table);
            } else if csv.exists() {
                // The text of an earlier report must not be published with this one.
                fs::remove_file(&csv)
                    .with_context(|| format!("cannot remove {}", csv.display()))?;
            }
        }
        write_atomically(&json_path(path), &serde_json::to_vec(&tables)?)?;
        if let Some(folder) = &args.figures {
            for (name, svg) in &figures {
                write_atomically(&folder.join(format!("{name}.svg")), svg.as_bytes())?;
            }
        }
        write_atomically(path, page.as_bytes())?;
        note(&format!(
            "Wrote {}, with its numbers beside it as CSV and JSON",
            path.display()
        ));
        Ok(())
    }
}

fn csv_path(page: &Path, table: &str) -> PathBuf {
    page.with_extension(format!("{table}.csv"))
}

fn json_path(page: &Path) -> PathBuf {
    page.with_extension("tables.json")
}

/// Refuses to write a report, or the tables beside it, over anything but another report's.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(
        !names_folder && (!path.exists() || path.is_file()),
        "{} is not a file: give the report a file's name",
        path.display()
    );
    check_start(path, page::START.as_bytes())?;
    for empty in tables::tables(&[]) {
        check_start(&csv_path(path, empty.name), &empty.to_csv()?)?;
    }
    check_start(&json_path(path), br#"{"curves":["#)
}

fn check_start(path: &Path, expected: &[u8]) -> Result<()> {
    let (name, mut start) = (path.display(), Vec::new());
    if path.exists() {
        File::open(path)
            .and_then(|file| file.take(expected.len() as u64).read_to_end(&mut start))
            .with_context(|| format!("cannot read {name}"))?;
    }
    ensure!(
        start.is_empty() || start == expected,
        "{name} is not a report's own file, and would be lost: move it, or choose another name with --report"
    );
    Ok(())
}
