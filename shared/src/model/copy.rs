//! The copy gate, which lets a decoder write characters that it has never seen.

use burn::tensor::{IndexingUpdateOp, Tensor};

#[cfg(feature = "gpu")]
use super::kernels::gpu::{self, Kernel};
use super::kernels::softmax;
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

    /// `g`, `[rows, 4]`.
    pub fn shares(&self, output: Tensor<2>) -> Tensor<2> {
        softmax(self.gate.forward(output))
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
        let gate = self.shares(output);
        let extensions = sources.clone().map(|source| source.extension.size());
        let extension = extensions.max().unwrap_or(0);
        // Padding has no attention, so the symbol that it points to gains nothing.
        let symbols: Vec<_> = sources
            .flat_map(|read| (0..source).map(|at| read.copies.get(at).copied().unwrap_or_default()))
            .collect();
        #[cfg(feature = "gpu")]
        if gpu::computes(&device) {
            let width = generated.dims()[1] + extension;
            return gpu::Copying { symbols, width }.launch([gate, generated, attention]);
        }
        let mut mixture = generated * gate.clone().narrow(1, 0, 1);
        if extension > 0 {
            mixture = Tensor::cat(vec![mixture, Tensor::zeros([count, extension], &device)], 1);
        }
        for way in 0..3 {
            let written = indices(symbols.iter().map(|copies| copies[way]), &device);
            let copied = attention.clone() * gate.clone().narrow(1, 1 + way, 1);
            mixture = mixture.scatter(1, written.reshape(shape), copied, IndexingUpdateOp::Add);
        }
        mixture
    }
}
