//! What an encoder hands to the decoders.

use std::sync::Arc;

use burn::tensor::Tensor;

use super::kernels::join;
use super::layers::{Linear, tanh};
use super::sequences::{Reach, Sequences};
use super::tensors::rows;
use super::vocabulary::Vocabulary;
use crate::text::{Extension, Marker, Symbol};

/// One position of a source sequence.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Marker(Marker),
    Character(char),
    /// A word or a subword of the context, of several characters.
    Unit(Box<str>),
}

impl Piece {
    /// A word or a subword. One of a single character is that character.
    pub fn unit(text: String) -> Self {
        text.parse()
            .map_or_else(|_| Self::Unit(text.into()), Self::Character)
    }

    /// Its name in a heatmap.
    pub fn label(&self) -> String {
        match self {
            Self::Marker(marker) => marker.label().into(),
            Self::Character(c) => c.to_string(),
            Self::Unit(text) => text.to_string(),
        }
    }

    /// The symbol that the window encoder reads for it. Units come after the alphabet.
    pub fn symbol(
        &self,
        Vocabulary {
            alphabet, units, ..
        }: &Vocabulary,
    ) -> Symbol {
        match self {
            Self::Marker(marker) => marker.symbol(),
            Self::Character(c) => alphabet.symbol(*c),
            Self::Unit(text) => (units.binary_search_by(|unit| unit.as_str().cmp(text)))
                .map_or(Marker::Unknown.symbol(), |unit| alphabet.size() + unit),
        }
    }
}

/// The sequence that an encoder read for a word.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub pieces: Vec<Piece>,
    /// For each piece, the symbols that copying it writes: as it is, as a small letter and as a
    /// capital. Empty where no decoder copies.
    pub copies: Vec<[Symbol; 3]>,
    /// The copied characters that the alphabet lacks.
    pub extension: Extension,
}

/// The encodings of a batch of words, with one source for each distinct input.
pub struct Encoded {
    pub sources: Vec<Arc<Source>>,
    /// A vector for each piece of each source, `[positions, annotation]`.
    pub annotations: Tensor<2>,
    pub sequences: Sequences,
    /// Which source each word has.
    pub source_of_word: Vec<usize>,
    /// What a decoder's start state is made from, `[words, summary]`.
    pub summaries: Tensor<2>,
    pub guide: Option<Guide>,
}

/// Sums up what its sentence and its tag say about a word, for the few words that are decoded.
pub struct Guide {
    pub layer: Linear,
    /// The tagger's [beliefs](super::tagger::Tagging::beliefs).
    pub beliefs: Option<Tensor<2>>,
}

impl Encoded {
    /// The source of a word.
    pub fn source(&self, word: usize) -> &Source {
        &self.sources[self.source_of_word[word]]
    }

    /// The memory for decoding some of the words, in this order.
    pub fn memory(&self, words: &[usize]) -> Memory<'_> {
        let spans = || {
            words
                .iter()
                .map(|&word| self.sequences.span(self.source_of_word[word]))
        };
        let summaries = rows(self.summaries.clone(), words);
        let guidance = self.guide.as_ref().map(|Guide { layer, beliefs }| {
            let beliefs = beliefs.clone().map(|beliefs| rows(beliefs, words));
            let evidence = [summaries.clone()].into_iter().chain(beliefs);
            tanh(layer.forward(join(evidence, 1)))
        });
        Memory {
            sources: words.iter().map(|&word| self.source(word)).collect(),
            annotations: rows(
                self.annotations.clone(),
                &spans().flatten().collect::<Vec<_>>(),
            ),
            sequences: Sequences::from_lengths(spans().map(|span| span.len())),
            summaries,
            guidance,
        }
    }
}

/// What a decoder attends over: the fields of [`Encoded`], with one source for each example.
pub struct Memory<'a> {
    pub sources: Vec<&'a Source>,
    pub annotations: Tensor<2>,
    pub sequences: Sequences,
    pub summaries: Tensor<2>,
    /// `[examples, guidance]`.
    pub guidance: Option<Tensor<2>>,
}

impl Memory<'_> {
    /// Lets query `i` attend over the source of `examples[i]`.
    pub fn reach(&self, examples: &[usize]) -> Reach {
        Reach::new(
            examples.iter().map(|&example| self.sequences.span(example)),
            self.sequences.longest(),
        )
    }
}
