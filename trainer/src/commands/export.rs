//! `trainer export`: writes a model with 8-bit weights, for the web.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use indicatif::DecimalBytes;
use lemmascope::bundle::Precision;
use lemmascope::evaluate::evaluate;
use lemmascope::predict::Lemmatizer;

use crate::device::DeviceArgs;
use crate::files::{self, ModelArgs, ReadArgs};
use crate::terminal::{self, note, percent};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The model file to write
    #[arg(long, short, value_name = "MODEL")]
    out: PathBuf,
    /// A gold corpus on which to measure the accuracy before and after
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    if let Ok(out) = args.out.canonicalize() {
        let mut inputs = [&args.model.model, &args.dev].into_iter().flatten();
        let is_input = inputs.any(|path| path.canonicalize().is_ok_and(|path| path == out));
        ensure!(
            !is_input,
            "{} is an input, and would be lost; choose another --out",
            args.out.display()
        );
    }
    files::check_replaceable(&args.out)?;
    let device = args.device.open()?;
    let (original, original_size) = args.model.load_with_size(&device)?;
    let gold = args
        .dev
        .as_deref()
        .map(|path| args.reading.read_corpus(path))
        .transpose()?;
    let bytes = original.to_bytes(Precision::Int8);
    // What is measured is the file as a browser will load it.
    let exported =
        Lemmatizer::from_bytes(&bytes, &device).context("cannot load the exported model")?;

    let columns = if gold.is_some() { 4 } else { 2 };
    let mut rows = vec![["", "size", "lemma", "upos"].map(str::to_owned)[..columns].to_vec()];
    for (name, model, size) in [
        ("before", &original, original_size),
        ("after", &exported, bytes.len()),
    ] {
        let mut row = vec![name.to_owned(), DecimalBytes(size as u64).to_string()];
        if let Some(gold) = &gold {
            let scores = pollster::block_on(evaluate(model, gold, model.info().protocol))?;
            row.extend([scores.lemma, scores.upos].map(percent));
        }
        rows.push(row);
    }
    files::write_atomically(&args.out, &bytes)?;
    let advice = if gold.is_some() {
        ""
    } else {
        "; --dev FILE also measures its accuracy"
    };
    note(&format!("Wrote {}{advice}", args.out.display()));
    terminal::print(&terminal::table(&rows, 1))
}
