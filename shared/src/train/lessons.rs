//! Training sentences as the network needs them, and their order in an epoch.

use std::ops::Range;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Recipe;
use crate::corpus::{Sentence, Word};
use crate::model::MAX_WORD;

use crate::predict::Lemmatizer;
use crate::random::Generator;

/// A sentence with its normalised annotation. `None` teaches nothing.
#[derive(Clone, Default)]
pub struct Lesson {
    pub forms: Vec<String>,
    pub lemmas: Vec<Option<String>>,
    pub tags: Vec<Option<usize>>,
    pub features: Vec<Option<Vec<usize>>>,
    /// How often the training corpus has each form.
    pub frequencies: Vec<u32>,
}

/// Some words of a lesson.
#[derive(Clone)]
pub struct Excerpt {
    pub lesson: usize,
    pub words: Range<usize>,
}

impl Lesson {
    fn new(words: &[Word], model: &Lemmatizer) -> Self {
        let Lemmatizer {
            vocabulary,
            lexicon,
            ..
        } = model;
        // Where no word of a sentence has features, `_` means unannotated, and not featureless.
        let has_features = words.iter().any(|word| word.feats.is_some());
        let is_short = |text: &str| text.chars().nth(MAX_WORD).is_none();
        let mut lesson = Self::default();
        for word in words {
            let form = vocabulary.spelling.normalize(&word.form);
            let lemma = word
                .lemma
                .as_deref()
                .filter(|lemma| !word.is_typo && is_short(lemma) && is_short(&form));
            let features = word
                .feats
                .iter()
                .flat_map(|feats| feats.split('|'))
                .filter_map(|feature| vocabulary.features.iter().position(|own| own == feature));
            lesson.frequencies.push(
                lexicon
                    .readings(&vocabulary.spelling.casing.fold(&form))
                    .iter()
                    .map(|reading| reading.count)
                    .sum::<u32>()
                    .max(1),
            );
            lesson
                .lemmas
                .push(lemma.map(|lemma| vocabulary.spelling.normalize(lemma)));
            lesson
                .tags
                .push(word.upos.as_deref().and_then(|tag| vocabulary.tag(tag)));
            lesson
                .features
                .push((has_features && word.upos.is_some()).then(|| features.collect()));
            lesson.forms.push(form);
        }
        lesson
    }

    /// The same words, with each form as its own lemma.
    pub fn copying(mut self) -> Self {
        for (lemma, form) in self.lemmas.iter_mut().zip(&self.forms) {
            *lemma = lemma.as_ref().map(|_| form.clone());
        }
        self
    }

    /// The chance that a word is picked where frequent forms should not crowd out rare ones.
    pub fn rarity(&self, word: usize) -> f32 {
        (self.frequencies[word] as f32).sqrt().recip()
    }

    fn teaches(&self, word: usize) -> bool {
        self.lemmas[word].is_some() || self.tags[word].is_some()
    }
}

/// The lessons of a corpus, followed by one for each word of a word list.
pub struct Course {
    pub lessons: Vec<Lesson>,
    sentences: usize,
    by_word: bool,
}

impl Course {
    pub fn new(sentences: &[Sentence], word_list: &[Word], model: &Lemmatizer) -> Self {
        let lessons = sentences
            .iter()
            .map(|sentence| &sentence.words[..])
            .chain(word_list.chunks(1));
        Self {
            lessons: lessons.map(|words| Lesson::new(words, model)).collect(),
            sentences: sentences.len(),
            by_word: model.network.reads_windows(),
        }
    }

    /// The corpus in order: word by word for the window encoder, and else sentence by sentence.
    pub fn excerpts(&self) -> Vec<Excerpt> {
        let whole = self.lessons[..self.sentences]
            .iter()
            .enumerate()
            .filter(|(_, lesson)| (0..lesson.forms.len()).any(|word| lesson.teaches(word)));
        if self.by_word {
            self.single_words().collect()
        } else {
            whole
                .map(|(lesson, own)| Excerpt {
                    lesson,
                    words: 0..own.forms.len(),
                })
                .collect()
        }
    }

    fn single_words(&self) -> impl Iterator<Item = Excerpt> {
        let words = self.lessons[..self.sentences]
            .iter()
            .enumerate()
            .flat_map(|(index, lesson)| (0..lesson.forms.len()).map(move |word| (index, word)));
        words
            .filter(|&(lesson, word)| self.lessons[lesson].teaches(word))
            .map(|(lesson, word)| Excerpt {
                lesson,
                words: word..word + 1,
            })
    }

    /// The batches of one epoch.
    pub fn epoch(&self, recipe: &Recipe, random: &mut Generator) -> Vec<Vec<Excerpt>> {
        let mut excerpts = self.excerpts();
        let size = length(&excerpts);
        if !self.by_word {
            let is_picked = |excerpt: &Excerpt| {
                random.random::<f32>()
                    < recipe.augmentation.alone
                        * self.lessons[excerpt.lesson].rarity(excerpt.words.start)
            };
            excerpts.extend(self.single_words().filter(is_picked));
        }
        // A new sample of the word list each epoch, so that a dictionary cannot drown the corpus.
        let listed: Vec<usize> = (self.sentences..self.lessons.len()).collect();
        excerpts.extend(
            listed
                .sample(random, size.div_ceil(2))
                .map(|&lesson| Excerpt {
                    lesson,
                    words: 0..1,
                }),
        );
        excerpts.shuffle(random);
        deal(excerpts, recipe.batch)
    }
}

/// The number of words.
pub fn length(excerpts: &[Excerpt]) -> usize {
    excerpts.iter().map(|excerpt| excerpt.words.len()).sum()
}

/// Consecutive groups of about `size` words each, as even as the excerpts allow.
pub fn deal(excerpts: Vec<Excerpt>, size: usize) -> Vec<Vec<Excerpt>> {
    let total = length(&excerpts);
    let count = ((total + size / 2) / size).max(1);
    let (mut groups, mut dealt) = (vec![Vec::new(); count], 0);
    for excerpt in excerpts {
        let middle = dealt + excerpt.words.len() / 2;
        dealt += excerpt.words.len();
        groups[(middle as u64 * count as u64 / total as u64) as usize].push(excerpt);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
