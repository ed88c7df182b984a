//! The copy gate's mixture of generating a symbol and copying it.

use cubecl::prelude::*;

use super::block::Grid;
use super::elements::{Rule, combine};
use super::workgroup::{THREADS, element};
use super::{Block, Kernel, Pass};

/// The ways to copy a character.
const WAYS: usize = 3;

/// The probability of each of `width` symbols, from `[gate, generated, attention]`.
#[derive(Debug)]
pub struct Copying {
    /// For each attention weight, row by row, the symbol that each way of copying writes.
    pub symbols: Vec<[usize; WAYS]>,
    pub width: usize,
}

#[cube(launch_unchecked)]
fn mix_copies(gate: &Grid, generated: &Grid, attention: &Grid, symbols: &[u32], output: &mut Grid) {
    let (row, symbol) = (element() / output.width, element() % output.width);
    if row < output.height {
        let mut sum = 0.0f32;
        if symbol < generated.width {
            sum = gate.get(row, 0usize) * generated.get(row, symbol);
        }
        for position in 0..attention.width {
            #[unroll]
            for way in 0..WAYS {
                if symbols[(row * attention.width + position) * WAYS + way] as usize == symbol {
                    sum += gate.get(row, way + 1) * attention.get(row, position);
                }
            }
        }
        output.set(row, symbol, sum);
    }
}

/// A row has a thread for each weight of its gate, and then one for each of its attention.
#[cube(launch_unchecked)]
fn mix_copies_backward(
    gate: &Grid,
    generated: &Grid,
    attention: &Grid,
    symbols: &[u32],
    gradient: &Grid,
    d_gate: &mut Grid,
    d_attention: &mut Grid,
) {
    let width = gate.width + attention.width;
    let (row, column) = (element() / width, element() % width);
    if row < gradient.height {
        let first = row * attention.width * WAYS;
        let mut sum = 0.0f32;
        if column == 0 {
            for symbol in 0..generated.width {
                sum += gradient.get(row, symbol) * generated.get(row, symbol);
            }
            d_gate.set(row, column, sum);
        } else if column < gate.width {
            for position in 0..attention.width {
                let symbol = symbols[first + position * WAYS + column - 1] as usize;
                sum += gradient.get(row, symbol) * attention.get(row, position);
            }
            d_gate.set(row, column, sum);
        } else {
            let position = column - gate.width;
            #[unroll]
            for way in 0..WAYS {
                let symbol = symbols[first + position * WAYS + way] as usize;
                sum += gradient.get(row, symbol) * gate.get(row, way + 1);
            }
            d_attention.set(row, position, sum);
        }
    }
}

impl Kernel<3> for Copying {
    fn compute(&self, inputs: &[Block; 3], tape: Option<&mut Vec<Block>>) -> Block {
        let [gate, generated, attention] = inputs;
        let symbols = gate.upload(self.symbols.as_flattened().iter().copied());
        let output = gate.empty(gate.height, self.width);
        launch!(
            mix_copies,
            output,
            output.workgroups(),
            gate.grid(),
            generated.grid(),
            attention.grid(),
            symbols.buffer(),
            output.grid(),
        );
        if let Some(tape) = tape {
            tape.push(symbols);
        }
        output
    }

    fn differentiate(&self, pass: Pass<3>) -> [Option<Block>; 3] {
        let ([gate, generated, attention], gradient) = (&pass.inputs, &pass.gradient);
        let (d_gate, d_attention) = (gate.empty_like(), attention.empty_like());
        launch!(
            mix_copies_backward,
            d_gate,
            (gate.height * (gate.width + attention.width)).div_ceil(THREADS),
            gate.grid(),
            generated.grid(),
            attention.grid(),
            pass.tape[0].buffer(),
            gradient.grid(),
            d_gate.grid(),
            d_attention.grid(),
        );
        let d_generated = combine(
            Rule::Product,
            gradient,
            &gate.repeated(generated.width),
            None,
        );
        [d_gate, d_generated, d_attention].map(Some)
    }
}
