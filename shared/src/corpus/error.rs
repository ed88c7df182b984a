//! What can be wrong with a corpus file.

use std::io;

/// A problem on one line of a file. The caller knows the file's name, and adds it.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: Cause,
}

/// Why a line cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// The bytes did not arrive. Nothing is read after this.
    #[error("{0}")]
    Io(io::Error),
    /// The bytes are in another encoding.
    #[error("the text is not UTF-8")]
    NotUtf8,
    /// The bytes are not text, or are UTF-16 that does not say so.
    #[error("there is a NUL byte, so this is a binary file or UTF-16 without a byte order mark")]
    Nul,
    /// The line has more bytes than the limit given here. Nothing is read after this.
    #[error("the line is longer than {0} bytes, which no row of a corpus is")]
    LongLine(usize),
    /// A CoNLL-U line has no tabs.
    #[error("there are no tabs, but CoNLL-U separates its fields with tabs")]
    NoTabs,
    /// A CoNLL-U line has too few fields, or too many.
    #[error("expected {expected} tab-separated fields but found {found}")]
    FieldCount {
        /// How many columns the file has.
        expected: usize,
        /// How many the line has.
        found: usize,
    },
    /// A CoNLL-U ID is malformed.
    #[error("the ID {0:?} is not a word number (1), a range (1-2) or an empty node (1.1)")]
    BadId(String),
    /// A CoNLL-U ID goes backwards.
    #[error("the ID {id} comes after {previous}, but IDs rise within a sentence")]
    IdOrder {
        /// The ID on this line.
        id: usize,
        /// The ID of the word before.
        previous: usize,
    },
    /// A multiword token names words that do not follow it.
    #[error("the range {0}-{1} is not followed by the words {0} to {1}")]
    BadRange(usize, usize),
    /// `# global.columns` names no FORM.
    #[error("global.columns has no FORM column")]
    NoFormColumn,
    /// A word has annotation and no form.
    #[error("the form is empty")]
    EmptyForm,
}

impl Cause {
    /// This problem, on the given line.
    pub fn at(self, line: usize) -> ReadError {
        ReadError { line, cause: self }
    }
}
