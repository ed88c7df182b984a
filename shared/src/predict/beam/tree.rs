//! The search for one word, with every step kept, for people who want to watch it.

use serde::Serialize;

use super::{Beam, Goal, Hypothesis, Move, Output, Search, check};
use crate::model::dropout::Dropout;
use crate::model::memory::Memory;
use crate::model::tensors::Table;
use crate::predict::PredictError;
use crate::text::Symbol;

/// How many of the likeliest symbols an [`Outlook`] lists.
const CANDIDATES: usize = 5;

/// Every hypothesis that the beam held while the lemma decoder spelled one word.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SearchTree {
    /// A label for each position that the decoder could attend to.
    pub source: Vec<String>,
    /// The first is the root, which has written nothing. A parent comes before its children.
    pub nodes: Vec<Node>,
    /// The node that ends the winning hypothesis.
    pub best: usize,
}

/// A hypothesis: the symbols on the way from the root to here.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Node {
    /// The hypothesis that this one extends.
    pub parent: Option<usize>,
    /// The character or marker that it adds.
    pub symbol: String,
    /// The probability of all its symbols.
    pub probability: f32,
    /// What it spells, if it is finished.
    pub output: Option<String>,
    /// What the decoder made of it, unless it is finished.
    pub next: Option<Outlook>,
}

/// The decoder's opinion on the next symbol.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outlook {
    /// One weight for each source position.
    pub attention: Vec<f32>,
    /// The share that its gate gives to copying, if it has a gate.
    pub copy: Option<f32>,
    /// The likeliest symbols that may come here, and the one that was forced, the likeliest first.
    pub candidates: Vec<Candidate>,
}

/// A symbol that could come next.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Candidate {
    /// A character or a marker.
    pub symbol: String,
    /// Its probability.
    pub probability: f32,
    /// The part of that which comes from copying. The rest is generated.
    pub copied: f32,
}

impl Search<'_> {
    /// Searches for the one example of the memory. Each hypothesis starts with the `forced`
    /// symbols, as far as they can be written, and the highest `score` wins.
    pub async fn explore(
        &self,
        memory: Memory<'_>,
        goal: &Goal,
        forced: &[String],
        score: impl Fn(&Output) -> f32,
    ) -> Result<SearchTree, PredictError> {
        let source = memory.sources[0];
        let label = |symbol| source.extension.label(self.alphabet, symbol);
        let last = self.frame.close.last().map(|marker| marker.symbol());
        let mut beam = self.beam(source, goal);
        let mut nodes = vec![Node {
            probability: 1.0,
            ..Node::default()
        }];
        // The nodes of `beam.live` and of `beam.finished`.
        let (mut live, mut finished) = (vec![0], Vec::new());
        let (mut forced, mut previous) = (forced.iter(), None);
        let (decoding, mut state) = self.decoder.begin(memory, &mut Dropout::default());
        loop {
            let (next, emission) = decoding.step(state, previous.as_deref());
            let generated = decoding.generated(emission.clone());
            let attention = emission.attention.clone();
            let probabilities = decoding.probabilities(emission);
            let [_, symbols] = probabilities.dims();
            let tensors = [probabilities, attention].into_iter().chain(generated);
            let mut tables = Table::read_all(tensors).await?;
            let probabilities = check(tables.remove(0), symbols)?;

            // While symbols are forced, there is one hypothesis.
            let choice = forced.next().and_then(|wanted| {
                (self.allowed(&beam, &beam.live[0])).find(|&symbol| label(symbol) == *wanted)
            });
            if choice.is_none() {
                forced = Default::default();
            }
            for (row, hypothesis) in beam.live.iter().enumerate() {
                let generated = tables.get(1).map(|generated| generated.row(row));
                let probabilities = probabilities.row(row);
                let candidates = (self.likeliest(&beam, hypothesis, probabilities, choice))
                    .map(|symbol| Candidate {
                        symbol: label(symbol),
                        probability: probabilities[symbol].min(1.0),
                        copied: generated.map_or(0.0, |generated| {
                            (probabilities[symbol] - generated.get(symbol).unwrap_or(&0.0)).max(0.0)
                        }),
                    })
                    .collect();
                nodes[live[row]].next = Some(Outlook {
                    attention: tables[0].row(row)[..source.pieces.len()].to_vec(),
                    copy: generated.map(|row| (1.0 - row.iter().sum::<f32>()).max(0.0)),
                    candidates,
                });
            }

            let moves = match choice {
                Some(symbol) => vec![Move::new(&beam, 0, symbol, probabilities.row(0), true)],
                None => self.moves(&beam, |parent| probabilities.row(parent)),
            };
            let parents = std::mem::take(&mut live);
            for chosen in &moves {
                match Some(chosen.symbol) == last {
                    true => finished.push(nodes.len()),
                    false => live.push(nodes.len()),
                }
                nodes.push(Node {
                    parent: Some(parents[chosen.parent]),
                    symbol: label(chosen.symbol),
                    probability: chosen.log_probability.exp(),
                    ..Node::default()
                });
            }
            let moves = moves.into_iter().map(|chosen| (chosen, None)).collect();
            let rows = self.advance(&mut beam, moves);
            if rows.is_empty() {
                break;
            }
            state = next.select(&rows);
            previous = Some(Vec::from_iter(beam.last_symbols()));
        }

        let outputs = || finished.iter().copied().zip(&beam.finished);
        outputs().for_each(|(node, output)| nodes[node].output = Some(output.text.clone()));
        let (best, _) = outputs()
            .max_by(|left, right| score(left.1).total_cmp(&score(right.1)))
            .ok_or(PredictError::Nonsense)?;
        Ok(SearchTree {
            source: source.pieces.iter().map(|piece| piece.label()).collect(),
            nodes,
            best,
        })
    }

    fn likeliest(
        &self,
        beam: &Beam,
        hypothesis: &Hypothesis,
        probabilities: &[f32],
        forced: Option<Symbol>,
    ) -> impl Iterator<Item = Symbol> + use<> {
        let mut symbols: Vec<Symbol> = self.allowed(beam, hypothesis).collect();
        symbols.sort_by(|&left, &right| probabilities[right].total_cmp(&probabilities[left]));
        symbols.truncate(CANDIDATES);
        symbols.extend(forced.filter(|forced| !symbols.contains(forced)));
        symbols.into_iter()
    }
}
