//! The parts of an analysis that get a column.

use std::borrow::Cow;

use crate::predict::Analysis;

/// A predicted column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Lemma,
    Upos,
    Feats,
    Confidence,
    Known,
    Alternatives,
}

impl Field {
    /// The fields that the model behind `sample` fills, in the order of a new table.
    pub fn predicted_in(sample: &Analysis, has_alternatives: bool) -> Vec<Self> {
        [
            (Self::Lemma, sample.lemma.is_some()),
            (Self::Upos, sample.upos.is_some()),
            (Self::Feats, sample.feats.is_some()),
            (Self::Confidence, true),
            (Self::Known, true),
            (Self::Alternatives, has_alternatives),
        ]
        .into_iter()
        .filter_map(|(field, is_predicted)| is_predicted.then_some(field))
        .collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Lemma => "lemma",
            Self::Upos => "upos",
            Self::Feats => "feats",
            Self::Confidence => "confidence",
            Self::Known => "known",
            Self::Alternatives => "alternatives",
        }
    }

    pub fn value(self, analysis: &Analysis) -> Cow<'_, str> {
        match self {
            Self::Lemma => analysis.lemma.as_deref().unwrap_or_default().into(),
            Self::Upos => analysis.upos.as_deref().unwrap_or_default().into(),
            Self::Feats => analysis.feats.as_deref().unwrap_or_default().into(),
            Self::Confidence => format!("{:.2}", analysis.confidence).into(),
            Self::Known => if analysis.known { "yes" } else { "no" }.into(),
            Self::Alternatives => analysis
                .alternatives
                .iter()
                .map(|other| format!("{}:{:.2}", other.lemma, other.confidence))
                .collect::<Vec<_>>()
                .join("|")
                .into(),
        }
    }
}
