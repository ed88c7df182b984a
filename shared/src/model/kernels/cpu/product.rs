//! The matrix product.
//!
//! burn's is about as fast, but changes its order of summation with the shapes. Here each result
//! is summed in the order of its terms, so a word's numbers are the same, bit for bit, in any
//! batch. That is what lets the form cache stand in for the encoder. The operands are small
//! enough to stay in the processor's caches without being repacked.

use pulp::{Simd, WithSimd};

use super::{Lanes, View, ViewMut, Wide};

/// The rows and the terms of a block of work. A block's operands stay in the nearest caches.
const BLOCK: [usize; 2] = [96, 128];

/// A loop of up to six turns, written out. A tile's sums stay in registers only if every index into
/// them is a constant, and whether the compiler unrolls a loop in time depends on the build's profile.
macro_rules! unrolled {
    ($index:ident < $count:expr, $body:expr) => {
        unrolled!($index < $count, $body, 0 1 2 3 4 5)
    };
    ($index:ident < $count:expr, $body:expr, $($turn:literal)+) => {{
        $(if const { $turn < $count } {
            let $index: usize = $turn;
            $body;
        })+
    }};
}

/// The left operand, which is read one number at a time and so may be transposed.
#[derive(Clone, Copy)]
pub struct Factor<'a> {
    values: &'a [f32],
    shape: [usize; 2],
    strides: [usize; 2],
}

impl<'a> From<View<'a>> for Factor<'a> {
    fn from(view: View<'a>) -> Self {
        Self {
            values: view.values,
            shape: [view.height, view.width],
            strides: [view.stride, 1],
        }
    }
}

impl<'a> Factor<'a> {
    pub fn transposing(view: View<'a>) -> Self {
        Self {
            values: view.values,
            shape: [view.width, view.height],
            strides: [1, view.stride],
        }
    }
}

/// `sum += left · right`.
pub fn add_product(sum: ViewMut, left: Factor, right: View) {
    pulp::Arch::new().dispatch(Product::new(sum, left, right));
}

struct Product<'a> {
    sum: ViewMut<'a>,
    left: Factor<'a>,
    right: View<'a>,
}

/// Where a tile's top left corner is, and which terms it adds.
#[derive(Clone, Copy)]
struct Place {
    row: usize,
    column: usize,
    terms: [usize; 2],
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        // The most rows and registers whose sums all stay in registers. WebAssembly gets those
        // of the processor under it, and V8 runs a taller tile at a third of the speed.
        let (rows, registers) = match S::REGISTER_COUNT {
            _ if cfg!(target_family = "wasm") => (2, 4),
            32.. => (6, 4),
            _ => (6, 2),
        };
        let ([height, depth], width) = (self.left.shape, self.right.width);
        for top in (0..height).step_by(BLOCK[0]) {
            let bottom = height.min(top + BLOCK[0]);
            for term in (0..depth).step_by(BLOCK[1]) {
                let terms = [term, depth.min(term + BLOCK[1])];
                for column in (0..width).step_by(registers * S::F32_LANES) {
                    for row in (top..bottom).step_by(rows) {
                        let (place, rows) = (Place { row, column, terms }, rows.min(bottom - row));
                        match registers.min((width - column).div_ceil(S::F32_LANES)) {
                            1 => self.tile_of::<S, 1>(simd, place, rows),
                            2 => self.tile_of::<S, 2>(simd, place, rows),
                            3 => self.tile_of::<S, 3>(simd, place, rows),
                            _ => self.tile_of::<S, 4>(simd, place, rows),
                        }
                    }
                }
            }
        }
    }
}

impl<'a> Product<'a> {
    fn new(sum: ViewMut<'a>, left: Factor<'a>, right: View<'a>) -> Self {
        let ([height, depth], [down, across]) = (left.shape, left.strides);
        assert_eq!(
            [height, depth, right.width],
            [sum.height, right.height, sum.width]
        );
        assert!((height - 1) * down + (depth - 1) * across < left.values.len());
        Self { sum, left, right }
    }

    #[inline(always)]
    fn tile_of<S: Simd, const REGISTERS: usize>(&mut self, simd: S, place: Place, rows: usize) {
        match rows {
            1 => self.tile::<S, 1, REGISTERS>(simd, place),
            2 => self.tile::<S, 2, REGISTERS>(simd, place),
            3 => self.tile::<S, 3, REGISTERS>(simd, place),
            4 => self.tile::<S, 4, REGISTERS>(simd, place),
            5 => self.tile::<S, 5, REGISTERS>(simd, place),
            _ => self.tile::<S, 6, REGISTERS>(simd, place),
        }
    }

    #[inline(always)]
    fn tile<S: Simd, const ROWS: usize, const REGISTERS: usize>(&mut self, simd: S, place: Place) {
        let Place { row, column, terms } = place;
        let mut sums = [[simd.splat(0.0); REGISTERS]; ROWS];
        unrolled!(down < ROWS, {
            let own = &self.sum.row(row + down)[column..];
            unrolled!(across < REGISTERS, {
                sums[down][across] = simd.load(own, across * S::F32_LANES);
            });
        });
        // A register may reach past the end of a row into the next, since those lanes are never
        // stored. Only at the end of the matrix does it have to stop short.
        let (values, stride) = (self.right.values, self.right.stride);
        let mut term = terms[0];
        while term < terms[1]
            && let Some(whole) = values[term * stride + column..].get(..REGISTERS * S::F32_LANES)
        {
            self.add_term(simd, &mut sums, [row, term], whole);
            term += 1;
        }
        for term in term..terms[1] {
            self.add_term(
                simd,
                &mut sums,
                [row, term],
                &self.right.row(term)[column..],
            );
        }
        unrolled!(down < ROWS, {
            let own = &mut self.sum.row(row + down)[column..];
            unrolled!(across < REGISTERS, {
                sums[down][across].store(own, across * S::F32_LANES);
            });
        });
    }

    #[inline(always)]
    fn add_term<S: Simd, const ROWS: usize, const REGISTERS: usize>(
        &self,
        simd: S,
        sums: &mut [[Lanes<S>; REGISTERS]; ROWS],
        [row, term]: [usize; 2],
        right: &[f32],
    ) {
        let mut rights = [simd.splat(0.0); REGISTERS];
        unrolled!(across < REGISTERS, {
            rights[across] = simd.load(right, across * S::F32_LANES);
        });
        unrolled!(down < ROWS, {
            let at = (row + down) * self.left.strides[0] + term * self.left.strides[1];
            // SAFETY: the row and the term are inside the shape, whose last element `new` has
            // found to be inside the values.
            let left = simd.splat(unsafe { *self.left.values.get_unchecked(at) });
            unrolled!(across < REGISTERS, {
                sums[down][across] = left.mul_add(rights[across], sums[down][across]);
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use pulp::Arch;

    use super::super::Matrix;
    use super::*;

    /// Small whole numbers, whose sums are exact in any order.
    fn matrix(height: usize, width: usize, salt: usize) -> Matrix {
        let mut matrix = Matrix::zeros(height, width);
        for (row, column) in (0..height * width).map(|at| (at / width, at % width)) {
            matrix.row_mut(row)[column] = ((row * 7 + column * 3 + salt) % 11) as f32 - 5.0;
        }
        matrix
    }

    #[test]
    fn every_instruction_set_multiplies_every_shape() {
        let mut processors = vec![Arch::new(), Arch::Scalar];
        #[cfg(target_arch = "x86_64")]
        processors.extend(pulp::x86::V3::try_new().map(Arch::V3));
        for (case, processor) in (0..60).flat_map(|case| processors.iter().map(move |p| (case, p)))
        {
            let [height, depth, width] =
                [1 + case * 7 % 103, 1 + case * 13 % 141, 1 + case * 11 % 83];
            let (left, right) = (matrix(height, depth, 1), matrix(depth, width, 2));
            let turned = Matrix::transposing(left.view());
            let factor = match case % 2 {
                0 => left.view().into(),
                _ => Factor::transposing(turned.view()),
            };
            let (before, mut sum) = (matrix(height, width + 2, 3), matrix(height, width + 2, 3));
            let inside = sum.rows_mut(0..height).columns(1..width + 1);
            processor.dispatch(Product::new(inside, factor, right.view()));
            for (row, column) in (0..height).flat_map(|row| (0..width + 2).map(move |at| (row, at)))
            {
                let product: f32 = (0..depth)
                    .filter(|_| (1..=width).contains(&column))
                    .map(|term| left.row(row)[term] * right.row(term)[column - 1])
                    .sum();
                assert_eq!(sum.row(row)[column], before.row(row)[column] + product);
            }
        }
    }
}
