//! The attention step: additive scores with their softmax, and the weighted sum of a memory.

use cubecl::prelude::*;

use super::super::{Align, Mix};
use super::block::Grid;
use super::softmax::{normalize, through_softmax};
use super::sums::{Lists, Weights, column_of, sum_all_rows, sum_rows};
use super::workgroup::{HOPELESS, THREADS, Workgroup, element, key, tanh, thread};
use super::{Block, Kernel, Pass};
use crate::model::sequences::Reach;

/// Each `[query, row, column]` that has a weight.
fn pairs(reach: &Reach) -> impl Iterator<Item = [usize; 3]> + Clone {
    (0..reach.shape()[0]).flat_map(|query| {
        let rows = reach.of(query).iter().enumerate();
        rows.map(move |(column, &row)| [query, row, column])
    })
}

/// The rows of `memory` that each query reaches.
fn by_query(reach: &Reach, memory: &Block) -> Lists {
    let entries = pairs(reach).map(|[query, row, column]| (query, [row, column]));
    Lists::new(reach.shape()[0], entries, memory)
}

/// The queries that reach each row of `memory`.
fn by_row(reach: &Reach, memory: &Block) -> Lists {
    let entries = pairs(reach).map(|[query, row, column]| (row, [query, column]));
    Lists::new(memory.height, entries, memory)
}

/// What makes scores additive attention, and not dot products.
#[derive(CubeType, CubeLaunch)]
struct Additive {
    v: Grid,
    prior: Grid,
}

/// A workgroup scores one query against each key that it lists.
#[cube(launch_unchecked)]
fn score_keys(
    queries: &Grid,
    keys: &Grid,
    table: &[u32],
    additive: ComptimeOption<&Additive>,
    output: &mut Grid,
) {
    let query = CUBE_POS;
    if query < queries.height {
        let mut workgroup = Workgroup::new();
        let (start, end) = (table[query] as usize, table[query + 1] as usize);
        for first in range_stepped(0usize, output.width, THREADS) {
            let count = min(end - min(start + first, end), THREADS);
            let row = table[min(start + first + key(count), end - 1)] as usize;
            let mut score = 0.0f32;
            for corner in range_stepped(0usize, keys.width, THREADS) {
                let unit = min(corner + thread(), keys.width - 1);
                let asked = queries.get(query, unit);
                #[comptime]
                match additive {
                    ComptimeOption::Some(additive) => {
                        let v = additive.v.get(0usize, unit);
                        score += workgroup.score(asked, v, keys, row, corner, count, true);
                    }
                    ComptimeOption::None => {
                        score += workgroup.score(asked, 1.0, keys, row, corner, count, false);
                    }
                }
            }
            let column = first + thread();
            if column < output.width {
                #[comptime]
                if let ComptimeOption::Some(additive) = additive {
                    let prior = additive.prior.get(query, column);
                    score = select(thread() < count, score + prior, f32::new(HOPELESS));
                }
                output.set(query, column, score);
            }
        }
        if additive.is_some() {
            normalize(&mut workgroup, output, query);
        }
    }
}

fn score(reach: &Reach, queries: &Block, keys: &Block, additive: Option<AdditiveLaunch>) -> Block {
    let output = queries.empty(queries.height, reach.shape()[1]);
    launch!(
        score_keys,
        output,
        output.height,
        queries.grid(),
        keys.grid(),
        by_query(reach, keys).table.buffer(),
        additive.into(),
        output.grid(),
    );
    output
}

/// The hidden layer is symmetric in queries and keys, so this gives the gradient of either, in
/// the left half of `output`. The right half gets each owner's share of the gradient of `v`.
#[cube(launch_unchecked)]
fn score_keys_backward(
    owners: &Grid,
    others: &Grid,
    v: &Grid,
    table: &[u32],
    d_scores: &Weights,
    output: &mut Grid,
) {
    let (owner, unit) = (element() / owners.width, element() % owners.width);
    if owner < owners.height {
        let own = owners.get(owner, unit);
        let mut d_own = 0.0f32;
        let mut d_v = 0.0f32;
        for entry in table[owner] as usize..table[owner + 1] as usize {
            let other = table[entry] as usize;
            let d_score = d_scores.get(owner, other, column_of(table, owners.height, entry));
            let hidden = tanh(own + others.get(other, unit));
            d_own += d_score * (1.0 - hidden * hidden);
            d_v += d_score * hidden;
        }
        output.set(owner, unit, d_own * v.get(0usize, unit));
        output.set(owner, owners.width + unit, d_v);
    }
}

impl Kernel<4> for Align {
    fn compute(&self, [queries, keys, v, prior]: &[Block; 4], _: Option<&mut Vec<Block>>) -> Block {
        let additive = AdditiveLaunch::new(v.grid(), prior.grid());
        score(&self.0, queries, keys, Some(additive))
    }

    fn differentiate(&self, pass: Pass<4>) -> [Option<Block>; 4] {
        let [queries, keys, v, _] = &pass.inputs;
        let d_scores = through_softmax(&pass.output, &pass.gradient);
        let side = |owners: &Block, others: &Block, lists: Lists, are_queries: bool| {
            let output = owners.empty(owners.height, 2 * v.width);
            launch!(
                score_keys_backward,
                output,
                owners.workgroups(),
                owners.grid(),
                others.grid(),
                v.grid(),
                lists.table.buffer(),
                d_scores.weights(are_queries),
                output.grid(),
            );
            [0, v.width].map(|first| output.columns(first, v.width))
        };
        let [d_queries, d_v] = side(queries, keys, by_query(&self.0, keys), true);
        let [d_keys, _] = side(keys, queries, by_row(&self.0, keys), false);
        [d_queries, d_keys, sum_all_rows(&d_v), d_scores].map(Some)
    }
}

impl Kernel<2> for Mix {
    fn compute(&self, [weights, annotations]: &[Block; 2], _: Option<&mut Vec<Block>>) -> Block {
        let lists = by_query(&self.0, annotations);
        sum_rows(annotations, &lists, Some(weights.weights(true)))
    }

    fn differentiate(&self, pass: Pass<2>) -> [Option<Block>; 2] {
        let ([weights, annotations], gradient) = (&pass.inputs, &pass.gradient);
        let lists = by_row(&self.0, annotations);
        [
            pass.wanted[0].then(|| score(&self.0, gradient, annotations, None)),
            Some(sum_rows(gradient, &lists, Some(weights.weights(false)))),
        ]
    }
}
