//! `trainer explain`: shows where the network looked while it spelled each output.

mod heatmap;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use lemmascope::corpus::Sentence;
use lemmascope::predict::{Analysis, Options, Origin, Task};

use crate::device::DeviceArgs;
use crate::files::{self, ModelArgs};
use crate::terminal::{self, note, printable};

/// The width of a heatmap that is not going to a terminal.
const PAGE_WIDTH: usize = 160;

#[derive(clap::Args)]
pub struct Args {
    /// A word, or the sentence around it
    #[arg(required = true)]
    text: Vec<String>,
    /// Explain only this word, given as its form or its position from 1
    #[arg(long, short)]
    word: Option<String>,
    /// Also draw the heatmaps of one word, the least certain unless --word names it
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let lemmatizer = args.model.load(&args.device.open()?)?;
    let sentences = lemmatizer.tokenizer().split(&args.text.join(" "));
    let forms: Vec<_> = sentences.iter().map(Sentence::forms).collect();
    let options = Options {
        attention: true,
        alternatives: 3,
        ..Options::default()
    };
    let analyses = pollster::block_on(lemmatizer.analyze(&forms, &options))?.concat();
    let forms = forms.concat();
    ensure!(!forms.is_empty(), "the text has no words");
    let chosen = choose(&forms, args.word.as_deref())?;

    if let Some(path) = &args.svg {
        let by_confidence =
            |&a: &usize, &b: &usize| analyses[a].confidence.total_cmp(&analyses[b].confidence);
        let index = chosen
            .iter()
            .copied()
            .min_by(by_confidence)
            .expect("a word was chosen");
        let drawing = lemmascope::explain::svg(forms[index], &analyses[index].traces);
        files::write_atomically(path, drawing.as_bytes())?;
        note(&format!(
            "Drew word {}, {}, in {}",
            index + 1,
            forms[index],
            path.display()
        ));
    }
    let width = console::Term::stdout()
        .size_checked()
        .map_or(PAGE_WIDTH, |(_, columns)| columns.into());
    for index in chosen {
        terminal::print(&describe(forms[index], &analyses[index], width))?;
    }
    terminal::print(heatmap::LEGEND)
}

/// The indices of the words that `--word` names: by form, by form in any case, or by position.
fn choose(forms: &[&str], word: Option<&str>) -> Result<Vec<usize>> {
    let Some(word) = word else {
        return Ok((0..forms.len()).collect());
    };
    let tests: [&dyn Fn(&usize) -> bool; 3] = [
        &|&index| forms[index] == word,
        &|&index| forms[index].to_lowercase() == word.to_lowercase(),
        &|&index| word.parse() == Ok(index + 1),
    ];
    let mut matches = tests
        .iter()
        .map(|test| Vec::from_iter((0..forms.len()).filter(test)));
    let chosen = matches
        .find(|indices| !indices.is_empty())
        .unwrap_or_default();
    ensure!(
        !chosen.is_empty(),
        "{word:?} is not one of the words {forms:?}"
    );
    Ok(chosen)
}

fn describe(form: &str, analysis: &Analysis, width: usize) -> String {
    let predictions = [&analysis.lemma, &analysis.upos, &analysis.feats];
    let predictions: Vec<&str> = predictions
        .into_iter()
        .flatten()
        .map(String::as_str)
        .filter(|&value| value != "_")
        .collect();
    let seen = if analysis.known { "seen" } else { "not seen" };
    let mut text = format!(
        "{form} → {}  (confidence {:.2}, {seen} in training)\n",
        predictions.join("  "),
        analysis.confidence
    );
    let reason = match analysis.origin {
        Origin::Decoder => None,
        Origin::Editor => Some("the editor was sure of its change to the ending"),
        Origin::Lexicon => Some("training always gave this form, with this tag, that lemma"),
        Origin::Override => Some("an override names it"),
        Origin::Copy => {
            Some("an address, a very long word or one without letters is its own lemma")
        }
    };
    if let Some(reason) = reason.filter(|_| analysis.lemma.is_some()) {
        text += &format!("The lemma did not come from the decoder: {reason}.\n");
    }
    for other in &analysis.alternatives {
        text += &format!("  or {} ({:.2})\n", other.lemma, other.confidence);
    }
    for trace in &analysis.traces {
        let title = match trace.task {
            Task::Lemma if reason.is_some() => "Lemma (the decoder's own opinion)",
            Task::Lemma => "Lemma",
            Task::Autoencode => "Auto-encoding",
            Task::Pos => "Part of speech",
        };
        text += &format!(
            "\n{title}: {}\n{}",
            trace.output,
            heatmap::draw(trace, width)
        );
    }
    printable(&text).into_owned() + "\n"
}
