//! The default model's short way to a lemma: point at the end of the stem, and name a new ending.
//!
//! ```text
//! q   = tanh(W_q [summary; guidance] + b_q)
//! α_j = softmax_j vᵀ tanh(W_a q + U_a h_j + b_a)          the form is cut before piece j
//! o_j = tanh(W_o [q; h_j] + b_o)
//! p(ending | j) = softmax(W_e o_j + b_e)                  p(capitals | j) = softmax(W_c o_j + b_c)
//! ```
//!
//! It costs less than one letter of the decoder, which is left with the words that it is unsure of.

use burn::tensor::Tensor;

use super::attention::Attention;
use super::config::EditorConfig;
use super::decoder::MemoryWidths;
use super::dropout::Dropout;
use super::edit::Capitals;
use super::kernels::{join, softmax};
use super::layers::{Linear, tanh};
use super::memory::Memory;
use super::tensors::rows;
use super::weights::{MissingWeight, Store};

pub struct Editor {
    query: Linear,
    attention: Attention,
    output: Linear,
    endings: Linear,
    capitals: Linear,
}

/// The editor at work on a batch.
pub struct Editing<'a> {
    editor: &'a Editor,
    memory: Memory<'a>,
    /// `q`, `[examples, hidden]`.
    queries: Tensor<2>,
    /// `α`, `[examples, source]`.
    pub cuts: Tensor<2>,
}

impl Editor {
    /// `endings` counts the place for all those that have none of their own.
    pub fn new(
        store: &mut Store,
        &EditorConfig { hidden, attention }: &EditorConfig,
        memory: MemoryWidths,
        endings: usize,
    ) -> Result<Self, MissingWeight> {
        let evidence = memory.summary + memory.guidance.unwrap_or(0);
        Ok(Self {
            query: Linear::new(store, "editor.query", [evidence, hidden])?,
            attention: Attention::new(
                store,
                "editor.attention",
                hidden,
                memory.annotation,
                attention,
            )?,
            output: Linear::new(store, "editor.output", [hidden + memory.annotation, hidden])?,
            endings: Linear::new(store, "editor.endings", [hidden, endings])?,
            capitals: Linear::new(store, "editor.capitals", [hidden, Capitals::ALL.len()])?,
        })
    }

    /// Weighs each place at which each example of the memory could be cut.
    pub fn begin<'a>(&'a self, memory: Memory<'a>) -> Editing<'a> {
        let evidence = [memory.summaries.clone()]
            .into_iter()
            .chain(memory.guidance.clone());
        let queries = tanh(self.query.forward(join(evidence, 1)));
        let keys = self.attention.keys(memory.annotations.clone());
        let reach = memory.reach(&Vec::from_iter(0..memory.sources.len()));
        Editing {
            editor: self,
            cuts: self.attention.weights(queries.clone(), keys, &reach, None),
            queries,
            memory,
        }
    }
}

impl Editing<'_> {
    /// The probabilities of the endings and of the capitals, `[cuts, endings]` and `[cuts, 3]`.
    /// Each cut is an example and the piece `j` of its source.
    pub fn complete(&self, cuts: &[(usize, usize)], dropout: &mut Dropout) -> [Tensor<2>; 2] {
        let Self { editor, memory, .. } = self;
        let (examples, positions): (Vec<_>, Vec<_>) = (cuts.iter())
            .map(|&(example, piece)| (example, memory.sequences.span(example).start + piece))
            .unzip();
        let evidence = [
            rows(self.queries.clone(), &examples),
            rows(memory.annotations.clone(), &positions),
        ];
        let output = dropout.apply(tanh(editor.output.forward(join(evidence, 1)))); // o: [cuts, hidden]
        [&editor.endings, &editor.capitals].map(|layer| softmax(layer.forward(output.clone())))
    }
}
