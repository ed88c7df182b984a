//! Whole networks on a GPU, against the CPU and against their composed forms.
//! With `--nocapture` they print the counts that `docs/gpu.md` gives.

use burn::tensor::Device;
use cubecl::launched::LaunchedKernels;
use pollster::block_on;

use crate::bundle::Precision;
use crate::model::kernels::gpu::testing::{gpu, launches};
use crate::model::{EncoderConfig, Preset, use_fused_kernels};
use crate::predict::{Analysis, Lemmatizer, Options};
use crate::train::toy::{self, PRESETS};
use crate::train::{Recipe, Trainer, rehearse};

const SENTENCE: &str = "The children saw two wugs florpifying the snarbiest Blickets .";
/// What the page asks for.
const PAGE: Options = Options {
    autoencode: false,
    attention: true,
    alternatives: 3,
    markup: false,
};

/// With one shard, the CPU draws the same masks as a GPU.
fn recipe(preset: Preset, epochs: usize) -> Recipe {
    Recipe {
        shard: usize::MAX,
        ..toy::recipe(preset, epochs)
    }
}

fn losses(trainer: &mut Trainer) -> Vec<f32> {
    let mut losses = Vec::new();
    while !trainer.is_finished() {
        losses.extend(block_on(trainer.step()).unwrap().map(|report| report.loss));
    }
    losses
}

fn english(device: &Device) -> Lemmatizer {
    Lemmatizer::from_bytes(include_bytes!("../../../models/en.safetensors"), device).unwrap()
}

fn analyze(model: &Lemmatizer, text: &str, options: &Options) -> Vec<Analysis> {
    block_on(model.analyze(&[text.split(' ').collect()], options))
        .unwrap()
        .remove(0)
}

#[track_caller]
fn assert_same_analyses(models: [&Lemmatizer; 2], text: &str) {
    let [actual, expected] = models.map(|model| analyze(model, text, &PAGE));
    for (actual, expected) in actual.iter().zip(&expected) {
        let [words, expected_words] = [actual, expected].map(|word| {
            let outputs = Vec::from_iter(word.traces.iter().map(|trace| &trace.output));
            (&word.lemma, &word.upos, &word.feats, outputs)
        });
        assert_eq!(words, expected_words);
        assert!(
            (actual.confidence - expected.confidence).abs() < 1e-4,
            "{words:?}"
        );
        let attention = |word: &Analysis| {
            let steps = word.traces.iter().flat_map(|trace| &trace.steps);
            Vec::from_iter(steps.flat_map(|step| step.attention.clone()))
        };
        let mut pairs = attention(actual).into_iter().zip(attention(expected));
        assert!(pairs.all(|(one, other)| (one - other).abs() < 1e-4));
    }
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn every_weight_gets_the_cpus_gradient() {
    let gpu = gpu();
    // The last decoder is too wide for the kernel that takes all its steps at once.
    let widths = [[24, 16], [7, 131], [200, 256], [5, 257]];
    for (preset, [hidden, attention]) in PRESETS
        .into_iter()
        .flat_map(|preset| widths.map(|both| (preset, both)))
    {
        let mut recipe = recipe(preset, 1);
        recipe.bayesian_dropout ^= hidden == 7;
        (recipe.model.decoder.hidden, recipe.model.decoder.attention) = (hidden, attention);
        let [(loss, actual), (cpu_loss, expected)] = [&gpu, &Device::flex()].map(|device| {
            let trainer = toy::trainer_on(device, recipe.clone(), toy::corpus(4));
            let (loss, gradients) = trainer.gradients(&trainer.course.excerpts());
            (loss.into_scalar::<f32>(), gradients)
        });
        assert!(
            (loss / cpu_loss - 1.0).abs() < 1e-5,
            "{preset}: {loss} and {cpu_loss}"
        );
        assert!(actual.keys().eq(expected.keys()));
        for (name, expected) in expected {
            let actual = actual[&name].clone().to_device(&Device::flex());
            let gap: f32 = (actual - expected.clone()).abs().max().into_scalar();
            let largest: f32 = expected.abs().max().into_scalar();
            assert!(
                gap <= 1e-4 * largest + 1e-7,
                "{preset} at {hidden}, {name}: {gap} of {largest}"
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn training_follows_the_cpus_loss_and_its_model_predicts_alike_on_both() {
    let gpu = gpu();
    for preset in PRESETS {
        let start = |device: &Device| toy::trainer_on(device, recipe(preset, 6), toy::corpus(12));
        let mut trainer = start(&gpu);
        let (actual, expected) = (losses(&mut trainer), losses(&mut start(&Device::flex())));
        println!("{preset}: losses {actual:?} on the GPU, and {expected:?} on the CPU");
        assert!(actual[5] < 0.9 * actual[0]);
        assert!(
            actual
                .iter()
                .zip(&expected)
                .all(|(one, other)| (one / other - 1.0).abs() < 1e-3)
        );
        assert_eq!(losses(&mut start(&gpu)), actual, "a run repeats exactly");

        let model = block_on(trainer.finish()).unwrap();
        let on_cpu = Lemmatizer::from_bytes(&model.to_bytes(Precision::Float32), &Device::flex());
        assert_same_analyses([&model, &on_cpu.unwrap()], "la bakes nu tirues la Ñandues");
        block_on(rehearse(&recipe(preset, 1), &gpu)).unwrap();
    }
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn the_english_model_predicts_as_on_the_cpu() {
    assert_same_analyses([&english(&gpu()), &english(&Device::flex())], SENTENCE);
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn fusing_saves_four_launches_in_five() {
    let gpu = gpu();
    let compare = |label: &str, work: &mut dyn FnMut()| {
        let [composed, fused] = [false, true].map(|is_fused| {
            use_fused_kernels(is_fused);
            launches(&mut *work)
        });
        println!("{label}: {composed} launches composed, and {fused} fused");
        assert!(fused > 0 && composed >= 5 * fused, "{label}");
    };
    for preset in PRESETS {
        // Launches depend on the layers and the lengths, and not on the widths.
        let mut recipe = recipe(preset, 2);
        if let EncoderConfig::Window(window) = &mut recipe.model.encoder {
            window.context = 20;
        }
        // The first step also makes the optimizer's moments.
        let mut trainers = Vec::from([(); 2].map(|()| {
            let mut trainer = toy::trainer_on(&gpu, recipe.clone(), toy::corpus(24));
            block_on(trainer.step()).unwrap();
            trainer
        }));
        compare(&format!("{preset}, a step"), &mut || {
            assert!(block_on(trainers.remove(0).step()).unwrap().is_none());
        });
    }
    let thesis = toy::train(Preset::Thesis, 10, toy::corpus(40)).to_bytes(Precision::Float32);
    let thesis = Lemmatizer::from_bytes(&thesis, &gpu).unwrap();
    let sentences = [
        ("English", english(&gpu), SENTENCE),
        ("thesis", thesis, "la bakes nu tirues la domes"),
    ];
    for (name, model, text) in sentences {
        for (options, purpose) in [(Options::default(), "lemmas"), (PAGE, "the page")] {
            compare(&format!("{name}, a sentence for {purpose}"), &mut || {
                drop(analyze(&model, text, &options))
            });
        }
    }
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn new_shapes_compile_nothing_after_a_warm_up() {
    let gpu = gpu();
    let assert_settles = |label: &str, warm_up: &mut dyn FnMut(), later: &mut dyn FnMut()| {
        let kernels_of = |work: &mut dyn FnMut()| {
            let kernels = LaunchedKernels::new();
            work();
            kernels.finish()
        };
        let (warm, later) = (kernels_of(warm_up), kernels_of(later));
        println!("{label}: {} kernels", warm.len());
        assert!(!later.is_empty());
        assert_eq!(later.difference(&warm).count(), 0, "{label}");
    };
    for preset in PRESETS {
        let train = |sentences, batch| {
            let recipe = Recipe {
                batch,
                ..recipe(preset, 2)
            };
            losses(&mut toy::trainer_on(&gpu, recipe, toy::corpus(sentences)));
        };
        assert_settles(
            &format!("{preset}, training"),
            &mut || train(12, 24),
            &mut || train(19, 37),
        );
    }
    let model = english(&gpu);
    let texts = [
        "I",
        "Wugs",
        "Unsnarbifications of 3 façades were reglorped",
        "We saw it , and then we ran .",
    ];
    assert_settles(
        "English",
        &mut || drop(analyze(&model, SENTENCE, &PAGE)),
        &mut || {
            texts
                .iter()
                .for_each(|text| drop(analyze(&model, text, &PAGE)));
        },
    );
}
