//! The analysis of one batch of words, head by head.

use super::beam::{Goal, Output, Search, read_with_more};
use super::query::Query;
use super::ranker::Ballot;
use super::{Analysis, Lemmatizer, Options, PredictError, Task, Trace};
use crate::model::dropout::Dropout;
use crate::model::input::Input;
use crate::model::memory::Encoded;
use crate::model::tensors::Table;

/// How far behind the best a hypothesis may fall in the default model's search, in nats.
const MARGIN: f32 = 3.5;
/// The same for the papers' model, and when alternatives are wanted. It drops only the hopeless.
pub const WIDE_MARGIN: f32 = 12.0;

/// A word's analysis, and the ballot that chose its lemma.
#[derive(Clone, Default)]
pub struct Verdict {
    pub analysis: Analysis,
    pub ballot: Ballot,
    /// The ballot on the editor's lemmas, if it was not sure of any.
    pub draft: Option<Ballot>,
}

/// The encoded words of a batch.
pub struct Batch<'a> {
    pub lemmatizer: &'a Lemmatizer,
    pub options: &'a Options,
    pub encoded: Encoded,
    pub queries: Vec<Query<'a>>,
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
    let cache = lemmatizer.cache.as_ref();
    let (encoded, tagging) =
        network.encode(inputs, vocabulary, lexicon, &mut Dropout::default(), cache);
    let tags = tagging.as_ref().map_or(0, |_| vocabulary.tags.len());
    let beliefs = match &tagging {
        Some(tagging) => read_with_more(tagging.beliefs.clone(), tags).await?,
        None => Table::default(),
    };
    let forms = inputs
        .iter()
        .flat_map(|input| &input.forms[input.words.clone()]);
    let queries: Vec<Query> = forms
        .enumerate()
        .map(|(word, form)| Query::new(form, &beliefs.row(word)[..tags], lexicon, vocabulary))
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
                .name_tags(tagging, &beliefs, inputs, &mut verdicts)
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

impl Batch<'_> {
    /// Runs a task's decoder on some words. Each gets its outputs, the decoder's favourite first.
    pub async fn search(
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
        if outputs.iter().any(Vec::is_empty) {
            return Err(PredictError::Nonsense);
        }
        Ok(outputs)
    }

    pub fn labels(&self, word: usize) -> impl Iterator<Item = String> {
        self.encoded
            .source(word)
            .pieces
            .iter()
            .map(|piece| piece.label())
    }

    pub fn trace(&self, task: Task, word: usize, output: &Output) -> Option<Trace> {
        self.options.attention.then(|| Trace {
            task,
            output: output.text.clone(),
            source: self.labels(word).collect(),
            steps: output.steps.clone(),
        })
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

    pub fn margin(&self) -> f32 {
        if self.lemmatizer.network.reads_windows() {
            WIDE_MARGIN
        } else {
            MARGIN
        }
    }
}
