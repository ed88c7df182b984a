//! Which words of a corpus count: `--protocol` and `--limit`.

use std::num::NonZeroUsize;

use clap::{Args, ValueEnum};
use lemmascope::corpus::{Protocol, Sentence};

/// `--protocol` and `--limit`, for the commands that measure.
#[derive(Args, Clone, Copy, Debug)]
pub struct SelectionArgs {
    /// Which words count, and how they are compared
    #[arg(long, value_enum, default_value_t)]
    pub protocol: ProtocolArg,
    /// Use only this many of the words that the protocol keeps, from the start
    #[arg(long, value_name = "WORDS")]
    pub limit: Option<NonZeroUsize>,
}

impl SelectionArgs {
    /// The start of the corpus, up to the limit.
    pub fn head(self, sentences: Vec<Sentence>) -> Vec<Sentence> {
        Protocol::from(self.protocol)
            .head(sentences, self.limit.map_or(usize::MAX, NonZeroUsize::get))
    }
}

/// A [`Protocol`] on the command line.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum ProtocolArg {
    /// Every word counts, with its case
    #[default]
    Ud,
    /// Watson (2018): no punctuation or numbers, and case is ignored
    Thesis,
    /// Bergmanis & Goldwater (2018): the same, with other marks left out
    Lematus,
}

impl From<ProtocolArg> for Protocol {
    fn from(protocol: ProtocolArg) -> Self {
        match protocol {
            ProtocolArg::Ud => Self::Ud,
            ProtocolArg::Thesis => Self::Thesis,
            ProtocolArg::Lematus => Self::Lematus,
        }
    }
}
