//! The GRU as Nematus has it: the reset gate acts after the product, and `z` keeps the old state.

use std::sync::Arc;

use burn::tensor::Tensor;

use super::dropout::{Dropout, Mask};
pub use super::kernels::Direction;
use super::kernels::{Affine, Primitive, Scan, columns, join, zeros};
use super::lookup::{Lookup, distinct};
use super::sequences::Sequences;
use super::tensors::rows;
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
    input_bias: Tensor<2>,
    state_bias: Tensor<2>,
}

/// The Bayesian dropout of a GRU, if it has any.
pub struct GruMasks(Option<Masks>);

/// Four masks. In each pair, the gates' is before the candidate's.
struct Masks {
    /// Each with the columns of the weight and of the bias that it feeds.
    inputs: [(Mask, [Tensor<2>; 2]); 2],
    states: Arc<[Vec<f32>; 2]>,
}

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
        let zeros = zeros([1, hidden], &bias.device());
        let (input_bias, state_bias) = match placement {
            CandidateBias::Outside => (bias, zeros),
            CandidateBias::InsideReset => (
                join([columns(bias.clone(), 0, 2 * hidden), zeros], 1),
                columns(bias, 2 * hidden, hidden),
            ),
        };
        Ok(Self {
            input_weight,
            state_weight,
            input_bias,
            state_bias,
        })
    }

    fn hidden(&self) -> usize {
        self.state_weight.dims()[0]
    }

    /// Draws the masks for a batch.
    pub fn masks(&self, examples: usize, dropout: &mut Dropout) -> GruMasks {
        let ([input, _], device) = (self.input_weight.dims(), self.input_weight.device());
        let hidden = self.hidden();
        let mut state_mask = || dropout.draw_bayesian(examples * hidden);
        let states = state_mask().zip(state_mask());
        GruMasks(states.map(|states| Masks {
            states: Arc::new(states.into()),
            inputs: [(0, 2 * hidden), (2 * hidden, hidden)].map(|(first, width)| {
                let layer = [&self.input_weight, &self.input_bias];
                let block = layer.map(|whole| columns(whole.clone(), first, width));
                (dropout.bayesian_mask([examples, input], &device), block)
            }),
        }))
    }

    /// Reads whole sequences from a zero state: `[positions, input]` to `[positions, hidden]`.
    pub fn read(
        &self,
        inputs: Lookup,
        sequences: &Sequences,
        direction: Direction,
        dropout: &mut Dropout,
    ) -> Tensor<2> {
        let masks = self.masks(sequences.count(), dropout);
        let start = zeros(
            [sequences.count(), self.hidden()],
            &inputs.distinct.device(),
        );
        self.read_from(start, inputs, sequences, direction, &masks)
    }

    /// The same from a state for each sequence.
    pub fn read_from(
        &self,
        start: Tensor<2>,
        inputs: Lookup,
        sequences: &Sequences,
        direction: Direction,
        masks: &GruMasks,
    ) -> Tensor<2> {
        let projected = self.project(inputs, masks, &sequences.owners());
        let scan = Scan {
            sequences: sequences.clone(),
            direction,
            rows: projected.index,
            masks: masks.0.as_ref().map(|masks| masks.states.clone()),
        };
        scan.apply([
            projected.distinct,
            start,
            self.state_weight.clone(),
            self.state_bias.clone(),
        ])
    }

    /// `W x + b`, `[rows, 3 * hidden]`, where row `i` belongs to `examples[i]`.
    pub fn project(&self, inputs: Lookup, masks: &GruMasks, examples: &[usize]) -> Lookup {
        let (weight, bias) = (&self.input_weight, &self.input_bias);
        let Some(masks) = &masks.0 else {
            return inputs.map(|inputs| Affine.apply([inputs, weight.clone(), bias.clone()]));
        };
        // An example has one mask, so a symbol that it repeats is still projected once.
        let (pairs, index) =
            distinct((0..examples.len()).map(|row| (examples[row], inputs.find(row))));
        let (examples, read): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let inputs = rows(inputs.distinct, &read);
        let blocks = masks.inputs.iter().map(|(mask, [weight, bias])| {
            Affine.apply([
                mask.apply(inputs.clone(), &examples),
                weight.clone(),
                bias.clone(),
            ])
        });
        Lookup::new(join(blocks, 1), &index)
    }

    /// Advances each row of `state` by one step, given its [projected](Self::project) input.
    pub fn step(
        &self,
        projected: Lookup,
        state: Tensor<2>,
        masks: &GruMasks,
        examples: &[usize],
    ) -> Tensor<2> {
        let hidden = self.hidden();
        let of_examples = |mask: &Vec<f32>| {
            let of_example = |example: &usize| &mask[example * hidden..][..hidden];
            examples.iter().map(of_example).collect::<Vec<_>>().concat()
        };
        let scan = Scan {
            sequences: Sequences::singles(examples.len()),
            direction: Direction::LeftToRight,
            rows: projected.index,
            masks: masks
                .0
                .as_ref()
                .map(|masks| Arc::new(masks.states.each_ref().map(of_examples))),
        };
        scan.apply([
            projected.distinct,
            state,
            self.state_weight.clone(),
            self.state_bias.clone(),
        ])
    }
}

/// What a kernel needs to run a GRU among other layers.
#[cfg(all(feature = "gpu", feature = "train"))]
impl Gru {
    /// `W` and its bias.
    pub fn input_layer(&self) -> [Tensor<2>; 2] {
        [self.input_weight.clone(), self.input_bias.clone()]
    }

    /// `U` and the bias inside the reset gate.
    pub fn state_layer(&self) -> [Tensor<2>; 2] {
        [self.state_weight.clone(), self.state_bias.clone()]
    }
}

#[cfg(all(feature = "gpu", feature = "train"))]
impl GruMasks {
    /// The two masks of the state and then the two of the input, each with a row for each example.
    pub fn values(&self) -> Option<[Tensor<2>; 4]> {
        let Masks { inputs, states } = self.0.as_ref()?;
        let (gates, candidate) = (inputs[0].0.values()?, inputs[1].0.values()?);
        let shape = [gates.dims()[0], states[0].len() / gates.dims()[0]];
        let state =
            |index: usize| super::tensors::matrix(states[index].clone(), shape, &gates.device());
        Some([state(0), state(1), gates, candidate])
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
        inputs: Lookup,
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
