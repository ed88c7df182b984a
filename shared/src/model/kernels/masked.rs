//! Dropout with one mask for each example.

use std::sync::Arc;

use burn::tensor::Tensor;
use pulp::Simd;

use super::cpu::{Matrix, View, Wide};
use super::{Gather, Primitive};
#[cfg(feature = "train")]
use super::{Ledger, Pass};

/// Multiplies row `i` by the mask of example `self.0[i]`, from `[input, masks]`. Masks learn nothing.
#[derive(Clone, Debug)]
pub struct Masked(pub Arc<[usize]>);

impl Primitive<2> for Masked {
    type Tape = ();

    fn composed(&self, [input, masks]: [Tensor<2>; 2]) -> Tensor<2> {
        input * Gather(self.0.clone()).composed([masks])
    }

    #[inline(always)]
    fn forward(&self, simd: impl Simd, [input, masks]: [View; 2], _: Option<&mut ()>) -> Matrix {
        let mut output = Matrix::zeros(input.height, input.width);
        for (row, &example) in self.0.iter().enumerate() {
            simd.add_each_product(output.row_mut(row), input.row(row), masks.row(example));
        }
        output
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward(&self, simd: impl Simd, pass: Pass<(), 2>, [d_input, _]: &mut [Ledger; 2]) {
        let ([_, masks], mut d_input) = (pass.inputs, d_input.sum());
        for (row, &example) in self.0.iter().enumerate() {
            simd.add_each_product(d_input.row(row), pass.gradient.row(row), masks.row(example));
        }
    }
}
