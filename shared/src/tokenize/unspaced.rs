//! Token boundaries from a corpus that does not say how its words were spaced.
//!
//! Such a corpus shows what holds together but never what comes apart, so no weights can be
//! fitted to it. They are set from where its forms have their marks.

use std::collections::BTreeMap;

use super::characters::{is_closing, is_terminal};
use super::joins::CLITIC;
use super::weights::{Question, Weights};
use super::written::Written;
use crate::corpus::Sentence;
use crate::text::Casing;

/// A form is taken for a clitic only if it occurs so many times.
const MIN_CLITIC_COUNT: usize = 3;

/// And only if apostrophes are so many times as common in such forms as inside others.
const MIN_CLITIC_RATIO: usize = 10;

type Counts<'a> = BTreeMap<&'a str, usize>;

/// Keeps marks inside words wherever the forms have them.
pub fn learn(sentences: &[&Sentence], casing: Casing, joins: &mut Weights) {
    let mut places: BTreeMap<_, usize> = BTreeMap::new();
    let written = Written::new(sentences.iter().copied());
    let tokens = written.tokens(casing, |join, is_inside| {
        if is_inside && !join.default() {
            joins.affirm(&join.form());
            let place = join.place().map(str::to_owned);
            *places
                .entry((place, join.outer_mark().map(str::to_owned)))
                .or_default() += 1;
        }
    });
    let mut forms = Counts::new();
    for index in 0..tokens.list.len() {
        *forms.entry(tokens.at(index, 0).key).or_default() += 1;
    }
    for ((place, outer_mark), count) in places {
        // At the edge of a word, a mark must be commoner in forms than by itself.
        let is_letter_like = |mark: String| {
            !is_punctuation(&mark) && count > forms.get(&*mark).copied().unwrap_or(0)
        };
        if outer_mark.is_none_or(is_letter_like) {
            joins.affirm(&place.each_ref().map(String::as_str));
        }
    }
    for clitic in clitics(&forms) {
        joins.deny(&[CLITIC, clitic]);
    }
}

fn is_punctuation(mark: &str) -> bool {
    is_terminal(mark) || is_closing(mark) || matches!(mark, "," | ";" | "\"" | "(" | "[")
}

/// Forms like *l'* and *'s*, which running text writes against their neighbours. An apostrophe
/// that is a letter of the language would be common inside words too.
fn clitics<'a>(forms: &Counts<'a>) -> Vec<&'a str> {
    let (mut clitics, mut at_edge, mut inside) = (Vec::new(), 0, 0);
    for (&form, &count) in forms {
        let letters = form.trim_matches('\'');
        if letters.contains('\'') {
            inside += count;
        } else if !letters.is_empty() && letters != form && count >= MIN_CLITIC_COUNT {
            at_edge += count;
            clitics.push(form);
        }
    }
    clitics.retain(|_| at_edge >= MIN_CLITIC_RATIO * (inside + 1));
    clitics
}
