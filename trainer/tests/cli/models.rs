//! `evaluate`, `explain` and `info`, and the options that they share.

use serde_json::Value;

use crate::common::{Scratch, fixture, tiny_model};

#[test]
fn evaluate_reports_baselines_that_match_a_count_by_hand() {
    let scratch = Scratch::with_model();
    // Training has geese, and has saw with two lemmas. It has neither owls nor barn.
    scratch.write(
        "gold.tsv",
        "geese\tgoose\tNOUN\nowls\towl\tNOUN\nbarn\tbarn\tNOUN\nsaw\tsow\tVERB\nhay\t_\tNOUN\n",
    );
    let scores = scratch.run("evaluate gold.tsv -m m --json").json();
    assert!(scores["lemma"].is_number() && scores["upos"].is_number());
    assert_eq!([&scores["copy"], &scores["lookup"]], [25.0, 50.0]);
    assert_eq!([&scores["missing"], &scores["ambiguous"]["words"]], [1, 1]);
    assert_eq!(
        scratch
            .run("evaluate gold.tsv -m m --limit 2 --json")
            .json()["copy"],
        0.0
    );

    let report = scratch.run("evaluate gold.tsv -m m").success().stdout;
    let all = report.lines().find(|line| line.starts_with("all")).unwrap();
    assert_eq!(
        all.split_whitespace().collect::<Vec<_>>()[5..7],
        ["25.00", "50.00"]
    );
    assert!(report.contains("unseen") && report.contains("for lack of a gold lemma: 1 word"));
}

#[test]
fn evaluate_raw_scores_the_words_that_the_tokenizer_finds() {
    let scratch = Scratch::with_model();
    let row =
        |(id, form): (usize, &str)| format!("{}\t{form}\t{form}\tX{}\n", id + 1, "\t_".repeat(6));
    let rows: String = ["hens", "saw", "sea", "gulls"]
        .into_iter()
        .enumerate()
        .map(row)
        .collect();
    // Two of the four gold words are among the three that are found.
    scratch.write("gold.conllu", format!("# text = hens saw seagulls\n{rows}"));
    let scores = scratch.run("evaluate gold.conllu -m m --raw --json").json();
    assert_eq!(scores["sentence"], 100.0);
    assert!(scores["lemma"].is_number() && scores["upos"].is_number());
    let report = scratch
        .run("evaluate gold.conllu -m m --raw")
        .success()
        .stdout;
    assert!(
        report
            .lines()
            .any(|line| line.split_whitespace().eq(["word", "57.14"]))
    );

    scratch.write("bare.conllu", rows);
    scratch
        .run("evaluate bare.conllu -m m --raw")
        .failure("no `# text` lines");
}

/// Models are for keeps. If this fails, the change needs a new format version and a migration:
/// never new fixtures.
#[test]
fn models_of_every_format_still_give_their_output() {
    let scratch = Scratch::new();
    let models = [
        "1/default",
        "1/thesis",
        "2/default",
        "2/lematus",
        "3/default",
    ];
    for model in models.map(|name| format!("format-{name}")) {
        let read = |name: String| std::fs::read(fixture(&name)).unwrap();
        scratch.write("m", read(format!("{model}.safetensors")));
        let actual = scratch
            .pipe("lemmatize -m m --format jsonl", read("input.txt".into()))
            .success()
            .stdout;
        let words = |jsonl: &str| -> Vec<Value> {
            let sentences = jsonl
                .lines()
                .map(|line| serde_json::from_str::<Value>(line).unwrap());
            sentences
                .flat_map(|sentence| sentence["words"].as_array().unwrap().clone())
                .collect()
        };
        let (actual, expected) = (
            words(&actual),
            words(str::from_utf8(&read(format!("{model}.jsonl"))).unwrap()),
        );
        assert_eq!(actual.len(), expected.len());
        for (actual, expected) in actual.iter().zip(expected) {
            for key in ["form", "lemma", "upos", "feats", "known", "start", "end"] {
                assert_eq!(actual[key], expected[key], "{model}: {actual}");
            }
            let gap =
                actual["confidence"].as_f64().unwrap() - expected["confidence"].as_f64().unwrap();
            assert!(gap.abs() < 2e-4, "{model}: {actual}");
        }
    }
}

#[test]
fn explain_draws_three_heatmaps_in_the_terminal_and_as_svg() {
    let scratch = Scratch::with_model();
    let output = scratch
        .run("explain -m m We herded geese --word 2 --svg out/herded.svg")
        .success()
        .stdout;
    assert!(output.starts_with("herded → ") && !output.contains("geese → "));
    for part in [
        "\nLemma: ",
        "\nAuto-encoding: ",
        "\nPart of speech: ",
        " h e r d e d",
    ] {
        assert!(output.contains(part), "{output}");
    }
    assert!(
        scratch
            .read("out/herded.svg")
            .contains("<title>Attention for herded</title>")
    );
    scratch
        .run("explain -m m We herded --word geese")
        .failure("not one of the words");
}

#[test]
fn explain_says_when_the_decoder_did_not_choose() {
    let scratch = Scratch::with_model();
    let notice = "The lemma did not come from the decoder";
    assert!(
        scratch
            .run("explain -m m 1984")
            .success()
            .stdout
            .contains(notice)
    );
    assert!(
        !scratch
            .run("explain -m m herded")
            .success()
            .stdout
            .contains(notice)
    );
}

#[test]
fn info_describes_a_model() {
    let scratch = Scratch::with_model();
    let info = scratch.run("info m --json").json();
    assert_eq!([&info["language"], &info["preset"]], ["en", "default"]);
    assert_eq!(info["bytes"], tiny_model().len());
    assert!(
        scratch
            .run("info --model m")
            .success()
            .stdout
            .contains("lemma, autoencode, pos")
    );
}

#[test]
fn english_is_built_in() {
    assert_eq!(
        Scratch::new()
            .pipe("lemmatize --format text", "The children were here")
            .success()
            .stdout,
        "the child be here\n"
    );
}

#[test]
fn a_damaged_or_absent_model_is_refused() {
    let scratch = Scratch::new();
    scratch.write("half", &tiny_model()[..tiny_model().len() / 2]);
    scratch.run("info half").failure("cannot load half");
    scratch.run("lemmatize -m gone").failure("cannot load gone");
}

#[test]
#[cfg(not(feature = "cuda"))]
fn a_device_that_was_not_built_in_is_refused() {
    Scratch::new()
        .run("lemmatize --device cuda")
        .failure("--features cuda");
}
