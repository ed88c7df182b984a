//! Part-of-speech tags: the sets that we know, and the ways in which people spell them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::Sentence;

/// The parts of speech of Universal Dependencies.
const UPOS_TAGS: [&str; 17] = [
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
];

pub fn is_upos(tag: &str) -> bool {
    UPOS_TAGS.contains(&tag)
}

/// The UPOS for a UniMorph feature bundle, such as `V;PST` or `N;NOM(PL)`.
pub fn unimorph_upos(features: &str) -> Option<&'static str> {
    features.split([';', '|']).find_map(|feature| {
        Some(match feature {
            "N" | "CLF" => "NOUN",
            "V" | "V.PTCP" | "V.MSDR" | "V.CVB" => "VERB",
            "PRO" => "PRON",
            "ART" => "DET",
            "CONJ" => "CCONJ",
            "COMP" => "SCONJ",
            _ => return UPOS_TAGS.into_iter().find(|&tag| tag == feature),
        })
    })
}

/// Gives each tag the spelling that the corpus mostly uses for it. Returns each spelling that was
/// replaced, with its replacement.
pub fn unify_tags(sentences: &mut [Sentence]) -> BTreeMap<String, String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for word in sentences.iter().flat_map(|sentence| &sentence.words) {
        if let Some(tag) = &word.upos {
            *counts.entry(tag).or_default() += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let (mut usual_spellings, mut replacements) = (BTreeMap::new(), BTreeMap::new());
    for (tag, _) in counts {
        let usual = *usual_spellings.entry(identity(tag)).or_insert(tag);
        if usual != tag {
            replacements.insert(tag.to_owned(), usual.to_owned());
        }
    }
    for word in sentences
        .iter_mut()
        .flat_map(|sentence| &mut sentence.words)
    {
        if let Some(usual) = word.upos.as_ref().and_then(|tag| replacements.get(tag)) {
            word.upos = Some(usual.clone());
        }
    }
    replacements
}

/// What the spellings of one tag share. `Adj.` is `ADJ`, but in other tag sets case and dots can
/// have a meaning, as they do in `V` and `v`.
fn identity(tag: &str) -> String {
    let plain = tag
        .nfkc()
        .collect::<String>()
        .trim_end_matches('.')
        .to_uppercase();
    if is_upos(&plain) {
        plain
    } else {
        tag.nfc().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Word;

    #[test]
    fn stray_spellings_join_the_usual_one() {
        let sentence = |tags: &str| {
            let word = |tag: &str| Word {
                upos: Some(tag.to_owned()),
                ..Word::default()
            };
            [Sentence::from_words(tags.split(' ').map(word).collect())]
        };
        let mut corpus = sentence("adj ADJ adj Adj. ＡＤＪ V v é é e\u{301}");
        assert_eq!(unify_tags(&mut corpus).len(), 4);
        assert_eq!(corpus, sentence("adj adj adj adj adj V v é é é"));
    }
}
