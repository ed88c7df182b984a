//! Moving numbers between the host and a device. Every tensor in the model is a matrix.

use burn::tensor::{Device, ExecutionError, Int, Tensor, TensorData};

use super::kernels::{Gather, Primitive};

/// A matrix from its values, row by row.
pub fn matrix(values: Vec<f32>, shape: [usize; 2], device: &Device) -> Tensor<2> {
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// A vector of indices.
pub fn indices(values: impl IntoIterator<Item = usize>, device: &Device) -> Tensor<1, Int> {
    let values: Vec<i32> = values.into_iter().map(|value| value as i32).collect();
    let length = values.len();
    Tensor::from_data(TensorData::new(values, [length]), device)
}

/// The given rows of a matrix, in that order.
pub fn rows(tensor: Tensor<2>, rows: &[usize]) -> Tensor<2> {
    if rows.len() == tensor.dims()[0] && rows.iter().copied().eq(0..rows.len()) {
        return tensor;
    }
    Gather(rows.into()).apply([tensor])
}

/// A matrix that has been read back to the host.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The values, row by row.
    pub values: Vec<f32>,
    /// The length of a row.
    pub width: usize,
}

impl Table {
    /// Waits for the device and reads the matrix.
    pub async fn read(tensor: Tensor<2>) -> Result<Self, ExecutionError> {
        let [_, width] = tensor.dims();
        let values = tensor
            .into_data_async()
            .await?
            .try_into_vec()
            .expect("the model computes in f32");
        Ok(Self { values, width })
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }
}
