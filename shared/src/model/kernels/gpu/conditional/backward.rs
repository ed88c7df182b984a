//! The steps of one example, from the last to the first. What they add to the gradients of the
//! weights and of the memory is left on the tape, and summed afterwards.

use cubecl::prelude::*;

use super::super::block::Grid;
use super::super::cell::{d_products, gates, step_back};
use super::super::workgroup::{Quad, Workgroup, element, key, tanh, thread};
use super::{Examples, Layout, Weights};

#[cube(launch_unchecked)]
#[allow(clippy::too_many_arguments)]
pub(super) fn decode_backward(
    examples: &Examples,
    layout: &Layout,
    transposed: &Weights,
    keys: &Grid,
    annotations: &Grid,
    gradient: &Grid,
    tape: &mut Grid,
    d_start: &mut Grid,
) {
    let (example, own, hidden) = (CUBE_POS, thread(), layout.hidden);
    if example < examples.count {
        let mut workgroup = Workgroup::new();
        let (values, masks) = (&transposed.values, transposed.masks_of(example, layout));
        let first = examples.first_row(example);
        let length = examples.first_row(example + 1) - first;
        let v = transposed.own(transposed.v, layout.attention);

        let (begin, end) = (
            examples.first_step(example),
            examples.first_step(example + 1),
        );
        let mut d_state = 0.0f32;
        let mut d_alpha = 0.0f32;
        for turn in 0..end - begin {
            let step = end - 1 - turn;

            // Through s.
            let mut d_proposal = 0.0f32;
            let mut d_input = Quad::new(0.0);
            let mut d_product = Quad::new(0.0);
            if own < hidden {
                let column = layout.update + own;
                d_proposal = step_back(
                    d_state + gradient.get(step, own),
                    tape,
                    step,
                    column,
                    hidden,
                );
                d_input = gates(&*tape, step, column, hidden);
                d_product = d_products(&*tape, step, column, hidden);
            }
            let d_seen = workgroup.multiply(d_product, values, &transposed.update, 3usize);
            d_proposal += d_seen.dot(masks.update);
            let d_seen = workgroup.multiply(d_input, values, &transposed.input, 3usize);
            let mut d_context = d_seen.dot(masks.context);
            if own < layout.annotation {
                d_context += gradient.get(step, layout.context + own);
                tape.set(step, layout.d_context + own, d_context);
            }

            // Through c and α.
            let row = first + key(length);
            d_alpha += workgroup.score(d_context, 1.0, annotations, row, 0usize, length, false);
            let mut alpha = 0.0f32;
            if own < length {
                alpha = tape.get(step, layout.alpha + own);
                d_alpha += gradient.get(step, layout.alpha + own);
            }
            let d_score = alpha * (d_alpha - workgroup.total(alpha * d_alpha));
            if own < layout.source {
                tape.set(step, layout.d_score + own, d_score);
            }
            d_alpha = workgroup.transform(d_score, values, &transposed.moves);
            workgroup.post(d_score);
            let mut d_query = 0.0f32;
            if own < layout.attention {
                let query = tape.get(step, layout.query + own);
                let mut d_v = 0.0f32;
                for position in 0..length {
                    let layer = tanh(query + keys.get(first + position, own));
                    d_query += workgroup.read(position) * v * (1.0 - layer * layer);
                    d_v += workgroup.read(position) * layer;
                }
                tape.set(step, layout.d_query + own, d_query);
                tape.set(step, layout.d_v + own, d_v);
            }
            d_proposal += masks.query * workgroup.transform(d_query, values, &transposed.query);

            // Through s'.
            if own < hidden {
                d_state = step_back(d_proposal, tape, step, layout.propose + own, hidden);
                d_product = d_products(&*tape, step, layout.propose + own, hidden);
            }
            let d_seen = workgroup.multiply(d_product, values, &transposed.propose, 3usize);
            d_state += d_seen.dot(masks.propose);
        }
        if own < hidden {
            d_start.set(example, own, d_state);
        }
    }
}

/// Each element of a key and of an annotation collects its gradient from its example's steps.
#[cube(launch_unchecked)]
pub(super) fn memory_backward(
    examples: &Examples,
    layout: &Layout,
    weights: &Weights,
    keys: &Grid,
    tape: &Grid,
    d_keys: &mut Grid,
    d_annotations: &mut Grid,
) {
    let width = max(layout.attention, layout.annotation);
    let (row, unit) = (element() / width, element() % width);
    if row < keys.height {
        let example = examples.owner(row);
        let position = row - examples.first_row(example);
        let (begin, end) = (
            examples.first_step(example),
            examples.first_step(example + 1),
        );
        if unit < layout.attention {
            let mut sum = 0.0f32;
            for step in begin..end {
                let layer = tanh(tape.get(step, layout.query + unit) + keys.get(row, unit));
                sum += tape.get(step, layout.d_score + position) * (1.0 - layer * layer);
            }
            d_keys.set(row, unit, sum * weights.values[weights.v + unit]);
        }
        if unit < layout.annotation {
            let mut sum = 0.0f32;
            for step in begin..end {
                let alpha = tape.get(step, layout.alpha + position);
                sum += alpha * tape.get(step, layout.d_context + unit);
            }
            d_annotations.set(row, unit, sum);
        }
    }
}
