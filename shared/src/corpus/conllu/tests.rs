use super::*;

/// CoNLL-U from lines whose fields are separated by spaces and padded to ten with `_`.
fn conllu(lines: &[&str]) -> String {
    let expand = |line: &&str| {
        if line.is_empty() || line.starts_with('#') {
            return format!("{line}\n");
        }
        let fields: Vec<_> = line.split(' ').chain(["_"; 10]).take(10).collect();
        fields.join("\t") + "\n"
    };
    lines.iter().map(expand).collect()
}

fn two_sentences() -> String {
    conllu(&[
        "# newpar",
        "# text = Owls won't.",
        "1 Owls owl NOUN _ Number=Plur",
        "2-3 won't _ _ _ _ _ _ _ SpaceAfter=No",
        "2 wo will AUX",
        "3 n't not PART",
        "3.1 sing sing VERB",
        "4 . . PUNCT",
        "",
        "# text = # _ hoot",
        "1 # # SYM",
        "2 _ _ SYM",
        "3 hoot",
        "",
    ])
}

fn problems(bytes: &[u8]) -> Vec<String> {
    let errors = ConlluReader::new(bytes).filter_map(Result::err);
    errors.map(|error| error.to_string()).collect()
}

#[test]
fn ranges_and_empty_nodes_are_not_words() {
    let sentence = &read_conllu(&two_sentences()).unwrap()[0];
    assert_eq!(sentence.forms(), ["Owls", "wo", "n't", "."]);
    let tokens: Vec<_> = sentence
        .tokens()
        .map(|token| (token.form, token.words))
        .collect();
    assert_eq!(tokens, [("Owls", 0..1), ("won't", 1..3), (".", 3..4)]);
    assert_eq!(sentence.joined_tokens(), "Owls won't.");
    assert_eq!(sentence.text.as_deref(), Some("Owls won't."));
    assert_eq!(sentence.words[0].feats.as_deref(), Some("Number=Plur"));
    assert!(sentence.starts_paragraph);
}

#[test]
fn an_underscore_is_missing_unless_it_is_its_own_lemma() {
    let words = &read_conllu(&two_sentences()).unwrap()[1].words;
    let lemmas: Vec<_> = words.iter().map(|word| word.lemma.as_deref()).collect();
    assert_eq!(lemmas, [Some("#"), Some("_"), None]);
    assert_eq!((&words[2].upos, &words[2].feats), (&None, &None));
}

#[test]
fn typos_and_heads_of_goeswith_are_marked() {
    let text = conllu(&[
        "1 teh the DET _ Definite=Def|Typo=Yes",
        "3 rain rainbow NOUN",
        "4 bow _ X _ _ 3 goeswith",
    ]);
    let words = &read_conllu(&text).unwrap()[0].words;
    let typos: Vec<_> = words.iter().map(|word| word.is_typo).collect();
    assert_eq!(typos, [true, true, false]);
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    let clean = two_sentences();
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \n"),
        clean.replace('\n', "\t\t\n"),
        clean.replace("\n\n", "\n"),
        clean.replace("\n\n", "\n \n\n\u{feff}"),
        clean.trim_end().to_owned(),
    ] {
        assert_eq!(
            read_conllu(&saved).unwrap(),
            read_conllu(&clean).unwrap(),
            "{saved:?}"
        );
    }
}

#[test]
fn conllu_plus_names_its_own_columns() {
    let text = "# global.columns = FORM UPOS MY:NOTE LEMMA\n#\tSYM\t*\t#\nmice\tNOUN\t*\tmouse\n";
    let sentence = &read_conllu(text).unwrap()[0];
    assert_eq!(sentence.forms(), ["#", "mice"]);
    assert_eq!(sentence.words[1].lemma.as_deref(), Some("mouse"));
    assert_eq!(sentence.words[1].upos.as_deref(), Some("NOUN"));
}

#[test]
fn every_problem_is_reported_with_its_line() {
    let mut bytes = conllu(&["1 a", "x b", "3 c", "2 d", "", "1-2 ef", "1 e", ""]).into_bytes();
    bytes.extend(b"1 g g\n2\th\n# caf\xe9\n");
    assert_eq!(
        problems(&bytes),
        [
            "line 2: the ID \"x\" is not a word number (1), a range (1-2) or an empty node (1.1)",
            "line 4: the ID 2 comes after 3, but IDs rise within a sentence",
            "line 6: the range 1-2 is not followed by the words 1 to 2",
            "line 9: there are no tabs, but CoNLL-U separates its fields with tabs",
            "line 10: expected 10 tab-separated fields but found 2",
            "line 11: the text is not UTF-8",
        ]
    );
}

#[test]
fn blank_input_has_no_sentences() {
    for text in ["", "\n \n", "# only a comment\n"] {
        assert_eq!(read_conllu(text).unwrap(), []);
    }
}
