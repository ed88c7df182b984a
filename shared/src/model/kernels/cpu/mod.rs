//! What the CPU's kernels are made of: matrices, SIMD arithmetic and the matrix product.

mod lanes;
mod matrix;
mod product;

pub use lanes::{Lanes, Wide};
pub use matrix::{Matrix, View, ViewMut, values_of, with_rows};
#[cfg(feature = "train")]
pub use product::Factor;
pub use product::add_product;
