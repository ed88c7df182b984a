//! A prior on where attention moves next (after Chorowski et al. 2015).
//!
//! A lemma is mostly its form, read from left to right. Attention that only compares contents
//! has to learn that from data, and loses its place among repeated letters. So each position's
//! score gains a learned amount for its distance from the position attended to before.

use burn::tensor::Tensor;

use super::kernels::{Affine, Primitive};
use super::tensors::rows;
use super::weights::{MissingWeight, Role, Store};

/// Moves from two back to four on have their own weight, and longer ones share the outermost.
const BACK: usize = 2;
const MOVES: usize = 7;

/// The weights are stored at a quarter of their size, so that Adam's small steps can move them
/// by the several nats that matter in a softmax.
const SCALE: f32 = 4.0;

pub struct LocationPrior {
    /// `[MOVES, 1]`.
    weights: Tensor<2>,
}

impl LocationPrior {
    pub fn new(store: &mut Store, scope: &str) -> Result<Self, MissingWeight> {
        // It starts with a liking for one step on, and a little for standing still or taking two.
        let weights = store.get(
            scope,
            "moves",
            [MOVES, 1],
            Role::Constant(&[0.0, 0.0, 0.25, 1.0, 0.25]),
        )?;
        Ok(Self { weights })
    }

    /// The score of moving from each position to each other, `[source, source]`.
    pub fn moves(&self, source: usize) -> Tensor<2> {
        let distances: Vec<usize> = (0..source)
            .flat_map(|from| {
                (0..source).map(move |to| (to + BACK).saturating_sub(from).min(MOVES - 1))
            })
            .collect();
        rows(self.weights.clone() * SCALE, &distances).reshape([source, source])
    }

    /// The prior for `count` rows, `[rows, source]`. Before the first step, attention is at `<w>`.
    pub fn scores(moves: Tensor<2>, previous: Option<Tensor<2>>, count: usize) -> Tensor<2> {
        match previous {
            Some(attention) => Affine.apply([attention, moves]),
            None => rows(moves, &vec![0; count]),
        }
    }
}
