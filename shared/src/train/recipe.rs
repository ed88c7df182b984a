//! Every setting of a training run.

use serde::{Deserialize, Serialize};

use super::Schedule;
use crate::model::{EncoderConfig, ModelConfig, Preset};
use crate::predict::Task;

/// How to train, and what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Decides the initial weights, the order of the data and every mask.
    pub seed: u64,
    /// The most passes over the data.
    pub epochs: usize,
    /// The number of words in a step.
    pub batch: usize,
    /// About how many of them one thread takes. The model depends on this, and never on the
    /// number of threads.
    pub shard: usize,
    /// How the tasks share the steps.
    pub schedule: Schedule,
    /// In a model with an editor, the share of the steps in which the lemma decoder learns, and
    /// the auto-encoder. They cost more than all the rest.
    pub decoder_steps: [f32; 2],
    /// In this many of the first epochs, the lemma decoder learns to spell each form again.
    pub pretrain: usize,
    /// How a gradient moves the weights.
    pub optimizer: Rule,
    /// Whether each unit's weights are learned as a direction and a gain.
    pub weight_normalization: bool,
    /// The learning rate, at its peak.
    pub learning_rate: f64,
    /// The share of the run in which the rate rises from zero.
    pub warm_up: f64,
    /// The share of the run, at its end, in which the rate falls to zero.
    pub cool_down: f64,
    /// The decay of the optimizer's running squares: Adam's β₂, or Adadelta's ρ.
    pub beta2: f32,
    /// AdamW's decoupled weight decay.
    pub weight_decay: f32,
    /// The limit on the norm of the whole gradient.
    pub clip: f32,
    /// The share of units dropped.
    pub dropout: f32,
    /// Whether GRUs and attention get Bayesian dropout masks too.
    pub bayesian_dropout: bool,
    /// The epochs before dev can first be checked, besides those of pre-training.
    pub burn_in: usize,
    /// Dev is checked after this many epochs.
    pub check_every: usize,
    /// What the checks look at.
    pub criterion: Criterion,
    /// Training stops after this many checks without a new best, and keeps the best weights.
    /// With 0 it runs to the end and keeps the last.
    pub patience: usize,
    /// Variations on the data, for the sentence encoder.
    pub augmentation: Augmentation,
    /// The network.
    pub model: ModelConfig,
}

/// An optimizer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// AdamW (Loshchilov & Hutter 2019).
    Adam,
    /// Adadelta (Zeiler 2012), whose usual rate is 1.
    Adadelta,
}

/// What a check on dev measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Criterion {
    /// The loss of the lemma, or of the first task if there is no lemma.
    Loss,
    /// The accuracy of the lemma, or else of the tag.
    Accuracy,
}

/// The rates at which training data is varied.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Augmentation {
    /// The share of characters read as unknown.
    pub characters: f32,
    /// The share of common words read without their own embedding.
    pub words: f32,
    /// The share of rare words that get random letters in their stem.
    pub stems: f32,
    /// The share of sentences put in lowercase, Title Case or ALL CAPS.
    pub capitals: f32,
    /// The chance that a rare word is also shown alone, as a search query is.
    pub alone: f32,
}

impl Recipe {
    /// The settings of a preset, for a corpus of this many words.
    pub fn preset(preset: Preset, words: usize) -> Self {
        let mut model = ModelConfig::preset(preset);
        match preset {
            Preset::Thesis => Self {
                seed: 1,
                epochs: 1000,
                batch: 60,
                shard: 30,
                schedule: Schedule::Joint(0.5),
                decoder_steps: [1.0; 2],
                pretrain: 0,
                optimizer: Rule::Adam,
                weight_normalization: false,
                learning_rate: 1e-4,
                warm_up: 0.0,
                cool_down: 0.0,
                beta2: 0.999,
                weight_decay: 0.0,
                clip: 1.0,
                dropout: 0.2,
                bayesian_dropout: true,
                burn_in: 0,
                check_every: 10,
                criterion: Criterion::Loss,
                patience: 10,
                augmentation: Augmentation::default(),
                model,
            },
            Preset::Lematus => Self {
                optimizer: Rule::Adadelta,
                weight_normalization: true,
                learning_rate: 1.0,
                beta2: 0.95,
                burn_in: 10,
                check_every: 2,
                criterion: Criterion::Accuracy,
                model,
                ..Self::preset(Preset::Thesis, words)
            },
            Preset::Default => {
                // A larger corpus takes fewer passes in larger steps, needs fewer invented stems, and can
                // feed a second word layer.
                if let EncoderConfig::Sentence(sentence) = &mut model.encoder {
                    sentence.word_layers = if words < 30_000 { 1 } else { 2 };
                }
                let size = words.max(200) as f64 / 10_000.0;
                let epochs = (24.0 + 10.0 / size.sqrt()).round() as usize;
                let batch = (160.0 * size.powf(0.33)).round() as usize;
                // An even number of shards keeps two threads busy.
                let shards = if batch < 100 {
                    1
                } else {
                    2 * batch.div_ceil(400)
                };
                Self {
                    seed: 1,
                    epochs,
                    batch,
                    shard: batch.div_ceil(shards),
                    schedule: Schedule::Weighted([1.0, 0.1, 1.0]),
                    decoder_steps: [1.0, 0.5]
                        .map(|most| (most * (0.5 / size.powf(0.3)).clamp(0.5, 1.0)) as f32),
                    pretrain: 0,
                    optimizer: Rule::Adam,
                    weight_normalization: false,
                    learning_rate: 4e-3,
                    warm_up: 0.04,
                    cool_down: 0.7,
                    beta2: 0.98,
                    weight_decay: 0.15,
                    clip: 1.0,
                    dropout: 0.3,
                    bayesian_dropout: false,
                    burn_in: 0,
                    check_every: epochs.div_ceil(4),
                    criterion: Criterion::Accuracy,
                    patience: 0,
                    augmentation: Augmentation {
                        characters: 0.03,
                        words: 0.1,
                        stems: (0.5 * size.powf(-0.25)).min(0.5) as f32,
                        capitals: 0.03,
                        alone: 0.1,
                    },
                    model,
                }
            }
        }
    }

    /// The learning rate when this share of the run is done.
    pub(super) fn rate_at(&self, progress: f64) -> f64 {
        let ramp = |distance: f64, length: f64| {
            if length > 0.0 {
                (distance / length + 0.01).min(1.0)
            } else {
                1.0
            }
        };
        self.learning_rate * ramp(progress, self.warm_up).min(ramp(1.0 - progress, self.cool_down))
    }

    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), String> {
        let counts = [
            ("epochs", self.epochs),
            ("batch", self.batch),
            ("shard", self.shard),
            ("check_every", self.check_every),
        ];
        let Augmentation {
            characters,
            words,
            stems,
            capitals,
            alone,
        } = self.augmentation;
        let below_one = [
            ("dropout", self.dropout),
            ("beta2", self.beta2),
            ("characters", characters),
            ("weight_decay", self.weight_decay),
        ];
        let shares = [
            ("warm_up", self.warm_up as f32),
            ("cool_down", self.cool_down as f32),
            ("words", words),
            ("stems", stems),
            ("capitals", capitals),
            ("alone", alone),
            ("decoder_steps", self.decoder_steps[0]),
            ("decoder_steps", self.decoder_steps[1]),
        ];
        let positive = [
            ("learning_rate", self.learning_rate as f32),
            ("clip", self.clip),
        ];
        let mut faults = (counts
            .iter()
            .filter(|(_, count)| *count == 0)
            .map(|(name, _)| (name, "at least 1")))
        .chain(
            below_one
                .iter()
                .filter(|(_, value)| !(0.0..1.0).contains(value))
                .map(|(name, _)| (name, "at least 0 and below 1")),
        )
        .chain(
            shares
                .iter()
                .filter(|(_, value)| !(0.0..=1.0).contains(value))
                .map(|(name, _)| (name, "from 0 to 1")),
        )
        .chain(
            positive
                .iter()
                .filter(|(_, value)| !(value.is_finite() && *value > 0.0))
                .map(|(name, _)| (name, "above 0")),
        );
        match faults.next() {
            Some((name, range)) => Err(format!("`{name}` must be {range}")),
            None if self.pretrain >= self.epochs => {
                Err("`pretrain` must be below `epochs`, which includes it".into())
            }
            None if self.pretrain > 0 && !self.model.has(Task::Lemma) => {
                Err("`pretrain` needs the lemma among the tasks".into())
            }
            None => self.model.validate(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_warms_up_holds_and_cools_down() {
        let recipe = Recipe {
            learning_rate: 1.0,
            warm_up: 0.1,
            cool_down: 0.5,
            ..Recipe::preset(Preset::Default, 1000)
        };
        let rates =
            [0.0, 0.05, 0.3, 0.75, 1.0].map(|progress| (recipe.rate_at(progress) * 100.0).round());
        assert_eq!(rates, [1.0, 51.0, 100.0, 51.0, 1.0]);
        assert_eq!(Recipe::preset(Preset::Thesis, 1000).rate_at(0.0), 1e-4);
    }
}
