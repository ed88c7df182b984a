//! Makes a fused kernel one node of burn's autodiff graph.
//!
//! burn has each node return whole gradients, and adds them up. A decoder uses its weights and
//! its memory again at every step, so that would clear, fill and add matrices far larger than
//! the step's own work. Here a node takes the sum so far out of the graph and adds to it in place.

use std::cell::RefCell;
use std::sync::Arc;

use burn::backend::autodiff::NodeId;
use burn::backend::autodiff::checkpoint::{base::Checkpointer, strategy::NoCheckpointing};
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::Tensor;
use foldhash::HashMap;
use pulp::{Simd, WithSimd};

use super::cpu::{Matrix, View, ViewMut};
use super::{Pass, Primitive};

thread_local! {
    /// The tensors that the backward pass under way is known to have a sum for, each with its
    /// transpose if that has been made. burn cannot be asked, and panics if there is no sum.
    static SUMMED: RefCell<HashMap<NodeId, Option<Matrix>>> = RefCell::default();
}

/// The gradient of one input, summed over its uses so far.
pub struct Ledger {
    shape: [usize; 2],
    sum: Option<FlexTensor>,
    transposed: Option<Matrix>,
    /// Whether anything learns from it. A kernel may skip the work if not.
    pub is_wanted: bool,
}

impl Ledger {
    pub fn sum(&mut self) -> ViewMut<'_> {
        let [height, width] = self.shape;
        let zeros = || Matrix::zeros(height, width).into();
        ViewMut::of(self.sum.get_or_insert_with(zeros))
    }

    /// The transpose of the `input` that this belongs to, made once for all its uses.
    pub fn transposed(&mut self, input: View) -> View<'_> {
        self.transposed
            .get_or_insert_with(|| Matrix::transposing(input))
            .view()
    }
}

/// The gradients of a loss.
pub fn backward(loss: &Tensor<1>) -> burn::tensor::Gradients {
    let gradients = loss.backward();
    SUMMED.take();
    gradients
}

/// A weight's stand-in for the forward pass. burn never lets go of a leaf's own sum, but it does
/// of this one's, which it hands to the leaf at the end.
pub fn gather_gradients(leaf: Tensor<2>) -> Tensor<2> {
    #[derive(Debug)]
    struct Same;

    impl Backward<Flex, 1> for Same {
        type State = ();

        fn backward(self, ops: Ops<(), 1>, gradients: &mut Gradients, _: &mut Checkpointer) {
            let sum = gradients.consume::<Flex>(&ops.node);
            if let [Some(leaf)] = ops.parents {
                gradients.register::<Flex>(leaf.id, sum);
            }
        }
    }

    let Ok(tracked) = leaf.clone().try_into_primitive::<Autodiff<Flex>>() else {
        return leaf;
    };
    let (values, node) = tracked.into_parts();
    let node = Same.prepare::<NoCheckpointing>([node]).compute_bound();
    Tensor::from_primitive::<Autodiff<Flex>>(node.stateless(values))
}

/// Runs the kernel on `values`, the contents of `inputs`, and registers its backward pass.
pub fn record<P: Primitive<N>, const N: usize>(
    primitive: P,
    inputs: [Tensor<2>; N],
    values: [FlexTensor; N],
) -> Tensor<2> {
    let inputs = inputs.map(Tensor::autodiff);
    let are_leaves = inputs.each_ref().map(Tensor::is_require_grad);
    let nodes = inputs.map(|input| {
        let tracked = input.try_into_primitive::<Autodiff<Flex>>();
        tracked
            .expect("the caller has checked that the inputs are on the CPU")
            .node()
    });
    let mut tape = P::Tape::default();
    let views = values.each_ref().map(View::of);
    let output: FlexTensor = super::forward(&primitive, views, Some(&mut tape)).into();
    let node = Node {
        primitive,
        are_leaves,
    };
    let output = match node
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
struct Node<P, const N: usize> {
    primitive: P,
    are_leaves: [bool; N],
}

impl<P: Primitive<N>, const N: usize> Backward<Flex, N> for Node<P, N> {
    type State = ([FlexTensor; N], FlexTensor, Arc<P::Tape>);

    fn backward(self, ops: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output, tape) = ops.state;
        let gradient = View::prepare(gradients.consume::<Flex>(&ops.node));
        let pass = Pass {
            inputs: inputs.each_ref().map(View::of),
            output: View::of(&output),
            tape: &*tape,
            gradient: View::of(&gradient),
        };
        let mut ledgers = std::array::from_fn(|input| {
            let parent = ops.parents[input].as_ref();
            let known = parent.and_then(|node| SUMMED.with_borrow_mut(|all| all.remove(&node.id)));
            Ledger {
                shape: [pass.inputs[input].height, pass.inputs[input].width],
                is_wanted: parent.is_some(),
                sum: parent
                    .filter(|_| known.is_some())
                    .map(|node| gradients.consume::<Flex>(node)),
                transposed: known.flatten(),
            }
        });
        pulp::Arch::new().dispatch(Call(&self.primitive, pass, &mut ledgers));
        for ((parent, ledger), is_leaf) in ops.parents.into_iter().zip(ledgers).zip(self.are_leaves)
        {
            if let Some((parent, sum)) = parent.zip(ledger.sum) {
                gradients.register::<Flex>(parent.id, sum);
                if !is_leaf {
                    SUMMED.with_borrow_mut(|all| all.insert(parent.id, ledger.transposed));
                }
            }
        }
    }
}

struct Call<'a, P: Primitive<N>, const N: usize>(&'a P, Pass<'a, P::Tape, N>, &'a mut [Ledger; N]);

impl<P: Primitive<N>, const N: usize> WithSimd for Call<'_, P, N> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        self.0.backward(simd, self.1, self.2);
    }
}
