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
    /// A quoted form, lemma or tag runs over a tab or a line end.
    #[error("the cell {0:?} holds a tab or a line break; is a quotation mark unclosed?")]
    BrokenCell(String),
    /// A row has more cells than the table has columns.
    #[error(
        "the table has {expected} columns but this row has {found}; a cell that holds {separator:?} needs quotation marks"
    )]
    CellCount {
        /// How many columns the table has.
        expected: usize,
        /// How many cells the row has.
        found: usize,
        /// What separates them.
        separator: char,
    },
    /// It is not clear what a table's columns are. Nothing is read after this.
    #[error("{0}")]
    Columns(ColumnProblem),
}

/// Why the columns of a table cannot be told.
#[derive(Debug, thiserror::Error)]
pub enum ColumnProblem {
    /// The header has no name for the form that we know.
    #[error("none of the columns {0:?} is called form, word or token")]
    NoForm(Vec<String>),
    /// There is no header, and the first column holds tags or was given another role.
    #[error("there is no header, and it is not clear which column holds the forms")]
    UnknownOrder,
    /// A [`ColumnMap`](super::ColumnMap) names a column that is not there.
    #[error("there is no column {0:?} among {1:?}")]
    NotFound(String, Vec<String>),
    /// The supposed forms count upwards.
    #[error("column {0} should hold the forms, but holds row numbers")]
    RowNumbers(usize),
    /// The supposed forms are phrases.
    #[error("column {0} should hold one word a row, but holds running text")]
    RunningText(usize),
}

impl Cause {
    /// This problem, on the given line.
    pub fn at(self, line: usize) -> ReadError {
        ReadError { line, cause: self }
    }
}
