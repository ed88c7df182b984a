//! The loss of each task on a batch.

use std::ops::Range;

use burn::tensor::Tensor;
use rand::RngExt;

use super::lessons::Lesson;
use crate::model::MAX_WORD;
use crate::model::dropout::Dropout;
use crate::model::edit::Edit;
use crate::model::input::Input;
use crate::model::kernels::{Loss, filled};
use crate::model::memory::Encoded;
use crate::model::network::Network;
use crate::model::tagger::Tagging;
use crate::model::tensors::matrix;
use crate::predict::{Lemmatizer, Task, is_own_lemma};
use crate::random::Generator;

/// The share of a tag's target that is spread over all tags.
const LABEL_SMOOTHING: f32 = 0.05;
/// The weight of the features' loss beside the tag's.
const FEATURE_WEIGHT: f32 = 0.5;
/// The default model learns copying quickly, and so auto-encodes only this share of the words that
/// it lemmatizes. The same goes for forms that are their own lemma.
const COPIED: f32 = 0.5;

/// The share of a word list's words that stay in their own profiles.
const SEEN_IN_LIST: f64 = 0.25;

/// A forward pass over some words.
pub struct Pass<'a> {
    pub model: &'a Lemmatizer,
    /// The model's network, or a copy that tracks gradients.
    pub network: &'a Network,
    pub dropout: Dropout,
    /// Picks the words that the default model's decoders learn from. `None` on dev, where all count.
    pub sampler: Option<Generator>,
    /// The tasks whose decoders sit this step out.
    pub resting: &'a [Task],
}

impl Pass<'_> {
    /// The weighted sum of the tasks' losses, or `None` if the words teach none of them.
    pub fn loss(
        &mut self,
        excerpts: &[(Lesson, Range<usize>)],
        tasks: &[(Task, f32)],
    ) -> Option<Tensor<1>> {
        let inputs: Vec<_> = excerpts
            .iter()
            .map(|(lesson, words)| self.input(lesson, words.clone()))
            .collect();
        let words: Vec<(&Lesson, usize)> = excerpts
            .iter()
            .flat_map(|(lesson, words)| words.clone().map(move |word| (lesson, word)))
            .collect();
        let (encoded, tagging) = self.network.encode(
            &inputs,
            &self.model.vocabulary,
            &self.model.lexicon,
            &mut self.dropout,
            None,
        );
        let losses = tasks.iter().filter_map(|&(task, weight)| {
            let loss = match &tagging {
                Some(tagging) if task == Task::Pos => tagging_loss(tagging, &words),
                _ if task == Task::Lemma => [
                    self.spelling_loss(task, &encoded, &words),
                    self.editing_loss(&encoded, &words),
                ]
                .into_iter()
                .flatten()
                .reduce(Tensor::add),
                _ => self.spelling_loss(task, &encoded, &words),
            };
            Some(loss? * weight)
        });
        losses.reduce(|sum, loss| sum + loss)
    }

    /// A training word is left out of its own profile. But a word list has each form once, so
    /// there the network would never learn what a seen word looks like.
    fn input<'l>(&mut self, lesson: &'l Lesson, words: Range<usize>) -> Input<'l> {
        let stays = self
            .sampler
            .as_mut()
            .is_none_or(|random| self.model.config.words_alone && random.random_bool(SEEN_IN_LIST));
        Input {
            forms: &lesson.forms,
            words,
            own_tags: (!stays).then_some(&lesson.tags),
        }
    }

    /// Cross-entropy, summed over symbols and averaged over words.
    fn spelling_loss(
        &mut self,
        task: Task,
        encoded: &Encoded,
        words: &[(&Lesson, usize)],
    ) -> Option<Tensor<1>> {
        let (decoder, frame, vocabulary) = (
            self.network
                .decoder(task)
                .filter(|_| !self.resting.contains(&task))?,
            self.network.frame(task),
            &self.model.vocabulary,
        );
        let (mut picked, mut targets) = (Vec::new(), Vec::new());
        for (index, &(lesson, word)) in words.iter().enumerate() {
            let text = match task {
                Task::Lemma => lesson.lemmas[word].as_ref(),
                Task::Autoencode => {
                    Some(&lesson.forms[word]).filter(|form| form.chars().nth(MAX_WORD).is_none())
                }
                Task::Pos => lesson.tags[word].map(|tag| &vocabulary.tags[tag]),
            };
            let share = if task == Task::Autoencode || is_own_lemma(&lesson.forms[word]) {
                COPIED
            } else {
                1.0
            };
            if let Some(text) = text.filter(|_| self.picks(share, lesson, word)) {
                picked.push(index);
                targets.push(frame.spell(
                    text,
                    &vocabulary.alphabet,
                    decoder.copies().then(|| &encoded.source(index).extension),
                ));
            }
        }
        if picked.is_empty() {
            return None;
        }
        let (decoding, state) = decoder.begin(encoded.memory(&picked), &mut self.dropout);
        let likelihoods = decoding.force(state, &targets);
        let right = filled(1.0, likelihoods.dims(), &likelihoods.device());
        Some(Loss::Likelihood.total(likelihoods, right) / picked.len() as f32)
    }

    /// Cross-entropy of the cut, the ending and the capitals, averaged over words.
    fn editing_loss(&mut self, encoded: &Encoded, words: &[(&Lesson, usize)]) -> Option<Tensor<1>> {
        let (editor, vocabulary) = (self.network.editor()?, &self.model.vocabulary);
        let (mut picked, mut edits) = (Vec::new(), Vec::new());
        for (index, &(lesson, word)) in words.iter().enumerate() {
            let form = &lesson.forms[word];
            let lemma = lesson.lemmas[word].as_ref().filter(|_| !is_own_lemma(form));
            if let Some(lemma) = lemma.filter(|_| self.picks(1.0, lesson, word)) {
                picked.push(index);
                edits.push(Edit::between(form, lemma, vocabulary));
            }
        }
        if picked.is_empty() {
            return None;
        }
        let editing = editor.begin(encoded.memory(&picked));
        let cuts: Vec<_> = edits.iter().map(Edit::piece).enumerate().collect();
        let [endings, capitals] = editing.complete(&cuts, &mut self.dropout);
        let loss = |choices: Tensor<2>, is_right: fn(&Edit, usize) -> bool| {
            let (shape @ [_, width], device) = (choices.dims(), choices.device());
            let right = (edits.iter())
                .flat_map(|edit| (0..width).map(move |choice| f32::from(is_right(edit, choice))));
            Loss::Likelihood.total(choices, matrix(right.collect(), shape, &device))
        };
        let sum = loss(editing.cuts, |edit, piece| piece == edit.piece())
            + loss(endings, |edit, ending| ending == edit.ending)
            + loss(capitals, |edit, way| edit.capitals[way]);
        Some(sum / picked.len() as f32)
    }

    /// The lexicon answers for frequent forms, so the default model's decoders spend their time
    /// on rare ones. The papers' model learns from every word.
    fn picks(&mut self, share: f32, lesson: &Lesson, word: usize) -> bool {
        let Some(random) = self
            .sampler
            .as_mut()
            .filter(|_| !self.network.reads_windows())
        else {
            return true;
        };
        random.random::<f32>() < share * lesson.rarity(word)
    }
}

/// Cross-entropy of the tag, and of each feature as a yes or no, averaged over tagged words.
fn tagging_loss(tagging: &Tagging, words: &[(&Lesson, usize)]) -> Option<Tensor<1>> {
    let (shape @ [_, tags], device) = (tagging.tags.dims(), tagging.tags.device());
    let gold = || words.iter().map(|&(lesson, word)| lesson.tags[word]);
    let tagged = Some(gold().flatten().count()).filter(|&count| count > 0)?;
    let target = |gold: Option<usize>, tag| {
        gold.map_or(0.0, |gold| {
            LABEL_SMOOTHING / tags as f32 + (1.0 - LABEL_SMOOTHING) * f32::from(tag == gold)
        })
    };
    let targets = gold().flat_map(|gold| (0..tags).map(move |tag| target(gold, tag)));
    let targets = matrix(targets.collect(), shape, &device);
    let mut loss = Loss::CrossEntropy.total(tagging.tags.clone(), targets);

    if let Some(logits) = &tagging.features {
        let shape @ [_, features] = logits.dims();
        let targets = words.iter().flat_map(|&(lesson, word)| {
            (0..features).map(move |feature| match &lesson.features[word] {
                Some(gold) if gold.contains(&feature) => FEATURE_WEIGHT,
                Some(_) => -FEATURE_WEIGHT,
                None => 0.0,
            })
        });
        let targets = matrix(targets.collect(), shape, &device);
        loss = loss + Loss::Logistic.total(logits.clone(), targets);
    }
    Some(loss / tagged as f32)
}
