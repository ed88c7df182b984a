//! The many encodings of one word, reduced to the one that the model reads.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::Casing;

const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

/// Typed for an apostrophe, though some orthographies have them as letters.
const LOOKALIKES: [char; 2] = ['ʼ', '´'];

/// Text copied from a PDF has ligatures such as `ﬁ`.
const LIGATURES: RangeInclusive<char> = 'ﬀ'..='ﬆ';

/// The text in Unicode's composed form, which nearly all text is in already.
pub fn nfc(text: &str) -> Cow<'_, str> {
    // Combining marks start at U+0300, whose first byte is this.
    if text.bytes().all(|byte| byte < 0xcc) || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        text.into()
    } else {
        text.nfc().collect()
    }
}

/// The spelling habits of a training corpus.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spelling {
    /// Its letter case.
    pub casing: Casing,
    /// Whether its lemmas write the apostrophe as `’`.
    curly_apostrophe: bool,
    /// The zero-width joiners that are part of its orthography, as the non-joiner is in Persian.
    joiners: Vec<char>,
    /// The look-alikes of the apostrophe that its lemmas have.
    #[serde(default)]
    lookalikes: Vec<char>,
}

impl Spelling {
    /// Learns the habits from the forms and the lemmas of a corpus.
    pub fn learn(forms: &[&str], lemmas: &[&str]) -> Self {
        let lemmas_with = |c: char| lemmas.iter().filter(|lemma| lemma.contains(c)).count();
        Self {
            casing: Casing::detect(forms.iter().flat_map(|form| form.chars())),
            curly_apostrophe: lemmas_with('’') > lemmas_with('\''),
            lookalikes: LOOKALIKES
                .into_iter()
                .filter(|&mark| lemmas_with(mark) > 0)
                .collect(),
            joiners: JOINERS
                .into_iter()
                .filter(|&joiner| lemmas_with(joiner) * 500 > lemmas.len())
                .collect(),
        }
    }

    /// The word in NFC, with the corpus's apostrophe and without invisible formatting.
    pub fn normalize(&self, word: &str) -> String {
        if word.is_ascii() && !self.curly_apostrophe {
            return word.into();
        }
        let apostrophe = if self.curly_apostrophe { '’' } else { '\'' };
        let changes = |c| {
            self.is_formatting(c)
                || LIGATURES.contains(&c)
                || (self.is_apostrophe(c) && c != apostrophe)
        };
        // Without letters, a joiner holds an emoji together and `’` closes a quotation.
        if !word.contains(changes) || !word.contains(char::is_alphabetic) {
            return nfc(word).into_owned();
        }
        word.chars()
            .filter(|&c| !self.is_formatting(c))
            .map(|c| if self.is_apostrophe(c) { apostrophe } else { c })
            .flat_map(|c| {
                let is_ligature = LIGATURES.contains(&c);
                is_ligature
                    .then(|| c.nfkc())
                    .into_iter()
                    .flatten()
                    .chain((!is_ligature).then_some(c))
            })
            .nfc()
            .collect()
    }

    fn is_apostrophe(&self, c: char) -> bool {
        matches!(c, '\'' | '’') || (LOOKALIKES.contains(&c) && !self.lookalikes.contains(&c))
    }

    fn is_formatting(&self, c: char) -> bool {
        match c {
            // Soft hyphen, zero-width space, direction marks, word joiner and byte order mark.
            '\u{ad}'
            | '\u{200b}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'
            | '\u{2066}'..='\u{2069}'
            | '\u{feff}' => true,
            _ => JOINERS.contains(&c) && !self.joiners.contains(&c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_of_one_word_agree() {
        let spelling = Spelling::default();
        assert_eq!(spelling.normalize("re\u{301}\u{ad}sume\u{301}"), "résumé");
        assert_eq!(spelling.normalize("o’clock"), "o'clock");
        assert_eq!(spelling.normalize("shelf\u{200c}ful"), "shelfful");
        assert_eq!(spelling.normalize("ﬂyʼs"), "fly's");
    }

    #[test]
    fn emoji_keep_their_joiners() {
        assert_eq!(
            Spelling::default().normalize("👨\u{200d}🍳"),
            "👨\u{200d}🍳"
        );
    }

    #[test]
    fn a_corpus_keeps_its_own_apostrophe_and_joiner() {
        let spelling = Spelling::learn(&[], &["k’an", "tzʼi", "می\u{200c}رود"]);
        assert_eq!(spelling.normalize("k'ux"), "k’ux");
        assert_eq!(spelling.normalize("bʼe"), "bʼe");
        assert_eq!(spelling.normalize("می\u{200c}شود"), "می\u{200c}شود");
    }
}
