//! The hyperbolic tangent, which burn's CPU backend computes one number at a time.

use burn::tensor::Tensor;

use super::Primitive;
use super::cpu::{Matrix, View, tanh, with_simd};

/// `tanh` of each element.
#[derive(Clone, Debug)]
pub struct Tanh;

impl Primitive<1> for Tanh {
    type Tape = ();

    fn composed(&self, [input]: [Tensor<2>; 1]) -> Tensor<2> {
        // Some GPU drivers compute tanh through `exp`, and overflow to NaN on large inputs.
        input.clamp(-10.0, 10.0).tanh()
    }

    fn forward(&self, [input]: [View; 1], _: Option<&mut ()>) -> Matrix {
        let mut values = input.values.to_vec();
        with_simd(
            #[inline(always)]
            || {
                for value in &mut values {
                    *value = tanh(*value);
                }
            },
        );
        Matrix {
            values,
            width: input.width,
        }
    }

    #[cfg(feature = "train")]
    fn backward(&self, _: [View; 1], output: View, (): &(), gradient: View) -> [Matrix; 1] {
        let values = output
            .values
            .iter()
            .zip(gradient.values)
            .map(|(y, g)| g * (1.0 - y * y))
            .collect();
        [Matrix {
            values,
            width: output.width,
        }]
    }
}
