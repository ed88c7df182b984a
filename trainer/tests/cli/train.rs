//! `train`: its options, its refusals and resuming.

use std::io::{BufRead, BufReader};

use crate::common::Scratch;

const TRAIN: &str = "train farm.conllu --config tiny.toml --out m";

fn farm() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .copy_fixture("farm.conllu")
        .copy_fixture("tiny.toml");
    scratch
}

#[test]
fn a_corpus_and_a_name_are_all_it_needs() {
    let scratch = farm();
    let log = scratch
        .run("train farm.conllu --out models/m")
        .success()
        .stderr;
    assert!(
        log.contains("held out as dev") && log.contains("Epoch ") && !log.contains('\r'),
        "{log}"
    );
    assert_eq!(scratch.list("models"), ["m"]);
    let lemmas = scratch.pipe(
        "lemmatize -m models/m --format text",
        "The geese crossed the yard.",
    );
    assert_eq!(lemmas.success().stdout.trim(), "the goose cross the yard .");
}

#[test]
fn flags_reach_the_model() {
    let scratch = farm();
    scratch.run(&format!("{TRAIN} --preset thesis --tasks pos,lemma --schedule alternate:2:1 --context chars:5 --epochs 2 --protocol thesis --limit 20 --lang en --credit Farmers --licence CC0")).success();
    let info = scratch
        .run("info m --json")
        .success()
        .stdout
        .replace([' ', '\n'], "");
    for part in [
        r#""preset":"thesis""#,
        r#""tasks":["lemma","pos"]"#,
        r#""context":5"#,
        r#""training_words":20"#,
        r#""epochs":2"#,
        r#""credit":"Farmers""#,
        r#""licence":"CC0""#,
    ] {
        assert!(info.contains(part), "{part} in {info}");
    }
}

#[test]
fn the_lematus_preset_brings_its_protocol_and_takes_any_context() {
    let scratch = farm();
    for (flags, expected) in [
        (
            "--context bpe",
            [r#""protocol":"lematus""#, r#""units":"bpe""#],
        ),
        (
            "--context words --protocol ud --pretrain 1",
            [r#""protocol":"ud""#, r#""units":"words""#],
        ),
    ] {
        scratch
            .run(&format!("{TRAIN} --preset lematus --epochs 2 {flags}"))
            .success();
        let info = scratch.run("info m --json").json().to_string();
        for part in expected.into_iter().chain([r#""tasks":["lemma"]"#]) {
            assert!(info.contains(part), "{part} in {info}");
        }
    }
    scratch
        .run(&format!("{TRAIN} --preset lematus --epochs 2 --pretrain 2"))
        .failure("`pretrain` must be below `epochs`");
}

#[test]
fn one_seed_gives_one_file() {
    let scratch = farm();
    let model = |flags: &str| {
        scratch
            .run(&format!("{TRAIN} --epochs 2 {flags}"))
            .success();
        std::fs::read(scratch.path("m")).unwrap()
    };
    let first = model("--seed 7 --threads 1");
    assert!(first == model("--seed 7 --threads 2") && first != model("--seed 8"));
}

#[test]
fn a_lexicon_adds_words_in_either_layout() {
    let scratch = farm();
    scratch
        .write("list.tsv", "oxen\tox\n")
        .write("unimorph.tsv", "calf\tcalves\tN;PL\nfeed\tfed\tV;PST\n");
    scratch
        .run(&format!(
            "{TRAIN} --epochs 20 --lexicon list.tsv --lexicon unimorph.tsv"
        ))
        .success();
    let lemmas = scratch.pipe(
        "lemmatize -m m --format text",
        "The oxen crossed the calves.",
    );
    assert_eq!(lemmas.success().stdout.trim(), "the ox cross the calf .");
}

#[test]
fn wrong_settings_are_refused_before_training() {
    let scratch = farm();
    scratch
        .write("typo.toml", "epoch = 3\n")
        .write("range.toml", "dropout = 1.5\n");
    for (flags, cause) in [
        ("--config typo.toml", "unknown field `epoch`"),
        ("--config range.toml", "`dropout` must be"),
        ("--epochs 0", "`epochs` must be at least 1"),
        ("--schedule joint:2", "not a schedule"),
        ("--context chars:9", "needs --preset thesis"),
        ("--dev absent.conllu", "absent.conllu"),
    ] {
        scratch
            .run(&format!("train farm.conllu --out m {flags}"))
            .failure(cause);
    }
    assert!(!scratch.path("m").exists());
}

#[test]
fn the_corpus_is_never_overwritten() {
    let scratch = farm();
    let before = scratch.read("farm.conllu");
    scratch
        .run("train farm.conllu --out ./farm.conllu")
        .failure("is not a model");
    scratch
        .run("train farm.conllu --out tiny.toml")
        .failure("is not a model");
    assert_eq!(scratch.read("farm.conllu"), before);
}

#[test]
fn an_interrupted_run_resumes_from_its_checkpoint() {
    let scratch = farm();
    let train = format!("{TRAIN} --epochs 1000000");
    let wait_for = |arguments: &str, is_ready: &dyn Fn(&str) -> bool| {
        let mut child = scratch.command(arguments).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        let found = log.any(|line| is_ready(&line.unwrap()));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(found);
    };
    wait_for(&train, &|_| scratch.path("m.checkpoint").exists());
    scratch.run(&train).failure("add --resume");
    scratch
        .run(&format!("{train} --resume --seed 2"))
        .failure("other data or settings");
    wait_for(&format!("{train} --resume"), &|line| {
        line.starts_with("Resuming")
    });
}
