//! The 2018 paper's recipe and contexts, and what the thesis proposes next.

use super::*;
use crate::model::{Context, EncoderConfig};
use crate::predict::Lemmatizer;

fn lematus(epochs: usize) -> Recipe {
    Recipe {
        learning_rate: 1.0,
        dropout: 0.0,
        batch: 12,
        ..toy::recipe(Preset::Lematus, epochs)
    }
}

#[test]
fn lematus_learns_and_its_file_holds_normalised_weights() {
    let corpus = toy::corpus(6);
    let recipe = Recipe {
        patience: 0,
        check_every: 1000,
        ..lematus(300)
    };
    let trained = toy::finish(toy::trainer(recipe, corpus.clone()));
    assert!(trained.weights.keys().all(|name| !name.ends_with(".gain")));
    let model =
        Lemmatizer::from_bytes(&trained.to_bytes(Precision::Float32), &Device::flex()).unwrap();
    let scores = block_on(evaluate(&model, &corpus.train, Protocol::Ud)).unwrap();
    assert!(
        scores.lemma > Some(90.0) && scores.upos.is_none(),
        "{scores:?}"
    );
}

#[test]
fn lematus_checks_dev_accuracy_every_second_epoch_after_its_burn_in() {
    let (mut trainer, mut checked) = (toy::trainer(lematus(15), toy::corpus(4)), Vec::new());
    let gradients = whole_batch(&trainer);
    assert!(moves(&gradients, "encoder.lower.leftward.state.gain"));
    while !trainer.is_finished() {
        let report = block_on(trainer.step()).unwrap();
        checked.extend(
            report
                .filter(|report| report.dev_accuracy.is_some())
                .map(|report| report.epoch),
        );
    }
    // The last epoch is always checked, since it could be the best.
    assert_eq!(checked, [10, 12, 14, 15]);
}

#[test]
fn a_saved_model_reads_words_and_subwords_as_it_was_trained_to() {
    for context in ["words", "bpe"] {
        let (mut recipe, corpus) = (lematus(1), toy::corpus(12));
        let (EncoderConfig::Window(window), Ok(Context { units, reach })) =
            (&mut recipe.model.encoder, context.parse())
        else {
            unreachable!()
        };
        (window.units, window.context) = (units, reach);
        let trained = toy::finish(toy::trainer(recipe, corpus.clone()));
        let loaded =
            Lemmatizer::from_bytes(&trained.to_bytes(Precision::Float32), &Device::flex()).unwrap();
        let options = Options {
            attention: true,
            ..Options::default()
        };
        let [before, after] = [&trained, &loaded]
            .map(|model| block_on(model.analyze(&[corpus.train[0].forms()], &options)).unwrap());
        assert_eq!(before, after);
        let source = &after[0][0].traces[0].source;
        let is_unit =
            |label: &String| label.chars().count() > 1 && loaded.vocabulary.units.contains(label);
        assert!(source.iter().any(is_unit), "{context}: {source:?}");
    }
}

#[test]
fn pretraining_teaches_the_lemma_decoder_to_copy() {
    let corpus = toy::corpus(6);
    let recipe = Recipe {
        pretrain: 99,
        dropout: 0.0,
        batch: 12,
        cool_down: 0.5,
        patience: 0,
        ..toy::recipe(Preset::Thesis, 100)
    };
    let mut trainer = toy::trainer(recipe, corpus.clone());
    assert!(!moves(&whole_batch(&trainer), "pos"));
    while trainer.epochs_done() < 99.0 {
        assert!(
            block_on(trainer.step())
                .unwrap()
                .is_none_or(|report| report.dev_loss.is_none())
        );
    }
    assert!(moves(&whole_batch(&trainer), "pos"));
    let model = block_on(trainer.finish()).unwrap();
    let mut copies = corpus.train;
    for word in copies.iter_mut().flat_map(|sentence| &mut sentence.words) {
        word.lemma = Some(word.form.clone());
    }
    let scores = block_on(evaluate(&model, &copies, Protocol::Ud)).unwrap();
    assert!(scores.lemma > Some(90.0), "{scores:?}");
}
