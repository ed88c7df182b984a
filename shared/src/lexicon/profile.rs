//! What the lexicon tells the sentence encoder about a form.

use super::relatives::Relative;
use super::rhymes::Rhyme;
use crate::text::Shape;

/// Votes that go to no tag, so that a few short rhymes count for little.
const ABSTENTIONS: f32 = 10.0;

/// The form's shape, and five numbers for each tag: how often the form had it in any case and in
/// this one, how well a rule leads to a known lemma with it, how much of the form such a lemma
/// spells, and how many of the form's rhymes have it.
pub struct Profile {
    shape: Shape,
    /// The first two numbers, `[2, tags]`.
    counts: Vec<u32>,
    /// The other three, `[3, tags]`.
    guesses: Vec<f32>,
}

impl Profile {
    /// The number of values that [`write`](Self::write) adds.
    pub fn width(tags: usize) -> usize {
        5 * tags + 2 + Shape::COUNT
    }

    pub(super) fn new<'a>(
        form: &str,
        shape: Shape,
        counts: Vec<u32>,
        relatives: &[Relative],
        rhymes: impl Iterator<Item = Rhyme<'a>>,
    ) -> Self {
        let (tags, form_length) = (counts.len() / 2, form.chars().count() as f32);
        let mut guesses = vec![0.0_f32; 3 * tags];
        let (by_rule, rest) = guesses.split_at_mut(tags);
        let (by_stem, by_rhyme) = rest.split_at_mut(tags);
        for Relative {
            lemma,
            tag,
            support,
        } in relatives
        {
            let Some(tag) = *tag else { continue };
            // A short lemma is more often a coincidence.
            let length = lemma.chars().count() as f32;
            let weight = (length / 5.0).min(1.0);
            by_rule[tag] = by_rule[tag].max(weight * *support as f32 / (*support as f32 + 1.0));
            if form.starts_with(lemma) {
                by_stem[tag] = by_stem[tag].max(weight * length / form_length);
            }
        }
        // Votes are whole numbers, so their sum is exact in any order.
        let mut votes = ABSTENTIONS;
        rhymes.for_each(|rhyme| {
            if let Some(tag) = rhyme.word.tag {
                by_rhyme[tag] += rhyme.vote();
                votes += rhyme.vote();
            }
        });
        by_rhyme.iter_mut().for_each(|share| *share /= votes);
        Self {
            shape,
            counts,
            guesses,
        }
    }

    /// The encoder's input. A training word leaves its own occurrence out, so that rare words look
    /// unseen, as they will in use.
    pub fn write(&self, own_tag: Option<usize>, input: &mut Vec<f32>) {
        let (any_case, this_case) = self.counts.split_at(self.counts.len() / 2);
        for counts in [any_case, this_case] {
            let start = input.len();
            input.extend(counts.iter().map(|&count| count as f32));
            let shares = &mut input[start..];
            if let Some(tag) = own_tag {
                shares[tag] = counts[tag].saturating_sub(1) as f32;
            }
            let total: f32 = shares.iter().sum();
            if total > 0.0 {
                (shares.iter_mut()).for_each(|share| *share = (*share / (total + 0.5)).sqrt());
            }
            input.push(f32::from(total == 0.0));
        }
        input.extend(&self.guesses);
        input.extend((0..Shape::COUNT).map(|shape| f32::from(shape == self.shape as usize)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_seen_once_looks_unseen_in_training() {
        let relative = Relative {
            lemma: "owl",
            tag: Some(0),
            support: 3,
        };
        let profile = Profile::new(
            "owls",
            Shape::Title,
            vec![1, 0],
            &[relative],
            std::iter::empty(),
        );
        let percentages = |own| {
            let mut input = Vec::new();
            profile.write(own, &mut input);
            input
                .iter()
                .map(|value| (value * 100.0).round() as u8)
                .collect::<Vec<_>>()
        };
        // sqrt(1 / 1.5) = 0.82; 0.6 · 3/4 = 0.45 by the rule, and also by the stem.
        assert_eq!(percentages(None), [82, 0, 0, 100, 45, 45, 0, 0, 100, 0, 0]);
        assert_eq!(
            percentages(Some(0)),
            [0, 100, 0, 100, 45, 45, 0, 0, 100, 0, 0]
        );
    }
}
