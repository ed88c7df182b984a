//! A layer's product with its weights.

use burn::tensor::Tensor;
use burn::tensor::module::linear;
use pulp::Simd;

use super::Primitive;
use super::cpu::{Matrix, View, add_product};
#[cfg(feature = "train")]
use super::{
    Ledger, Pass,
    cpu::{Factor, Wide},
};

/// `W x` for each row `x`, from `[x, W]`; or `W x + b`, from `[x, W, b]`.
#[derive(Clone, Debug)]
pub struct Affine;

impl<const N: usize> Primitive<N> for Affine {
    type Tape = ();

    fn composed(&self, inputs: [Tensor<2>; N]) -> Tensor<2> {
        let bias = inputs.get(2).map(|bias| bias.clone().squeeze_dim(0));
        linear(inputs[0].clone(), inputs[1].clone(), bias)
    }

    fn forward(&self, _: impl Simd, inputs: [View; N], _: Option<&mut ()>) -> Matrix {
        let (x, weight) = (inputs[0], inputs[1]);
        let mut output = match inputs.get(2) {
            Some(bias) => Matrix::from_rows(bias.width, std::iter::repeat_n(bias.row(0), x.height)),
            None => Matrix::zeros(x.height, weight.width),
        };
        add_product(output.rows_mut(0..x.height), x.into(), weight);
        output
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward(&self, simd: impl Simd, pass: Pass<(), N>, ledgers: &mut [Ledger; N]) {
        let (x, weight, gradient) = (pass.inputs[0], pass.inputs[1], pass.gradient);
        let [d_x, d_weight, d_bias @ ..] = &mut ledgers[..] else {
            unreachable!("a product has two factors");
        };
        if d_x.is_wanted {
            add_product(d_x.sum(), gradient.into(), d_weight.transposed(weight));
        }
        add_product(d_weight.sum(), Factor::transposing(x), gradient);
        if let [d_bias] = d_bias {
            let mut d_bias = d_bias.sum();
            for row in 0..gradient.height {
                simd.add_scaled(d_bias.row(0), 1.0, gradient.row(row));
            }
        }
    }
}
