//! The changes of ending that a form's rhymes vote for.

use super::Lexicon;
use super::edit::Edit;

/// A change of ending that some of a form's rhymes vote for.
pub struct Guess<'a> {
    pub cut: &'a str,
    pub added: &'a str,
    pub share: f32,
    /// How far into the stem the best of them agrees, weighted by its tag.
    pub length: f32,
    edit: &'a Edit,
}

impl Lexicon {
    /// What the rhymes of a lowercase form do to their endings, the most popular first. `chance`
    /// is the probability that the form has a tag.
    pub(crate) fn guesses(
        &self,
        folded: &str,
        chance: impl Fn(Option<usize>) -> f32,
    ) -> Vec<Guess<'_>> {
        let mut guesses: Vec<Guess> = Vec::with_capacity(8);
        let rhymes = self.rhyming_forms.of(folded);
        rhymes.filter(|rhyme| rhyme.fits(folded)).for_each(|rhyme| {
            // The root, because the tagger is surer of unseen words than it should be.
            let (edit, trust) = (rhyme.word.edit, chance(rhyme.word.tag).sqrt());
            let share = trust * rhyme.vote();
            let length = trust * (rhyme.shared + 1).saturating_sub(edit.cut_length()) as f32;
            match (guesses.iter_mut()).find(|guess| std::ptr::eq(guess.edit, edit)) {
                Some(guess) => {
                    guess.share += share;
                    guess.length = guess.length.max(length);
                }
                None => guesses.push(Guess {
                    cut: edit.cut(),
                    added: edit.added(),
                    share,
                    length,
                    edit,
                }),
            }
        });
        let votes = guesses.iter().map(|guess| guess.share).sum::<f32>() + 1e-3;
        guesses.iter_mut().for_each(|guess| guess.share /= votes);
        guesses.sort_by(|left, right| right.share.total_cmp(&left.share));
        guesses
    }
}
