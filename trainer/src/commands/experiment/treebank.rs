//! Finding a language's files, and cutting them to a run's size.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use lemmascope::corpus::Sentence;
use serde::{Deserialize, Serialize};

use super::cell::Cell;
use crate::files::ReadArgs;

const SPLITS: [&str; 3] = ["train", "dev", "test"];

/// The sentences of train, dev and test.
pub struct Treebank {
    /// The language's code where UD's file names give it, and else the grid's name for it.
    code: String,
    pub splits: [Vec<Sentence>; 3],
}

/// What a run's data was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Data {
    /// The language's code.
    pub code: String,
    /// How many words count in train, dev and test.
    pub words: [usize; 3],
    /// Of everything that a model reads or is scored on.
    pub checksum: u32,
    /// Of the forms and lemmas that count, in any order. It recognises a paper's data.
    pub signature: u32,
}

impl Treebank {
    /// Reads the treebank that `language` names in the data folder.
    pub fn read(folder: &Path, language: &str) -> Result<Self> {
        let (folder, prefix) = find(folder, language)?;
        let paths = SPLITS.map(|split| {
            ([".conllu", ".conllu.gz"].iter())
                .map(|extension| folder.join(format!("{prefix}{split}{extension}")))
                .find(|path| path.is_file())
                .with_context(|| format!("{} has no {prefix}{split}.conllu", folder.display()))
        });
        let paths: Vec<PathBuf> = paths.into_iter().try_collect()?;
        let mut splits = ReadArgs::default().read_corpora(&paths)?;
        let code = prefix.split(['_', '-']).find(|code| !code.is_empty());
        Ok(Self {
            code: code.unwrap_or(language).to_owned(),
            splits: std::array::from_fn(|index| std::mem::take(&mut splits[index])),
        })
    }

    /// The part that a run uses.
    pub fn cut(&self, cell: &Cell) -> Self {
        let extents = [cell.size, cell.evaluation, cell.evaluation];
        let head = |index: usize| {
            let limit = extents[index].limit(cell.size);
            cell.protocol.head(self.splits[index].clone(), limit)
        };
        Self {
            code: self.code.clone(),
            splits: std::array::from_fn(head),
        }
    }

    pub fn has_tags(&self) -> bool {
        let mut words = self.splits[0].iter().flat_map(|sentence| &sentence.words);
        words.any(|word| word.upos.is_some())
    }

    /// Counts and checksums under the cell's protocol. Refuses a split with nothing to score.
    pub fn describe(&self, cell: &Cell) -> Result<Data> {
        let mut data = Data {
            code: self.code.clone(),
            ..Data::default()
        };
        let mut checksum = crc32fast::Hasher::new();
        for (index, sentences) in self.splits.iter().enumerate() {
            let mut has_lemmas = false;
            for (number, sentence) in sentences.iter().enumerate() {
                for word in &sentence.words {
                    let (form, lemma) = (&word.form, &word.lemma);
                    let annotation = (lemma, &word.upos, &word.feats, word.is_typo);
                    checksum.update(&serde_json::to_vec(&(index, number, form, annotation))?);
                    if cell.protocol.keeps(word) && word.is_annotated() {
                        let pair = crc32fast::hash(&serde_json::to_vec(&(index, form, lemma))?);
                        data.signature = data.signature.wrapping_add(pair);
                        data.words[index] += 1;
                        has_lemmas |= lemma.is_some();
                    }
                }
            }
            ensure!(
                has_lemmas,
                "the {} set of {} has no lemma that the protocol keeps",
                SPLITS[index],
                cell.language
            );
        }
        data.checksum = checksum.finalize();
        Ok(data)
    }
}

/// The treebank's folder, and what comes before `train.conllu` in its file's name.
fn find(data: &Path, language: &str) -> Result<(PathBuf, String)> {
    let own = data.join(language);
    let mut found = training_files(&own);
    if found.is_empty() {
        let folders = (data.read_dir())
            .with_context(|| format!("cannot read the data folder {}", data.display()))?;
        let all: Vec<_> = (folders.flatten().map(|entry| entry.path()))
            .chain([data.to_owned()])
            .flat_map(|folder| training_files(&folder))
            .collect();
        // `en` is `en-ud-train.conllu` up to UD 2.1, and `en_ewt-ud-train.conllu` after it.
        for start in [format!("{language}-ud-"), format!("{language}_")] {
            if found.is_empty() {
                found.extend((all.iter().filter(|(_, name)| name.starts_with(&start))).cloned());
            }
        }
    }
    found.sort();
    found.dedup();
    match found.len() {
        0 => bail!(
            "found no treebank for {language} in {}: put train.conllu, dev.conllu and test.conllu \
             in {}, download a treebank there with `trainer fetch`, or name another folder with --data",
            data.display(),
            own.display()
        ),
        1 => Ok(found.remove(0)),
        _ => bail!(
            "{language} could be any of {}: give the name of one folder as the language",
            (found.iter())
                .map(|(folder, prefix)| format!("{}train.conllu", folder.join(prefix).display()))
                .join(", ")
        ),
    }
}

fn training_files(folder: &Path) -> Vec<(PathBuf, String)> {
    let names = (folder.read_dir().into_iter().flatten().flatten())
        .filter_map(|entry| entry.file_name().into_string().ok());
    names
        .filter_map(|name| {
            let prefix = name.trim_end_matches(".gz").strip_suffix("train.conllu")?;
            Some((folder.to_owned(), prefix.to_owned()))
        })
        .collect()
}

/// Reads treebanks as they are asked for, and holds one at a time.
pub struct Shelf<'a> {
    folder: &'a Path,
    open: Option<(String, Treebank)>,
}

impl<'a> Shelf<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, open: None }
    }

    /// The part of its treebank that a run uses.
    pub fn cut(&mut self, cell: &Cell) -> Result<Treebank> {
        let open = match self.open.take().filter(|(own, _)| *own == cell.language) {
            Some(open) => open,
            None => (
                cell.language.clone(),
                Treebank::read(self.folder, &cell.language)?,
            ),
        };
        Ok(self.open.insert(open).1.cut(cell))
    }
}
