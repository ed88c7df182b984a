//! Reads the inputs, one after another, in batches of sentences.

use std::time::Duration;

use anyhow::{Result, anyhow};
use lemmascope::Device;
use lemmascope::corpus::{ConlluReader, ReadError, Record, TableReader};
use lemmascope::tokenize::{Layout, Tokenizer};

use super::text::TextReader;
use super::{Args, Existing, InputArg};
use crate::files::{Input, describe};

/// On the CPU, fewer words a batch waste the network's time. More save none, but take memory and
/// leave threads idle at the end of a short file.
const CPU_WORDS: usize = 500;
/// A GPU wants large batches. The threads share this many words, so that a machine with more cores
/// needs little more memory.
const GPU_WORDS_UNDER_WAY: usize = 8000;
const GPU_WORDS: usize = 2000;
/// After this much silence a batch is sent off as it is. No result depends on where batches end.
const LULL: Duration = Duration::from_millis(2);

/// Sentences from one input.
#[derive(Default)]
pub struct Batch {
    pub records: Vec<Record>,
    /// The name of the input, if this is its first batch.
    pub document: Option<String>,
    pub keeps_existing: bool,
    pub bytes_read: usize,
}

/// The batches of all inputs. The sentences before a problem come before its error.
pub struct Batches<'a, I> {
    inputs: I,
    tokenizer: &'a Tokenizer,
    args: &'a Args,
    /// How many words fill a batch.
    size: usize,
    reader: Option<Reader>,
    failure: Option<anyhow::Error>,
}

impl<'a, I> Batches<'a, I> {
    pub fn new(inputs: I, tokenizer: &'a Tokenizer, args: &'a Args, device: &Device) -> Self {
        let size = match *device == Device::flex() {
            true => CPU_WORDS,
            false => {
                (GPU_WORDS_UNDER_WAY / rayon::current_num_threads()).clamp(CPU_WORDS, GPU_WORDS)
            }
        };
        Self {
            inputs,
            tokenizer,
            args,
            size,
            reader: None,
            failure: None,
        }
    }

    fn start(&self, input: Input, kind: InputArg) -> Reader {
        let text = |input, layout| {
            Reader::Text(TextReader::new(
                input,
                self.tokenizer,
                layout,
                self.args.offsets,
            ))
        };
        match kind {
            InputArg::Conllu => Reader::Conllu(ConlluReader::new(input)),
            InputArg::Table => Reader::Table(TableReader::new(
                input,
                &self.args.reading.table_options(true),
            )),
            InputArg::Text => text(input, Layout::Paragraphs),
            InputArg::Lines => text(input, Layout::Lines),
            InputArg::Words => text(input, Layout::Words),
        }
    }
}

impl<I: Iterator<Item = Result<(Input, InputArg)>>> Iterator for Batches<'_, I> {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(error) = self.failure.take() {
            return Some(Err(error));
        }
        let mut batch = Batch::default();
        let mut reader = match self.reader.take() {
            Some(reader) => reader,
            None => match self.inputs.next()? {
                Ok((input, kind)) => {
                    batch.document = Some(input.name.clone());
                    self.start(input, kind)
                }
                Err(error) => return Some(Err(error)),
            },
        };
        batch.keeps_existing = match self.args.existing {
            Some(existing) => existing == Existing::Keep,
            None => matches!(reader, Reader::Table(_)),
        };
        let outcome = reader.fill(&mut batch.records, self.size);
        batch.bytes_read = reader.input().take_bytes_read();
        match outcome {
            Ok(has_more) => self.reader = has_more.then_some(reader),
            Err(error) => self.failure = Some(anyhow!(describe(&reader.input().name, &error))),
        }
        Some(Ok(batch))
    }
}

enum Reader {
    Conllu(ConlluReader<Input>),
    Table(TableReader<Input>),
    Text(TextReader),
}

impl Reader {
    fn input(&mut self) -> &mut Input {
        match self {
            Self::Conllu(reader) => reader.get_mut(),
            Self::Table(reader) => reader.get_mut(),
            Self::Text(reader) => &mut reader.input,
        }
    }

    /// Reads until the batch is full or the input pauses. Returns whether there may be more.
    fn fill(&mut self, records: &mut Vec<Record>, size: usize) -> Result<bool, ReadError> {
        let mut words = 0;
        while words < size {
            let record = match self {
                Self::Conllu(reader) => reader.next(),
                Self::Table(reader) => reader.next(),
                Self::Text(reader) => reader.next(),
            };
            let Some(record) = record.transpose()? else {
                return Ok(false);
            };
            words += record.sentence.words.len().max(1);
            records.push(record);
            if self.pauses() {
                break;
            }
        }
        Ok(true)
    }

    /// Whether the next sentence has to wait for whoever writes the input.
    fn pauses(&mut self) -> bool {
        match self {
            // A table is read far ahead of its sentences, so nobody can converse in one.
            Self::Table(_) => false,
            Self::Text(reader) if reader.has_sentence() => false,
            Self::Text(_) | Self::Conllu(_) => self.input().pauses_for(LULL),
        }
    }
}
