//! The recurrent half of a GRU, over a batch of sequences of different lengths.
//!
//! ```text
//! r = σ(x_r + U_r h)    z = σ(x_z + U_z h)    n = tanh(x_n + r ⊙ (U_n h + b))
//! h' = z ⊙ h + (1 − z) ⊙ n
//! ```

mod cpu;
mod timetable;

use std::sync::Arc;

use burn::tensor::Tensor;
use burn::tensor::activation::sigmoid;
use pulp::Simd;

use super::cpu::{Matrix, View};
#[cfg(feature = "train")]
use super::{Ledger, Pass};
use super::{Primitive, Tanh};
use crate::model::sequences::Sequences;
use crate::model::tensors::{matrix, rows};
use timetable::Timetable;

/// The order in which a sequence is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    LeftToRight,
    RightToLeft,
}

/// The state at each position, `[positions, hidden]`, from `[x, start, U, b]`:
///
/// - `x`, the projected inputs `[x_r; x_z; x_n]`, is `[positions, 3 * hidden]`;
/// - `start` is `[sequences, hidden]`;
/// - `U` is `[hidden, 3 * hidden]` and `b` is `[1, hidden]`.
#[derive(Clone, Debug)]
pub struct Scan {
    pub sequences: Sequences,
    pub direction: Direction,
    /// The row of `x` that each position reads, if positions share rows.
    pub rows: Option<Arc<[usize]>>,
    /// Dropout of the state on its way to the gates and to the candidate, each
    /// `[sequences, hidden]` and the same at every step.
    pub masks: Option<Arc<[Vec<f32>; 2]>>,
}

impl Scan {
    #[inline(always)]
    fn row_of(&self, position: usize) -> usize {
        self.rows.as_ref().map_or(position, |rows| rows[position])
    }
}

impl Primitive<4> for Scan {
    type Tape = cpu::Tape;

    fn composed(&self, [x, start, u, b]: [Tensor<2>; 4]) -> Tensor<2> {
        let Timetable {
            order,
            positions,
            steps,
        } = Timetable::new(&self.sequences, self.direction, usize::MAX);
        let (shape @ [_, hidden], device) = (start.dims(), start.device());
        let masks = self.masks.as_deref().map(|masks| {
            masks
                .clone()
                .map(|mask| rows(matrix(mask, shape, &device), &order))
        });
        let (u_gates, u_candidate) = (
            u.clone().narrow(1, 0, 2 * hidden),
            u.narrow(1, 2 * hidden, hidden),
        );
        let mut h = rows(start, &order);
        let mut states = Vec::new();
        for step in steps {
            let running = step.slots.len();
            let read = positions[step.slots]
                .iter()
                .map(|&position| self.row_of(position));
            let x = rows(x.clone(), &read.collect::<Vec<_>>());
            h = h.narrow(0, 0, running);
            let [h_gates, h_candidate] = match masks.clone() {
                Some(masks) => masks.map(|mask| h.clone() * mask.narrow(0, 0, running)),
                None => [h.clone(), h.clone()],
            };
            let gates =
                sigmoid(x.clone().narrow(1, 0, 2 * hidden) + h_gates.matmul(u_gates.clone()));
            let (r, z) = (
                gates.clone().narrow(1, 0, hidden),
                gates.narrow(1, hidden, hidden),
            );
            let n = Tanh.composed([x.narrow(1, 2 * hidden, hidden)
                + r * (h_candidate.matmul(u_candidate.clone()) + b.clone())]);
            h = z * (h - n.clone()) + n;
            states.push(h.clone());
        }
        let mut slots = vec![0; positions.len()];
        positions
            .iter()
            .enumerate()
            .for_each(|(slot, &position)| slots[position] = slot);
        rows(Tensor::cat(states, 0), &slots)
    }

    #[inline(always)]
    fn forward(&self, simd: impl Simd, inputs: [View; 4], tape: Option<&mut cpu::Tape>) -> Matrix {
        cpu::forward(self, simd, inputs, tape)
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward(&self, simd: impl Simd, pass: Pass<cpu::Tape, 4>, ledgers: &mut [Ledger; 4]) {
        cpu::backward(self, simd, pass, ledgers);
    }
}
