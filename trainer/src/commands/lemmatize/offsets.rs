//! Converts the tokenizer's byte offsets into the unit that the reader of our output counts in.

use std::collections::VecDeque;

use clap::ValueEnum;
use lemmascope::corpus::Sentence;

#[derive(Clone, Copy, ValueEnum)]
pub enum Unit {
    /// UTF-16 code units, as JavaScript, Java and C# index strings
    Utf16,
    /// Code points, as Python indexes strings
    Chars,
    /// UTF-8 bytes, as Rust and Go index strings
    Bytes,
}

/// Remembers where the text that is still being tokenized has more bytes than units.
pub struct Offsets {
    unit: Unit,
    bytes: usize,
    /// After each such character: its end in bytes, and by how much bytes outnumber units by then.
    marks: VecDeque<(usize, usize)>,
}

impl Offsets {
    pub fn new(unit: Unit) -> Self {
        Self {
            unit,
            bytes: 0,
            marks: VecDeque::from([(0, 0)]),
        }
    }

    /// Takes note of the next piece of the text.
    pub fn push(&mut self, text: &str) {
        let mut excess = self.marks.back().map_or(0, |mark| mark.1);
        for (start, character) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
            excess += character.len_utf8()
                - match self.unit {
                    Unit::Utf16 => character.len_utf16(),
                    Unit::Chars => 1,
                    Unit::Bytes => character.len_utf8(),
                };
            self.marks
                .push_back((self.bytes + start + character.len_utf8(), excess));
        }
        self.bytes += text.len();
    }

    /// Converts the spans of the next sentence, and forgets the text before it.
    pub fn convert(&mut self, sentence: &mut Sentence) {
        let mut passed = 0;
        for span in sentence.words.iter_mut().flat_map(|word| &mut word.span) {
            let mark = |offset| self.marks.partition_point(|mark| mark.0 <= offset) - 1;
            passed = mark(span.start);
            *span = span.start - self.marks[passed].1..span.end - self.marks[mark(span.end)].1;
        }
        self.marks.drain(..passed);
    }
}

#[cfg(test)]
mod tests {
    use lemmascope::corpus::Word;

    use super::*;

    #[test]
    fn offsets_count_in_the_chosen_unit_across_pieces() {
        for (unit, expected) in [
            (Unit::Bytes, [0..2, 3..7, 8..9]),
            (Unit::Utf16, [0..1, 2..4, 5..6]),
            (Unit::Chars, [0..1, 2..3, 4..5]),
        ] {
            let mut offsets = Offsets::new(unit);
            offsets.push("é ");
            offsets.push("🐈 a");
            let converted = [0..2, 3..7, 8..9].map(|span| {
                let mut sentence = Sentence::from_words(vec![Word {
                    span: Some(span),
                    ..Word::default()
                }]);
                offsets.convert(&mut sentence);
                sentence.words[0].span.take().unwrap()
            });
            assert_eq!(converted, expected);
        }
    }
}
