//! From a preset, a settings file and flags to one recipe. Each overrides the one before.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueEnum};
use lemmascope::model::{Context as WindowContext, EncoderConfig, Preset};
use lemmascope::predict::Task;
use lemmascope::train::{Recipe, Schedule};
use toml::{Table, Value};

#[derive(Args)]
#[command(next_help_heading = "Model and training")]
pub struct Settings {
    /// The architecture, with its training recipe
    #[arg(long, value_enum, default_value_t = PresetName::Default)]
    preset: PresetName,
    /// The heads to train [default: all that the corpus has annotation for, or lemma with lematus]
    #[arg(long, value_enum, value_delimiter = ',')]
    tasks: Vec<TaskName>,
    /// How the tasks share the steps: joint:0.5, alternate:10:1 or alternate:10:1:1. With :decay:N
    /// after it, the auxiliary share halves every N epochs
    #[arg(long)]
    schedule: Option<Schedule>,
    /// The window on each side of a word, for the papers' presets [default: chars:20]
    #[arg(long, value_name = "chars:N|words|bpe")]
    context: Option<WindowContext>,
    /// Spend the first N epochs on teaching the lemma decoder to copy its form
    #[arg(long, value_name = "N")]
    pretrain: Option<usize>,
    /// The most passes over the data [default: by the size of the corpus]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// The peak learning rate [default: the preset's]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f64>,
    /// Decides everything random: on the CPU, one seed gives one model [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// A TOML file of other settings (see docs/training.md)
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// What a grid has in place of that file.
    #[arg(skip)]
    overrides: Table,
}

#[derive(Clone, Copy, ValueEnum)]
enum PresetName {
    /// A sentence encoder with a copy gate and a lexicon: the more accurate and the faster
    Default,
    /// Multi-task Lematus, as in Watson (2018)
    Thesis,
    /// Lematus, as in Bergmanis & Goldwater (2018)
    Lematus,
}

#[derive(Clone, Copy, ValueEnum)]
enum TaskName {
    Lemma,
    Autoencode,
    Pos,
}

impl Settings {
    pub fn preset(&self) -> Preset {
        match self.preset {
            PresetName::Default => Preset::Default,
            PresetName::Thesis => Preset::Thesis,
            PresetName::Lematus => Preset::Lematus,
        }
    }

    /// The settings that these flags, named without their dashes, would give on the command line.
    pub fn from_flags<'a>(
        flags: impl IntoIterator<Item = (&'a str, Option<String>)>,
        overrides: Table,
    ) -> Result<Self> {
        let command = clap::Command::new("settings").no_binary_name(true);
        let arguments =
            (flags.into_iter()).filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)));
        let settings = Self::augment_args(command.disable_help_flag(true))
            .try_get_matches_from(arguments)
            .and_then(|matches| clap::FromArgMatches::from_arg_matches(&matches))
            .map_err(|error| {
                anyhow!("{}", error.to_string().trim_start_matches("error:").trim())
            })?;
        Ok(Self {
            overrides,
            ..settings
        })
    }

    /// The recipe for a corpus of this many words.
    pub fn recipe(&self, words: usize) -> Result<Recipe> {
        let mut recipe = Recipe::preset(self.preset(), words);
        if let Some(path) = &self.config {
            recipe = overlay_file(&recipe, path)
                .with_context(|| format!("cannot use the settings in {}", path.display()))?;
        }
        if !self.overrides.is_empty() {
            recipe = overlay_table(&recipe, self.overrides.clone()).context("`recipe`")?;
        }
        if !self.tasks.is_empty() {
            let task = |name: &TaskName| match name {
                TaskName::Lemma => Task::Lemma,
                TaskName::Autoencode => Task::Autoencode,
                TaskName::Pos => Task::Pos,
            };
            recipe.model.tasks = self.tasks.iter().map(task).collect();
        }
        match (self.context, &mut recipe.model.encoder) {
            (Some(context), EncoderConfig::Window(window)) => {
                (window.units, window.context) = (context.units, context.reach)
            }
            (Some(_), EncoderConfig::Sentence(_)) => {
                bail!(
                    "--context needs --preset thesis or lematus: the default model reads the whole sentence"
                )
            }
            (None, _) => {}
        }
        recipe.schedule = self.schedule.clone().unwrap_or(recipe.schedule);
        recipe.pretrain = self.pretrain.unwrap_or(recipe.pretrain);
        recipe.epochs = self.epochs.unwrap_or(recipe.epochs);
        recipe.learning_rate = self.learning_rate.unwrap_or(recipe.learning_rate);
        recipe.seed = self.seed.map_or(recipe.seed, u64::from);
        Ok(recipe)
    }
}

fn overlay_file(recipe: &Recipe, path: &Path) -> Result<Recipe> {
    overlay_table(recipe, std::fs::read_to_string(path)?.parse()?)
}

fn overlay_table(recipe: &Recipe, changes: Table) -> Result<Recipe> {
    let mut settings = Table::try_from(recipe)?;
    overlay(&mut settings, changes);
    let recipe: Recipe = settings
        .try_into()
        .map_err(|error| anyhow!("{}", error.to_string().trim().replace('\n', " ")))?;
    recipe.validate().map_err(|fault| anyhow!(fault))?;
    Ok(recipe)
}

/// Replaces the settings that `changes` names, section by section.
pub fn overlay(settings: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (settings.get_mut(&key), change) {
            (Some(Value::Table(section)), Value::Table(changes)) => overlay(section, changes),
            (_, change) => drop(settings.insert(key, change)),
        }
    }
}
