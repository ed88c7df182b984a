//! One model's reading of a changing text.

use std::collections::HashMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::browser::{self, Engine, Opaque, from_js, to_js};
use crate::catalog::Entry;
use crate::corrections::Correction;
use crate::format::length;
use crate::store::{Store, use_store};
use crate::types::{Analysis, Info};

/// The most characters that are analysed with their attention.
pub const MAX_LENGTH: usize = 20_000;

/// A device, or `Auto` for the GPU if it is fast enough to type with.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    #[default]
    Cpu,
    Webgpu,
    Auto,
}

#[derive(Clone, Default)]
pub struct Reading {
    /// The model that all the rest is about.
    entry: Option<Rc<Entry>>,
    pub engine: Option<Engine>,
    pub choice: Choice,
    /// The share of the model's file that has arrived, if the server tells its size.
    pub progress: Option<f64>,
    pub info: Option<Rc<Info>>,
    pub outcome: Option<Rc<Outcome>>,
    pub failure: Option<String>,
    pub gpu_failure: Option<String>,
    /// The milliseconds of a sentence, on a GPU that was too slow.
    pub gpu_time: Option<f64>,
}

/// The part of a text that is analysed so far.
pub struct Outcome {
    text: String,
    pub device: Choice,
    /// Each with the offsets of its words, which rise.
    pub sentences: Vec<(Rc<Sentence>, Vec<usize>)>,
    pub remaining: usize,
    pub computed: usize,
    pub milliseconds: f64,
}

#[derive(Deserialize)]
pub struct Sentence {
    #[serde(skip)]
    pub id: u32,
    pub forms: Vec<String>,
    pub analyses: Vec<Analysis>,
}

impl PartialEq for Sentence {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// One word of a sentence.
#[derive(Clone, PartialEq)]
pub struct Word {
    pub sentence: Rc<Sentence>,
    pub index: usize,
}

impl Word {
    pub fn form(&self) -> &str {
        &self.sentence.forms[self.index]
    }

    pub fn analysis(&self) -> &Analysis {
        &self.sentence.analyses[self.index]
    }
}

impl Outcome {
    /// The word at an offset or else the one before, and the number of its sentence.
    pub fn word_at(&self, at: usize) -> Option<(usize, Word)> {
        let row = self
            .sentences
            .partition_point(|(_, starts)| starts[0] <= at)
            .saturating_sub(1);
        let (sentence, starts) = self.sentences.get(row)?;
        let index = starts
            .partition_point(|&start| start <= at)
            .saturating_sub(1);
        let sentence = sentence.clone();
        Some((row, Word { sentence, index }))
    }
}

/// `News` in `web/page/engine.js`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum News {
    Progress { loaded: f64, total: Option<f64> },
    Loaded(Info),
    Analysed(Report),
    GpuFailed(String),
    GpuTooSlow(f64),
    Failed(String),
}

#[derive(Deserialize)]
struct Report {
    text: String,
    device: Choice,
    sentences: Vec<Reported>,
    remaining: usize,
    computed: usize,
    milliseconds: f64,
}

#[derive(Deserialize)]
struct Reported {
    id: u32,
    starts: Vec<usize>,
    /// Read only if the sentence is new, which keeps typing into a long text cheap.
    words: Opaque,
}

#[derive(Serialize)]
struct Request<'a> {
    text: &'a str,
    overrides: &'a [Correction],
}

impl Reading {
    /// Whether an answer for this model and text is still to come.
    pub fn is_busy(&self, entry: &Rc<Entry>, text: &str) -> bool {
        let is_done =
            |outcome: &Rc<Outcome>| outcome.remaining == 0 && outcome.text == within_limit(text);
        self.entry.as_ref() != Some(entry)
            || (self.failure.is_none() && !self.outcome.as_ref().is_some_and(is_done))
    }

    pub fn word_at(&self, at: usize) -> Option<Word> {
        Some(self.outcome.as_ref()?.word_at(at)?.1)
    }

    pub fn choose(&mut self, choice: Choice) {
        (self.choice, self.gpu_failure, self.gpu_time) = (choice, None, None);
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Progress { loaded, total } => self.progress = total.map(|total| loaded / total),
            News::Loaded(info) => {
                self.info = Some(info.into());
                if let Some(address) = self
                    .entry
                    .as_ref()
                    .and_then(|entry| entry.source().0.as_string())
                {
                    browser::keep_offline(&address);
                }
            }
            News::Analysed(report) => self.outcome = Some(self.read(report).into()),
            News::GpuFailed(cause) => (self.choice, self.gpu_failure) = (Choice::Cpu, Some(cause)),
            News::GpuTooSlow(milliseconds) => self.gpu_time = Some(milliseconds),
            News::Failed(message) => (self.outcome, self.failure) = (None, Some(message)),
        }
    }

    fn read(&self, report: Report) -> Outcome {
        let old = self.outcome.iter().flat_map(|outcome| &outcome.sentences);
        let mut known: HashMap<u32, Rc<Sentence>> = old
            .map(|(sentence, _)| (sentence.id, sentence.clone()))
            .collect();
        let place = |Reported {
                         id,
                         mut starts,
                         words,
                     }| {
            let sentence = known.entry(id).or_insert_with(|| {
                let sentence = from_js(words.0).expect("the workers report what the page reads");
                Rc::new(Sentence { id, ..sentence })
            });
            // Both words of French *du* start where it does, and each needs an offset of its own.
            for index in 1..starts.len() {
                starts[index] = starts[index].max(starts[index - 1] + 1);
            }
            (sentence.clone(), starts)
        };
        Outcome {
            sentences: report.sentences.into_iter().map(place).collect(),
            text: report.text,
            device: report.device,
            remaining: report.remaining,
            computed: report.computed,
            milliseconds: report.milliseconds,
        }
    }
}

fn within_limit(text: &str) -> &str {
    if length(text) > MAX_LENGTH { "" } else { text }
}

/// Loads a model, and keeps its analysis of a text up to date.
#[hook]
pub fn use_reading(
    entry: &Rc<Entry>,
    text: &str,
    corrections: Rc<Vec<Correction>>,
) -> Store<Reading> {
    let reading = use_store(Reading::default);
    let store = reading.clone();
    use_effect_with(entry.clone(), move |entry| {
        let hear = store.on(Reading::hear);
        let engine = Engine::new(
            &entry.source().0,
            &browser::listener(move |news| hear.emit(news)),
        );
        let start = Reading {
            entry: Some(entry.clone()),
            engine: Some(engine.clone()),
            ..Reading::default()
        };
        store.update(move |reading| {
            *reading = Reading {
                choice: reading.choice,
                ..start
            }
        });
        move || engine.close()
    });
    let request = (
        reading.engine.clone(),
        within_limit(text).to_owned(),
        corrections,
    );
    use_effect_with(request, |(engine, text, overrides)| {
        if let Some(engine) = engine {
            engine.analyze(&to_js(&Request { text, overrides }));
        }
    });
    use_effect_with(
        (reading.engine.clone(), reading.choice),
        |(engine, choice)| {
            if let Some(engine) = engine {
                engine.choose(&to_js(choice));
            }
        },
    );
    reading
}
