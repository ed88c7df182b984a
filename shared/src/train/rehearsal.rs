//! A few steps on a device before a long run, to see that it computes what the CPU does.

use burn::tensor::Device;

use super::{Corpus, Recipe, TrainError, Trainer};
use crate::bundle::Info;
use crate::corpus::{Sentence, Word};
use crate::model::Preset;

const WORDS: [[&str; 3]; 5] = [
    ["Two", "two", "NUM"],
    ["geese", "goose", "NOUN"],
    ["were", "be", "AUX"],
    ["chasing", "chase", "VERB"],
    ["flies", "fly", "NOUN"],
];
const STEPS: usize = 3;
/// How far a loss may be from the CPU's, as a share of it. Adam's first steps magnify rounding.
const TOLERANCE: f32 = 0.005;

/// Trains the recipe's network on one sentence, on the device and on the CPU, and compares the
/// losses. A faulty driver can compute wrong numbers and report no error.
pub async fn rehearse(recipe: &Recipe, device: &Device) -> Result<(), TrainError> {
    let expected = losses(recipe, &Device::flex()).await?;
    let is_close =
        |(actual, expected): (&f32, f32)| (actual - expected).abs() <= TOLERANCE * expected;
    match losses(recipe, device).await {
        Ok(actual) if actual.iter().zip(expected).all(is_close) => Ok(()),
        Ok(_) | Err(TrainError::Diverged(_)) => Err(TrainError::Miscalculation),
        Err(error) => Err(error),
    }
}

async fn losses(recipe: &Recipe, device: &Device) -> Result<Vec<f32>, TrainError> {
    // The rate is high from the first step, so that a wrong gradient shows in the next loss.
    let recipe = Recipe {
        epochs: STEPS,
        check_every: STEPS,
        warm_up: 0.0,
        cool_down: 0.0,
        decoder_steps: [1.0; 2],
        bayesian_dropout: recipe.bayesian_dropout,
        model: recipe.model.clone(),
        ..Recipe::preset(Preset::Default, 0)
    };
    let words = WORDS.map(|[form, lemma, upos]| Word {
        form: form.into(),
        lemma: Some(lemma.into()),
        upos: Some(upos.into()),
        ..Word::default()
    });
    let corpus = Corpus {
        train: vec![Sentence::from_words(words.into())],
        dev: Some(Vec::new()),
        word_list: Vec::new(),
    };
    let (mut trainer, mut losses) = (
        Trainer::new(recipe, Info::default(), corpus, device)?,
        Vec::new(),
    );
    while !trainer.is_finished() {
        losses.extend(trainer.step().await?.map(|report| report.loss));
    }
    Ok(losses)
}
