//! AdamW, with the whole gradient clipped as one vector. burn's own clipping is per tensor.

use std::collections::BTreeMap;

use burn::tensor::Tensor;
use rayon::prelude::*;

use super::Recipe;
use crate::model::kernels::{Adam, squared_norm};
use crate::model::weights::Weights;

/// What the optimizer remembers of each weight that has had a gradient.
#[derive(Default)]
pub struct Optimizer {
    /// How many steps have moved it.
    pub steps: BTreeMap<String, usize>,
    /// The running means of its gradient, and of that squared.
    pub moments: [Weights; 2],
}

impl Optimizer {
    /// Moves the weights that have a gradient. The decoder of a task that sat this step out stays.
    pub fn step(&mut self, weights: &mut Weights, gradients: Weights, recipe: &Recipe, rate: f64) {
        let squares: Vec<_> = (gradients.par_iter())
            .map(|(_, gradient)| squared_norm(gradient.clone()))
            .collect();
        if squares.is_empty() {
            return;
        }
        let norm = Tensor::cat(squares, 0).sum_dim(0).sqrt();
        let scale = (norm / recipe.clip).clamp_min(1.0).recip();

        // Each matrix is taken out of its map, so that it has one owner and can change in place.
        let take = |(name, gradient): (String, Tensor<2>)| {
            let steps = self.steps.entry(name.clone()).or_default();
            *steps += 1;
            let adam = Adam {
                rate: rate as f32,
                beta2: recipe.beta2,
                weight_decay: recipe.weight_decay,
                steps: *steps,
            };
            let weight = weights
                .remove(&name)
                .expect("a gradient belongs to a weight");
            let [first, second] = (self.moments.each_mut())
                .map(|moments| moments.remove(&name).unwrap_or_else(|| weight.zeros_like()));
            (name, adam, [weight, first, second], gradient)
        };
        let work: Vec<_> = gradients.into_iter().map(take).collect();
        let moved: Vec<_> = (work.into_par_iter())
            .map(|(name, adam, state, gradient)| (name, adam.apply(state, gradient, scale.clone())))
            .collect();
        for (name, [weight, first, second]) in moved {
            self.moments[0].insert(name.clone(), first);
            self.moments[1].insert(name.clone(), second);
            weights.insert(name, weight);
        }
    }
}
