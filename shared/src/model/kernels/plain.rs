//! Operations that burn does well enough on the CPU. On a GPU, it would take several launches for
//! each, or compile it again for new shapes.

use burn::tensor::{Device, Tensor, activation};

#[cfg(feature = "gpu")]
use super::gpu::{self, Kernel};
use super::{Primitive, Tanh};
use crate::model::tensors::rows;

/// Matrices one above the other (along axis 0) or side by side (along axis 1).
pub fn join(parts: impl IntoIterator<Item = Tensor<2>>, axis: usize) -> Tensor<2> {
    let parts: Vec<_> = parts.into_iter().collect();
    #[cfg(feature = "gpu")]
    if gpu::computes(&parts[0].device()) {
        return gpu::join(parts, axis);
    }
    Tensor::cat(parts, axis)
}

/// `count` columns, from `first` on.
pub fn columns(input: Tensor<2>, first: usize, count: usize) -> Tensor<2> {
    #[cfg(feature = "gpu")]
    if gpu::computes(&input.device()) {
        return gpu::Columns { first, count }.launch([input]);
    }
    input.narrow(1, first, count)
}

/// Adds row `examples[i]` of the table to row `i`.
pub fn add_rows(input: Tensor<2>, table: Tensor<2>, examples: &[usize]) -> Tensor<2> {
    #[cfg(feature = "gpu")]
    if gpu::computes(&input.device()) {
        return gpu::Shifted(examples.into()).launch([input, table]);
    }
    input + rows(table, examples)
}

/// The sum of two matrices of one shape.
pub fn add(left: Tensor<2>, right: Tensor<2>) -> Tensor<2> {
    let each_row = Vec::from_iter(0..left.dims()[0]);
    add_rows(left, right, &each_row)
}

/// Each element times the factor.
pub fn scale(input: Tensor<2>, factor: f32) -> Tensor<2> {
    #[cfg(feature = "gpu")]
    if gpu::computes(&input.device()) {
        let [height, width] = input.dims();
        let factors = filled(factor, [1, width], &input.device());
        return super::Masked(vec![0; height].into()).launch([input, factors]);
    }
    input * factor
}

/// The softmax of each row.
pub fn softmax(scores: Tensor<2>) -> Tensor<2> {
    #[cfg(feature = "gpu")]
    if gpu::computes(&scores.device()) {
        return gpu::Softmax.launch([scores]);
    }
    activation::softmax(scores, 1)
}

/// The logistic function of each element.
pub fn sigmoid(input: Tensor<2>) -> Tensor<2> {
    #[cfg(feature = "gpu")]
    if gpu::computes(&input.device()) {
        return gpu::Sigmoid.launch([input]);
    }
    Tanh.apply([input * 0.5]) * 0.5 + 0.5
}

/// A matrix that has one value everywhere.
pub fn filled(value: f32, shape: [usize; 2], device: &Device) -> Tensor<2> {
    #[cfg(feature = "gpu")]
    if gpu::computes(device) {
        return Tensor::<2>::full([1, 1], value, device).expand(shape);
    }
    Tensor::full(shape, value, device)
}

pub fn zeros(shape: [usize; 2], device: &Device) -> Tensor<2> {
    filled(0.0, shape, device)
}
