//! The values of `--protocol`.

use clap::ValueEnum;
use lemmascope::corpus::Protocol;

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
