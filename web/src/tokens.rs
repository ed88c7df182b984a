//! Words with their places in a JavaScript string.

use lemmascope::corpus::{Sentence, Word};
use serde::Serialize;

/// A word and its span in UTF-16 code units.
#[derive(Serialize)]
pub struct Token {
    form: String,
    start: u32,
    end: u32,
}

/// Converts the byte spans that the tokenizer found in `text`.
pub fn locate(text: &str, sentences: Vec<Sentence>) -> Vec<Vec<Token>> {
    let mut units_before = vec![0; text.len() + 1];
    for (byte, character) in text.char_indices() {
        units_before[byte + character.len_utf8()] =
            units_before[byte] + character.len_utf16() as u32;
    }
    let token = |word: Word| {
        let span = word.span.expect("the tokenizer gives each word a span");
        Token {
            form: word.form,
            start: units_before[span.start],
            end: units_before[span.end],
        }
    };
    sentences
        .into_iter()
        .map(|sentence| sentence.words.into_iter().map(token).collect())
        .collect()
}
