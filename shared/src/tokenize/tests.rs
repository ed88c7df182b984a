use rand::RngExt;
use unicode_normalization::UnicodeNormalization;

use super::*;
use crate::random::generator;

/// A sentence from a sketch of it: `|` stands between tokens that touch, `du=de+le` is a
/// multiword token, and `~` is a space inside a form.
fn sentence(sketch: &str) -> Sentence {
    let mut sentence = Sentence::default();
    for token in sketch.split_inclusive([' ', '|']) {
        let is_glued = token.ends_with('|');
        let token = token.trim_end_matches([' ', '|']).replace('~', " ");
        let (form, words) = token.split_once('=').unwrap_or((&token, &token));
        let start = sentence.words.len();
        sentence.words.extend(words.split('+').map(word));
        sentence.words.last_mut().unwrap().no_space_after = is_glued;
        if form != words {
            let (form, words) = (form.into(), start..sentence.words.len());
            sentence.multiwords.push(Multiword { form, words });
        }
    }
    sentence.text = Some(sentence.joined_tokens());
    sentence
}

fn word(form: &str) -> Word {
    Word {
        form: form.into(),
        ..Word::default()
    }
}

fn learned(sketches: &[&str]) -> Tokenizer {
    Tokenizer::learn(&Vec::from_iter(sketches.iter().map(|it| sentence(it))))
}

/// Learned from nothing but forms, as a table gives them.
fn learned_from_forms(rows: &[&str]) -> Tokenizer {
    let sentence = |row: &&str| Sentence::from_words(row.split(' ').map(word).collect());
    Tokenizer::learn(&Vec::from_iter(rows.iter().map(sentence)))
}

fn english() -> Tokenizer {
    learned(&[
        "Mr. Fox doesn't=does+n't send e-mails|.",
        "We didn't=did+n't see Mr. Hare|.",
        "I can't=ca+n't find the well|-|known path to the barn|.",
        "The farmer's=farmer+'s geese aren't=are+n't in the long|-|lost field|.",
        "Ann's=Ann+'s e-mail went to the wrong|-|headed vet|.",
        "They cannot=can+not sell the hay|, and the cows know it|.",
        "Does the cat's=cat+'s bowl hold the milk|?",
        "The hens sleep in the shed|.",
    ])
}

fn french() -> Tokenizer {
    learned(&[
        "Le toit des=de+les granges fuit aujourd'hui|.",
        "Le prix des=de+les pommes monte à 20~000 francs|.",
        "Il mange des noix avec l'|ami du=de+le voisin|.",
        "Elle mange des figues et n'|a pas 3~500 poules|.",
        "On parle aux=à+les oies d'|ici|, dit|-il|.",
        "L'|eau qu'|il boit vient d'|en haut|.",
    ])
}

/// The words with spaces between them, and ` ¦ ` between sentences.
fn show(sentences: &[Sentence]) -> String {
    Vec::from_iter(sentences.iter().map(|it| it.forms().join(" "))).join(" ¦ ")
}

#[track_caller]
fn check(tokenizer: &Tokenizer, text: &str, expected: &str) {
    assert_eq!(show(&tokenizer.split(text)), expected);
}

fn stream<'a>(
    tokenizer: &Tokenizer,
    layout: Layout,
    pieces: impl IntoIterator<Item = &'a str>,
) -> Vec<Sentence> {
    let mut stream = Stream::new(tokenizer, layout);
    let mut sentences: Vec<_> = pieces.into_iter().flat_map(|it| stream.push(it)).collect();
    sentences.extend(stream.flush());
    sentences
}

#[test]
fn defaults_split_ordinary_prose() {
    for (text, expected) in [
        (
            "Hi, (old) friend! Why?! Well... no.",
            "Hi , ( old ) friend ! ¦ Why ?! ¦ Well ... no .",
        ),
        (
            "\"Go.\" He went. «Non. » Oui.",
            "\" Go . \" ¦ He went . ¦ « Non . » ¦ Oui .",
        ),
        ("\"Why?\" he asked.", "\" Why ? \" he asked ."),
        (
            "J. Smith left the U.S. at 9:30.",
            "J. Smith left the U.S. at 9:30 .",
        ),
        ("An o'clock-ish mp3 - or -5", "An o'clock-ish mp3 - or -5"),
        ("वह गया। हम आए।", "वह गया । ¦ हम आए ।"),
        ("「水。」火。", "「 水 。 」 ¦ 火 。"),
        ("\u{feff} \n\u{200b}\t", ""),
    ] {
        check(&Tokenizer::default(), text, expected);
    }
}

#[test]
fn a_corpus_corrects_the_defaults_and_leaves_the_rest() {
    check(
        &english(),
        "Mr. Owl's e-mails weren't half-baked. Were they? No!",
        "Mr. Owl 's e-mails were n't half - baked . ¦ Were they ? ¦ No !",
    );
    check(
        &french(),
        "L'oie n'est pas là aujourd'hui. Viens!",
        "L' oie n' est pas là aujourd'hui . ¦ Viens !",
    );
}

#[test]
fn context_decides_an_ambiguous_multiword_token() {
    check(&french(), "Le prix des oies", "Le prix de les oies");
    check(&french(), "On mange des oies", "On mange des oies");
}

#[test]
fn words_of_a_multiword_token_have_their_own_spans_or_its_span() {
    let spans = |sentence: &Sentence| {
        Vec::from_iter(sentence.words.iter().map(|word| word.span.clone().unwrap()))
    };
    let spelled = &english().split("I won’t.")[0];
    assert_eq!(spelled.forms(), ["I", "wo", "n’t", "."]);
    assert_eq!(spans(spelled), [0..1, 2..4, 4..9, 9..10]);
    assert_eq!(spelled.joined_tokens(), "I won’t.");

    let fused = &french().split("Aux oies DU roi")[0];
    assert_eq!(fused.forms(), ["À", "les", "oies", "DE", "LE", "roi"]);
    assert_eq!(spans(fused), [0..3, 0..3, 4..8, 9..11, 9..11, 12..15]);
    assert_eq!(fused.multiwords[1].words, 3..5);
}

#[test]
fn affixes_reach_new_words_at_either_end() {
    let suffixes = learned(&["Quiere lavarse=lavar+se y peinarse=peinar+se en clase|."]);
    check(
        &suffixes,
        "Quiere sentarse en clase",
        "Quiere sentar se en clase",
    );
    check(&learned(&["I won't=wo+n't|."]), "He didn't", "He did n't");
    let prefixes = learned(&["kitab waqalam=wa+qalam wabayt=wa+bayt|."]);
    check(&prefixes, "bayt wakitab", "bayt wa kitab");
}

#[test]
fn one_misspelling_makes_no_rule() {
    let mut misspelled = sentence("My dads=dad+s car|.");
    misspelled.words[2].is_typo = true;
    check(&Tokenizer::learn(&[misspelled]), "My dads", "My dads");
}

#[test]
fn tokens_that_part_between_letters_stay_separate_tokens() {
    let sentence = &learned(&["We do|n't and they did|n't|."]).split("It isn't")[0];
    assert_eq!(sentence.forms(), ["It", "is", "n't"]);
    assert!(sentence.multiwords.is_empty() && sentence.words[1].no_space_after);
}

#[test]
fn digits_are_grouped_by_a_space_only_where_the_corpus_or_the_typesetter_says_so() {
    let forms = |tokenizer: Tokenizer, text| tokenizer.split(text)[0].forms().join("/");
    assert_eq!(forms(french(), "à 45 000 pas"), "à/45 000/pas");
    assert_eq!(
        forms(english(), "45 000 or 7\u{202f}000"),
        "45/000/or/7\u{202f}000"
    );
}

#[test]
fn addresses_numbers_and_emoji_stay_whole_whatever_was_learned() {
    let shredder = learned(&["a|.|b|/|c|@|d|:|e 1|.|5 1|,|000 x|-|y|?|z 🙂🙂|."; 20]);
    for tokenizer in [Tokenizer::default(), english(), shredder] {
        for whole in [
            "https://example.org/a_(b)/c-d.html?e=1&f=G",
            "www.example.hu",
            "https://пример.рф/путь",
            "example.org",
            "ann.o-neil@example.co.uk",
            "1,234.50",
            "👩🏽\u{200d}🔬",
            "🇳🇴",
            "1\u{fe0f}\u{20e3}",
        ] {
            for text in ["See _.", "(_)", "“_”, too", "«_»", "<_>"].map(|it| it.replace('_', whole))
            {
                let sentences = tokenizer.split(&text);
                assert!(
                    sentences[0].forms().contains(&whole),
                    "{}",
                    show(&sentences)
                );
            }
        }
    }
}

#[test]
fn a_number_keeps_its_sign() {
    check(
        &learned(&["from -|5 to -|6|."; 20]),
        "to -5 (-6) or .5",
        "to -5 ( -6 ) or .5",
    );
}

#[test]
fn encodings_and_capitals_split_alike() {
    for (tokenizer, text) in [
        (
            english(),
            "the café's well-fed geese cannot and won't e-mail",
        ),
        (french(), "l'été du curé, dit-il aux élèves d'aujourd'hui"),
    ] {
        let keys = |text: &str| characters::key(&show(&tokenizer.split(text)), Casing::Standard);
        for variant in [
            text.nfd().collect(),
            text.replace('\'', "’"),
            text.replace('n', "n\u{ad}").replace("ur", "u\u{200d}r"),
            text.to_uppercase(),
        ] {
            assert_eq!(keys(&variant), keys(text));
        }
    }
}

#[test]
fn marks_inside_the_forms_of_a_table_stay_inside_words() {
    let tokenizer = learned_from_forms(&["ta=ni ka:ʔa ma' 'ina , k'an etc. .", "pu: so"]);
    check(
        &tokenizer,
        "Lo=ke mi:ʔu, ts'o' 'ax ne: etc. so. Ma'!",
        "Lo=ke mi:ʔu , ts'o' 'ax ne: etc. so . ¦ Ma' !",
    );
}

#[test]
fn a_table_with_elided_forms_splits_them_off() {
    let tokenizer = learned_from_forms(&["l' eau d' ici ."; 6]);
    check(
        &tokenizer,
        "L'ami d'aujourd'hui.",
        "L' ami d' aujourd'hui .",
    );
}

#[test]
fn a_word_list_or_text_joined_by_spaces_teaches_no_sentence_ends() {
    let list = learned_from_forms(&["geese", "Mr.", "Fox", "saw", "Ann"]);
    let joined = learned(&["geese saw Ann", "Fox saw Mr. Hare", "Ann saw geese"]);
    for tokenizer in [list, joined] {
        check(
            &tokenizer,
            "Mr. Fox saw Ann. Geese, too.",
            "Mr. Fox saw Ann . ¦ Geese , too .",
        );
    }
}

#[test]
fn wrapped_lines_are_joined_and_headings_are_not() {
    let wrapped = "The geese crossed the yard to meet\nAnn and her brother, who came from\nNorway.";
    let expected =
        "The geese crossed the yard to meet Ann and her brother , who came from Norway .";
    for line_end in ["\n", "\r\n", "\r"] {
        for heading in ["Farm news\n", "Farm news\n \n"] {
            let text = format!("{heading}{wrapped}").replace('\n', line_end);
            check(
                &Tokenizer::default(),
                &text,
                &format!("Farm news ¦ {expected}"),
            );
        }
    }
    check(
        &Tokenizer::default(),
        "Buy:\n- hay\n- oats",
        "Buy : ¦ - hay ¦ - oats",
    );
    let ragged = "We met the\nQueen of all the geese in the land";
    let tokenizer = learned(&["We met the cat and the dog|."; 4]);
    check(&tokenizer, ragged, &ragged.replace('\n', " "));
}

#[test]
fn paragraphs_and_texts_are_recorded() {
    let sentences = Tokenizer::default().split("One  two. Three.\r\n\r\nFour");
    let texts = sentences
        .iter()
        .map(|it| (it.text.as_deref().unwrap(), it.starts_paragraph));
    assert!(texts.eq([("One  two.", true), ("Three.", false), ("Four", true)]));
}

#[test]
fn lines_and_words_are_taken_as_given() {
    let text = ["\u{feff}We can't. Go\r\n\n New York \n"];
    assert_eq!(
        show(&stream(&english(), Layout::Lines, text)),
        "We ca n't . Go ¦ New York"
    );
    let words = stream(&english(), Layout::Words, text);
    assert_eq!(words[0].forms(), ["We can't. Go"]);
    assert_eq!(words[1].words[0].span, Some(19..27));
}

#[test]
fn long_sentences_and_words_are_cut_at_the_limits() {
    let lengths = |layout, text: &str| {
        let sentences = stream(&Tokenizer::default(), layout, [text]);
        Vec::from_iter(sentences.iter().map(|it| it.words.len()))
    };
    assert_eq!(
        lengths(Layout::Paragraphs, &"geese ".repeat(256 * 50)),
        [256; 50]
    );
    assert_eq!(lengths(Layout::Lines, &"geese ".repeat(4097)), [4096, 1]);

    let longest = "x".repeat(MAX_WORD_BYTES);
    let sentences = Tokenizer::default().split(&format!("a {longest} {longest}y"));
    let words = sentences.iter().flat_map(|it| &it.words);
    assert!(
        words
            .map(|word| word.form.len())
            .eq([1, MAX_WORD_BYTES, MAX_WORD_BYTES, 1])
    );
}

#[test]
fn an_endless_line_is_answered_as_it_comes() {
    for unit in ["the cats ran ", "水", "a,"] {
        let mut stream = Stream::new(&Tokenizer::default(), Layout::Paragraphs);
        let text = unit.repeat(200_000 / unit.len());
        let answered = stream.push(&text).pop().unwrap().words.pop().unwrap();
        assert!(text.len() - answered.span.unwrap().end < 40_000);
    }
}

#[test]
fn a_long_paragraph_splits_as_its_sentences_do() {
    let text = "Mr. Fox didn't read www.example.org today, so he\nasked Ann. ".repeat(2000);
    let sentences = english().split(&text);
    assert_eq!(sentences.len(), 2000);
    assert!(
        sentences
            .iter()
            .all(|it| it.forms() == sentences[0].forms())
    );
}

#[test]
fn any_text_is_kept_whole_wherever_its_pieces_are_cut() {
    let parts = [
        "a",
        "Zo",
        "n't",
        "’s",
        " ",
        " ",
        "\n",
        "\r",
        ".",
        "-",
        "\"",
        "7",
        "é",
        "\u{301}",
        "İ",
        "水",
        "。",
        "🙂",
        "@",
        "http://x.org/",
        "\u{a0}",
        "cannot",
    ];
    let (tokenizer, mut random) = (english(), generator(&[1]));
    for length in (0..200).chain([40_000]) {
        let pieces = (0..length).map(|_| parts[random.random_range(0..parts.len())]);
        // The long text has no line ends, so that it fills several windows.
        let pieces = Vec::from_iter(pieces.filter(|it| length < 200 || !"\r\n".contains(it)));
        let text = pieces.concat();
        for layout in [Layout::Paragraphs, Layout::Lines, Layout::Words] {
            let sentences = stream(&tokenizer, layout, [&*text]);
            assert_eq!(sentences, stream(&tokenizer, layout, pieces.clone()));
            let mut end = 0;
            for word in sentences.iter().flat_map(|it| &it.words) {
                let span = word.span.clone().unwrap();
                assert_eq!(text[end..span.start].trim(), "");
                end = span.end;
                assert_eq!(text[span], word.form);
            }
            assert_eq!(text[end..].trim(), "");
        }
    }
}

#[test]
fn one_corpus_gives_one_table_that_reads_back() {
    let json = serde_json::to_string(&french()).unwrap();
    assert_eq!(json, serde_json::to_string(&french()).unwrap());
    let read: Tokenizer = serde_json::from_str(&json).unwrap();
    assert_eq!(json, serde_json::to_string(&read).unwrap());
    check(&read, "l'ami du roi", "l' ami de le roi");
}

#[test]
fn a_table_of_the_first_format_keeps_its_meaning() {
    let tokenizer = serde_json::from_str(
        r#"{"casing": "turkic", "leading": ["the"],
            "joins": {"form dr .": 100, "place  a - a": -100, "place a - a ": -100},
            "ends": {"left mark ; ": 100},
            "multiwords": {"forms": {"im": {"words": ["in", "dem"], "usual": true}},
                           "suffixes": {"dı": {"words": ["", "dı"]}},
                           "weights": {"stem > dı var": 100}}}"#,
    );
    check(
        &tokenizer.unwrap(),
        "Dr. A-b im; VARDI aldı",
        "Dr. A - b in dem ; ¦ VAR DI aldı",
    );
}

#[test]
fn senseless_rules_leave_their_tokens_alone() {
    let tokenizer = serde_json::from_str(
        r#"{"multiwords": {
            "forms": {"a": {"usual": true}, "b": {"words": ["", ""], "usual": true}},
            "suffixes": {"c": {"usual": true}, "": {"words": ["x", "y"], "usual": true}},
            "prefixes": {"d": {"words": ["d"], "usual": true}}}}"#,
    );
    check(&tokenizer.unwrap(), "a b xxc dxx", "a b xxc dxx");
}
