//! Words with their places in a JavaScript string.

use lemmascope::corpus::{Sentence, Word};
use serde::Serialize;

/// A word and its span in UTF-16 code units.
#[derive(Serialize)]
pub struct Token {
    form: String,
    start: usize,
    end: usize,
}

impl From<Word> for Token {
    fn from(word: Word) -> Self {
        let span = word.span.expect("the tokenizer gives each word a span");
        Self {
            form: word.form,
            start: span.start,
            end: span.end,
        }
    }
}

/// Converts the byte spans that the tokenizer found in `text`.
pub fn in_utf16(text: &str, mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    let mut units_before = vec![0; text.len() + 1];
    for (byte, character) in text.char_indices() {
        units_before[byte + character.len_utf8()] = units_before[byte] + character.len_utf16();
    }
    let words = sentences
        .iter_mut()
        .flat_map(|sentence| &mut sentence.words);
    for span in words.flat_map(|word| &mut word.span) {
        *span = units_before[span.start]..units_before[span.end];
    }
    sentences
}
