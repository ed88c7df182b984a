//! The primitives that give each element a thread.

use std::sync::Arc;

use cubecl::prelude::*;

use super::super::{Gather, Masked, Tanh};
use super::block::Grid;
use super::sums::{Lists, sum_rows};
use super::workgroup::{element, sigmoid, tanh};
use super::{Block, Kernel, Pass};

/// What becomes of two elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Right,
    Sum,
    Product,
    TanhOfRight,
    /// The left times the slope of `tanh` where its value is the right.
    ThroughTanh,
    SigmoidOfRight,
    /// The same for the logistic function.
    ThroughSigmoid,
}

#[cube(launch_unchecked)]
fn combine_elements(
    left: &Grid,
    right: &Grid,
    rows: ComptimeOption<&[u32]>,
    output: &mut Grid,
    #[comptime] rule: Rule,
) {
    let (row, column) = (element() / output.width, element() % output.width);
    if row < output.height {
        #[comptime]
        let right_row = match rows {
            ComptimeOption::Some(rows) => rows[row] as usize,
            ComptimeOption::None => row,
        };
        let other = right.get(right_row, column);
        let result = match rule {
            Rule::Right => other,
            Rule::Sum => left.get(row, column) + other,
            Rule::Product => left.get(row, column) * other,
            Rule::TanhOfRight => tanh(other),
            Rule::ThroughTanh => left.get(row, column) * (1.0 - other * other),
            Rule::SigmoidOfRight => sigmoid(other),
            Rule::ThroughSigmoid => left.get(row, column) * other * (1.0 - other),
        };
        output.set(row, column, result);
    }
}

/// Applies a rule to each element of `left`, and the same one of `right` or of its listed `rows`.
pub fn combine(rule: Rule, left: &Block, right: &Block, rows: Option<&Block>) -> Block {
    let output = right.empty(rows.map_or(right.height, |rows| rows.width), right.width);
    launch!(
        combine_elements,
        output,
        output.workgroups(),
        left.grid(),
        right.grid(),
        rows.map(Block::buffer).into(),
        output.grid(),
        rule,
    );
    output
}

/// The same values, row after row in a memory of their own.
pub fn copy(block: &Block) -> Block {
    combine(Rule::Right, block, block, None)
}

/// The gradient of a table of `height` rows, from that of the `rows` that were picked out of it.
pub fn scatter(gradient: &Block, rows: &[usize], height: usize) -> Block {
    let uses = rows
        .iter()
        .enumerate()
        .map(|(place, &row)| (row, [place, 0]));
    sum_rows(gradient, &Lists::new(height, uses, gradient), None)
}

impl Kernel<1> for Gather {
    fn compute(&self, [table]: &[Block; 1], _: Option<&mut Vec<Block>>) -> Block {
        let rows = table.upload(self.0.iter().copied());
        combine(Rule::Right, table, table, Some(&rows))
    }

    fn differentiate(&self, pass: Pass<1>) -> [Option<Block>; 1] {
        [Some(scatter(
            &pass.gradient,
            &self.0,
            pass.inputs[0].height,
        ))]
    }
}

/// Adds row `self.0[i]` of a table to row `i`, from `[input, table]`.
#[derive(Debug)]
pub struct Shifted(pub Arc<[usize]>);

impl Kernel<2> for Shifted {
    fn compute(&self, [input, table]: &[Block; 2], _: Option<&mut Vec<Block>>) -> Block {
        let rows = table.upload(self.0.iter().copied());
        combine(Rule::Sum, input, table, Some(&rows))
    }

    fn differentiate(&self, pass: Pass<2>) -> [Option<Block>; 2] {
        let d_table = scatter(&pass.gradient, &self.0, pass.inputs[1].height);
        [Some(pass.gradient), Some(d_table)]
    }
}

impl Kernel<2> for Masked {
    fn compute(&self, [input, masks]: &[Block; 2], tape: Option<&mut Vec<Block>>) -> Block {
        let examples = masks.upload(self.0.iter().copied());
        let output = combine(Rule::Product, input, masks, Some(&examples));
        tape.into_iter()
            .for_each(|tape| tape.push(examples.clone()));
        output
    }

    fn differentiate(&self, pass: Pass<2>) -> [Option<Block>; 2] {
        let (masks, examples) = (&pass.inputs[1], pass.tape.first());
        [
            Some(combine(Rule::Product, &pass.gradient, masks, examples)),
            None,
        ]
    }
}

impl Kernel<1> for Tanh {
    fn compute(&self, [input]: &[Block; 1], _: Option<&mut Vec<Block>>) -> Block {
        combine(Rule::TanhOfRight, input, input, None)
    }

    fn differentiate(&self, pass: Pass<1>) -> [Option<Block>; 1] {
        [Some(combine(
            Rule::ThroughTanh,
            &pass.gradient,
            &pass.output,
            None,
        ))]
    }
}

/// The logistic function of each element.
#[derive(Debug)]
pub struct Sigmoid;

impl Kernel<1> for Sigmoid {
    fn compute(&self, [input]: &[Block; 1], _: Option<&mut Vec<Block>>) -> Block {
        combine(Rule::SigmoidOfRight, input, input, None)
    }

    fn differentiate(&self, pass: Pass<1>) -> [Option<Block>; 1] {
        let d_input = combine(Rule::ThroughSigmoid, &pass.gradient, &pass.output, None);
        [Some(d_input)]
    }
}
