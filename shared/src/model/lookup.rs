//! A matrix in which many rows are the same.
//!
//! A text has few letters and repeats its words. A layer that treats each row alone need only
//! see the distinct ones, which makes an input projection a table look-up.

use std::hash::Hash;
use std::sync::Arc;

use burn::tensor::Tensor;
use foldhash::HashMap;

use super::tensors::rows;

#[derive(Clone)]
pub struct Lookup {
    pub distinct: Tensor<2>,
    /// Which of the distinct rows each row is, or `None` if they are the rows.
    pub index: Option<Arc<[usize]>>,
}

impl Lookup {
    pub fn new(distinct: Tensor<2>, index: &[usize]) -> Self {
        Self {
            distinct,
            index: Some(index.into()),
        }
    }

    /// Which of the distinct rows a row is.
    pub fn find(&self, row: usize) -> usize {
        self.index.as_ref().map_or(row, |index| index[row])
    }

    /// Applies a function that treats each row alone.
    pub fn map(self, layer: impl FnOnce(Tensor<2>) -> Tensor<2>) -> Self {
        Self {
            distinct: layer(self.distinct),
            index: self.index,
        }
    }

    /// The whole matrix.
    pub fn expand(self) -> Tensor<2> {
        match self.index {
            Some(index) => rows(self.distinct, &index),
            None => self.distinct,
        }
    }
}

impl From<Tensor<2>> for Lookup {
    fn from(distinct: Tensor<2>) -> Self {
        Self {
            distinct,
            index: None,
        }
    }
}

/// The distinct items, in the order of their first appearance, and which of them each item is.
pub fn distinct<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>) -> (Vec<T>, Vec<usize>) {
    let (mut distinct, mut places) = (Vec::new(), HashMap::default());
    let index = items.into_iter().map(|item| {
        *places.entry(item).or_insert_with(|| {
            distinct.push(item);
            distinct.len() - 1
        })
    });
    let index = index.collect();
    (distinct, index)
}
