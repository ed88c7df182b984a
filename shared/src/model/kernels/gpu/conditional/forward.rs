//! The steps of one example, from the first to the last.

use cubecl::prelude::*;

use super::super::block::Grid;
use super::super::cell::{Cell, gates, record_seen};
use super::super::workgroup::{HOPELESS, Matrices, Quad, Workgroup, key, quad, thread};
use super::{Examples, Layout, Weights};

#[cube(launch_unchecked)]
#[allow(clippy::too_many_arguments)]
pub(super) fn decode(
    examples: &Examples,
    layout: &Layout,
    weights: &Weights,
    x: &Grid,
    start: &Grid,
    keys: &Grid,
    annotations: &Grid,
    tape: &mut Grid,
) {
    let (example, own, hidden) = (CUBE_POS, thread(), layout.hidden);
    if example < examples.count {
        let mut workgroup = Workgroup::new();
        let (values, masks) = (&weights.values, weights.masks_of(example, layout));
        let first = examples.first_row(example);
        let length = examples.first_row(example + 1) - first;
        let memory = Matrices {
            height: length,
            width: annotations.width,
            offset: annotations.offset + first * annotations.down,
            down: annotations.down,
            apart: 0usize,
        };
        let v = weights.own(weights.v, layout.attention);
        let state_bias = weights.own(weights.state_bias, hidden);
        let input_bias = quad(
            weights.own(weights.input_bias, hidden),
            weights.own(weights.input_bias + hidden, hidden),
            weights.own(weights.input_bias + 2 * hidden, hidden),
            0.0,
        );

        let unit = min(own, hidden - 1);
        let mut state = start.get(example, unit);
        let mut alpha = select(own == 0, 1.0f32, 0.0f32);
        for step in examples.first_step(example)..examples.first_step(example + 1) {
            let seen_state = Quad::new(state) * masks.propose;
            let products = workgroup.multiply(seen_state, values, &weights.propose, 3usize);
            let proposal = Cell::new(gates(x, step, unit, hidden), products, 0.0, state); // s'

            let asked = proposal.state * masks.query;
            let query = workgroup.transform(asked, values, &weights.query);
            let prior = workgroup.transform(alpha, values, &weights.moves);
            let row = first + key(length);
            let content = workgroup.score(query, v, keys, row, 0usize, length, true);
            let score = select(own < length, content + prior, f32::new(HOPELESS));
            let share = f32::exp(score - workgroup.highest(score));
            if own < layout.source {
                tape.set(step, layout.previous_alpha + own, alpha);
            }
            alpha = share / workgroup.total(share); // α
            let context = workgroup.transform(alpha, &annotations.values, &memory); // c

            let seen_context = Quad::new(context) * masks.context;
            let input = workgroup.multiply(seen_context, values, &weights.input, 3usize);
            let seen_proposal = Quad::new(proposal.state) * masks.update;
            let products = workgroup.multiply(seen_proposal, values, &weights.update, 3usize);
            let update = Cell::new(input + input_bias, products, state_bias, proposal.state);
            state = update.state; // s

            if own < hidden {
                tape.set(step, own, state);
                tape.set(step, layout.asked + own, asked);
                proposal.record(seen_state, tape, step, layout.propose + own, hidden);
                update.record(seen_proposal, tape, step, layout.update + own, hidden);
            }
            if own < layout.annotation {
                tape.set(step, layout.context + own, context);
                record_seen(
                    seen_context,
                    tape,
                    step,
                    layout.seen + own,
                    layout.annotation,
                );
            }
            if own < layout.attention {
                tape.set(step, layout.query + own, query);
            }
            if own < layout.source {
                tape.set(step, layout.alpha + own, alpha);
            }
        }
    }
}
