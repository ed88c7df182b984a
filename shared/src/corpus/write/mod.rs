//! Turns records and their analyses into text.

mod field;
mod jsonl;
#[cfg(test)]
mod tests;

use super::record::Source;
use super::table::TableWriter;
use super::{Record, conllu};
use crate::predict::Analysis;

pub(super) use field::Field;

/// An output format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// CoNLL-U.
    #[default]
    Conllu,
    /// A tab-separated table with a header, and a blank line after each sentence.
    Tsv,
    /// The same table for a spreadsheet, with this separator: a comma, or a semicolon where
    /// numbers have a decimal comma. No cell is a formula.
    Csv(char),
    /// One JSON object for each sentence.
    Jsonl,
    /// The lemmas alone, one sentence a line.
    Text,
}

/// What a [`Writer`] writes.
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    /// The format.
    pub format: Format,
    /// Whether a table gets a column of other lemmas.
    pub has_alternatives: bool,
    /// Whether each sentence is an entry of a word list, so that a table needs no blank lines.
    pub is_word_list: bool,
}

/// Writes one output, from any number of documents.
pub struct Writer {
    options: WriteOptions,
    fields: Vec<Field>,
    table: TableWriter,
    sentences: usize,
    document: Option<String>,
    is_document_new: bool,
}

impl Writer {
    /// A writer for the model that made `sample`, which shows what that model predicts.
    pub fn new(options: WriteOptions, sample: &Analysis) -> Self {
        let fields = Field::predicted_in(sample, options.has_alternatives);
        let separator = match options.format {
            Format::Csv(separator) => separator,
            _ => '\t',
        };
        Self {
            options,
            table: TableWriter::new(fields.clone(), separator, !options.is_word_list),
            fields,
            sentences: 0,
            document: None,
            is_document_new: false,
        }
    }

    /// Names the document that the next records come from, where the format has room for it.
    pub fn start_document(&mut self, name: String) {
        self.document = Some(name);
        self.is_document_new = true;
    }

    /// Appends the record to `out`.
    ///
    /// # Panics
    /// Unless there is one analysis for each word.
    pub fn write(&mut self, record: &Record, analyses: &[Analysis], out: &mut String) {
        assert_eq!(record.sentence.words.len(), analyses.len());
        match (self.options.format, &record.source) {
            (Format::Conllu, Source::Conllu(block)) => {
                conllu::annotate(block, analyses, &self.fields, out)
            }
            (Format::Tsv | Format::Csv(_), Source::Table(block)) => {
                self.table.annotate(block, analyses, out)
            }
            _ if analyses.is_empty() => {}
            (Format::Conllu, _) => {
                self.sentences += 1;
                let is_new = std::mem::take(&mut self.is_document_new);
                let document = self.document.as_deref().filter(|_| is_new);
                conllu::compose(record, analyses, self.sentences, document, out);
            }
            (Format::Tsv | Format::Csv(_), _) => {
                self.table.compose(&record.sentence, analyses, out)
            }
            (Format::Jsonl, _) => jsonl::write(record, analyses, self.document.as_deref(), out),
            (Format::Text, _) => {
                let words = record.sentence.words.iter().zip(analyses);
                let lemmas: Vec<&str> = words
                    .map(|(word, analysis)| analysis.lemma.as_deref().unwrap_or(&word.form))
                    .collect();
                out.extend([&lemmas.join(" "), "\n"]);
            }
        }
    }
}
