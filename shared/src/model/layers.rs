//! The two plain layers.

use burn::tensor::Tensor;

use super::kernels::{Affine, Primitive, Tanh, add_rows};
use super::lookup::{Lookup, distinct};
use super::tensors::rows;
use super::weights::{MissingWeight, Role, Store};

/// `tanh` of each element.
pub fn tanh(input: Tensor<2>) -> Tensor<2> {
    Tanh.apply([input])
}

/// `W x + b` for each row `x`.
#[derive(Clone)]
pub struct Linear {
    pub weight: Tensor<2>,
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
        match self.bias.clone() {
            Some(bias) => Affine.apply([input, self.weight.clone(), bias]),
            None => Affine.apply([input, self.weight.clone()]),
        }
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

    /// The same, added to the rows of `input`.
    pub fn add_to(&self, input: Tensor<2>, indices: &[usize]) -> Tensor<2> {
        add_rows(input, self.table.clone(), indices)
    }

    /// The vectors of indices that repeat.
    pub fn look_up(&self, indices: impl IntoIterator<Item = usize>) -> Lookup {
        let (indices, index) = distinct(indices);
        Lookup::new(self.forward(&indices), &index)
    }
}
