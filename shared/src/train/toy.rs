//! A made-up language and small networks, for tests.
//!
//! After *la*, a stem with *-es* is a noun whose lemma ends in *-e*. After *nu*, the same form is
//! a verb whose lemma is the bare stem. So an unseen word needs copying, an edit and its context.

use burn::tensor::Device;
use pollster::block_on;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Corpus, Recipe, Trainer};
use crate::bundle::Info;
use crate::corpus::{Sentence, Word};
use crate::model::network::Network;
use crate::model::weights::{Initialization, Store};
use crate::model::{EncoderConfig, Preset};
use crate::predict::Lemmatizer;
use crate::random::generator;

pub const PRESETS: [Preset; 2] = [Preset::Default, Preset::Thesis];

pub fn word(form: &str, lemma: &str, upos: &str) -> Word {
    Word {
        form: form.into(),
        lemma: Some(lemma.into()),
        upos: Some(upos.into()),
        ..Word::default()
    }
}

pub fn sentences(count: usize, seed: u64) -> Vec<Sentence> {
    let mut random = generator(&[seed]);
    let mut phrase = || {
        let stem: String = (0..random.random_range(3..7))
            .map(|at| *[b"bdkmrt", b"aiouyo"][at % 2].choose(&mut random).unwrap() as char)
            .collect();
        if random.random_bool(0.5) {
            let noun = word(&format!("{stem}es"), &format!("{stem}e"), "NOUN");
            [
                word("la", "le", "DET"),
                Word {
                    feats: Some("Number=Plur".into()),
                    ..noun
                },
            ]
        } else {
            [
                word("nu", "nu", "PRON"),
                word(&format!("{stem}es"), &stem, "VERB"),
            ]
        }
    };
    (0..count)
        .map(|index| Sentence::from_words((0..=index % 3).flat_map(|_| phrase()).collect()))
        .collect()
}

pub fn corpus(count: usize) -> Corpus {
    Corpus {
        train: sentences(count, 1),
        dev: Some(sentences(count / 4, 2)),
        word_list: Vec::new(),
    }
}

pub fn recipe(preset: Preset, epochs: usize) -> Recipe {
    let mut recipe = Recipe {
        epochs,
        batch: 24,
        shard: 12,
        decoder_steps: [1.0; 2],
        learning_rate: 0.01,
        ..Recipe::preset(preset, 1000)
    };
    match &mut recipe.model.encoder {
        EncoderConfig::Window(window) => {
            (window.embedding, window.hidden, window.context) = (16, 20, 5)
        }
        EncoderConfig::Sentence(sentence) => {
            (sentence.embedding, sentence.hidden, sentence.word_hidden) = (16, 20, 12)
        }
    }
    for decoder in [&mut recipe.model.decoder, &mut recipe.model.auxiliary] {
        (
            decoder.embedding,
            decoder.hidden,
            decoder.attention,
            decoder.output,
        ) = (16, 24, 16, 24);
    }
    recipe
}

pub fn trainer(recipe: Recipe, corpus: Corpus) -> Trainer {
    trainer_on(&Device::flex(), recipe, corpus)
}

/// Nematus's initial weights are too small for layers this narrow: the network would ignore its
/// input, and pass any comparison. So both presets start from scaled ones.
pub fn trainer_on(device: &Device, recipe: Recipe, corpus: Corpus) -> Trainer {
    let random = generator(&[recipe.seed]);
    let mut trainer = Trainer::new(recipe, Info::default(), corpus, device).unwrap();
    let Lemmatizer {
        config, vocabulary, ..
    } = &trainer.model;
    let mut store = Store::New {
        weights: &mut trainer.weights,
        initialization: Initialization::Scaled,
        random,
        device,
    };
    Network::new(&mut store, config, vocabulary).unwrap();
    trainer
}

pub fn finish(mut trainer: Trainer) -> Lemmatizer {
    while !trainer.is_finished() {
        block_on(trainer.step()).unwrap();
    }
    block_on(trainer.finish()).unwrap()
}

pub fn train(preset: Preset, epochs: usize, corpus: Corpus) -> Lemmatizer {
    finish(trainer(recipe(preset, epochs), corpus))
}
