//! The optimizer's step: the norm of the whole gradient, and the update of each matrix.

use burn::backend::Cube;
use burn::tensor::Tensor;
use cubecl::prelude::*;

use super::super::adam::{Adam, BETA1, EPSILON};
use super::Block;
use super::block::Grid;
use super::join::MOST_PIECES;
use super::sums::sum_all_rows;
use super::workgroup::{THREADS, Workgroup, element, thread};

/// The workgroups that share the squares of one launch.
const SHARES: usize = 64;

#[cube(launch_unchecked)]
fn sum_squares(matrices: &Sequence<Grid>, sums: &mut Grid) {
    let mut sum = 0.0f32;
    #[unroll]
    for index in 0..matrices.len() {
        let matrix = &matrices[index];
        for at in range_stepped(element(), matrix.height * matrix.width, SHARES * THREADS) {
            let value = matrix.get(at / matrix.width, at % matrix.width);
            sum += value * value;
        }
    }
    let mut workgroup = Workgroup::new();
    sum = workgroup.total(sum);
    if thread() == 0 {
        sums.set(CUBE_POS, 0usize, sum);
    }
}

/// The sum of the squares of all elements of some matrices on a GPU, `[1, 1]`.
pub fn squared_norm(tensors: &[&Tensor<2>]) -> Tensor<2> {
    let blocks: Vec<Block> = tensors
        .iter()
        .map(|&tensor| Block::of(tensor.clone()))
        .collect();
    let sums = blocks[0].empty(blocks.len().div_ceil(MOST_PIECES) * SHARES, 1);
    for (index, blocks) in blocks.chunks(MOST_PIECES).enumerate() {
        launch!(
            sum_squares,
            sums,
            SHARES,
            blocks.iter().map(Block::grid).collect(),
            sums.rows(index * SHARES, SHARES).grid(),
        );
    }
    Tensor::from_primitive::<Cube>(sum_all_rows(&sums).into())
}

#[derive(CubeType, CubeLaunch)]
struct Factors {
    beta2: f32,
    kept: f32,
    step: f32,
    spread: f32,
}

#[cube(launch_unchecked)]
fn move_weights(
    factors: &Factors,
    gradient: &Grid,
    scale: &Grid,
    weight: &Grid,
    firsts: &mut Grid,
    seconds: &mut Grid,
    moved: &mut Grid,
) {
    let (row, column) = (element() / weight.width, element() % weight.width);
    if row < weight.height {
        let slope = gradient.get(row, column) * scale.get(0usize, 0usize);
        let first = firsts.get(row, column) * BETA1 + slope * (1.0 - BETA1);
        let second =
            seconds.get(row, column) * factors.beta2 + slope * slope * (1.0 - factors.beta2);
        let change = first * factors.step / (f32::sqrt(second * factors.spread) + EPSILON);
        moved.set(row, column, weight.get(row, column) * factors.kept - change);
        firsts.set(row, column, first);
        seconds.set(row, column, second);
    }
}

/// [`Adam::composed`] in one launch. The moments change in place unless something shares them.
pub fn update(
    adam: Adam,
    state: [Tensor<2>; 3],
    gradient: Tensor<2>,
    scale: Tensor<2>,
) -> [Tensor<2>; 3] {
    let [weight, first, second] = state.map(Block::of);
    let ([first, second], moved) = ([first, second].map(Block::unshared), weight.empty_like());
    let ([kept, step, spread], [gradient, scale]) =
        (adam.factors(), [gradient, scale].map(Block::of));
    launch!(
        move_weights,
        moved,
        moved.workgroups(),
        FactorsLaunch::new(adam.beta2, kept, step, spread),
        gradient.grid(),
        scale.grid(),
        weight.grid(),
        first.grid(),
        second.grid(),
        moved.grid(),
    );
    [moved, first, second].map(|block| Tensor::from_primitive::<Cube>(block.into()))
}
