//! The analysis of one batch of words, head by head.

use burn::tensor::activation::{sigmoid, softmax};
use unicode_normalization::UnicodeNormalization;

use super::beam::{Goal, Output, Search};
use super::candidates::{Query, is_own_lemma};
use super::ranker::{Ballot, Cue};
use super::{Alternative, Analysis, Lemmatizer, Options, Origin, PredictError, Step, Task, Trace};
use crate::model::dropout::Dropout;
use crate::model::input::Input;
use crate::model::memory::Encoded;
use crate::model::tagger::{Tagging, neighbours};
use crate::model::tensors::Table;
use crate::model::vocabulary::likeliest;

/// How far behind the best a hypothesis may fall in the default model's search, in nats.
const MARGIN: f32 = 3.5;
/// The same for the papers' model, and when alternatives are wanted. It drops only the hopeless.
const WIDE_MARGIN: f32 = 12.0;

/// A word's analysis, and the ballot that chose its lemma.
#[derive(Clone, Default)]
pub struct Verdict {
    pub analysis: Analysis,
    pub ballot: Ballot,
}

/// The encoded words of a batch.
struct Batch<'a> {
    lemmatizer: &'a Lemmatizer,
    options: &'a Options,
    encoded: Encoded,
    queries: Vec<Query<'a>>,
}

/// Analyses the words of the inputs, in order.
pub async fn analyze(
    lemmatizer: &Lemmatizer,
    inputs: &[Input<'_>],
    options: &Options,
) -> Result<Vec<Verdict>, PredictError> {
    let Lemmatizer {
        network,
        vocabulary,
        lexicon,
        config,
        ..
    } = lemmatizer;
    let (encoded, tagging) = network.encode(inputs, vocabulary, lexicon, &mut Dropout::default());
    let tags = match &tagging {
        Some(tagging) => read(softmax(tagging.tags.clone(), 1)).await?,
        None => Table::default(),
    };
    let forms = inputs
        .iter()
        .flat_map(|input| &input.forms[input.words.clone()]);
    let queries: Vec<Query> = forms
        .enumerate()
        .map(|(word, form)| Query::new(form, tags.row(word), lexicon, vocabulary))
        .collect();
    let mut verdicts = vec![Verdict::default(); queries.len()];
    verdicts
        .iter_mut()
        .zip(&queries)
        .for_each(|(verdict, query)| verdict.analysis.known = query.is_known());

    let batch = Batch {
        lemmatizer,
        options,
        encoded,
        queries,
    };
    match tagging {
        Some(tagging) => {
            batch
                .name_tags(tagging, &tags, inputs, &mut verdicts)
                .await?
        }
        None if config.has(Task::Pos) => batch.spell_tags(&mut verdicts).await?,
        None => {}
    }
    if config.has(Task::Autoencode) && (options.autoencode || options.attention) {
        batch.autoencode(&mut verdicts).await?;
    }
    if config.has(Task::Lemma) {
        batch.lemmatize(&mut verdicts).await?;
    }
    verdicts
        .iter_mut()
        .for_each(|verdict| verdict.analysis.traces.sort_by_key(|trace| trace.task));
    Ok(verdicts)
}

/// Reads probabilities back. A broken GPU driver gives zeros or NaN, and no error.
async fn read(probabilities: burn::tensor::Tensor<2>) -> Result<Table, PredictError> {
    let table = Table::read(probabilities).await?;
    if (table.row(0).iter().sum::<f32>() - 1.0).abs() < 0.01 {
        Ok(table)
    } else {
        Err(PredictError::Nonsense)
    }
}

impl Batch<'_> {
    /// Runs a task's decoder on some words. Each gets its outputs, the decoder's favourite first.
    async fn search(
        &self,
        task: Task,
        words: &[usize],
        goals: &[Goal],
        width: usize,
        margin: f32,
    ) -> Result<Vec<Vec<Output>>, PredictError> {
        let Lemmatizer {
            network,
            vocabulary,
            ..
        } = self.lemmatizer;
        let Some(decoder) = network.decoder(task).filter(|_| !words.is_empty()) else {
            return Ok(Vec::new());
        };
        let search = Search {
            decoder,
            alphabet: &vocabulary.alphabet,
            frame: network.frame(task),
            width,
            margin,
            trace: self.options.attention,
        };
        let mut outputs = search.run(self.encoded.memory(words), goals).await?;
        if network.reads_windows() {
            outputs.iter_mut().for_each(|outputs| {
                outputs.sort_by(|left, right| right.per_symbol().total_cmp(&left.per_symbol()))
            });
        }
        if outputs.iter().any(|outputs| {
            outputs
                .first()
                .is_none_or(|output| output.log_probability.is_nan())
        }) {
            return Err(PredictError::Nonsense);
        }
        Ok(outputs)
    }

    fn labels(&self, word: usize) -> impl Iterator<Item = String> {
        self.encoded
            .source(word)
            .pieces
            .iter()
            .map(|piece| piece.label())
    }

    fn trace(&self, task: Task, word: usize, output: &Output) -> Option<Trace> {
        self.options.attention.then(|| Trace {
            task,
            output: output.text.clone(),
            source: self.labels(word).collect(),
            steps: output.steps.clone(),
        })
    }

    /// The default model's tags and features.
    async fn name_tags(
        &self,
        tagging: Tagging,
        tags: &Table,
        inputs: &[Input<'_>],
        verdicts: &mut [Verdict],
    ) -> Result<(), PredictError> {
        let vocabulary = &self.lemmatizer.vocabulary;
        let features = match tagging.features {
            Some(features) => Some(Table::read(sigmoid(features)).await?),
            None => None,
        };
        let attention = if self.options.attention {
            Some(read(tagging.attention).await?)
        } else {
            None
        };
        let places = inputs
            .iter()
            .flat_map(|input| input.words.clone().map(move |place| (input, place)));
        for (word, (Verdict { analysis, .. }, (input, place))) in
            verdicts.iter_mut().zip(places).enumerate()
        {
            let tag = likeliest(tags.row(word));
            let name = &vocabulary.tags[tag];
            analysis.upos = Some(name.clone());
            analysis.feats = features
                .as_ref()
                .map(|features| vocabulary.spell_features(features.row(word)));
            analysis.traces.extend(attention.as_ref().map(|attention| {
                let [before, after] =
                    neighbours(place, &input.words).map(|side| input.forms[side].iter().cloned());
                let source: Vec<String> = before.chain(self.labels(word)).chain(after).collect();
                let step = Step {
                    symbol: name.clone(),
                    probability: tags.row(word)[tag],
                    attention: attention.row(word)[..source.len()].to_vec(),
                };
                Trace {
                    task: Task::Pos,
                    output: name.clone(),
                    source,
                    steps: vec![step],
                }
            }));
        }
        Ok(())
    }

    /// The papers' tags. Only real tags are followed, so the decoder cannot misspell one.
    async fn spell_tags(&self, verdicts: &mut [Verdict]) -> Result<(), PredictError> {
        let words: Vec<usize> = (0..verdicts.len()).collect();
        let goals: Vec<Goal> = words
            .iter()
            .map(|_| Goal {
                max_length: 0,
                guides: self.lemmatizer.vocabulary.tags.clone(),
            })
            .collect();
        for (word, outputs) in self
            .search(Task::Pos, &words, &goals, 0, 0.0)
            .await?
            .into_iter()
            .enumerate()
        {
            verdicts[word].analysis.upos = Some(outputs[0].text.clone());
            verdicts[word]
                .analysis
                .traces
                .extend(self.trace(Task::Pos, word, &outputs[0]));
        }
        Ok(())
    }

    async fn autoencode(&self, verdicts: &mut [Verdict]) -> Result<(), PredictError> {
        let words: Vec<usize> = (0..verdicts.len()).collect();
        let goals: Vec<Goal> = self.queries.iter().map(Query::unguided_goal).collect();
        for (word, outputs) in self
            .search(
                Task::Autoencode,
                &words,
                &goals,
                self.lemmatizer.config.beam,
                self.margin(),
            )
            .await?
            .into_iter()
            .enumerate()
        {
            verdicts[word].analysis.autoencoding = Some(outputs[0].text.clone());
            verdicts[word]
                .analysis
                .traces
                .extend(self.trace(Task::Autoencode, word, &outputs[0]));
        }
        Ok(())
    }

    fn margin(&self) -> f32 {
        if self.lemmatizer.network.reads_windows() {
            WIDE_MARGIN
        } else {
            MARGIN
        }
    }

    async fn lemmatize(&self, verdicts: &mut [Verdict]) -> Result<(), PredictError> {
        let is_guided = !self.lemmatizer.network.reads_windows();
        for (verdict, query) in verdicts.iter_mut().zip(&self.queries) {
            if let Some(ballot) = is_guided.then(|| query.settled()).flatten() {
                self.elect(verdict, ballot, Origin::Lexicon);
            } else if is_own_lemma(query.form) {
                self.copy(verdict, query);
            }
        }

        let wants_decoder =
            |word: &usize| verdicts[*word].analysis.lemma.is_none() || self.options.attention;
        let words: Vec<usize> = (0..verdicts.len()).filter(wants_decoder).collect();
        let goal = |&word: &usize| {
            if is_guided {
                self.queries[word].goal()
            } else {
                self.queries[word].unguided_goal()
            }
        };
        let goals: Vec<Goal> = words.iter().map(goal).collect();
        for (&word, outputs) in words.iter().zip(
            self.search(
                Task::Lemma,
                &words,
                &goals,
                self.lemmatizer.config.beam,
                self.margin(),
            )
            .await?,
        ) {
            self.choose(word, outputs, &mut verdicts[word]);
        }

        if self.options.alternatives > 0 {
            // A search of its own, so that asking for alternatives cannot change the lemma.
            let words: Vec<usize> = (0..verdicts.len())
                .filter(|&word| !is_own_lemma(self.queries[word].form))
                .collect();
            let goals: Vec<Goal> = words.iter().map(goal).collect();
            let width = self
                .lemmatizer
                .config
                .beam
                .max(self.options.alternatives.min(31) + 1);
            for (&word, outputs) in words.iter().zip(
                self.search(Task::Lemma, &words, &goals, width, WIDE_MARGIN)
                    .await?,
            ) {
                self.offer_alternatives(word, outputs, &mut verdicts[word].analysis);
            }
        }

        for (Verdict { analysis, .. }, query) in verdicts.iter_mut().zip(&self.queries) {
            if let Some(lemma) =
                self.lemmatizer
                    .overrides
                    .find(query.form, &query.folded, analysis.upos.as_deref())
            {
                (analysis.lemma, analysis.confidence, analysis.origin) =
                    (Some(lemma.into()), 1.0, Origin::Override);
                analysis.alternatives.clear();
            }
        }
        Ok(())
    }

    /// Gives the word the ballot's likeliest candidate, and returns which that is.
    fn elect(&self, verdict: &mut Verdict, ballot: Ballot, origin: Origin) -> usize {
        let probabilities = self.lemmatizer.ranker.probabilities(&ballot);
        // The papers' model has made its choice, and the ranker only adds the confidence.
        let winner = if self.lemmatizer.network.reads_windows() {
            0
        } else {
            likeliest(&probabilities[..ballot.candidates.len()])
        };
        let analysis = &mut verdict.analysis;
        (analysis.lemma, analysis.confidence, analysis.origin) = (
            Some(ballot.candidates[winner].0.clone()),
            probabilities[winner],
            origin,
        );
        verdict.ballot = ballot;
        winner
    }

    fn copy(&self, verdict: &mut Verdict, query: &Query) {
        self.elect(
            verdict,
            Ballot::single(
                query.form,
                [(Cue::Copy, f32::from(is_own_lemma(query.form)))],
            ),
            Origin::Copy,
        );
    }

    /// Settles a word that has no lemma yet from the decoder's outputs, and records the trace.
    fn choose(&self, word: usize, mut outputs: Vec<Output>, verdict: &mut Verdict) {
        let query = &self.queries[word];
        let mut trace = self.trace(Task::Lemma, word, &outputs[0]);
        if verdict.analysis.lemma.is_none() {
            outputs.retain(|output| query.is_plausible(&output.text));
            if outputs.is_empty() {
                self.copy(verdict, query);
            } else {
                let winner = self.elect(verdict, query.ballot(&outputs), Origin::Decoder);
                trace = self.trace(Task::Lemma, word, &outputs[winner]);
            }
        }
        verdict.analysis.traces.extend(trace);
    }

    /// Shares the probability that the lemma is wrong among the other outputs and "none of these".
    fn offer_alternatives(&self, word: usize, mut outputs: Vec<Output>, analysis: &mut Analysis) {
        let query = &self.queries[word];
        outputs.retain(|output| query.is_plausible(&output.text));
        let mut ballot = query.ballot(&outputs);
        ballot.candidates.retain(|(lemma, _)| {
            analysis
                .lemma
                .as_ref()
                .is_none_or(|chosen| !chosen.nfc().eq(lemma.chars()))
        });
        let shares = self.lemmatizer.ranker.probabilities(&ballot);
        let alternatives = ballot.candidates.into_iter().zip(shares);
        analysis.alternatives = alternatives
            .map(|((lemma, _), share)| Alternative {
                lemma,
                confidence: share * (1.0 - analysis.confidence),
            })
            .collect();
        analysis
            .alternatives
            .sort_by(|left, right| right.confidence.total_cmp(&left.confidence));
        analysis.alternatives.truncate(self.options.alternatives);
    }
}
