//! Teacher forcing on a GPU, where a step's launches would cost far more than its arithmetic.
//!
//! With every `y` known beforehand, each layer of [`Decoding::step`] can take all steps at once.

use burn::tensor::Tensor;

use super::{Decoding, Emission, State};
use crate::model::gru::Direction;
use crate::model::kernels::gpu::{self, Conditional, Kernel};
use crate::model::kernels::{columns, filled, join, zeros};
use crate::model::lookup::Lookup;
use crate::model::sequences::Sequences;
use crate::text::Symbol;

impl Decoding<'_> {
    /// The emissions of all steps from the first state on, target by target, if a GPU computes
    /// them and its kernel is wide enough.
    pub(super) fn at_once(&self, start: &State, targets: &[Vec<Symbol>]) -> Option<Emission> {
        let Self {
            decoder,
            memory,
            masks,
            ..
        } = self;
        let (device, hidden) = (self.keys.device(), decoder.config.hidden);
        let (annotation, source) = (memory.annotations.dims()[1], memory.sequences.longest());
        let steps = Sequences::from_lengths(targets.iter().map(Vec::len));
        let kernel = Conditional {
            steps: steps.clone(),
            sources: memory.sequences.clone(),
        };
        if !gpu::computes(&device) || !kernel.fits([hidden, annotation, decoder.config.attention]) {
            return None;
        }

        let (examples, y) = (steps.owners(), self.embed_previous(targets));
        let [u_propose, _] = decoder.propose.state_layer();
        let [w_query, v] = decoder.attention.query_layer();
        let [w_update, input_bias] = decoder.update.input_layer();
        let [u_update, state_bias] = decoder.update.state_layer();
        let ones = || filled(1.0, [targets.len(), 5 * hidden + 2 * annotation], &device);
        let output = kernel.launch([
            self.project(y.clone(), &examples).expand(),
            start.lower.clone(),
            self.keys.clone(),
            memory.annotations.clone(),
            u_propose,
            w_query,
            v,
            (self.moves.clone()).unwrap_or_else(|| zeros([source, source], &device)),
            w_update,
            input_bias,
            u_update,
            state_bias,
            self.recurrent_masks().unwrap_or_else(ones),
        ]); // [s; c; α]

        let lower = columns(output.clone(), 0, hidden);
        let top = match (&decoder.upper, &masks.upper, &start.upper) {
            (Some(gru), Some(masks), Some(start)) => {
                gru.read_from(
                    start.clone(),
                    lower.clone().into(),
                    &steps,
                    Direction::LeftToRight,
                    masks,
                ) + lower
            }
            _ => lower,
        };
        Some(Emission {
            examples,
            features: join(
                [top, y.expand(), columns(output.clone(), hidden, annotation)],
                1,
            ),
            attention: columns(output, hidden + annotation, source),
        })
    }

    /// `y` at each step of each target: zero, and then the symbol before.
    fn embed_previous(&self, targets: &[Vec<Symbol>]) -> Lookup {
        let written = self.decoder.embed(&targets.concat());
        let zero = zeros([1, self.decoder.config.embedding], &self.keys.device());
        let steps = Sequences::from_lengths(targets.iter().map(Vec::len));
        let index = steps.spans().flat_map(|span| {
            let later = (span.start..span.end - 1).map(|step| 1 + written.find(step));
            [0].into_iter().chain(later)
        });
        let index: Vec<usize> = index.collect();
        Lookup::new(join([zero, written.distinct], 0), &index)
    }

    /// The Bayesian masks, in the order that [`Conditional`] has them.
    fn recurrent_masks(&self) -> Option<Tensor<2>> {
        let query = self.masks.query.values()?;
        let [propose_gates, propose_candidate, ..] = self.masks.propose.values()?;
        let [gates, candidate, input_gates, input_candidate] = self.masks.update.values()?;
        let masks = [
            propose_gates,
            propose_candidate,
            gates,
            candidate,
            query,
            input_gates,
            input_candidate,
        ];
        Some(join(masks, 1))
    }
}
