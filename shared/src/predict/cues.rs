//! What can be said for each of the decoder's outputs.

use super::beam::Output;
use super::edits::Opinion;
use super::query::Query;
use super::ranker::{Ballot, Cue, Cues};
use crate::corpus::Protocol;
use crate::lexicon::split_stem;

impl Query<'_> {
    /// The decoder's or the editor's outputs, each with its cues. The decoder's come with the
    /// editor's opinion, if the model has one.
    pub fn ballot(&self, outputs: &[Output], editor: Option<Opinion>) -> Ballot {
        let rest = 1.0
            - outputs
                .iter()
                .map(|output| output.log_probability.exp())
                .sum::<f32>();

        let neither = [
            (Cue::Neither, 1.0),
            (Cue::NeitherRest, (rest.max(0.0) + 1e-3).ln()),
            (Cue::NeitherUnseen, f32::from(!self.is_known())),
            (Cue::NeitherTag, self.chance(self.tag()).ln()),
        ];
        Ballot {
            candidates: outputs
                .iter()
                .map(|output| {
                    (
                        Protocol::Ud.fold(&output.text).into_owned(),
                        self.cues(output, editor),
                    )
                })
                .collect(),
            neither: neither.into(),
        }
    }

    fn cues(&self, output: &Output, editor: Option<Opinion>) -> Cues {
        let casing = self.vocabulary.spelling.casing;
        let folded = casing.fold(&output.text);
        let uses = self.lexicon.patterns().lemma(&folded);
        let known = f32::from(!uses.is_empty());
        let is_lemma = |lemma: &str| casing.fold(lemma) == folded;
        let occurrences = |only_own: bool| {
            self.lemmas()
                .filter(|(_, lemma)| !only_own || is_lemma(lemma))
                .map(|(reading, _)| reading.count)
                .sum::<u32>() as f32
        };
        let (_, cut, added) = split_stem(&self.folded, &folded);

        let guess = self
            .guesses()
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
            (
                Cue::Editor,
                editor.map_or(0.0, |editor| {
                    editor.log_probability(&output.text) - output.log_probability
                }),
            ),
            (Cue::Known, known),
            (
                Cue::KnownSpelling,
                f32::from(self.lexicon.spellings(&folded).contains(&output.text)),
            ),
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
                Cue::NoRule,
                f32::from(!self.lexicon.patterns().has_rule(&self.folded, &folded)),
            ),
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
