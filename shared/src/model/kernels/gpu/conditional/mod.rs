//! A decoder's conditional GRU over whole targets, for training: `s'`, `α`, `c` and `s` at every
//! step, in one launch. Its definition is [`Decoding::step`](crate::model::decoder::Decoding::step).
//!
//! An example has a workgroup, in which thread `i` holds element `i` of every vector.

mod backward;
mod forward;

use cubecl::prelude::*;

use super::cell::{GROUPS, Tape, masks};
use super::join::pack;
use super::product::correlation;
use super::sums::sum_all_rows;
use super::workgroup::{Matrices, MatricesLaunch, Quad, THREADS, thread};
use super::{Block, Kernel, Pass};
use crate::model::sequences::Sequences;
use backward::{decode_backward, memory_backward};
use forward::decode;

/// Within this many steps, no width reaches the 65,535 turns of a loop at which lavapipe stops.
const MOST_STEPS: usize = 70;

/// The most numbers that burn's kernels load at once.
const WIDEST_VECTOR: usize = 4;

/// `[s; c; α]` and some padding for each step of each example, from these inputs:
///
/// 1. the projected `y` of each step, each example's `s_0`, the keys and the annotations;
/// 2. `U` of the first GRU;
/// 3. `W_a`, `v`, and the location prior's moves;
/// 4. `W`, its bias, `U` and `b` of the second GRU;
/// 5. each example's dropout masks, side by side: two for the state of the first GRU, two for that
///    of the second, one for the query, and two for `c`.
#[derive(Debug)]
pub struct Conditional {
    pub steps: Sequences,
    /// Each example's rows of the keys and the annotations.
    pub sources: Sequences,
}

/// Which rows belong to each example.
#[derive(CubeType, CubeLaunch)]
struct Examples {
    /// The bounds of the steps, those of the sources, and then the example of each source row.
    table: Box<[u32]>,
    count: usize,
}

#[cube]
impl Examples {
    fn first_step(&self, example: usize) -> usize {
        self.table[example] as usize
    }

    fn first_row(&self, example: usize) -> usize {
        self.table[self.count + 1 + example] as usize
    }

    fn owner(&self, row: usize) -> usize {
        self.table[2 * (self.count + 1) + row] as usize
    }
}

/// The weights and the masks, in one buffer. The backward pass has the matrices transposed.
#[derive(CubeType, CubeLaunch)]
struct Weights {
    values: Box<[f32]>,
    propose: Matrices,
    query: Matrices,
    moves: Matrices,
    input: Matrices,
    update: Matrices,
    masks: Matrices,
    v: usize,
    input_bias: usize,
    state_bias: usize,
}

/// A thread's elements of its example's masks.
#[derive(CubeType)]
struct Masks {
    propose: Quad,
    update: Quad,
    query: f32,
    context: Quad,
}

#[cube]
impl Weights {
    /// This thread's element of a vector. Threads past its end get the last.
    fn own(&self, offset: usize, width: usize) -> f32 {
        self.values[offset + min(thread(), width - 1)]
    }

    fn pair(&self, offset: usize, width: usize) -> Quad {
        masks(self.own(offset, width), self.own(offset + width, width))
    }

    fn masks_of(&self, example: usize, layout: &Layout) -> Masks {
        let (row, hidden) = (self.masks.offset + example * self.masks.down, layout.hidden);
        Masks {
            propose: self.pair(row, hidden),
            update: self.pair(row + 2 * hidden, hidden),
            query: self.own(row + 4 * hidden, hidden),
            context: self.pair(row + 5 * hidden, layout.annotation),
        }
    }
}

/// The widths, and the column at which each part of a step's row of the tape begins. It begins
/// with the output, `[s; c; α]`.
#[derive(CubeType, CubeLaunch, Clone, Copy)]
struct Layout {
    hidden: usize,
    annotation: usize,
    attention: usize,
    source: usize,
    context: usize,
    alpha: usize,
    /// The tape of each GRU.
    propose: usize,
    update: usize,
    /// `s'` as the query's layer saw it.
    asked: usize,
    query: usize,
    previous_alpha: usize,
    /// `c` as the gates and the candidate saw it.
    seen: usize,
    d_context: usize,
    d_score: usize,
    d_query: usize,
    d_v: usize,
}

impl Layout {
    fn new([hidden, annotation, attention, source]: [usize; 4]) -> Self {
        let mut end = hidden;
        let mut next = |width: usize| {
            end += width;
            end - width
        };
        Self {
            hidden,
            annotation,
            attention,
            source,
            context: next(annotation),
            alpha: next(source),
            propose: next(GROUPS * hidden),
            update: next(GROUPS * hidden),
            asked: next(hidden),
            query: next(attention),
            previous_alpha: next(source),
            seen: next(2 * annotation),
            d_context: next(annotation),
            d_score: next(source),
            d_query: next(attention),
            d_v: next(attention),
        }
    }

    fn argument(self) -> LayoutLaunch {
        LayoutLaunch {
            hidden: self.hidden,
            annotation: self.annotation,
            attention: self.attention,
            source: self.source,
            context: self.context,
            alpha: self.alpha,
            propose: self.propose,
            update: self.update,
            asked: self.asked,
            query: self.query,
            previous_alpha: self.previous_alpha,
            seen: self.seen,
            d_context: self.d_context,
            d_score: self.d_score,
            d_query: self.d_query,
            d_v: self.d_v,
        }
    }
}

impl Conditional {
    /// Whether a workgroup spans the sources, and layers of these widths.
    pub fn fits(&self, widths: [usize; 3]) -> bool {
        let widest = widths.into_iter().fold(self.sources.longest(), usize::max);
        widest <= THREADS && self.steps.longest() <= MOST_STEPS
    }

    fn layout(&self, [_, start, keys, annotations, ..]: &[Block; 13]) -> Layout {
        Layout::new([
            start.width,
            annotations.width,
            keys.width,
            self.sources.longest(),
        ])
    }

    fn examples(&self, table: &Block) -> ExamplesLaunch {
        ExamplesLaunch::new(table.buffer(), self.steps.count())
    }
}

/// Packs the weights. The result makes an argument for each launch that needs one.
fn weights(inputs: &[Block; 13], is_backward: bool) -> impl Fn() -> WeightsLaunch + use<> {
    let [
        ..,
        propose,
        query,
        v,
        moves,
        input,
        input_bias,
        update,
        state_bias,
        masks,
    ] = inputs.clone();
    let turn = |matrix: Block| {
        if is_backward {
            matrix.transposed()
        } else {
            matrix
        }
    };
    let [propose, query, moves, input, update] = [propose, query, moves, input, update].map(turn);
    let [
        propose,
        query,
        moves,
        input,
        update,
        masks,
        v,
        input_bias,
        state_bias,
    ] = pack([
        propose, query, moves, input, update, masks, v, input_bias, state_bias,
    ]);
    let gates = match is_backward {
        true => Block::transposed_gate_matrices,
        false => Block::gate_matrices,
    };
    let one =
        |block: &Block| MatricesLaunch::new(block.height, block.width, block.offset, block.down, 0);
    move || WeightsLaunch {
        values: v.buffer(),
        propose: gates(&propose),
        query: one(&query),
        moves: one(&moves),
        input: gates(&input),
        update: gates(&update),
        masks: one(&masks),
        v: v.offset,
        input_bias: input_bias.offset,
        state_bias: state_bias.offset,
    }
}

impl Kernel<13> for Conditional {
    fn compute(&self, inputs: &[Block; 13], tape: Option<&mut Vec<Block>>) -> Block {
        let ([x, start, keys, annotations, ..], layout) = (inputs, self.layout(inputs));
        let bounds = self.steps.bounds().iter().chain(self.sources.bounds());
        let table = x.upload(bounds.copied().chain(self.sources.owners()));
        let rows = x.empty(x.height, layout.d_v + layout.attention);
        let (weights, annotations) = (weights(inputs, false), annotations.with_contiguous_rows());
        launch!(
            decode,
            rows,
            start.height,
            self.examples(&table),
            layout.argument(),
            weights(),
            x.grid(),
            start.grid(),
            keys.grid(),
            annotations.grid(),
            rows.grid(),
        );
        // burn adds up this output's gradients, with another kernel for each divisor of the width.
        let output = rows.columns(0, layout.propose.next_multiple_of(WIDEST_VECTOR));
        if let Some(tape) = tape {
            tape.extend([table, rows]);
        }
        output
    }

    fn differentiate(&self, pass: Pass<13>) -> [Option<Block>; 13] {
        let ([_, start, keys, annotations, ..], layout) = (&pass.inputs, self.layout(&pass.inputs));
        let (table, rows, weights) = (&pass.tape[0], &pass.tape[1], weights(&pass.inputs, true));
        let [d_start, d_keys, d_annotations] = [start, keys, annotations].map(Block::empty_like);
        launch!(
            decode_backward,
            rows,
            start.height,
            self.examples(table),
            layout.argument(),
            weights(),
            keys.grid(),
            annotations.grid(),
            pass.gradient.grid(),
            rows.grid(),
            d_start.grid(),
        );
        launch!(
            memory_backward,
            rows,
            (keys.height * keys.width.max(annotations.width)).div_ceil(THREADS),
            self.examples(table),
            layout.argument(),
            weights(),
            keys.grid(),
            rows.grid(),
            d_keys.grid(),
            d_annotations.grid(),
        );

        let tape = |first: usize| Tape(rows.columns(first, GROUPS * layout.hidden));
        let (propose, update) = (tape(layout.propose), tape(layout.update));
        let of_attention = |first: usize| rows.columns(first, layout.attention);
        let of_source = |first: usize| rows.columns(first, layout.source);
        let asked = rows.columns(layout.asked, layout.hidden);
        let d_moves = || {
            correlation(
                &of_source(layout.previous_alpha),
                &of_source(layout.d_score),
            )
        };
        [
            Some(propose.d_x()),
            Some(d_start),
            Some(d_keys),
            Some(d_annotations),
            Some(propose.d_u()),
            Some(correlation(&asked, &of_attention(layout.d_query))),
            Some(sum_all_rows(&of_attention(layout.d_v))),
            pass.wanted[7].then(d_moves),
            Some(update.d_w(&rows.columns(layout.seen, 2 * layout.annotation))),
            Some(sum_all_rows(&update.d_x())),
            Some(update.d_u()),
            Some(sum_all_rows(&update.d_product())),
            None,
        ]
    }
}
