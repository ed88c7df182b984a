//! The optimizer's update of one matrix, which on the CPU is one pass over its numbers.

use burn::backend::Flex;
use burn::tensor::{Device, Tensor};
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use super::cpu::{View, ViewMut, Wide, values_of};
#[cfg(feature = "gpu")]
use super::gpu;
use crate::model::tensors::matrix;

pub(super) const BETA1: f32 = 0.9;
pub(super) const EPSILON: f32 = 1e-8;

/// One step of AdamW (Loshchilov & Hutter 2019).
#[derive(Clone, Copy, Debug)]
pub struct Adam {
    pub rate: f32,
    pub beta2: f32,
    pub weight_decay: f32,
    /// How many steps have moved this matrix, this one included.
    pub steps: usize,
}

impl Adam {
    /// What the weight keeps of itself, and the factors that undo each moment's start from zero.
    pub(super) fn factors(self) -> [f32; 3] {
        let unbiased = |beta: f32| (1.0 - beta.powf(self.steps as f32)).recip();
        [
            1.0 - self.rate * self.weight_decay,
            self.rate * unbiased(BETA1),
            unbiased(self.beta2),
        ]
    }

    /// The next weight and its two moments, for a gradient times a `[1, 1]` scale.
    pub fn composed(
        self,
        [weight, first, second]: [Tensor<2>; 3],
        gradient: Tensor<2>,
        scale: Tensor<2>,
    ) -> [Tensor<2>; 3] {
        let ([kept, step, spread], gradient) = (self.factors(), gradient * scale);
        let first = first * BETA1 + gradient.clone() * (1.0 - BETA1);
        let second = second * self.beta2 + gradient.square() * (1.0 - self.beta2);
        let change = first.clone() * step / ((second.clone() * spread).sqrt() + EPSILON);
        [weight * kept - change, first, second]
    }

    /// The same, in the fastest way that the device has.
    pub fn apply(
        self,
        state: [Tensor<2>; 3],
        gradient: Tensor<2>,
        scale: Tensor<2>,
    ) -> [Tensor<2>; 3] {
        let (Some(values), Some(factor)) = (values_of(gradient.clone()), values_of(scale.clone()))
        else {
            #[cfg(feature = "gpu")]
            if gpu::computes(&gradient.device()) {
                return gpu::adam::update(self, state, gradient, scale);
            }
            return self.composed(state, gradient, scale);
        };
        let mut state = state.map(|tensor| values_of(tensor).expect("all are on one device"));
        pulp::Arch::new().dispatch(Update {
            adam: self,
            state: state.each_mut().map(ViewMut::of),
            gradient: View::of(&values),
            scale: View::of(&factor).row(0)[0],
        });
        state.map(Tensor::from_primitive::<Flex>)
    }
}

struct Update<'a> {
    adam: Adam,
    state: [ViewMut<'a>; 3],
    gradient: View<'a>,
    scale: f32,
}

impl WithSimd for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let [kept, step, spread] = self.adam.factors();
        let (beta1, beta2) = (simd.splat(BETA1), simd.splat(self.adam.beta2));
        let [mut weights, mut firsts, mut seconds] = self.state;
        for row in 0..self.gradient.height {
            let (weights, firsts, seconds) = (weights.row(row), firsts.row(row), seconds.row(row));
            for at in simd.starts(self.gradient.width) {
                let gradient = simd.load(self.gradient.row(row), at) * simd.splat(self.scale);
                let first = simd.load(firsts, at) * beta1 + gradient * beta1.complement();
                let second =
                    simd.load(seconds, at) * beta2 + gradient * gradient * beta2.complement();
                let change = first * simd.splat(step)
                    / ((second * simd.splat(spread)).sqrt() + simd.splat(EPSILON));
                (simd.load(weights, at) * simd.splat(kept) - change).store(weights, at);
                first.store(firsts, at);
                second.store(seconds, at);
            }
        }
    }
}

/// The sum of the squares of all elements of some matrices, `[1, 1]`.
pub fn squared_norm(tensors: &[&Tensor<2>]) -> Tensor<2> {
    #[cfg(feature = "gpu")]
    if gpu::computes(&tensors[0].device()) {
        return gpu::adam::squared_norm(tensors);
    }
    let squares = map_on(&tensors[0].device(), tensors.to_vec(), |tensor| {
        sum_squares(tensor.clone())
    });
    Tensor::cat(squares, 0).sum_dim(0)
}

/// Does some work for each item, on all threads if the device is the CPU. A GPU gives each thread
/// a queue and a memory pool of its own, and makes them wait for each other.
pub fn map_on<T: Send, R: Send>(
    device: &Device,
    items: Vec<T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    match *device == Device::flex() {
        true => items.into_par_iter().map(work).collect(),
        false => items.into_iter().map(work).collect(),
    }
}

fn sum_squares(tensor: Tensor<2>) -> Tensor<2> {
    struct Norm<'a>(View<'a>);

    impl WithSimd for Norm<'_> {
        type Output = f32;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f32 {
            let mut sum = 0.0;
            for row in 0..self.0.height {
                sum += simd.dot(self.0.row(row), self.0.row(row));
            }
            sum
        }
    }

    let Some(values) = values_of(tensor.clone()) else {
        return tensor.square().sum().reshape([1, 1]);
    };
    let sum = pulp::Arch::new().dispatch(Norm(View::of(&values)));
    matrix(vec![sum], [1, 1], &tensor.device())
}
