//! What the lexicon tells the sentence encoder about a form.

use super::relatives::Relative;

/// Three numbers for each tag: how often the form had it, how well a rule leads to a known lemma
/// with it, and how much of the form such a lemma spells.
pub struct Profile {
    counts: Vec<u32>,
    by_rule: Vec<f32>,
    by_stem: Vec<f32>,
}

impl Profile {
    /// The number of [`values`](Self::values).
    pub fn width(tags: usize) -> usize {
        3 * tags + 1
    }

    pub(super) fn new(form: &str, counts: Vec<u32>, relatives: &[Relative]) -> Self {
        let [mut by_rule, mut by_stem] = [(); 2].map(|()| vec![0.0_f32; counts.len()]);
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
                by_stem[tag] = by_stem[tag].max(weight * length / form.chars().count() as f32);
            }
        }
        Self {
            counts,
            by_rule,
            by_stem,
        }
    }

    /// The encoder's input, which ends in whether the form is unseen. A training word leaves its
    /// own occurrence out, so that rare words look unseen, as they will in use.
    pub fn values(&self, own_tag: Option<usize>) -> impl Iterator<Item = f32> {
        let counts =
            self.counts.iter().enumerate().map(move |(tag, count)| {
                count.saturating_sub(u32::from(own_tag == Some(tag))) as f32
            });
        let total: f32 = counts.clone().sum();
        let shares = counts.map(move |count| (count / (total + 0.5)).sqrt());
        shares
            .chain(self.by_rule.iter().chain(&self.by_stem).copied())
            .chain([f32::from(total == 0.0)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_seen_once_looks_unseen_in_training() {
        let profile = Profile::new(
            "owls",
            vec![0, 1],
            &[Relative {
                lemma: "owl".into(),
                tag: Some(1),
                support: 3,
            }],
        );
        let rounded = |own| {
            profile
                .values(own)
                .map(|value| (value * 100.0).round())
                .collect::<Vec<_>>()
        };
        // sqrt(1 / 1.5) = 0.82; 0.6 · 3/4 = 0.45 by the rule, and also by the stem.
        assert_eq!(rounded(None), [0.0, 82.0, 0.0, 45.0, 0.0, 45.0, 0.0]);
        assert_eq!(rounded(Some(1)), [0.0, 0.0, 0.0, 45.0, 0.0, 45.0, 100.0]);
    }
}
