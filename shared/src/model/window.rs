//! The papers' encoder, which reads each word inside a window of its context.
//!
//! ```text
//! a = left-to-right GRU over the embeddings      A = a + right-to-left GRU over a
//! b = right-to-left GRU over the embeddings      B = b + left-to-right GRU over b
//! h_j = [B_j; A_j]
//! ```

use std::sync::Arc;

use burn::tensor::Tensor;

use super::attention::weighted_sum;
use super::config::WindowConfig;
use super::decoder::MemoryWidths;
use super::dropout::Dropout;
use super::gru::{BiGru, CandidateBias, Direction, Gru};
use super::input::{Input, readable};
use super::layers::Embedding;
use super::memory::{Encoded, Piece, Source};
use super::sequences::{Reach, Sequences};
use super::tensors::matrix;
use super::weights::{MissingWeight, Store};
use crate::text::{Alphabet, Marker};

pub struct WindowEncoder {
    config: WindowConfig,
    embedding: Embedding,
    lower: BiGru,
    over_rightward: Gru,
    over_leftward: Gru,
}

impl WindowEncoder {
    pub fn new(
        store: &mut Store,
        config: &WindowConfig,
        symbols: usize,
    ) -> Result<Self, MissingWeight> {
        let &WindowConfig {
            embedding, hidden, ..
        } = config;
        Ok(Self {
            config: config.clone(),
            embedding: Embedding::new(store, "encoder.embedding", [symbols, embedding])?,
            lower: BiGru::new(store, "encoder.lower", [embedding, hidden])?,
            over_rightward: Gru::new(
                store,
                "encoder.over_rightward",
                [hidden, hidden],
                CandidateBias::Outside,
            )?,
            over_leftward: Gru::new(
                store,
                "encoder.over_leftward",
                [hidden, hidden],
                CandidateBias::Outside,
            )?,
        })
    }

    pub fn widths(&self) -> MemoryWidths {
        MemoryWidths {
            annotation: 2 * self.config.hidden,
            summary: 2 * self.config.hidden,
            guidance: None,
        }
    }

    pub fn encode(&self, inputs: &[Input], alphabet: &Alphabet, dropout: &mut Dropout) -> Encoded {
        let windows = inputs.iter().flat_map(|input| {
            input
                .words
                .clone()
                .map(|word| window(input.forms, word, self.config.context))
        });
        let sources: Vec<_> = windows
            .map(|pieces| {
                Arc::new(Source {
                    pieces,
                    ..Source::default()
                })
            })
            .collect();
        let sequences = Sequences::from_lengths(sources.iter().map(|source| source.pieces.len()));
        let symbols = sources
            .iter()
            .flat_map(|source| &source.pieces)
            .map(|piece| piece.symbol(alphabet));

        let [a, b] = self
            .lower
            .read(self.embedding.look_up(symbols), &sequences, dropout); // [positions, hidden]
        let top_a = a.clone()
            + self
                .over_rightward
                .read(a.into(), &sequences, Direction::RightToLeft, dropout);
        let top_b = b.clone()
            + self
                .over_leftward
                .read(b.into(), &sequences, Direction::LeftToRight, dropout);
        let annotations = Tensor::cat(vec![top_b, top_a], 1); // [positions, 2 * hidden]

        Encoded {
            source_of_word: (0..sources.len()).collect(),
            summaries: mean(annotations.clone(), &sequences), // [words, 2 * hidden]
            guide: None,
            sources,
            annotations,
            sequences,
        }
    }
}

/// The mean of each sequence, which is attention with equal weights.
fn mean(annotations: Tensor<2>, sequences: &Sequences) -> Tensor<2> {
    let width = sequences.longest();
    let reach = Reach::new(sequences.spans(), width);
    let weights = sequences.spans().flat_map(|span| {
        (0..width).map(move |column| f32::from(column < span.len()) / span.len() as f32)
    });
    weighted_sum(
        matrix(weights.collect(), reach.shape(), &annotations.device()),
        annotations,
        &reach,
    )
}

/// `<w> left <lc> form <rc> right </w> <eos>`, with `<s>` on the inner side of each context word.
fn window(forms: &[String], word: usize, context: usize) -> Vec<Piece> {
    fn characters(form: &str) -> impl DoubleEndedIterator<Item = Piece> {
        form.chars().map(Piece::Character)
    }
    let (space, symbols) = ([Piece::Marker(Marker::Space)], context.saturating_sub(1));
    let left = forms[..word]
        .iter()
        .rev()
        .flat_map(|form| space.into_iter().chain(characters(form).rev()));
    let right = forms[word + 1..]
        .iter()
        .flat_map(|form| space.into_iter().chain(characters(form)));

    let mut pieces: Vec<Piece> = left
        .take(symbols)
        .chain([Piece::Marker(Marker::WordStart)])
        .collect();
    pieces.reverse();
    pieces.push(Piece::Marker(Marker::LeftContext));
    pieces.extend(readable(&forms[word]).map(Piece::Character));
    pieces.push(Piece::Marker(Marker::RightContext));
    pieces.extend(right.take(symbols));
    pieces.extend([Marker::WordEnd, Marker::End].map(Piece::Marker));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(sentence: &str, word: usize, context: usize) -> String {
        let forms: Vec<String> = sentence.split(' ').map(String::from).collect();
        window(&forms, word, context)
            .into_iter()
            .map(Piece::label)
            .collect()
    }

    #[test]
    fn twenty_characters_of_context_are_nineteen_symbols() {
        assert_eq!(
            labels("Up the old stone stairs quietly", 1, 20),
            "<w>Up<s><lc>the<rc><s>old<s>stone<s>stairs<s>q</w><eos>"
        );
        assert_eq!(
            labels("they climbed the stairs", 3, 8),
            "<w>ed<s>the<s><lc>stairs<rc></w><eos>"
        );
        assert_eq!(
            labels("no context here", 1, 0),
            "<w><lc>context<rc></w><eos>"
        );
    }
}
