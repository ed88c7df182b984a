//! How a model copes with search queries and with capitals.
//!
//! ```text
//! cargo run --release --example robustness -- MODEL GOLD.conllu
//! ```

use std::collections::BTreeMap;
use std::error::Error;

use lemmascope::Device;
use lemmascope::corpus::{Sentence, read_conllu};
use lemmascope::predict::{Analysis, Lemmatizer, Options, PredictError};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, model, gold] = &arguments[..] else {
        return Err("usage: robustness MODEL GOLD.conllu".into());
    };
    let model = Lemmatizer::from_bytes(&std::fs::read(model)?, &Device::flex())?;
    let gold = read_conllu(&std::fs::read_to_string(gold)?)?;
    queries(&model, &gold)?;
    capitals(&model, &gold)?;
    Ok(())
}

fn analyze(model: &Lemmatizer, sentences: &[Vec<&str>]) -> Result<Vec<Analysis>, PredictError> {
    Ok(pollster::block_on(model.analyze(sentences, &Options::default()))?.concat())
}

fn caseless_lemma(analysis: &Analysis) -> String {
    analysis.lemma.as_deref().unwrap_or_default().to_lowercase()
}

fn report(name: &str, marks: impl Iterator<Item = bool>) {
    let marks: Vec<bool> = marks.collect();
    let right = marks.iter().filter(|&&mark| mark).count();
    println!(
        "{name}: {:.2}% of {}",
        100.0 * right as f64 / marks.len() as f64,
        marks.len()
    );
}

/// Whether each distinct form, alone, gets the lemma that the model most often gives it in sentences.
fn queries(model: &Lemmatizer, gold: &[Sentence]) -> Result<(), PredictError> {
    let sentences: Vec<Vec<&str>> = gold.iter().map(Sentence::forms).collect();
    let mut in_sentences: BTreeMap<&str, BTreeMap<String, usize>> = BTreeMap::new();
    for (form, analysis) in sentences.iter().flatten().zip(analyze(model, &sentences)?) {
        *in_sentences
            .entry(form)
            .or_default()
            .entry(caseless_lemma(&analysis))
            .or_default() += 1;
    }
    let alone = analyze(
        model,
        &in_sentences
            .keys()
            .map(|&form| vec![form])
            .collect::<Vec<_>>(),
    )?;
    let agrees = |(lemmas, alone): (&BTreeMap<String, usize>, &Analysis)| {
        let commonest = lemmas.iter().max_by_key(|(_, count)| **count);
        commonest.is_some_and(|(lemma, _)| *lemma == caseless_lemma(alone))
    };
    let pairs = || in_sentences.values().zip(&alone);
    report("Forms that agree alone", pairs().map(agrees));
    report(
        "Unseen forms that agree alone",
        pairs().filter(|(_, alone)| !alone.known).map(agrees),
    );
    Ok(())
}

/// Lemma accuracy, ignoring case, when every word is capitalised in another way.
fn capitals(model: &Lemmatizer, gold: &[Sentence]) -> Result<(), PredictError> {
    let title_case = |form: &str| {
        let (first, rest) = form.split_at(form.chars().next().map_or(0, char::len_utf8));
        first.to_uppercase() + &rest.to_lowercase()
    };
    let styles = [
        ("As written", str::to_owned as fn(&str) -> String),
        ("ALL CAPS", str::to_uppercase),
        ("Title Case", title_case),
        ("lowercase", str::to_lowercase),
    ];
    for (name, style) in styles {
        let forms: Vec<Vec<String>> = gold
            .iter()
            .map(|sentence| sentence.forms().into_iter().map(style).collect())
            .collect();
        let sentences: Vec<Vec<&str>> = forms
            .iter()
            .map(|forms| forms.iter().map(String::as_str).collect())
            .collect();
        let words = gold
            .iter()
            .flat_map(|sentence| &sentence.words)
            .zip(analyze(model, &sentences)?);
        report(
            name,
            words.filter_map(|(word, analysis)| {
                Some(word.lemma.as_ref()?.to_lowercase() == caseless_lemma(&analysis))
            }),
        );
    }
    Ok(())
}
