//! Row-major matrices and arithmetic that the compiler turns into SIMD.

use burn::backend::flex::FlexTensor;
use burn::tensor::TensorData;

/// The tensor with its rows end to end in memory.
pub fn contiguous(tensor: &FlexTensor) -> FlexTensor {
    if tensor.is_contiguous() {
        tensor.clone()
    } else {
        tensor.to_contiguous()
    }
}

/// A borrowed matrix.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub values: &'a [f32],
    pub width: usize,
}

impl<'a> View<'a> {
    /// The values of a [`contiguous`] tensor.
    pub fn of(tensor: &'a FlexTensor) -> Self {
        let values = tensor.as_slice().expect("the model computes in f32");
        Self {
            values,
            width: tensor.layout().shape()[1],
        }
    }

    pub fn height(self) -> usize {
        self.values.len() / self.width
    }

    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.width..][..self.width]
    }

    /// The whole matrix as a factor of a product.
    pub fn factor(self) -> Factor<'a> {
        self.columns(0, self.width)
    }

    /// Some of its columns as a factor of a product.
    pub fn columns(self, first: usize, count: usize) -> Factor<'a> {
        assert!(first + count <= self.width);
        Factor {
            values: &self.values[first..],
            shape: [self.height(), count],
            strides: [self.width, 1],
        }
    }
}

/// An owned matrix.
#[derive(Debug, Default)]
pub struct Matrix {
    pub values: Vec<f32>,
    pub width: usize,
}

impl Matrix {
    pub fn zeros(height: usize, width: usize) -> Self {
        Self {
            values: vec![0.0; height * width],
            width,
        }
    }

    #[cfg(feature = "train")]
    pub fn zeros_like(other: View) -> Self {
        Self::zeros(other.height(), other.width)
    }

    /// `count` rows, from `first` on.
    pub fn rows(&self, first: usize, count: usize) -> View<'_> {
        View {
            values: &self.values[first * self.width..][..count * self.width],
            width: self.width,
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }

    /// Writes `left · right` over the block whose top left corner is at `[row, column]`.
    pub fn set_product(&mut self, [row, column]: [usize; 2], left: Factor, right: Factor) {
        let ([height, depth], [right_depth, width]) = (left.shape, right.shape);
        assert!(
            depth == right_depth
                && column + width <= self.width
                && (row + height) * self.width <= self.values.len()
        );
        let [left_row, left_column] = left.strides.map(|stride| stride as isize);
        let [right_row, right_column] = right.strides.map(|stride| stride as isize);
        let block = self.values[row * self.width + column..].as_mut_ptr();
        // SAFETY: the assertion keeps the block inside `self`, a `Factor` lies inside its slice by
        // construction, and `&mut self` cannot overlap either factor.
        unsafe {
            gemm::gemm(
                height,
                width,
                depth,
                block,
                1,
                self.width as isize,
                false,
                left.values.as_ptr(),
                left_column,
                left_row,
                right.values.as_ptr(),
                right_column,
                right_row,
                0.0,
                1.0,
                false,
                false,
                false,
                gemm::Parallelism::None,
            );
        }
    }
}

impl From<Matrix> for FlexTensor {
    fn from(matrix: Matrix) -> Self {
        let shape = [matrix.values.len() / matrix.width, matrix.width];
        Self::from_data(TensorData::new(matrix.values, shape))
    }
}

/// A strided view, which only a matrix product reads.
#[derive(Clone, Copy)]
pub struct Factor<'a> {
    values: &'a [f32],
    shape: [usize; 2],
    strides: [usize; 2],
}

#[cfg(feature = "train")]
impl Factor<'_> {
    pub fn transposed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }
}

/// Compiles the loops of an `#[inline(always)]` closure for each width of SIMD, and runs the
/// widest that this processor has.
#[inline(always)]
pub fn with_simd<T>(loops: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(loops)
}

/// `tanh` to within 4e-7, as the rational function that Eigen uses. The C library's is a call
/// for each number, and twenty times slower.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-7.9, 7.9);
    let square = x * x;
    let above = [
        2.000_188e-13,
        -8.604_672e-11,
        5.122_297e-8,
        1.485_722_4e-5,
        6.372_619e-4,
        4.893_524_6e-3,
    ];
    let below = [1.185_347_1e-4, 2.268_434_6e-3, 4.893_525e-3];
    x * horner(-2.760_768_5e-16, above, square) / horner(1.198_258_4e-6, below, square)
}

#[inline(always)]
fn horner<const N: usize>(leading: f32, coefficients: [f32; N], x: f32) -> f32 {
    let mut sum = leading;
    for coefficient in coefficients {
        sum = sum * x + coefficient;
    }
    sum
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}

/// The dot product, summed in lanes: the compiler may not reorder a plain sum.
#[inline(always)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    const LANES: usize = 16;
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    for ((lane, left), right) in lanes.iter_mut().zip(left_rest).zip(right_rest) {
        *lane += left * right;
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}

/// `sum += scale · values`.
#[inline(always)]
pub fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += scale * value;
    }
}
