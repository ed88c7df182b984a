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
use super::context::window;
use super::decoder::MemoryWidths;
use super::dropout::Dropout;
use super::gru::{BiGru, CandidateBias, Direction, Gru};
use super::input::Input;
use super::kernels::{add, join};
use super::layers::Embedding;
use super::memory::{Encoded, Source};
use super::sequences::{Reach, Sequences};
use super::tensors::matrix;
use super::vocabulary::Vocabulary;
use super::weights::{MissingWeight, Store};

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
        vocabulary: &Vocabulary,
    ) -> Result<Self, MissingWeight> {
        let &WindowConfig {
            embedding, hidden, ..
        } = config;
        let symbols = vocabulary.alphabet.size() + vocabulary.units.len();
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

    pub fn encode(
        &self,
        inputs: &[Input],
        vocabulary: &Vocabulary,
        dropout: &mut Dropout,
    ) -> Encoded {
        let windows = inputs.iter().flat_map(|input| {
            input
                .words
                .clone()
                .map(|word| window(input.forms, word, &self.config, vocabulary))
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
            .map(|piece| piece.symbol(vocabulary));

        let [a, b] = self
            .lower
            .read(self.embedding.look_up(symbols), &sequences, dropout); // [positions, hidden]
        let mut turn = |layer: &Gru, below: Tensor<2>, direction| {
            let above = layer.read(below.clone().into(), &sequences, direction, dropout);
            add(below, above)
        };
        let top_a = turn(&self.over_rightward, a, Direction::RightToLeft);
        let top_b = turn(&self.over_leftward, b, Direction::LeftToRight);
        let annotations = join([top_b, top_a], 1); // [positions, 2 * hidden]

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
