//! The recurrent half of a GRU, over a batch of sequences of different lengths.
//!
//! ```text
//! r = σ(x_r + U_r h)    z = σ(x_z + U_z h)    n = tanh(x_n + r ⊙ (U_n h + b))
//! h' = z ⊙ h + (1 − z) ⊙ n
//! ```

use std::cmp::Reverse;
use std::sync::Arc;

use burn::tensor::Tensor;
use burn::tensor::activation::sigmoid;

use super::cpu::{self, Matrix, View, with_simd};
use super::{Primitive, Tanh};
use crate::model::sequences::Sequences;
use crate::model::tensors::{matrix, rows};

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
    /// Dropout of the state on its way to the gates and to the candidate, each
    /// `[sequences, hidden]` and the same at every step.
    pub masks: Option<Arc<[Vec<f32>; 2]>>,
}

/// The order of the work: with the longest sequence first, those still running at any step are
/// a prefix of the batch.
struct Timetable {
    order: Vec<usize>,
    /// The position that each running sequence reads, step after step.
    positions: Vec<usize>,
    steps: Sequences,
}

/// Rows are in the order of [`Timetable::positions`].
#[derive(Debug, Default)]
pub struct Tape {
    /// `h` before the step.
    states: Matrix,
    /// `h` as the gates and the candidate saw it, when there are masks.
    masked: [Matrix; 2],
    /// `[r; z; U_n h + b]`.
    gates: Matrix,
    /// `n`.
    candidates: Matrix,
}

impl Scan {
    fn timetable(&self) -> Timetable {
        let mut order: Vec<usize> = (0..self.sequences.count()).collect();
        order.sort_by_key(|&sequence| Reverse(self.sequences.span(sequence).len()));
        let mut positions = Vec::with_capacity(self.sequences.positions());
        let steps = Sequences::from_lengths((0..self.sequences.longest()).map(|step| {
            let before = positions.len();
            let running = order
                .iter()
                .map(|&sequence| self.sequences.span(sequence))
                .take_while(|span| step < span.len());
            positions.extend(running.map(|span| match self.direction {
                Direction::LeftToRight => span.start + step,
                Direction::RightToLeft => span.end - 1 - step,
            }));
            positions.len() - before
        }));
        Timetable {
            order,
            positions,
            steps,
        }
    }
}

impl Primitive<4> for Scan {
    type Tape = Tape;

    fn composed(&self, [x, start, u, b]: [Tensor<2>; 4]) -> Tensor<2> {
        let Timetable {
            order,
            positions,
            steps,
        } = self.timetable();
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
        for step in steps.spans() {
            let running = step.len();
            let x = rows(x.clone(), &positions[step]);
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

    fn forward(&self, [x, start, u, b]: [View; 4], tape: Option<&mut Tape>) -> Matrix {
        let Timetable {
            order,
            positions,
            steps,
        } = self.timetable();
        let hidden = start.width;
        // Without a tape to fill, each step reuses the first rows.
        let height = if tape.is_some() {
            positions.len()
        } else {
            order.len()
        };
        let masked_height = if self.masks.is_some() { height } else { 0 };
        let mut work = Tape {
            states: Matrix::zeros(height, hidden),
            masked: [(); 2].map(|()| Matrix::zeros(masked_height, hidden)),
            gates: Matrix::zeros(height, 3 * hidden),
            candidates: Matrix::zeros(height, hidden),
        };
        let mut output = Matrix::zeros(positions.len(), hidden);
        let mut previous: Option<&[usize]> = None;
        for step in steps.spans() {
            let (first, running) = (if tape.is_some() { step.start } else { 0 }, step.len());
            let positions = &positions[step];
            for (lane, &sequence) in order[..running].iter().enumerate() {
                let h = previous.map_or_else(
                    || start.row(sequence),
                    |previous| output.row(previous[lane]),
                );
                work.states.row_mut(first + lane).copy_from_slice(h);
                for (masked, mask) in work
                    .masked
                    .iter_mut()
                    .zip(self.masks.iter().flat_map(|masks| masks.iter()))
                {
                    for ((masked, h), mask) in masked
                        .row_mut(first + lane)
                        .iter_mut()
                        .zip(h)
                        .zip(&mask[sequence * hidden..])
                    {
                        *masked = h * mask;
                    }
                }
            }
            if self.masks.is_some() {
                for (masked, (column, count)) in work.masked.iter().zip(blocks(hidden)) {
                    work.gates.set_product(
                        [first, column],
                        masked.rows(first, running).factor(),
                        u.columns(column, count),
                    );
                }
            } else {
                work.gates.set_product(
                    [first, 0],
                    work.states.rows(first, running).factor(),
                    u.factor(),
                );
            }
            with_simd(
                #[inline(always)]
                || {
                    for (row, &position) in (first..).zip(positions) {
                        let (gates, n) = (work.gates.row_mut(row), work.candidates.row_mut(row));
                        cell(
                            x.row(position),
                            work.states.row(row),
                            b.values,
                            gates,
                            n,
                            output.row_mut(position),
                        );
                    }
                },
            );
            previous = Some(positions);
        }
        if let Some(tape) = tape {
            *tape = work;
        }
        output
    }

    #[cfg(feature = "train")]
    fn backward(&self, inputs: [View; 4], _: View, tape: &Tape, gradient: View) -> [Matrix; 4] {
        let Timetable {
            order,
            positions,
            steps,
        } = self.timetable();
        let [_, start, u, _] = inputs;
        let [mut d_x, mut d_start, mut d_u, mut d_b] = inputs.map(Matrix::zeros_like);
        let (hidden, height) = (start.width, positions.len());
        let mut d_products = Matrix::zeros(height, 3 * hidden);
        let [mut d_states, mut through_u] = [start; 2].map(Matrix::zeros_like);
        let paths: Vec<_> = match &self.masks {
            Some(masks) => (0..2)
                .map(|path| (blocks(hidden)[path], &tape.masked[path], Some(&masks[path])))
                .collect(),
            None => vec![((0, 3 * hidden), &tape.states, None)],
        };
        for step in (0..steps.count()).rev().map(|step| steps.span(step)) {
            with_simd(
                #[inline(always)]
                || {
                    for (lane, row) in step.clone().enumerate() {
                        let (d_h, d_product) = (d_states.row_mut(lane), d_products.row_mut(row));
                        cpu::add_scaled(d_h, 1.0, gradient.row(positions[row]));
                        let (h, gates, n) = (
                            tape.states.row(row),
                            tape.gates.row(row),
                            tape.candidates.row(row),
                        );
                        cell_backward(h, gates, n, d_h, d_x.row_mut(positions[row]), d_product);
                        cpu::add_scaled(&mut d_b.values, 1.0, &d_product[2 * hidden..]);
                    }
                },
            );
            for &((column, count), _, mask) in &paths {
                let d_product = d_products
                    .rows(step.start, step.len())
                    .columns(column, count);
                through_u.set_product([0, 0], d_product, u.columns(column, count).transposed());
                for (lane, &sequence) in order[..step.len()].iter().enumerate() {
                    let d_h = through_u.row_mut(lane);
                    if let Some(mask) = mask {
                        d_h.iter_mut()
                            .zip(&mask[sequence * hidden..])
                            .for_each(|(d_h, mask)| *d_h *= mask);
                    }
                    cpu::add_scaled(d_states.row_mut(lane), 1.0, d_h);
                }
            }
        }
        for ((column, count), states, _) in paths {
            d_u.set_product(
                [0, column],
                states.rows(0, height).factor().transposed(),
                d_products.rows(0, height).columns(column, count),
            );
        }
        for (lane, &sequence) in order.iter().enumerate() {
            d_start
                .row_mut(sequence)
                .copy_from_slice(d_states.row(lane));
        }
        [d_x, d_start, d_u, d_b]
    }
}

/// The first column and the width of the gates' block of `U`, and of the candidate's.
fn blocks(hidden: usize) -> [(usize, usize); 2] {
    [(0, 2 * hidden), (2 * hidden, hidden)]
}

/// One step of one sequence. `gates` comes in as `U h` and leaves as `[r; z; U_n h + b]`.
#[inline(always)]
fn cell(x: &[f32], h: &[f32], b: &[f32], gates: &mut [f32], n: &mut [f32], next: &mut [f32]) {
    let hidden = h.len();
    let (gates, product) = gates.split_at_mut(2 * hidden);
    for (gate, x) in gates.iter_mut().zip(x) {
        *gate = cpu::sigmoid(x + *gate);
    }
    let [r, z, x, b] =
        [&*gates, &gates[hidden..], &x[2 * hidden..], b].map(|values| &values[..hidden]);
    let (product, n, next) = (
        &mut product[..hidden],
        &mut n[..hidden],
        &mut next[..hidden],
    );
    for unit in 0..hidden {
        product[unit] += b[unit];
        n[unit] = cpu::tanh(x[unit] + r[unit] * product[unit]);
        next[unit] = z[unit] * (h[unit] - n[unit]) + n[unit];
    }
}

/// `d_h` comes in as the gradient of `h'` and leaves as the part of `h`'s that bypasses `U`.
#[cfg(feature = "train")]
#[inline(always)]
fn cell_backward(
    h: &[f32],
    gates: &[f32],
    n: &[f32],
    d_h: &mut [f32],
    d_x: &mut [f32],
    d_product: &mut [f32],
) {
    let hidden = h.len();
    let [r, z, product, n] =
        [gates, &gates[hidden..], &gates[2 * hidden..], n].map(|values| &values[..hidden]);
    let (d_r, rest) = d_x.split_at_mut(hidden);
    let (d_z, d_n) = rest.split_at_mut(hidden);
    let (d_gates, d_candidate) = d_product.split_at_mut(2 * hidden);
    let (d_h, d_n, d_candidate) = (
        &mut d_h[..hidden],
        &mut d_n[..hidden],
        &mut d_candidate[..hidden],
    );
    for unit in 0..hidden {
        d_n[unit] = d_h[unit] * (1.0 - z[unit]) * (1.0 - n[unit] * n[unit]);
        d_z[unit] = d_h[unit] * (h[unit] - n[unit]) * z[unit] * (1.0 - z[unit]);
        d_r[unit] = d_n[unit] * product[unit] * r[unit] * (1.0 - r[unit]);
        d_candidate[unit] = d_n[unit] * r[unit];
        d_h[unit] *= z[unit];
    }
    d_gates.copy_from_slice(&d_x[..2 * hidden]);
}
