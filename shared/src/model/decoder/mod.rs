//! The attentional decoder that spells every output (Sennrich et al. 2017, Nematus).
//!
//! ```text
//! s_0 = u_0 = tanh(W_0 · summary + b_0)            y_0 = 0
//! s'_t = GRU(y_{t−1}, s_{t−1})
//! α_tj = softmax_j vᵀ tanh(W_a s'_t + U_a h_j + b_a)
//! c_t  = Σ_j α_tj h_j
//! s_t  = GRU*(c_t, s'_t)
//! u_t  = GRU(s_t, u_{t−1})
//! o_t  = tanh(W_s (s_t + u_t) + W_y y_{t−1} + W_c c_t + b_o)
//! p_t  = softmax(W_p o_t + b_p)
//! ```
//!
//! The default model drops `u`, and adds guidance from the sentence to `s'` and `o`, a
//! [location prior](super::location) to `α` and a [copy gate](super::copy) to `p`.

#[cfg(all(feature = "gpu", feature = "train"))]
mod at_once;

use burn::tensor::Tensor;

use super::attention::{Attention, weighted_sum};
use super::config::DecoderConfig;
use super::copy::CopyGate;
use super::dropout::{Dropout, Mask};
use super::gru::{CandidateBias, Gru, GruMasks};
use super::kernels::{add, add_rows, join, softmax, zeros};
use super::layers::{Embedding, Linear, tanh};
use super::location::LocationPrior;
use super::lookup::Lookup;
use super::memory::Memory;
use super::tensors::rows;
use super::weights::{MissingWeight, Store};
use crate::text::{Marker, Symbol};

/// The widths of what an encoder provides.
#[derive(Clone, Copy)]
pub struct MemoryWidths {
    pub annotation: usize,
    pub summary: usize,
    pub guidance: Option<usize>,
}

pub struct Decoder {
    config: DecoderConfig,
    symbols: usize,
    embedding: Embedding,
    start: Linear,
    propose: Gru,
    attention: Attention,
    update: Gru,
    upper: Option<Gru>,
    /// `[W_s; W_y; W_c]`.
    deep_output: Linear,
    logits: Linear,
    /// Into the gates of `s'`, and into `o`.
    guidance: Option<[Linear; 2]>,
    location: Option<LocationPrior>,
    copy: Option<CopyGate>,
}

/// A decoder at work on a batch: all that stays the same from step to step.
pub struct Decoding<'a> {
    decoder: &'a Decoder,
    pub memory: Memory<'a>,
    keys: Tensor<2>,
    guidance: Option<[Tensor<2>; 2]>,
    moves: Option<Tensor<2>>,
    masks: Masks,
}

struct Masks {
    propose: GruMasks,
    query: Mask,
    update: GruMasks,
    upper: Option<GruMasks>,
    features: Mask,
    output: Mask,
}

/// What carries from one step to the next. Each row is an example, or a hypothesis about one.
#[derive(Clone)]
pub struct State {
    /// The example of each row.
    pub examples: Vec<usize>,
    /// `s`, `[rows, hidden]`.
    lower: Tensor<2>,
    /// `u`, `[rows, hidden]`.
    upper: Option<Tensor<2>>,
    /// `α`, `[rows, source]`, once a step has been taken.
    attention: Option<Tensor<2>>,
}

/// What the output layers need from a step. Training joins all its steps and reads them at once.
#[derive(Clone)]
pub struct Emission {
    pub examples: Vec<usize>,
    /// `[s + u; y; c]`.
    features: Tensor<2>,
    /// `α`, `[rows, source]`.
    pub attention: Tensor<2>,
}

impl Decoder {
    pub fn new(
        store: &mut Store,
        scope: &str,
        config: &DecoderConfig,
        memory: MemoryWidths,
        symbols: usize,
    ) -> Result<Self, MissingWeight> {
        let &DecoderConfig {
            embedding,
            hidden,
            attention,
            output,
            ..
        } = config;
        let at = |name: &str| format!("{scope}.{name}");
        let guidance = |store: &mut Store, width: usize| {
            Ok([
                Linear::without_bias(store, &at("guide_state"), [width, 3 * hidden])?,
                Linear::without_bias(store, &at("guide_output"), [width, output])?,
            ])
        };
        Ok(Self {
            config: config.clone(),
            symbols,
            embedding: Embedding::new(store, &at("embedding"), [symbols, embedding])?,
            start: Linear::new(store, &at("start"), [memory.summary, hidden])?,
            propose: Gru::new(
                store,
                &at("propose"),
                [embedding, hidden],
                CandidateBias::Outside,
            )?,
            attention: Attention::new(
                store,
                &at("attention"),
                hidden,
                memory.annotation,
                attention,
            )?,
            update: Gru::new(
                store,
                &at("update"),
                [memory.annotation, hidden],
                CandidateBias::InsideReset,
            )?,
            upper: config
                .deep
                .then(|| {
                    Gru::new(
                        store,
                        &at("upper"),
                        [hidden, hidden],
                        CandidateBias::Outside,
                    )
                })
                .transpose()?,
            deep_output: Linear::new(
                store,
                &at("deep_output"),
                [hidden + embedding + memory.annotation, output],
            )?,
            logits: Linear::new(store, &at("logits"), [output, symbols])?,
            guidance: memory
                .guidance
                .map(|width| guidance(store, width))
                .transpose()?,
            location: config
                .location
                .then(|| LocationPrior::new(store, &at("location")))
                .transpose()?,
            copy: config
                .copy
                .then(|| CopyGate::new(store, &at("copy"), output))
                .transpose()?,
        })
    }

    /// Whether it can write the characters of a word's extension.
    pub fn copies(&self) -> bool {
        self.copy.is_some()
    }

    /// Prepares to decode each example of the memory, and gives the state before the first step.
    pub fn begin<'a>(&'a self, memory: Memory<'a>, dropout: &mut Dropout) -> (Decoding<'a>, State) {
        let DecoderConfig {
            embedding,
            hidden,
            output,
            ..
        } = self.config;
        let ([count, summary], [_, annotation]) =
            (memory.summaries.dims(), memory.annotations.dims());
        let (examples, device): (Vec<usize>, _) = ((0..count).collect(), memory.summaries.device());

        let summaries = dropout
            .bayesian_mask([count, summary], &device)
            .apply(memory.summaries.clone(), &examples);
        let start = tanh(self.start.forward(summaries)); // [examples, hidden]
        let annotations = dropout
            .bayesian_mask([count, annotation], &device)
            .apply(memory.annotations.clone(), &memory.sequences.owners());
        let guidance = self.guidance.as_ref().zip(memory.guidance.as_ref());
        let decoding = Decoding {
            decoder: self,
            keys: self.attention.keys(annotations),
            guidance: guidance.map(|(layers, guidance)| {
                layers
                    .each_ref()
                    .map(|layer| layer.forward(guidance.clone()))
            }),
            moves: self
                .location
                .as_ref()
                .map(|location| location.moves(memory.sequences.longest())),
            masks: Masks {
                propose: self.propose.masks(count, dropout),
                query: dropout.bayesian_mask([count, hidden], &device),
                update: self.update.masks(count, dropout),
                upper: self.upper.as_ref().map(|upper| upper.masks(count, dropout)),
                features: dropout.mask([count, hidden + embedding + annotation], &device),
                output: dropout.mask([count, output], &device),
            },
            memory,
        };
        (
            decoding,
            State {
                examples,
                upper: self.upper.as_ref().map(|_| start.clone()),
                lower: start,
                attention: None,
            },
        )
    }

    /// `y`. A copied character that the alphabet lacks is read back as unknown.
    fn embed(&self, symbols: &[Symbol]) -> Lookup {
        let known = |&symbol: &Symbol| {
            if symbol < self.symbols {
                symbol
            } else {
                Marker::Unknown.symbol()
            }
        };
        self.embedding.look_up(symbols.iter().map(known))
    }
}

impl Decoding<'_> {
    /// Advances every row, given the symbol that it wrote last (`None` at the first step).
    pub fn step(&self, state: State, previous: Option<&[Symbol]>) -> (State, Emission) {
        let Self {
            decoder,
            memory,
            masks,
            ..
        } = self;
        let examples = state.examples;
        let y = match previous {
            Some(symbols) => decoder.embed(symbols),
            None => Lookup::new(
                zeros([1, decoder.config.embedding], &self.keys.device()),
                &vec![0; examples.len()],
            ),
        };

        let input = self.project(y.clone(), &examples);
        let proposal = decoder
            .propose
            .step(input, state.lower, &masks.propose, &examples); // s'

        let reach = memory.reach(&examples);
        let prior = self
            .moves
            .clone()
            .map(|moves| LocationPrior::scores(moves, state.attention, examples.len()));
        let query = masks.query.apply(proposal.clone(), &examples);
        let attention = decoder
            .attention
            .weights(query, self.keys.clone(), &reach, prior); // α: [rows, source]
        let context = weighted_sum(attention.clone(), memory.annotations.clone(), &reach); // c: [rows, annotation]

        let input = decoder
            .update
            .project(context.clone().into(), &masks.update, &examples);
        let lower = decoder
            .update
            .step(input, proposal, &masks.update, &examples); // s
        let upper = decoder
            .upper
            .as_ref()
            .zip(masks.upper.as_ref())
            .zip(state.upper)
            .map(|((gru, masks), upper)| {
                gru.step(
                    gru.project(lower.clone().into(), masks, &examples),
                    upper,
                    masks,
                    &examples,
                ) // u
            });

        let top = upper
            .clone()
            .map_or_else(|| lower.clone(), |upper| add(lower.clone(), upper));
        let emission = Emission {
            examples: examples.clone(),
            features: join([top, y.expand(), context], 1),
            attention: attention.clone(),
        };
        (
            State {
                examples,
                lower,
                upper,
                attention: self.moves.as_ref().map(|_| attention),
            },
            emission,
        )
    }

    /// The input of `s'`, `[rows, 3 * hidden]`.
    fn project(&self, y: Lookup, examples: &[usize]) -> Lookup {
        let input = self
            .decoder
            .propose
            .project(y, &self.masks.propose, examples);
        match &self.guidance {
            Some([guidance, _]) => add_rows(input.expand(), guidance.clone(), examples).into(),
            None => input,
        }
    }

    /// `o`, `[rows, output]`, and the softmax over the alphabet that follows from it.
    fn output(&self, features: Tensor<2>, examples: &[usize]) -> (Tensor<2>, Tensor<2>) {
        let Self { decoder, masks, .. } = self;
        let mut output = decoder
            .deep_output
            .forward(masks.features.apply(features, examples));
        if let Some([_, guidance]) = &self.guidance {
            output = add_rows(output, guidance.clone(), examples);
        }
        let output = masks.output.apply(tanh(output), examples);
        (output.clone(), softmax(decoder.logits.forward(output)))
    }

    /// The part of `p` that is not copied, if the decoder can copy.
    pub fn generated(&self, emission: Emission) -> Option<Tensor<2>> {
        let gate = self.decoder.copy.as_ref()?;
        let (output, generated) = self.output(emission.features, &emission.examples);
        Some(generated * gate.shares(output).narrow(1, 0, 1))
    }

    /// `p`, `[rows, symbols]`. With a copy gate, columns past the alphabet are the extension's.
    pub fn probabilities(&self, emission: Emission) -> Tensor<2> {
        let (examples, memory) = (&emission.examples, &self.memory);
        let (output, generated) = self.output(emission.features, examples);
        match &self.decoder.copy {
            Some(gate) => gate.mix(
                output,
                generated,
                emission.attention,
                examples.iter().map(|&example| memory.sources[example]),
            ),
            None => generated,
        }
    }

    /// Teacher forcing: the probability of each target symbol given the ones before it,
    /// `[symbols, 1]`, on the CPU as all first symbols, then all second symbols, and so on.
    #[cfg(feature = "train")]
    pub fn force(&self, mut state: State, targets: &[Vec<Symbol>]) -> Tensor<2> {
        let likelihoods = |emission: Emission, written: Vec<Symbol>| {
            let written = super::tensors::indices(written, &self.keys.device());
            self.probabilities(emission)
                .gather(1, written.unsqueeze_dim(1))
        };
        #[cfg(feature = "gpu")]
        if let Some(emission) = self.at_once(&state, targets) {
            return likelihoods(emission, targets.concat());
        }
        let (mut examples, mut features, mut attention, mut written) =
            (vec![], vec![], vec![], vec![]);
        for step in 0..targets.iter().map(Vec::len).max().unwrap_or(0) {
            let running: Vec<usize> = (0..state.examples.len())
                .filter(|&row| step < targets[state.examples[row]].len())
                .collect();
            state = state.select(&running);
            let symbols_at = |step: usize| {
                state
                    .examples
                    .iter()
                    .map(|&example| targets[example][step])
                    .collect::<Vec<_>>()
            };
            written.extend(symbols_at(step));
            let previous = step.checked_sub(1).map(symbols_at);
            let emission;
            (state, emission) = self.step(state, previous.as_deref());
            examples.extend(emission.examples);
            features.push(emission.features);
            attention.push(emission.attention);
        }
        let emission = Emission {
            examples,
            features: Tensor::cat(features, 0),
            attention: Tensor::cat(attention, 0),
        };
        likelihoods(emission, written)
    }
}

impl State {
    /// The state of these rows. A row can be named twice, when a hypothesis branches.
    pub fn select(self, selected: &[usize]) -> Self {
        Self {
            examples: selected.iter().map(|&row| self.examples[row]).collect(),
            lower: rows(self.lower, selected),
            upper: self.upper.map(|upper| rows(upper, selected)),
            attention: self.attention.map(|attention| rows(attention, selected)),
        }
    }
}
