//! The settings of one run.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use itertools::Itertools;
use lemmascope::corpus::Protocol;
use lemmascope::predict::Task;
use lemmascope::train::Recipe;
use serde::{Deserialize, Serialize};
use toml::Value;

use crate::commands::train::settings::Settings;

/// What a grid says about one run. It holds nothing that comes from a preset's recipe, so a run
/// keeps its name when a release adds a setting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The grid's name for the treebank.
    pub language: String,
    /// How much of train is used.
    pub size: Extent,
    /// How much of dev and of test is used.
    pub evaluation: Extent,
    pub protocol: Protocol,
    pub preset: String,
    pub tasks: Vec<Task>,
    /// `None` with a single task.
    pub schedule: Option<String>,
    /// `None` for a model that reads whole sentences.
    pub context: Option<String>,
    /// Changes to the preset's recipe: dotted keys, with values written as TOML.
    pub overrides: BTreeMap<String, String>,
    pub seed: u32,
}

impl Cell {
    /// The settings that tell most runs apart, fit for a folder's name on any system.
    pub fn name(&self) -> String {
        let parts = [
            Some(self.language.clone()),
            Some(self.size.to_string()),
            Some(self.preset.clone()),
            Some(self.task_list("+")),
            self.schedule.clone(),
            self.context.clone(),
            Some(format!("seed{}", self.seed)),
        ];
        let is_safe = |c: char| c.is_alphanumeric() || "_-+.".contains(c);
        (parts.into_iter().flatten().join("_")).replace(|c| !is_safe(c), "-")
    }

    /// The settings that the name leaves out.
    pub fn conditions(&self) -> String {
        serde_json::json!([self.protocol, self.evaluation, self.override_lines()]).to_string()
    }

    /// The overrides as a settings file.
    pub fn override_lines(&self) -> String {
        (self.overrides.iter())
            .map(|(key, value)| format!("{key} = {value}"))
            .join("\n")
    }

    /// The tasks by their names on the command line.
    pub fn task_list(&self, separator: &str) -> String {
        let name = |task: &Task| match task {
            Task::Lemma => "lemma",
            Task::Autoencode => "autoencode",
            Task::Pos => "pos",
        };
        self.tasks.iter().map(name).join(separator)
    }

    /// The same settings as `trainer train` takes them.
    pub fn settings(&self) -> Result<Settings> {
        let flags = [
            ("preset", Some(self.preset.clone())),
            ("tasks", Some(self.task_list(","))),
            ("schedule", self.schedule.clone()),
            ("context", self.context.clone()),
            ("seed", Some(self.seed.to_string())),
        ];
        Settings::from_flags(flags, self.override_lines().parse()?)
    }

    /// The recipe for a corpus of this many words.
    pub fn recipe(&self, words: usize) -> Result<Recipe> {
        self.settings()?.recipe(words)
    }
}

/// How much of a file is used, from its start, in words that the protocol keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Extent {
    Words(u32),
    /// This share of the training size.
    Percent(u32),
    #[default]
    All,
}

impl Extent {
    /// The most words, beside a training set of this size.
    pub fn limit(self, size: Self) -> usize {
        match (self, size) {
            (Self::Words(words), _) => words as usize,
            (Self::Percent(percent), Self::Words(words)) => {
                (words as usize * percent as usize).div_ceil(100)
            }
            _ => usize::MAX,
        }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Words(words) => write!(formatter, "{words}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
            Self::All => formatter.write_str("all"),
        }
    }
}

impl TryFrom<Value> for Extent {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let extent = match &value {
            Value::Integer(words) => u32::try_from(*words).ok().map(Self::Words),
            Value::String(text) if text == "all" => Some(Self::All),
            Value::String(text) => (text.strip_suffix('%'))
                .and_then(|number| number.parse().ok())
                .map(Self::Percent),
            _ => None,
        };
        extent
            .filter(|extent| !matches!(extent, Self::Words(0) | Self::Percent(0)))
            .ok_or_else(|| {
                format!(
                    "{value} is not an amount: write a number of words such as 1000, \"all\", or \
                     for `evaluation` a share of the size such as \"80%\""
                )
            })
    }
}

impl From<Extent> for Value {
    fn from(extent: Extent) -> Self {
        match extent {
            Extent::Words(words) => words.into(),
            _ => extent.to_string().into(),
        }
    }
}
