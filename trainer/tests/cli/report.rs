//! The report, on run folders whose numbers can be worked out by hand.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Scratch, gzip};

/// The signature of the thesis's 1,000 words of Hindi.
const HINDI: u32 = 1_678_858_954;

/// Form, lemma, tag, lookup, and the number of lemmas in training. Each is a sentence.
const WORDS: [(&str, &str, &str, &str, Option<u8>); 4] = [
    ("The", "the", "DET", "the", Some(1)),
    ("saw", "saw", "NOUN", "see", Some(2)),
    ("geese", "goose", "NOUN", "geese", None),
    ("ran", "run", "VERB", "ran", None),
];
const RIGHT: &str = "the saw goose run";

/// Writes a finished run of the thesis's Lematus with these changes, and these answers.
fn write_run(scratch: &Scratch, changes: Value, dev: &str, test: &str) {
    let mut settings = json!({
        "language": "xx", "size": 1000, "evaluation": "80%", "protocol": "thesis", "seed": 1,
        "preset": "thesis", "tasks": ["lemma"], "context": "chars:20", "overrides": {},
        "signature": 0, "unseen": 0, "tag": null,
    });
    for (key, value) in changes.as_object().unwrap() {
        settings[key] = value.clone();
    }
    fs::create_dir_all(scratch.path("results/runs")).unwrap();
    let folder = format!("results/runs/{}", scratch.list("results/runs").len());
    fs::create_dir(scratch.path(&folder)).unwrap();
    for (split, answers) in [("dev", dev), ("test", test)] {
        let line = |(index, answer): (usize, &str)| {
            let (form, lemma, upos, lookup, lemmas) = WORDS[index];
            let is_hidden = settings["unseen"].as_u64() > Some(index as u64);
            let word = json!({
                "sentence": index, "form": form, "lemma": lemma, "lookup": lookup,
                "upos": settings["tag"].as_str().unwrap_or(upos),
                "predicted_lemma": answer, "confidence": 0.5,
                "training_lemmas": lemmas.filter(|_| !is_hidden),
            });
            format!("{word}\n")
        };
        let lines: String = answers.split(' ').enumerate().map(line).collect();
        let times = if settings["tag"].is_null() { 1 } else { 3 };
        scratch.write(
            &format!("{folder}/{split}.jsonl.gz"),
            gzip(lines.repeat(times)),
        );
    }
    let data = json!({
        "code": settings["language"], "words": [1000, 4, 4], "checksum": 0,
        "signature": settings["signature"],
    });
    let summary = json!({
        "version": "0", "settings": settings, "data": data, "recipe": {}, "parameters": 1,
        "epoch": 2, "seconds": 1,
    });
    let curve = [1, 2, 3].map(|epoch| json!({ "epoch": epoch, "seconds": 1, "loss": 9 - epoch }));
    scratch.write(&format!("{folder}/run.json"), summary.to_string());
    scratch.write(&format!("{folder}/curve.json"), json!(curve).to_string());
}

pub struct Tables(Value);

impl Tables {
    pub fn read(scratch: &Scratch, report: &str) -> Self {
        Self(serde_json::from_str(&scratch.read(&format!("{report}.tables.json"))).unwrap())
    }

    fn report(scratch: &Scratch) -> Self {
        scratch.run("experiment --report-only").success();
        Self::read(scratch, "results/report")
    }

    /// The one row of scores with these `column=text` pairs, where `_` may stand for a space.
    #[track_caller]
    fn row(&self, pairs: &str) -> &Value {
        let has = |row: &Value, pair: &str| {
            let (column, text) = pair.split_once('=').unwrap();
            row[column]
                .as_str()
                .is_some_and(|own| own.replace(' ', "_") == text)
        };
        let rows = self.0["scores"].as_array().unwrap().iter();
        let rows = Vec::from_iter(rows.filter(|row| pairs.split(' ').all(|pair| has(row, pair))));
        assert_eq!(rows.len(), 1, "{pairs}: {rows:?}");
        rows[0]
    }

    #[track_caller]
    pub fn value(&self, pairs: &str) -> f64 {
        self.row(pairs)["value"].as_f64().unwrap()
    }
}

#[test]
fn three_seeds_give_the_numbers_worked_out_by_hand() {
    let scratch = Scratch::new();
    for (seed, answers) in [
        (1, "THE see geese run"),
        (2, "the see gees ran"),
        (3, RIGHT),
    ] {
        write_run(&scratch, json!({ "seed": seed }), RIGHT, answers);
    }
    // A second copy of a run does not count twice.
    write_run(&scratch, json!({ "seed": 3 }), RIGHT, RIGHT);
    let tables = Tables::report(&scratch);
    let own = "view=best split=test system=Lematus measure";
    for (measure, value) in [
        // The seeds have 2, 1 and 4 of 4.
        ("all", 58.3333),
        ("seen", 66.6667),
        ("unseen", 50.0),
        ("ambiguous", 33.3333),
        ("seen_unambiguous", 100.0),
        ("tag:NOUN", 33.3333),
        // Right, wrong, a tie of three, and right.
        ("vote", 58.3333),
        ("copied", 50.0),
        ("should_copy_did_copy", 33.3333),
        ("should_copy_did_change", 16.6667),
        ("should_change_did_copy", 16.6667),
        ("should_change_did_change", 33.3333),
        // The first seed's errors are 2 and 2 edits off, and the second's 2, 3 and 1.
        ("distance:2", 66.6667),
        ("mean_distance", 2.0),
    ] {
        assert_eq!(
            tables.value(&format!("{own}={measure}")),
            value,
            "{measure}"
        );
    }
    assert_eq!(tables.row(&format!("{own}=all"))["deviation"], 38.1881);
    for (pairs, value) in [
        ("system=Copy_the_form measure=all", 50.0),
        ("system=Most_frequent_lemma measure=all", 25.0),
        ("view=rate measure=unseen", 50.0),
        ("view=rate measure=ambiguous", 25.0),
        ("view=gain versus=Most_frequent_lemma measure=all", 33.3333),
    ] {
        assert_eq!(
            tables.value(&format!("split=test {pairs}")),
            value,
            "{pairs}"
        );
    }
    assert_eq!(tables.0["curves"].as_array().unwrap().len(), 9);

    let page = scratch.read("results/report.html");
    assert!(page.contains("58.33 <small>±&thinsp;38.19") && page.contains("Training loss"));
    let line = "thesis,1000,800,xx,test,best,Lematus,,,,all,58.3333,38.1881,4,,\n";
    let csv = scratch.read("results/report.scores.csv");
    assert!(csv.contains(line));
    assert_eq!(
        csv.lines().count(),
        tables.0["scores"].as_array().unwrap().len() + 1
    );
}

#[test]
fn the_schedule_is_chosen_on_dev() {
    let scratch = Scratch::new();
    let with = |schedule| json!({ "tasks": ["lemma", "pos"], "schedule": schedule });
    write_run(&scratch, with("joint:0.2"), "the saw geese ran", RIGHT);
    write_run(&scratch, with("joint:0.8"), RIGHT, "the saw goose ran");
    write_run(&scratch, json!({}), RIGHT, "the see geese ran");
    let tables = Tables::report(&scratch);
    let own = "split=test system=Lematus_+_POS";
    let best = tables.row(&format!("{own} view=best measure=all"));
    assert_eq!(
        (&best["schedule"], &best["value"]),
        (&json!("joint:0.8"), &json!(75.0))
    );
    assert_eq!(
        tables.value(&format!("{own} view=other measure=all")),
        100.0
    );
    assert_eq!(
        tables.value(&format!("{own} view=gain versus=Lematus measure=tag:NOUN")),
        100.0
    );
}

#[test]
fn languages_give_means_correlations_and_a_test() {
    let scratch = Scratch::new();
    // With 50, 75 and 100% of the words unseen, context gains 75, 50 and 25 points.
    for (language, unseen, answers) in [
        ("a", 0, "the x x x"),
        ("b", 1, "the saw x x"),
        ("c", 2, "the saw goose x"),
    ] {
        for (context, answers) in [("chars:0", answers), ("chars:20", RIGHT)] {
            let changes = json!({ "language": language, "unseen": unseen, "context": context });
            write_run(&scratch, changes, RIGHT, answers);
        }
    }
    let tables = Tables::report(&scratch);
    let [plain, context] =
        ["no_context", "20_chars"].map(|own| format!("split=test system=Lematus,_{own}"));
    assert_eq!(
        tables.value(&format!("{plain} view=mean measure=all")),
        50.0
    );
    assert_eq!(
        tables.value(&format!("{plain} measure=accuracy versus=unseen")),
        1.0
    );
    assert_eq!(
        tables.value(&format!("{context} measure=context versus=unseen")),
        -1.0
    );
    let test = tables.row(&format!("{context} view=test versus=Lematus,_no_context"));
    assert_eq!(test["value"], 50.0);
    // Two of the eight ways to swap three languages give as large a difference.
    assert!((test["p"].as_f64().unwrap() - 0.25).abs() < 0.02);
    assert!(
        scratch
            .read("results/report.html")
            .contains("The gain from context")
    );
}

#[test]
fn a_published_figure_needs_the_papers_data_and_settings() {
    for (mut changes, published) in [
        (json!({}), json!(69.29)),
        (
            json!({ "tasks": ["lemma", "pos"], "schedule": "alternate:10:1:1" }),
            json!(76.42),
        ),
        (
            json!({ "tasks": ["lemma", "pos"], "schedule": "joint:0.3" }),
            Value::Null,
        ),
        (json!({ "overrides": { "epochs": "5" } }), Value::Null),
        (json!({ "context": "chars:10" }), Value::Null),
        (json!({ "preset": "lematus" }), Value::Null),
        (json!({ "protocol": "ud" }), Value::Null),
        (json!({ "language": "hi", "signature": 7 }), Value::Null),
    ] {
        let scratch = Scratch::new();
        changes
            .as_object_mut()
            .unwrap()
            .entry("signature")
            .or_insert(json!(HINDI));
        write_run(&scratch, changes.clone(), RIGHT, RIGHT);
        let tables = Tables::report(&scratch);
        let rows = tables.0["scores"].as_array().unwrap().iter();
        let mut figures = (rows.filter(|row| row["split"] == "test")).map(|row| &row["published"]);
        let figure = figures.find(|figure| !figure.is_null());
        assert_eq!(figure.unwrap_or(&Value::Null), &published, "{changes}");
    }
}

#[test]
fn corpus_text_stays_text_and_can_be_left_out() {
    let scratch = Scratch::new();
    let answers = "=SUM(A1) </script><b>bold goose run";
    write_run(&scratch, json!({ "tag": "<i>$x^2$&" }), answers, answers);
    scratch
        .run("experiment --report-only --figures svg")
        .success();
    let page = scratch.read("results/report.html");
    assert!(page.contains("bold") && !page.contains("<b>") && !page.contains("<i>"));
    assert!(
        scratch
            .read("svg/thesis-1000-800-xx-test-tags.svg")
            .contains("&lt;i&gt;$x^2$&amp;")
    );
    assert!(
        scratch
            .read("results/report.errors.csv")
            .contains(",'=SUM(A1),")
    );

    scratch.run("experiment --report-only --no-text").success();
    let files = [
        "report.curves.csv",
        "report.html",
        "report.scores.csv",
        "report.systems.csv",
        "report.tables.json",
    ];
    assert_eq!(scratch.list("results"), [&files[..], &["runs"]].concat());
    for file in files {
        let text = scratch.read(&format!("results/{file}"));
        assert!(
            !text.contains("SUM(A1)") && !text.contains("\"saw\""),
            "{file}"
        );
    }
}

#[test]
fn a_damaged_or_empty_folder_is_named() {
    let scratch = Scratch::new();
    let report = || scratch.run("experiment --report-only");
    report().failure("results has no finished runs");
    write_run(&scratch, json!({}), RIGHT, RIGHT);
    write_run(&scratch, json!({ "seed": 2 }), RIGHT, "the saw");
    report().failure("1 has other words in test");
    scratch.write("results/runs/1/test.jsonl.gz", "cut short");
    report().failure("test.jsonl.gz");
    fs::remove_file(scratch.path("results/runs/1/run.json")).unwrap();
    assert!(
        report()
            .success()
            .stderr
            .contains("leaves out 1 unfinished run")
    );
}

#[test]
fn evaluate_reports_the_scores_that_it_prints() {
    let scratch = Scratch::with_model();
    scratch.write(
        "gold.csv",
        "form,lemma,upos\nsaw,see,VERB\nthe,the,DET\noxen,ox,NOUN\nyard,yard,NOUN\n",
    );
    let evaluate = |flags: &str| scratch.run(&format!("evaluate gold.csv -m m --json {flags}"));
    let scores = evaluate("--report gold.html").json();
    assert_eq!(scores, evaluate("").json());
    let tables = Tables::read(&scratch, "gold");
    for (pairs, score) in [
        ("system=m measure=all", &scores["lemma"]),
        ("system=m measure=upos", &scores["upos"]),
        ("system=m measure=unseen", &scores["unseen"]["lemma"]),
        ("system=m measure=ambiguous", &scores["ambiguous"]["lemma"]),
        ("system=Most_frequent_lemma measure=all", &scores["lookup"]),
    ] {
        assert_eq!(&tables.row(&format!("view=best {pairs}"))["value"], score);
    }
    evaluate("--report gold.html").success();
    evaluate("--report gold.csv").failure("is not a report's own file, and would be lost");
    evaluate("--no-text").failure("need --report");
    assert!(scratch.read("gold.csv").starts_with("form,lemma"));
}
