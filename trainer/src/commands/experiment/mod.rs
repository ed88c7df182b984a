//! `trainer experiment`: trains and scores every run of a grid, and reports on them.

mod cell;
mod cost;
mod folder;
mod gather;
mod grid;
mod run;
mod treebank;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::HumanDuration;
use lemmascope::predict::Task;
use lemmascope::train::Recipe;

use super::train::CHECKPOINT_SECONDS;
use crate::device::{DeviceArgs, GpuFailure};
use crate::report::{self, ReportArgs};
use crate::terminal::{self, count, note};
use cell::{Cell, Extent};
use cost::Shard;
use folder::Folder;
use run::Run;
use treebank::Shelf;

#[derive(clap::Args)]
pub struct Args {
    /// The runs to make (see docs/experiments.md)
    #[arg(value_name = "GRID.toml", required_unless_present = "report_only")]
    grid: Option<PathBuf>,
    /// The folder that holds a folder for each treebank
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    data: PathBuf,
    /// Where the runs and the report go
    #[arg(long, value_name = "FOLDER", default_value = "results")]
    out: PathBuf,
    /// Use these treebanks in place of the grid's
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    languages: Vec<String>,
    /// Make only part I of N, counting from 1; the parts take about equally long
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// List the runs with their state and estimated time, and train nothing
    #[arg(long)]
    dry_run: bool,
    /// Report on the finished runs in --out, which needs neither the grid nor the data
    #[arg(long, conflicts_with_all = ["dry_run", "shard", "languages"])]
    report_only: bool,
    /// Where the report goes [default: report.html in --out]
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    reporting: ReportArgs,
    /// The least time between two checkpoints of a run; a slow shared disk wants more
    #[arg(long, value_name = "SECONDS", default_value_t = CHECKPOINT_SECONDS)]
    checkpoint_every: u64,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let page = (args.report.clone()).unwrap_or_else(|| args.out.join("report.html"));
    report::check_replaceable(&page)?;
    let write_report = || gather::report(&args.out)?.write(&page, &args.reporting);
    let Some(grid) = args.grid.as_ref().filter(|_| !args.report_only) else {
        args.device.open()?;
        return write_report();
    };

    let mut shelf = Shelf::new(&args.data);
    let cells = grid::read(grid, &args.languages)?;
    let mut runs = plan(cells, &mut shelf, &args.out)?;
    if let Some(shard) = args.shard {
        let costs: Vec<u64> = runs.iter().map(|run| run.cost).collect();
        let mut members = shard.members(&costs).into_iter();
        runs.retain(|_| members.next() == Some(true));
    }
    if args.dry_run {
        terminal::print(&listing(&runs))?;
    }
    let total = runs.len();
    runs.retain(|run| !run.folder.is_finished());
    note(&estimate(total, &runs));
    if args.dry_run {
        return Ok(());
    }
    let failures = complete(&runs, &mut shelf, args)?;
    if args.shard.is_some() {
        note("When all the shards' runs are in one folder, --report-only writes their report");
    } else if Folder::all(&args.out).iter().any(Folder::is_finished) {
        write_report()?;
    }
    ensure!(
        failures.is_empty(),
        "{} failed:\n  {}",
        count(failures.len(), "run"),
        failures.join("\n  ")
    );
    Ok(())
}

/// Reads all the data now, so that a fault in the last treebank does not wait for hours.
fn plan(cells: Vec<Cell>, shelf: &mut Shelf, out: &Path) -> Result<Vec<Run>> {
    let mut known = BTreeMap::new();
    let mut runs = Vec::new();
    for cell in cells {
        let key = (cell.language.clone(), cell.size, cell.evaluation);
        let (data, has_tags) = match known.entry((key, cell.protocol)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let treebank = shelf.cut(&cell)?;
                let data = treebank.describe(&cell)?;
                if matches!(cell.size, Extent::Words(size) if data.words[0] < size as usize) {
                    let (language, words) = (&cell.language, count(data.words[0], "word"));
                    note(&format!(
                        "{language} has only {words} to train on, and not {}",
                        cell.size
                    ));
                }
                entry.insert((data, treebank.has_tags()))
            }
        };
        // It would train without that task, and the report would say that tags do not help.
        ensure!(
            *has_tags || !cell.tasks.contains(&Task::Pos),
            "{} has no tags to train on: give the grid `tasks` without pos, such as tasks = [\"lemma\"]",
            cell.language
        );
        let recipe = cell.recipe(data.words[0]).with_context(|| cell.name())?;
        runs.push(Run {
            cost: cost::seconds(&cell, &recipe, data.words),
            folder: Folder::new(out, &cell, data),
            data: data.clone(),
            cell,
        });
    }
    Ok(runs)
}

fn duration(seconds: u64) -> String {
    HumanDuration(Duration::from_secs(seconds)).to_string()
}

fn listing(runs: &[Run]) -> String {
    let row = |run: &Run| {
        let state = match (run.folder.is_finished(), run.folder.checkpoint().exists()) {
            (true, _) => "finished",
            (_, true) => "begun",
            _ => "new",
        };
        vec![run.folder.name(), state.to_owned(), duration(run.cost)]
    };
    terminal::table(&runs.iter().map(row).collect::<Vec<_>>(), 2)
}

fn estimate(total: usize, left: &[Run]) -> String {
    let total = count(total, "run");
    match left.len() {
        0 => format!("{total}, with none left to do"),
        number => format!(
            "{total}, with {number} left to do: roughly {} on one CPU core",
            duration(left.iter().map(|run| run.cost).sum())
        ),
    }
}

/// Makes the runs that no other process has. One that fails is named, and stops no other
/// unless the GPU is lost.
fn complete(runs: &[Run], shelf: &mut Shelf, args: &Args) -> Result<Vec<String>> {
    let mut networks: Vec<Recipe> = Vec::new();
    for run in runs {
        let recipe = run.cell.recipe(run.data.words[0])?;
        if networks.iter().all(|other| other.model != recipe.model) {
            networks.push(recipe);
        }
    }
    let (device, mut failures) = (args.device.open_for_training(&networks)?, Vec::new());
    for (index, run) in runs.iter().enumerate() {
        let (folder, name) = (&run.folder, run.folder.name());
        let title = format!("Run {} of {}: {name}", index + 1, runs.len());
        let claim = match folder.is_finished() {
            true => None,
            false => folder.claim()?,
        };
        if claim.is_none() || folder.is_finished() {
            note(&format!("{title} is taken by another process"));
            continue;
        }
        note(&title);
        let outcome = (shelf.cut(&run.cell))
            .and_then(|treebank| run.complete(treebank, &device, args.checkpoint_every));
        if let Err(error) = outcome {
            note(&format!("Failed: {error:#}"));
            failures.push(format!("{name}: {error:#}"));
            if error.downcast_ref() == Some(&GpuFailure::Lost) {
                break;
            }
        }
    }
    Ok(failures)
}
