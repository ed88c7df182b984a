//! Writes tables: the rows that were read with predictions filled in, or new rows.

use std::borrow::Cow;

use super::Block;
use super::cells::{guard, push_guarded_row, push_row, unguard};
use super::columns::Role;
use super::layout::Layout;
use crate::corpus::Sentence;
use crate::corpus::write::Field;
use crate::predict::Analysis;

pub struct TableWriter {
    fields: Vec<Field>,
    separator: char,
    separates_sentences: bool,
    /// The header that the last rows stand under.
    header: Vec<String>,
}

impl TableWriter {
    pub fn new(fields: Vec<Field>, separator: char, separates_sentences: bool) -> Self {
        Self {
            fields,
            separator,
            separates_sentences,
            header: Vec::new(),
        }
    }

    /// Writes a sentence that was not a table before.
    pub fn compose(&mut self, sentence: &Sentence, analyses: &[Analysis], out: &mut String) {
        let names = [Role::Form.name()]
            .into_iter()
            .chain(self.fields.iter().map(|field| field.name()));
        self.write_header(names.map(str::to_owned).collect(), &[], out);
        for (word, analysis) in sentence.words.iter().zip(analyses) {
            let values = self.fields.iter().map(|&field| self.value(field, analysis));
            let cells = [Cow::from(&word.form)].into_iter().chain(values);
            push_guarded_row(cells, self.separator, out);
        }
        if self.separates_sentences {
            out.push('\n');
        }
    }

    /// Writes the block's rows, with each prediction in the table's own column for it or a new one.
    pub fn annotate(&mut self, block: &Block, analyses: &[Analysis], out: &mut String) {
        let layout = &block.layout;
        if layout.names.is_empty() {
            return;
        }
        let mut header = layout.names.clone();
        let mut places = Vec::new();
        for &field in &self.fields {
            places.push((
                field,
                own_column(layout, field).unwrap_or_else(|| {
                    header.push(field.name().to_owned());
                    header.len() - 1
                }),
            ));
        }
        let width = header.len();
        self.write_header(header, &layout.preamble, out);
        let mut analyses = analyses.iter();
        for (is_word, cells) in &block.rows {
            let mut cells = cells.clone();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            if *is_word {
                let analysis = analyses.next().expect("each word has an analysis");
                let beyond_header = cells.split_off(cells.len().min(layout.names.len()));
                cells.resize(width, String::new());
                for &(field, column) in &places {
                    let value = self.value(field, analysis);
                    if unguard(&cells[column]) != value {
                        cells[column] = guard(&value).into_owned();
                    }
                }
                cells.extend(beyond_header);
            }
            self.pass_through(&cells, out);
        }
    }

    fn value<'a>(&self, field: Field, analysis: &'a Analysis) -> Cow<'a, str> {
        let value = field.value(analysis);
        // Spreadsheets separate with semicolons where the comma is the decimal mark.
        match (field, self.separator) {
            (Field::Confidence, ';') => value.replace('.', ",").into(),
            _ => value,
        }
    }

    /// A tab-separated table keeps the user's cells as they are. CSV opens in a spreadsheet at a
    /// click, so there the user's formulas are guarded too.
    fn pass_through(&self, cells: &[String], out: &mut String) {
        match self.separator {
            '\t' => push_row(cells, '\t', out),
            separator => push_guarded_row(cells.iter().map(|cell| unguard(cell)), separator, out),
        }
    }

    fn write_header(&mut self, header: Vec<String>, preamble: &[Vec<String>], out: &mut String) {
        if header != self.header {
            for row in preamble.iter().chain([&header]) {
                self.pass_through(row, out);
            }
            self.header = header;
        }
    }
}

fn own_column(layout: &Layout, field: Field) -> Option<usize> {
    // A column called confidence is the user's own, unless it stands as this writer leaves it.
    let ours = layout
        .names
        .windows(2)
        .position(|pair| pair == [Field::Confidence.name(), Field::Known.name()]);
    match field {
        Field::Lemma => layout.columns[Role::Lemma],
        Field::Upos => layout.columns[Role::Upos].filter(|_| !layout.is_unimorph),
        Field::Feats => layout.columns[Role::Feats],
        Field::Confidence | Field::Known | Field::Alternatives => {
            (ours?..layout.names.len()).find(|&column| layout.names[column] == field.name())
        }
    }
}
