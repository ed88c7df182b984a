//! The model that users hold.

use burn::tensor::{Device, ExecutionError};

use super::batch::{self, Verdict};
use super::overrides::Overrides;
use super::ranker::Ranker;
use super::{Analysis, Options};
use crate::bundle::{FORMAT_VERSION, Info};
use crate::corpus::Word;
use crate::lexicon::Lexicon;
use crate::model::cache::FormCache;
use crate::model::input::Input;
use crate::model::network::Network;
use crate::model::vocabulary::Vocabulary;
use crate::model::weights::{MissingWeight, Store, Weights};
use crate::model::{MAX_SENTENCE, ModelConfig};
use crate::tokenize::Tokenizer;

/// The most words in a batch of the sentence encoder. On the CPU, a larger one spends its time on
/// fresh memory.
const CPU_BATCH: usize = 768;
/// The same on a GPU.
const GPU_BATCH: usize = 2048;
/// The same for the window encoder, which keeps about 45 annotations for each word.
const WINDOW_BATCH: usize = 64;

/// The device failed.
#[derive(Debug, thiserror::Error)]
pub enum PredictError {
    /// It reported an error.
    #[error("the device failed: {0}")]
    Device(#[from] ExecutionError),
    /// It reported none, but its results are not probabilities.
    #[error("the device returned numbers that are not probabilities")]
    Nonsense,
}

/// A trained model on a device.
pub struct Lemmatizer {
    pub(crate) info: Info,
    pub(crate) config: ModelConfig,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) lexicon: Lexicon,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) ranker: Ranker,
    /// The ranker of the editor's lemmas.
    pub(crate) edit_ranker: Ranker,
    pub(crate) format: u32,
    pub(crate) weights: Weights,
    pub(crate) network: Network,
    /// On the CPU only: a GPU is quicker to read a form again than to be sent it.
    pub(super) cache: Option<FormCache>,
    pub(super) overrides: Overrides,
}

impl Lemmatizer {
    pub(crate) fn new(
        info: Info,
        config: ModelConfig,
        vocabulary: Vocabulary,
        lexicon: Lexicon,
        tokenizer: Tokenizer,
        weights: Weights,
    ) -> Result<Self, MissingWeight> {
        let network = Network::new(&mut Store::Existing(&weights), &config, &vocabulary)?;
        let is_on_cpu = weights
            .values()
            .all(|weight| weight.device() == Device::flex());
        Ok(Self {
            ranker: Ranker::prior(info.training_words),
            edit_ranker: Ranker::prior(info.training_words),
            format: FORMAT_VERSION,
            cache: is_on_cpu.then(FormCache::default),
            info,
            config,
            vocabulary,
            lexicon,
            tokenizer,
            weights,
            network,

            overrides: Overrides::default(),
        })
    }

    /// Makes predictions follow a change of the weights or the lexicon.
    #[cfg(feature = "train")]
    pub(crate) fn refresh(&mut self) {
        let store = &mut Store::Existing(&self.weights);
        self.network = Network::new(store, &self.config, &self.vocabulary)
            .expect("training keeps the shapes of the weights");
        self.cache = self.cache.take().map(|_| FormCache::default());
    }

    /// Analyses each word of each sentence. A sentence's result does not depend on the others.
    ///
    /// The work is batched, and done on the calling thread; a few thousand words a call is the
    /// most efficient. On the CPU the future is ready when first polled.
    pub async fn analyze(
        &self,
        sentences: &[Vec<&str>],
        options: &Options,
    ) -> Result<Vec<Vec<Analysis>>, PredictError> {
        let mut analyses = Vec::new();
        self.examine(sentences, options, |verdict| {
            analyses.push(verdict.analysis)
        })
        .await?;
        let mut analyses = analyses.into_iter();
        Ok(sentences
            .iter()
            .map(|forms| analyses.by_ref().take(forms.len()).collect())
            .collect())
    }

    /// Hands over the verdict on each word, in order.
    pub(crate) async fn examine(
        &self,
        sentences: &[Vec<&str>],
        options: &Options,
        mut receive: impl FnMut(Verdict),
    ) -> Result<(), PredictError> {
        let sentences: Vec<_> = sentences
            .iter()
            .map(|forms| self.normalize(forms))
            .collect();
        let limit = self.batch_size();
        let mut inputs = sentences
            .iter()
            .flat_map(|forms| self.inputs(forms))
            .peekable();
        while inputs.peek().is_some() {
            let mut words = 0;
            let mut fits = |input: &Input| {
                words += input.words.len();
                words <= limit
            };
            let inputs: Vec<Input> = std::iter::from_fn(|| inputs.next_if(&mut fits)).collect();
            batch::analyze(self, &inputs, options)
                .await?
                .into_iter()
                .for_each(&mut receive);
        }
        Ok(())
    }

    pub(super) fn normalize(&self, forms: &[&str]) -> Vec<String> {
        let spelling = &self.vocabulary.spelling;
        forms.iter().map(|form| spelling.normalize(form)).collect()
    }

    fn batch_size(&self) -> usize {
        if self.network.reads_windows() {
            WINDOW_BATCH
        } else if self.cache.is_some() {
            CPU_BATCH
        } else {
            GPU_BATCH
        }
    }

    /// The parts in which the encoder reads a sentence.
    pub(super) fn inputs<'a>(
        &self,
        forms: &'a [String],
    ) -> impl Iterator<Item = Input<'a>> + use<'a> {
        let part = self.batch_size().min(MAX_SENTENCE);
        let longest = if self.config.words_alone {
            1
        } else {
            usize::MAX
        };
        forms.chunks(longest).flat_map(move |forms| {
            (0..forms.len()).step_by(part).map(move |first| Input {
                forms,
                words: first..forms.len().min(first + part),
                own_tags: None,
            })
        })
    }

    /// Replaces the user's corrections. Each gives a form its lemma; one with a tag applies where
    /// that tag is predicted, or where the model was only guessing.
    /// They are not saved with the model.
    pub fn set_overrides(&mut self, overrides: &[Word]) {
        self.overrides = Overrides::new(overrides, &self.vocabulary);
    }

    /// A word in the spelling that the model reads, and in its language's small letters. Two
    /// words that give the same are the same to a search.
    pub fn fold(&self, word: &str) -> String {
        let spelling = &self.vocabulary.spelling;
        spelling.casing.fold(&spelling.normalize(word))
    }

    /// Where the model comes from.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// The shape of its network.
    pub fn config(&self) -> &ModelConfig {
        &self.config
    }

    /// The version of the file format that it was read from. It is saved in the newest.
    pub fn format_version(&self) -> u32 {
        self.format
    }

    /// The number of weights in its network.
    pub fn parameter_count(&self) -> usize {
        self.weights
            .values()
            .map(|weight| weight.shape().num_elements())
            .sum()
    }

    /// The tags of its training data.
    pub fn tags(&self) -> &[String] {
        &self.vocabulary.tags
    }

    /// The number of symbols that it reads and writes, markers included.
    pub fn alphabet_size(&self) -> usize {
        self.vocabulary.alphabet.size()
    }

    /// The words that it was trained on.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// Splits raw text as its training corpus was split.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.tokenizer
    }
}
