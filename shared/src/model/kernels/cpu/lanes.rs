//! Arithmetic on as many numbers at once as the processor can take.
//!
//! A kernel is generic in [`Simd`], and `pulp` runs the widest copy that this processor has.
//! Only what is inlined into that copy is compiled for it: hence `#[inline(always)]` on every
//! function with a `simd` argument, and `for` loops where closures would be more usual.

use std::iter::StepBy;
use std::ops::{Add, Div, Mul, Range, Sub};

use pulp::Simd;

/// One register of numbers.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>(S, S::f32s);

/// Ways to fill a register, and whole-row operations.
pub trait Wide: Simd {
    /// Where each register's worth of a row of this length starts.
    #[inline(always)]
    fn starts(self, length: usize) -> StepBy<Range<usize>> {
        (0..length).step_by(Self::F32_LANES)
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Lanes<Self> {
        Lanes(self, self.splat_f32s(value))
    }

    /// The numbers from `at` on, with zeros past the end of the row.
    #[inline(always)]
    fn load(self, row: &[f32], at: usize) -> Lanes<Self> {
        let rest = &row[at..];
        match Self::as_simd_f32s(rest).0.first() {
            Some(&whole) => Lanes(self, whole),
            None => Lanes(self, self.partial_load_f32s(rest)),
        }
    }

    #[inline(always)]
    fn dot(self, left: &[f32], right: &[f32]) -> f32 {
        let mut sum = self.splat(0.0);
        for at in self.starts(left.len()) {
            sum = self.load(left, at).mul_add(self.load(right, at), sum);
        }
        sum.sum()
    }

    /// `sum += scale · row`.
    #[inline(always)]
    fn add_scaled(self, sum: &mut [f32], scale: f32, row: &[f32]) {
        for at in self.starts(sum.len()) {
            let total = self
                .load(row, at)
                .mul_add(self.splat(scale), self.load(sum, at));
            total.store(sum, at);
        }
    }

    /// `sum += left ⊙ right`.
    #[inline(always)]
    fn add_each_product(self, sum: &mut [f32], left: &[f32], right: &[f32]) {
        for at in self.starts(sum.len()) {
            let total = self
                .load(left, at)
                .mul_add(self.load(right, at), self.load(sum, at));
            total.store(sum, at);
        }
    }
}

impl<S: Simd> Wide for S {}

impl<S: Simd> Lanes<S> {
    /// Writes the lanes from `at` on, as far as the row goes.
    #[inline(always)]
    pub fn store(self, row: &mut [f32], at: usize) {
        let rest = &mut row[at..];
        match S::as_mut_simd_f32s(rest).0.first_mut() {
            Some(whole) => *whole = self.1,
            None => self.0.partial_store_f32s(rest, self.1),
        }
    }

    #[inline(always)]
    pub fn add_to(self, row: &mut [f32], at: usize) {
        (self.0.load(row, at) + self).store(row, at);
    }

    /// `self · factor + term`.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        // WebAssembly has no fused instruction, and `pulp` would imitate one lane by lane.
        if cfg!(target_family = "wasm") {
            self * factor + term
        } else {
            Self(self.0, self.0.mul_add_e_f32s(self.1, factor.1, term.1))
        }
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.0.reduce_sum_f32s(self.1)
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0, self.0.sqrt_f32s(self.1))
    }

    /// `1 − self`.
    #[inline(always)]
    pub fn complement(self) -> Self {
        self.0.splat(1.0) - self
    }

    /// Limited to `±limit`. Unlike `min` and `max`, comparing keeps NaN on every processor.
    #[inline(always)]
    fn within(self, limit: f32) -> Self {
        let (simd, low, high) = (self.0, self.0.splat_f32s(-limit), self.0.splat_f32s(limit));
        let x = simd.select_f32s(simd.less_than_f32s(high, self.1), high, self.1);
        Self(simd, simd.select_f32s(simd.less_than_f32s(x, low), low, x))
    }

    /// `tanh` to within 4e-7, as the rational function that Eigen uses. The C library's is a call
    /// for each number, and twenty times slower.
    #[inline(always)]
    pub fn tanh(self) -> Self {
        const ABOVE: [f32; 7] = [
            -2.760_768_5e-16,
            2.000_188e-13,
            -8.604_672e-11,
            5.122_297e-8,
            1.485_722_4e-5,
            6.372_619e-4,
            4.893_524_6e-3,
        ];
        const BELOW: [f32; 4] = [1.198_258_4e-6, 1.185_347_1e-4, 2.268_434_6e-3, 4.893_525e-3];
        let x = self.within(7.9);
        let square = x * x;
        x * square.horner(ABOVE) / square.horner(BELOW)
    }

    #[inline(always)]
    pub fn sigmoid(self) -> Self {
        let half = self.0.splat(0.5);
        (self * half).tanh().mul_add(half, half)
    }

    #[inline(always)]
    fn horner<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = self.0.splat(coefficients[0]);
        for &coefficient in &coefficients[1..] {
            sum = sum.mul_add(self, self.0.splat(coefficient));
        }
        sum
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd> $operator for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$instruction(self.1, other.1))
            }
        }
    };
}

operator!(Add, add, add_f32s);
operator!(Sub, sub, sub_f32s);
operator!(Mul, mul, mul_f32s);
operator!(Div, div, div_f32s);
