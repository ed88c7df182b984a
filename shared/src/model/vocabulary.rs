//! The characters, tags and features that a network has weights for.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::{Alphabet, Merges, Spelling};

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
    /// What the editor can add to a stem, sorted.
    #[serde(default)]
    pub endings: Vec<String>,
    /// The words or subwords that the window encoder reads as context, sorted.
    #[serde(default)]
    pub units: Vec<String>,
    /// How words are cut into subwords.
    #[serde(default)]
    pub merges: Merges,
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

    /// Which of the features are the values of each name.
    pub fn feature_groups(&self) -> Vec<Range<usize>> {
        let groups =
            (self.features).chunk_by(|left, right| feature_name(left) == feature_name(right));
        let ranges = groups.scan(0, |end, values| {
            *end += values.len();
            Some(*end - values.len()..*end)
        });
        ranges.collect()
    }

    /// The FEATS column, from a probability for each feature: each name that is more likely
    /// present than not, with its likeliest value.
    pub fn spell_features(&self, groups: &[Range<usize>], probabilities: &[f32]) -> String {
        let present = groups.iter().filter_map(|group| {
            let own = &probabilities[group.clone()];
            (own.iter().sum::<f32>() > 0.5)
                .then(|| &self.features[group.start + likeliest(own)][..])
        });
        match present.collect::<Vec<_>>()[..] {
            [] => "_".into(),
            ref features => features.join("|"),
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
            vocabulary.spell_features(&vocabulary.feature_groups(), &[0.3, 0.4, 0.2, 0.9]),
            "Case=Nom|Poss=Yes"
        );
        assert_eq!(
            vocabulary.spell_features(&vocabulary.feature_groups(), &[0.1, 0.1, 0.2, 0.4]),
            "_"
        );
    }
}
