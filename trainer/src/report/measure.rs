//! The numbers that one list of predictions gives.

use std::collections::BTreeMap;
use std::fmt;

use lemmascope::corpus::Protocol;
use lemmascope::evaluate::Prediction;
use serde::{Serialize, Serializer};

/// Errors at this edit distance and beyond are counted together.
pub const FAR: usize = 5;

/// Edit distance takes quadratic time, so it looks at this many characters at most.
const COMPARED: usize = 256;

/// A percentage over some of the words, but for [`Measure::MeanDistance`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// Lemma accuracy.
    All,
    /// The same on forms that training saw, and so on.
    Seen,
    Unseen,
    Ambiguous,
    SeenUnambiguous,
    /// Lemma accuracy of the seeds' majority vote.
    Vote,
    /// Tag accuracy.
    Upos,
    /// Answers that are the form itself.
    Copied,
    /// A cell of the confusion matrix.
    Copying {
        should: bool,
        did: bool,
    },
    /// Lemma accuracy on the words with this gold tag.
    Tag(String),
    /// The errors that are this many edits from the gold lemma.
    Distance(usize),
    MeanDistance,
}

impl Measure {
    /// The narrowest of the subsets that a word belongs to.
    pub fn subset(word: &Prediction) -> Self {
        match word.training_lemmas {
            None => Self::Unseen,
            Some(0 | 1) => Self::SeenUnambiguous,
            Some(_) => Self::Ambiguous,
        }
    }

    /// Whether it is lemma accuracy on all the words, or on those that training saw in some way.
    pub fn is_headline(&self) -> bool {
        *self <= Self::SeenUnambiguous
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::All => "all",
            Self::Seen => "seen",
            Self::Unseen => "unseen",
            Self::Ambiguous => "ambiguous",
            Self::SeenUnambiguous => "seen_unambiguous",
            Self::Vote => "vote",
            Self::Upos => "upos",
            Self::Copied => "copied",
            Self::Copying { should, did } => match (should, did) {
                (true, true) => "should_copy_did_copy",
                (true, false) => "should_copy_did_change",
                (false, true) => "should_change_did_copy",
                (false, false) => "should_change_did_change",
            },
            Self::MeanDistance => "mean_distance",
            Self::Tag(tag) => return write!(formatter, "tag:{tag}"),
            Self::Distance(FAR) => return write!(formatter, "distance:{FAR}+"),
            Self::Distance(edits) => return write!(formatter, "distance:{edits}"),
        })
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The sum behind each measure, and the number of words in it.
#[derive(Default)]
pub struct Tally(BTreeMap<Measure, (f64, usize)>);

impl Tally {
    pub fn add(&mut self, measure: Measure, amount: f64) {
        let (sum, words) = self.0.entry(measure).or_default();
        *sum += amount;
        *words += 1;
    }

    fn mark(&mut self, measure: Measure, is_hit: bool) {
        self.add(measure, 100.0 * f64::from(is_hit));
    }

    /// Each measure with its value and its number of words.
    pub fn values(self) -> impl Iterator<Item = (Measure, f64, usize)> {
        (self.0.into_iter()).map(|(measure, (sum, words))| (measure, sum / words as f64, words))
    }

    /// Scores one answer for the lemma, and says whether it is right if there is a gold one.
    pub fn lemma(&mut self, word: &Prediction, answer: &str, protocol: Protocol) -> Option<bool> {
        let [form, gold, answer] =
            [&word.form, word.lemma.as_ref()?, answer].map(|text| protocol.fold(text));
        let is_right = answer == gold;
        let subsets = [
            Some(Measure::All),
            Some(Measure::subset(word)),
            word.training_lemmas.map(|_| Measure::Seen),
            word.upos.clone().map(Measure::Tag),
        ];
        for measure in subsets.into_iter().flatten() {
            self.mark(measure, is_right);
        }

        let copying = (gold == form, answer == form);
        self.mark(Measure::Copied, copying.1);
        for (should, did) in [(true, true), (true, false), (false, true), (false, false)] {
            self.mark(Measure::Copying { should, did }, (should, did) == copying);
        }
        if !is_right {
            let distance = distance(&answer, &gold);
            self.add(Measure::MeanDistance, distance as f64);
            for edits in 1..=FAR {
                self.mark(Measure::Distance(edits), edits == distance.min(FAR));
            }
        }
        Some(is_right)
    }

    /// Scores the model's tag, if it has one.
    pub fn tag(&mut self, word: &Prediction) {
        if let (Some(answer), Some(gold)) = (&word.predicted_upos, &word.upos) {
            self.mark(Measure::Upos, answer == gold);
        }
    }
}

/// The Levenshtein distance between two different lemmas, in code points.
pub fn distance(answer: &str, gold: &str) -> usize {
    let start = |text: &str| text.chars().take(COMPARED).collect::<String>();
    strsim::levenshtein(&start(answer), &start(gold)).max(1)
}
