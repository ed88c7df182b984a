//! Reading corpora, seen through `trainer stats`.

use serde_json::json;

use crate::common::{Scratch, gzip, utf16};

const TABLE: &str = "form\tlemma\tupos\nCafés\tcafé\tNOUN\nsaw\tsee\tVERB\nsaw\tsaw\tNOUN\n.\t.\tPUNCT\n\nsaw\tsee\tVERB\n";

#[test]
fn stats_match_a_count_by_hand() {
    let scratch = Scratch::new();
    scratch
        .write("a.tsv", TABLE)
        .write("b.tsv", "saw\tsee\nSaw\tsee\nowls\t_\n.\t.\n");
    let expected = json!({
        "sentences": 2, "words": 5, "types": 3, "lemmas": 4, "missing_lemmas": 0, "missing_tags": 0,
        "copy": 40.0, "unseen": null, "ambiguous": 60.0, "tags": {"NOUN": 2, "PUNCT": 1, "VERB": 2},
    });
    assert_eq!(scratch.run("stats a.tsv --json").json(), expected);

    let against = scratch.run("stats b.tsv --against a.tsv --json").json();
    assert_eq!(
        (&against["unseen"], &against["ambiguous"]),
        (&json!(50.0), &json!(25.0))
    );
    let thesis = scratch
        .run("stats b.tsv --against a.tsv --protocol thesis --limit 2 --json")
        .json();
    assert_eq!(
        (&thesis["words"], &thesis["ambiguous"]),
        (&json!(2), &json!(100.0))
    );
    assert!(
        scratch
            .run("stats a.tsv")
            .success()
            .stdout
            .contains("NOUN   2  40.00%")
    );
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    let scratch = Scratch::new();
    let conllu = scratch.copy_fixture("farm.conllu").read("farm.conllu");
    for text in [TABLE, &conllu] {
        let (first, second) = text.as_bytes().split_at(30);
        let clean = scratch
            .write("clean", text)
            .run("stats clean --json")
            .json();
        for (name, bytes) in [
            ("windows.txt", utf16(text)),
            ("marked", format!("\u{feff}{text}").into_bytes()),
            ("zipped.GZ", gzip(utf16(text))),
            ("joined.gz", [gzip(first), gzip(second)].concat()),
        ] {
            assert_eq!(
                scratch
                    .write(name, bytes)
                    .run(&format!("stats {name} --json"))
                    .json(),
                clean,
                "{name}"
            );
        }
        assert_eq!(scratch.pipe("stats - --json", text).json(), clean);
    }
}

#[test]
fn another_encoding_is_refused_until_it_is_named() {
    let scratch = Scratch::new();
    scratch.write(
        "old.csv",
        b"form;lemma\nthe;the\ncaf\xe9s;caf\xe9\n\xe9t\xe9;\xe9t\xe9\n",
    );
    scratch.write("new.csv", "the;the\ncafés;café\nété;été\n");
    for arguments in ["stats old.csv", "stats old.csv --encoding utf-8"] {
        scratch
            .run(arguments)
            .failure("old.csv, line 3: the text is not UTF-8");
    }
    let stats = scratch
        .run("stats old.csv --encoding windows-1252 --json")
        .json();
    assert_eq!(stats, scratch.run("stats new.csv --json").json());
}

#[test]
fn all_problems_of_all_files_are_reported_together() {
    let scratch = Scratch::new();
    let rest = "\t_\t_\t_\t_\t_\t_\t_\t_\n";
    scratch.write("a.conllu", format!("1\ta{rest}2 b b\nthree\tc{rest}"));
    scratch.write("b.csv", "form,lemma\n,ox\n");
    let outcome = scratch
        .run("stats a.conllu b.csv gone.tsv")
        .failure("a.conllu, line 2: there are no tabs");
    for cause in [
        "a.conllu, line 3: the ID \"three\"",
        "b.csv, line 2: the form is empty",
        "cannot open gone.tsv",
    ] {
        assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn what_is_not_a_corpus_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    let zipped = gzip(TABLE);
    for (name, bytes, cause) in [
        (
            "spaces.txt",
            &b"geese goose\nmice mouse\n"[..],
            "has no lemmas or tags",
        ),
        ("sheet.xlsx", b"PK", "save it as"),
        ("binary", b"\x7fELF\0\0", "NUL byte"),
        ("german.csv", b"Wort;Lemma\nging;gehen\n", "--columns"),
        (
            "cut.tsv.gz",
            &zipped[..zipped.len() - 12],
            "cut.tsv.gz, line",
        ),
    ] {
        scratch
            .write(name, bytes)
            .run(&format!("stats {name}"))
            .failure(cause);
    }
    assert_eq!(
        scratch
            .run("stats german.csv --columns form=Wort --json")
            .json()["words"],
        1
    );
}

#[test]
fn an_empty_file_is_an_empty_corpus() {
    let outcome = Scratch::new()
        .write("a.conllu", "")
        .run("stats a.conllu --json");
    assert!(outcome.stderr.contains("a.conllu has no words"));
    assert_eq!(outcome.json()["words"], 0);
}

#[test]
fn missing_annotation_and_stray_capitals_are_reported() {
    let scratch = Scratch::new();
    scratch.write(
        "list.tsv",
        "owls\towl\tNOUN\nrivers\t\tNoun\nran\trun\t_\nmice\tmouse\tNOUN\n",
    );
    let outcome = scratch.run("stats list.tsv --json");
    for note in [
        "no lemma for 1 word (line 2)",
        "no tag for 1 word (line 3)",
        "reading the tag Noun as NOUN",
    ] {
        assert!(outcome.stderr.contains(note), "{}", outcome.stderr);
    }
    assert_eq!(outcome.json()["tags"], json!({"NOUN": 3}));
}
