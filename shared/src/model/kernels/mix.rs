//! The second half of an attention step: the weighted sum of a memory.

use burn::tensor::Tensor;
use pulp::Simd;

use super::Primitive;
use super::cpu::{Matrix, View, Wide};
#[cfg(feature = "train")]
use super::{Ledger, Pass};
use crate::model::sequences::Reach;
use crate::model::tensors::indices;

/// `c = Σ_j α_j h_j`, from `[weights, annotations]`.
#[derive(Clone, Debug)]
pub struct Mix(pub Reach);

/// The rows within reach of each query, `[queries, width, columns]`. Padding repeats row 0.
pub(super) fn reached(memory: Tensor<2>, reach: &Reach) -> Tensor<3> {
    let ([queries, width], [_, columns]) = (reach.shape(), memory.dims());
    let rows = indices(reach.padded().map(|row| row.unwrap_or(0)), &memory.device());
    memory.select(0, rows).reshape([queries, width, columns])
}

impl Primitive<2> for Mix {
    type Tape = ();

    fn composed(&self, [weights, annotations]: [Tensor<2>; 2]) -> Tensor<2> {
        (weights.unsqueeze_dim::<3>(2) * reached(annotations, &self.0))
            .sum_dim(1)
            .squeeze_dim(1)
    }

    #[inline(always)]
    fn forward(&self, simd: impl Simd, inputs: [View; 2], _: Option<&mut ()>) -> Matrix {
        let [weights, annotations] = inputs;
        let mut contexts = Matrix::zeros(weights.height, annotations.width);
        for query in 0..weights.height {
            for (&row, &weight) in self.0.of(query).iter().zip(weights.row(query)) {
                simd.add_scaled(contexts.row_mut(query), weight, annotations.row(row));
            }
        }
        contexts
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward(&self, simd: impl Simd, pass: Pass<(), 2>, ledgers: &mut [Ledger; 2]) {
        let [weights, annotations] = pass.inputs;
        let [mut d_weights, mut d_annotations] = ledgers.each_mut().map(Ledger::sum);
        for query in 0..weights.height {
            let gradient = pass.gradient.row(query);
            for (column, &row) in self.0.of(query).iter().enumerate() {
                d_weights.row(query)[column] += simd.dot(gradient, annotations.row(row));
                simd.add_scaled(d_annotations.row(row), weights.row(query)[column], gradient);
            }
        }
    }
}
