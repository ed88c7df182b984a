//! Byte-pair encoding (Sennrich, Haddow & Birch 2016), over the characters of a word.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

type Pair = (String, String);

/// Pairs of units to join, each with its place in the order of joining.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Pair>", into = "Vec<Pair>")]
pub struct Merges(BTreeMap<String, BTreeMap<String, usize>>);

impl Merges {
    /// Joins the commonest pair of neighbours in some words and their counts, this many times.
    pub fn learn(words: impl Iterator<Item = (String, usize)>, merges: usize) -> Self {
        let mut words: Vec<(Vec<String>, usize)> = words
            .map(|(word, count)| (word.chars().map(String::from).collect(), count))
            .collect();
        let mut order = Vec::new();
        while order.len() < merges {
            let mut pairs = HashMap::<_, usize>::default();
            for (units, count) in &words {
                for [left, right] in units.array_windows() {
                    *pairs.entry((left, right)).or_default() += count;
                }
            }
            let commonest = pairs
                .into_iter()
                .max_by_key(|&(pair, count)| (count, Reverse(pair)));
            let Some(((left, right), 2..)) = commonest else {
                break;
            };
            let pair = (left.clone(), right.clone());
            words.iter_mut().for_each(|(units, _)| join(units, &pair));
            order.push(pair);
        }
        order.into()
    }

    /// The units of a word.
    pub fn split(&self, word: impl Iterator<Item = char>) -> Vec<String> {
        let mut units: Vec<String> = word.map(String::from).collect();
        let rank = |[left, right]: &[String; 2]| {
            Some((
                *self.0.get(left)?.get(right)?,
                (left.clone(), right.clone()),
            ))
        };
        while let Some((_, pair)) = units.array_windows().filter_map(rank).min() {
            join(&mut units, &pair);
        }
        units
    }

    /// Every unit of more than one character that [`split`](Self::split) can give.
    pub fn units(&self) -> impl Iterator<Item = String> {
        (self.0.iter())
            .flat_map(|(left, rights)| rights.keys().map(move |right| format!("{left}{right}")))
    }
}

fn join(units: &mut Vec<String>, (left, right): &Pair) {
    units.dedup_by(|next, unit| {
        let is_pair = unit == left && next == right;
        if is_pair {
            unit.push_str(next);
        }
        is_pair
    });
}

impl From<Vec<Pair>> for Merges {
    fn from(order: Vec<Pair>) -> Self {
        let mut merges = Self::default();
        for (rank, (left, right)) in order.into_iter().enumerate() {
            merges
                .0
                .entry(left)
                .or_default()
                .entry(right)
                .or_insert(rank);
        }
        merges
    }
}

impl From<Merges> for Vec<Pair> {
    fn from(merges: Merges) -> Self {
        let ranked = merges.0.into_iter().flat_map(|(left, rights)| {
            (rights.into_iter()).map(move |(right, rank)| (rank, (left.clone(), right)))
        });
        BTreeMap::from_iter(ranked).into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commonest_pair_is_joined_first() {
        // `in` occurs 7 times, and then `ing` 5, `ring` 3 and `sing` 2. A pair seen once is no unit.
        let words = [("ring", 3), ("sing", 2), ("in", 2), ("ox", 1)]
            .map(|(word, count)| (word.into(), count));
        let all = Merges::learn(words.clone().into_iter(), 10);
        let order: Vec<String> = Vec::from(all.clone())
            .into_iter()
            .map(|(left, right)| format!("{left}+{right}"))
            .collect();
        assert_eq!(order, ["i+n", "in+g", "r+ing", "s+ing"]);
        assert_eq!(
            all.split("springbox".chars()),
            ["s", "p", "ring", "b", "o", "x"]
        );
        assert_eq!(
            Merges::learn(words.into_iter(), 2).split("singing".chars()),
            ["s", "ing", "ing"]
        );
    }
}
