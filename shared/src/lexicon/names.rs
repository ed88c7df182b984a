//! Distinct strings, numbered in the order in which they came.

use hashbrown::HashTable;

/// All the strings share one allocation, so a large table is quick to build and to drop.
#[derive(Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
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
            state: absorb(0xcbf2_9ce4_8422_2325, text),
        }
    }

    /// The hash of the stem with this ending. The table picks a slot by the low bits, which a
    /// product leaves the weakest.
    fn hash(self, ending: &str) -> u64 {
        let state = absorb(self.state, ending);
        state ^ (state >> 32)
    }
}

/// A hash that goes byte by byte, as FNV does, and so can be resumed anywhere.
fn absorb(state: u64, text: &str) -> u64 {
    text.bytes().fold(state, |state, byte| {
        (state ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

fn slice<'a>(text: &'a str, ends: &[usize], number: usize) -> &'a str {
    let start = number.checked_sub(1).map_or(0, |before| ends[before]);
    &text[start..ends[number]]
}

impl Names {
    pub fn with_capacity(names: usize) -> Self {
        Self {
            text: String::with_capacity(8 * names),
            ends: Vec::with_capacity(names),
            numbers: HashTable::with_capacity(names),
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, number: usize) -> &str {
        slice(&self.text, &self.ends, number)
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
        let is_spelled = |&number: &u32| {
            let spelled = stem.text.bytes().chain(ending.bytes());
            let name = self.get(number as usize);
            name.len() == stem.text.len() + ending.len() && spelled.eq(name.bytes())
        };
        let number = self.numbers.find(stem.hash(ending), is_spelled)?;
        Some(*number as usize)
    }

    /// The name's number, which for a new name is the number of names before it.
    pub fn insert(&mut self, name: &str) -> usize {
        let stem = Stem::new(name);
        self.find_joined(stem, "").unwrap_or_else(|| {
            let number = self.len();
            self.text.push_str(name);
            self.ends.push(self.text.len());
            let rehash =
                |&own: &u32| Stem::new(slice(&self.text, &self.ends, own as usize)).hash("");
            let short = u32::try_from(number).expect("a lexicon has under four billion names");
            self.numbers.insert_unique(stem.hash(""), short, rehash);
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
