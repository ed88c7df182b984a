//! Beam search, for a batch of words at once.

mod tree;

use burn::tensor::Tensor;

use crate::model::decoder::Decoder;
use crate::model::dropout::Dropout;
use crate::model::memory::{Memory, Source};
use crate::model::network::Frame;
use crate::model::tensors::Table;
use crate::text::{Alphabet, Extension, Marker, Symbol};

use super::{PredictError, Step};

pub use tree::{Candidate, Node, Outlook, SearchTree};

/// How much further than others a hypothesis that spells a guide may fall behind, in nats.
const GUIDE_GRACE: f32 = 5.5;

/// How to search.
pub struct Search<'a> {
    pub decoder: &'a Decoder,
    pub alphabet: &'a Alphabet,
    pub frame: Frame,
    /// The most hypotheses for a word, besides its guides. Each that ends takes one place away.
    pub width: usize,
    /// How far a hypothesis may fall behind the best, in nats. With a small margin the search is
    /// greedy where the decoder is sure, and widens only where it is not.
    pub margin: f32,
    /// Whether to keep each step's attention.
    pub trace: bool,
}

/// What is asked about one word.
pub struct Goal {
    /// The most characters to write.
    pub max_length: usize,
    /// Outputs to follow even when they are not among the likeliest.
    pub guides: Vec<String>,
}

/// A finished hypothesis.
#[derive(Clone, Default)]
pub struct Output {
    pub text: String,
    pub log_probability: f32,
    /// The number of symbols, markers included.
    pub length: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone, Default)]
struct Hypothesis {
    symbols: Vec<Symbol>,
    log_probability: f32,
    /// How many of the closing markers it has written.
    closed: usize,
    steps: Vec<Step>,
}

/// The search for one word.
struct Beam<'a> {
    source: &'a Source,
    /// The symbols that can be written are those below this.
    symbols: usize,
    max_length: usize,
    guides: Vec<Vec<Symbol>>,
    places: usize,
    live: Vec<Hypothesis>,
    finished: Vec<Output>,
}

/// A way to extend a live hypothesis.
#[derive(Clone, Copy)]
struct Move {
    parent: usize,
    symbol: Symbol,
    log_probability: f32,
    is_free: bool,
}

impl Move {
    /// `probabilities` are those of the symbol after the parent.
    fn new(
        beam: &Beam,
        parent: usize,
        symbol: Symbol,
        probabilities: &[f32],
        is_free: bool,
    ) -> Self {
        let probability = probabilities[symbol].clamp(f32::MIN_POSITIVE, 1.0);
        Self {
            parent,
            symbol,
            log_probability: beam.live[parent].log_probability + probability.ln(),
            is_free,
        }
    }
}

impl Beam<'_> {
    fn last_symbols(&self) -> impl Iterator<Item = Symbol> {
        (self.live.iter()).filter_map(|hypothesis| hypothesis.symbols.last().copied())
    }
}

/// Reads back rows of probabilities. A broken GPU driver gives zeros or NaN, and no error.
pub async fn read(probabilities: Tensor<2>) -> Result<Table, PredictError> {
    let [_, width] = probabilities.dims();
    read_with_more(probabilities, width).await
}

/// The same, where only the first `width` columns of a row add up to 1.
pub async fn read_with_more(rows: Tensor<2>, width: usize) -> Result<Table, PredictError> {
    check(Table::read(rows).await?, width)
}

fn check(table: Table, width: usize) -> Result<Table, PredictError> {
    if (table.row(0)[..width].iter().sum::<f32>() - 1.0).abs() < 0.01 {
        Ok(table)
    } else {
        Err(PredictError::Nonsense)
    }
}

impl Frame {
    /// The symbols of a whole output. Characters that cannot be written become unknown.
    pub fn spell(
        self,
        text: &str,
        alphabet: &Alphabet,
        extension: Option<&Extension>,
    ) -> Vec<Symbol> {
        let markers = |markers: &'static [Marker]| markers.iter().map(|marker| marker.symbol());
        let characters = text.chars().map(|c| {
            extension
                .and_then(|extension| extension.find(alphabet, c))
                .unwrap_or_else(|| alphabet.symbol(c))
        });
        markers(self.open)
            .chain(characters)
            .chain(markers(self.close))
            .collect()
    }
}

impl Search<'_> {
    /// The outputs for each example of the memory, the likeliest first.
    pub async fn run(
        &self,
        memory: Memory<'_>,
        goals: &[Goal],
    ) -> Result<Vec<Vec<Output>>, PredictError> {
        let mut beams: Vec<Beam> = memory
            .sources
            .iter()
            .zip(goals)
            .map(|(source, goal)| self.beam(source, goal))
            .collect();
        let (decoding, mut state) = self.decoder.begin(memory, &mut Dropout::default());
        let mut previous: Option<Vec<Symbol>> = None;
        loop {
            let (next, emission) = decoding.step(state, previous.as_deref());
            let attention = self.trace.then(|| emission.attention.clone());
            let probabilities = decoding.probabilities(emission);
            let [_, symbols] = probabilities.dims();
            let mut tables = Table::read_all([probabilities].into_iter().chain(attention)).await?;
            let (probabilities, attention) = (check(tables.remove(0), symbols)?, tables.pop());

            let (mut first_row, mut parents) = (0, Vec::new());
            for beam in beams.iter_mut().filter(|beam| !beam.live.is_empty()) {
                let rows = beam.live.len();
                let moves = self.moves(beam, |parent| probabilities.row(first_row + parent));
                let step = |Move { parent, symbol, .. }| {
                    attention.as_ref().map(|attention| Step {
                        symbol: beam.source.extension.label(self.alphabet, symbol),
                        probability: probabilities.row(first_row + parent)[symbol].min(1.0),
                        attention: attention.row(first_row + parent)[..beam.source.pieces.len()]
                            .to_vec(),
                    })
                };
                let moves: Vec<_> = moves
                    .into_iter()
                    .map(|chosen| (chosen, step(chosen)))
                    .collect();
                parents.extend(
                    self.advance(beam, moves)
                        .into_iter()
                        .map(|parent| first_row + parent),
                );
                first_row += rows;
            }
            if parents.is_empty() {
                break;
            }
            state = next.select(&parents);
            previous = Some(beams.iter().flat_map(Beam::last_symbols).collect());
        }
        for beam in &mut beams {
            beam.finished
                .sort_by(|left, right| right.log_probability.total_cmp(&left.log_probability));
        }
        Ok(beams.into_iter().map(|beam| beam.finished).collect())
    }

    fn beam<'a>(&self, source: &'a Source, goal: &Goal) -> Beam<'a> {
        let extension = self.decoder.copies().then_some(&source.extension);
        let guides = goal
            .guides
            .iter()
            .map(|guide| self.frame.spell(guide, self.alphabet, extension));
        Beam {
            source,
            symbols: self.alphabet.size() + extension.map_or(0, Extension::size),
            max_length: goal.max_length,
            guides: guides
                .filter(|guide| !guide.contains(&Marker::Unknown.symbol()))
                .collect(),
            places: self.width,
            live: vec![Hypothesis::default()],
            finished: Vec::new(),
        }
    }

    /// The symbols that may come next: the frame's markers in their places, and between them at
    /// least one character.
    fn allowed(
        &self,
        beam: &Beam,
        hypothesis: &Hypothesis,
    ) -> impl Iterator<Item = Symbol> + use<> {
        let Frame { open, close } = self.frame;
        let (marker, characters) = match hypothesis.symbols.len().checked_sub(open.len()) {
            None => (Some(open[hypothesis.symbols.len()]), false),
            Some(0) => (None, true),
            Some(written) => (
                Some(close[hypothesis.closed]),
                hypothesis.closed == 0 && written < beam.max_length,
            ),
        };
        marker
            .map(Marker::symbol)
            .into_iter()
            .chain(Marker::COUNT..if characters { beam.symbols } else { 0 })
    }

    /// The best moves, and those that follow a guide.
    fn moves<'p>(&self, beam: &Beam, probabilities: impl Fn(usize) -> &'p [f32]) -> Vec<Move> {
        let extend = |parent, symbol, is_free| {
            Move::new(beam, parent, symbol, probabilities(parent), is_free)
        };
        let (mut moves, mut guided, reach) = (Vec::new(), Vec::new(), (-self.margin).exp());
        for (parent, hypothesis) in beam.live.iter().enumerate() {
            if beam.places > 0 {
                let row = probabilities(parent);
                let floor = reach
                    * self
                        .allowed(beam, hypothesis)
                        .map(|symbol| row[symbol])
                        .fold(0.0, f32::max);
                moves.extend(
                    self.allowed(beam, hypothesis)
                        .filter(|&symbol| row[symbol] >= floor)
                        .map(|symbol| extend(parent, symbol, true)),
                );
            }
            let next = beam
                .guides
                .iter()
                .filter_map(|guide| guide.strip_prefix(&hypothesis.symbols[..])?.first());
            guided.extend(next.map(|&symbol| extend(parent, symbol, false)));
        }
        let scores = moves
            .iter()
            .chain(&guided)
            .map(|chosen| chosen.log_probability);
        let best = scores
            .chain(beam.finished.iter().map(|output| output.log_probability))
            .fold(f32::NEG_INFINITY, f32::max);
        moves.retain(|chosen| chosen.log_probability >= best - self.margin);
        moves.sort_by(|left, right| right.log_probability.total_cmp(&left.log_probability));
        moves.truncate(beam.places);
        for chosen in guided
            .into_iter()
            .filter(|chosen| chosen.log_probability >= best - self.margin - GUIDE_GRACE)
        {
            if !moves
                .iter()
                .any(|other| (other.parent, other.symbol) == (chosen.parent, chosen.symbol))
            {
                moves.push(chosen);
            }
        }
        moves
    }

    /// Makes the moves, and gives the parent of each hypothesis that is still live.
    fn advance(&self, beam: &mut Beam, moves: Vec<(Move, Option<Step>)>) -> Vec<usize> {
        let (before, mut parents) = (std::mem::take(&mut beam.live), Vec::new());
        for (
            Move {
                parent,
                symbol,
                log_probability,
                is_free,
            },
            step,
        ) in moves
        {
            let mut hypothesis = Hypothesis {
                log_probability,
                ..before[parent].clone()
            };
            hypothesis.symbols.push(symbol);
            hypothesis.steps.extend(step);
            hypothesis.closed +=
                usize::from(symbol == self.frame.close[hypothesis.closed].symbol());
            if hypothesis.closed < self.frame.close.len() {
                beam.live.push(hypothesis);
                parents.push(parent);
            } else {
                let text = hypothesis
                    .symbols
                    .iter()
                    .filter_map(|&symbol| beam.source.extension.character(self.alphabet, symbol))
                    .collect();
                beam.finished.push(Output {
                    text,
                    log_probability,
                    length: hypothesis.symbols.len(),
                    steps: hypothesis.steps,
                });
                beam.places -= usize::from(is_free);
            }
        }
        parents
    }
}

impl Output {
    /// The papers' final ranking, which divides by the length.
    pub fn per_symbol(&self) -> f32 {
        self.log_probability / self.length as f32
    }
}
