//! Tells the formats apart.

use super::{looks_like_conllu, looks_like_table};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// CoNLL-U.
    Conllu,
    /// One word a row.
    Table,
    /// Raw text, or a table that does not look like one.
    Other,
}

impl Kind {
    /// Goes by a file's extension, in lowercase, and by its first lines.
    pub fn of(extension: &str, head: &str) -> Self {
        match extension {
            "conllu" | "conllup" | "conll" => Self::Conllu,
            _ if looks_like_conllu(head) => Self::Conllu,
            "tsv" | "csv" | "tab" => Self::Table,
            _ if looks_like_table(head) => Self::Table,
            _ => Self::Other,
        }
    }
}
