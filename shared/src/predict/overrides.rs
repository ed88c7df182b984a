//! A user's corrections, which win over the model.

use foldhash::HashMap;

use super::{Analysis, Origin};
use crate::corpus::Word;
use crate::model::vocabulary::Vocabulary;

/// The corrections of each form, in the user's order.
#[derive(Default)]
pub struct Overrides(HashMap<String, Vec<Correction>>);

struct Correction {
    lemma: String,
    tag: Option<String>,
}

impl Overrides {
    pub fn new(words: &[Word], vocabulary: &Vocabulary) -> Self {
        let as_in_model = |tag: &String| {
            vocabulary
                .tags
                .iter()
                .filter(|own| own.eq_ignore_ascii_case(tag))
                .min_by_key(|&own| own != tag)
                .unwrap_or(tag)
                .clone()
        };
        let mut overrides = Self::default();
        for word in words {
            if let Some(lemma) = word.lemma.clone() {
                let correction = Correction {
                    lemma,
                    tag: word.upos.as_ref().map(as_in_model),
                };
                overrides
                    .0
                    .entry(vocabulary.spelling.normalize(&word.form))
                    .or_default()
                    .push(correction);
            }
        }
        overrides
    }

    /// Corrects the model's analysis of a form, if the user has something to say about it.
    pub fn apply(&self, form: &str, folded: &str, analysis: &mut Analysis) {
        // A correction in lowercase covers the form with capitals, unless that is a name: one for
        // *bill* leaves *Bill* alone. One with capitals covers only itself.
        let is_name = analysis
            .lemma
            .as_ref()
            .is_some_and(|lemma| lemma.contains(char::is_uppercase));
        let keys = [Some(form), (!is_name).then_some(folded)];
        let Some(correction) = keys
            .into_iter()
            .find_map(|key| choose(self.0.get(key?)?, analysis))
        else {
            return;
        };
        if correction.tag.is_some() && analysis.upos.is_some() && correction.tag != analysis.upos {
            analysis.upos.clone_from(&correction.tag);
            // They were predicted for the wrong tag.
            analysis.feats = analysis.feats.take().map(|_| "_".into());
        }
        (analysis.lemma, analysis.confidence, analysis.origin) =
            (Some(correction.lemma.clone()), 1.0, Origin::Override);
        analysis.alternatives.clear();
    }
}

/// The last correction with the predicted tag, or else the last with none. Failing those, a form's
/// only correction also mends the tag, unless training vouches for the model's own reading.
fn choose<'a>(corrections: &'a [Correction], analysis: &Analysis) -> Option<&'a Correction> {
    let last_with = |tag: &Option<String>| {
        corrections
            .iter()
            .rfind(|correction| correction.tag == *tag)
    };
    let mends_tag =
        analysis.upos.is_none() || (corrections.len() == 1 && analysis.origin != Origin::Lexicon);
    last_with(&analysis.upos)
        .or_else(|| last_with(&None))
        .or(corrections.last().filter(|_| mends_tag))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lemma and tag after correcting an analysis, given as `lemma/TAG`.
    fn correct(form: &str, predicted: &str, origin: Origin) -> String {
        let rows = [
            ("axes", "axis", Some("noun")),
            ("axes", "axe", None),
            ("US", "USA", None),
            ("bill", "beak", None),
            ("wugs", "wug", Some("NOUN")),
        ];
        let words = rows.map(|(form, lemma, upos)| Word {
            form: form.into(),
            lemma: Some(lemma.into()),
            upos: upos.map(Into::into),
            ..Word::default()
        });
        let vocabulary = Vocabulary {
            tags: vec!["NOUN".into()],
            ..Vocabulary::default()
        };
        let (lemma, tag) = predicted.split_once('/').unwrap();
        let mut analysis = Analysis {
            lemma: Some(lemma.into()),
            upos: Some(tag.into()),
            origin,
            ..Analysis::default()
        };
        Overrides::new(&words, &vocabulary).apply(form, &form.to_lowercase(), &mut analysis);
        format!("{}/{}", analysis.lemma.unwrap(), analysis.upos.unwrap())
    }

    #[test]
    fn the_tag_chooses_among_corrections() {
        assert_eq!(correct("axes", "ax/NOUN", Origin::Lexicon), "axis/NOUN");
        assert_eq!(correct("axes", "ax/VERB", Origin::Lexicon), "axe/VERB");
    }

    #[test]
    fn a_correction_mends_a_guessed_tag_but_not_a_known_reading() {
        assert_eq!(correct("wugs", "wugs/ADV", Origin::Decoder), "wug/NOUN");
        assert_eq!(
            correct("wugs", "wuggle/VERB", Origin::Lexicon),
            "wuggle/VERB"
        );
    }

    #[test]
    fn capitals_are_covered_but_names_are_not() {
        assert_eq!(correct("Bill", "bill/NOUN", Origin::Lexicon), "beak/NOUN");
        assert_eq!(correct("Bill", "Bill/PROPN", Origin::Lexicon), "Bill/PROPN");
        assert_eq!(correct("US", "US/PROPN", Origin::Lexicon), "USA/PROPN");
        assert_eq!(correct("us", "we/PRON", Origin::Lexicon), "we/PRON");
    }
}
