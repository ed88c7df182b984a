//! How a system did on one split, over its seeds.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use lemmascope::corpus::Protocol;
use lemmascope::evaluate::Prediction;
use lemmascope::evaluate::statistics::{deviation, majority_vote, mean};
use serde::Serialize;

use super::measure::{Measure, Tally, distance};

/// An error is shown with this many words on each side.
const CONTEXT: usize = 3;

/// One measure, over the seeds.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Score {
    pub mean: f64,
    pub deviation: Option<f64>,
    /// The value of each seed.
    pub values: Vec<f64>,
    /// How many words it is measured on. For a measure of errors, it is those of the last seed.
    pub words: usize,
    pub published: Option<f64>,
}

pub type Scores = BTreeMap<Measure, Score>;

/// A wrong lemma, with the first place where it was given.
#[derive(Clone, Debug, Serialize)]
pub struct Mistake {
    pub form: String,
    pub lemma: String,
    pub answer: String,
    pub upos: String,
    pub subset: Measure,
    pub distance: usize,
    pub confidence: f64,
    pub count: usize,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Default, Serialize)]
pub struct Outcome {
    pub scores: Scores,
    /// For each sentence, the lemmas that a seed gets right on average.
    #[serde(skip)]
    pub by_sentence: Vec<f64>,
    /// Those of the first seed, the commonest first.
    #[serde(skip)]
    pub mistakes: Vec<Mistake>,
}

impl Outcome {
    /// Of a model, given each seed's predictions for the same words.
    pub fn of_model(seeds: &[Vec<Prediction>], protocol: Protocol) -> Self {
        let mut tallies = Vec::new();
        let mut right = vec![0.0; seeds[0].len()];
        for words in seeds {
            let mut tally = Tally::default();
            for (word, right) in words.iter().zip(&mut right) {
                tally.tag(word);
                *right += f64::from(tally.lemma(word, answer(word), protocol) == Some(true));
            }
            tallies.push(tally);
        }
        if seeds.len() > 1 {
            tallies.push(vote(seeds, protocol));
        }
        let right = right.iter().map(|right| right / seeds.len() as f64);
        Self {
            scores: summarize(tallies),
            by_sentence: by_sentence(&seeds[0], right),
            mistakes: mistakes(&seeds[0], protocol),
        }
    }

    /// Of a baseline, which gives this answer for each word.
    pub fn of_baseline(
        words: &[Prediction],
        answer: fn(&Prediction) -> &str,
        protocol: Protocol,
    ) -> Self {
        let mut tally = Tally::default();
        let right = (words.iter())
            .map(|word| f64::from(tally.lemma(word, answer(word), protocol) == Some(true)));
        Self {
            by_sentence: by_sentence(words, right),
            scores: summarize(vec![tally]),
            mistakes: Vec::new(),
        }
    }

    pub fn mean(&self, measure: &Measure) -> Option<f64> {
        self.scores.get(measure).map(|score| score.mean)
    }
}

fn answer(word: &Prediction) -> &str {
    word.predicted_lemma.as_deref().unwrap_or_default()
}

/// The mean and deviation of each measure, over the tallies that have it.
pub fn summarize(tallies: Vec<Tally>) -> Scores {
    let mut scores = Scores::new();
    for (measure, value, words) in tallies.into_iter().flat_map(Tally::values) {
        let score = scores.entry(measure).or_default();
        score.values.push(value);
        score.words = words;
    }
    for score in scores.values_mut() {
        score.mean = mean(&score.values).unwrap_or_default();
        score.deviation = deviation(&score.values);
    }
    scores
}

fn by_sentence(words: &[Prediction], amounts: impl Iterator<Item = f64>) -> Vec<f64> {
    let sentences = (words.iter().zip(amounts)).chunk_by(|(word, _)| word.sentence);
    (sentences.into_iter())
        .map(|(_, words)| words.map(|(_, amount)| amount).sum())
        .collect()
}

fn vote(seeds: &[Vec<Prediction>], protocol: Protocol) -> Tally {
    let mut tally = Tally::default();
    for (index, word) in seeds[0].iter().enumerate() {
        let Some(gold) = &word.lemma else { continue };
        let votes = seeds.iter().map(|own| protocol.fold(answer(&own[index])));
        let chance = majority_vote(&votes.collect_vec(), &protocol.fold(gold));
        tally.add(Measure::Vote, 100.0 * chance);
    }
    tally
}

fn mistakes(words: &[Prediction], protocol: Protocol) -> Vec<Mistake> {
    let mut mistakes = BTreeMap::new();
    for sentence in words.chunk_by(|left, right| left.sentence == right.sentence) {
        let text = |words: &[Prediction]| words.iter().map(|word| &word.form).join(" ");
        for (index, word) in sentence.iter().enumerate() {
            let Some(lemma) = &word.lemma else { continue };
            let (gold, own) = (protocol.fold(lemma), protocol.fold(answer(word)));
            if gold == own {
                continue;
            }
            let key = (&word.form, lemma, answer(word), &word.upos);
            let mistake = mistakes.entry(key).or_insert_with(|| Mistake {
                form: word.form.clone(),
                lemma: lemma.clone(),
                answer: answer(word).to_owned(),
                upos: word.upos.clone().unwrap_or_default(),
                subset: Measure::subset(word),
                distance: distance(&own, &gold),
                confidence: (100.0 * f64::from(word.confidence)).round() / 100.0,
                count: 0,
                before: text(&sentence[index.saturating_sub(CONTEXT)..index]),
                after: text(&sentence[index + 1..sentence.len().min(index + 1 + CONTEXT)]),
            });
            mistake.count += 1;
        }
    }
    (mistakes.into_values())
        .sorted_by_key(|mistake| Reverse(mistake.count))
        .collect()
}
