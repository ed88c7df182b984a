//! What the lexicon has to say about one word and its possible lemmas.

use unicode_normalization::UnicodeNormalization;

use super::beam::{Goal, Output};
use super::ranker::{Ballot, Cue, Cues};
use crate::lexicon::{Lexicon, Reading, Relative, split_stem};
use crate::model::MAX_WORD;
use crate::model::vocabulary::{Vocabulary, likeliest};
use crate::text::Shape;

/// The share of a form's occurrences under one tag that settles its lemma. It is short of all of
/// them, or one slip of an annotator would send every *the* to the decoder.
const SETTLED: f32 = 0.97;

/// How many of a form's relatives the search follows.
const RELATIVES: usize = 5;

/// How many of its rhymes' guesses the search follows, and the share of votes that one needs.
const GUESSES: usize = 3;
const MIN_SHARE: f32 = 0.05;

/// A lemma may differ in length from its form by this much more than any did in training.
const LENGTH_SLACK: usize = 2;

/// Whether a form is its own lemma in any language: an address, a number, a symbol, or something
/// too long to be a word.
pub fn is_own_lemma(form: &str) -> bool {
    let is_address = form.contains("://")
        || form.starts_with("www.")
        || form
            .split_once('@')
            .is_some_and(|(_, host)| host.contains('.'));
    is_address || !form.chars().any(char::is_alphabetic) || form.chars().nth(MAX_WORD).is_some()
}

/// A change of ending that some of a form's rhymes vote for.
struct Guess<'a> {
    cut: &'a str,
    added: &'a str,
    share: f32,
    /// How far into the stem the best of them agrees, weighted by its tag.
    length: f32,
}

/// A word to lemmatize.
pub struct Query<'a> {
    pub form: &'a str,
    pub folded: String,
    /// The tagger's probability of each tag. Empty without a tagger.
    tags: &'a [f32],
    readings: &'a [Reading],
    lexicon: &'a Lexicon,
    vocabulary: &'a Vocabulary,
}

impl<'a> Query<'a> {
    pub fn new(
        form: &'a str,
        tags: &'a [f32],
        lexicon: &'a Lexicon,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        let folded = vocabulary.spelling.casing.fold(form);
        Self {
            form,
            readings: lexicon.readings(&folded),
            folded,
            tags,
            lexicon,
            vocabulary,
        }
    }

    pub fn is_known(&self) -> bool {
        !self.readings.is_empty()
    }

    fn tag(&self) -> Option<usize> {
        (!self.tags.is_empty()).then(|| likeliest(self.tags))
    }

    /// The probability that the word has a tag. A missing tag fits any word.
    fn chance(&self, tag: Option<usize>) -> f32 {
        tag.and_then(|tag| self.tags.get(tag))
            .copied()
            .unwrap_or(1.0)
    }

    /// The form's entries that have a lemma.
    fn lemmas(&self) -> impl Iterator<Item = (&'a Reading, &'a str)> + Clone + use<'a> {
        self.readings
            .iter()
            .filter_map(|reading| Some((reading, reading.lemma.as_deref()?)))
    }

    /// The lemma that training gave this very form under the predicted tag, if there is just one.
    pub fn settled(&self) -> Option<Ballot> {
        let tag = self.tag();
        let fitting = self
            .lemmas()
            .filter(|(reading, _)| reading.form == self.form && reading.fits(tag));
        let (_, lemma) = fitting.clone().max_by_key(|(reading, _)| reading.count)?;
        let count: u32 = fitting
            .clone()
            .filter(|&(_, own)| own == lemma)
            .map(|(reading, _)| reading.count)
            .sum();
        let total: u32 = fitting.map(|(reading, _)| reading.count).sum();
        (count as f32 >= SETTLED * total as f32).then(|| {
            let cues = [
                (Cue::Lexicon, 1.0),
                (Cue::LexiconCount, (count as f32).ln()),
                (Cue::LexiconTag, self.own_with_tag(|own| own == lemma)),
                (
                    Cue::LexiconAmbiguous,
                    f32::from(self.lemmas().any(|(_, own)| own != lemma)),
                ),
            ];
            Ballot::single(lemma, cues)
        })
    }

    /// The share of the form's occurrences that had such a lemma, among those with each tag, in
    /// expectation over the tags.
    fn own_with_tag(&self, is_lemma: impl Fn(&str) -> bool) -> f32 {
        let with_tag = |tag| {
            self.lemmas()
                .filter(|(reading, _)| reading.tag == tag)
                .map(|(reading, _)| reading.count)
                .sum::<u32>()
        };
        let shares = self
            .lemmas()
            .filter(|(_, lemma)| is_lemma(lemma))
            .map(|(reading, _)| {
                self.chance(reading.tag) * reading.count as f32 / with_tag(reading.tag) as f32
            });
        shares.sum::<f32>().min(1.0)
    }

    /// What the form's rhymes do to their endings, the most popular first.
    fn guesses(&self) -> Vec<Guess<'a>> {
        let mut guesses: Vec<Guess> = Vec::new();
        for rhyme in self
            .lexicon
            .rhyming_forms
            .of(&self.folded)
            .filter(|rhyme| self.folded.ends_with(rhyme.word.edit.cut()))
        {
            // The root, because the tagger is surer of unseen words than it should be.
            let (cut, added, trust) = (
                rhyme.word.edit.cut(),
                rhyme.word.edit.added(),
                self.chance(rhyme.word.tag).sqrt(),
            );
            let (share, length) = (
                trust * rhyme.vote(),
                trust * (rhyme.shared + 1).saturating_sub(cut.chars().count()) as f32,
            );
            match guesses
                .iter_mut()
                .find(|guess| (guess.cut, guess.added) == (cut, added))
            {
                Some(guess) => {
                    (guess.share, guess.length) = (guess.share + share, guess.length.max(length))
                }
                None => guesses.push(Guess {
                    cut,
                    added,
                    share,
                    length,
                }),
            }
        }
        let votes = guesses.iter().map(|guess| guess.share).sum::<f32>() + 1e-3;
        guesses.iter_mut().for_each(|guess| guess.share /= votes);
        guesses.sort_by(|left, right| right.share.total_cmp(&left.share));
        guesses
    }

    /// A search with no help from the lexicon but its lengths.
    pub fn unguided_goal(&self) -> Goal {
        // One more than `is_plausible` allows, so that a hypothesis which was cut off is dropped.
        let max_length = self.form.chars().count().min(MAX_WORD)
            + self.lexicon.length_change()[0].min(MAX_WORD)
            + LENGTH_SLACK
            + 1;
        Goal {
            max_length,
            guides: Vec::new(),
        }
    }

    /// A search that also scores the form itself, its own lemmas, its likeliest relatives and
    /// the guesses of its rhymes.
    pub fn goal(&self) -> Goal {
        let mut relatives = self.lexicon.relatives(&self.folded);
        let promise = |relative: &Relative| {
            self.chance(relative.tag)
                * (relative.support as f32 + 1.0).sqrt()
                * relative.lemma.len() as f32
        };
        relatives.sort_by(|left, right| promise(right).total_cmp(&promise(left)));
        let related = relatives
            .iter()
            .take(RELATIVES)
            .flat_map(|relative| self.lexicon.capitals.spellings(&relative.lemma))
            .map(|(spelling, ..)| spelling);
        let mut guides: Vec<String> = self
            .lemmas()
            .map(|(_, lemma)| lemma)
            .chain(related)
            .chain([self.form])
            .map(String::from)
            .collect();
        for Guess { cut, added, .. } in self
            .guesses()
            .into_iter()
            .take(GUESSES)
            .filter(|guess| guess.share >= MIN_SHARE)
        {
            let stem = self.form.chars().count() - cut.chars().count();
            if stem > 0 {
                guides.extend(
                    [self.form, &self.folded]
                        .map(|form| form.chars().take(stem).chain(added.chars()).collect()),
                );
            }
        }
        guides.sort_unstable();
        guides.dedup();
        Goal {
            guides,
            ..self.unguided_goal()
        }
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
        let [longer, shorter] = self
            .lexicon
            .length_change()
            .map(|change| change.min(MAX_WORD) + LENGTH_SLACK);
        let (form_length, length) = (self.form.chars().count(), lemma.chars().count());
        let mut written = lemma.chars().map(|c| spelling.casing.lower(c));
        let is_opaque = |c: &char| c.is_numeric() || alphabet.find(*c).is_none();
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

    /// The decoder's outputs, each with its cues.
    pub fn ballot(&self, outputs: &[Output]) -> Ballot {
        let rest = 1.0
            - outputs
                .iter()
                .map(|output| output.log_probability.exp())
                .sum::<f32>();
        let guesses = self.guesses();
        let neither = [
            (Cue::Neither, 1.0),
            (Cue::NeitherRest, (rest.max(0.0) + 1e-3).ln()),
            (Cue::NeitherUnseen, f32::from(!self.is_known())),
            (Cue::NeitherTag, self.chance(self.tag()).ln()),
        ];
        Ballot {
            candidates: outputs
                .iter()
                .map(|output| (output.text.nfc().collect(), self.cues(output, &guesses)))
                .collect(),
            neither: neither.into(),
        }
    }

    /// The probability that such a form has a lemma of this shape, in expectation over tags.
    fn shape_chance(&self, lemma: Shape) -> f32 {
        let (capitals, form) = (&self.lexicon.capitals, Shape::of(self.form));
        let likely = self
            .tags
            .iter()
            .enumerate()
            .filter(|(_, chance)| **chance > 0.01);
        let chances = likely.map(|(tag, chance)| chance * capitals.chance(Some(tag), form, lemma));
        chances
            .reduce(|sum, chance| sum + chance)
            .unwrap_or_else(|| capitals.chance(self.tag(), form, lemma))
    }

    fn cues(&self, output: &Output, guesses: &[Guess]) -> Cues {
        let casing = self.vocabulary.spelling.casing;
        let folded = casing.fold(&output.text);
        let (uses, rule) = (
            self.lexicon.patterns().lemma(&folded),
            self.lexicon.patterns().rule(&self.folded, &folded),
        );
        let known = f32::from(!uses.is_empty());
        let is_lemma = |lemma: &str| casing.fold(lemma) == folded;
        let occurrences = |only_own: bool| {
            self.lemmas()
                .filter(|(_, lemma)| !only_own || is_lemma(lemma))
                .map(|(reading, _)| reading.count)
                .sum::<u32>() as f32
        };
        let (_, cut, added) = split_stem(&self.folded, &folded);
        let spellings = self.lexicon.capitals.spellings(&folded);
        let guess = guesses
            .iter()
            .find(|guess| (guess.cut, guess.added) == (cut, added));
        let lemma_votes: f32 = self
            .lexicon
            .rhyming_lemmas
            .of(&folded)
            .map(|rhyme| rhyme.vote() * self.chance(rhyme.word.tag))
            .sum();
        Cues::from([
            (Cue::Decoder, output.log_probability),
            (Cue::Known, known),
            (
                Cue::KnownSpelling,
                spellings
                    .filter(|(spelling, ..)| *spelling == output.text)
                    .map(|(_, tag, share)| self.chance(tag) * share)
                    .sum::<f32>()
                    .min(1.0),
            ),
            (Cue::Shape, self.shape_chance(Shape::of(&output.text)).ln()),
            (
                Cue::KnownWithTag,
                uses.iter()
                    .map(|&(tag, _)| self.chance(tag))
                    .sum::<f32>()
                    .min(1.0),
            ),
            (
                Cue::KnownLength,
                known * (folded.chars().count() as f32 / 4.0).ln(),
            ),
            (Cue::Own, occurrences(true) / occurrences(false).max(1.0)),
            (Cue::OwnWithTag, self.own_with_tag(is_lemma)),
            (
                Cue::Rule,
                rule.iter()
                    .map(|&(tag, forms)| self.chance(tag) * forms as f32)
                    .sum::<f32>()
                    .ln_1p(),
            ),
            (Cue::NoRule, f32::from(rule.is_empty())),
            (Cue::Rhyme, guess.map_or(0.0, |guess| guess.share)),
            (
                Cue::RhymeLength,
                guess.map_or(0.0, |guess| guess.length / 3.0),
            ),
            (Cue::LemmaRhyme, lemma_votes.ln_1p() / 3.0),
            (Cue::Unchanged, f32::from(folded == self.folded)),
            (Cue::Cut, cut.chars().count() as f32 / 4.0),
            (
                Cue::Inflected,
                f32::from(
                    uses.is_empty()
                        && self
                            .lexicon
                            .readings(&folded)
                            .iter()
                            .any(|reading| reading.lemma.is_some()),
                ),
            ),
        ])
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
