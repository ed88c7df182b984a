//! What the lexicon has to say about one word and its possible lemmas.

use std::sync::OnceLock;

use super::beam::Goal;
use super::ranker::{Ballot, Cue};
pub(crate) use crate::lexicon::Guess;
use crate::lexicon::{Lexicon, Reading, Relative};

use crate::model::vocabulary::{Vocabulary, likeliest};

/// The share of a form's occurrences under one tag that settles its lemma. It is short of all of
/// them, or one slip of an annotator would send every *the* to the decoder.
const SETTLED: f32 = 0.97;

/// How many of a form's relatives the search follows.
const RELATIVES: usize = 5;

/// How many of its rhymes' guesses the search follows, and the share of votes that one needs.
const GUESSES: usize = 3;
const MIN_SHARE: f32 = 0.05;

/// A word to lemmatize.
pub struct Query<'a> {
    pub form: &'a str,
    pub folded: String,
    /// The tagger's probability of each tag. Empty without a tagger.
    tags: &'a [f32],
    readings: &'a [Reading],
    guesses: OnceLock<Vec<Guess<'a>>>,
    pub lexicon: &'a Lexicon,
    pub vocabulary: &'a Vocabulary,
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
            guesses: OnceLock::new(),
            folded,
            tags,
            lexicon,
            vocabulary,
        }
    }

    pub fn is_known(&self) -> bool {
        !self.readings.is_empty()
    }

    /// The predicted tag.
    pub fn tag(&self) -> Option<usize> {
        (!self.tags.is_empty()).then(|| likeliest(self.tags))
    }

    /// The probability that the word has a tag. A missing tag fits any word.
    pub fn chance(&self, tag: Option<usize>) -> f32 {
        tag.and_then(|tag| self.tags.get(tag))
            .copied()
            .unwrap_or(1.0)
    }

    /// The form's entries that have a lemma.
    pub fn lemmas(&self) -> impl Iterator<Item = (&'a Reading, &'a str)> + Clone + use<'a> {
        self.readings
            .iter()
            .filter_map(|reading| Some((reading, reading.lemma.as_deref()?)))
    }

    /// The lemma that training gave the form under the predicted tag, if there is just one. A form
    /// seen only with other capitals counts too, unless its capitals are all that is in question:
    /// the decoder judges those better.
    pub fn settled(&self) -> Option<Ballot> {
        let (tag, casing) = (self.tag(), self.vocabulary.spelling.casing);
        let fitting = self.lemmas().filter(|(reading, _)| reading.fits(tag));
        let is_recased = !fitting
            .clone()
            .any(|(reading, _)| reading.form == self.form);
        let fitting = fitting.filter(|(reading, _)| is_recased || reading.form == self.form);
        let (_, lemma) = fitting.clone().max_by_key(|(reading, _)| reading.count)?;
        let count: u32 = fitting
            .clone()
            .filter(|&(_, own)| own == lemma)
            .map(|(reading, _)| reading.count)
            .sum();
        let total: u32 = fitting.map(|(reading, _)| reading.count).sum();
        let is_settled = count as f32 >= SETTLED * total as f32;
        (is_settled && !(is_recased && casing.fold(lemma) == self.folded)).then(|| {
            let cues = [
                (Cue::Lexicon, 1.0),
                (Cue::LexiconRecased, f32::from(is_recased)),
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
    pub fn own_with_tag(&self, is_lemma: impl Fn(&str) -> bool) -> f32 {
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
    pub fn guesses(&self) -> &[Guess<'a>] {
        (self.guesses).get_or_init(|| self.lexicon.guesses(&self.folded, |tag| self.chance(tag)))
    }

    /// A search with no help from the lexicon but its lengths.
    pub fn unguided_goal(&self) -> Goal {
        Goal {
            max_length: self.max_length(),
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
            .flat_map(|relative| self.lexicon.spellings(relative.lemma))
            .map(String::as_str);
        let mut guides: Vec<String> = self
            .lemmas()
            .map(|(_, lemma)| lemma)
            .chain(related)
            .chain([self.form])
            .map(String::from)
            .collect();
        for Guess { cut, added, .. } in self
            .guesses()
            .iter()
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
}
