//! A user's corrections, which win over the model.

use foldhash::HashMap;

use crate::corpus::Word;
use crate::text::Spelling;

/// Lemmas by form, each with the tag that it is limited to.
#[derive(Default)]
pub struct Overrides(HashMap<String, Vec<(Option<String>, String)>>);

impl Overrides {
    pub fn new(words: &[Word], spelling: &Spelling) -> Self {
        let mut overrides = Self::default();
        for word in words {
            if let Some(lemma) = &word.lemma {
                overrides
                    .0
                    .entry(spelling.normalize(&word.form))
                    .or_default()
                    .push((word.upos.clone(), lemma.clone()));
            }
        }
        overrides
    }

    /// A correction written in lowercase also covers the form with capitals, but not the other
    /// way round: one for *US* leaves *us* alone. The most specific wins, and then the last.
    pub fn find(&self, form: &str, folded: &str, tag: Option<&str>) -> Option<&str> {
        [form, folded]
            .into_iter()
            .filter_map(|form| self.0.get(form))
            .find_map(|corrections| {
                let last = |fits: &dyn Fn(Option<&str>) -> bool| {
                    corrections
                        .iter()
                        .rev()
                        .find(|(own, _)| fits(own.as_deref()))
                };
                let same_tag = last(&|own| {
                    own.zip(tag)
                        .is_some_and(|(own, tag)| own.eq_ignore_ascii_case(tag))
                });
                // A model without a tagger cannot tell, and takes the correction as it is.
                same_tag
                    .or_else(|| last(&|own| own.is_none() || tag.is_none()))
                    .map(|(_, lemma)| lemma.as_str())
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_correction_wins() {
        let word = |form: &str, lemma: &str, upos: Option<&str>| Word {
            form: form.into(),
            lemma: Some(lemma.into()),
            upos: upos.map(Into::into),
            ..Word::default()
        };
        let overrides = Overrides::new(
            &[
                word("axes", "axis", Some("NOUN")),
                word("axes", "axe", None),
                word("US", "USA", None),
            ],
            &Spelling::default(),
        );
        assert_eq!(overrides.find("Axes", "axes", Some("NOUN")), Some("axis"));
        assert_eq!(overrides.find("axes", "axes", Some("VERB")), Some("axe"));
        assert_eq!(overrides.find("US", "us", Some("PROPN")), Some("USA"));
        assert_eq!(overrides.find("us", "us", Some("PRON")), None);
    }
}
