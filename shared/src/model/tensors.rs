//! Moving numbers between the host and a device. Every tensor in the model is a matrix.

use burn::tensor::{Device, ExecutionError, Int, Tensor, TensorData, Transaction};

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
    /// Waits for the device, once, and reads the matrices.
    pub async fn read_all(
        tensors: impl IntoIterator<Item = Tensor<2>>,
    ) -> Result<Vec<Self>, ExecutionError> {
        let reading = tensors
            .into_iter()
            .fold(Transaction::default(), Transaction::register);
        let table = |data: TensorData| Self {
            width: data.shape()[1],
            values: data.try_into_vec().expect("the model computes in f32"),
        };
        Ok(reading
            .execute_async()
            .await?
            .into_iter()
            .map(table)
            .collect())
    }

    /// The same for one.
    pub async fn read(tensor: Tensor<2>) -> Result<Self, ExecutionError> {
        Ok(Self::read_all([tensor]).await?.remove(0))
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }
}
