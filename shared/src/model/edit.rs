//! A lemma as the [editor](super::editor) sees it: the start of its form, and an ending.

use super::vocabulary::Vocabulary;
use crate::text::Casing;

/// What becomes of the capitals of the stem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Capitals {
    AsTyped,
    None,
    First,
}

impl Capitals {
    pub const ALL: [Self; 3] = [Self::AsTyped, Self::None, Self::First];

    /// The first `stem` characters of a form, with these capitals.
    pub fn stem(self, form: &str, stem: usize, casing: Casing) -> impl Iterator<Item = char> {
        let characters = form.chars().take(stem).enumerate();
        characters.map(move |(place, c)| match (self, place) {
            (Self::AsTyped, _) => c,
            (Self::First, 0) => casing.upper(c),
            _ => casing.lower(c),
        })
    }
}

/// The one way in which the editor reaches a lemma from a form.
#[derive(Debug, PartialEq)]
pub struct Edit {
    /// How many characters they share, ignoring case.
    pub stem: usize,
    /// One more than the ending's place in the vocabulary, or [`Self::OTHER`].
    pub ending: usize,
    /// Which of [`Capitals::ALL`] give the lemma's stem. In a lowercase form, the first two do alike.
    pub capitals: [bool; 3],
}

impl Edit {
    /// Stands for every lemma that the editor cannot write.
    pub const OTHER: usize = 0;

    pub fn between(form: &str, lemma: &str, vocabulary: &Vocabulary) -> Self {
        let casing = vocabulary.spelling.casing;
        let (stem, ending) = split(form, lemma, casing);
        let capitals =
            Capitals::ALL.map(|way| way.stem(form, stem, casing).eq(lemma.chars().take(stem)));
        let place = (vocabulary.endings).binary_search_by(|known| known.as_str().cmp(ending));
        let (ending, capitals) = match place {
            Ok(place) if capitals.contains(&true) => (place + 1, capitals),
            _ => (Self::OTHER, [true; 3]),
        };
        Self {
            stem,
            ending,
            capitals,
        }
    }

    /// The piece of the source that the cut comes before. The first piece is `<w>`.
    pub fn piece(&self) -> usize {
        self.stem + 1
    }
}

/// How many characters a form and its lemma share, ignoring case, and the rest of the lemma.
pub fn split<'a>(form: &str, lemma: &'a str, casing: Casing) -> (usize, &'a str) {
    let shared = (form.chars().zip(lemma.chars()))
        .take_while(|&(typed, own)| typed == own || casing.lower(typed) == casing.lower(own));
    let (stem, bytes) = shared.fold((0, 0), |(stem, bytes), (_, own)| {
        (stem + 1, bytes + own.len_utf8())
    });
    (stem, &lemma[bytes..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lemma_is_a_stem_an_ending_and_its_capitals() {
        let vocabulary = Vocabulary {
            endings: vec![String::new(), "y".into()],
            ..Vocabulary::default()
        };
        let edit = |form, lemma| {
            let Edit {
                stem,
                ending,
                capitals,
            } = Edit::between(form, lemma, &vocabulary);
            (stem, ending, capitals.map(u8::from))
        };
        assert_eq!(edit("cities", "city"), (3, 2, [1, 1, 0]));
        assert_eq!(edit("Éclairs", "éclair"), (6, 1, [0, 1, 0]));
        assert_eq!(edit("ITALY", "Italy"), (5, 1, [0, 0, 1]));
        assert_eq!(edit("went", "go"), (0, Edit::OTHER, [1, 1, 1]));
        assert_eq!(edit("ipods", "iPod"), (4, Edit::OTHER, [1, 1, 1]));
    }
}
