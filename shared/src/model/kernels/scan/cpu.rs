//! The scan's CPU kernel. Each step is a matrix product and one pass over its result.

use std::ops::Range;

use pulp::Simd;

use super::Scan;
use super::timetable::Timetable;
use crate::model::kernels::cpu::{Matrix, View, Wide, add_product};
#[cfg(feature = "train")]
use crate::model::kernels::{Ledger, Pass, cpu::Factor};

/// This many sequences advance together. Their gates then stay in the cache from step to step.
const GROUP: usize = 48;

/// A row for each slot of the timetable.
#[derive(Debug, Default)]
pub struct Tape {
    timetable: Timetable,
    /// `h` before the step.
    states: Matrix,
    /// `h` as the gates and the candidate saw it, when there are masks.
    masked: [Matrix; 2],
    /// `[r; z; U_n h + b]`.
    gates: Matrix,
    /// `n`.
    candidates: Matrix,
}

/// A block of the columns of `U`, the states that it multiplies, and the masks that they had.
type Path<'a> = (Range<usize>, &'a Matrix, Option<&'a [f32]>);

fn paths<'a>(scan: &'a Scan, states: &'a Matrix, masked: &'a [Matrix; 2]) -> Vec<Path<'a>> {
    let hidden = states.view().width;
    match scan.masks.as_deref() {
        Some([gates, candidate]) => vec![
            (0..2 * hidden, &masked[0], Some(gates)),
            (2 * hidden..3 * hidden, &masked[1], Some(candidate)),
        ],
        None => vec![(0..3 * hidden, states, None)],
    }
}

#[inline(always)]
pub fn forward(scan: &Scan, simd: impl Simd, inputs: [View; 4], tape: Option<&mut Tape>) -> Matrix {
    let [x, start, u, b] = inputs;
    let timetable = Timetable::new(&scan.sequences, scan.direction, GROUP);
    let (hidden, positions) = (start.width, &timetable.positions);
    // Without a tape to fill, each step reuses the first rows.
    let height = match tape {
        Some(_) => positions.len(),
        None => start.height.min(GROUP),
    };
    let masks = scan.masks.as_deref().map_or(&[][..], |masks| masks);
    let [mut states, mut gates, mut candidates] =
        [1, 3, 1].map(|blocks| Matrix::zeros(height, blocks * hidden));
    let mut masked = [(); 2].map(|()| Matrix::zeros(height * masks.len() / 2, hidden));
    let mut output = Matrix::zeros(positions.len(), hidden);
    let starts_blank = (0..start.height).all(|row| start.row(row).iter().all(|&h| h == 0.0));
    for step in &timetable.steps {
        let rows = match tape {
            Some(_) => step.slots.clone(),
            None => 0..step.slots.len(),
        };
        for (place, row) in rows.clone().enumerate() {
            let sequence = timetable.order[step.lanes.start + place];
            let h = match step.previous {
                Some(slot) => output.row(positions[slot + place]),
                None => start.row(sequence),
            };
            states.row_mut(row).copy_from_slice(h);
            for (masked, mask) in masked.iter_mut().zip(masks) {
                for at in simd.starts(hidden) {
                    let kept = simd.load(h, at) * simd.load(mask, sequence * hidden + at);
                    kept.store(masked.row_mut(row), at);
                }
            }
            // The product is added to `[x_r; x_z; b]`.
            let x = x.row(scan.row_of(positions[step.slots.start + place]));
            let (inputs, bias) = gates.row_mut(row).split_at_mut(2 * hidden);
            inputs.copy_from_slice(&x[..2 * hidden]);
            bias.copy_from_slice(b.row(0));
        }
        if step.previous.is_some() || !starts_blank {
            for (columns, states, _) in paths(scan, &states, &masked) {
                let sums = gates.rows_mut(rows.clone()).columns(columns.clone());
                add_product(
                    sums,
                    states.view().rows(rows.clone()).into(),
                    u.columns(columns),
                );
            }
        }
        for (row, &position) in rows.zip(&positions[step.slots.clone()]) {
            let (x, h) = (&x.row(scan.row_of(position))[2 * hidden..], states.row(row));
            let (gates, product) = gates.row_mut(row).split_at_mut(2 * hidden);
            for at in simd.starts(2 * hidden) {
                simd.load(gates, at).sigmoid().store(gates, at);
            }
            let (r, z) = gates.split_at(hidden);
            let (candidate, next) = (candidates.row_mut(row), output.row_mut(position));
            for at in simd.starts(hidden) {
                let n = (simd
                    .load(r, at)
                    .mul_add(simd.load(product, at), simd.load(x, at)))
                .tanh();
                n.store(candidate, at);
                (simd.load(z, at).mul_add(simd.load(h, at) - n, n)).store(next, at);
            }
        }
    }
    if let Some(tape) = tape {
        *tape = Tape {
            timetable,
            states,
            masked,
            gates,
            candidates,
        };
    }
    output
}

#[cfg(feature = "train")]
#[inline(always)]
pub fn backward(scan: &Scan, simd: impl Simd, pass: Pass<Tape, 4>, ledgers: &mut [Ledger; 4]) {
    let ([_, start, u, _], tape) = (pass.inputs, pass.tape);
    let Timetable {
        order,
        positions,
        steps,
    } = &tape.timetable;
    let [d_x, d_start, d_u, d_b] = ledgers;
    let (mut d_x, mut d_b, u_transposed) = (d_x.sum(), d_b.sum(), d_u.transposed(u));
    let (hidden, paths) = (start.width, paths(scan, &tape.states, &tape.masked));
    let mut d_products = Matrix::zeros(positions.len(), 3 * hidden);
    // The gradient of each lane's state: after the step, and then before it.
    let mut d_states = Matrix::zeros(start.height, hidden);
    for step in steps.iter().rev() {
        for (lane, slot) in step.lanes.clone().zip(step.slots.clone()) {
            let (gates, d_h) = (tape.gates.row(slot), d_states.row_mut(lane));
            let (d_input, d_product) = (
                d_x.row(scan.row_of(positions[slot])),
                d_products.row_mut(slot),
            );
            for at in simd.starts(hidden) {
                let (r, z) = (simd.load(gates, at), simd.load(gates, hidden + at));
                let product = simd.load(gates, 2 * hidden + at);
                let h = simd.load(tape.states.row(slot), at);
                let n = simd.load(tape.candidates.row(slot), at);
                let d_next = simd.load(d_h, at) + simd.load(pass.gradient.row(positions[slot]), at);
                let d_n = d_next * z.complement() * (n * n).complement();
                let d_z = d_next * (h - n) * z * z.complement();
                let d_r = d_n * product * r * r.complement();
                (d_next * z).store(d_h, at);
                (d_n * r).add_to(d_b.row(0), at);
                for (block, d_own, through_u) in [(0, d_r, d_r), (1, d_z, d_z), (2, d_n, d_n * r)] {
                    d_own.add_to(&mut d_input[block * hidden..][..hidden], at);
                    through_u.store(&mut d_product[block * hidden..][..hidden], at);
                }
            }
        }
        if step.previous.is_none() && !d_start.is_wanted {
            continue;
        }
        for (columns, _, mask) in &paths {
            let d_product = d_products
                .view()
                .rows(step.slots.clone())
                .columns(columns.clone());
            let u_transposed = u_transposed.rows(columns.clone());
            let Some(mask) = mask else {
                add_product(
                    d_states.rows_mut(step.lanes.clone()),
                    d_product.into(),
                    u_transposed,
                );
                continue;
            };
            let mut d_masked = Matrix::zeros(step.lanes.len(), hidden);
            add_product(
                d_masked.rows_mut(0..step.lanes.len()),
                d_product.into(),
                u_transposed,
            );
            for (place, lane) in step.lanes.clone().enumerate() {
                let mask = &mask[order[lane] * hidden..];
                simd.add_each_product(d_states.row_mut(lane), d_masked.row(place), mask);
            }
        }
    }
    for (columns, states, _) in paths {
        let d_products = d_products.view().columns(columns.clone());
        add_product(
            d_u.sum().columns(columns),
            Factor::transposing(states.view()),
            d_products,
        );
    }
    let mut d_start = d_start.sum();
    for (lane, &sequence) in order.iter().enumerate() {
        simd.add_scaled(d_start.row(sequence), 1.0, d_states.row(lane));
    }
}
