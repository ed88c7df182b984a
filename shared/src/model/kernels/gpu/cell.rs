//! One unit of a GRU at one step, and what its backward pass needs.
//!
//! A [`Quad`] here holds a number for the reset gate, the update gate and the candidate.
//!
//! The tape has a row for each step, in [`GROUPS`] groups of `hidden` columns. The first four are
//! the slopes of `h'` in `x_r`, `x_z`, `x_n` and `U_n h + b`, which the backward pass turns into
//! their gradients in place. Then come `z`, and `h` as the gates and the candidate saw it.

use cubecl::prelude::*;

use super::Block;
use super::block::Grid;
use super::product::correlate;
use super::workgroup::{MatricesLaunch, Quad, quad, sigmoid, tanh};

pub const GROUPS: usize = 7;
const PRODUCT: usize = 3;
const KEPT: usize = 4;
const SEEN: usize = 5;

#[derive(CubeType)]
pub struct Cell {
    /// `h'`.
    pub state: f32,
    slopes: Quad,
    kept: f32,
}

#[cube]
impl Cell {
    /// The step from `h`, where `products` is `[U_r h, U_z h, U_n h]`.
    pub fn new(x: Quad, products: Quad, b: f32, h: f32) -> Cell {
        let r = sigmoid(x.extract(0usize) + products.extract(0usize));
        let z = sigmoid(x.extract(1usize) + products.extract(1usize));
        let product = products.extract(2usize) + b;
        let n = tanh(x.extract(2usize) + r * product);
        let slope = (1.0 - z) * (1.0 - n * n);
        Cell {
            state: z * (h - n) + n,
            slopes: quad(
                slope * product * r * (1.0 - r),
                (h - n) * z * (1.0 - z),
                slope,
                slope * r,
            ),
            kept: z,
        }
    }

    /// Writes a unit's part of a row of the tape. `column` is its place in the first group.
    pub fn record(&self, seen: Quad, tape: &mut Grid, row: usize, column: usize, hidden: usize) {
        #[unroll]
        for group in 0..KEPT {
            tape.set(row, column + group * hidden, self.slopes.extract(group));
        }
        tape.set(row, column + KEPT * hidden, self.kept);
        record_seen(seen, tape, row, column + SEEN * hidden, hidden);
    }
}

/// Writes a unit as the gates saw it, and `width` further on as the candidate did.
#[cube]
pub fn record_seen(seen: Quad, tape: &mut Grid, row: usize, column: usize, width: usize) {
    tape.set(row, column, seen.extract(0usize));
    tape.set(row, column + width, seen.extract(2usize));
}

/// Takes the gradient of `h'` into the tape, and gives the part of `h`'s that bypasses `U`.
#[cube]
pub fn step_back(d_state: f32, tape: &mut Grid, row: usize, column: usize, hidden: usize) -> f32 {
    #[unroll]
    for group in 0..KEPT {
        let slope = tape.get(row, column + group * hidden);
        tape.set(row, column + group * hidden, d_state * slope);
    }
    d_state * tape.get(row, column + KEPT * hidden)
}

/// A unit's three numbers from a matrix with the gates side by side, as `x` and the tape have them.
#[cube]
pub fn gates(grid: &Grid, row: usize, column: usize, hidden: usize) -> Quad {
    let (r, z) = (grid.get(row, column), grid.get(row, column + hidden));
    quad(r, z, grid.get(row, column + 2 * hidden), 0.0)
}

/// The gradient of `products`, once [`step_back`] has been there.
#[cube]
pub fn d_products(tape: &Grid, row: usize, column: usize, hidden: usize) -> Quad {
    let (r, z) = (tape.get(row, column), tape.get(row, column + hidden));
    quad(r, z, tape.get(row, column + PRODUCT * hidden), 0.0)
}

/// A unit's two dropout masks, one number for each product.
#[cube]
pub fn masks(gates: f32, candidate: f32) -> Quad {
    quad(gates, gates, candidate, 0.0)
}

impl Block {
    /// A GRU's weights, `[input, 3 * hidden]`, as three matrices. The rows must be contiguous.
    pub fn gate_matrices(&self) -> MatricesLaunch {
        let hidden = self.width / 3;
        MatricesLaunch::new(self.height, hidden, self.offset, self.down, hidden)
    }

    /// The same for a copy of their transpose, `[3 * hidden, input]`.
    pub fn transposed_gate_matrices(&self) -> MatricesLaunch {
        let hidden = self.height / 3;
        MatricesLaunch::new(
            hidden,
            self.width,
            self.offset,
            self.down,
            hidden * self.down,
        )
    }
}

/// A GRU's tape after the backward pass.
pub struct Tape(pub Block);

impl Tape {
    fn groups(&self, first: usize, count: usize) -> Block {
        let hidden = self.0.width / GROUPS;
        self.0.columns(first * hidden, count * hidden)
    }

    pub fn d_x(&self) -> Block {
        self.groups(0, 3)
    }

    /// Each step's share of the gradient of `b`.
    pub fn d_product(&self) -> Block {
        self.groups(PRODUCT, 1)
    }

    pub fn d_u(&self) -> Block {
        self.d_weights(&self.groups(SEEN, 2), &self.d_product())
    }

    /// The gradient of `W`, given the input as the gates and as the candidate saw it.
    pub fn d_w(&self, seen: &Block) -> Block {
        self.d_weights(seen, &self.groups(2, 1))
    }

    fn d_weights(&self, seen: &Block, d_candidate: &Block) -> Block {
        let (input, hidden) = (seen.width / 2, d_candidate.width);
        let d_weights = seen.empty(input, 3 * hidden);
        let [gates, candidate] = [0, input].map(|first| seen.columns(first, input));
        correlate(
            &gates,
            &self.groups(0, 2),
            &d_weights.columns(0, 2 * hidden),
        );
        correlate(
            &candidate,
            d_candidate,
            &d_weights.columns(2 * hidden, hidden),
        );
        d_weights
    }
}
