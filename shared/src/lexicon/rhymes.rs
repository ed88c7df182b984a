//! Guessing at a word from the known words that end most like it.
//!
//! This is a nearest-neighbour tagger and lemmatizer. It is weaker than the network but errs
//! differently, so the two together beat either, most of all on a small corpus.

use std::cmp::Ordering;
use std::ops::Range;

use foldhash::HashMap;

use super::edit::{Edit, split_stem};

/// How many rhymes are taken from each side of a word's place in the sorted list.
const REACH: usize = 16;

/// A rhyme's vote, by the characters that it shares: each further one triples it.
const VOTES: [f32; MAX_SHARED + 1] = [1.0, 3.0, 9.0, 27.0, 81.0, 243.0, 729.0, 2187.0];
const MAX_SHARED: usize = 7;

/// Lowercase words, in the order of their reversed bytes.
pub struct Rhymes {
    /// The [`key`] of each word. They are apart from the rest so that a search stays in the cache.
    keys: Vec<u64>,
    rows: Vec<Row>,
    /// The words, end to end.
    text: String,
    spans: Vec<Range<usize>>,
    edits: Vec<Edit>,
}

#[derive(Clone, Copy)]
struct Row {
    tag: Option<u32>,
    edit: u32,
    /// What it [`shares`] with the word before it. In a sorted list, two words share the least of
    /// what the neighbours between them do.
    overlap: u8,
}

/// A known word's tag, and how its end changes to make its lemma.
pub struct Known<'a> {
    pub tag: Option<usize>,
    /// Equal edits have the same address.
    pub edit: &'a Edit,
}

/// A known word that ends like the one in question.
pub struct Rhyme<'a> {
    pub word: Known<'a>,
    /// How many final characters agree.
    pub shared: usize,
}

impl Rhyme<'_> {
    pub fn vote(&self) -> f32 {
        VOTES[self.shared]
    }

    /// Whether the word in question has the ending that this rhyme cuts.
    pub fn fits(&self, word: &str) -> bool {
        let edit = self.word.edit;
        edit.cut_length() <= self.shared
            || (self.shared == MAX_SHARED && word.ends_with(edit.cut()))
    }
}

/// A word's last eight bytes, backwards. Words whose keys differ are in the order of their keys.
fn key(word: &str) -> u64 {
    (word.bytes().rev().zip((0..8).rev()))
        .fold(0, |key, (byte, place)| key | u64::from(byte) << (8 * place))
}

fn backwards(left: &str, right: &str) -> Ordering {
    left.bytes().rev().cmp(right.bytes().rev())
}

/// How many final characters agree, up to [`MAX_SHARED`].
fn shares(left: &str, right: &str) -> u8 {
    (left.chars().rev().zip(right.chars().rev()))
        .take(MAX_SHARED)
        .take_while(|(left, right)| left == right)
        .count() as u8
}

impl Rhymes {
    /// Indexes distinct triples of a word, a lemma and a tag.
    pub fn new<'a>(words: impl Iterator<Item = (&'a str, &'a str, Option<usize>)>) -> Self {
        let words: Vec<_> = words.collect();
        let mut order: Vec<(u64, usize)> = words.iter().map(|word| key(word.0)).zip(0..).collect();
        order.sort_unstable_by_key(|&(key, _)| key);
        for tied in order.chunk_by_mut(|left, right| left.0 == right.0) {
            tied.sort_unstable_by(|&(_, left), &(_, right)| {
                backwards(words[left].0, words[right].0)
                    .then_with(|| words[left].cmp(&words[right]))
            });
        }

        let mut rhymes = Self {
            keys: order.iter().map(|&(key, _)| key).collect(),
            rows: Vec::with_capacity(words.len()),
            text: String::new(),
            spans: Vec::with_capacity(words.len()),
            edits: Vec::new(),
        };
        let (mut numbers, mut before) = (HashMap::default(), "");
        for (word, lemma, tag) in order.into_iter().map(|(_, at)| words[at]) {
            let (_, cut, added) = split_stem(word, lemma);
            let edit = *numbers.entry((cut, added)).or_insert_with(|| {
                rhymes.edits.push(Edit::new(cut, added));
                rhymes.edits.len() as u32 - 1
            });
            rhymes.rows.push(Row {
                tag: tag.map(|tag| tag as u32),
                edit,
                overlap: shares(before, word),
            });
            let start = rhymes.text.len();
            rhymes.text.push_str(word);
            rhymes.spans.push(start..rhymes.text.len());
            before = word;
        }
        rhymes
    }

    fn word(&self, span: &Range<usize>) -> &str {
        &self.text[span.clone()]
    }

    /// The rows of the word itself, or an empty range where they would be.
    fn place(&self, word: &str, key: u64) -> Range<usize> {
        let mut start = self.keys.partition_point(|&other| other < key);
        if self.keys.get(start) != Some(&key) {
            return start..start;
        }
        // Ties are few in most scripts, so their end is sought nearby first.
        let ties = &self.keys[start..];
        let near = ties.iter().take(REACH).position(|&other| other > key);
        let ties = near.unwrap_or_else(|| ties.partition_point(|&other| other == key));
        let end = start + ties;
        start +=
            self.spans[start..end].partition_point(|span| backwards(self.word(span), word).is_lt());
        let own = (self.spans[start..end].iter()).take_while(|span| self.word(span) == word);
        start..start + own.count()
    }

    /// The nearest rhymes of a word, without the word itself.
    pub fn of(&self, word: &str) -> impl Iterator<Item = Rhyme<'_>> + use<'_> {
        let key = key(word);
        let Range { start, end } = self.place(word, key);
        // A key is padded with zeros, and so cannot tell them from a word's own.
        let has_zeros = word.contains('\0');
        let shared_with = |at: Option<usize>| {
            let Some(at) = at.filter(|&at| at < self.keys.len()) else {
                return 0;
            };
            // Mostly the keys tell, and the other word need not be fetched from memory.
            let bytes = (self.keys[at] ^ key).leading_zeros() as usize / 8;
            if bytes == 8 || has_zeros {
                return shares(self.word(&self.spans[at]), word);
            }
            let ending = word.ceil_char_boundary(word.len().saturating_sub(bytes));
            word[ending..].chars().count() as u8
        };
        let before = self.rows[start.saturating_sub(REACH)..start].iter().rev();
        let before = before.scan(shared_with(start.checked_sub(1)), |next, row| {
            let shared = std::mem::replace(next, row.overlap.min(*next));
            self.rhyme(row, shared)
        });
        let after = self.rows[end..].iter().take(REACH).enumerate();
        let after = after.scan(shared_with(Some(end)), |shared, (distance, row)| {
            if distance > 0 {
                *shared = row.overlap.min(*shared);
            }
            self.rhyme(row, *shared)
        });
        before.chain(after)
    }

    fn rhyme(&self, row: &Row, shared: u8) -> Option<Rhyme<'_>> {
        (shared > 0).then(|| Rhyme {
            word: Known {
                tag: row.tag.map(|tag| tag as usize),
                edit: &self.edits[row.edit as usize],
            },
            shared: shared.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::generator;

    #[test]
    fn rhymes_share_whole_characters_and_are_other_words() {
        let words = [
            ("čitaš", "čitati", None),
            ("pitaš", "pitati", None),
            ("koš", "koš", None),
            ("već", "već", None),
        ];
        let rhymes = Rhymes::new(words.into_iter());
        let found: Vec<_> = rhymes
            .of("čitaš")
            .map(|rhyme| (rhyme.shared, rhyme.word.edit.cut(), rhyme.word.edit.added()))
            .collect();
        assert_eq!(found, [(4, "š", "ti"), (1, "", "")]);
    }

    #[test]
    fn the_index_finds_what_a_walk_through_the_sorted_list_does() {
        let mut random = generator(&[1]);
        // The first three end in the same byte, and few letters make long ties.
        let letters = ['á', 'š', 'ḡ', '\0'];
        let mut word = || -> String {
            let (length, kinds) = (random.random_range(0..12), random.random_range(1..=4));
            (0..length)
                .map(|_| letters[random.random_range(0..kinds)])
                .collect()
        };
        let mut known: Vec<String> = (0..400).map(|_| word()).collect();
        known.sort_by(|left, right| backwards(left, right));
        // Each word's tag is its place, and its lemma is empty, so its edit cuts all of it.
        let rhymes =
            Rhymes::new((known.iter().zip(0..)).map(|(word, at)| (&word[..], "", Some(at))));
        for word in (0..400).map(|_| word()) {
            let side = |side| {
                let (known, word) = (&known, &word);
                (0..known.len()).filter(move |&at| backwards(&known[at], word) == side)
            };
            let before = side(Ordering::Less).rev().take(REACH);
            let expected: Vec<_> = (before.chain(side(Ordering::Greater).take(REACH)))
                .map(|at| {
                    (
                        Some(at),
                        shares(&known[at], &word).into(),
                        word.ends_with(&known[at]),
                    )
                })
                .filter(|&(_, shared, _)| shared > 0)
                .collect();
            let found: Vec<_> = (rhymes.of(&word))
                .map(|rhyme| (rhyme.word.tag, rhyme.shared, rhyme.fits(&word)))
                .collect();
            assert_eq!(found, expected, "{word:?}");
        }
    }
}
