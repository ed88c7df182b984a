//! What a report is made from.

use std::collections::BTreeMap;

use anyhow::Result;
use indicatif::HumanCount;
use lemmascope::corpus::Protocol;
use lemmascope::evaluate::Prediction;
use lemmascope::predict::Task;
use serde::{Deserialize, Serialize};

/// The context of both papers' main results.
pub const USUAL_CONTEXT: &str = "chars:20";

/// One trained model, with its answers.
pub struct Run {
    /// What to call it in messages.
    pub name: String,
    pub setting: Setting,
    pub corpus: Corpus,
    pub system: System,
    pub schedule: Option<String>,
    pub seed: Option<u32>,
    pub curve: Vec<Epoch>,
    /// The epoch whose weights were kept.
    pub epoch: usize,
    /// Gives its predictions on a split. Those of all the runs would not fit in memory together.
    pub predictions: Box<Reader>,
}

type Reader = dyn Fn(&str) -> Result<Vec<Prediction>> + Sync;

/// The conditions that languages must share to be set side by side.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Setting {
    pub protocol: Protocol,
    /// The limit on training words, which is `usize::MAX` for none.
    pub size: usize,
    /// The limit on the words scored, likewise.
    pub evaluation: usize,
}

impl Setting {
    /// The protocol, the size and the evaluation size, as a grid writes them.
    pub fn columns(&self) -> [String; 3] {
        let limit = |words| match words {
            usize::MAX => "all".to_owned(),
            words => words.to_string(),
        };
        let protocol = format!("{:?}", self.protocol).to_lowercase();
        [protocol, limit(self.size), limit(self.evaluation)]
    }

    pub fn title(&self) -> String {
        match self.size {
            usize::MAX => "All training words".to_owned(),
            words => format!("{} training words", HumanCount(words as u64)),
        }
    }
}

/// One language's data, as cut for a setting.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Corpus {
    /// The user's name for it.
    pub language: String,
    /// The language's code.
    pub code: String,
    pub training_words: usize,
    /// Tells apart two versions of the data.
    pub checksum: u32,
    /// Recognises a paper's data.
    pub signature: u32,
}

/// A row of the tables: everything about a run but its data, its schedule and its seed.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct System {
    /// The name of a model file, whose recipe is not known.
    pub model: Option<String>,
    pub preset: String,
    /// Changes to the preset's recipe.
    pub overrides: BTreeMap<String, String>,
    /// `None` for a model that reads whole sentences.
    pub context: Option<String>,
    pub tasks: Vec<Task>,
}

impl System {
    /// Systems with fewer characters of context come first, and then those with fewer tasks.
    pub fn order(&self) -> impl Ord + use<> {
        let context = self.context.clone().unwrap_or_default();
        let reach = (context.strip_prefix("chars:")).and_then(|count| count.parse().ok());
        let family = (self.preset == "default", self.preset.clone());
        let context = (reach.unwrap_or(usize::MAX), context);
        let tasks = (self.tasks.len(), self.tasks.clone());
        (family, self.overrides.clone(), context, tasks)
    }

    /// A short name, with only what tells it from the rest of `all`, which are in order.
    pub fn label(&self, all: &[Self]) -> String {
        let mut label = match (&self.model, self.preset.as_str()) {
            (Some(name), _) => return name.clone(),
            (_, "default") => "Lemmascope",
            (_, "thesis") => "Lematus",
            (_, "lematus") => "Lematus 2018",
            (_, other) => other,
        }
        .to_owned();
        label += match [Task::Autoencode, Task::Pos].map(|task| self.tasks.contains(&task)) {
            [true, true] => " + both",
            [true, false] => " + auto-encode",
            [false, true] => " + POS",
            [false, false] => "",
        };
        let kin = || all.iter().filter(|other| other.preset == self.preset);
        if kin().any(|other| other.context.as_deref() != Some(USUAL_CONTEXT)) {
            label.extend(self.context.as_deref().map(|context| match context {
                "chars:0" => ", no context".to_owned(),
                "bpe" => ", BPE".to_owned(),
                _ => match context.strip_prefix("chars:") {
                    Some(count) => format!(", {count} chars"),
                    None => format!(", {context}"),
                },
            }));
        }
        let mut recipes = Vec::from_iter(kin().map(|other| &other.overrides));
        recipes.retain(|recipe| !recipe.is_empty());
        recipes.dedup();
        match recipes.iter().position(|&own| *own == self.overrides) {
            None => label,
            Some(_) if recipes.len() == 1 => label + "*",
            Some(index) => format!("{label}, recipe {}", index + 1),
        }
    }
}

/// One epoch of a learning curve.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Epoch {
    pub epoch: usize,
    /// The time since training began, without interruptions.
    pub seconds: f64,
    pub loss: f32,
    pub dev_loss: Option<f32>,
    pub dev_lemma: Option<f64>,
    pub dev_upos: Option<f64>,
}
