//! Distinct strings, numbered in the order in which they came.

use std::ops::Range;

use hashbrown::HashTable;

/// All the strings share one allocation, so a large table is quick to build and to drop.
#[derive(Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
    slots: HashTable<Slot>,
}

/// A name's number, and where its bytes are, which spares a search one trip to memory.
struct Slot {
    number: u32,
    bytes: Range<u32>,
}

impl Slot {
    fn name<'a>(&self, text: &'a str) -> &'a [u8] {
        &text.as_bytes()[self.bytes.start as usize..self.bytes.end as usize]
    }
}

/// The start of some strings to look for, hashed once for all of them.
#[derive(Clone, Copy)]
pub struct Stem<'a> {
    text: &'a str,
    state: u64,
}

impl<'a> Stem<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            state: absorb(SEED, text.as_bytes()),
        }
    }
}

const SEED: u64 = 0xcbf2_9ce4_8422_2325;

/// A hash that goes byte by byte, as FNV does, and so can be resumed anywhere.
fn absorb(state: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(state, |state, &byte| {
        (state ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

/// The table picks a slot by the low bits, which a product leaves the weakest.
fn finish(state: u64) -> u64 {
    state ^ (state >> 32)
}

impl Names {
    pub fn with_capacity(names: usize) -> Self {
        Self {
            text: String::with_capacity(8 * names),
            ends: Vec::with_capacity(names),
            slots: HashTable::with_capacity(names),
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, number: usize) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[number]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|number| self.get(number))
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.find_joined(Stem::new(name), "")
    }

    /// The number of the name that a stem and an ending spell.
    #[inline]
    pub fn find_joined(&self, stem: Stem, ending: &str) -> Option<usize> {
        let is_spelled = |slot: &Slot| {
            let (name, spelled) = (
                slot.name(&self.text),
                stem.text.bytes().chain(ending.bytes()),
            );
            name.len() == stem.text.len() + ending.len() && spelled.eq(name.iter().copied())
        };
        let hash = finish(absorb(stem.state, ending.as_bytes()));
        Some(self.slots.find(hash, is_spelled)?.number as usize)
    }

    /// The name's number, which for a new name is the number of names before it.
    pub fn insert(&mut self, name: &str) -> usize {
        let stem = Stem::new(name);
        self.find_joined(stem, "").unwrap_or_else(|| {
            let (number, start) = (self.len(), self.text.len());
            self.text.push_str(name);
            self.ends.push(self.text.len());
            let short = |long| u32::try_from(long).expect("a lexicon has under 4 GB of text");
            let slot = Slot {
                number: short(number),
                bytes: short(start)..short(self.text.len()),
            };
            let rehash = |slot: &Slot| finish(absorb(SEED, slot.name(&self.text)));
            self.slots.insert_unique(finish(stem.state), slot, rehash);
            number
        })
    }
}

impl<'a> FromIterator<&'a String> for Names {
    fn from_iter<I: IntoIterator<Item = &'a String>>(list: I) -> Self {
        let mut names = Self::default();
        for name in list {
            names.insert(name);
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_number_and_is_found_however_it_is_split() {
        let mut names = Names::default();
        let numbers = ["kő", "", "kőfal", "kő"].map(|name| names.insert(name));
        assert_eq!(numbers, [0, 1, 2, 0]);
        for number in 0..1000 {
            names.insert(&number.to_string());
        }
        assert_eq!(names.find_joined(Stem::new("kő"), "fal"), Some(2));
        assert_eq!(names.find_joined(Stem::new("9"), "99"), Some(1002));
        assert_eq!((names.find(""), names.find("kőfa")), (Some(1), None));
    }
}
