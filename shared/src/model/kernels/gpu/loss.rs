//! A loss and its gradient in one pass, with a workgroup for each row.

use cubecl::prelude::*;

use super::super::loss::{LEAST_PROBABILITY, Loss};
use super::block::Grid;
use super::elements::{Rule, combine};
use super::softmax::log_total;
use super::sums::sum_all_rows;
use super::workgroup::{THREADS, Workgroup, sigmoid, thread};
use super::{Block, Kernel, Pass};

#[cube(launch_unchecked)]
fn score_rows(
    values: &Grid,
    targets: &Grid,
    losses: &mut Grid,
    slopes: &mut Grid,
    #[comptime] rule: Loss,
) {
    let row = CUBE_POS;
    if row < values.height {
        let mut workgroup = Workgroup::new();
        let mut offset = 0.0f32;
        if comptime![rule == Loss::CrossEntropy] {
            offset = log_total(&mut workgroup, values, row);
        }
        let mut sum = 0.0f32;
        let mut weight = 0.0f32;
        for column in range_stepped(thread(), values.width, THREADS) {
            let (x, t) = (values.get(row, column), targets.get(row, column));
            weight += t;
            sum += match rule {
                Loss::Likelihood => t * x,
                Loss::CrossEntropy => t * (offset - x),
                Loss::Logistic => {
                    max(-t * x, 0.0) + f32::abs(t) * f32::ln(1.0 + f32::exp(-f32::abs(x)))
                }
            };
        }
        sum = workgroup.total(sum);
        weight = workgroup.total(weight);
        for column in range_stepped(thread(), values.width, THREADS) {
            let (x, t) = (values.get(row, column), targets.get(row, column));
            let slope = match rule {
                Loss::Likelihood => -t / (sum + LEAST_PROBABILITY),
                Loss::CrossEntropy => weight * f32::exp(x - offset) - t,
                Loss::Logistic => -t * sigmoid(select(t > 0.0, -x, x)),
            };
            slopes.set(row, column, slope);
        }
        if comptime![rule == Loss::Likelihood] {
            sum = -f32::ln(sum + LEAST_PROBABILITY);
        }
        if thread() == 0 {
            losses.set(row, 0usize, sum);
        }
    }
}

impl Kernel<2> for Loss {
    fn compute(&self, [values, targets]: &[Block; 2], tape: Option<&mut Vec<Block>>) -> Block {
        let (losses, slopes) = (values.empty(values.height, 1), values.empty_like());
        launch!(
            score_rows,
            losses,
            losses.height,
            values.grid(),
            targets.grid(),
            losses.grid(),
            slopes.grid(),
            *self
        );
        if let Some(tape) = tape {
            tape.push(slopes);
        }
        sum_all_rows(&losses)
    }

    fn differentiate(&self, pass: Pass<2>) -> [Option<Block>; 2] {
        let slopes = &pass.tape[0];
        let factor = pass
            .gradient
            .repeated(slopes.height)
            .transposed()
            .repeated(slopes.width);
        [Some(combine(Rule::Product, slopes, &factor, None)), None]
    }
}
