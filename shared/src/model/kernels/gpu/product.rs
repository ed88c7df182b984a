//! The product of two matrices.
//!
//! burn's own compiles again for many shapes, and needs more launches for a bias.

use cubecl::prelude::*;

use super::super::Affine;
use super::block::Grid;
use super::sums::{sum_all_rows, sum_stack};
use super::workgroup::{Quad, SIDE, THREADS, element, thread};
use super::{Block, Kernel, Pass};

/// A workgroup computes a square of the output, and each thread four by four of that.
const TILE: usize = 4 * SIDE;
/// Rows of shared memory are padded, so that a column does not fall in one bank.
const PITCH: usize = SIDE + 1;
const STAGE: usize = SIDE * PITCH;

/// A weight's gradient is small and has thousands of terms. To occupy a large GPU, such sums are
/// cut into slices of at least this length, until there are about [`BUSY`] workgroups.
const SLICE: usize = 512;
const BUSY: usize = 512;

/// Up to this many rows, as in one sentence, most threads of a tile would only wait for the others.
const THIN: usize = 32;

/// Loads rows `first..end` of one tile's columns, with neighbouring threads at neighbouring places.
#[cube]
fn stage(factor: &Grid, first: usize, end: usize, corner: usize, staged: &mut Shared<[Quad]>) {
    let (near, far) = (thread() % SIDE, thread() / SIDE);
    let row = select(factor.down == 1, near, far);
    let quad = select(factor.down == 1, far, near);
    let mut values = Quad::new(0.0);
    if first + row < end && corner + 4 * quad < factor.width {
        #[unroll]
        for lane in 0..4usize {
            let column = min(corner + 4 * quad + lane, factor.width - 1);
            values.insert(lane, factor.get(first + row, column));
        }
    }
    staged[row * PITCH + quad] = values;
}

/// `leftᵀ · right`. Each `slice` of the terms gives one matrix of the stack in `output`.
#[cube(launch_unchecked)]
fn multiply_tiles(
    left: &Grid,
    right: &Grid,
    bias: ComptimeOption<&Grid>,
    output: &mut Grid,
    slice: usize,
) {
    let (height, width) = (left.width, right.width);
    let (tiles_down, tiles_across) = (height.div_ceil(TILE), width.div_ceil(TILE));
    let layer = CUBE_POS / (tiles_down * tiles_across);
    let (top, side) = (
        CUBE_POS / tiles_across % tiles_down * TILE,
        CUBE_POS % tiles_across * TILE,
    );
    let (down, across) = (thread() / SIDE, thread() % SIDE);
    let (row, column) = (top + 4 * down, side + 4 * across);
    let is_inside = row < height && column < width && layer * height < output.height;

    let mut lefts = Shared::<[Quad]>::new_slice(STAGE);
    let mut rights = Shared::<[Quad]>::new_slice(STAGE);
    let mut sums = Array::<Quad>::new(4usize);
    #[unroll]
    for lane in 0..4usize {
        sums[lane] = Quad::new(0.0);
    }
    let end = min((layer + 1) * slice, left.height);
    for first in range_stepped(layer * slice, end, SIDE) {
        stage(left, first, end, top, &mut lefts);
        stage(right, first, end, side, &mut rights);
        sync_cube();
        if is_inside {
            #[unroll]
            for term in 0..SIDE {
                let (factors, others) = (lefts[term * PITCH + down], rights[term * PITCH + across]);
                #[unroll]
                for lane in 0..4usize {
                    sums[lane] += Quad::new(factors.extract(lane)) * others;
                }
            }
        }
        sync_cube();
    }

    if is_inside {
        let first = layer * height;
        write(&sums, bias, output, first + row, first + height, column);
    }
}

/// `left · right` for few rows. Each thread computes its four by four alone, in the same order.
#[cube(launch_unchecked)]
fn multiply_thin(left: &Grid, right: &Grid, bias: ComptimeOption<&Grid>, output: &mut Grid) {
    let across = right.width.div_ceil(4);
    let (row, column) = (element() / across * 4, element() % across * 4);
    if row < left.height {
        let mut sums = Array::<Quad>::new(4usize);
        #[unroll]
        for below in 0..4usize {
            sums[below] = Quad::new(0.0);
        }
        for term in 0..left.width {
            let mut others = Quad::new(0.0);
            #[unroll]
            for lane in 0..4usize {
                others.insert(lane, right.get(term, min(column + lane, right.width - 1)));
            }
            #[unroll]
            for below in 0..4usize {
                if row + below < left.height {
                    sums[below] += Quad::new(left.get(row + below, term)) * others;
                }
            }
        }
        write(&sums, bias, output, row, left.height, column);
    }
}

/// Adds the bias to a thread's four by four, and stores what lies inside the output and above `end`.
#[cube]
fn write(
    sums: &Array<Quad>,
    bias: ComptimeOption<&Grid>,
    output: &mut Grid,
    row: usize,
    end: usize,
    column: usize,
) {
    #[unroll]
    for lane in 0..4usize {
        if column + lane < output.width {
            let mut base = 0.0f32;
            #[comptime]
            if let ComptimeOption::Some(bias) = bias {
                base = bias.get(0usize, column + lane);
            }
            #[unroll]
            for below in 0..4usize {
                if row + below < end {
                    let sum = base + sums[below].extract(lane);
                    output.set(row + below, column + lane, sum);
                }
            }
        }
    }
}

fn tiles(output: &Block) -> usize {
    output.height.div_ceil(TILE) * output.width.div_ceil(TILE)
}

/// `left · right + bias`.
pub fn product(left: &Block, right: &Block, bias: Option<&Block>) -> Block {
    let output = left.empty(left.height, right.width);
    if left.height <= THIN {
        let threads = left.height.div_ceil(4) * right.width.div_ceil(4);
        launch!(
            multiply_thin,
            output,
            threads.div_ceil(THREADS),
            left.grid(),
            right.grid(),
            bias.map(Block::grid).into(),
            output.grid(),
        );
        return output;
    }
    launch!(
        multiply_tiles,
        output,
        tiles(&output),
        left.transposed().grid(),
        right.grid(),
        bias.map(Block::grid).into(),
        output.grid(),
        left.width,
    );
    output
}

/// Fills `output` with `inputsᵀ · gradients`, the gradient of the weights between them.
pub fn correlate(inputs: &Block, gradients: &Block, output: &Block) {
    let layers = (inputs.height / SLICE).min(BUSY / tiles(output)).max(1);
    let stack = (layers > 1).then(|| output.empty(layers * output.height, output.width));
    launch!(
        multiply_tiles,
        output,
        layers * tiles(output),
        inputs.grid(),
        gradients.grid(),
        None.into(),
        stack.as_ref().unwrap_or(output).grid(),
        inputs.height.div_ceil(layers),
    );
    if let Some(stack) = stack {
        sum_stack(&stack, output);
    }
}

/// The same, in a new matrix.
pub fn correlation(inputs: &Block, gradients: &Block) -> Block {
    let output = inputs.empty(inputs.width, gradients.width);
    correlate(inputs, gradients, &output);
    output
}

impl<const N: usize> Kernel<N> for Affine {
    fn compute(&self, inputs: &[Block; N], _: Option<&mut Vec<Block>>) -> Block {
        product(&inputs[0], &inputs[1], inputs.get(2))
    }

    fn differentiate(&self, pass: Pass<N>) -> [Option<Block>; N] {
        let (x, weight, gradient) = (&pass.inputs[0], &pass.inputs[1], &pass.gradient);
        std::array::from_fn(|input| {
            pass.wanted[input].then(|| match input {
                0 => product(gradient, &weight.transposed(), None),
                1 => correlation(x, gradient),
                _ => sum_all_rows(gradient),
            })
        })
    }
}
