//! The copy gate, which lets a decoder write characters that it has never seen.

use burn::tensor::activation::softmax;
use burn::tensor::{IndexingUpdateOp, Tensor};

use super::layers::Linear;
use super::memory::Source;
use super::tensors::indices;
use super::weights::{MissingWeight, Store};

/// Mixes four ways to write a symbol: generating it, or copying the attended character as it is,
/// as a small letter or as a capital.
pub struct CopyGate {
    gate: Linear,
}

impl CopyGate {
    pub fn new(store: &mut Store, scope: &str, output: usize) -> Result<Self, MissingWeight> {
        Ok(Self {
            gate: Linear::new(store, scope, [output, 4])?,
        })
    }

    /// `p(w) = g_0 · generated(w) + Σ_j α_j (g_1 [x_j = w] + g_2 [lower(x_j) = w] + g_3 [upper(x_j) = w])`.
    pub fn mix<'a>(
        &self,
        output: Tensor<2>,
        generated: Tensor<2>,
        attention: Tensor<2>,
        sources: impl Iterator<Item = &'a Source> + Clone,
    ) -> Tensor<2> {
        let (shape @ [count, source], device) = (attention.dims(), attention.device());
        let gate = softmax(self.gate.forward(output), 1); // [rows, 4]
        let mut mixture = generated * gate.clone().narrow(1, 0, 1);
        let extension = sources
            .clone()
            .map(|source| source.extension.size())
            .max()
            .unwrap_or(0);
        if extension > 0 {
            mixture = Tensor::cat(vec![mixture, Tensor::zeros([count, extension], &device)], 1);
        }
        for way in 0..3 {
            // Padding has no attention, so the symbol that it points to gains nothing.
            let symbols = sources.clone().flat_map(|read| {
                (0..source)
                    .map(move |position| read.copies.get(position).map_or(0, |copies| copies[way]))
            });
            let copied = attention.clone() * gate.clone().narrow(1, 1 + way, 1);
            mixture = mixture.scatter(
                1,
                indices(symbols, &device).reshape(shape),
                copied,
                IndexingUpdateOp::Add,
            );
        }
        mixture
    }
}
