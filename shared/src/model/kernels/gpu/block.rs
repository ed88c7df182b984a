//! A matrix in the GPU's memory: a [`Block`] on the host, and a [`Grid`] inside a kernel.

use burn::backend::Cube;
use burn::tensor::{DType, Tensor};
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;
use cubecl::server::Handle;
use cubecl::zspace::metadata::Metadata;

use super::elements::copy;
use super::workgroup::THREADS;

/// A matrix, or a view of one. Views share its memory, and cost no launch.
#[derive(Clone, Debug)]
pub struct Block {
    memory: CubeTensor,
    pub height: usize,
    pub width: usize,
    /// Where the first element is, and how far it is to the next row and to the next column.
    pub offset: usize,
    pub down: usize,
    pub across: usize,
}

/// What a kernel sees of a [`Block`].
#[derive(CubeType, CubeLaunch)]
pub struct Grid {
    pub values: Box<[f32]>,
    pub height: usize,
    pub width: usize,
    pub offset: usize,
    pub down: usize,
    pub across: usize,
}

#[cube]
impl Grid {
    pub fn get(&self, row: usize, column: usize) -> f32 {
        self.values[self.offset + row * self.down + column * self.across]
    }

    pub fn set(&mut self, row: usize, column: usize, value: f32) {
        let at = self.offset + row * self.down + column * self.across;
        self.values[at] = value;
    }
}

impl Block {
    /// The values of a tensor that is on a GPU.
    pub fn of(tensor: Tensor<2>) -> Self {
        let values = tensor.without_autodiff().try_into_primitive::<Cube>();
        values.expect("all inputs are on one device").into()
    }

    /// The block, or a copy if its columns are not neighbours in memory.
    pub fn with_contiguous_rows(&self) -> Self {
        if self.across == 1 {
            self.clone()
        } else {
            copy(self)
        }
    }

    /// The block, or a copy if writing to it would change another.
    pub fn unshared(self) -> Self {
        if self.memory.can_mut() {
            self
        } else {
            copy(&self)
        }
    }

    pub fn client(&self) -> &Client {
        &self.memory.client
    }

    fn beside(&self, handle: Handle, shape: [usize; 2]) -> Self {
        let (client, device) = (self.client().clone(), self.memory.device.clone());
        CubeTensor::new_contiguous(client, device, shape.into(), handle, DType::F32).into()
    }

    /// A new matrix on the same GPU, for a kernel to fill.
    pub fn empty(&self, height: usize, width: usize) -> Self {
        let bytes = height * width * size_of::<f32>();
        self.beside(self.client().empty(bytes), [height, width])
    }

    /// A new matrix of the same shape.
    pub fn empty_like(&self) -> Self {
        self.empty(self.height, self.width)
    }

    /// Sends a table of integers to the same GPU. A kernel takes it as a [`buffer`](Self::buffer).
    pub fn upload(&self, numbers: impl IntoIterator<Item = usize>) -> Self {
        let numbers: Vec<u32> = numbers.into_iter().map(|number| number as u32).collect();
        let handle = self.client().create_from_slice(u32::as_bytes(&numbers));
        self.beside(handle, [1, numbers.len()])
    }

    /// `count` columns, from `first` on.
    pub fn columns(&self, first: usize, count: usize) -> Self {
        assert!(first + count <= self.width);
        Self {
            offset: self.offset + first * self.across,
            width: count,
            ..self.clone()
        }
    }

    /// `count` rows, from `first` on.
    pub fn rows(&self, first: usize, count: usize) -> Self {
        self.transposed().columns(first, count).transposed()
    }

    pub fn transposed(&self) -> Self {
        Self {
            height: self.width,
            width: self.height,
            down: self.across,
            across: self.down,
            ..self.clone()
        }
    }

    /// The first column, `width` times.
    pub fn repeated(&self, width: usize) -> Self {
        Self {
            width,
            across: 0,
            ..self.clone()
        }
    }

    /// The `height` by `width` matrix that lies in this row from column `first` on.
    pub fn folded(&self, first: usize, height: usize, width: usize) -> Self {
        Self {
            height,
            width,
            down: width * self.across,
            ..self.columns(first, height * width)
        }
    }

    /// The number of workgroups that give each element a thread.
    pub fn workgroups(&self) -> usize {
        (self.height * self.width).div_ceil(THREADS)
    }

    /// The whole memory, as a kernel's argument.
    pub fn buffer(&self) -> BufferArg {
        self.memory.clone().into_buffer_arg()
    }

    /// The block, as a kernel's argument.
    pub fn grid(&self) -> GridLaunch {
        GridLaunch::new(
            self.buffer(),
            self.height,
            self.width,
            self.offset,
            self.down,
            self.across,
        )
    }
}

impl From<CubeTensor> for Block {
    fn from(memory: CubeTensor) -> Self {
        let (shape, strides) = (memory.meta.shape(), memory.meta.strides());
        Self {
            height: shape[0],
            width: shape[1],
            offset: 0,
            down: strides[0],
            across: strides[1],
            memory,
        }
    }
}

impl From<Block> for CubeTensor {
    /// burn's tensors start where their memory does, so any other view is copied.
    fn from(block: Block) -> Self {
        if block.offset > 0 {
            return copy(&block).into();
        }
        let mut tensor = block.memory;
        *tensor.meta = Metadata::new([block.height, block.width], [block.down, block.across]);
        // burn takes the size of a contiguous tensor from its memory.
        let used = (block.height * block.down * size_of::<f32>()) as u64;
        let unused = tensor.handle.size_in_used().saturating_sub(used);
        tensor.handle = tensor.handle.offset_end(unused);
        tensor
    }
}
