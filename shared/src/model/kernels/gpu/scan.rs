//! The GRU scan, with a workgroup for each sequence, which it reads from end to end.
//!
//! A thread looks after the same units at every step. So it reads from the GPU's memory only what
//! it wrote there itself, and all that passes between threads goes through the [`Workgroup`].

use std::ops::Range;

use cubecl::prelude::*;

use super::super::{Direction, Scan};
use super::block::Grid;
use super::cell::{Cell, GROUPS, Tape, d_products, gates, masks, step_back};
use super::elements::{copy, scatter};
use super::sums::sum_all_rows;
use super::workgroup::{Matrices, Quad, THREADS, Workgroup, thread};
use super::{Block, Kernel, Pass};

/// The steps of one launch, for a GRU of up to [`THREADS`] units. Systems reset a GPU whose kernel
/// runs for seconds, and lavapipe cuts a kernel short after 65,535 turns of its loops.
const MOST_STEPS: usize = 512;

/// All that a kernel needs to know of a [`Scan`].
#[derive(CubeType, CubeLaunch)]
struct Plan {
    /// The bounds of the sequences, then the bits of the masks, then each position's row of `x`.
    table: Box<[u32]>,
    sequences: usize,
    hidden: usize,
    is_leftward: u32,
    /// Where those parts of the table begin, or 0 if it lacks them.
    masks: usize,
    rows: usize,
    first_step: usize,
    end_step: usize,
}

#[cube]
impl Plan {
    fn length(&self, sequence: usize) -> usize {
        (self.table[sequence + 1] - self.table[sequence]) as usize
    }

    fn position(&self, sequence: usize, step: usize) -> usize {
        let (first, end) = (
            self.table[sequence] as usize,
            self.table[sequence + 1] as usize,
        );
        select(self.is_leftward == 1, end - 1 - step, first + step)
    }

    fn row(&self, position: usize) -> usize {
        let mut row = position;
        if self.rows > 0 {
            row = self.table[self.rows + position] as usize;
        }
        row
    }

    fn masks(&self, sequence: usize, unit: usize) -> Quad {
        let mut both = masks(1.0, 1.0);
        if self.masks > 0 {
            let at = self.masks + sequence * self.hidden + unit;
            let candidate = self.table[at + self.sequences * self.hidden];
            both = masks(
                f32::reinterpret(self.table[at]),
                f32::reinterpret(candidate),
            );
        }
        both
    }

    /// `h` before a step.
    fn state(&self, start: &Grid, output: &Grid, sequence: usize, step: usize, unit: usize) -> f32 {
        if step == 0 {
            start.get(sequence, unit)
        } else {
            output.get(self.position(sequence, step - 1), unit)
        }
    }
}

#[cube(launch_unchecked)]
#[allow(clippy::too_many_arguments)]
fn scan_sequences(
    plan: &Plan,
    x: &Grid,
    start: &Grid,
    weights: &[f32],
    u: &Matrices,
    b: &Grid,
    output: &mut Grid,
    mut tape: ComptimeOption<Grid>,
    #[comptime] has_masks: bool,
) {
    let (sequence, hidden) = (CUBE_POS, plan.hidden);
    if sequence < plan.sequences {
        let mut workgroup = Workgroup::new();
        for step in plan.first_step..min(plan.length(sequence), plan.end_step) {
            for left in range_stepped(0usize, hidden, THREADS) {
                let mut products = Quad::new(0.0);
                for top in range_stepped(0usize, hidden, THREADS) {
                    let mut seen = Quad::new(0.0);
                    if top + thread() < hidden {
                        let h = plan.state(start, &*output, sequence, step, top + thread());
                        seen = Quad::new(h) * plan.masks(sequence, top + thread());
                    }
                    let tile = u.tile(top, left);
                    if has_masks {
                        products += workgroup.multiply(seen, weights, &tile, 3usize);
                    } else {
                        let h = seen.extract(0usize);
                        products += workgroup.multiply_one(h, weights, &tile, 3usize);
                    }
                }
                let (position, unit) = (plan.position(sequence, step), left + thread());
                if unit < hidden {
                    let h = plan.state(start, &*output, sequence, step, unit);
                    let input = gates(x, plan.row(position), unit, hidden);
                    let cell = Cell::new(input, products, b.get(0usize, unit), h);
                    output.set(position, unit, cell.state);
                    #[comptime]
                    if let ComptimeOption::Some(tape) = tape.as_mut() {
                        let seen = Quad::new(h) * plan.masks(sequence, unit);
                        cell.record(seen, tape, position, unit, hidden);
                    }
                }
            }
        }
    }
}

/// `d_state` carries the gradient of `h` from step to step, and ends as that of the start.
#[cube(launch_unchecked)]
fn scan_sequences_backward(
    plan: &Plan,
    weights: &[f32],
    u_transposed: &Matrices,
    gradient: &Grid,
    tape: &mut Grid,
    d_state: &mut Grid,
) {
    let (sequence, hidden) = (CUBE_POS, plan.hidden);
    if sequence < plan.sequences {
        let mut workgroup = Workgroup::new();
        let length = plan.length(sequence);
        let end = min(length, plan.end_step);
        for turn in plan.first_step..end {
            let step = end - 1 - (turn - plan.first_step);
            let position = plan.position(sequence, step);
            for unit in range_stepped(thread(), hidden, THREADS) {
                let mut d_h = gradient.get(position, unit);
                if step + 1 < length {
                    d_h += d_state.get(sequence, unit);
                }
                d_state.set(sequence, unit, step_back(d_h, tape, position, unit, hidden));
            }
            for left in range_stepped(0usize, hidden, THREADS) {
                let mut d_seen = Quad::new(0.0);
                for top in range_stepped(0usize, hidden, THREADS) {
                    let mut d_own = Quad::new(0.0);
                    if top + thread() < hidden {
                        d_own = d_products(&*tape, position, top + thread(), hidden);
                    }
                    let tile = u_transposed.tile(top, left);
                    d_seen += workgroup.multiply(d_own, weights, &tile, 3usize);
                }
                let unit = left + thread();
                if unit < hidden {
                    let d_h = d_state.get(sequence, unit) + d_seen.dot(plan.masks(sequence, unit));
                    d_state.set(sequence, unit, d_h);
                }
            }
        }
    }
}

impl Scan {
    fn masks(&self) -> impl Iterator<Item = &Vec<f32>> {
        self.masks.iter().flat_map(|masks| masks.iter())
    }

    fn table(&self, beside: &Block) -> Block {
        let bounds = self.sequences.bounds().iter().copied();
        let masks = self.masks().flatten().map(|mask| mask.to_bits() as usize);
        let rows = self.rows.iter().flat_map(|rows| rows.iter().copied());
        beside.upload(bounds.chain(masks).chain(rows))
    }

    /// The plan of each launch, in the order of the steps.
    fn plans(&self, table: &Block, hidden: usize) -> impl DoubleEndedIterator<Item = PlanLaunch> {
        let sequences = self.sequences.count();
        let rows = sequences + 1 + self.masks().map(Vec::len).sum::<usize>();
        let plan = move |steps: Range<usize>| {
            PlanLaunch::new(
                table.buffer(),
                sequences,
                hidden,
                (self.direction == Direction::RightToLeft).into(),
                self.masks.as_ref().map_or(0, |_| sequences + 1),
                self.rows.as_ref().map_or(0, |_| rows),
                steps.start,
                steps.end,
            )
        };
        let steps = (MOST_STEPS / hidden.div_ceil(THREADS).pow(2)).max(1);
        let firsts = (0..self.sequences.longest()).step_by(steps);
        firsts.map(move |first| plan(first..first + steps))
    }
}

impl Kernel<4> for Scan {
    fn compute(&self, [x, start, u, b]: &[Block; 4], tape: Option<&mut Vec<Block>>) -> Block {
        let (positions, hidden) = (self.sequences.positions(), start.width);
        let (table, output) = (self.table(x), x.empty(positions, hidden));
        let cells = tape.is_some().then(|| x.empty(positions, GROUPS * hidden));
        let u = u.with_contiguous_rows();
        for plan in self.plans(&table, hidden) {
            launch!(
                scan_sequences,
                output,
                self.sequences.count(),
                plan,
                x.grid(),
                start.grid(),
                u.buffer(),
                u.gate_matrices(),
                b.grid(),
                output.grid(),
                cells.as_ref().map(Block::grid).into(),
                self.masks.is_some(),
            );
        }
        if let Some((tape, cells)) = tape.zip(cells) {
            tape.extend([table, cells]);
        }
        output
    }

    fn differentiate(&self, pass: Pass<4>) -> [Option<Block>; 4] {
        let ([x, start, u, _], table) = (&pass.inputs, &pass.tape[0]);
        let tape = Tape(pass.tape[1].clone());
        let (u_transposed, d_start) = (copy(&u.transposed()), start.empty_like());
        for plan in self.plans(table, start.width).rev() {
            launch!(
                scan_sequences_backward,
                d_start,
                self.sequences.count(),
                plan,
                u_transposed.buffer(),
                u_transposed.transposed_gate_matrices(),
                pass.gradient.grid(),
                tape.0.grid(),
                d_start.grid(),
            );
        }
        let d_x = match &self.rows {
            Some(rows) => scatter(&tape.d_x(), rows, x.height),
            None => tape.d_x(),
        };
        let d_b = pass.wanted[3].then(|| sum_all_rows(&tape.d_product()));
        [Some(d_x), Some(d_start), Some(tape.d_u()), d_b]
    }
}
