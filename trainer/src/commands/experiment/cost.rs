//! How long runs take, and how to spread them evenly.

use std::cmp::Reverse;
use std::str::FromStr;

use itertools::Itertools;
use lemmascope::model::{EncoderConfig, Units};
use lemmascope::train::{Criterion, Recipe};

use super::cell::Cell;

// Words trained on in a CPU second, on a server core with AVX-512.
const SENTENCE_RATE: f64 = 6800.0;
/// With one decoder, and 20 characters of context.
const WINDOW_RATE: f64 = 800.0;

/// The share of that time which goes with the length of the window.
const WINDOW_SHARE: f64 = 0.7;
/// What each further decoder adds to it in joint training.
const DECODER_SHARE: f64 = 0.45;

/// The CPU seconds that a run is expected to take, with this many words of train, dev and test.
pub fn seconds(cell: &Cell, recipe: &Recipe, words: [usize; 3]) -> u64 {
    let [train, dev, test] = words.map(|count| count as f64);
    // The time to train on a word, and the time to search for its lemma as a multiple of that.
    let (step, search) = match &recipe.model.encoder {
        EncoderConfig::Sentence(encoder) => {
            let width = encoder.hidden as f64 / 96.0;
            (width.max(0.2) / SENTENCE_RATE, 0.5)
        }
        EncoderConfig::Window(encoder) => {
            let width = (encoder.hidden * (encoder.embedding + 2 * encoder.hidden)) as f64 / 5e4;
            // Whole words and BPE units make windows about as long as 10 characters do.
            let reach = if encoder.units == Units::Chars {
                encoder.context
            } else {
                10
            };
            let length = (10 + 2 * reach) as f64 / 50.0;
            let is_joint = (cell.schedule.as_deref()).is_some_and(|own| own.starts_with("joint"));
            let further = if is_joint { cell.tasks.len() - 1 } else { 0 };
            let work = 1.0 + WINDOW_SHARE * (length - 1.0) + DECODER_SHARE * further as f64;
            (width.sqrt() * work / WINDOW_RATE, 1.5)
        }
    };
    // Early stopping ended Watson's English run after 238 epochs of 10,000 words.
    let (usual_epochs, check) = match recipe.criterion {
        Criterion::Loss => (240.0, 0.3),
        Criterion::Accuracy => (60.0, search),
    };
    let mut epochs = recipe.epochs as f64;
    if recipe.patience > 0 {
        epochs = epochs.min(usual_epochs * (10_000.0 / train).powf(0.25));
    }
    let checks = (epochs / recipe.check_every as f64).floor();
    (step * (epochs * train + checks * check * dev + search * (3.0 * dev + test))).ceil() as u64
}

/// Part `number` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// Which of the runs with these costs are its own. From the longest down, each run goes to
    /// the shard that has the least so far.
    pub fn members(self, costs: &[u64]) -> Vec<bool> {
        let mut loads = vec![0; self.count.min(costs.len())];
        let mut members = vec![false; costs.len()];
        for run in (0..costs.len()).sorted_by_key(|&run| Reverse(costs[run])) {
            let lightest = loads.iter().position_min().unwrap_or_default();
            loads[lightest] += costs[run];
            members[run] = lightest + 1 == self.number;
        }
        members
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text.split('/').map(str::parse)).collect_tuple() {
            Some((Ok(number @ 1..), Ok(count))) if number <= count => Ok(Self { number, count }),
            _ => Err("write I/N with I from 1 to N, such as 1/4"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_are_even_in_cost_and_not_in_number() {
        let members = |shard: &str| shard.parse::<Shard>().unwrap().members(&[2, 9, 3, 4]);
        assert_eq!(members("1/2"), [false, true, false, false]);
        assert_eq!(members("2/2"), [true, false, true, true]);
        assert_eq!(members("5/9"), [false; 4]);
    }
}
