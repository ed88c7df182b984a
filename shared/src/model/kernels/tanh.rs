//! The hyperbolic tangent, which burn's CPU backend computes one number at a time.

use burn::tensor::Tensor;
use pulp::Simd;

use super::Primitive;
use super::cpu::{Matrix, View, Wide};
#[cfg(feature = "train")]
use super::{Ledger, Pass};

/// `tanh` of each element.
#[derive(Clone, Debug)]
pub struct Tanh;

impl Primitive<1> for Tanh {
    type Tape = ();

    fn composed(&self, [input]: [Tensor<2>; 1]) -> Tensor<2> {
        // Some GPU drivers compute tanh through `exp`, and overflow to NaN on large inputs.
        input.clamp(-10.0, 10.0).tanh()
    }

    #[inline(always)]
    fn forward(&self, simd: impl Simd, [input]: [View; 1], _: Option<&mut ()>) -> Matrix {
        let mut output = Matrix::zeros(input.height, input.width);
        for row in 0..input.height {
            for at in simd.starts(input.width) {
                let y = simd.load(input.row(row), at).tanh();
                y.store(output.row_mut(row), at);
            }
        }
        output
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward(&self, simd: impl Simd, pass: Pass<(), 1>, [d_input]: &mut [Ledger; 1]) {
        let mut d_input = d_input.sum();
        for row in 0..d_input.height {
            for at in simd.starts(d_input.width) {
                let y = simd.load(pass.output.row(row), at);
                let d_x = simd.load(pass.gradient.row(row), at) * (y * y).complement();
                d_x.add_to(d_input.row(row), at);
            }
        }
    }
}
