//! The grid file, and the runs that it asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::iproduct;
use lemmascope::corpus::Protocol;
use lemmascope::model::{EncoderConfig, Preset};
use lemmascope::predict::Task;
use serde::Deserialize;
use toml::{Table, Value};

use super::cell::{Cell, Extent};
use crate::commands::train::settings::{Settings, overlay};

/// A hundred times the largest experiment of either paper.
const MAX_RUNS: usize = 100_000;

/// Recipe settings that a run's name shows, with the lists that set them.
const AXES: [(&str, &str); 5] = [
    ("seed", "seeds"),
    ("schedule", "schedules"),
    ("model.tasks", "tasks"),
    ("model.encoder.context", "contexts"),
    ("model.encoder.units", "contexts"),
];

/// A product of lists. The top of the file is one too, and gives its blocks what they leave out.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Block {
    languages: Option<Vec<String>>,
    sizes: Option<Vec<Extent>>,
    presets: Option<Vec<String>>,
    tasks: Option<Vec<String>>,
    schedules: Option<Vec<String>>,
    contexts: Option<Vec<String>>,
    seeds: Option<Vec<u32>>,
    protocol: Option<Protocol>,
    evaluation: Option<Extent>,
    recipe: Table,
    block: Vec<Block>,
}

/// The distinct runs of a grid, in its order. Any `languages` replace the grid's own.
pub fn read(path: &Path, languages: &[String]) -> Result<Vec<Cell>> {
    let cells = || expand(toml::from_str(&std::fs::read_to_string(path)?)?, languages);
    cells().with_context(|| format!("cannot use the grid {}", path.display()))
}

fn expand(mut top: Block, languages: &[String]) -> Result<Vec<Cell>> {
    let blocks = std::mem::take(&mut top.block);
    if blocks.is_empty() {
        return Ok(distinct(top.cells(languages, MAX_RUNS)?));
    }
    let mut cells = Vec::new();
    for (index, block) in blocks.into_iter().enumerate() {
        let more = block.under(&top).cells(languages, MAX_RUNS - cells.len());
        cells.extend(more.with_context(|| format!("block {}", index + 1))?);
    }
    Ok(distinct(cells))
}

fn distinct(mut cells: Vec<Cell>) -> Vec<Cell> {
    let mut seen = BTreeSet::new();
    cells.retain(|cell| seen.insert((cell.name(), cell.conditions())));
    cells
}

impl Block {
    fn under(self, top: &Self) -> Self {
        let mut top = top.clone();
        overlay(&mut top.recipe, self.recipe);
        Self {
            languages: self.languages.or(top.languages),
            sizes: self.sizes.or(top.sizes),
            presets: self.presets.or(top.presets),
            tasks: self.tasks.or(top.tasks),
            schedules: self.schedules.or(top.schedules),
            contexts: self.contexts.or(top.contexts),
            seeds: self.seeds.or(top.seeds),
            protocol: self.protocol.or(top.protocol),
            evaluation: self.evaluation.or(top.evaluation),
            recipe: top.recipe,
            block: self.block,
        }
    }

    fn cells(&self, other_languages: &[String], room: usize) -> Result<Vec<Cell>> {
        ensure!(self.block.is_empty(), "`block`: blocks cannot be nested");
        let languages = match (other_languages, &self.languages) {
            ([], Some(own)) if !own.is_empty() => own,
            ([], _) => bail!("`languages` is missing or empty: write languages = [\"en\"]"),
            _ => other_languages,
        };
        for language in languages {
            let is_plain = |c: char| c.is_alphanumeric() || "_-".contains(c);
            ensure!(
                !language.is_empty() && language.chars().all(is_plain),
                "`languages`: {language:?} may hold only letters, digits, _ and -"
            );
        }
        let sizes = listed("sizes", &self.sizes)?;
        ensure!(
            !(sizes.iter()).any(|size| matches!(size, Some(Extent::Percent(_)))),
            "`sizes`: write a number of words or \"all\", and not a percentage"
        );
        let seeds = listed("seeds", &self.seeds)?;
        let presets = flags("presets", "preset", &self.presets)?;
        let tasks = flags("tasks", "tasks", &self.tasks)?;
        let schedules = flags("schedules", "schedule", &self.schedules)?;
        let contexts = flags("contexts", "context", &self.contexts)?;
        let lengths = [&presets, &tasks, &schedules, &contexts].map(Vec::len);
        let runs = (lengths.into_iter())
            .chain([languages.len(), sizes.len(), seeds.len()])
            .fold(1, usize::saturating_mul);
        ensure!(runs <= room, "a grid may have up to {MAX_RUNS} runs");

        let systems: Vec<Cell> = iproduct!(presets, tasks, schedules, contexts)
            .map(|(preset, tasks, schedule, context)| self.system(preset, tasks, schedule, context))
            .collect::<Result<_>>()?;
        Ok(iproduct!(languages, sizes, &systems, seeds)
            .map(|(language, size, system, seed)| Cell {
                language: language.clone(),
                size: size.copied().unwrap_or_default(),
                seed: seed.copied().unwrap_or(1),
                ..system.clone()
            })
            .collect())
    }

    /// A cell in its one spelling, without the settings that make no difference to it.
    fn system(
        &self,
        preset: Option<&String>,
        tasks: Option<&String>,
        schedule: Option<&String>,
        context: Option<&String>,
    ) -> Result<Cell> {
        let overrides = flatten(&self.recipe);
        if let Some((key, list)) = AXES.iter().find(|(key, _)| overrides.contains_key(*key)) {
            bail!("`recipe.{key}`: set this with the list `{list}`");
        }
        let given = [("preset", preset), ("tasks", tasks), ("schedule", schedule)];
        let given = given.map(|(flag, value)| (flag, value.cloned()));
        let settings = Settings::from_flags(given, self.recipe.clone())?;
        let recipe = settings.recipe(0)?;
        let tasks = BTreeSet::from_iter(recipe.model.tasks);
        ensure!(
            tasks.contains(&Task::Lemma),
            "`tasks`: an experiment scores lemmas, so each entry needs lemma, as in \"lemma,pos\""
        );
        let context = match (&recipe.model.encoder, context) {
            (EncoderConfig::Sentence(_), _) => None,
            (EncoderConfig::Window(window), None) => Some(window.context()),
            (_, Some(context)) => Some(context.parse().map_err(anyhow::Error::msg)?),
        };
        let cell = Cell {
            preset: settings.preset().to_string(),
            schedule: (tasks.len() > 1).then(|| recipe.schedule.to_string()),
            tasks: tasks.into_iter().collect(),
            context: context.map(|context| context.to_string()),
            protocol: self.protocol.unwrap_or(match settings.preset() {
                Preset::Lematus => Protocol::Lematus,
                Preset::Default | Preset::Thesis => Protocol::Ud,
            }),
            evaluation: self.evaluation.unwrap_or_default(),
            overrides,
            ..Cell::default()
        };
        cell.recipe(0)?.validate().map_err(|fault| anyhow!(fault))?;
        Ok(cell)
    }
}

/// The values of a list, or a single `None` if it is left out.
fn listed<'a, T>(key: &str, list: &'a Option<Vec<T>>) -> Result<Vec<Option<&'a T>>> {
    match list.as_deref() {
        None => Ok(vec![None]),
        Some([]) => bail!("`{key}` is empty: list a value, or leave it out"),
        Some(values) => Ok(values.iter().map(Some).collect()),
    }
}

/// The values of a list, each of which `trainer train` would take after this flag.
fn flags<'a>(
    key: &str,
    flag: &str,
    list: &'a Option<Vec<String>>,
) -> Result<Vec<Option<&'a String>>> {
    let values = listed(key, list)?;
    for value in &values {
        Settings::from_flags([(flag, value.cloned())], Table::new())
            .with_context(|| format!("`{key}`"))?;
    }
    Ok(values)
}

/// Each setting under its dotted key, written as TOML.
fn flatten(table: &Table) -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    for (key, value) in table {
        match value {
            Value::Table(section) => settings.extend(
                (flatten(section).into_iter()).map(|(own, value)| (format!("{key}.{own}"), value)),
            ),
            value => drop(settings.insert(key.clone(), value.to_string())),
        }
    }
    settings
}
