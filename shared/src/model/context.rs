//! The window that the papers' encoder reads: a word's characters, between units of its context.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::config::WindowConfig;
use super::input::readable;
use super::memory::Piece;
use super::vocabulary::Vocabulary;
use crate::text::Marker;

/// The context of the papers' main experiments, in characters.
pub(super) const USUAL: usize = 20;
/// Whole-word context is all of the sentence, up to this many words on each side.
const WORDS: usize = 128;

/// What the context is cut into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Units {
    /// Single characters.
    #[default]
    Chars,
    /// Whole words.
    Words,
    /// Subwords, learned by byte-pair encoding.
    Bpe,
}

/// One of the contexts that the 2018 paper compares. Written `chars:20`, `words` or `bpe`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context {
    /// What it is cut into.
    pub units: Units,
    /// How far it reaches on each side: in words if those are its units, and else in characters.
    pub reach: usize,
}

impl FromStr for Context {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let characters = text
            .strip_prefix("chars:")
            .and_then(|count| count.parse().ok());
        let (units, reach) = match (text, characters) {
            (_, Some(reach)) => (Units::Chars, reach),
            ("words", _) => (Units::Words, WORDS),
            ("bpe", _) => (Units::Bpe, USUAL),
            _ => {
                return Err(format!(
                    "{text:?} is not a context: write chars:N (such as chars:20), words or bpe"
                ));
            }
        };
        Ok(Self { units, reach })
    }
}

impl fmt::Display for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.units {
            Units::Chars => write!(formatter, "chars:{}", self.reach),
            Units::Words => formatter.write_str("words"),
            Units::Bpe => formatter.write_str("bpe"),
        }
    }
}

/// `<w> left <lc> form <rc> right </w> <eos>`, with `<s>` on the inner side of each context word.
pub(super) fn window(
    forms: &[String],
    word: usize,
    config: &WindowConfig,
    vocabulary: &Vocabulary,
) -> Vec<Piece> {
    // The pieces of one side, from the word outwards.
    let side = |forms: &mut dyn Iterator<Item = &String>, is_left: bool| -> Vec<Piece> {
        let pieces = forms.flat_map(|form| {
            let mut units = match config.units {
                Units::Chars if is_left => return outwards(form.chars().rev(), config),
                Units::Chars => return outwards(form.chars(), config),
                Units::Words => vec![Piece::unit(readable(form).collect())],
                Units::Bpe => Vec::from_iter(
                    vocabulary
                        .merges
                        .split(readable(form))
                        .into_iter()
                        .map(Piece::unit),
                ),
            };
            if is_left {
                units.reverse();
            }
            units.insert(0, Piece::Marker(Marker::Space));
            units
        });
        if config.units == Units::Words {
            return pieces.take(2 * config.context).collect();
        }
        // The marker next to the word counts as a character.
        let mut covered = 1;
        let fits = |piece: &Piece| {
            covered += if let Piece::Unit(text) = piece {
                text.chars().count()
            } else {
                1
            };
            covered <= config.context
        };
        pieces.take_while(fits).collect()
    };
    let mut pieces = side(&mut forms[..word].iter().rev(), true);
    pieces.push(Piece::Marker(Marker::WordStart));
    pieces.reverse();
    pieces.push(Piece::Marker(Marker::LeftContext));
    pieces.extend(readable(&forms[word]).map(Piece::Character));
    pieces.push(Piece::Marker(Marker::RightContext));
    pieces.extend(side(&mut forms[word + 1..].iter(), false));
    pieces.extend([Marker::WordEnd, Marker::End].map(Piece::Marker));
    pieces
}

/// `<s>`, and as many of a context word's characters as could be within reach.
fn outwards(characters: impl Iterator<Item = char>, config: &WindowConfig) -> Vec<Piece> {
    let characters = characters.take(config.context).map(Piece::Character);
    [Piece::Marker(Marker::Space)]
        .into_iter()
        .chain(characters)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(sentence: &str, word: usize, context: &str) -> Vec<String> {
        let forms: Vec<String> = sentence.split(' ').map(String::from).collect();
        let Context { units, reach } = context.parse().unwrap();
        let config = WindowConfig {
            embedding: 1,
            hidden: 1,
            context: reach,
            units,
        };
        let merges =
            [("t", "h"), ("th", "e"), ("e", "d")].map(|(left, right)| (left.into(), right.into()));
        let vocabulary = Vocabulary {
            merges: Vec::from(merges).into(),
            ..Vocabulary::default()
        };
        window(&forms, word, &config, &vocabulary)
            .iter()
            .map(Piece::label)
            .collect()
    }

    #[test]
    fn twenty_characters_of_context_are_nineteen_symbols() {
        assert_eq!(
            labels("Up the old stone stairs quietly", 1, "chars:20").concat(),
            "<w>Up<s><lc>the<rc><s>old<s>stone<s>stairs<s>q</w><eos>"
        );
        assert_eq!(
            labels("they climbed the stairs", 3, "chars:8").concat(),
            "<w>ed<s>the<s><lc>stairs<rc></w><eos>"
        );
        assert_eq!(
            labels("no context here", 1, "chars:0").concat(),
            "<w><lc>context<rc></w><eos>"
        );
    }

    #[test]
    fn words_cover_the_sentence_and_subwords_stay_whole() {
        assert_eq!(
            labels("they climbed up the old stone stairs quietly", 2, "words").join(" "),
            "<w> they <s> climbed <s> <lc> u p <rc> <s> the <s> old <s> stone <s> stairs <s> quietly </w> <eos>"
        );
        // On the right, `the` would be the 18th to 20th characters.
        assert_eq!(
            labels("they waded in to fetch ducks, the end", 2, "bpe").join(" "),
            "<w> the y <s> w a d ed <s> <lc> i n <rc> <s> t o <s> f e t c h <s> d u c k s , <s> </w> <eos>"
        );
    }
}
