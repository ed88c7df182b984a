//! Chooses among a word's candidate lemmas, and says how sure it is.
//!
//! Each candidate has some cues, such as the decoder's log-probability and whether the lexicon
//! knows the lemma. A softmax over their weighted sums, with one more place for "none of these",
//! gives the probabilities. The weights are fitted on dev by maximum likelihood, which both tunes
//! the bonus for known lemmas to the language and calibrates the confidence.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Something to be said for a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// The log-probability from the head that proposed it: the decoder, or else the editor.
    Decoder,
    /// For the decoder's lemma, by how much the editor's log-probability is higher.
    Editor,
    /// It is a known lemma, ignoring case.
    Known,
    /// It is a known lemma, with this capitalisation.
    KnownSpelling,
    /// The probability that the word has a tag that the lemma is known with.
    KnownWithTag,
    /// The logarithm of a known lemma's length over 4: long ones are seldom hit by chance.
    KnownLength,
    /// The share of the form's occurrences that had this lemma.
    Own,
    /// The same among the occurrences with the word's tag, in expectation over tags.
    OwnWithTag,
    /// No form's ending changes in this way.
    NoRule,
    /// The share of the votes of the form's rhymes, whose endings change in this way.
    Rhyme,
    /// How much of the stem the best of those rhymes shares too, in characters over 3.
    RhymeLength,
    /// The logarithm of the votes of known lemmas with the word's tag that end like it, over 3.
    LemmaRhyme,
    /// It is the form itself, ignoring case.
    Unchanged,
    /// The number of characters cut from the end of the form, over 4.
    Cut,
    /// It is no known lemma, but a known form of another.
    Inflected,
    /// For "none of these": 1.
    Neither,
    /// For "none of these": the log-probability that the decoder left for other outputs.
    NeitherRest,
    /// For "none of these": the form is unseen.
    NeitherUnseen,
    /// For "none of these": the log-probability of the word's tag.
    NeitherTag,
    /// For a lemma straight from the lexicon: 1.
    Lexicon,
    /// For a lemma straight from the lexicon: the logarithm of its count.
    LexiconCount,
    /// For a lemma straight from the lexicon: the probability of a tag under which the form had it.
    LexiconTag,
    /// For a lemma straight from the lexicon: the form has had another.
    LexiconAmbiguous,
    /// For a lemma straight from the lexicon: training saw the form only with other capitals.
    LexiconRecased,
    /// For a form that is its own lemma: 1.
    Copy,
}

/// The sizes of a tiny corpus and of an ordinary one, in words.
const SIZES: [f32; 2] = [200.0, 1000.0];

/// The weights before any fitting, which a small dev set falls back on: for an ordinary corpus,
/// and for a tiny one, whose decoder invents endings and is to be trusted less.
const PRIOR: [(Cue, f32, f32); 25] = [
    (Cue::Decoder, 0.35, 0.15),
    (Cue::Editor, 0.15, 0.07),
    (Cue::Known, 0.9, 0.7),
    (Cue::KnownSpelling, 0.4, 1.3),
    (Cue::KnownWithTag, 1.3, 0.6),
    (Cue::KnownLength, 0.6, 1.3),
    (Cue::Own, 0.3, 1.2),
    (Cue::OwnWithTag, 1.1, 1.3),
    (Cue::NoRule, -0.8, -1.5),
    (Cue::Rhyme, 1.0, 1.2),
    (Cue::RhymeLength, 0.3, 0.2),
    (Cue::LemmaRhyme, 0.4, 0.7),
    (Cue::Unchanged, 0.0, 0.2),
    (Cue::Cut, 0.0, 0.5),
    (Cue::Inflected, -0.5, -1.0),
    (Cue::Neither, 0.3, 0.7),
    (Cue::NeitherRest, 0.3, 0.3),
    (Cue::NeitherUnseen, 0.5, 0.8),
    (Cue::NeitherTag, -0.6, -0.2),
    (Cue::Lexicon, 1.7, 2.5),
    (Cue::LexiconCount, 0.7, 0.7),
    (Cue::LexiconTag, 2.0, 2.7),
    (Cue::LexiconAmbiguous, -1.5, -1.5),
    (Cue::LexiconRecased, -0.5, -0.9),
    (Cue::Copy, 3.0, 4.0),
];

/// The value of each [`Cue`] for one candidate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cues([f32; PRIOR.len()]);

impl<const N: usize> From<[(Cue, f32); N]> for Cues {
    fn from(values: [(Cue, f32); N]) -> Self {
        let mut cues = Self::default();
        values
            .into_iter()
            .for_each(|(cue, value)| cues.0[cue as usize] = value);
        cues
    }
}

/// The candidates for one word.
#[derive(Clone, Debug, Default)]
pub struct Ballot {
    pub candidates: Vec<(String, Cues)>,
    pub neither: Cues,
}

impl Ballot {
    /// A ballot on whether one lemma is right.
    pub fn single(lemma: &str, cues: impl Into<Cues>) -> Self {
        Self {
            candidates: vec![(lemma.into(), cues.into())],
            neither: Cues::default(),
        }
    }

    fn places(&self) -> impl Iterator<Item = &Cues> {
        self.candidates
            .iter()
            .map(|(_, cues)| cues)
            .chain([&self.neither])
    }
}

/// A weight for each [`Cue`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Cue, f32>", into = "BTreeMap<Cue, f32>")]
pub struct Ranker(Cues);

impl From<BTreeMap<Cue, f32>> for Ranker {
    fn from(weights: BTreeMap<Cue, f32>) -> Self {
        Self(
            PRIOR
                .map(|(cue, ..)| (cue, weights.get(&cue).copied().unwrap_or(0.0)))
                .into(),
        )
    }
}

impl From<Ranker> for BTreeMap<Cue, f32> {
    fn from(ranker: Ranker) -> Self {
        PRIOR
            .map(|(cue, ..)| (cue, ranker.0.0[cue as usize]))
            .into()
    }
}

impl Ranker {
    /// The weights to expect of a model trained on this many words.
    pub fn prior(words: usize) -> Self {
        let [tiny, ordinary] = SIZES;
        let tininess = ((ordinary - words as f32) / (ordinary - tiny)).clamp(0.0, 1.0);
        Self(
            PRIOR
                .map(|(cue, ordinary, tiny)| (cue, ordinary + tininess * (tiny - ordinary)))
                .into(),
        )
    }

    /// One that always favours "none of these".
    #[cfg(feature = "train")]
    pub fn never_sure() -> Self {
        Self([(Cue::Neither, 10.0)].into())
    }

    /// The probability of each candidate, and last of none of them.
    pub fn probabilities(&self, ballot: &Ballot) -> Vec<f32> {
        let score = |cues: &Cues| {
            cues.0
                .iter()
                .zip(self.0.0)
                .map(|(value, weight)| value * weight)
                .sum()
        };
        let mut scores: Vec<f32> = ballot.places().map(score).collect();
        let highest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        scores
            .iter_mut()
            .for_each(|score| *score = (*score - highest).exp());
        let total: f32 = scores.iter().sum();
        scores.iter_mut().for_each(|score| *score /= total);
        scores
    }

    /// The weights that make the right answers likeliest, under a Gaussian around these.
    /// Each ballot comes with whether each candidate is right.
    #[cfg(feature = "train")]
    pub fn fit(&self, ballots: &[(Ballot, Vec<bool>)]) -> Self {
        /// The inverse variance of each weight around its prior.
        const PRECISION: f32 = 4.0;
        /// Fewer words than this, as from a sentence or two, are too alike to count in full.
        const ENOUGH: f32 = 750.0;
        let precision = PRECISION * (ENOUGH / ballots.len().max(1) as f32).max(1.0);
        let (prior, mut ranker) = (self, self.clone());
        // Rprop (Riedmiller & Braun 1993) needs no learning rate, whatever the scale of a cue.
        let (mut steps, mut last) = ([0.1_f32; PRIOR.len()], [0.0; PRIOR.len()]);
        for _ in 0..150 {
            let mut slope: [f32; PRIOR.len()] =
                std::array::from_fn(|cue| precision * (prior.0.0[cue] - ranker.0.0[cue]));
            for (ballot, right) in ballots {
                let probabilities = ranker.probabilities(ballot);
                let right = || right.iter().copied().chain([!right.contains(&true)]);
                let likelihood: f32 = probabilities
                    .iter()
                    .zip(right())
                    .map(|(probability, right)| probability * f32::from(right))
                    .sum();
                for ((cues, probability), right) in ballot.places().zip(&probabilities).zip(right())
                {
                    let surprise = f32::from(right) * probability
                        / likelihood.max(f32::MIN_POSITIVE)
                        - probability;
                    slope
                        .iter_mut()
                        .zip(cues.0)
                        .for_each(|(slope, value)| *slope += surprise * value);
                }
            }
            for cue in (0..PRIOR.len()).filter(|&cue| slope[cue] != 0.0) {
                steps[cue] = (steps[cue]
                    * if slope[cue] * last[cue] < 0.0 {
                        0.5
                    } else {
                        1.2
                    })
                .min(0.5);
                ranker.0.0[cue] += steps[cue].copysign(slope[cue]);
            }
            last = slope;
        }
        ranker
    }
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use super::*;

    #[test]
    fn probabilities_are_a_softmax_with_a_place_for_neither() {
        // The prior weight of `Copy` is 3, and σ(3) = 0.952574.
        let probabilities =
            Ranker::prior(1000).probabilities(&Ballot::single("42", [(Cue::Copy, 1.0)]));
        assert!(
            (probabilities[0] - 0.952_574).abs() < 1e-6
                && (probabilities[1] - 0.047_426).abs() < 1e-6
        );
    }

    #[test]
    fn the_prior_moves_between_a_tiny_corpus_and_an_ordinary_one() {
        let copy =
            [10, 200, 600, 1000, 50_000].map(|words| Ranker::prior(words).0.0[Cue::Copy as usize]);
        assert_eq!(copy, [4.0, 4.0, 3.5, 3.0, 3.0]);
    }

    #[test]
    fn a_dozen_words_cannot_turn_the_ranker_against_the_decoder() {
        let ballots = vec![(Ballot::single("odd", [(Cue::Decoder, -3.0)]), vec![true]); 12];
        assert!(Ranker::prior(200).fit(&ballots).0.0[Cue::Decoder as usize] > 0.0);
    }

    #[test]
    fn fitting_makes_confidence_match_accuracy() {
        let ballot = Ballot::single("42", [(Cue::Copy, 1.0)]);
        let ballots: Vec<_> = (0..5000)
            .map(|index| (ballot.clone(), vec![index % 10 < 7]))
            .collect();
        assert!((Ranker::prior(1000).fit(&ballots).probabilities(&ballot)[0] - 0.7).abs() < 0.01);
    }
}
