//! Putting matrices together, and taking them apart.

use burn::tensor::Tensor;
use cubecl::prelude::*;

use super::block::{Grid, GridLaunch};
use super::elements::copy;
use super::workgroup::element;
use super::{Block, Kernel, Pass};

/// The buffers that a launch has left, beside its output.
pub const MOST_PIECES: usize = 6;

/// A matrix, and where in the output it goes.
#[derive(CubeType, CubeLaunch)]
struct Piece {
    source: Grid,
    offset: usize,
    down: usize,
}

#[cube(launch_unchecked)]
fn place_pieces(pieces: &Sequence<Piece>, output: &mut [f32]) {
    #[unroll]
    for index in 0..pieces.len() {
        let piece = &pieces[index];
        let (row, column) = (
            element() / piece.source.width,
            element() % piece.source.width,
        );
        if row < piece.source.height {
            output[piece.offset + row * piece.down + column] = piece.source.get(row, column);
        }
    }
}

/// Copies each source to its place. The places are views of one new matrix.
fn place(sources: &[Block], places: &[Block]) {
    for (sources, places) in sources.chunks(MOST_PIECES).zip(places.chunks(MOST_PIECES)) {
        let piece = |source: GridLaunch, to: &Block| PieceLaunch::new(source, to.offset, to.down);
        let pieces = sources.iter().zip(places);
        launch!(
            place_pieces,
            places[0],
            sources.iter().map(Block::workgroups).max().unwrap_or(0),
            pieces
                .map(|(source, to)| piece(source.grid(), to))
                .collect(),
            places[0].buffer(),
        );
    }
}

/// Copies matrices into one memory, so that a kernel needs one buffer for them all.
pub fn pack<const N: usize>(sources: [Block; N]) -> [Block; N] {
    let size = |source: &Block| source.height * source.width;
    let (memory, mut end) = (sources[0].empty(1, sources.iter().map(size).sum()), 0);
    let places = sources.each_ref().map(|source| {
        end += size(source);
        memory.folded(end - size(source), source.height, source.width)
    });
    place(&sources, &places);
    places
}

/// Matrices one above the other (along axis 0) or side by side (along axis 1), three at a time.
pub fn join(mut parts: Vec<Tensor<2>>, axis: usize) -> Tensor<2> {
    loop {
        let joined = match &parts[..] {
            [.., first, second, third] => {
                Join(axis).launch([first, second, third].map(Tensor::clone))
            }
            [first, second] => Join(axis).launch([first, second].map(Tensor::clone)),
            _ => return parts.remove(0),
        };
        parts.truncate(parts.len().saturating_sub(3));
        parts.push(joined);
    }
}

#[derive(Debug)]
struct Join(usize);

impl Join {
    /// The part of `whole` that each input makes.
    fn parts<const N: usize>(&self, whole: &Block, inputs: &[Block; N]) -> [Block; N] {
        let (mut rows, mut columns) = (0, 0);
        inputs.each_ref().map(|input| {
            (rows, columns) = (rows + input.height, columns + input.width);
            match self.0 {
                0 => whole.rows(rows - input.height, input.height),
                _ => whole.columns(columns - input.width, input.width),
            }
        })
    }
}

impl<const N: usize> Kernel<N> for Join {
    fn compute(&self, inputs: &[Block; N], _: Option<&mut Vec<Block>>) -> Block {
        let first = &inputs[0];
        let output = match self.0 {
            0 => first.empty(inputs.iter().map(|input| input.height).sum(), first.width),
            _ => first.empty(first.height, inputs.iter().map(|input| input.width).sum()),
        };
        place(inputs, &self.parts(&output, inputs));
        output
    }

    fn differentiate(&self, pass: Pass<N>) -> [Option<Block>; N] {
        self.parts(&pass.gradient, &pass.inputs).map(Some)
    }
}

/// Some neighbouring columns of a matrix.
#[derive(Debug)]
pub struct Columns {
    pub first: usize,
    pub count: usize,
}

#[cube(launch_unchecked)]
fn pad_columns(input: &Grid, output: &mut Grid, first: usize) {
    let (row, column) = (element() / output.width, element() % output.width);
    if row < output.height {
        let mut value = 0.0f32;
        if column >= first && column < first + input.width {
            value = input.get(row, column - first);
        }
        output.set(row, column, value);
    }
}

impl Kernel<1> for Columns {
    fn compute(&self, [input]: &[Block; 1], _: Option<&mut Vec<Block>>) -> Block {
        copy(&input.columns(self.first, self.count))
    }

    fn differentiate(&self, pass: Pass<1>) -> [Option<Block>; 1] {
        let d_input = pass.inputs[0].empty_like();
        launch!(
            pad_columns,
            d_input,
            d_input.workgroups(),
            pass.gradient.grid(),
            d_input.grid(),
            self.first,
        );
        [Some(d_input)]
    }
}
