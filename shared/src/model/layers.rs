//! The two plain layers.

use burn::tensor::Tensor;
use burn::tensor::module::linear;

use super::kernels::{Primitive, Tanh};
use super::tensors::rows;
use super::weights::{MissingWeight, Role, Store};

/// `tanh` of each element.
pub fn tanh(input: Tensor<2>) -> Tensor<2> {
    Tanh.apply([input])
}

/// `W x + b` for each row `x`.
pub struct Linear {
    weight: Tensor<2>,
    bias: Option<Tensor<2>>,
}

impl Linear {
    pub fn new(
        store: &mut Store,
        scope: &str,
        [input, output]: [usize; 2],
    ) -> Result<Self, MissingWeight> {
        let bias = store.get(scope, "bias", [1, output], Role::Constant(&[]))?;
        Ok(Self {
            bias: Some(bias),
            ..Self::without_bias(store, scope, [input, output])?
        })
    }

    pub fn without_bias(
        store: &mut Store,
        scope: &str,
        shape: [usize; 2],
    ) -> Result<Self, MissingWeight> {
        Ok(Self {
            weight: store.get(scope, "weight", shape, Role::Projection { blocks: 1 })?,
            bias: None,
        })
    }

    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        linear(
            input,
            self.weight.clone(),
            self.bias.clone().map(|bias| bias.squeeze_dim(0)),
        )
    }
}

/// A learned vector for each index.
pub struct Embedding {
    table: Tensor<2>,
}

impl Embedding {
    pub fn new(
        store: &mut Store,
        scope: &str,
        [count, width]: [usize; 2],
    ) -> Result<Self, MissingWeight> {
        Ok(Self {
            table: store.get(scope, "table", [count, width], Role::Embedding)?,
        })
    }

    pub fn forward(&self, indices: &[usize]) -> Tensor<2> {
        rows(self.table.clone(), indices)
    }
}
