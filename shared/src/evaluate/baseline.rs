//! The most-frequent-lemma baseline, which also says which forms are seen and which ambiguous.

use foldhash::HashMap;

use crate::corpus::Protocol;
use crate::lexicon::Entry;

/// The lemmas of each training form, with their counts, in the order first seen.
pub struct Lookup(HashMap<String, Vec<(String, u32)>>);

impl Lookup {
    pub fn new(entries: &[Entry], protocol: Protocol) -> Self {
        let mut forms: HashMap<String, Vec<(String, u32)>> = HashMap::default();
        for Entry { word, count } in entries.iter().filter(|entry| protocol.keeps(&entry.word)) {
            let lemmas = forms.entry(protocol.fold(&word.form).into()).or_default();
            let Some(lemma) = protocol.gold_lemma(word) else {
                continue;
            };
            match lemmas.iter_mut().find(|(own, _)| *own == lemma) {
                Some((_, total)) => *total += count,
                None => lemmas.push((lemma.into(), *count)),
            }
        }
        Self(forms)
    }

    /// The number of lemmas that a form had, if it was seen.
    pub fn lemma_count(&self, form: &str) -> Option<usize> {
        self.0.get(form).map(Vec::len)
    }

    /// The commonest lemma, ties going to the first seen, or the form itself if it had none.
    pub fn lemma<'a>(&'a self, form: &'a str) -> &'a str {
        let commonest = self
            .0
            .get(form)
            .and_then(|lemmas| lemmas.iter().rev().max_by_key(|(_, count)| count));
        commonest.map_or(form, |(lemma, _)| lemma)
    }
}
