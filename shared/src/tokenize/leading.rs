//! The words that lead on to others, such as articles, prepositions and conjunctions.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::characters::key;
use crate::corpus::Sentence;
use crate::text::Casing;

/// A common word is at least one in so many words of its corpus.
const COMMON: usize = 2000;

/// The common words that end their sentence less than half as often as words do on average.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Leading(BTreeSet<String>);

impl Leading {
    pub fn learn(sentences: &[Sentence], casing: Casing) -> Self {
        let mut counts: HashMap<String, [usize; 2]> = HashMap::default();
        let mut total = 0;
        for sentence in sentences {
            let forms = sentence.words.iter().rev().map(|word| &word.form);
            for (place, form) in forms
                .filter(|form| form.contains(char::is_alphabetic))
                .enumerate()
            {
                let [all, last] = counts.entry(key(form, casing)).or_default();
                *all += 1;
                *last += usize::from(place == 0);
                total += 1;
            }
        }
        let average_length = total / sentences.len().max(1);
        // One more ending than was seen keeps out the words that are too rare to tell.
        counts.retain(|_, [all, last]| {
            *all * COMMON >= total && (2 * *last + 1) * average_length < *all
        });
        Self(counts.into_keys().collect())
    }

    pub fn contains(&self, key: &str) -> bool {
        self.0.contains(key)
    }
}
