//! Prediction as a whole, with small models of a made-up language.

use std::sync::LazyLock;

use burn::tensor::Device;
use pollster::block_on;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::*;
use crate::bundle::{BundleError, Precision};
use crate::corpus::{Sentence, Word};
use crate::model::dropout::Dropout;
use crate::model::input::Input;
use crate::model::{MAX_SENTENCE, Preset};
use crate::random::generator;
use crate::train::toy::{self, PRESETS};

static MODELS: LazyLock<[Lemmatizer; 2]> =
    LazyLock::new(|| PRESETS.map(|preset| toy::train(preset, 6, toy::corpus(60))));

const EVERYTHING: Options = Options {
    autoencode: true,
    attention: true,
    alternatives: 3,
    markup: false,
};

fn analyze(model: &Lemmatizer, sentence: &str, options: &Options) -> Vec<Analysis> {
    block_on(model.analyze(&[sentence.split(' ').collect()], options))
        .unwrap()
        .remove(0)
}

fn lemmas(model: &Lemmatizer, sentence: &str) -> Vec<String> {
    analyze(model, sentence, &Options::default())
        .into_iter()
        .map(|analysis| analysis.lemma.unwrap())
        .collect()
}

#[track_caller]
fn assert_same(left: &[Analysis], right: &[Analysis]) {
    assert_eq!(left.len(), right.len());
    for (left, right) in left.iter().zip(right) {
        assert_eq!(
            (&left.lemma, &left.upos, &left.feats),
            (&right.lemma, &right.upos, &right.feats)
        );
        assert!(
            (left.confidence - right.confidence).abs() < 1e-4,
            "{left:?} {right:?}"
        );
    }
}

/// Watson's fork trained its second decoder layer one way, and decoded with it in another.
#[test]
fn decoding_step_by_step_gives_the_training_passs_probabilities() {
    let forms = ["la", "tomøkes", "nu", "Bires"].map(String::from);
    for model in &*MODELS {
        let analyses = analyze(model, &forms.join(" "), &EVERYTHING);
        let input = Input {
            forms: &forms,
            words: 0..forms.len(),
            own_tags: None,
        };
        let (encoded, _) = model.network.encode(
            &[input],
            &model.vocabulary,
            &model.lexicon,
            &mut Dropout::default(),
            None,
        );
        for (index, task) in [Task::Lemma, Task::Autoencode, Task::Pos]
            .into_iter()
            .enumerate()
        {
            let Some(decoder) = model.network.decoder(task) else {
                continue;
            };
            let traces: Vec<&Trace> = analyses
                .iter()
                .map(|analysis| &analysis.traces[index])
                .collect();
            let spell = |word: usize| {
                model.network.frame(task).spell(
                    &traces[word].output,
                    &model.vocabulary.alphabet,
                    Some(&encoded.source(word).extension),
                )
            };
            let targets: Vec<_> = (0..forms.len()).map(spell).collect();
            let (decoding, state) =
                decoder.begin(encoded.memory(&[0, 1, 2, 3]), &mut Dropout::default());
            let forced: Vec<f32> = decoding
                .force(state, &targets)
                .into_data()
                .try_into_vec()
                .unwrap();
            let decoded: Vec<f32> = (0..100)
                .flat_map(|step| {
                    traces
                        .iter()
                        .filter_map(move |trace| Some(trace.steps.get(step)?.probability))
                })
                .collect();
            assert_eq!(forced.len(), decoded.len());
            assert!(
                forced
                    .iter()
                    .zip(&decoded)
                    .all(|(forced, decoded)| (forced.ln() - decoded.ln()).abs() < 1e-4),
                "{forced:?} {decoded:?}"
            );
        }
    }
}

#[test]
fn a_words_result_does_not_depend_on_its_batch() {
    let sentences = toy::sentences(30, 5);
    let mut forms: Vec<Vec<&str>> = sentences.iter().map(Sentence::forms).collect();
    forms.extend([vec![], vec!["ßtraßenbahnhaltestellenes", "水"]]);
    for model in &*MODELS {
        let together = block_on(model.analyze(&forms, &Options::default())).unwrap();
        let reversed = block_on(model.analyze(
            &forms.iter().rev().cloned().collect::<Vec<_>>(),
            &Options::default(),
        ))
        .unwrap();
        for ((sentence, together), reversed) in
            forms.iter().zip(&together).zip(reversed.iter().rev())
        {
            assert_same(together, reversed);
            assert_same(
                together,
                &block_on(model.analyze(std::slice::from_ref(sentence), &Options::default()))
                    .unwrap()[0],
            );
        }
    }
}

#[test]
fn neither_the_cache_nor_the_threads_change_a_bit() {
    let sentences = toy::sentences(60, 6);
    let forms: Vec<Vec<&str>> = sentences.iter().map(Sentence::forms).collect();
    let open = || {
        Lemmatizer::from_bytes(&MODELS[0].to_bytes(Precision::Float32), &Device::flex()).unwrap()
    };
    let (mut uncached, shared) = (open(), open());
    uncached.cache = None;
    let expected = block_on(uncached.analyze(&forms, &Options::default())).unwrap();
    // The first round fills the cache from several threads, and the second finds it full.
    for batch in [1, 7] {
        let found = forms
            .par_chunks(batch)
            .flat_map(|part| block_on(shared.analyze(part, &Options::default())).unwrap());
        assert_eq!(found.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn the_editor_answers_where_it_is_sure_and_the_decoder_elsewhere() {
    let mut model = toy::train(Preset::Default, 12, toy::corpus(120));
    let gold = toy::sentences(40, 7);
    let forms: Vec<Vec<&str>> = gold.iter().map(Sentence::forms).collect();
    // How many words each head answered for, and how many of those rightly.
    let tally = |model: &Lemmatizer, origin| {
        let analyses = block_on(model.analyze(&forms, &Options::default()))
            .unwrap()
            .concat();
        let words = gold
            .iter()
            .flat_map(|sentence| &sentence.words)
            .zip(analyses);
        let own: Vec<_> = words
            .filter(|(_, analysis)| analysis.origin == origin)
            .collect();
        (
            own.len(),
            own.iter()
                .filter(|(word, analysis)| word.lemma == analysis.lemma)
                .count(),
        )
    };
    let ((edited, right), (decoded, _)) = (
        tally(&model, Origin::Editor),
        tally(&model, Origin::Decoder),
    );
    assert!(
        edited > 4 * decoded && right * 100 >= edited * 97,
        "{edited} {right} {decoded}"
    );
    model.edit_ranker = ranker::Ranker::never_sure();
    assert_eq!(tally(&model, Origin::Decoder).0, edited + decoded);
}

#[test]
fn asking_for_more_changes_nothing_and_the_traces_are_whole() {
    for model in &*MODELS {
        let sentence = "la kumires nu dotes 42";
        let analyses = analyze(model, sentence, &EVERYTHING);
        assert_same(&analyses, &analyze(model, sentence, &Options::default()));
        for analysis in analyses {
            assert_eq!(analysis.traces.len(), 3);
            assert!(
                analysis.origin != Origin::Decoder
                    || analysis.lemma.as_ref() == Some(&analysis.traces[0].output)
            );
            for (trace, step) in analysis
                .traces
                .iter()
                .flat_map(|trace| trace.steps.iter().map(move |step| (trace, step)))
            {
                assert_eq!(step.attention.len(), trace.source.len());
                assert!((step.attention.iter().sum::<f32>() - 1.0).abs() < 1e-4);
            }
            assert!(
                analysis
                    .alternatives
                    .iter()
                    .all(|other| Some(&other.lemma) != analysis.lemma.as_ref())
            );
            assert!(
                analysis.confidence
                    + analysis
                        .alternatives
                        .iter()
                        .map(|other| other.confidence)
                        .sum::<f32>()
                    <= 1.0 + 1e-5
            );
        }
    }
}

#[test]
fn the_tagger_attends_to_three_words_on_each_side() {
    let analyses = analyze(&MODELS[0], "a b c d ef g h i j", &EVERYTHING);
    assert_eq!(
        analyses[4].traces[2].source,
        ["b", "c", "d", "<w>", "e", "f", "</w>", "g", "h", "i"]
    );
    assert_eq!(
        analyses[0].traces[2].source,
        ["<w>", "a", "</w>", "b", "c", "d"]
    );
}

#[test]
fn no_lemma_is_empty_looping_or_missing_an_unknown_letter() {
    let untrained = PRESETS.map(|preset| toy::train(preset, 1, toy::corpus(4)));
    let pieces = [
        "a", "ko", "es", "ø", "Ж", "水", "7", "<unk>", "</w>", "é", "ooooooo", "-", "🦉",
    ];
    let mut random = generator(&[9]);
    let forms: Vec<String> = (0..80)
        .map(|_| {
            (0..random.random_range(1..14))
                .map(|_| *pieces.choose(&mut random).unwrap())
                .collect()
        })
        .collect();
    for model in MODELS.iter().chain(&untrained) {
        for (form, lemma) in forms.iter().zip(lemmas(model, &forms.join(" "))) {
            let opaque = |text: &str| {
                text.to_lowercase()
                    .chars()
                    .filter(|c| "øж水7<>/wé-🦉".contains(*c))
                    .collect::<String>()
            };
            let mut written = opaque(&lemma).into_bytes().into_iter();
            assert!(
                opaque(form)
                    .bytes()
                    .all(|byte| written.any(|own| own == byte)),
                "{form} {lemma}"
            );
            // Training cut at most two characters and added none.
            assert!(
                !lemma.is_empty()
                    && (-4..=2)
                        .contains(&(lemma.chars().count() as i32 - form.chars().count() as i32)),
                "{form} {lemma}"
            );
        }
    }
}

#[test]
fn huge_words_and_sentences_lose_nothing() {
    let (word, sentence) = (
        "ko".repeat(50_000),
        vec!["la"; 2 * MAX_SENTENCE + 1].join(" "),
    );
    for model in &*MODELS {
        assert!(lemmas(model, &format!("la {word} nu"))[1] == word);
        assert_eq!(lemmas(model, &sentence).len(), 2 * MAX_SENTENCE + 1);
    }
}

#[test]
fn the_lexicon_answers_for_seen_words_and_overrides_beat_it() {
    let mut model =
        Lemmatizer::from_bytes(&MODELS[0].to_bytes(Precision::Float32), &Device::flex()).unwrap();
    model.edit_ranker = ranker::Ranker::never_sure();
    let summary = |model: &Lemmatizer| {
        analyze(model, "la zzzes", &Options::default())
            .iter()
            .map(|word| (word.origin, word.known))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        summary(&model),
        [(Origin::Lexicon, true), (Origin::Decoder, false)]
    );
    model.set_overrides(&[toy::word("la", "lui", "DET")]);
    assert_eq!(
        (summary(&model)[0], &*lemmas(&model, "la mires")[0]),
        ((Origin::Override, true), "lui")
    );
}

#[test]
fn a_word_list_teaches_lemmas_and_a_typo_does_not() {
    let mut corpus = toy::corpus(30);
    corpus.train.push(Sentence::from_words(vec![
        toy::word("la", "le", "DET"),
        Word {
            is_typo: true,
            ..toy::word("tobes", "quixotic", "NOUN")
        },
    ]));
    corpus.word_list.push(Word {
        upos: None,
        ..toy::word("mudes", "irregular", "")
    });
    let lemmas = lemmas(&toy::train(Preset::Default, 3, corpus), "la tobes la mudes");
    assert!(
        lemmas[1] != "quixotic" && lemmas[3] == "irregular",
        "{lemmas:?}"
    );
}

#[test]
fn a_known_word_keeps_its_lemma_in_capitals() {
    let mut corpus = toy::corpus(30);
    corpus.word_list.push(Word {
        upos: None,
        ..toy::word("mudes", "irregular", "")
    });
    assert_eq!(
        lemmas(&toy::train(Preset::Default, 3, corpus), "La Mudes LA MUDES"),
        ["le", "irregular", "le", "irregular"]
    );
}

#[test]
fn digits_inflect_where_the_corpus_inflects_them() {
    let mut corpus = toy::corpus(80);
    for word in corpus
        .train
        .iter_mut()
        .chain(corpus.dev.iter_mut().flatten())
        .flat_map(|sentence| &mut sentence.words)
    {
        word.form = word.form.replace('s', "3");
    }
    assert_eq!(
        lemmas(&toy::train(Preset::Default, 8, corpus), "nu kumire3")[1],
        "kumir"
    );
}

#[test]
fn a_model_survives_saving_and_loading() {
    for model in &*MODELS {
        let bytes = model.to_bytes(Precision::Float32);
        let loaded = Lemmatizer::from_bytes(&bytes, &Device::flex()).unwrap();
        assert!(loaded.to_bytes(Precision::Float32) == bytes);
        assert_eq!(
            analyze(&loaded, "la kumires nu dotes", &EVERYTHING),
            analyze(model, "la kumires nu dotes", &EVERYTHING)
        );
    }
}

#[test]
fn eight_bit_weights_are_smaller_and_give_the_same_lemmas() {
    let (model, sentence) = (&MODELS[0], "la kumires nu dotes");
    let bytes = model.to_bytes(Precision::Int8);
    assert!(2 * bytes.len() < model.to_bytes(Precision::Float32).len());
    assert_eq!(
        lemmas(
            &Lemmatizer::from_bytes(&bytes, &Device::flex()).unwrap(),
            sentence
        ),
        lemmas(model, sentence)
    );
}

#[test]
fn a_model_fits_the_size_that_is_asked_for_or_says_what_it_needs() {
    let usual = MODELS[0].to_bytes(Precision::Int8).len() as u64;
    let smallest = MODELS[0].to_bytes_within(0).unwrap_err().smallest as u64;
    assert!(smallest < usual);
    for limit in [smallest, usual] {
        let bytes = MODELS[0].to_bytes_within(limit).unwrap();
        assert_eq!(bytes.len() as u64, limit);
        assert!(Lemmatizer::from_bytes(&bytes, &Device::flex()).is_ok());
    }
}

#[test]
fn a_damaged_model_is_refused_in_plain_words() {
    let bytes = MODELS[0].to_bytes(Precision::Int8);
    let open = |bytes: &[u8]| Lemmatizer::from_bytes(bytes, &Device::flex()).err();
    assert!(matches!(
        open(&bytes[..bytes.len() / 2]),
        Some(BundleError::Incomplete)
    ));
    assert!(matches!(open(&bytes[..100]), Some(BundleError::Incomplete)));
    assert!(matches!(
        open(b"<!doctype html><title>404</title>"),
        Some(BundleError::NotAModel)
    ));
    assert!(matches!(open(b""), Some(BundleError::NotAModel)));

    let mut newer = bytes.clone();
    let version = br#"{\"format\":3"#;
    newer[bytes
        .windows(version.len())
        .position(|window| window == version)
        .unwrap()
        + version.len()
        - 1] = b'9';
    assert!(matches!(
        open(&newer),
        Some(BundleError::Newer { format: 9 })
    ));

    let mut random = generator(&[4]);
    for _ in 0..200 {
        let (mut flipped, at) = (bytes.clone(), random.random_range(0..bytes.len()));
        flipped[at] ^= 1 << random.random_range(0..8);
        assert!(open(&flipped).is_some(), "byte {at}");
    }
}

/// The symbols on the way to the best node, each with what the decoder made of the ones before.
fn best_path(tree: &SearchTree) -> Vec<(&Node, &Outlook)> {
    let nodes = std::iter::successors(Some(&tree.nodes[tree.best]), |node| {
        Some(&tree.nodes[node.parent?])
    });
    let mut path: Vec<_> = nodes
        .filter_map(|node| Some((node, tree.nodes[node.parent?].next.as_ref()?)))
        .collect();
    path.reverse();
    path
}

#[test]
fn a_search_tree_repeats_the_trace_whose_symbols_are_forced() {
    let sentence = &toy::corpus(1).train[0];
    let (forms, word) = (sentence.forms(), sentence.words.len() / 2);
    for model in &*MODELS {
        let analysis = &analyze(model, &forms.join(" "), &EVERYTHING)[word];
        let trace = &analysis.traces[0];
        let forced: Vec<_> = trace.steps.iter().map(|step| step.symbol.clone()).collect();
        let tree = block_on(model.decode(&forms, word, &forced))
            .unwrap()
            .unwrap();
        assert_eq!(tree.source, trace.source);
        assert_eq!(tree.nodes[tree.best].output.as_ref(), Some(&trace.output));
        let mut product = 1.0;
        for ((node, outlook), step) in best_path(&tree).into_iter().zip(&trace.steps) {
            product *= step.probability;
            assert!((node.probability - product).abs() < 1e-4);
            let gaps = outlook
                .attention
                .iter()
                .zip(&step.attention)
                .map(|(a, b)| (a - b).abs());
            assert!(gaps.fold(0.0, f32::max) < 1e-4);
            assert!(
                outlook
                    .candidates
                    .iter()
                    .any(|own| own.symbol == step.symbol)
            );
            let copied: f32 = outlook.candidates.iter().map(|own| own.copied).sum();
            assert!(copied <= outlook.copy.unwrap_or(0.0) + 1e-4);
            assert_eq!(outlook.copy.is_some(), model.config().decoder.copy);
        }
    }
}

#[test]
fn a_search_goes_on_from_a_forced_symbol_and_ignores_an_impossible_one() {
    let model = MODELS
        .iter()
        .find(|model| model.config().decoder.copy)
        .unwrap();
    let sentence = &toy::corpus(1).train[0];
    let forms = sentence.forms();
    let decode = |word, forced: &[&str]| {
        let forced: Vec<String> = forced.iter().map(ToString::to_string).collect();
        block_on(model.decode(&forms, word, &forced)).unwrap()
    };
    let free = decode(0, &[]).unwrap();
    let other = &best_path(&free)[0].1.candidates[3].symbol;
    let forced = decode(0, &[other]).unwrap();
    assert!(
        forced.nodes[forced.best]
            .output
            .as_ref()
            .unwrap()
            .starts_with(other)
    );
    assert!(forced.nodes[forced.best].probability < free.nodes[free.best].probability);
    assert_eq!(decode(0, &["no symbol", other]), Some(free));
    assert_eq!(decode(forms.len(), &[]), None);
}
