//! AdamW, with the whole gradient clipped as one vector. burn's own clipping is per tensor.

use std::collections::BTreeMap;

use burn::optim::{AdamW, AdamWConfig, AdamWState, Optimizer as _};

use super::Recipe;
use crate::model::weights::Weights;

pub struct Optimizer {
    adam: AdamW,
    clip: f32,
    /// For each weight that has had a gradient.
    pub states: BTreeMap<String, AdamWState<2>>,
}

impl Optimizer {
    pub fn new(recipe: &Recipe) -> Self {
        let adam = AdamWConfig::new()
            .with_beta_2(recipe.beta2)
            .with_epsilon(1e-8)
            .with_weight_decay(recipe.weight_decay)
            .build();
        Self {
            adam,
            clip: recipe.clip,
            states: BTreeMap::new(),
        }
    }

    /// Moves the weights that have a gradient. The decoder of a task that sat this step out stays.
    pub fn step(&mut self, weights: &mut Weights, gradients: Weights, rate: f64) {
        let Some(squares) = gradients
            .values()
            .map(|gradient| gradient.clone().square().sum())
            .reduce(|sum, square| sum + square)
        else {
            return;
        };
        let scale = (squares.sqrt() / self.clip)
            .clamp_min(1.0)
            .recip()
            .reshape([1, 1]);
        for (name, gradient) in gradients {
            let weight = weights
                .remove(&name)
                .expect("a gradient belongs to a weight");
            let (weight, state) = self.adam.step(
                rate,
                weight,
                gradient * scale.clone(),
                self.states.remove(&name),
            );
            self.states.extend(state.map(|state| (name.clone(), state)));
            weights.insert(name, weight);
        }
    }
}
