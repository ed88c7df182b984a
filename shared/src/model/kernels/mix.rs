//! The second half of an attention step: the weighted sum of a memory.

use burn::tensor::Tensor;

use super::Primitive;
use super::cpu::{Matrix, View, add_scaled, with_simd};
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

    fn forward(&self, [weights, annotations]: [View; 2], _: Option<&mut ()>) -> Matrix {
        let mut contexts = Matrix::zeros(weights.height(), annotations.width);
        with_simd(
            #[inline(always)]
            || {
                for query in 0..weights.height() {
                    for (&row, &weight) in self.0.of(query).iter().zip(weights.row(query)) {
                        add_scaled(contexts.row_mut(query), weight, annotations.row(row));
                    }
                }
            },
        );
        contexts
    }

    #[cfg(feature = "train")]
    fn backward(
        &self,
        [weights, annotations]: [View; 2],
        _: View,
        (): &(),
        gradient: View,
    ) -> [Matrix; 2] {
        let [mut d_weights, mut d_annotations] = [weights, annotations].map(Matrix::zeros_like);
        with_simd(
            #[inline(always)]
            || {
                for query in 0..weights.height() {
                    for (column, &row) in self.0.of(query).iter().enumerate() {
                        d_weights.row_mut(query)[column] =
                            super::cpu::dot(gradient.row(query), annotations.row(row));
                        add_scaled(
                            d_annotations.row_mut(row),
                            weights.row(query)[column],
                            gradient.row(query),
                        );
                    }
                }
            },
        );
        [d_weights, d_annotations]
    }
}
