//! Annotated corpora, read whole.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use lemmascope::corpus::{ConlluReader, Sentence};

/// The sentences of a CoNLL-U file, gzipped or not.
pub fn read_corpus(path: &Path) -> Result<Vec<Sentence>> {
    let context = || format!("cannot read {}", path.display());
    let mut input: Box<dyn Read> = Box::new(File::open(path).with_context(context)?);
    if path.extension().is_some_and(|extension| extension == "gz") {
        input = Box::new(flate2::read::MultiGzDecoder::new(input));
    }
    let mut sentences = Vec::new();
    for record in ConlluReader::new(BufReader::new(input)) {
        sentences.push(record.with_context(context)?.sentence);
    }
    sentences.retain(|sentence| !sentence.words.is_empty());
    Ok(sentences)
}
