//! Letter case, one character at a time, so that a word and its lowercase line up.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// Which letters pair up as capital and small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Casing {
    /// `I` pairs with `i`.
    #[default]
    Standard,
    /// `I` pairs with `ı`, and `İ` with `i`.
    Turkic,
}

impl Casing {
    /// Turkic when the dotless `ı` is an everyday letter, and not just part of a foreign name.
    pub fn detect(characters: impl Iterator<Item = char>) -> Self {
        let (dotless, dotted) = characters.fold((0, 0), |(dotless, dotted), c| {
            (
                dotless + usize::from(c == 'ı'),
                dotted + usize::from(c == 'i'),
            )
        });
        if dotless * 10 > dotted {
            Self::Turkic
        } else {
            Self::Standard
        }
    }

    /// The small letter.
    #[inline]
    pub fn lower(self, c: char) -> char {
        match (self, c) {
            (Self::Turkic, 'I') => 'ı',
            _ if c.is_ascii() => c.to_ascii_lowercase(),
            // These lie in the commonest alphabets, and need no search of Unicode's tables.
            (_, 'ß'..='ÿ' | 'а'..='џ' | '\u{590}'..='\u{109f}' | '\u{2e00}'..='\u{a63f}') => c,
            // Only `İ` lowers to two characters, and the second is a dot that `i` already has.
            _ => c.to_lowercase().next().unwrap_or(c),
        }
    }

    /// The capital letter, or `c` itself where that would be two letters (`ß`).
    pub fn upper(self, c: char) -> char {
        let mut capitals = c.to_uppercase();
        match (self, c, capitals.len()) {
            (Self::Turkic, 'i', _) => 'İ',
            (_, _, 1) => capitals.next().unwrap_or(c),
            _ => c,
        }
    }

    /// A key that is the same for every capitalisation of the text.
    pub fn fold(self, text: &str) -> String {
        self.folded(text).into_owned()
    }

    /// The same as [`fold`](Self::fold), without a copy of text that is its own key.
    pub fn folded(self, text: &str) -> Cow<'_, str> {
        let fold = |c| if c == 'ς' { 'σ' } else { self.lower(c) };
        let Some(first) = text.find(|c| fold(c) != c) else {
            return text.into();
        };
        let mut folded = String::with_capacity(text.len());
        folded.push_str(&text[..first]);
        folded.extend(text[first..].chars().map(fold));
        folded.into()
    }
}

/// Where a word has its capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Nowhere.
    Lower,
    /// On its first character alone.
    Title,
    /// On all of two or more letters.
    Upper,
    /// Somewhere else.
    Mixed,
}

impl Shape {
    /// The number of shapes.
    pub const COUNT: usize = 4;

    /// The shape of a word.
    pub fn of(word: &str) -> Self {
        match word.chars().filter(|c| c.is_uppercase()).count() {
            0 => Self::Lower,
            1 if word.starts_with(char::is_uppercase) => Self::Title,
            _ if word.contains(char::is_lowercase) => Self::Mixed,
            _ => Self::Upper,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turkish_keeps_its_two_letters_i_apart() {
        let casing = Casing::detect("kışın içinde".chars());
        assert_eq!(casing.fold("IŞIK İÇİN"), "ışık için");
        assert_eq!(casing.upper('i'), 'İ');
    }

    #[test]
    fn one_turkish_name_does_not_change_a_language() {
        let casing = Casing::detect(
            "Yıldız is visiting Mississippi in spring, writing its civic history in Virginia"
                .chars(),
        );
        assert_eq!(casing.fold("IT İS"), "it is");
    }

    #[test]
    fn every_character_lowers_as_unicode_says() {
        for c in char::MIN..=char::MAX {
            assert_eq!(Some(Casing::Standard.lower(c)), c.to_lowercase().next());
        }
    }

    #[test]
    fn case_never_changes_the_number_of_characters() {
        assert_eq!(Casing::Standard.upper('ß'), 'ß');
        assert_eq!(Casing::Standard.fold("ΟΔΟΣ"), Casing::Standard.fold("οδος"));
    }
}
