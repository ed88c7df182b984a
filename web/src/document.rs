//! A visitor's file, on its way through a model.

use std::collections::HashSet;

use lemmascope::corpus::{Format, Kind, Record, Review, WriteOptions, Writer};
use lemmascope::predict::{Analysis, Options, Origin};
use lemmascope::text::without_markup;
use wasm_bindgen::prelude::*;

use crate::model::{Model, to_js};
use crate::{records, tokens};

/// The sentences of a file, with their analyses so far.
#[wasm_bindgen]
pub struct Document {
    records: Vec<Record>,
    analyses: Vec<Vec<Analysis>>,
    /// The sentences that are still to be analysed, the next one last.
    pending: Vec<usize>,
    /// As on the command line, a table's own annotation stays and CoNLL-U's is replaced.
    keeps_existing: bool,
}

#[wasm_bindgen]
impl Document {
    /// Reads raw text, CoNLL-U or a table.
    #[wasm_bindgen(constructor)]
    pub fn new(model: &Model, name: &str, text: &str) -> Result<Document, JsError> {
        let kind = records::kind(name, text);
        let records = match kind {
            Kind::Conllu | Kind::Table => records::read(name, text, true)?,
            Kind::Other => {
                let sentences = tokens::in_utf16(text, model.0.tokenizer().split(text));
                sentences.into_iter().map(Record::from).collect()
            }
        };
        Ok(Self {
            analyses: vec![Vec::new(); records.len()],
            pending: (0..records.len()).rev().collect(),
            keeps_existing: kind == Kind::Table,
            records,
        })
    }

    /// The number of words that are still to be analysed.
    pub fn remaining(&self) -> usize {
        let sentences = self
            .pending
            .iter()
            .map(|&index| &self.records[index].sentence);
        sentences.map(|sentence| sentence.words.len()).sum()
    }

    /// Analyses about this many more words.
    pub fn advance(&mut self, model: &Model, words: usize) -> Result<(), JsError> {
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < words
            && let Some(index) = self.pending.pop()
        {
            size += self.records[index].sentence.words.len();
            batch.push(index);
        }
        let forms = batch
            .iter()
            .map(|&index| self.records[index].sentence.forms());
        let options = Options {
            markup: true,
            ..Options::default()
        };
        let analyses = pollster::block_on(model.0.analyze(&Vec::from_iter(forms), &options))?;
        for (index, analyses) in batch.into_iter().zip(analyses) {
            self.analyses[index] = analyses;
        }
        Ok(())
    }

    /// Has the sentences with any of these forms analysed again, as a change of overrides needs.
    pub fn revisit(&mut self, model: &Model, forms: Vec<String>) {
        let forms: HashSet<String> = forms.iter().map(|form| model.0.fold(form)).collect();
        let has_one = |index: &usize| {
            let mut words = self.records[*index].sentence.words.iter();
            words.any(|word| forms.contains(&model.0.fold(&word.form)))
        };
        self.pending.extend((0..self.records.len()).filter(has_one));
    }

    /// The forms that are most worth checking.
    pub fn doubts(&self, limit: usize) -> Result<JsValue, JsError> {
        let mut review = Review::default();
        for (record, analyses) in self.records.iter().zip(&self.analyses) {
            let mut shown = for_readers(record, self.completed(record, analyses));
            // A correction goes by the model's tag, and not by the table's.
            for (shown, own) in shown.iter_mut().zip(analyses) {
                shown.upos.clone_from(&own.upos);
            }
            review.add(&record.sentence, &shown);
        }
        to_js(&review.into_doubts(limit))
    }

    /// The whole of it as `conllu`, as `json`, or as `csv` with the separator.
    pub fn write(&self, format: &str, separator: char) -> String {
        let format = match format {
            "csv" => Format::Csv(separator),
            "json" => Format::Jsonl,
            _ => Format::Conllu,
        };
        let options = WriteOptions {
            format,
            ..WriteOptions::default()
        };
        let sample = self.analyses.iter().flatten().next().cloned();
        let mut writer = Writer::new(options, &sample.unwrap_or_default());
        let mut text = String::new();
        for (record, analyses) in self.records.iter().zip(&self.analyses) {
            let analyses = self.completed(record, analyses);
            match format {
                Format::Jsonl => writer.write(record, &for_readers(record, analyses), &mut text),
                _ => writer.write(record, &analyses, &mut text),
            }
        }
        match format {
            Format::Jsonl => format!("[\n{}\n]\n", text.trim_end().replace('\n', ",\n")),
            _ => text,
        }
    }
}

impl Document {
    /// The analyses, with what the file had already where that stays.
    fn completed(&self, record: &Record, analyses: &[Analysis]) -> Vec<Analysis> {
        let mut analyses = analyses.to_vec();
        if self.keeps_existing {
            record.keep_existing(&mut analyses);
        }
        analyses
    }
}

/// The analyses without the treebank's marks in their lemmas.
fn for_readers(record: &Record, mut analyses: Vec<Analysis>) -> Vec<Analysis> {
    for (analysis, word) in analyses.iter_mut().zip(&record.sentence.words) {
        if let Some(lemma) = &mut analysis.lemma
            && analysis.origin != Origin::Override
        {
            *lemma = without_markup(lemma, &word.form);
        }
    }
    analyses
}

/// A line of a tab-separated table, in which no cell is a formula.
#[wasm_bindgen(js_name = tableRow)]
pub fn table_row(cells: Vec<String>) -> String {
    lemmascope::corpus::tsv_row(&Vec::from_iter(cells.iter().map(String::as_str)))
}
