//! `trainer evaluate`: scores a model against gold annotation.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use lemmascope::corpus::Sentence;
use lemmascope::evaluate::{RawScores, Scores, evaluate, evaluate_raw, predictions};
use lemmascope::model::EncoderConfig;
use lemmascope::predict::{Lemmatizer, Options};

use crate::device::DeviceArgs;
use crate::files::{ModelArgs, ReadArgs};
use crate::protocol::SelectionArgs;
use crate::report::{self, Report, ReportArgs, Setting, System};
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
    /// Also write a report: one HTML page of tables and figures, with CSV and JSON beside it
    #[arg(long, value_name = "FILE.html", conflicts_with = "raw")]
    report: Option<PathBuf>,
    #[command(flatten)]
    reporting: ReportArgs,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    match &args.report {
        Some(path) => report::check_replaceable(path)?,
        None => ensure!(
            !args.reporting.no_text && args.reporting.figures.is_none(),
            "--no-text and --figures need --report"
        ),
    }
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
    let protocol = args.selection.protocol.into();
    let scores = match &args.report {
        Some(path) => score_with_report(args, &lemmatizer, &gold, path)?,
        None => pollster::block_on(evaluate(&lemmatizer, &gold, protocol))?,
    };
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

fn score_with_report(
    args: &Args,
    model: &Lemmatizer,
    gold: &[Sentence],
    path: &Path,
) -> Result<Scores> {
    let protocol = args.selection.protocol.into();
    let options = Options {
        autoencode: true,
        ..Options::default()
    };
    let (scores, words) = pollster::block_on(predictions(model, gold, protocol, &options))?;
    ensure!(
        scores.lemma.is_some(),
        "a report is about lemmas, and {} has none that the protocol keeps and the model predicts",
        args.gold.display()
    );
    // A report gets passed around, so it names files without their folders.
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let corpus = name(&args.gold);
    let label = (args.model.model.as_deref()).map_or("Built-in English".to_owned(), name);
    let title = format!("{label} on {corpus}");
    let (info, config) = (model.info(), model.config());
    let run = report::Run {
        name: label.clone(),
        setting: Setting {
            protocol,
            size: info.training_words,
            evaluation: args.selection.limit.map_or(usize::MAX, NonZeroUsize::get),
        },
        corpus: report::Corpus {
            language: corpus,
            training_words: info.training_words,
            ..Default::default()
        },
        system: System {
            model: Some(label),
            preset: info.preset.to_string(),
            context: match &config.encoder {
                EncoderConfig::Window(window) => Some(window.context().to_string()),
                EncoderConfig::Sentence(_) => None,
            },
            tasks: config.tasks.clone(),
            ..System::default()
        },
        schedule: None,
        seed: None,
        curve: Vec::new(),
        epoch: info.epochs,
        predictions: Box::new(move |_| Ok(words.clone())),
    };
    Report::new(&title, &[run], &["gold"])?.write(path, &args.reporting)?;
    Ok(scores)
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
