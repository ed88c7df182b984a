//! The first half of an attention step: additive scores and their softmax.

use burn::tensor::Tensor;
use burn::tensor::activation::softmax;
use pulp::Simd;

use super::cpu::{Matrix, View, Wide};
use super::mix::reached;
#[cfg(feature = "train")]
use super::{Ledger, Pass};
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

    #[inline(always)]
    fn forward(&self, simd: impl Simd, inputs: [View; 4], _: Option<&mut ()>) -> Matrix {
        let [queries, keys, v, prior] = inputs;
        let mut weights = Matrix::zeros(prior.height, prior.width);
        for query in 0..queries.height {
            let rows = self.0.of(query);
            let scores = &mut weights.row_mut(query)[..rows.len()];
            for ((score, &row), prior) in scores.iter_mut().zip(rows).zip(prior.row(query)) {
                let (query, key, mut sum) = (queries.row(query), keys.row(row), simd.splat(0.0));
                for at in simd.starts(v.width) {
                    let hidden = (simd.load(query, at) + simd.load(key, at)).tanh();
                    sum = hidden.mul_add(simd.load(v.row(0), at), sum);
                }
                *score = sum.sum() + prior;
            }
            let highest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            // Weights below e⁻⁴⁰ would turn later products subnormal, which is very slow.
            scores
                .iter_mut()
                .for_each(|score| *score = (*score - highest).max(-40.0).exp());
            let total: f32 = scores.iter().sum();
            scores.iter_mut().for_each(|score| *score /= total);
        }
        weights
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward(&self, simd: impl Simd, pass: Pass<(), 4>, ledgers: &mut [Ledger; 4]) {
        let [queries, keys, v, _] = pass.inputs;
        let [mut d_queries, mut d_keys, mut d_v, mut d_prior] = ledgers.each_mut().map(Ledger::sum);
        let mut d_scores = Vec::new();
        for query in 0..queries.height {
            let (weights, gradient) = (pass.output.row(query), pass.gradient.row(query));
            let expected = simd.dot(weights, gradient);
            d_scores.clear();
            d_scores.extend(
                (weights.iter().zip(gradient)).map(|(weight, own)| weight * (own - expected)),
            );
            simd.add_scaled(d_prior.row(query), 1.0, &d_scores);
            for at in simd.starts(v.width) {
                let (own, v) = (simd.load(queries.row(query), at), simd.load(v.row(0), at));
                let (mut d_own, mut d_own_v) = (simd.splat(0.0), simd.splat(0.0));
                for (&row, &d_score) in self.0.of(query).iter().zip(&d_scores) {
                    // The hidden layer is cheaper to compute again than to store.
                    let hidden = (own + simd.load(keys.row(row), at)).tanh();
                    let d_sum = simd.splat(d_score) * v * (hidden * hidden).complement();
                    d_sum.add_to(d_keys.row(row), at);
                    (d_own, d_own_v) =
                        (d_own + d_sum, hidden.mul_add(simd.splat(d_score), d_own_v));
                }
                d_own.add_to(d_queries.row(query), at);
                d_own_v.add_to(d_v.row(0), at);
            }
        }
    }
}
