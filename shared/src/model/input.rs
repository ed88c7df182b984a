//! What an encoder reads.

use std::ops::Range;

/// The longest form or lemma, in characters, that a decoder reads or writes.
pub const MAX_WORD: usize = 64;

/// The most words that the sentence encoder reads as one sentence. Longer ones are read in parts.
pub const MAX_SENTENCE: usize = 256;

/// Some words to encode, in their sentence.
#[derive(Clone)]
pub struct Input<'a> {
    /// The normalised forms of the whole sentence.
    pub forms: &'a [String],
    /// The words to encode. The window encoder takes context from beyond them; the sentence
    /// encoder reads just these.
    pub words: Range<usize>,
    /// In training, the tag of each form, which is left out of its profile.
    pub own_tags: Option<&'a [Option<usize>]>,
}

/// The characters of a form, without the middle of one longer than [`MAX_WORD`].
pub fn readable(form: &str) -> impl Iterator<Item = char> {
    let middle = MAX_WORD / 2..form.chars().count().saturating_sub(MAX_WORD / 2);
    form.chars()
        .enumerate()
        .filter(move |(index, _)| !middle.contains(index))
        .map(|(_, c)| c)
}
