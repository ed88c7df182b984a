//! `trainer info`: says what a model is, or what devices there are.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::{DecimalBytes, HumanCount};
use lemmascope::Device;
use lemmascope::bundle::Info;
use lemmascope::model::ModelConfig;
use serde::Serialize;

use crate::files::ModelArgs;
use crate::terminal::{self, count, percent};

#[derive(clap::Args)]
pub struct Args {
    /// The same as --model
    #[arg(value_name = "MODEL", conflicts_with = "model")]
    path: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    /// Print one JSON object, which also holds the network's configuration
    #[arg(long)]
    json: bool,
    /// List the devices that --device can name, in place of a model
    #[arg(long, conflicts_with_all = ["path", "model", "json"])]
    devices: bool,
}

#[derive(Serialize)]
struct Description<'a> {
    #[serde(flatten)]
    info: &'a Info,
    format_version: u32,
    bytes: usize,
    parameters: usize,
    alphabet_size: usize,
    lexicon_forms: usize,
    tags: &'a [String],
    config: &'a ModelConfig,
}

pub fn run(args: &Args) -> Result<()> {
    if args.devices {
        return terminal::print(&crate::device::describe_all());
    }
    let model = ModelArgs {
        model: args.path.clone().or(args.model.model.clone()),
    };
    let (lemmatizer, bytes) = model.load_with_size(&Device::flex())?;
    let description = Description {
        info: lemmatizer.info(),
        format_version: lemmatizer.format_version(),
        bytes,
        parameters: lemmatizer.parameter_count(),
        alphabet_size: lemmatizer.alphabet_size(),
        lexicon_forms: lemmatizer.lexicon().len(),
        tags: lemmatizer.tags(),
        config: lemmatizer.config(),
    };
    if args.json {
        terminal::print_json(&description)
    } else {
        terminal::print(&description.table(model.name()))
    }
}

impl Description<'_> {
    fn table(&self, name: String) -> String {
        let info = self.info;
        let tasks: Vec<_> = self
            .config
            .tasks
            .iter()
            .map(|task| format!("{task:?}").to_lowercase())
            .collect();
        let protocol = format!("{:?}", info.protocol).to_lowercase();
        let dev = info
            .dev
            .as_ref()
            .map(|dev| format!("lemma {}, upos {}", percent(dev.lemma), percent(dev.upos)));
        let rows = [
            ("Model", Some(name)),
            (
                "File",
                Some(format!(
                    "{}, format version {}",
                    DecimalBytes(self.bytes as u64),
                    self.format_version
                )),
            ),
            ("Language", info.language.clone()),
            ("Preset", Some(info.preset.to_string())),
            ("Tasks", Some(tasks.join(", "))),
            (
                "Parameters",
                Some(HumanCount(self.parameters as u64).to_string()),
            ),
            ("Alphabet", Some(count(self.alphabet_size, "symbol"))),
            ("Lexicon", Some(count(self.lexicon_forms, "form"))),
            ("Tags", (!self.tags.is_empty()).then(|| self.tags.join(" "))),
            (
                "Training",
                Some(format!(
                    "{}, {}, protocol {protocol}",
                    count(info.training_words, "word"),
                    count(info.epochs, "epoch")
                )),
            ),
            ("Dev accuracy", dev),
            ("Data", info.credit.clone()),
            ("Licence", info.licence.clone()),
        ];
        let rows: Vec<_> = rows
            .into_iter()
            .filter_map(|(name, value)| Some(vec![name.to_owned(), value?]))
            .collect();
        terminal::table(&rows, 2)
    }
}
