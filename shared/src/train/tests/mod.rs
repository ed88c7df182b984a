//! Training as a whole, on a made-up language.

use burn::tensor::{Device, Tensor};
use pollster::block_on;

use super::toy::{self, PRESETS};
use super::*;
use crate::bundle::{Info, Precision};
use crate::corpus::{Protocol, Sentence, Word};
use crate::evaluate::evaluate;
use crate::model::Preset;
use crate::model::weights::Weights;
use crate::predict::{Options, Task};

#[cfg(feature = "wgpu")]
mod gpu;
mod papers;

fn values(tensor: &Tensor<2>) -> Vec<f32> {
    tensor.to_data().try_into_vec().unwrap()
}

fn moves(gradients: &Weights, scope: &str) -> bool {
    gradients.iter().any(|(name, gradient)| {
        name.starts_with(scope) && values(gradient).iter().any(|&value| value != 0.0)
    })
}

fn whole_batch(trainer: &Trainer) -> Weights {
    trainer.gradients(&trainer.course.excerpts()).1
}

#[test]
fn the_default_model_inflects_unseen_words_by_their_context() {
    let model = toy::train(Preset::Default, 12, toy::corpus(120));
    let scores = block_on(evaluate(&model, &toy::sentences(60, 3), Protocol::Ud)).unwrap();
    assert!(
        scores.unseen.words > 100 && scores.unseen.lookup == Some(0.0),
        "{scores:?}"
    );
    assert!(
        scores.unseen.lemma > Some(95.0) && scores.upos > Some(97.0) && scores.feats > Some(97.0),
        "{scores:?}"
    );
}

#[test]
fn the_thesis_model_learns_all_three_tasks() {
    let corpus = toy::corpus(6);
    let recipe = Recipe {
        dropout: 0.0,
        batch: 12,
        cool_down: 0.5,
        patience: 0,
        check_every: 200,
        ..toy::recipe(Preset::Thesis, 100)
    };
    let model = toy::finish(toy::trainer(recipe, corpus.clone()));
    let scores = block_on(evaluate(&model, &corpus.train, Protocol::Ud)).unwrap();
    assert!(
        [scores.lemma, scores.upos, scores.autoencode]
            .iter()
            .all(|&score| score > Some(90.0)),
        "{scores:?}"
    );
}

/// Watson's code took the gradient of the lemma loss alone.
#[test]
fn each_tasks_loss_moves_the_encoder_in_joint_training() {
    for preset in PRESETS {
        let gradients = |weights| {
            whole_batch(&toy::trainer(
                Recipe {
                    schedule: Schedule::Weighted(weights),
                    ..toy::recipe(preset, 1)
                },
                toy::corpus(12),
            ))
        };
        assert!(!moves(&gradients([0.0; 3]), "encoder"));
        for alone in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] {
            assert!(moves(&gradients(alone), "encoder"), "{preset} {alone:?}");
        }
        let joint = whole_batch(&toy::trainer(
            Recipe {
                schedule: Schedule::Joint(0.5),
                ..toy::recipe(preset, 1)
            },
            toy::corpus(12),
        ));
        for (name, weighted) in gradients([0.5, 0.25, 0.25]) {
            assert_eq!(values(&joint[&name]), values(&weighted), "{preset} {name}");
        }
    }
}

#[test]
fn each_tasks_loss_moves_the_encoder_in_alternating_training() {
    for preset in PRESETS {
        let mut seen = std::collections::BTreeSet::new();
        for seed in 0..16 {
            let gradients = whole_batch(&toy::trainer(
                Recipe {
                    seed,
                    schedule: Schedule::Alternate([1.0; 3]),
                    ..toy::recipe(preset, 1)
                },
                toy::corpus(12),
            ));
            let heads: Vec<&str> = ["lemma", "autoencode", "pos"]
                .into_iter()
                .filter(|head| moves(&gradients, head))
                .collect();
            assert!(
                heads.len() == 1 && moves(&gradients, "encoder"),
                "{preset} {heads:?}"
            );
            seen.insert(heads[0]);
        }
        assert_eq!(seen.len(), 3);
    }
}

#[test]
fn any_subset_of_tasks_trains_and_predicts_just_those() {
    for (preset, subset) in PRESETS
        .into_iter()
        .flat_map(|preset| (1..8).map(move |subset| (preset, subset)))
    {
        let mut recipe = toy::recipe(preset, 1);
        recipe
            .model
            .tasks
            .retain(|&task| subset >> task as usize & 1 == 1);
        let tasks = recipe.model.tasks.clone();
        let model = toy::finish(toy::trainer(recipe, toy::corpus(8)));
        let analysis = block_on(model.analyze(
            &[vec!["mires"]],
            &Options {
                attention: true,
                ..Options::default()
            },
        ))
        .unwrap()
        .remove(0)
        .remove(0);
        assert_eq!(
            analysis
                .traces
                .iter()
                .map(|trace| trace.task)
                .collect::<Vec<_>>(),
            tasks
        );
        let given =
            [analysis.lemma, analysis.autoencoding, analysis.upos].map(|output| output.is_some());
        assert_eq!(
            given,
            [Task::Lemma, Task::Autoencode, Task::Pos].map(|task| tasks.contains(&task))
        );
    }
}

#[test]
fn one_seed_gives_one_model_on_any_number_of_threads() {
    for preset in PRESETS {
        let bytes = |seed, threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| {
                toy::finish(toy::trainer(
                    Recipe {
                        seed,
                        ..toy::recipe(preset, 2)
                    },
                    toy::corpus(20),
                ))
                .to_bytes(Precision::Float32)
            })
        };
        assert!(bytes(1, 1) == bytes(1, 3), "{preset}");
        assert!(bytes(1, 1) != bytes(2, 1), "{preset}");
    }
}

#[test]
fn a_resumed_run_ends_with_the_same_model() {
    for preset in PRESETS {
        let start = |seed| {
            toy::trainer(
                Recipe {
                    seed,
                    check_every: 1,
                    ..toy::recipe(preset, 3)
                },
                toy::corpus(20),
            )
        };
        let mut interrupted = start(1);
        while block_on(interrupted.step()).unwrap().is_none() {}
        let mut resumed = start(1);
        resumed.resume(&interrupted.checkpoint()).unwrap();
        assert!(
            toy::finish(resumed).to_bytes(Precision::Float32)
                == toy::finish(start(1)).to_bytes(Precision::Float32),
            "{preset}"
        );
        assert!(matches!(
            start(2).resume(&interrupted.checkpoint()),
            Err(TrainError::OtherRun)
        ));
    }
}

#[test]
fn early_stopping_keeps_the_epoch_with_the_lowest_dev_loss() {
    // Dev contradicts training, so its loss soon rises.
    let mut corpus = toy::corpus(12);
    corpus
        .dev
        .iter_mut()
        .flatten()
        .flat_map(|sentence| &mut sentence.words)
        .for_each(|word| word.lemma = Some("NOUN".into()));
    let mut trainer = toy::trainer(
        Recipe {
            check_every: 1,
            patience: 2,
            ..toy::recipe(Preset::Thesis, 100)
        },
        corpus.clone(),
    );
    let mut losses = Vec::new();
    while !trainer.is_finished() {
        losses.extend(
            block_on(trainer.step())
                .unwrap()
                .and_then(|report| report.dev_loss),
        );
    }
    let best = losses.len() - 2;
    assert!(
        losses.len() < 100 && losses.iter().all(|&loss| loss >= losses[best - 1]),
        "{losses:?}"
    );
    let (stopped, shorter) = (
        block_on(trainer.finish()).unwrap(),
        toy::train(Preset::Thesis, best, corpus),
    );
    assert_eq!(stopped.info().epochs, best);
    assert!(
        stopped
            .weights
            .iter()
            .all(|(name, weight)| values(weight) == values(&shorter.weights[name]))
    );
}

#[test]
fn held_out_words_join_the_lexicon_afterwards() {
    let corpus = Corpus {
        dev: None,
        ..toy::corpus(40)
    };
    let trainer = toy::trainer(toy::recipe(Preset::Default, 1), corpus.clone());
    let (held_out, before) = (trainer.dev_words(), trainer.model().lexicon().len());
    let model = toy::finish(trainer);
    assert!(held_out > 0 && model.lexicon().len() > before && model.info().dev.is_some());
    assert_eq!(
        block_on(evaluate(&model, &corpus.train, Protocol::Ud))
            .unwrap()
            .unseen
            .words,
        0
    );
}

#[test]
fn unannotated_rows_change_nothing_in_the_network() {
    let done = Corpus {
        dev: None,
        ..toy::corpus(40)
    };
    let mut half_done = done.clone();
    half_done.train.splice(
        0..0,
        vec![
            Sentence::from_words(vec![Word {
                form: "tomes".into(),
                ..Word::default()
            }]);
            100
        ],
    );
    assert_eq!(done.size(), half_done.size());
    let [done, half_done] = [done, half_done].map(|corpus| toy::train(Preset::Default, 1, corpus));
    assert!(
        done.weights
            .iter()
            .all(|(name, weight)| values(weight) == values(&half_done.weights[name]))
    );
}

#[test]
fn gold_in_nfd_scores_as_gold_in_nfc() {
    let mut corpus = toy::corpus(20);
    corpus.word_list.push(Word {
        upos: None,
        ..toy::word("cafés", "café", "")
    });
    let gold = [Sentence::from_words(vec![toy::word(
        "cafe\u{301}s",
        "cafe\u{301}",
        "NOUN",
    )])];
    let scores = block_on(evaluate(
        &toy::train(Preset::Default, 1, corpus),
        &gold,
        Protocol::Ud,
    ))
    .unwrap();
    assert_eq!(
        (scores.seen.lemma, scores.lookup),
        (Some(100.0), Some(100.0))
    );
}

#[test]
fn a_list_of_words_without_tags_trains() {
    let words = toy::sentences(20, 1)
        .into_iter()
        .flat_map(|sentence| sentence.words);
    let train = words
        .map(|word| {
            Sentence::from_words(vec![Word {
                upos: None,
                feats: None,
                ..word
            }])
        })
        .collect();
    let model = toy::train(
        Preset::Default,
        1,
        Corpus {
            train,
            ..Corpus::default()
        },
    );
    let analysis = block_on(model.analyze(&[vec!["la"]], &Options::default()))
        .unwrap()
        .remove(0)
        .remove(0);
    assert_eq!(
        (analysis.lemma.as_deref(), analysis.upos),
        (Some("le"), None)
    );
}

#[test]
fn a_model_of_a_word_list_ignores_the_context_that_it_never_saw() {
    let words = toy::sentences(20, 1)
        .into_iter()
        .flat_map(|sentence| sentence.words);
    let train: Vec<_> = words.map(|word| Sentence::from_words(vec![word])).collect();
    for preset in PRESETS {
        let model = toy::train(
            preset,
            1,
            Corpus {
                train: train.clone(),
                ..Corpus::default()
            },
        );
        let analyses = block_on(model.analyze(
            &[vec!["nu", "mires", "la"], vec!["mires"]],
            &Options {
                attention: true,
                ..Options::default()
            },
        ))
        .unwrap();
        assert!((analyses[0][1].confidence - analyses[1][0].confidence).abs() < 1e-4);
        assert_eq!(
            analyses[0][1].traces[2].source,
            analyses[1][0].traces[2].source
        );
    }
}

#[test]
fn a_corpus_with_no_annotation_is_refused() {
    let train = vec![Sentence::from_words(vec![Word {
        form: "la".into(),
        ..Word::default()
    }])];
    let trainer = Trainer::new(
        toy::recipe(Preset::Default, 1),
        Info::default(),
        Corpus {
            train,
            ..Corpus::default()
        },
        &Device::flex(),
    );
    assert!(matches!(trainer, Err(TrainError::NothingToLearn)));
}
