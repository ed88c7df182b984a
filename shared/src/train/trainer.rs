//! The training loop.

use burn::tensor::{Device, Tensor};
use serde::{Deserialize, Serialize};

use super::augment::Augmenter;
use super::data::words;
use super::lessons::{Course, Excerpt};
use super::normalization::{effective, gains};
use super::optimizer::Optimizer;
use super::{Corpus, Criterion, Recipe, TrainError};
use crate::bundle::Info;
use crate::corpus::{Protocol, Sentence, Word};
use crate::evaluate::{Accuracy, as_read};
use crate::lexicon::{self, Lexicon};
use crate::model::EncoderConfig;
use crate::model::network::Network;
use crate::model::tensors::Table;
use crate::model::weights::{Initialization, Store, Weights};
use crate::predict::{Lemmatizer, PredictError, Task};
use crate::random::generator;
use crate::tokenize::Tokenizer;

/// How an epoch went.
#[derive(Clone, Debug, Default)]
pub struct EpochReport {
    /// Its number, from 1.
    pub epoch: usize,
    /// The mean training loss.
    pub loss: f32,
    /// The loss on dev, if this epoch checked it.
    pub dev_loss: Option<f32>,
    /// The accuracy on dev, if this epoch checked it.
    pub dev_accuracy: Option<Accuracy>,
}

/// How far a run has come, between two epochs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    pub epochs: usize,
    /// The highest score on dev, and its epoch.
    pub best: Option<(f64, usize)>,
    pub checks_since_best: usize,
}

/// A training run. Call [`step`](Self::step) until [`is_finished`](Self::is_finished), and then
/// [`finish`](Self::finish).
pub struct Trainer {
    pub(super) recipe: Recipe,
    pub(super) device: Device,
    /// What the optimizer moves.
    pub(super) weights: Weights,
    /// It catches up with the weights when dev needs it.
    pub(super) model: Lemmatizer,
    pub(super) optimizer: Optimizer,
    pub(super) progress: Progress,
    pub(super) best_weights: Weights,
    pub(super) course: Course,
    pub(super) dev: Vec<Sentence>,
    /// The lexicon with the held-out words in it, for the finished model.
    whole_lexicon: Option<Lexicon>,
    pub(super) augmenter: Augmenter,
    /// The batches of the current epoch, and the loss of each that is done.
    batches: Vec<Vec<Excerpt>>,
    pub(super) losses: Vec<Tensor<1>>,
}

/// Keys that keep the uses of one seed apart.
const WEIGHTS: u64 = 0;
const ORDER: u64 = 1;
pub(super) const STEP: u64 = 2;

impl Trainer {
    /// Prepares a run. `info` gives the model's preset, protocol, language and credit. A task
    /// that the corpus has no annotation for is left out.
    pub fn new(
        mut recipe: Recipe,
        mut info: Info,
        mut corpus: Corpus,
        device: &Device,
    ) -> Result<Self, TrainError> {
        recipe.validate().map_err(TrainError::Recipe)?;
        let tokenizer = Tokenizer::learn(&corpus.train);
        // The rest of a half-done sheet must not be held out as dev, or count as common forms.
        corpus
            .train
            .retain(|sentence| sentence.words.iter().any(Word::is_annotated));
        let window = match &recipe.model.encoder {
            EncoderConfig::Window(window) => Some(window),
            EncoderConfig::Sentence(_) => None,
        };
        let reads_windows = window.is_some();
        if reads_windows && info.protocol != Protocol::Ud {
            corpus.train = info.protocol.filter(&corpus.train);
        }
        let vocabulary = corpus.vocabulary(window)?;
        let (mut train, dev) = corpus.split();

        let has_lemmas = words(&train)
            .chain(&corpus.word_list)
            .any(|word| word.lemma.is_some());
        recipe.model.words_alone |= corpus
            .train
            .iter()
            .all(|sentence| sentence.words.len() <= 1);
        if recipe.model.words_alone {
            train = words(&train)
                .map(|word| Sentence::from_words(vec![word.clone()]))
                .collect();
        }
        let tasks = &mut recipe.model.tasks;
        tasks.sort_unstable();
        tasks.dedup();
        tasks.retain(|&task| {
            (task != Task::Lemma || has_lemmas)
                && (task != Task::Pos || !vocabulary.tags.is_empty())
        });
        info.training_words = words(&corpus.train)
            .filter(|word| info.protocol.keeps(word) && word.is_annotated())
            .count();
        if tasks.is_empty() || info.training_words == 0 {
            return Err(TrainError::NothingToLearn);
        }

        let mut weights = Weights::new();
        let initialization = if reads_windows {
            Initialization::Nematus
        } else {
            Initialization::Scaled
        };
        let mut store = Store::New {
            weights: &mut weights,
            initialization,
            random: generator(&[recipe.seed, WEIGHTS]),
            device,
        };
        Network::new(&mut store, &recipe.model, &vocabulary).expect("a new store has every weight");
        if recipe.weight_normalization {
            weights.extend(gains(&weights, &recipe.model));
        }
        let lexicon_of = |sentences| {
            Lexicon::new(
                lexicon::count(words(sentences), &corpus.word_list),
                &vocabulary,
            )
        };
        let (lexicon, whole_lexicon) = (
            lexicon_of(&train),
            corpus.dev.is_none().then(|| lexicon_of(&corpus.train)),
        );
        let model = Lemmatizer::new(
            info,
            recipe.model.clone(),
            vocabulary,
            lexicon,
            tokenizer,
            effective(weights.clone(), &recipe.model),
        )
        .expect("the weights were made for this network");

        let course = Course::new(&train, &corpus.word_list, &model);
        if course.excerpts().is_empty() {
            return Err(TrainError::NothingToLearn);
        }
        Ok(Self {
            augmenter: Augmenter::new(
                recipe.augmentation.clone(),
                model.vocabulary.spelling.casing,
                &course.lessons,
            ),
            optimizer: Optimizer::default(),
            dev: as_read(&model, &dev, model.info.protocol).into_owned(),
            device: device.clone(),
            progress: Progress::default(),
            best_weights: Weights::new(),
            batches: Vec::new(),
            losses: Vec::new(),
            recipe,
            weights,
            model,
            course,
            whole_lexicon,
        })
    }

    /// The model as it stood at the last check on dev.
    pub fn model(&self) -> &Lemmatizer {
        &self.model
    }

    /// The model as it stands now. Looking does not change the run.
    pub fn current_model(&mut self) -> &Lemmatizer {
        self.update_model();
        &self.model
    }

    /// The loss of the last step, unless that ended an epoch.
    pub async fn last_loss(&self) -> Result<Option<f32>, PredictError> {
        match self.losses.last() {
            Some(loss) => read_sum(vec![loss.clone()]).await.map(Some),
            None => Ok(None),
        }
    }

    /// The number of passes over the data so far, in part too.
    pub(super) fn epochs_done(&self) -> f64 {
        self.progress.epochs as f64 + self.losses.len() as f64 / self.batches.len().max(1) as f64
    }

    /// The number of annotated words in dev.
    pub fn dev_words(&self) -> usize {
        words(&self.dev).filter(|word| word.is_annotated()).count()
    }

    /// The share of the epochs that is done. Early stopping ends a run before it reaches 1.
    pub fn fraction_done(&self) -> f64 {
        self.epochs_done() / self.recipe.epochs as f64
    }

    /// Whether the epochs or the patience have run out.
    pub fn is_finished(&self) -> bool {
        self.progress.epochs >= self.recipe.epochs
            || (self.recipe.patience > 0 && self.progress.checks_since_best >= self.recipe.patience)
    }

    /// Learns from one batch. After an epoch's last, it checks dev if that is due, and reports.
    pub async fn step(&mut self) -> Result<Option<EpochReport>, TrainError> {
        if self.batches.is_empty() {
            self.batches = self.course.epoch(
                &self.recipe,
                &mut generator(&[self.recipe.seed, ORDER, self.progress.epochs as u64]),
            );
        }
        let (loss, gradients) = self.gradients(&self.batches[self.losses.len()]);
        let rate = self.recipe.rate_at(self.fraction_done());
        self.optimizer
            .step(&mut self.weights, gradients, &self.recipe, rate);
        self.losses.push(loss);
        if self.losses.len() < self.batches.len() {
            Ok(None)
        } else {
            self.end_epoch().await.map(Some)
        }
    }

    fn update_model(&mut self) {
        self.model.weights = effective(self.weights.clone(), &self.model.config);
        self.model.refresh();
    }

    pub(super) fn network(&self, weights: Weights) -> Network {
        Network::new(
            &mut Store::Existing(&effective(weights, &self.model.config)),
            &self.model.config,
            &self.model.vocabulary,
        )
        .expect("training keeps the shapes of the weights")
    }

    async fn end_epoch(&mut self) -> Result<EpochReport, TrainError> {
        self.batches.clear();
        self.progress.epochs += 1;
        let epoch = self.progress.epochs;
        let steps = self.losses.len() as f32;
        let loss = read_sum(std::mem::take(&mut self.losses)).await? / steps;
        if !loss.is_finite() {
            return Err(TrainError::Diverged(epoch));
        }
        let mut report = EpochReport {
            epoch,
            loss,
            ..EpochReport::default()
        };
        // Without patience nothing depends on the last check, and `finish` scores dev anyway.
        let is_due = if epoch == self.recipe.epochs {
            self.recipe.patience > 0
        } else {
            epoch >= self.recipe.pretrain + self.recipe.burn_in.max(1)
                && epoch.is_multiple_of(self.recipe.check_every)
        };
        if !is_due || self.dev.is_empty() {
            return Ok(report);
        }
        self.update_model();
        match self.recipe.criterion {
            Criterion::Loss => report.dev_loss = self.dev_loss().await?,
            Criterion::Accuracy => report.dev_accuracy = Some(self.dev_accuracy().await?),
        }
        let score = report.dev_loss.map(|loss| -f64::from(loss)).or(report
            .dev_accuracy
            .and_then(|accuracy| accuracy.lemma.or(accuracy.upos)));
        if let Some(score) = score.filter(|_| self.recipe.patience > 0) {
            self.progress.checks_since_best += 1;
            if self.progress.best.is_none_or(|(best, _)| score > best) {
                (self.progress.best, self.progress.checks_since_best) = (Some((score, epoch)), 0);
                self.best_weights = self.weights.clone();
            }
        }
        Ok(report)
    }

    /// Takes the best weights, calibrates the confidence on dev and scores it.
    pub async fn finish(mut self) -> Result<Lemmatizer, TrainError> {
        self.model.info.epochs = self.progress.epochs;
        if let Some((_, epoch)) = self.progress.best {
            (self.weights, self.model.info.epochs) =
                (std::mem::take(&mut self.best_weights), epoch);
        }
        self.update_model();
        if !self.dev.is_empty() {
            self.model.calibrate(&self.dev).await?;
            self.model.info.dev = Some(self.dev_accuracy().await?);
        }
        if let Some(lexicon) = self.whole_lexicon {
            self.model.lexicon = lexicon;
            self.model.refresh();
        }
        Ok(self.model)
    }
}

/// Adds on the host, because burn's sum on a GPU has no fixed order.
pub(super) async fn read_sum(scalars: Vec<Tensor<1>>) -> Result<f32, PredictError> {
    let scalars = Table::read(Tensor::cat(scalars, 0).unsqueeze()).await?;
    Ok(scalars.values.iter().sum())
}
