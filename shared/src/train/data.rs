//! The annotated data of a run, and the vocabulary that it defines.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::Hash;

use super::TrainError;
use crate::corpus::{Sentence, Word};
use crate::model::edit;
use crate::model::input::readable;
use crate::model::vocabulary::{Vocabulary, feature_name};
use crate::model::{Units, WindowConfig};
use crate::text::{Merges, Spelling};

/// The most distinct tags that a corpus may have. The richest tag sets in use have about 1,500.
pub const MAX_TAGS: usize = 2000;

/// The commonest characters and features get weights. Rarer characters are still copied.
const MAX_CHARACTERS: usize = 3000;
const MAX_FEATURES: usize = 1000;

/// The window encoder knows this many of the commonest forms as whole words, or learns its
/// subwords from them, with as many merges as in the 2018 paper.
const MAX_CONTEXT_WORDS: usize = 30_000;
const MERGES: usize = 500;

/// The editor learns the endings that several forms take, up to this many.
const MAX_ENDINGS: usize = 255;

/// One form has an embedding for every so many training words, which reaches down to those seen
/// about seven times.
const WORDS_PER_COMMON: usize = 50;
const MAX_COMMON: usize = 3000;

/// Without a dev set, one sentence in this many is held out, up to about [`HELD_OUT_WORDS`].
const HELD_OUT_EVERY: usize = 16;
const HELD_OUT_WORDS: usize = 4000;

/// Longer sentences are trained on in parts, so that a table with no sentence breaks still makes
/// many batches and a dev set.
const MAX_TRAINING_SENTENCE: usize = 128;

/// What a model learns from.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    /// The training sentences.
    pub train: Vec<Sentence>,
    /// Sentences for early stopping and calibration. With `None`, some of `train` are held out.
    pub dev: Option<Vec<Sentence>>,
    /// More forms with their lemmas, such as a dictionary's.
    pub word_list: Vec<Word>,
}

pub fn words(sentences: &[Sentence]) -> impl Iterator<Item = &Word> + Clone {
    sentences.iter().flat_map(|sentence| &sentence.words)
}

impl Corpus {
    /// The number of annotated training words.
    pub fn size(&self) -> usize {
        words(&self.train)
            .filter(|word| word.is_annotated())
            .count()
    }

    /// The sentences to train on, and dev.
    pub(super) fn split(&self) -> (Vec<Sentence>, Vec<Sentence>) {
        let size = self.size();
        let part = if self.dev.is_none() && self.train.len() < HELD_OUT_EVERY {
            (size / HELD_OUT_EVERY).clamp(8, MAX_TRAINING_SENTENCE)
        } else {
            MAX_TRAINING_SENTENCE
        };
        let parts = self
            .train
            .iter()
            .flat_map(|sentence| sentence.words.chunks(part))
            .filter(|words| words.iter().any(Word::is_annotated))
            .map(|words| Sentence::from_words(words.into()));
        if let Some(dev) = &self.dev {
            return (parts.collect(), dev.clone());
        }
        let every = HELD_OUT_EVERY.max(size / HELD_OUT_WORDS);
        let (mut train, mut dev) = (Vec::new(), Vec::new());
        for (index, sentence) in parts.enumerate() {
            if index % every == every / 2 {
                &mut dev
            } else {
                &mut train
            }
            .push(sentence);
        }
        (train, dev)
    }

    /// A model that reads a `window` spells its tags out, so its alphabet has their letters too.
    pub(super) fn vocabulary(
        &self,
        window: Option<&WindowConfig>,
    ) -> Result<Vocabulary, TrainError> {
        let reads_windows = window.is_some();
        let all = words(&self.train).chain(&self.word_list);
        let forms: Vec<&str> = all.clone().map(|word| word.form.as_str()).collect();
        let lemmas: Vec<&str> = all
            .clone()
            .filter_map(|word| word.lemma.as_deref())
            .collect();
        let spelling = Spelling::learn(&forms, &lemmas);

        // A word list's tags are hints. Those that the corpus never uses are not to be predicted.
        let mut tags = commonest(
            words(&self.train).filter_map(|word| word.upos.clone()),
            usize::MAX,
        );
        if tags.len() > MAX_TAGS {
            return Err(TrainError::TooManyTags(tags.len()));
        }
        tags.sort_unstable();

        // `Typo` says that the lemma is not to be trusted, which a model cannot know of its own.
        let features = words(&self.train)
            .filter_map(|word| word.feats.as_deref())
            .flat_map(|feats| feats.split('|'));
        let mut features = commonest(
            features.filter(|feature| !feature.is_empty() && feature_name(feature) != "Typo"),
            MAX_FEATURES,
        );
        features.sort_by_cached_key(|feature| {
            (
                feature_name(feature).to_lowercase(),
                feature_name(feature).to_owned(),
                feature.to_lowercase(),
            )
        });

        let characters = forms
            .iter()
            .chain(&lemmas)
            .flat_map(|text| spelling.normalize(text).chars().collect::<Vec<_>>());
        let characters = commonest(characters, MAX_CHARACTERS)
            .into_iter()
            .flat_map(|c| [c, spelling.casing.lower(c), spelling.casing.upper(c)]);
        let tag_letters = tags
            .iter()
            .filter(|_| reads_windows)
            .flat_map(|tag| tag.chars());

        let folded =
            words(&self.train).map(|word| spelling.casing.fold(&spelling.normalize(&word.form)));
        let embedded = if reads_windows {
            0
        } else {
            MAX_COMMON.min(words(&self.train).count() / WORDS_PER_COMMON)
        };
        let mut common = commonest(folded, embedded);
        common.sort_unstable();

        let context_words = || {
            words(&self.train)
                .map(|word| readable(&spelling.normalize(&word.form)).collect::<String>())
        };
        let (mut units, mut merges) = (BTreeSet::new(), Merges::default());
        match window.map(|window| window.units) {
            Some(Units::Words) => units.extend(commonest(context_words(), MAX_CONTEXT_WORDS)),
            Some(Units::Bpe) => {
                merges = Merges::learn(ranked(context_words()).take(MAX_CONTEXT_WORDS), MERGES);
                units.extend(merges.units());
            }
            Some(Units::Chars) | None => {}
        }

        Ok(Vocabulary {
            common,
            units: Vec::from_iter(units),
            merges,
            endings: if reads_windows {
                Vec::new()
            } else {
                endings(all, &spelling)
            },
            alphabet: characters.chain(tag_letters).collect(),
            spelling,
            tags,
            features: features.into_iter().map(String::from).collect(),
        })
    }
}

/// What lemmas add to the stems of their forms, sorted. Adding nothing is always among them.
fn endings<'a>(words: impl Iterator<Item = &'a Word>, spelling: &Spelling) -> Vec<String> {
    let pairs = words
        .filter(|word| !word.is_typo)
        .filter_map(|word| Some((&word.form, word.lemma.as_ref()?)));
    let endings = foldhash::HashSet::from_iter(pairs)
        .into_iter()
        .map(|(form, lemma)| {
            let [form, lemma] = [form, lemma].map(|text| spelling.normalize(text));
            edit::split(&form, &lemma, spelling.casing).1.to_owned()
        });
    let shared = ranked(endings).take_while(|(_, forms)| *forms > 1);
    let endings = shared.take(MAX_ENDINGS).map(|(ending, _)| ending);
    Vec::from_iter(BTreeSet::from_iter(endings.chain([String::new()])))
}

fn commonest<T: Ord + Hash>(items: impl Iterator<Item = T>, limit: usize) -> Vec<T> {
    ranked(items).take(limit).map(|(item, _)| item).collect()
}

/// The distinct items with their counts: the commonest first, and ties in their own order.
fn ranked<T: Ord + Hash>(items: impl Iterator<Item = T>) -> impl Iterator<Item = (T, usize)> {
    let mut counts = foldhash::HashMap::<T, usize>::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counts = Vec::from_iter(
        counts
            .into_iter()
            .map(|(item, count)| (Reverse(count), item)),
    );
    counts.sort_unstable();
    counts
        .into_iter()
        .map(|(Reverse(count), item)| (item, count))
}
