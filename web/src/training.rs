//! A training run that the page drives step by step.

use lemmascope::Device;
use lemmascope::bundle::{Info, Precision};
use lemmascope::corpus::{Sentence, unify_tags};
use lemmascope::explain::heatmap;
use lemmascope::model::{DecoderConfig, EncoderConfig, Preset, SentenceConfig};
use lemmascope::predict::{Options, Task, Trace};
use lemmascope::train::{Corpus, Recipe, Trainer};
use pollster::block_on;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::model::to_js;
use crate::records;

/// A larger corpus is hours of work in a browser.
const MAX_WORDS: usize = 250_000;

/// A [`Trainer`], and the word whose heatmap the visitor watches.
#[wasm_bindgen]
pub struct Training {
    trainer: Trainer,
    sentence: Vec<String>,
    word: usize,
    /// The losses since the last [`Frame`].
    losses: Vec<f32>,
    accuracy: Option<f64>,
}

/// How a run stands.
#[derive(Serialize)]
struct Frame<'a> {
    /// The share of the run that is done.
    done: f64,
    /// The mean loss since the frame before.
    loss: Option<f32>,
    /// The lemma accuracy on the held-out words, at the last epoch's end.
    accuracy: Option<f64>,
    /// The watched word's lemma heatmap, and its numbers.
    heatmap: String,
    trace: Option<&'a Trace>,
}

/// The default recipe, at half its widths, so that a phone gets through it.
fn small_recipe(words: usize, tasks: Vec<Task>) -> Recipe {
    let mut recipe = Recipe::preset(Preset::Default, words);
    recipe.check_every = 1;
    recipe.shard = recipe.batch;
    recipe.model.tasks = tasks;
    recipe.model.encoder = EncoderConfig::Sentence(SentenceConfig {
        embedding: 32,
        hidden: 48,
        word_embedding: 16,
        word_hidden: 48,
        word_layers: 1,
        attention: 32,
        guidance: 32,
    });
    for decoder in [&mut recipe.model.decoder, &mut recipe.model.auxiliary] {
        *decoder = DecoderConfig {
            embedding: 32,
            hidden: 64,
            attention: 32,
            output: 64,
            ..decoder.clone()
        };
    }
    recipe
}

/// The first inflected word of middling length, in its sentence. Failing that, any with a lemma.
fn word_to_watch(sentences: &[Sentence]) -> Option<(&Sentence, usize)> {
    let words = sentences.iter().flat_map(|sentence| {
        let words = sentence.words.iter().enumerate();
        words.filter_map(move |(place, word)| {
            let is_inflected = word.lemma.as_ref()?.to_lowercase() != word.form.to_lowercase();
            let is_telling = is_inflected && (7..=10).contains(&word.form.chars().count());
            Some((!is_telling, sentence, place))
        })
    });
    let (_, sentence, place) = words.min_by_key(|&(is_dull, ..)| is_dull)?;
    Some((sentence, place))
}

#[wasm_bindgen]
impl Training {
    /// Prepares to learn the `tasks` from CoNLL-U or a table. Without a `word`, it picks one.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, text: &str, tasks: JsValue, word: &str) -> Result<Training, JsError> {
        let records = records::read(name, text, false)?.into_iter();
        let mut train: Vec<Sentence> = records.map(|record| record.sentence).collect();
        train.retain(|sentence| !sentence.words.is_empty());
        unify_tags(&mut train);
        let Some((sentence, place)) = word_to_watch(&train) else {
            return Err(JsError::new(&format!(
                "{name} has no lemmas: expected CoNLL-U, or a table of form, lemma and optional tag"
            )));
        };
        let (sentence, word) = match word.trim() {
            "" => (
                sentence
                    .words
                    .iter()
                    .map(|word| word.form.clone())
                    .collect(),
                place,
            ),
            word => (vec![word.to_owned()], 0),
        };
        let corpus = Corpus {
            train,
            ..Corpus::default()
        };
        let words = corpus.size();
        if words > MAX_WORDS {
            return Err(JsError::new(&format!(
                "{name} has {words} words, and the page trains on up to {MAX_WORDS}; give it to “trainer train”"
            )));
        }
        let recipe = small_recipe(words, serde_wasm_bindgen::from_value(tasks)?);
        Ok(Self {
            trainer: Trainer::new(recipe, Info::default(), corpus, &Device::flex())?,
            sentence,
            word,
            losses: Vec::new(),
            accuracy: None,
        })
    }

    /// Learns from one batch. Returns whether there are more.
    pub fn step(&mut self) -> Result<bool, JsError> {
        let report = block_on(self.trainer.step())?;
        self.losses.extend(block_on(self.trainer.last_loss())?);
        if let Some(report) = report {
            // In a tiny corpus, each step ends an epoch.
            self.losses
                .extend(self.losses.is_empty().then_some(report.loss));
            self.accuracy = (report.dev_accuracy.and_then(|dev| dev.lemma)).or(self.accuracy);
        }
        Ok(!self.trainer.is_finished())
    }

    /// How the run stands now.
    pub fn frame(&mut self) -> Result<JsValue, JsError> {
        let options = Options {
            attention: true,
            ..Options::default()
        };
        let forms = self.sentence.iter().map(String::as_str).collect();
        let analyses = block_on(self.trainer.current_model().analyze(&[forms], &options))?;
        let trace = analyses[0][self.word].traces.first();
        let losses = std::mem::take(&mut self.losses);
        to_js(&Frame {
            done: self.trainer.fraction_done(),
            loss: (!losses.is_empty()).then(|| losses.iter().sum::<f32>() / losses.len() as f32),
            accuracy: self.accuracy,
            heatmap: trace.map(heatmap).unwrap_or_default(),
            trace,
        })
    }

    /// Ends the run where it stands, and gives the model's file.
    pub fn finish(self) -> Result<Vec<u8>, JsError> {
        Ok(block_on(self.trainer.finish())?.to_bytes(Precision::Int8))
    }
}
