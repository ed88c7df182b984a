//! The lexicon as it is counted and stored.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::edit::split_stem;
use crate::corpus::Word;

/// A distinct annotated word, spelled as in the corpus.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Its form, lemma, tag and typo flag.
    pub word: Word,
    /// How often the corpus has it: 0 if only a word list does.
    pub count: u32,
}

/// The distinct words of a corpus and then of a word list, in the order in which they appear.
pub fn count<'a>(corpus: impl Iterator<Item = &'a Word>, listed: &'a [Word]) -> Vec<Entry> {
    let (mut entries, mut index) = (Vec::new(), HashMap::default());
    let occurrences = corpus
        .map(|word| (word, 1))
        .chain(listed.iter().map(|word| (word, 0)));
    for (
        Word {
            form,
            lemma,
            upos,
            is_typo,
            ..
        },
        count,
    ) in occurrences.filter(|(word, _)| word.is_annotated())
    {
        let at = *index
            .entry((form, lemma, upos, is_typo))
            .or_insert_with(|| {
                let word = Word {
                    form: form.clone(),
                    lemma: lemma.clone(),
                    upos: upos.clone(),
                    is_typo: *is_typo,
                    ..Word::default()
                };
                entries.push(Entry { word, count: 0 });
                entries.len() - 1
            });
        entries[at].count += count;
    }
    entries
}

/// Entries column by column, with each lemma as an edit of its form, which compresses best.
#[derive(Default, Serialize, Deserialize)]
pub struct Columns {
    forms: Vec<String>,
    /// How many bytes to cut from the end of the form, and what to add.
    lemmas: Vec<Option<(usize, String)>>,
    tags: Vec<Option<String>>,
    typos: Vec<bool>,
    counts: Vec<u32>,
}

impl Columns {
    pub fn new(entries: &[Entry]) -> Self {
        let mut columns = Self::default();
        for Entry { word, count } in entries {
            let edit = |lemma: &String| {
                let (_, cut, added) = split_stem(&word.form, lemma);
                (cut.len(), added.to_owned())
            };
            columns.forms.push(word.form.clone());
            columns.lemmas.push(word.lemma.as_ref().map(edit));
            columns.tags.push(word.upos.clone());
            columns.typos.push(word.is_typo);
            columns.counts.push(*count);
        }
        columns
    }

    /// `None` if an edit does not fit its form.
    pub fn into_entries(self) -> Option<Vec<Entry>> {
        let rows = self
            .forms
            .into_iter()
            .zip(self.lemmas)
            .zip(self.tags)
            .zip(self.typos)
            .zip(self.counts);
        rows.map(|((((form, edit), upos), is_typo), count)| {
            let lemma = match edit {
                Some((cut, added)) => {
                    Some([form.get(..form.len().checked_sub(cut)?)?, &added].concat())
                }
                None => None,
            };
            Some(Entry {
                word: Word {
                    form,
                    lemma,
                    upos,
                    is_typo,
                    ..Word::default()
                },
                count,
            })
        })
        .collect()
    }
}
