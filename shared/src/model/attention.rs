//! Additive attention (Bahdanau, Cho & Bengio 2015).

use burn::tensor::Tensor;

use super::kernels::{Align, Mix, Primitive, zeros};
use super::layers::Linear;
use super::sequences::Reach;
use super::weights::{MissingWeight, Role, Store};

/// `α_j = softmax_j vᵀ tanh(W_a s + U_a h_j + b_a)`.
pub struct Attention {
    query: Linear,
    key: Linear,
    score: Tensor<2>,
}

impl Attention {
    pub fn new(
        store: &mut Store,
        scope: &str,
        state: usize,
        annotation: usize,
        hidden: usize,
    ) -> Result<Self, MissingWeight> {
        Ok(Self {
            query: Linear::without_bias(store, &format!("{scope}.query"), [state, hidden])?,
            key: Linear::new(store, &format!("{scope}.key"), [annotation, hidden])?,
            score: store.get(scope, "score", [1, hidden], Role::Score)?,
        })
    }

    /// `U_a h + b_a`, which no step changes: `[positions, hidden]`.
    pub fn keys(&self, annotations: Tensor<2>) -> Tensor<2> {
        self.key.forward(annotations)
    }

    /// `W_a` and `v`.
    #[cfg(all(feature = "gpu", feature = "train"))]
    pub fn query_layer(&self) -> [Tensor<2>; 2] {
        [self.query.weight.clone(), self.score.clone()]
    }

    /// `α`, `[queries, source]`. A `prior` of that shape is added to the scores.
    pub fn weights(
        &self,
        states: Tensor<2>,
        keys: Tensor<2>,
        reach: &Reach,
        prior: Option<Tensor<2>>,
    ) -> Tensor<2> {
        let prior = prior.unwrap_or_else(|| zeros(reach.shape(), &keys.device()));
        Align(reach.clone()).apply([self.query.forward(states), keys, self.score.clone(), prior])
    }
}

/// `Σ_j α_j h_j`, `[queries, annotation]`.
pub fn weighted_sum(weights: Tensor<2>, annotations: Tensor<2>, reach: &Reach) -> Tensor<2> {
    Mix(reach.clone()).apply([weights, annotations])
}
