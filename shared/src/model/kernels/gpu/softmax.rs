//! The softmax of each row, which has a workgroup to itself.

use cubecl::prelude::*;

use super::block::Grid;
use super::workgroup::{HOPELESS, THREADS, Workgroup, thread};
use super::{Block, Kernel, Pass};

/// A row's highest score, and the sum of the exponentials of its scores less that.
#[cube]
fn spread_of(workgroup: &mut Workgroup, scores: &Grid, row: usize) -> (f32, f32) {
    let mut highest = f32::new(HOPELESS);
    for column in range_stepped(thread(), scores.width, THREADS) {
        highest = max(highest, scores.get(row, column));
    }
    highest = workgroup.highest(highest);
    let mut total = 0.0f32;
    for column in range_stepped(thread(), scores.width, THREADS) {
        total += f32::exp(scores.get(row, column) - highest);
    }
    (highest, workgroup.total(total))
}

/// `log Σ exp(score)` over a row.
#[cube]
pub fn log_total(workgroup: &mut Workgroup, scores: &Grid, row: usize) -> f32 {
    let (highest, total) = spread_of(workgroup, scores, row);
    highest + f32::ln(total)
}

/// Turns a row of scores into probabilities. Each thread has written the ones that it reads here.
#[cube]
pub fn normalize(workgroup: &mut Workgroup, scores: &mut Grid, row: usize) {
    let (highest, total) = spread_of(workgroup, &*scores, row);
    for column in range_stepped(thread(), scores.width, THREADS) {
        let probability = f32::exp(scores.get(row, column) - highest) / total;
        scores.set(row, column, probability);
    }
}

#[cube(launch_unchecked)]
fn softmax_rows(input: &Grid, output: &mut Grid) {
    let row = CUBE_POS;
    if row < input.height {
        for column in range_stepped(thread(), input.width, THREADS) {
            output.set(row, column, input.get(row, column));
        }
        let mut workgroup = Workgroup::new();
        normalize(&mut workgroup, output, row);
    }
}

#[cube(launch_unchecked)]
fn softmax_rows_backward(probabilities: &Grid, gradient: &Grid, d_scores: &mut Grid) {
    let row = CUBE_POS;
    if row < gradient.height {
        let mut expected = 0.0f32;
        for column in range_stepped(thread(), gradient.width, THREADS) {
            expected += probabilities.get(row, column) * gradient.get(row, column);
        }
        let mut workgroup = Workgroup::new();
        expected = workgroup.total(expected);
        for column in range_stepped(thread(), gradient.width, THREADS) {
            let surplus = gradient.get(row, column) - expected;
            d_scores.set(row, column, probabilities.get(row, column) * surplus);
        }
    }
}

/// The gradient of the scores, given that of their probabilities.
pub fn through_softmax(probabilities: &Block, gradient: &Block) -> Block {
    let d_scores = gradient.empty_like();
    launch!(
        softmax_rows_backward,
        d_scores,
        d_scores.height,
        probabilities.grid(),
        gradient.grid(),
        d_scores.grid(),
    );
    d_scores
}

/// The softmax of each row.
#[derive(Debug)]
pub struct Softmax;

impl Kernel<1> for Softmax {
    fn compute(&self, [input]: &[Block; 1], _: Option<&mut Vec<Block>>) -> Block {
        let output = input.empty_like();
        launch!(
            softmax_rows,
            output,
            output.height,
            input.grid(),
            output.grid()
        );
        output
    }

    fn differentiate(&self, pass: Pass<1>) -> [Option<Block>; 1] {
        [Some(through_softmax(&pass.output, &pass.gradient))]
    }
}
