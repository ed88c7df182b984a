//! Limits on lemmas that hold for every model, however little it has learned.

use super::Origin;
use super::beam::Output;
use super::query::Query;
use crate::model::MAX_WORD;
use crate::model::vocabulary::Vocabulary;

use crate::tokenize::addresses;

/// A lemma may differ in length from its form by this much more than any did in training.
const LENGTH_SLACK: usize = 2;

/// The log-probability from which any output is an alternative: about 2%.
const SERIOUS: f32 = -4.0;

/// Whether a form is its own lemma in any language: an address, a number, a symbol, or something
/// too long to be a word.
pub fn is_own_lemma(form: &str) -> bool {
    let is_address = form.starts_with('@') || form.contains("://") || !addresses(form).is_empty();
    is_address || !form.chars().any(char::is_alphabetic) || form.chars().nth(MAX_WORD).is_some()
}

impl Query<'_> {
    /// Whether an output that lost is worth a user's look. For an unseen word any is. For a known one,
    /// the runners-up are mostly misspellings, so it has to be a lemma of the form, or a known lemma
    /// that a known change of ending leads to, or something that the decoder took seriously where
    /// the lexicon had not settled the matter.
    pub fn is_worth_offering(&self, output: &Output, origin: Origin) -> bool {
        let folded = self.vocabulary.spelling.casing.fold(&output.text);
        let is_related = self.lexicon.spellings(&folded).contains(&output.text)
            && self.lexicon.patterns().has_rule(&self.folded, &folded);
        !self.is_known()
            || self.lemmas().any(|(_, own)| own == output.text)
            || is_related
            || (origin != Origin::Lexicon && output.log_probability > SERIOUS)
    }

    /// The most characters to decode: one more than is plausible, so that a hypothesis which was
    /// cut off is dropped.
    pub fn max_length(&self) -> usize {
        self.form.chars().count().min(MAX_WORD) + self.length_change()[0] + 1
    }

    /// By how many characters a lemma may be longer than its form, and shorter.
    fn length_change(&self) -> [usize; 2] {
        self.lexicon
            .length_change()
            .map(|change| change.min(MAX_WORD) + LENGTH_SLACK)
    }

    /// Rules out what no decoder should be believed on: a lemma that is far longer or shorter
    /// than any in training, or that has lost a digit or a letter that the model cannot read.
    pub fn is_plausible(&self, lemma: &str) -> bool {
        if self.lemmas().any(|(_, own)| own == lemma) {
            return true;
        }
        let Vocabulary {
            alphabet, spelling, ..
        } = self.vocabulary;
        let [longer, shorter] = self.length_change();
        let (form_length, length) = (self.form.chars().count(), lemma.chars().count());
        let mut written = lemma.chars().map(|c| spelling.casing.lower(c));
        let is_opaque = |c: &char| {
            (c.is_numeric() && !self.lexicon.inflects_digits()) || alphabet.find(*c).is_none()
        };
        let keeps_opaque = self
            .form
            .chars()
            .map(|c| spelling.casing.lower(c))
            .filter(is_opaque)
            .all(|c| written.any(|own| own == c));
        keeps_opaque
            && length <= form_length + longer
            && length + shorter >= form_length
            && lemma.trim() == lemma
            && !stutters(self.form, lemma)
    }
}

/// Whether the lemma is longer than the form and ends in a short piece said three times, as the
/// output of a decoder that has lost its place does.
fn stutters(form: &str, lemma: &str) -> bool {
    let characters: Vec<char> = lemma.chars().rev().collect();
    let repeats = |period: usize| {
        characters.len() >= 3 * period && characters[..2 * period] == characters[period..3 * period]
    };
    characters.len() > form.chars().count() && (1..=3).any(repeats)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_numbers_and_symbols_are_their_own_lemmas() {
        for form in [
            "https://example.org/Maps",
            "www.example.org",
            "post@example.org",
            "example.org/pages",
            "@owls",
            "1,024.5",
            "🦉",
            &"la".repeat(33),
        ] {
            assert!(is_own_lemma(form), "{form}");
        }
        for form in ["owls", "1990s", "amig@s", "e.g."] {
            assert!(!is_own_lemma(form), "{form}");
        }
    }

    #[test]
    fn a_loop_is_told_from_a_form_that_repeats_itself() {
        assert!(stutters("banana", "bananana"));
        assert!(!stutters("hahaha", "hahaha"));
        assert!(!stutters("went", "wander"));
    }
}
