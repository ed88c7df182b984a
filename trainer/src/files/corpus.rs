//! Annotated corpora and word lists, read whole, with every problem reported.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use encoding_rs::Encoding;
use lemmascope::corpus::{
    Cause, ColumnMap, ConlluReader, Kind, ReadError, Record, Sentence, TableOptions, TableReader,
    Word, unify_tags,
};

use super::Input;
use crate::terminal::{count, note};

/// Past this many problems in a file, the rest are only counted.
const PROBLEMS_SHOWN: usize = 100;
const LINES_SHOWN: usize = 5;

/// The sentences of a corpus that needs neither `--columns` nor `--encoding`.
pub fn read_corpus(path: &Path) -> Result<Vec<Sentence>> {
    ReadArgs::default().read_corpus(path)
}

/// The entries of a list of form, lemma and optional tag, or of a UniMorph file.
pub fn read_word_list(path: &Path) -> Result<Vec<Word>> {
    let words = read_corpus(path)?
        .into_iter()
        .flat_map(|sentence| sentence.words);
    Ok(words.filter(|word| word.lemma.is_some()).collect())
}

/// `--columns` and `--encoding`, for every command that reads a corpus.
#[derive(Args, Clone, Debug, Default)]
pub struct ReadArgs {
    /// Which columns of a table hold the form, lemma, upos, feats or sentence, by name
    /// (form=Wort,lemma=Grundform) or, without a header, by number (form=2)
    #[arg(long, value_name = "ROLE=COLUMN,...")]
    pub columns: Option<ColumnMap>,
    /// The encoding of files that are neither UTF-8 nor UTF-16, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

fn parse_encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        anyhow!("try a name such as windows-1252, iso-8859-2, macintosh or shift_jis")
    })
}

impl ReadArgs {
    /// Opens a file, or standard input for `-`.
    pub fn open(&self, path: &Path) -> Result<Input> {
        // UTF-8 is left undecoded, so that bad bytes are refused and not replaced.
        Input::open(
            path,
            self.encoding
                .filter(|&encoding| encoding != encoding_rs::UTF_8),
        )
    }

    /// How to read a table.
    pub fn table_options(&self, is_unannotated: bool) -> TableOptions {
        TableOptions {
            columns: self.columns.clone().unwrap_or_default(),
            is_unannotated,
        }
    }

    /// The sentences of CoNLL-U or a table. Missing annotation is reported on standard error.
    pub fn read_corpus(&self, path: &Path) -> Result<Vec<Sentence>> {
        let mut input = self.open(path)?;
        let name = input.name.clone();
        let (mut sentences, gaps) = match input.kind() {
            Kind::Conllu => collect(ConlluReader::new(input), &name)?,
            Kind::Table | Kind::Other => {
                collect(TableReader::new(input, &self.table_options(false)), &name)?
            }
        };
        let words: usize = sentences.iter().map(|sentence| sentence.words.len()).sum();
        if words == 0 {
            note(&format!("{name} has no words"));
            return Ok(sentences);
        }
        ensure!(
            gaps.iter().any(|lines| lines.len() < words),
            "{name} has no lemmas or tags: expected CoNLL-U, or a table of form, lemma and \
             optional tag, separated by tabs, commas or semicolons"
        );
        for (lines, annotation) in gaps.iter().zip(["lemma", "tag"]) {
            if lines.len() == words {
                note(&format!("{name}: no word has a {annotation}"));
            } else if !lines.is_empty() {
                let (words, lines) = (count(lines.len(), "word"), list_lines(lines));
                note(&format!("{name}: no {annotation} for {words} ({lines})"));
            }
        }
        for (rare, usual) in unify_tags(&mut sentences) {
            note(&format!("{name}: reading the tag {rare} as {usual}"));
        }
        Ok(sentences)
    }

    /// Each file's sentences, or the problems of all the files.
    pub fn read_corpora(&self, paths: &[impl AsRef<Path>]) -> Result<Vec<Vec<Sentence>>> {
        let (mut corpora, mut problems) = (Vec::new(), Vec::new());
        for path in paths {
            match self.read_corpus(path.as_ref()) {
                Ok(sentences) => corpora.push(sentences),
                Err(error) => problems.push(format!("{error:#}")),
            }
        }
        ensure!(problems.is_empty(), problems.join("\nerror: "));
        Ok(corpora)
    }
}

/// A problem with its file, its line, its cause and, where an option helps, that option.
pub fn describe(name: &str, error: &ReadError) -> String {
    let advice = match error.cause {
        Cause::NotUtf8 => "; save it as UTF-8, or name its encoding, as in --encoding windows-1252",
        Cause::Columns(_) => {
            "; head the columns form, lemma and upos, or name them with --columns form=COLUMN,lemma=COLUMN"
        }
        _ => "",
    };
    format!("{name}, {error}{advice}")
}

/// The sentences, and the lines of the words with no lemma and of those with no tag.
fn collect(
    records: impl Iterator<Item = Result<Record, ReadError>>,
    name: &str,
) -> Result<(Vec<Sentence>, [Vec<usize>; 2])> {
    let (mut sentences, mut no_lemma, mut no_tag) = (Vec::new(), Vec::new(), Vec::new());
    let (mut problems, mut problem_count) = (Vec::new(), 0);
    let mut encoding_faults = HashSet::new();
    for record in records {
        match record {
            Ok(record) if record.sentence.words.is_empty() => {}
            Ok(record) => {
                for (word, &line) in record.sentence.words.iter().zip(&record.word_lines) {
                    no_lemma.extend(word.lemma.is_none().then_some(line));
                    no_tag.extend(word.upos.is_none().then_some(line));
                }
                sentences.push(record.sentence);
            }
            Err(error) => {
                // A wrong encoding is one problem, however many lines show it.
                let is_encoding = matches!(error.cause, Cause::NotUtf8 | Cause::Nul);
                if is_encoding && !encoding_faults.insert(std::mem::discriminant(&error.cause)) {
                    continue;
                }
                problem_count += 1;
                if problem_count <= PROBLEMS_SHOWN {
                    problems.push(describe(name, &error));
                }
            }
        }
    }
    if problem_count > PROBLEMS_SHOWN {
        problems.push(format!("and {} more", problem_count - PROBLEMS_SHOWN));
    }
    match problem_count {
        0 => Ok((sentences, [no_lemma, no_tag])),
        1 => bail!(problems.concat()),
        _ => bail!(
            "{name} has {problem_count} problems:\n  {}",
            problems.join("\n  ")
        ),
    }
}

fn list_lines(lines: &[usize]) -> String {
    let shown: Vec<String> = lines
        .iter()
        .take(LINES_SHOWN)
        .map(usize::to_string)
        .collect();
    let plural = if lines.len() > 1 { "s" } else { "" };
    let more = if lines.len() > LINES_SHOWN {
        ", ..."
    } else {
        ""
    };
    format!("line{plural} {}{more}", shown.join(", "))
}
