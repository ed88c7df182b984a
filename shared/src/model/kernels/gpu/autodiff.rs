//! Makes a GPU kernel one node of burn's autodiff graph.

use burn::backend::autodiff::checkpoint::{base::Checkpointer, strategy::NoCheckpointing};
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::{Autodiff, Cube};
use burn::tensor::Tensor;

use super::{Block, Kernel, Pass};

/// Runs the kernel on `blocks`, the contents of `inputs`, and registers its backward pass.
pub fn record<K: Kernel<N>, const N: usize>(
    kernel: K,
    inputs: [Tensor<2>; N],
    blocks: [Block; N],
) -> Tensor<2> {
    let nodes = inputs.map(|input| {
        let tracked = input.autodiff().try_into_primitive::<Autodiff<Cube>>();
        tracked.expect("the inputs are on a GPU").node()
    });
    let mut tape = Vec::new();
    let output = kernel.compute(&blocks, Some(&mut tape));
    let node = Node(kernel).prepare::<NoCheckpointing>(nodes);
    Tensor::from_primitive::<Autodiff<Cube>>(match node.compute_bound().stateful() {
        OpsKind::Tracked(node) => node.finish((blocks, output.clone(), tape), output.into()),
        OpsKind::UnTracked(node) => node.finish(output.into()),
    })
}

#[derive(Debug)]
struct Node<K>(K);

impl<K: Kernel<N>, const N: usize> Backward<Cube, N> for Node<K> {
    type State = ([Block; N], Block, Vec<Block>);

    fn backward(self, ops: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output, tape) = ops.state;
        let results = self.0.differentiate(Pass {
            inputs,
            output,
            tape,
            gradient: gradients.consume::<Cube>(&ops.node).into(),
            wanted: ops.parents.each_ref().map(Option::is_some),
        });
        for (parent, result) in ops.parents.into_iter().zip(results) {
            if let Some((parent, result)) = parent.zip(result) {
                gradients.register::<Cube>(parent.id, result.into());
            }
        }
    }
}
