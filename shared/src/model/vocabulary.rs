//! The characters, tags and features that a network has weights for.

use serde::{Deserialize, Serialize};

use crate::text::{Alphabet, Spelling};

/// What a corpus contributes to the shape of a network.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary {
    pub spelling: Spelling,
    pub alphabet: Alphabet,
    /// The forms that have an embedding of their own: in lowercase, and sorted.
    pub common: Vec<String>,
    /// Sorted.
    pub tags: Vec<String>,
    /// Each `Name=Value`, in the order in which CoNLL-U writes them.
    pub features: Vec<String>,
}

impl Vocabulary {
    /// The index of a tag.
    pub fn tag(&self, tag: &str) -> Option<usize> {
        self.tags
            .binary_search_by(|known| known.as_str().cmp(tag))
            .ok()
    }

    /// The row of a form's embedding, or 0 for all those that have none.
    pub fn common_form(&self, form: &str) -> usize {
        self.common
            .binary_search(&self.spelling.casing.fold(form))
            .map_or(0, |index| index + 1)
    }

    /// The FEATS column, from a probability for each feature: each name that is more likely
    /// present than not, with its likeliest value.
    pub fn spell_features(&self, probabilities: &[f32]) -> String {
        let (mut column, mut rest) = (String::new(), probabilities);
        for values in self
            .features
            .chunk_by(|left, right| feature_name(left) == feature_name(right))
        {
            let own;
            (own, rest) = rest.split_at(values.len());
            if own.iter().sum::<f32>() > 0.5 {
                column.push_str(if column.is_empty() { "" } else { "|" });
                column.push_str(&values[likeliest(own)]);
            }
        }
        if column.is_empty() {
            "_".into()
        } else {
            column
        }
    }
}

/// The index of the highest probability.
pub fn likeliest(probabilities: &[f32]) -> usize {
    (0..probabilities.len())
        .rev()
        .max_by(|&left, &right| probabilities[left].total_cmp(&probabilities[right]))
        .unwrap_or(0)
}

/// `Case` of `Case=Nom`.
pub fn feature_name(feature: &str) -> &str {
    feature.split_once('=').map_or(feature, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_gets_one_value_or_none() {
        let features = ["Case=Acc", "Case=Nom", "Number=Plur", "Poss=Yes"]
            .map(String::from)
            .into();
        let vocabulary = Vocabulary {
            features,
            ..Vocabulary::default()
        };
        assert_eq!(
            vocabulary.spell_features(&[0.3, 0.4, 0.2, 0.9]),
            "Case=Nom|Poss=Yes"
        );
        assert_eq!(vocabulary.spell_features(&[0.1, 0.1, 0.2, 0.4]), "_");
    }
}
