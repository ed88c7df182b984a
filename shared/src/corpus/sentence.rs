//! The annotated text that every reader produces.

use std::ops::Range;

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
    /// Whether the next token follows without a space (`SpaceAfter=No`). The last word of a
    /// multiword token carries this for the whole token.
    pub no_space_after: bool,
    /// The bytes of the raw text that it came from, if it came from raw text.
    pub span: Option<Range<usize>>,
}

impl Word {
    /// Whether it has a lemma or a tag, and so can be learned from and scored.
    pub fn is_annotated(&self) -> bool {
        self.lemma.is_some() || self.upos.is_some()
    }
}

/// One written token that stands for several words, as *du* does for *de le*.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Multiword {
    /// The token as it was written.
    pub form: String,
    /// Its words, as indices into [`Sentence::words`].
    pub words: Range<usize>,
}

/// A unit of the written text: a word by itself, or a [`Multiword`].
#[derive(Clone, Debug, PartialEq)]
pub struct Token<'a> {
    /// The token as it was written.
    pub form: &'a str,
    /// Its words, as indices into [`Sentence::words`].
    pub words: Range<usize>,
    /// Whether the next token follows without a space.
    pub no_space_after: bool,
}

/// A sentence, or a single word of a word list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// Its syntactic words, in order.
    pub words: Vec<Word>,
    /// Its multiword tokens, in order. They never overlap and are never empty.
    pub multiwords: Vec<Multiword>,
    /// The sentence as it was written: the `# text` comment, or a slice of the raw text.
    pub text: Option<String>,
    /// Whether it is known to open a paragraph (`# newpar` or `# newdoc`).
    pub starts_paragraph: bool,
}

impl Sentence {
    /// A sentence of nothing but these words.
    pub fn from_words(words: Vec<Word>) -> Self {
        Self {
            words,
            ..Self::default()
        }
    }

    /// The form of each word, which is all that a model reads.
    pub fn forms(&self) -> Vec<&str> {
        self.words.iter().map(|word| word.form.as_str()).collect()
    }

    /// Its written tokens, in order.
    pub fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        let mut multiwords = self.multiwords.iter().peekable();
        let mut next = 0;
        std::iter::from_fn(move || {
            let (form, words) = match multiwords.next_if(|token| token.words.start == next) {
                Some(token) => (&token.form, token.words.clone()),
                None => (&self.words.get(next)?.form, next..next + 1),
            };
            next = words.end;
            let no_space_after = self.words[next - 1].no_space_after;
            Some(Token {
                form,
                words,
                no_space_after,
            })
        })
    }

    /// Its tokens on one line, with single spaces where it has any.
    pub fn joined_tokens(&self) -> String {
        let mut text = String::new();
        let mut separator = "";
        for token in self.tokens() {
            text.extend([separator, token.form]);
            separator = if token.no_space_after { "" } else { " " };
        }
        text
    }
}
