//! Which words an experiment counts, and how it compares them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Sentence, Word};
use crate::text::nfc;

/// A convention for selecting and scoring words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Every word counts, with its case.
    #[default]
    Ud,
    /// Watson (2018): no punctuation, digits or `+ . , / -`, and case is ignored.
    Thesis,
    /// Bergmanis & Goldwater (2018): no punctuation, digits or `@ + , _ /`, and case is ignored.
    Lematus,
}

impl Protocol {
    /// Whether the word counts under this protocol.
    pub fn keeps(self, word: &Word) -> bool {
        let banned = match self {
            Self::Ud => return true,
            Self::Thesis => "0123456789+.,/-",
            Self::Lematus => "0123456789@+,_/",
        };
        let mut characters = word
            .form
            .chars()
            .chain(word.lemma.iter().flat_map(|lemma| lemma.chars()));
        word.upos.as_deref() != Some("PUNCT") && !characters.any(|c| banned.contains(c))
    }

    /// The text as this protocol compares it. The papers did not normalise it.
    pub fn fold(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Ud => nfc(text),
            _ if (text.bytes()).all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) => {
                text.into()
            }
            Self::Thesis | Self::Lematus => text.to_lowercase().into(),
        }
    }

    /// The lemma to score against. The papers knew no missing lemmas, and compared `_` as text.
    pub fn gold_lemma(self, word: &Word) -> Option<Cow<'_, str>> {
        let unfilled = (self != Self::Ud && word.upos.is_some()).then_some("_");
        word.lemma
            .as_deref()
            .or(unfilled)
            .map(|lemma| self.fold(lemma))
    }

    /// The sentences that hold the first `limit` kept words. The rest of the last sentence
    /// stays as context, without its annotation.
    pub fn head(self, mut sentences: Vec<Sentence>, limit: usize) -> Vec<Sentence> {
        let mut kept = 0;
        sentences.retain_mut(|sentence| {
            if kept == limit {
                return false;
            }
            for word in &mut sentence.words {
                if kept < limit {
                    kept += usize::from(self.keeps(word));
                } else if self.keeps(word) {
                    (word.lemma, word.upos, word.feats) = (None, None, None);
                }
            }
            true
        });
        sentences
    }

    /// The sentences without the words that do not count, as the papers' models read them.
    pub fn filter(self, sentences: &[Sentence]) -> Vec<Sentence> {
        sentences
            .iter()
            .map(|sentence| {
                sentence
                    .words
                    .iter()
                    .filter(|word| self.keeps(word))
                    .cloned()
                    .collect()
            })
            .map(Sentence::from_words)
            .filter(|sentence| !sentence.words.is_empty())
            .collect()
    }
}
