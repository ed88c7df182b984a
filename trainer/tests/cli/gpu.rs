//! `--device wgpu` against the CPU, the choice of a device, and its failures.

use serde_json::Value;

use crate::common::Scratch;

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn wgpu_trains_and_predicts_as_the_cpu_does() {
    let scratch = Scratch::new();
    scratch
        .copy_fixture("farm.conllu")
        .copy_fixture("tiny.toml");
    for preset in ["default", "thesis"] {
        let train = |device: &str| {
            let flags = format!("--preset {preset} --device {device} --out {device}");
            scratch
                .run(&format!(
                    "train farm.conllu --limit 12 --epochs 2 --config tiny.toml {flags}"
                ))
                .success()
                .stderr
        };
        assert!(train("wgpu").contains("Computing on "));
        train("cpu");
        let words = |model: &str, device: &str| -> Vec<Value> {
            let sentence = scratch
                .pipe(
                    &format!("lemmatize -m {model} --device {device} --format jsonl"),
                    "The hens saw ducks",
                )
                .json();
            sentence["words"].as_array().unwrap().clone()
        };
        let expected = words("wgpu", "cpu");
        assert_eq!(expected.len(), 4);
        // Adam's first steps magnify rounding, so the model trained on the CPU is only close.
        for (actual, tolerance) in [(words("wgpu", "wgpu"), 2e-4), (words("cpu", "cpu"), 0.02)] {
            for (expected, actual) in expected.iter().zip(actual) {
                assert_eq!(
                    [&expected["lemma"], &expected["upos"]],
                    [&actual["lemma"], &actual["upos"]],
                    "{preset}"
                );
                let gap = expected["confidence"].as_f64().unwrap()
                    - actual["confidence"].as_f64().unwrap();
                assert!(gap.abs() < tolerance, "{preset}: {expected} and {actual}");
            }
        }
    }
}

/// These choose the Vulkan driver through the environment.
#[cfg(target_os = "linux")]
mod on_vulkan {
    use lemmascope::Device;
    use lemmascope::bundle::Info;
    use lemmascope::corpus::read_conllu;
    use lemmascope::model::{EncoderConfig, Preset};
    use lemmascope::train::{Corpus, Recipe, Trainer};

    use crate::common::{Outcome, Scratch};

    const TRAIN: &str = "train farm.conllu --limit 12 --epochs 1 --config tiny.toml --out m";

    fn farm() -> Scratch {
        let scratch = Scratch::new();
        scratch
            .copy_fixture("farm.conllu")
            .copy_fixture("tiny.toml");
        scratch
    }

    #[test]
    #[ignore = "needs lavapipe as the only Vulkan driver"]
    fn a_software_driver_is_listed_and_never_chosen() {
        let scratch = farm();
        let devices = scratch.run("info --devices").success().stdout;
        let is_listed = |line: &str| {
            line.starts_with("wgpu") && line.contains("software") && line.contains("llvmpipe")
        };
        assert!(devices.lines().any(is_listed), "{devices}");
        assert!(devices.contains("auto trains on cpu"), "{devices}");
        assert!(
            scratch
                .run(TRAIN)
                .success()
                .stderr
                .contains("Computing on the CPU")
        );
    }

    #[test]
    fn a_missing_driver_is_named_and_leaves_auto_on_the_cpu() {
        let scratch = farm();
        let run = |arguments: &str| -> Outcome {
            let mut command = scratch.command(arguments);
            command
                .env("VK_ICD_FILENAMES", scratch.path("none.json"))
                .env_remove("VK_DRIVER_FILES");
            command
                .env("CUDA_VISIBLE_DEVICES", "")
                .output()
                .unwrap()
                .into()
        };
        run(&format!("{TRAIN} --device wgpu"))
            .failure("found no Vulkan, Metal or DirectX 12 driver");
        assert!(
            run("info --devices")
                .success()
                .stdout
                .contains("No wgpu: found no Vulkan")
        );
        assert!(run(TRAIN).success().stderr.contains("Computing on the CPU"));
    }

    /// lavapipe gives no buffer above 128 MB, and one batch of these 2,000 words needs that.
    #[test]
    #[ignore = "needs lavapipe as the only Vulkan driver"]
    fn exhausted_memory_is_reported_plainly_and_the_checkpoint_stays() {
        let word = |id| format!("{id}\tsandpipers\tsandpiper\tNOUN\t_\t_\t_\t_\t_\t_\n");
        let text = (String::from_iter((1..=20).map(word)) + "\n").repeat(100);
        let mut recipe = Recipe {
            batch: 2000,
            ..Recipe::preset(Preset::Thesis, 2000)
        };
        if let EncoderConfig::Window(window) = &mut recipe.model.encoder {
            window.embedding = 4;
        }
        let corpus = Corpus {
            train: read_conllu(&text).unwrap(),
            dev: None,
            word_list: Vec::new(),
        };
        let trainer = Trainer::new(recipe, Info::default(), corpus, &Device::flex());
        let (scratch, checkpoint) = (Scratch::new(), trainer.unwrap().checkpoint());
        scratch
            .write("c.conllu", text)
            .write("c.toml", "batch = 2000\nmodel.encoder.embedding = 4")
            .write("m.checkpoint", &checkpoint)
            .run("train c.conllu --preset thesis --config c.toml --out m --resume --device wgpu")
            .failure("error: the GPU ran out of memory")
            .failure("m.checkpoint is kept");
        assert!(std::fs::read(scratch.path("m.checkpoint")).unwrap() == checkpoint);
        assert!(!scratch.path("m").exists());
    }
}
