//! What `trainer lemmatize` reads and writes.

use serde_json::Value;

use crate::common::{Outcome, Scratch, gzip, utf16};

fn words(outcome: Outcome) -> Vec<Value> {
    let stdout = outcome.success().stdout;
    let sentences = stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    sentences
        .flat_map(|sentence| sentence["words"].as_array().unwrap().clone())
        .collect()
}

#[test]
fn conllu_changes_only_in_the_predicted_columns() {
    let scratch = Scratch::with_model();
    let input = "# newdoc\n# text = Hens don't\n1\tHens\t?\t?\tNNS\t?\t2\tnsubj\t2:nsubj\tGloss=hen\n\
                 2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n2\tdo\t?\t?\t_\t?\t0\troot\t_\t_\n3\tn't\t?\t?\t_\t?\t2\tadvmod\t_\t_\n\
                 3.1\tswim\tswim\tVERB\t_\t_\t_\t_\t2:xcomp\t_\n\n# the end\n\n";
    let output = scratch.pipe("lemmatize -m m", input).success().stdout;
    assert_eq!(output.lines().count(), input.lines().count());
    for (before, after) in input.split(['\t', '\n']).zip(output.split(['\t', '\n'])) {
        assert_eq!(before == after, before != "?", "{output}");
    }
}

#[test]
fn raw_text_becomes_conllu_that_is_its_own_annotation() {
    let scratch = Scratch::with_model();
    let output = scratch
        .pipe("lemmatize -m m", "The cats\nate.\n\nWe saw mice.")
        .success()
        .stdout;
    assert!(
        output.contains("# sent_id = 1\n# text = The cats ate.\n")
            && output.contains("# sent_id = 2\n")
    );
    assert!(output.contains("\tSpaceAfter=No\n") && output.ends_with("\n\n"));
    for line in output
        .lines()
        .filter(|line| line.starts_with(char::is_numeric))
    {
        assert_eq!(
            line.split('\t').filter(|field| !field.is_empty()).count(),
            10,
            "{line}"
        );
    }
    assert_eq!(
        scratch.pipe("lemmatize -m m", &output).success().stdout,
        output
    );
}

#[test]
fn offsets_slice_the_text_in_each_unit() {
    let scratch = Scratch::with_model();
    // Long enough for characters to straddle the pieces in which a file is read.
    let text = "Cafe\u{301}s 🐈 sold\r\nеgg 猫 .  ".repeat(700);
    scratch.write("in.txt", &text);
    let (units, characters): (Vec<u16>, Vec<char>) =
        (text.encode_utf16().collect(), text.chars().collect());
    for option in ["", "--offsets chars", "--offsets bytes"] {
        let words = words(scratch.run(&format!("lemmatize -m m in.txt --format jsonl {option}")));
        assert_eq!(words.len(), 6 * 700);
        for word in words {
            let [start, end] = ["start", "end"].map(|key| word[key].as_u64().unwrap() as usize);
            let slice = match option {
                "" => String::from_utf16(&units[start..end]).unwrap(),
                "--offsets chars" => characters[start..end].iter().collect(),
                _ => text[start..end].to_owned(),
            };
            assert_eq!(word["form"], slice);
        }
    }
}

#[test]
fn the_way_a_text_was_saved_does_not_matter() {
    let scratch = Scratch::with_model();
    let text = "The cafés sold\neggs.\n\nGoats ate\n";
    let clean = scratch.pipe("lemmatize -m m", text).success().stdout;
    for (arguments, bytes) in [
        ("a.txt", utf16(text)),
        ("a.txt", format!("\u{feff}{text}").into_bytes()),
        ("a.txt.gz", gzip(text)),
        (
            "a.txt --encoding latin1",
            text.chars().map(|c| c as u8).collect(),
        ),
    ] {
        scratch.write(arguments.split(' ').next().unwrap(), bytes);
        assert_eq!(
            scratch
                .run(&format!("lemmatize -m m {arguments}"))
                .success()
                .stdout,
            clean,
            "{arguments}"
        );
    }
}

#[test]
fn lines_and_words_are_taken_as_they_stand() {
    let scratch = Scratch::with_model();
    let lines = scratch.pipe(
        "lemmatize -m m --input lines --format text",
        "We saw. We ate\nhens swim\n",
    );
    assert_eq!(lines.success().stdout.lines().count(), 2);
    let list = scratch
        .pipe("lemmatize -m m --input words", "ice creams\n\n=1+1\n")
        .success()
        .stdout;
    let forms: Vec<_> = list
        .lines()
        .map(|line| line.split('\t').next().unwrap())
        .collect();
    assert_eq!(forms, ["form", "ice creams", "'=1+1"]);
}

#[test]
fn several_files_are_named_and_numbered_through() {
    let scratch = Scratch::with_model();
    scratch
        .write("a.txt", "Hens swim")
        .write("b.txt", "Goats ate");
    let output = scratch.run("lemmatize -m m a.txt b.txt").success().stdout;
    let comments: Vec<_> = output
        .lines()
        .filter(|line| line.contains("id = "))
        .collect();
    assert_eq!(
        comments,
        [
            "# newdoc id = a.txt",
            "# sent_id = 1",
            "# newdoc id = b.txt",
            "# sent_id = 2"
        ]
    );
    assert_eq!(
        scratch
            .run("lemmatize -m m a.txt c.txt")
            .failure("cannot open c.txt")
            .stdout,
        ""
    );
}

#[test]
fn nbest_adds_alternatives_and_changes_no_lemma() {
    let scratch = Scratch::with_model();
    let run = |option: &str| {
        words(scratch.pipe(
            &format!("lemmatize -m m --format jsonl {option}"),
            "geese herded",
        ))
    };
    let (best, three) = (run(""), run("--nbest 3"));
    for (best, three) in best.iter().zip(&three) {
        assert_eq!(best["lemma"], three["lemma"]);
        assert!(best["alternatives"][0].is_null() && three["alternatives"][2].is_null());
    }
    assert!(three[1]["alternatives"][0]["lemma"].is_string());
    assert!(best[0]["known"] == true && best[1]["known"] == false);
    scratch
        .pipe("lemmatize -m m --nbest 3 --format conllu", "a")
        .failure("--format tsv or jsonl");
}

#[test]
fn overrides_win() {
    let scratch = Scratch::with_model();
    let tag = words(scratch.pipe("lemmatize -m m --format jsonl", "data geese"))[1]["upos"].clone();
    let tag = tag.as_str().unwrap().to_lowercase();
    scratch.write(
        "fixes.csv",
        format!("data,data\ngeese,gander,{tag}\nmice,mouse,RODENT\n"),
    );
    let outcome = scratch
        .pipe(
            "lemmatize -m m --overrides fixes.csv --format text",
            "data geese",
        )
        .success();
    assert_eq!(outcome.stdout, "data gander\n");
    assert!(outcome.stderr.contains("never gives the tag RODENT"));
}

#[test]
fn blank_input_gives_no_output() {
    let scratch = Scratch::with_model();
    for input in ["text", "conllu", "table", "lines", "words"] {
        for text in ["", " \n\n"] {
            let outcome = scratch
                .pipe(&format!("lemmatize -m m --input {input}"), text)
                .success();
            assert_eq!(outcome.stdout + &outcome.stderr, "", "{input}");
        }
    }
}

#[test]
fn bad_input_names_its_line_and_keeps_what_came_before() {
    let scratch = Scratch::with_model();
    scratch.write("a.conllu", "1\tHens\t_\t_\t_\t_\t_\t_\t_\t_\n\n1 swim\n");
    let outcome = scratch
        .run("lemmatize -m m a.conllu")
        .failure("a.conllu, line 3: there are no tabs");
    assert!(outcome.stdout.starts_with("1\tHens\t"));
    for bytes in [&b"Hens\nswim\ncaf\xe9s"[..], b"Hens\nswim\ncaf\xc3"] {
        scratch
            .pipe("lemmatize -m m", bytes)
            .failure("standard input, line 3: the text is not UTF-8");
    }
    scratch
        .pipe("lemmatize -m m", "H\0e\0")
        .failure("line 1: there is a NUL byte");
}

#[test]
fn markup_stays_in_annotation_and_goes_from_what_is_read() {
    let scratch = Scratch::new();
    scratch.copy_fixture("tiny.toml");
    scratch.write("words.tsv", "aamupalat\taamu#pala\tNOUN\n".repeat(20));
    scratch
        .run("train words.tsv --out m --epochs 1 --config tiny.toml")
        .success();
    for (options, lemma) in [
        ("--format conllu", "aamu#pala"),
        ("--format tsv", "aamu#pala"),
        ("--format tsv --markup remove", "aamupala"),
        ("--format jsonl", "aamupala"),
        ("--format text", "aamupala"),
        ("--format text --markup keep", "aamu#pala"),
    ] {
        let command = format!("lemmatize -m m --input text {options}");
        let output = scratch.pipe(&command, "aamupalat").success().stdout;
        let mut fields = output.split(['\t', '\n', '"']);
        assert!(fields.any(|field| field == lemma), "{options}: {output}");
    }
}
