//! The first half of an attention step: additive scores and their softmax.

use burn::tensor::Tensor;
use burn::tensor::activation::softmax;

use super::cpu::{Matrix, View, dot, tanh, with_simd};
use super::mix::reached;
use super::{Primitive, Tanh};
use crate::model::sequences::Reach;
use crate::model::tensors::matrix;

/// `α_j = softmax_j(vᵀ tanh(query + key_j) + prior_j)`, from `[queries, keys, v, prior]`.
#[derive(Clone, Debug)]
pub struct Align(pub Reach);

impl Primitive<4> for Align {
    type Tape = ();

    fn composed(&self, [queries, keys, v, prior]: [Tensor<2>; 4]) -> Tensor<2> {
        let shape @ [count, width] = self.0.shape();
        let padding = self
            .0
            .padded()
            .map(|row| if row.is_some() { 0.0 } else { -1e9 })
            .collect();
        let padding = matrix(padding, shape, &prior.device());
        let sums = reached(keys, &self.0) + queries.unsqueeze_dim(1); // [queries, width, hidden]
        let hidden = Tanh.composed([sums.reshape([count * width, v.dims()[1]])]);
        softmax((hidden * v).sum_dim(1).reshape(shape) + prior + padding, 1)
    }

    fn forward(&self, [queries, keys, v, prior]: [View; 4], _: Option<&mut ()>) -> Matrix {
        let mut weights = Matrix::zeros(prior.height(), prior.width);
        let mut hidden = vec![0.0; v.width];
        with_simd(
            #[inline(always)]
            || {
                for query in 0..queries.height() {
                    let rows = self.0.of(query);
                    let scores = &mut weights.row_mut(query)[..rows.len()];
                    for ((score, &row), prior) in scores.iter_mut().zip(rows).zip(prior.row(query))
                    {
                        activate(&mut hidden, queries.row(query), keys.row(row));
                        *score = dot(&hidden, v.values) + prior;
                    }
                    let highest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
                    // Weights below e⁻⁴⁰ would turn later products subnormal, which is very slow.
                    scores
                        .iter_mut()
                        .for_each(|score| *score = (*score - highest).max(-40.0).exp());
                    let total: f32 = scores.iter().sum();
                    scores.iter_mut().for_each(|score| *score /= total);
                }
            },
        );
        weights
    }

    #[cfg(feature = "train")]
    fn backward(&self, inputs: [View; 4], weights: View, (): &(), gradient: View) -> [Matrix; 4] {
        use super::cpu::add_scaled;

        let [queries, keys, v, _] = inputs;
        let [mut d_queries, mut d_keys, mut d_v, mut d_prior] = inputs.map(Matrix::zeros_like);
        // The hidden layer is cheaper to compute again than to store.
        let mut hidden = vec![0.0; v.width];
        with_simd(
            #[inline(always)]
            || {
                for query in 0..queries.height() {
                    let (weights, gradient) = (weights.row(query), gradient.row(query));
                    let expected = dot(weights, gradient);
                    for (column, &row) in self.0.of(query).iter().enumerate() {
                        let d_score = weights[column] * (gradient[column] - expected);
                        d_prior.row_mut(query)[column] = d_score;
                        activate(&mut hidden, queries.row(query), keys.row(row));
                        add_scaled(&mut d_v.values, d_score, &hidden);
                        for (hidden, v) in hidden.iter_mut().zip(v.values) {
                            *hidden = v * (1.0 - *hidden * *hidden);
                        }
                        add_scaled(d_queries.row_mut(query), d_score, &hidden);
                        add_scaled(d_keys.row_mut(row), d_score, &hidden);
                    }
                }
            },
        );
        [d_queries, d_keys, d_v, d_prior]
    }
}

#[inline(always)]
fn activate(hidden: &mut [f32], query: &[f32], key: &[f32]) {
    for ((hidden, query), key) in hidden.iter_mut().zip(query).zip(key) {
        *hidden = tanh(query + key);
    }
}
