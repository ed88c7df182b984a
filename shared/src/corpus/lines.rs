//! Numbered lines, whichever system ended them.

use std::io::BufRead;

use super::{Cause, ReadError};

/// The longest line, in bytes. It bounds the memory that a file of another kind can take.
const MAX_LINE: usize = 16 << 20;

/// A line without its line end.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

/// Like [`BufRead::lines`], but it also takes a lone CR as a line end, bounds the length of a
/// line and goes on after one that is not UTF-8.
pub(super) struct Lines<R> {
    pub input: R,
    number: usize,
    after_carriage_return: bool,
    has_failed: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            number: 0,
            after_carriage_return: false,
            has_failed: false,
        }
    }

    fn read_bytes(&mut self) -> Result<Option<Vec<u8>>, Cause> {
        let mut line = Vec::new();
        while line.len() <= MAX_LINE {
            let buffer = self.input.fill_buf().map_err(Cause::Io)?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..length]);
            if end.is_none() {
                self.input.consume(length);
                continue;
            }
            // Waiting to see whether an LF follows a CR would stall an interactive pipe.
            let is_crlf = buffer[length..].starts_with(b"\r\n");
            self.after_carriage_return = buffer[length] == b'\r' && !is_crlf;
            self.input.consume(length + 1 + usize::from(is_crlf));
            return Ok(Some(line));
        }
        Err(Cause::LongLine(MAX_LINE))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        self.number += 1;
        let number = self.number;
        let bytes = self.read_bytes().transpose()?;
        self.has_failed = bytes.is_err();
        let line = bytes.and_then(decode).map(|text| Line { number, text });
        Some(line.map_err(|cause| cause.at(number)))
    }
}

fn decode(bytes: Vec<u8>) -> Result<String, Cause> {
    if memchr::memchr(0, &bytes).is_some() {
        return Err(Cause::Nul);
    }
    let text = String::from_utf8(bytes).map_err(|_| Cause::NotUtf8)?;
    // Files joined with `cat` have a byte order mark at each seam.
    Ok(match text.strip_prefix('\u{feff}') {
        Some(rest) => rest.to_owned(),
        None => text,
    })
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Read, repeat};

    use super::*;

    #[test]
    fn every_line_end_counts_once_wherever_the_buffer_ends() {
        for capacity in 1..8 {
            let input = BufReader::with_capacity(capacity, &b"a\r\nb\rc\n\r\nd"[..]);
            let lines: Vec<_> = Lines::new(input).map(|line| line.unwrap().text).collect();
            assert_eq!(lines, ["a", "b", "c", "", "d"]);
        }
    }

    #[test]
    fn an_endless_line_is_refused_once() {
        let input = BufReader::new(b"a\n".chain(repeat(b'x')));
        let errors: Vec<_> = Lines::new(input).filter_map(Result::err).collect();
        assert!(matches!(
            errors[..],
            [ReadError {
                line: 2,
                cause: Cause::LongLine(_)
            }]
        ));
    }
}
