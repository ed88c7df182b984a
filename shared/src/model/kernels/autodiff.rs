//! Makes a fused kernel one node of burn's autodiff graph.

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::{base::Checkpointer, strategy::NoCheckpointing};
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::Tensor;

use super::Primitive;
use super::cpu::{View, contiguous};

/// Runs the kernel on `values`, the contents of `inputs`, and registers its backward pass.
pub fn record<P: Primitive<N>, const N: usize>(
    primitive: P,
    inputs: [Tensor<2>; N],
    values: [FlexTensor; N],
) -> Tensor<2> {
    let nodes = inputs.map(|input| {
        let tracked = input.autodiff().try_into_primitive::<Autodiff<Flex>>();
        tracked
            .expect("the caller has checked that the inputs are on the CPU")
            .node()
    });
    let mut tape = P::Tape::default();
    let output: FlexTensor = primitive
        .forward(values.each_ref().map(View::of), Some(&mut tape))
        .into();
    let output = match Node(primitive)
        .prepare::<NoCheckpointing>(nodes)
        .compute_bound()
        .stateful()
    {
        OpsKind::Tracked(node) => node.finish((values, output.clone(), Arc::new(tape)), output),
        OpsKind::UnTracked(node) => node.finish(output),
    };
    Tensor::from_primitive::<Autodiff<Flex>>(output)
}

#[derive(Debug)]
struct Node<P>(P);

impl<P: Primitive<N>, const N: usize> Backward<Flex, N> for Node<P> {
    type State = ([FlexTensor; N], FlexTensor, Arc<P::Tape>);

    fn backward(self, ops: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output, tape) = ops.state;
        let gradient = contiguous(&gradients.consume::<Flex>(&ops.node));
        let results = self.0.backward(
            inputs.each_ref().map(View::of),
            View::of(&output),
            &tape,
            View::of(&gradient),
        );
        for (parent, result) in ops.parents.into_iter().zip(results) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, result.into());
            }
        }
    }
}
