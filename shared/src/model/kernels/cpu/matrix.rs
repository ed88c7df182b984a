//! Row-major matrices, owned and borrowed, and their way into and out of burn's tensors.

use std::ops::Range;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::{Tensor, TensorData};

/// The numbers of a matrix, each row in one piece, or `None` if it is not on the CPU.
pub fn values_of(tensor: Tensor<2>) -> Option<FlexTensor> {
    let values = tensor.without_autodiff().try_into_primitive::<Flex>();
    values.ok().map(View::prepare)
}

/// Reads matrices that are on the CPU, without copying them.
pub fn with_rows<T, const N: usize>(
    tensors: [Tensor<2>; N],
    read: impl FnOnce([View; N]) -> T,
) -> T {
    let values = tensors.map(|tensor| values_of(tensor).expect("the matrix is on the CPU"));
    read(values.each_ref().map(View::of))
}

/// A borrowed matrix, or some rows and columns of one.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(super) values: &'a [f32],
    pub(super) stride: usize,
    pub height: usize,
    pub width: usize,
}

impl<'a> View<'a> {
    /// Copies a tensor whose rows are not each in one piece.
    pub fn prepare(tensor: FlexTensor) -> FlexTensor {
        match *tensor.layout().strides() {
            [down, 1] if down >= 0 => tensor,
            _ => tensor.to_contiguous(),
        }
    }

    /// The values of a [prepared](Self::prepare) tensor.
    pub fn of(tensor: &'a FlexTensor) -> Self {
        let layout = tensor.layout();
        Self {
            values: &tensor.storage()[layout.start_offset()..],
            stride: layout.strides()[0].unsigned_abs(),
            height: layout.shape()[0],
            width: layout.shape()[1],
        }
    }

    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.stride..][..self.width]
    }

    /// Some of its rows.
    pub fn rows(self, rows: Range<usize>) -> Self {
        assert!(rows.end <= self.height);
        Self {
            values: &self.values[rows.start * self.stride..],
            height: rows.len(),
            ..self
        }
    }

    /// Some of its columns.
    pub fn columns(self, columns: Range<usize>) -> Self {
        assert!(columns.end <= self.width);
        Self {
            values: &self.values[columns.start..],
            width: columns.len(),
            ..self
        }
    }
}

/// The same, to write to.
pub struct ViewMut<'a> {
    values: &'a mut [f32],
    stride: usize,
    pub height: usize,
    pub width: usize,
}

impl<'a> ViewMut<'a> {
    /// The values of a tensor, which gets a copy of its own first if it shares them.
    pub fn of(tensor: &'a mut FlexTensor) -> Self {
        if !tensor.is_contiguous() {
            *tensor = tensor.to_contiguous();
        }
        let (start, [height, width]) = (
            tensor.layout().start_offset(),
            tensor.layout().shape().dims(),
        );
        Self {
            values: &mut tensor.storage_mut()[start..],
            stride: width,
            height,
            width,
        }
    }

    #[inline(always)]
    pub fn row(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.stride..][..self.width]
    }

    /// Some of its columns.
    pub fn columns(self, columns: Range<usize>) -> Self {
        assert!(columns.end <= self.width);
        Self {
            values: &mut self.values[columns.start..],
            width: columns.len(),
            ..self
        }
    }
}

/// An owned matrix.
#[derive(Debug, Default)]
pub struct Matrix {
    values: Vec<f32>,
    width: usize,
}

impl Matrix {
    pub fn zeros(height: usize, width: usize) -> Self {
        Self {
            values: vec![0.0; height * width],
            width,
        }
    }

    /// A copy of these rows.
    pub fn from_rows<'a>(width: usize, rows: impl ExactSizeIterator<Item = &'a [f32]>) -> Self {
        let mut values = Vec::with_capacity(rows.len() * width);
        rows.for_each(|row| values.extend_from_slice(row));
        Self { values, width }
    }

    /// A copy with rows and columns exchanged.
    pub fn transposing(matrix: View) -> Self {
        // Several rows at a time, so that each visit to a row of the copy fills a cache line.
        const BAND: usize = 16;
        let mut copy = Self::zeros(matrix.width, matrix.height);
        for first in (0..matrix.height).step_by(BAND) {
            let last = matrix.height - 1;
            let band: [_; BAND] = std::array::from_fn(|row| matrix.row(last.min(first + row)));
            for column in 0..matrix.width {
                for (value, row) in copy.row_mut(column)[first..].iter_mut().zip(band) {
                    *value = row[column];
                }
            }
        }
        copy
    }

    pub fn view(&self) -> View<'_> {
        View {
            values: &self.values,
            stride: self.width,
            height: self.values.len() / self.width,
            width: self.width,
        }
    }

    /// Some of its rows, to write to.
    pub fn rows_mut(&mut self, rows: Range<usize>) -> ViewMut<'_> {
        ViewMut {
            values: &mut self.values[rows.start * self.width..rows.end * self.width],
            stride: self.width,
            height: rows.len(),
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
}

impl From<Matrix> for FlexTensor {
    fn from(matrix: Matrix) -> Self {
        let shape = [matrix.values.len() / matrix.width, matrix.width];
        Self::from_data(TensorData::new(matrix.values, shape))
    }
}
