//! Guessing at a word from the known words that end most like it.
//!
//! This is a nearest-neighbour tagger and lemmatizer. It is weaker than the network but errs
//! differently, so the two together beat either, most of all on a small corpus.

use super::edit::Edit;
use super::relatives::Pair;

/// How many rhymes are taken from each side of a word's place in the sorted list.
const REACH: usize = 16;

/// Each further character that a rhyme shares multiplies its vote by this, up to [`MAX_SHARED`].
const VOTE_BASE: f32 = 3.0;
const MAX_SHARED: usize = 7;

/// Lowercase words, in the order of their reversed spelling.
#[derive(Default)]
pub struct Rhymes(Vec<Known>);

/// A known word, and how its end changes to make its lemma.
pub struct Known {
    reversed: Box<[u8]>,
    pub tag: Option<usize>,
    pub edit: Edit,
}

/// A known word that ends like the one in question.
pub struct Rhyme<'a> {
    pub word: &'a Known,
    /// How many final characters agree.
    pub shared: usize,
}

impl Rhyme<'_> {
    pub fn vote(&self) -> f32 {
        VOTE_BASE.powi(self.shared as i32)
    }
}

fn reversed(word: &str) -> Box<[u8]> {
    word.bytes().rev().collect()
}

impl Rhymes {
    /// Indexes each word with one of its lemmas and tags.
    pub fn new<'a>(words: impl Iterator<Item = (&'a str, &'a Pair)>) -> Self {
        let known = |(word, (lemma, tag)): (&str, &Pair)| Known {
            reversed: reversed(word),
            tag: *tag,
            edit: Edit::between(word, lemma),
        };
        let mut words: Vec<Known> = words.map(known).collect();
        words.sort_by(|left, right| left.reversed.cmp(&right.reversed));
        Self(words)
    }

    /// The nearest rhymes of a word, without the word itself.
    pub fn of(&self, word: &str) -> impl Iterator<Item = Rhyme<'_>> + use<'_> {
        let word = reversed(word);
        let (before, rest) = self
            .0
            .split_at(self.0.partition_point(|other| other.reversed < word));
        let after = &rest[rest
            .iter()
            .take_while(|other| other.reversed == word)
            .count()..];
        let nearest = before
            .iter()
            .rev()
            .take(REACH)
            .chain(after.iter().take(REACH));
        nearest.filter_map(move |other| {
            // Backwards, a character is complete at its first byte: the one that is not 10xxxxxx.
            let bytes = other
                .reversed
                .iter()
                .zip(&word)
                .take_while(|(left, right)| left == right);
            let shared = bytes
                .filter(|(byte, _)| *byte >> 6 != 0b10)
                .count()
                .min(MAX_SHARED);
            (shared > 0).then_some(Rhyme {
                word: other,
                shared,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rhymes_share_whole_characters_and_are_other_words() {
        let words = [
            ("čitaš", "čitati"),
            ("pitaš", "pitati"),
            ("koš", "koš"),
            ("već", "već"),
        ]
        .map(|(form, lemma)| (form, (lemma.to_owned(), None)));
        let rhymes = Rhymes::new(words.iter().map(|(form, pair)| (*form, pair)));
        let found: Vec<_> = rhymes
            .of("čitaš")
            .map(|rhyme| (rhyme.shared, rhyme.word.edit.cut(), rhyme.word.edit.added()))
            .collect();
        assert_eq!(found, [(4, "š", "ti"), (1, "", "")]);
    }
}
