//! The forward and backward pass of one step.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor};
use rand::RngExt;
use rayon::prelude::*;

use super::Trainer;
use super::lessons::{Excerpt, deal, length};
use super::loss::Pass;
use super::trainer::STEP;
use crate::model::dropout::{Dropout, Rates};
use crate::model::kernels::{backward, gather_gradients};
use crate::model::weights::Weights;
use crate::predict::Task;
use crate::random::generator;

impl Trainer {
    /// The loss and its gradient, from shards that run side by side and are summed in order.
    pub(super) fn gradients(&self, batch: &[Excerpt]) -> (Tensor<1>, Weights) {
        let Self { recipe, model, .. } = self;
        let random = |shard: usize, purpose: u64| {
            generator(&[
                recipe.seed,
                STEP,
                self.progress.epochs as u64,
                self.losses.len() as u64,
                shard as u64,
                purpose,
            ])
        };
        let is_pretraining = self.progress.epochs < recipe.pretrain;
        let tasks = match is_pretraining {
            true => vec![(Task::Lemma, 1.0)],
            false => {
                let epochs = self.epochs_done() as f32 - recipe.pretrain as f32;
                recipe
                    .schedule
                    .draw(&recipe.model.tasks, epochs, &mut random(0, 0))
            }
        };
        // A step in which the schedule has left out the lemma is there for the auto-encoder.
        let may_rest =
            model.network.editor().is_some() && tasks.iter().any(|&(task, _)| task == Task::Lemma);
        let mut turns = random(0, 4);
        let resting: Vec<Task> = ([Task::Lemma, Task::Autoencode]
            .into_iter()
            .zip(recipe.decoder_steps))
        .filter_map(|(task, share)| (may_rest && turns.random::<f32>() >= share).then_some(task))
        .collect();
        let rates = Rates {
            units: recipe.dropout,
            bayesian: recipe.bayesian_dropout,
            characters: recipe.augmentation.characters,
            words: recipe.augmentation.words,
        };
        let shard_gradients = |(shard, excerpts): (usize, Vec<Excerpt>)| {
            let leaves: Weights = self
                .weights
                .iter()
                .map(|(name, weight)| (name.clone(), weight.clone().autodiff().require_grad()))
                .collect();
            let weights =
                (leaves.iter()).map(|(name, leaf)| (name.clone(), gather_gradients(leaf.clone())));
            let mut variations = random(shard, 1);
            let vary = |excerpt: &Excerpt| {
                let lesson = self.course.lessons[excerpt.lesson].clone();
                let lesson = if is_pretraining {
                    lesson.copying()
                } else {
                    lesson
                };
                (
                    self.augmenter.vary(lesson, &mut variations),
                    excerpt.words.clone(),
                )
            };
            let mut pass = Pass {
                model,
                network: &self.network(weights.collect()),
                dropout: Dropout::new(rates, random(shard, 2)),
                sampler: Some(random(shard, 3)),
                resting: &resting,
            };
            let loss = pass.loss(&excerpts.iter().map(vary).collect::<Vec<_>>(), &tasks)?
                * (length(&excerpts) as f32 / length(batch) as f32);
            let mut gradients = backward(&loss);
            let gradients: Weights = leaves
                .into_iter()
                .filter_map(|(name, leaf)| Some((name, leaf.grad_remove(&mut gradients)?)))
                .collect();
            Some((loss.without_autodiff(), gradients))
        };
        let shards: Vec<_> = match self.device == Device::flex() {
            true => deal(batch.to_vec(), recipe.shard)
                .into_par_iter()
                .enumerate()
                .map(shard_gradients)
                .collect(),
            // A GPU is parallel within a kernel, and shards would only multiply the launches.
            false => vec![shard_gradients((0, batch.to_vec()))],
        };
        let (mut loss, mut terms) = (
            Tensor::zeros([1], &self.device),
            BTreeMap::<_, Vec<_>>::new(),
        );
        for (own_loss, gradients) in shards.into_iter().flatten() {
            loss = loss + own_loss;
            for (name, gradient) in gradients {
                terms.entry(name).or_default().push(gradient);
            }
        }
        let sums = (terms.into_par_iter())
            .filter_map(|(name, terms)| Some((name, terms.into_iter().reduce(Tensor::add)?)));
        (loss, sums.collect())
    }
}
