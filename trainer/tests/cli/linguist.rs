//! Annotating a spreadsheet, checking the doubtful words and training again.

use crate::common::Scratch;

const SHEET: &str =
    "Wort;Glosse;Lemma\nGoats;goat-PL;GOAT\nherded;\"herd; drive\";\n;;\nsheep;sheep;\nherded;;\n";

fn column(table: &str, index: usize) -> Vec<&str> {
    table
        .lines()
        .map(|line| line.split('\t').nth(index).unwrap_or(""))
        .collect()
}

#[test]
fn a_sheet_is_filled_in_and_trains_as_it_stands() {
    let scratch = Scratch::with_model();
    scratch.write("sheet.csv", SHEET).copy_fixture("tiny.toml");
    scratch.run("lemmatize -m m sheet.csv").failure("--columns");
    let outcome = scratch
        .run("lemmatize -m m sheet.csv --columns form=Wort")
        .success();
    assert!(outcome.stderr.contains("Kept 1 lemma"));
    assert_eq!(
        column(&outcome.stdout, 0),
        ["form", "Goats", "herded", "", "sheep", "herded"]
    );
    assert_eq!(
        column(&outcome.stdout, 1),
        ["Glosse", "goat-PL", "herd; drive", "", "sheep", ""]
    );
    assert_eq!(column(&outcome.stdout, 2)[1], "GOAT");

    let stats = scratch
        .write("filled.tsv", &outcome.stdout)
        .run("stats filled.tsv --json")
        .json();
    assert_eq!(
        ["sentences", "words", "missing_lemmas", "missing_tags"]
            .map(|key| stats[key].as_u64().unwrap()),
        [2, 4, 0, 0]
    );
    scratch
        .run("train filled.tsv --out next --epochs 1 --config tiny.toml")
        .success();
}

#[test]
fn existing_lemmas_are_replaced_only_on_request() {
    let scratch = Scratch::with_model();
    scratch.write("sheet.tsv", "form\tlemma\n40\tforty\n");
    let run = |option: &str| {
        scratch
            .run(&format!("lemmatize -m m sheet.tsv --format text {option}"))
            .success()
            .stdout
    };
    assert_eq!([run(""), run("--existing replace")], ["forty\n", "40\n"]);
}

#[test]
fn the_review_list_names_each_form_once_and_serves_as_overrides() {
    let scratch = Scratch::with_model();
    scratch.write("sheet.csv", SHEET);
    let review = "lemmatize -m m sheet.csv --columns form=Wort --review";
    let list = scratch.run(review).success().stdout;
    let mut counts: Vec<_> = column(&list, 0)
        .into_iter()
        .zip(column(&list, 3))
        .skip(1)
        .collect();
    counts.sort_unstable();
    assert_eq!(counts, [("herded", "2"), ("sheep", "1")]);

    let first = scratch.run(&format!("{review} --top 1")).success().stdout;
    assert_eq!(column(&first, 0), column(&list, 0)[..2]);
    let rest = scratch
        .write("checked.tsv", first)
        .run(&format!("{review} --overrides checked.tsv"));
    // An override applies under its tag, and the other occurrence may have been given another.
    assert!(!rest.success().stdout.contains(list.lines().nth(1).unwrap()));
}
