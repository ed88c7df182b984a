//! `--device wgpu` against the CPU.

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
