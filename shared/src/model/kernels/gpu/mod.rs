//! The primitives as CubeCL kernels, which serve wgpu, WebGPU and CUDA from this one source.
//!
//! A GPU spends its time on launches, so each kernel does as much as it can in one. All of them
//! keep to these rules:
//!
//! - Sizes and strides are arguments, so no new shape compiles anything.
//! - They fit WebGPU's default limits: 256 threads and 16 KB of shared memory to a workgroup, and
//!   seven buffers beside the one that holds the arguments.
//! - Every sum has a fixed order, and none uses atomics, so a run repeats to the last bit.
//! - They compute in `f32`, and so agree with the CPU, which tensor cores would not.

/// `launch!(kernel, output, workgroups, arguments...)` queues a kernel on the GPU of `output`.
macro_rules! launch {
    ($kernel:ident, $output:expr, $workgroups:expr, $($argument:expr),+ $(,)?) => {
        // SAFETY: a kernel keeps within the heights and widths of its grids, which lie inside their
        // buffers by construction, and the model lists only rows that exist.
        unsafe {
            $kernel::launch_unchecked(
                $output.client(),
                $crate::model::kernels::gpu::workgroup::spread($workgroups),
                CubeDim::new_1d($crate::model::kernels::gpu::workgroup::THREADS as u32),
                $($argument),+
            )
        }
    };
}

#[cfg(feature = "train")]
pub mod adam;
mod attention;
#[cfg(feature = "train")]
mod autodiff;
mod block;
mod cell;
#[cfg(feature = "train")]
mod conditional;
mod copy;
mod elements;
mod join;
#[cfg(feature = "train")]
mod loss;
mod product;
mod scan;
mod softmax;
mod sums;
#[cfg(all(test, feature = "train", feature = "wgpu"))]
pub mod testing;
#[cfg(all(test, feature = "train", feature = "wgpu"))]
mod tests;
mod workgroup;

use std::cell::Cell;
use std::fmt::Debug;

use burn::backend::Cube;
use burn::tensor::{Device, Tensor};

use block::Block;
#[cfg(feature = "train")]
pub use conditional::Conditional;
pub use copy::Copying;
pub use elements::{Shifted, Sigmoid};
pub use join::{Columns, join};
pub use softmax::Softmax;

thread_local! {
    static IS_FUSED: Cell<bool> = const { Cell::new(true) };
}

/// Turns the GPU's fused kernels off or on for this thread. Without them it runs the composed
/// forms, which are the baseline of every comparison.
pub fn use_fused_kernels(is_fused: bool) {
    IS_FUSED.set(is_fused);
}

/// Whether the kernels of this module do the device's work.
pub fn computes(device: &Device) -> bool {
    *device != Device::flex() && IS_FUSED.get()
}

/// A function from `N` matrices to one on a GPU, with its backward pass.
pub trait Kernel<const N: usize>: Debug + Send + Sized + 'static {
    /// The output. If there is a tape, it gets what the backward pass needs.
    fn compute(&self, inputs: &[Block; N], tape: Option<&mut Vec<Block>>) -> Block;

    /// The gradient of each input that wants one.
    fn differentiate(&self, pass: Pass<N>) -> [Option<Block>; N];

    /// Launches the kernel on inputs whose device it [computes] for.
    fn launch(self, inputs: [Tensor<2>; N]) -> Tensor<2> {
        let blocks = inputs.clone().map(Block::of);
        #[cfg(feature = "train")]
        if inputs.iter().any(Tensor::is_autodiff) {
            return autodiff::record(self, inputs, blocks);
        }
        Tensor::from_primitive::<Cube>(self.compute(&blocks, None).into())
    }
}

/// A forward pass, as its backward pass sees it.
pub struct Pass<const N: usize> {
    inputs: [Block; N],
    output: Block,
    tape: Vec<Block>,
    /// Of the output.
    gradient: Block,
    /// Whether anything learns from each input's gradient.
    wanted: [bool; N],
}
