//! Feeds raw text to the tokenizer as it arrives.

use std::io::BufRead;

use lemmascope::corpus::{Cause, ReadError, Record, Sentence};
use lemmascope::tokenize::{Layout, Stream, Tokenizer};

use super::offsets::{Offsets, Unit};
use crate::files::Input;

pub struct TextReader {
    pub input: Input,
    stream: Stream,
    offsets: Offsets,
    /// The first bytes of a character whose rest has not arrived.
    partial: Vec<u8>,
    line: usize,
    /// Whether the text so far ends with a line that may not have been answered yet.
    is_at_line_end: bool,
}

impl TextReader {
    pub fn new(input: Input, tokenizer: &Tokenizer, layout: Layout, unit: Unit) -> Self {
        Self {
            input,
            stream: Stream::new(tokenizer, layout),
            offsets: Offsets::new(unit),
            partial: Vec::new(),
            line: 1,
            is_at_line_end: false,
        }
    }

    /// Reads the next piece, and adds the sentences that it completes. Returns whether there may
    /// be more.
    pub fn read(&mut self, records: &mut Vec<Record>) -> Result<bool, ReadError> {
        // A line end is only a wrap, unless its writer then stops to wait for the answer.
        let is_awaited =
            std::mem::take(&mut self.is_at_line_end) && self.input.pauses_for(Input::PAUSE);
        let text = if is_awaited { None } else { self.next_piece()? };
        let sentences = match &text {
            Some(text) => {
                self.is_at_line_end = text.ends_with(['\n', '\r']);
                self.offsets.push(text);
                self.stream.push(text)
            }
            None => self.stream.flush(),
        };
        records.extend(sentences.into_iter().map(|sentence| self.record(sentence)));
        Ok(is_awaited || text.is_some())
    }

    fn record(&mut self, mut sentence: Sentence) -> Record {
        self.offsets.convert(&mut sentence);
        sentence.into()
    }

    /// Whatever whole characters have arrived, or `None` at the end.
    fn next_piece(&mut self) -> Result<Option<String>, ReadError> {
        let arrived = self
            .input
            .fill_buf()
            .map_err(|error| Cause::Io(error).at(self.line))?;
        if arrived.is_empty() {
            return if self.partial.is_empty() {
                Ok(None)
            } else {
                Err(Cause::NotUtf8.at(self.line))
            };
        }
        let bytes = [&self.partial, arrived].concat();
        let length = arrived.len();
        self.input.consume(length);

        let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let before_nul = text.split('\0').next().unwrap_or(text);
        self.line += before_nul.matches('\n').count();
        self.partial = bytes[text.len()..].to_vec();
        if before_nul.len() < text.len() {
            Err(Cause::Nul.at(self.line))
        } else if str::from_utf8(&self.partial).is_err_and(|error| error.error_len().is_some()) {
            Err(Cause::NotUtf8.at(self.line))
        } else {
            Ok(Some(text.to_owned()))
        }
    }
}
