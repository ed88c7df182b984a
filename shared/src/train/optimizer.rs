//! AdamW or Adadelta, with the whole gradient clipped as one vector. burn's own clipping is per tensor.

use std::collections::BTreeMap;

use burn::tensor::Tensor;

use super::{Recipe, Rule};
use crate::model::kernels::{Adam, map_on, squared_norm};
use crate::model::weights::Weights;

/// What the optimizer remembers of each weight that has had a gradient.
#[derive(Default)]
pub struct Optimizer {
    /// How many steps have moved it.
    pub steps: BTreeMap<String, usize>,
    /// Two running means. The second is of its squared gradient; the first is of its gradient for
    /// Adam, and of its squared change for Adadelta.
    pub moments: [Weights; 2],
}

impl Optimizer {
    /// Moves the weights that have a gradient. The decoder of a task that sat this step out stays.
    pub fn step(&mut self, weights: &mut Weights, gradients: Weights, recipe: &Recipe, rate: f64) {
        if gradients.is_empty() {
            return;
        }
        let norm = squared_norm(&Vec::from_iter(gradients.values())).sqrt();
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
        let moved = map_on(
            &scale.device(),
            work,
            |(name, adam, state, gradient)| match recipe.optimizer {
                Rule::Adam => (name, adam.apply(state, gradient, scale.clone())),
                Rule::Adadelta => (
                    name,
                    adadelta(state, gradient * scale.clone(), recipe, rate as f32),
                ),
            },
        );
        for (name, [weight, first, second]) in moved {
            self.moments[0].insert(name.clone(), first);
            self.moments[1].insert(name.clone(), second);
            weights.insert(name, weight);
        }
    }
}

/// The next weight and its two running means (Zeiler 2012).
fn adadelta(
    [weight, changes, squares]: [Tensor<2>; 3],
    gradient: Tensor<2>,
    recipe: &Recipe,
    rate: f32,
) -> [Tensor<2>; 3] {
    const EPSILON: f32 = 1e-6;
    let update = |mean: Tensor<2>, value: Tensor<2>| {
        mean * recipe.beta2 + value.square() * (1.0 - recipe.beta2)
    };
    let squares = update(squares, gradient.clone());
    let change = ((changes.clone() + EPSILON) / (squares.clone() + EPSILON)).sqrt() * gradient;
    let weight = weight * (1.0 - rate * recipe.weight_decay) - change.clone() * rate;
    [weight, update(changes, change), squares]
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;
    use crate::model::Preset;
    use crate::model::tensors::matrix;

    #[test]
    fn adadelta_matches_the_equations_by_hand() {
        // The gradient 4 is clipped to 1. Then the changes are √(10⁻⁶ / 0.050001) = 0.00447209, and
        // √((10⁻⁶ + 0.05 · 0.00447209²) / 0.097501) = 0.00452906.
        let number =
            |value| Weights::from([("w".into(), matrix(vec![value], [1, 1], &Device::flex()))]);
        let (recipe, mut optimizer, mut weights) = (
            Recipe::preset(Preset::Lematus, 0),
            Optimizer::default(),
            number(0.0),
        );
        for expected in [-0.004_472_09, -0.009_001_15] {
            optimizer.step(&mut weights, number(4.0), &recipe, recipe.rate_at(0.0));
            assert!((weights["w"].clone().into_scalar::<f32>() - expected).abs() < 1e-7);
        }
    }
}
