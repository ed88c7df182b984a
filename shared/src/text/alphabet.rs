//! The symbols that a network reads and writes.

use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

/// An index into an [`Alphabet`], or past its end into a word's [`Extension`].
pub type Symbol = usize;

/// The symbols that are not characters. They come first in every alphabet, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// A character that the alphabet lacks.
    Unknown,
    /// The end of a sequence.
    End,
    /// Opens a word.
    WordStart,
    /// Closes a word.
    WordEnd,
    /// Separates the words of a context.
    Space,
    /// Ends the left context.
    LeftContext,
    /// Starts the right context.
    RightContext,
    /// Opens a spelled-out tag.
    TagStart,
    /// Closes a spelled-out tag.
    TagEnd,
}

impl Marker {
    const LABELS: [&str; 9] = [
        "<unk>", "<eos>", "<w>", "</w>", "<s>", "<lc>", "<rc>", "<pos>", "</pos>",
    ];

    /// The number of markers, and so the first symbol that is a character.
    pub const COUNT: usize = Self::LABELS.len();

    /// Its place in every alphabet.
    pub const fn symbol(self) -> Symbol {
        self as Symbol
    }

    /// Its name in a heatmap.
    pub fn label(self) -> &'static str {
        Self::LABELS[self.symbol()]
    }
}

/// The markers, then the characters of a training corpus in code point order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Alphabet {
    characters: Vec<char>,
    /// The symbol of each code point up to its last character under [`DIRECT`](Self::DIRECT).
    direct: Vec<Option<NonZeroU16>>,
}

impl Alphabet {
    /// The alphabets of Europe, the Middle East and India lie below this.
    const DIRECT: char = '\u{1000}';

    /// The number of symbols, markers included.
    pub fn size(&self) -> usize {
        Marker::COUNT + self.characters.len()
    }

    /// The character's symbol, if it has one.
    #[inline]
    pub fn find(&self, c: char) -> Option<Symbol> {
        if let Some(symbol) = self.direct.get(c as usize) {
            return symbol.map(|symbol| symbol.get().into());
        }
        self.characters
            .binary_search(&c)
            .ok()
            .map(|index| Marker::COUNT + index)
    }

    /// The character's symbol, or the unknown marker.
    pub fn symbol(&self, c: char) -> Symbol {
        self.find(c).unwrap_or(Marker::Unknown.symbol())
    }
}

impl FromIterator<char> for Alphabet {
    fn from_iter<I: IntoIterator<Item = char>>(characters: I) -> Self {
        let mut characters: Vec<char> = characters.into_iter().collect();
        characters.sort_unstable();
        characters.dedup();
        let mut direct = Vec::new();
        let low = characters.iter().take_while(|&&c| c < Self::DIRECT);
        for (&c, symbol) in low.zip(Marker::COUNT as u16..) {
            direct.resize(c as usize, None);
            direct.push(NonZeroU16::new(symbol));
        }
        Self { characters, direct }
    }
}

impl From<String> for Alphabet {
    fn from(characters: String) -> Self {
        characters.chars().collect()
    }
}

impl From<Alphabet> for String {
    fn from(alphabet: Alphabet) -> Self {
        alphabet.characters.into_iter().collect()
    }
}

/// The characters of one word that the alphabet lacks. They get symbols past the alphabet's
/// end, so that a copy gate can write them (See, Liu & Manning 2017).
#[derive(Clone, Debug, Default)]
pub struct Extension {
    characters: Vec<char>,
}

impl Extension {
    /// The number of extra symbols.
    pub fn size(&self) -> usize {
        self.characters.len()
    }

    /// The character's symbol, which is made for it if need be.
    pub fn insert(&mut self, alphabet: &Alphabet, c: char) -> Symbol {
        self.find(alphabet, c).unwrap_or_else(|| {
            self.characters.push(c);
            alphabet.size() + self.size() - 1
        })
    }

    /// The character's symbol in the alphabet or in this extension.
    pub fn find(&self, alphabet: &Alphabet, c: char) -> Option<Symbol> {
        let extra = || self.characters.iter().position(|&extra| extra == c);
        alphabet
            .find(c)
            .or_else(|| extra().map(|index| alphabet.size() + index))
    }

    /// The character of a symbol that is not a marker.
    pub fn character(&self, alphabet: &Alphabet, symbol: Symbol) -> Option<char> {
        match symbol.checked_sub(alphabet.size()) {
            Some(index) => self.characters.get(index).copied(),
            None => symbol
                .checked_sub(Marker::COUNT)
                .map(|index| alphabet.characters[index]),
        }
    }

    /// The symbol's name in a heatmap.
    pub fn label(&self, alphabet: &Alphabet, symbol: Symbol) -> String {
        match self.character(alphabet, symbol) {
            Some(c) => c.into(),
            None => Marker::LABELS[symbol].into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_outside_the_alphabet_gets_a_symbol_in_its_word_only() {
        let alphabet: Alphabet = "banana".chars().collect();
        let mut extension = Extension::default();
        assert_eq!(alphabet.size(), 12);
        assert_eq!(extension.insert(&alphabet, 'b'), 10);
        assert_eq!(extension.insert(&alphabet, 'ø'), 12);
        assert_eq!(extension.insert(&alphabet, 'ø'), 12);
        assert_eq!(extension.character(&alphabet, 12), Some('ø'));
        assert_eq!(alphabet.symbol('ø'), Marker::Unknown.symbol());
        assert_eq!(
            extension.label(&alphabet, Marker::TagEnd.symbol()),
            "</pos>"
        );
    }
}
