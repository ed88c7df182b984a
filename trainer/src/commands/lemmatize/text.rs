//! Feeds raw text to the tokenizer as it arrives.

use std::collections::VecDeque;
use std::io::BufRead;

use lemmascope::corpus::{Cause, ReadError, Record, Sentence};
use lemmascope::tokenize::{Layout, Stream, Tokenizer};

use super::offsets::{Offsets, Unit};
use crate::files::Input;

/// An iterator over the sentences of raw text.
pub struct TextReader {
    pub input: Input,
    stream: Stream,
    offsets: Offsets,
    /// The first bytes of a character whose rest has not arrived.
    partial: Vec<u8>,
    line: usize,
    /// Whether the text so far ends with a line that may not have been answered yet.
    is_at_line_end: bool,
    has_ended: bool,
    ready: VecDeque<Sentence>,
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
            has_ended: false,
            ready: VecDeque::new(),
        }
    }

    /// Whether the next sentence is there without any more input.
    pub fn has_sentence(&self) -> bool {
        !self.ready.is_empty()
    }

    /// Reads the next piece, and queues the sentences that it completes.
    fn read(&mut self) -> Result<(), ReadError> {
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
        self.ready.extend(sentences);
        self.has_ended = !is_awaited && text.is_none();
        Ok(())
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
        let (bytes, length) = ([&self.partial, arrived].concat(), arrived.len());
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

impl Iterator for TextReader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.has_ended {
            if let Err(error) = self.read() {
                self.has_ended = true;
                return Some(Err(error));
            }
        }
        let mut sentence = self.ready.pop_front()?;
        self.offsets.convert(&mut sentence);
        Some(Ok(sentence.into()))
    }
}
