//! Picking rows out of a matrix.

use std::sync::Arc;

use burn::tensor::Tensor;
use pulp::Simd;

use super::Primitive;
use super::cpu::{Matrix, View};
#[cfg(feature = "train")]
use super::{Ledger, Pass, cpu::Wide};
use crate::model::tensors::indices;

/// These rows of a matrix, in this order.
#[derive(Clone, Debug)]
pub struct Gather(pub Arc<[usize]>);

impl Primitive<1> for Gather {
    type Tape = ();

    fn composed(&self, [table]: [Tensor<2>; 1]) -> Tensor<2> {
        let rows = indices(self.0.iter().copied(), &table.device());
        table.select(0, rows)
    }

    fn forward(&self, _: impl Simd, [table]: [View; 1], _: Option<&mut ()>) -> Matrix {
        Matrix::from_rows(table.width, self.0.iter().map(|&row| table.row(row)))
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward(&self, simd: impl Simd, pass: Pass<(), 1>, [d_table]: &mut [Ledger; 1]) {
        let mut d_table = d_table.sum();
        for (place, &row) in self.0.iter().enumerate() {
            simd.add_scaled(d_table.row(row), 1.0, pass.gradient.row(place));
        }
    }
}
