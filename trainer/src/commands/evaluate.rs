//! `trainer evaluate`: scores a model against gold annotation.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use lemmascope::evaluate::{RawScores, Scores, evaluate, evaluate_raw};

use crate::device::DeviceArgs;
use crate::files::{ModelArgs, ReadArgs};
use crate::protocol::SelectionArgs;
use crate::terminal::{self, count, percent};

#[derive(clap::Args)]
pub struct Args {
    /// The gold corpus: CoNLL-U or a table
    gold: PathBuf,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Start from the `# text` lines, and give the F1 scores of the CoNLL 2018 shared task
    #[arg(long, conflicts_with_all = ["protocol", "limit"])]
    raw: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let lemmatizer = args.model.load(&args.device.open()?)?;
    let gold = args.selection.head(args.reading.read_corpus(&args.gold)?);
    if args.raw {
        ensure!(
            gold.iter().any(|sentence| sentence.text.is_some()),
            "{} has no `# text` lines, which --raw starts from",
            args.gold.display()
        );
        let scores = pollster::block_on(evaluate_raw(&lemmatizer, &gold))?;
        return if args.json {
            terminal::print_json(&scores)
        } else {
            terminal::print(&raw_report(&scores))
        };
    }
    let scores = pollster::block_on(evaluate(&lemmatizer, &gold, args.selection.protocol.into()))?;
    ensure!(
        scores.lemma.is_some() || scores.upos.is_some(),
        "{} has no annotation that the protocol keeps and the model predicts",
        args.gold.display()
    );
    if args.json {
        terminal::print_json(&scores)
    } else {
        terminal::print(&report(&scores))
    }
}

fn raw_report(scores: &RawScores) -> String {
    let rows = [
        ("sentence", Some(scores.sentence)),
        ("token", Some(scores.token)),
        ("word", Some(scores.word)),
        ("lemma", scores.lemma),
        ("upos", scores.upos),
    ];
    let rows = rows.map(|(name, score)| vec![name.to_owned(), percent(score)]);
    format!(
        "{}\nF1 in percent, from the raw text of {}.\n",
        terminal::table(&rows, 1),
        count(scores.words, "word")
    )
}

fn report(scores: &Scores) -> String {
    let row = |name: &str, words: usize, values: [Option<f64>; 6]| {
        let label = [name.to_owned(), HumanCount(words as u64).to_string()];
        label
            .into_iter()
            .chain(values.map(percent))
            .collect::<Vec<_>>()
    };
    let header = [
        "",
        "words",
        "share",
        "lemma",
        "upos",
        "copy",
        "lookup",
        "calibration",
    ];
    let overall = [
        Some(100.0),
        scores.lemma,
        scores.upos,
        scores.copy,
        scores.lookup,
        scores.calibration_error,
    ];
    let mut rows = vec![
        header.map(str::to_owned).to_vec(),
        row("all", scores.words, overall),
    ];
    for (name, subset) in [
        ("seen", &scores.seen),
        ("unseen", &scores.unseen),
        ("ambiguous", &scores.ambiguous),
    ] {
        let values = [
            Some(subset.share),
            subset.lemma,
            subset.upos,
            subset.copy,
            subset.lookup,
            subset.calibration_error,
        ];
        rows.push(row(name, subset.words, values));
    }
    let mut text = terminal::table(&rows, 1) + "\n";
    for (name, score) in [
        ("Features", scores.feats),
        ("Auto-encoding", scores.autoencode),
    ] {
        text.extend(score.map(|score| format!("{name}: {score:.2}\n")));
    }
    if scores.missing > 0 {
        text += &format!(
            "Not scored, for lack of a gold lemma: {}\n",
            count(scores.missing, "word")
        );
    }
    text + "Figures are percentages. The baselines: copy gives each form as its own lemma, and lookup gives\n\
            its commonest lemma in training. Calibration is the expected calibration error of the confidence.\n"
}
