//! `trainer export`: writes a compact model for the web, alone or into a [`site`].

mod site;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use indicatif::DecimalBytes;
use lemmascope::bundle::Precision;
use lemmascope::evaluate::evaluate;
use lemmascope::predict::Lemmatizer;

use crate::device::DeviceArgs;
use crate::files::{self, ModelArgs, ReadArgs};
use crate::terminal::{self, note, percent};
use site::Site;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("destination").required(true))]
pub struct Args {
    /// The same as --model
    #[arg(value_name = "MODEL", conflicts_with = "model")]
    path: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    /// The model file to write
    #[arg(long, short, value_name = "MODEL", group = "destination")]
    out: Option<PathBuf>,
    /// The folder of a built site, whose page is to open with this model
    #[arg(long, value_name = "DIR", group = "destination")]
    site: Option<PathBuf>,
    /// What the site's menu calls it [default: the name of its file]
    #[arg(long, conflicts_with = "out")]
    name: Option<String>,
    /// A sentence for the site to offer; it can be repeated
    #[arg(long, value_name = "TEXT", conflicts_with = "out")]
    example: Vec<String>,
    /// Round the weights as finely as a file of this size allows, such as 1.2MB
    #[arg(long, value_name = "SIZE")]
    max_size: Option<ByteSize>,
    /// A gold corpus on which to measure the accuracy before and after
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let source = ModelArgs {
        model: args.path.clone().or(args.model.model.clone()),
    };
    let device = args.device.open()?;
    let (original, original_size) = source.load_with_size(&device)?;
    let site = (args.site.as_deref())
        .map(|folder| Site::open(folder, source.model.as_deref(), original.info()))
        .transpose()?;
    let out = (site.as_ref().map(Site::model_path).or(args.out.clone()))
        .expect("the command line requires a destination");
    check_destination(&out, [&source.model, &args.dev])?;
    let gold = args
        .dev
        .as_deref()
        .map(|path| args.reading.read_corpus(path))
        .transpose()?;
    let bytes = match args.max_size {
        Some(size) => original.to_bytes_within(size.as_u64())?,
        None => original.to_bytes(Precision::Int8),
    };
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
    // The model goes first, so that the manifest never lists a file that is not there.
    files::write_atomically(&out, &bytes)?;
    if let Some(site) = site {
        site.list(
            args.name.as_deref(),
            &args.example,
            original.info(),
            bytes.len(),
        )?;
    }
    let advice = if gold.is_some() {
        ""
    } else {
        "; --dev FILE also measures its accuracy"
    };
    note(&format!("Wrote {}{advice}", out.display()));
    terminal::print(&terminal::table(&rows, 1))
}

fn check_destination(out: &Path, inputs: [&Option<PathBuf>; 2]) -> Result<()> {
    if let Ok(real) = out.canonicalize() {
        let is_out = |path: &PathBuf| path.canonicalize().is_ok_and(|path| path == real);
        ensure!(
            !inputs.into_iter().flatten().any(is_out),
            "{} is an input, and would be lost; export it to another place",
            out.display()
        );
    }
    files::check_replaceable(out)
}
