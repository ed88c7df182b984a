//! The annotated text that every reader produces.

/// A syntactic word. An annotation of `None` is missing: it is neither learned nor scored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// The word as it was written.
    pub form: String,
    /// Its dictionary form.
    pub lemma: Option<String>,
    /// Its part of speech: a UPOS tag, or any other label.
    pub upos: Option<String>,
    /// Its morphological features, such as `Case=Nom|Number=Sing`.
    pub feats: Option<String>,
    /// Whether the lemma belongs to a corrected spelling (`Typo=Yes`, or the head of a
    /// `goeswith`) and so says nothing about the form as written.
    pub is_typo: bool,
}

/// A sentence, or a single word of a word list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// Its syntactic words, in order.
    pub words: Vec<Word>,
}

impl Sentence {
    /// A sentence of nothing but these words.
    pub fn from_words(words: Vec<Word>) -> Self {
        Self { words }
    }

    /// The form of each word, which is all that a model reads.
    pub fn forms(&self) -> Vec<&str> {
        self.words.iter().map(|word| word.form.as_str()).collect()
    }
}
