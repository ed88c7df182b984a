//! Reads CoNLL-U a sentence at a time.

use std::collections::VecDeque;
use std::io::BufRead;

use super::{Block, Columns, Kind};
use crate::corpus::lines::{Line, Lines};
use crate::corpus::record::{Source, annotation, lists, split_at};
use crate::corpus::{Cause, Multiword, ReadError, Record, Sentence, Word};

/// The sentences of a CoNLL-U text, or its first problem.
pub fn read_conllu(text: &str) -> Result<Vec<Sentence>, ReadError> {
    let mut sentences = ConlluReader::new(text.as_bytes())
        .map(|record| Ok(record?.sentence))
        .collect::<Result<Vec<_>, _>>()?;
    sentences.retain(|sentence| !sentence.words.is_empty());
    Ok(sentences)
}

/// Whether a file that starts like this is CoNLL-U, even if its first word is malformed.
pub fn looks_like_conllu(head: &str) -> bool {
    let mut is_announced = false;
    for line in head
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
    {
        if !line.starts_with('#') {
            let has_id = line
                .split_whitespace()
                .next()
                .is_some_and(|id| Id::parse(id).is_ok());
            return has_id
                && (is_announced || line.split('\t').count() == Columns::default().count);
        }
        match key_and_value(line).0 {
            "global.columns" => return true,
            "sent_id" | "text" => is_announced = true,
            _ => {}
        }
    }
    false
}

/// An iterator over the sentences of CoNLL-U or CoNLL-U Plus, and over its problems.
pub struct ConlluReader<R> {
    lines: Lines<R>,
    columns: Columns,
    /// Comments wait here until the next line shows which sentence they belong to.
    comments: Vec<(Kind, String)>,
    draft: Draft,
    ready: VecDeque<Result<Record, ReadError>>,
}

impl<R: BufRead> ConlluReader<R> {
    /// A reader of UTF-8 input.
    pub fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input),
            columns: Columns::default(),
            comments: Vec::new(),
            draft: Draft::default(),
            ready: VecDeque::new(),
        }
    }

    /// The input, of which nothing past the blank line after the last sentence has been consumed.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.lines.input
    }

    fn read_line(&mut self, line: Line) -> Result<(), Cause> {
        if line.text.trim().is_empty() {
            if !self.draft.rows.is_empty() {
                self.finish_sentence();
            }
            Ok(())
        } else if self.is_comment(&line.text) {
            self.read_comment(line.text)
        } else {
            self.read_node(line)
        }
    }

    /// In CoNLL-U Plus the first column can be the form, and the form can be `#`.
    fn is_comment(&self, text: &str) -> bool {
        text.starts_with('#') && (self.columns.id == Some(0) || !text.trim_end().contains('\t'))
    }

    fn read_comment(&mut self, text: String) -> Result<(), Cause> {
        let kind = match key_and_value(&text) {
            ("global.columns", names) => {
                if !self.draft.rows.is_empty() {
                    self.finish_sentence();
                }
                self.columns = Columns::named(names);
                self.columns.form.ok_or(Cause::NoFormColumn)?;
                Kind::ColumnNames
            }
            _ => Kind::Comment,
        };
        self.comments.push((kind, text));
        Ok(())
    }

    fn read_node(&mut self, mut line: Line) -> Result<(), Cause> {
        let columns = self.columns;
        let fields = split_fields(&line.text, columns.count)?;
        let field =
            |column: Option<usize>| column.map_or("_", |index| fields[index].trim_matches(' '));
        let id = match columns.id {
            Some(_) => Id::parse(field(columns.id))?,
            None => Id::Word(self.draft.ids.len() + 1),
        };
        // Joining files can lose the blank line between two sentences.
        if id.opens_sentence() && !self.draft.ids.is_empty() {
            self.finish_sentence();
        }
        let form = field(columns.form);
        let no_space_after = lists(field(columns.misc), "SpaceAfter=No");
        let draft = &mut self.draft;
        let kind = match id {
            Id::EmptyNode(_) => Kind::OtherNode,
            _ if form.is_empty() => return Err(Cause::EmptyForm),
            Id::Range(first, last) => {
                draft.ranges.push(IdRange {
                    first,
                    last,
                    form: form.to_owned(),
                    no_space_after,
                    line: line.number,
                });
                Kind::OtherNode
            }
            Id::Word(id) => {
                if let Some(&previous) = draft.ids.last().filter(|&&previous| previous >= id) {
                    return Err(Cause::IdOrder { id, previous });
                }
                if field(columns.deprel) == "goeswith" {
                    draft
                        .goeswith_heads
                        .extend(field(columns.head).parse::<usize>());
                }
                draft.ids.push(id);
                draft.word_lines.push(line.number);
                draft.words.push(Word {
                    form: form.to_owned(),
                    lemma: annotation(field(columns.lemma), columns.lemma.map(|_| form)),
                    upos: annotation(field(columns.upos), None),
                    feats: annotation(field(columns.feats), None),
                    is_typo: lists(field(columns.feats), "Typo=Yes"),
                    no_space_after,
                    ..Word::default()
                });
                Kind::Word
            }
        };
        draft.rows.append(&mut self.comments);
        let length = fields.iter().map(|field| field.len() + 1).sum::<usize>() - 1;
        let length = line.text[..length].trim_end_matches(' ').len();
        line.text.truncate(length);
        draft.rows.push((kind, line.text));
        Ok(())
    }

    fn finish_sentence(&mut self) {
        let draft = std::mem::take(&mut self.draft);
        self.ready.push_back(draft.finish(self.columns));
    }
}

impl<R: BufRead> Iterator for ConlluReader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let Some(line) = self.lines.next() else {
                self.draft.rows.append(&mut self.comments);
                if !self.draft.rows.is_empty() {
                    self.finish_sentence();
                }
                break;
            };
            let outcome = line.and_then(|line| {
                let number = line.number;
                self.read_line(line).map_err(|cause| cause.at(number))
            });
            if let Err(error) = outcome {
                // A range that lacks this line's word is not a second problem.
                self.draft.ranges.clear();
                self.ready.push_back(Err(error));
            }
        }
        self.ready.pop_front()
    }
}

/// The two sides of `# key = value`.
fn key_and_value(comment: &str) -> (&str, &str) {
    let comment = comment.trim_start_matches('#');
    let (key, value) = comment.split_once('=').unwrap_or((comment, ""));
    (key.trim(), value.trim())
}

fn split_fields(text: &str, expected: usize) -> Result<Vec<&str>, Cause> {
    let mut fields = Vec::with_capacity(expected.min(text.len()));
    fields.extend(split_at(text, b'\t'));
    while fields.len() > expected && fields.pop_if(|field| field.trim().is_empty()).is_some() {}
    match fields.len() {
        found if found == expected => Ok(fields),
        1 => Err(Cause::NoTabs),
        found => Err(Cause::FieldCount { expected, found }),
    }
}

#[derive(Clone, Copy)]
enum Id {
    Word(usize),
    Range(usize, usize),
    /// An empty node after the word with this ID.
    EmptyNode(usize),
}

impl Id {
    fn parse(text: &str) -> Result<Self, Cause> {
        if let Ok(id @ 1..) = text.parse() {
            return Ok(Self::Word(id));
        }
        let pair = |separator| {
            let (left, right) = text.split_once(separator)?;
            Some((left.parse().ok()?, right.parse().ok()?))
        };
        match (pair('-'), pair('.')) {
            (Some((first @ 1.., last)), _) if first <= last => Ok(Self::Range(first, last)),
            (_, Some((word, 1..))) => Ok(Self::EmptyNode(word)),
            _ => Err(Cause::BadId(text.chars().take(40).collect())),
        }
    }

    fn opens_sentence(self) -> bool {
        matches!(self, Self::Word(1) | Self::Range(1, _) | Self::EmptyNode(0))
    }
}

/// A multiword token whose words have not been read yet.
struct IdRange {
    first: usize,
    last: usize,
    form: String,
    no_space_after: bool,
    line: usize,
}

/// The sentence being read. IDs may have gaps, since people delete rows, so they are not indices.
#[derive(Default)]
struct Draft {
    rows: Vec<(Kind, String)>,
    words: Vec<Word>,
    ids: Vec<usize>,
    word_lines: Vec<usize>,
    ranges: Vec<IdRange>,
    goeswith_heads: Vec<usize>,
}

impl Draft {
    fn finish(self, columns: Columns) -> Result<Record, ReadError> {
        let index_of = |id| self.ids.binary_search(&id).ok();
        let mut sentence = Sentence::from_words(self.words);
        for head in self.goeswith_heads.into_iter().filter_map(index_of) {
            sentence.words[head].is_typo = true;
        }
        for range in self.ranges {
            let free = sentence
                .multiwords
                .last()
                .map_or(0, |token| token.words.end);
            let (first, last) = index_of(range.first)
                .filter(|&first| first >= free)
                .zip(index_of(range.last))
                .ok_or(Cause::BadRange(range.first, range.last).at(range.line))?;
            sentence.words[last].no_space_after = range.no_space_after;
            sentence.multiwords.push(Multiword {
                form: range.form,
                words: first..last + 1,
            });
        }
        for (_, comment) in self.rows.iter().filter(|(kind, _)| *kind == Kind::Comment) {
            match key_and_value(comment) {
                ("text", text) => sentence.text = Some(text.to_owned()),
                ("newpar" | "newpar id" | "newdoc" | "newdoc id", _) => {
                    sentence.starts_paragraph = true
                }
                _ => {}
            }
        }
        let source = Source::Conllu(Block {
            columns,
            rows: self.rows,
        });
        Ok(Record {
            sentence,
            word_lines: self.word_lines,
            source,
        })
    }
}
