//! A sentence together with the part of the file that held it.

use super::{Sentence, conllu, table};
use crate::predict::{Analysis, Origin};

/// A sentence, and whatever a writer needs to pass the rest of its lines through unchanged.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The sentence. It has no words when a file ends in comments.
    pub sentence: Sentence,
    /// The line of each word, for messages. Raw text has none.
    pub word_lines: Vec<usize>,
    pub(super) source: Source,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Source {
    #[default]
    Text,
    Conllu(conllu::Block),
    Table(table::Block),
}

impl Record {
    /// Puts its own annotation in place of the model's. Returns how many lemmas that kept.
    pub fn keep_existing(&self, analyses: &mut [Analysis]) -> usize {
        let mut kept = 0;
        for (word, analysis) in self.sentence.words.iter().zip(analyses) {
            if word.lemma.is_some() {
                kept += 1;
                (analysis.confidence, analysis.origin) = (1.0, Origin::Override);
                analysis.alternatives.clear();
            }
            let pairs = [
                (&word.lemma, &mut analysis.lemma),
                (&word.upos, &mut analysis.upos),
                (&word.feats, &mut analysis.feats),
            ];
            for (given, predicted) in pairs.into_iter().filter(|(given, _)| given.is_some()) {
                predicted.clone_from(given);
            }
        }
        kept
    }

    /// For each word of a table, the names and values of its filled cells that mean nothing to
    /// us, such as a gloss. Other sources have no entries.
    pub(super) fn other_cells(&self) -> Vec<Vec<(&str, &str)>> {
        match &self.source {
            Source::Table(block) => block.other_cells(),
            Source::Text | Source::Conllu(_) => Vec::new(),
        }
    }
}

impl From<Sentence> for Record {
    fn from(sentence: Sentence) -> Self {
        Self {
            sentence,
            ..Self::default()
        }
    }
}

/// The annotation in a field, if it has any. `_` is missing, except as the lemma of the form `_`.
pub(super) fn annotation(field: &str, lemma_of: Option<&str>) -> Option<String> {
    let is_missing = field.is_empty() || (field == "_" && lemma_of != Some("_"));
    (!is_missing).then(|| field.to_owned())
}

/// Whether a `|`-separated list, as in FEATS and MISC, holds the item.
pub(super) fn lists(field: &str, item: &str) -> bool {
    field.len() >= item.len() && split_at(field, b'|').any(|listed| listed == item)
}

/// The same as [`str::split`] at an ASCII character, and quicker where the parts are short.
pub(super) fn split_at(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let parts = text.as_bytes().split(move |&byte| byte == separator);
    parts.map(move |part| {
        let part = &text[start..start + part.len()];
        start += part.len() + 1;
        part
    })
}
