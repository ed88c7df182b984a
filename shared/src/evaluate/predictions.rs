//! What a model said about each word, kept so that it can be studied without the model.

use serde::{Deserialize, Serialize};

use super::{Scores, score};
use crate::corpus::{Protocol, Sentence};
use crate::predict::{Lemmatizer, Options, PredictError};

/// A gold word beside the answers of a model and of the lookup baseline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// The number of its sentence, from 0.
    pub sentence: usize,
    /// The word as it was written.
    pub form: String,
    /// The gold lemma.
    pub lemma: Option<String>,
    /// The gold tag.
    pub upos: Option<String>,
    /// The model's lemma.
    pub predicted_lemma: Option<String>,
    /// The model's tag.
    pub predicted_upos: Option<String>,
    /// The model's confidence in its lemma.
    pub confidence: f32,
    /// The form's commonest lemma in training, or else the form.
    pub lookup: String,
    /// How many lemmas the form had in training, if it was seen there.
    pub training_lemmas: Option<usize>,
}

/// The scores, and a prediction for each word behind them, in order.
pub async fn predictions(
    lemmatizer: &Lemmatizer,
    gold: &[Sentence],
    protocol: Protocol,
    options: &Options,
) -> Result<(Scores, Vec<Prediction>), PredictError> {
    let mut predictions = Vec::new();
    let scores = score(
        lemmatizer,
        gold,
        protocol,
        options,
        |sentence, word, analysis, lookup| {
            let form = protocol.fold(&word.form);
            predictions.push(Prediction {
                sentence,
                form: word.form.clone(),
                lemma: (word.lemma.clone()).or_else(|| protocol.gold_lemma(word).map(Into::into)),
                upos: word.upos.clone(),
                predicted_lemma: analysis.lemma.clone(),
                predicted_upos: analysis.upos.clone(),
                confidence: analysis.confidence,
                lookup: lookup.lemma(&form).to_owned(),
                training_lemmas: lookup.lemma_count(&form),
            });
        },
    );
    Ok((scores.await?, predictions))
}
