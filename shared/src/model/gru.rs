//! The GRU as Nematus has it: the reset gate acts after the product, and `z` keeps the old state.

use std::sync::Arc;

use burn::tensor::Tensor;
use burn::tensor::module::linear;

use super::dropout::{Dropout, Mask};
pub use super::kernels::Direction;
use super::kernels::{Primitive, Scan};
use super::sequences::Sequences;
use super::weights::{MissingWeight, Role, Store};

/// Where the candidate's bias goes.
#[derive(Clone, Copy)]
pub enum CandidateBias {
    /// GRU: `n = tanh(W_n x + b_n + r ⊙ (U_n h))`.
    Outside,
    /// GRU*: `n = tanh(W_n x + r ⊙ (U_n h + b_n))`.
    InsideReset,
}

/// One GRU. Its matrices hold the reset gate, the update gate and the candidate side by side.
pub struct Gru {
    input_weight: Tensor<2>,
    state_weight: Tensor<2>,
    input_bias: Tensor<1>,
    state_bias: Tensor<2>,
}

/// The four Bayesian dropout masks of a GRU. In each pair, the gates' is before the candidate's.
pub struct GruMasks(Option<([Mask; 2], [Vec<f32>; 2])>);

impl Gru {
    pub fn new(
        store: &mut Store,
        scope: &str,
        [input, hidden]: [usize; 2],
        placement: CandidateBias,
    ) -> Result<Self, MissingWeight> {
        let gates = Role::Projection { blocks: 3 };
        let input_weight = store.get(scope, "input", [input, 3 * hidden], gates)?;
        let state_weight = store.get(scope, "state", [hidden, 3 * hidden], gates)?;
        let bias = store.get(scope, "bias", [1, 3 * hidden], Role::Constant(&[]))?;
        let zeros = Tensor::zeros([1, hidden], &bias.device());
        let (input_bias, state_bias) = match placement {
            CandidateBias::Outside => (bias, zeros),
            CandidateBias::InsideReset => (
                Tensor::cat(vec![bias.clone().narrow(1, 0, 2 * hidden), zeros], 1),
                bias.narrow(1, 2 * hidden, hidden),
            ),
        };
        Ok(Self {
            input_weight,
            state_weight,
            input_bias: input_bias.squeeze_dim(0),
            state_bias,
        })
    }

    fn hidden(&self) -> usize {
        self.state_weight.dims()[0]
    }

    /// Draws the masks for a batch.
    pub fn masks(&self, examples: usize, dropout: &mut Dropout) -> GruMasks {
        let ([input, _], device) = (self.input_weight.dims(), self.input_weight.device());
        let mut state_mask = || dropout.draw_bayesian(examples * self.hidden());
        let state_masks = state_mask().zip(state_mask());
        GruMasks(state_masks.map(|state_masks| {
            (
                [(); 2].map(|()| dropout.bayesian_mask([examples, input], &device)),
                state_masks.into(),
            )
        }))
    }

    /// Reads whole sequences from a zero state: `[positions, input]` to `[positions, hidden]`.
    pub fn read(
        &self,
        inputs: Tensor<2>,
        sequences: &Sequences,
        direction: Direction,
        dropout: &mut Dropout,
    ) -> Tensor<2> {
        let masks = self.masks(sequences.count(), dropout);
        let start = Tensor::zeros([sequences.count(), self.hidden()], &inputs.device());
        let projected = self.project(inputs, &masks, &sequences.owners());
        let scan = Scan {
            sequences: sequences.clone(),
            direction,
            masks: masks.0.map(|(_, masks)| Arc::new(masks)),
        };
        scan.apply([
            projected,
            start,
            self.state_weight.clone(),
            self.state_bias.clone(),
        ])
    }

    /// `W x + b`, `[rows, 3 * hidden]`, where row `i` belongs to `examples[i]`.
    pub fn project(&self, inputs: Tensor<2>, masks: &GruMasks, examples: &[usize]) -> Tensor<2> {
        let Some(([gates_mask, candidate_mask], _)) = &masks.0 else {
            return linear(
                inputs,
                self.input_weight.clone(),
                Some(self.input_bias.clone()),
            );
        };
        let block = |mask: &Mask, first: usize, width: usize| {
            let (weight, bias) = (
                self.input_weight.clone().narrow(1, first, width),
                self.input_bias.clone().narrow(0, first, width),
            );
            linear(mask.apply(inputs.clone(), examples), weight, Some(bias))
        };
        let hidden = self.hidden();
        Tensor::cat(
            vec![
                block(gates_mask, 0, 2 * hidden),
                block(candidate_mask, 2 * hidden, hidden),
            ],
            1,
        )
    }

    /// Advances each row of `state` by one step, given its [projected](Self::project) input.
    pub fn step(
        &self,
        projected: Tensor<2>,
        state: Tensor<2>,
        masks: &GruMasks,
        examples: &[usize],
    ) -> Tensor<2> {
        let hidden = self.hidden();
        let of_examples = |mask: &Vec<f32>| {
            examples
                .iter()
                .flat_map(|example| &mask[example * hidden..][..hidden])
                .copied()
                .collect()
        };
        let scan = Scan {
            sequences: Sequences::singles(examples.len()),
            direction: Direction::LeftToRight,
            masks: masks
                .0
                .as_ref()
                .map(|(_, masks)| Arc::new(masks.each_ref().map(of_examples))),
        };
        scan.apply([
            projected,
            state,
            self.state_weight.clone(),
            self.state_bias.clone(),
        ])
    }
}

/// Two GRUs that read in opposite directions.
pub struct BiGru {
    rightward: Gru,
    leftward: Gru,
}

impl BiGru {
    pub fn new(store: &mut Store, scope: &str, shape: [usize; 2]) -> Result<Self, MissingWeight> {
        let mut gru = |name: &str| {
            Gru::new(
                store,
                &format!("{scope}.{name}"),
                shape,
                CandidateBias::Outside,
            )
        };
        Ok(Self {
            rightward: gru("rightward")?,
            leftward: gru("leftward")?,
        })
    }

    /// The states of the left-to-right GRU and of the right-to-left one.
    pub fn read(
        &self,
        inputs: Tensor<2>,
        sequences: &Sequences,
        dropout: &mut Dropout,
    ) -> [Tensor<2>; 2] {
        [
            self.rightward
                .read(inputs.clone(), sequences, Direction::LeftToRight, dropout),
            self.leftward
                .read(inputs, sequences, Direction::RightToLeft, dropout),
        ]
    }
}
