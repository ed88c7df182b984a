//! The lemmas that the editor can reach from each word of a batch.

use super::PredictError;
use super::batch::Batch;
use super::beam::{Output, read};
use crate::model::dropout::Dropout;
use crate::model::edit::{Capitals, Edit};
use crate::model::kernels::join;
use crate::model::tensors::Table;
use crate::model::vocabulary::Vocabulary;

/// Less likely cuts are not completed, and less likely lemmas are not proposed.
const NEGLIGIBLE: f32 = 0.002;
/// The most lemmas to propose for a word.
const PROPOSALS: usize = 6;
/// The chance of one particular ending, where the editor has not weighed it.
const UNWEIGHED: f32 = 0.05;
/// The editor never holds more than this against a lemma, in nats.
const FLOOR: f32 = -12.0;

/// The editor's opinion of some words.
#[derive(Default)]
pub struct Opinions {
    /// `α` for each word.
    cuts: Table,
    /// The cuts that were completed, in order: each is a word and a piece of its source.
    completed: Vec<(usize, usize)>,
    /// For each of those, the probabilities of the endings and then of the capitals.
    completions: Table,
}

/// Its opinion of one.
#[derive(Clone, Copy)]
pub struct Opinion<'a> {
    all: &'a Opinions,
    word: usize,
    form: &'a str,
    vocabulary: &'a Vocabulary,
}

impl Batch<'_> {
    /// Runs the editor on some words, if the model has one.
    pub async fn edit(&self, words: &[usize]) -> Result<Option<Opinions>, PredictError> {
        let Some(editor) = self
            .lemmatizer
            .network
            .editor()
            .filter(|_| !words.is_empty())
        else {
            return Ok(None);
        };
        let editing = editor.begin(self.encoded.memory(words));
        let cuts = read(editing.cuts.clone()).await?;
        let completed: Vec<_> = (0..words.len())
            .flat_map(|word| (1..cuts.width).map(move |piece| (word, piece)))
            .filter(|&(word, piece)| cuts.row(word)[piece] >= NEGLIGIBLE)
            .collect();
        let completions = match completed.is_empty() {
            true => Table::default(),
            false => {
                let parts = editing.complete(&completed, &mut Dropout::default());
                Table::read(join(parts, 1)).await?
            }
        };
        Ok(Some(Opinions {
            cuts,
            completed,
            completions,
        }))
    }
}

impl Opinions {
    /// Of the word at this place among those that were edited.
    pub fn of<'a>(&'a self, word: usize, form: &'a str, vocabulary: &'a Vocabulary) -> Opinion<'a> {
        Opinion {
            all: self,
            word,
            form,
            vocabulary,
        }
    }
}

impl<'a> Opinion<'a> {
    /// The probabilities of the endings and of the capitals, after a cut that was completed.
    fn completion(self, piece: usize) -> Option<(&'a [f32], &'a [f32; 3])> {
        let row = self.all.completed.binary_search(&(self.word, piece)).ok()?;
        self.all.completions.row(row).split_last_chunk()
    }

    pub fn log_probability(self, lemma: &str) -> f32 {
        let edit = Edit::between(self.form, lemma, self.vocabulary);
        let completion = match self.completion(edit.piece()) {
            None => UNWEIGHED,
            Some((endings, _)) if edit.ending == Edit::OTHER => endings[Edit::OTHER] * UNWEIGHED,
            Some((endings, capitals)) => {
                let ways = capitals.iter().zip(edit.capitals);
                endings[edit.ending] * ways.map(|(way, fits)| way * f32::from(fits)).sum::<f32>()
            }
        };
        let cut = self.all.cuts.row(self.word)[edit.piece()];
        (cut * completion).ln().clamp(FLOOR, 0.0)
    }

    /// Its likeliest lemmas and the `known` ones, the likeliest first.
    pub fn outputs(self, known: impl Iterator<Item = &'a str>) -> Vec<Output> {
        let mut proposals = Vec::new();
        for (piece, &cut) in self.all.cuts.row(self.word).iter().enumerate() {
            let completion = (cut >= NEGLIGIBLE).then(|| self.completion(piece));
            let Some((endings, capitals)) = completion.flatten() else {
                continue;
            };
            let endings = self.vocabulary.endings.iter().zip(&endings[1..]);
            for (ending, chance) in endings.filter(|(_, chance)| cut * **chance >= NEGLIGIBLE) {
                let ways = Capitals::ALL.into_iter().zip(capitals);
                proposals
                    .extend(ways.map(|(way, own)| (cut * chance * own, piece - 1, ending, way)));
            }
        }
        proposals.retain(|&(chance, ..)| chance >= NEGLIGIBLE);
        proposals.sort_by(|left, right| right.0.total_cmp(&left.0));
        let spelled = proposals.into_iter().map(|(_, stem, ending, way)| {
            let stem = way.stem(self.form, stem, self.vocabulary.spelling.casing);
            stem.chain(ending.chars()).collect()
        });

        let mut outputs: Vec<Output> = Vec::new();
        for text in spelled.take(PROPOSALS).chain(known.map(String::from)) {
            if !text.is_empty() && outputs.iter().all(|output| output.text != text) {
                outputs.push(Output {
                    log_probability: self.log_probability(&text),
                    text,
                    ..Output::default()
                });
            }
        }
        outputs.sort_by(|left, right| right.log_probability.total_cmp(&left.log_probability));
        outputs
    }
}
