//! The uses of dev: checks during training, and calibration after it.

use burn::tensor::Tensor;
use rayon::prelude::*;

use super::Trainer;
use super::data::words;
use super::lessons::{Course, deal, length};
use super::loss::Pass;
use super::trainer::read_sum;
use crate::corpus::Sentence;
use crate::evaluate::{Accuracy, evaluate_with};
use crate::model::dropout::Dropout;
use crate::predict::ranker::{Ballot, Ranker};
use crate::predict::{Lemmatizer, Options, PredictError};

impl Trainer {
    pub(super) async fn dev_loss(&self) -> Result<Option<f32>, PredictError> {
        let course = Course::new(&self.dev, &[], &self.model);
        let (excerpts, task) = (course.excerpts(), [(self.model.config.tasks[0], 1.0)]);
        let total = length(&excerpts) as f32;
        let losses: Vec<Tensor<1>> = (deal(excerpts, self.recipe.batch).into_par_iter())
            .filter_map(|batch| {
                let mut pass = Pass {
                    model: &self.model,
                    network: &self.model.network,
                    dropout: Dropout::default(),
                    sampler: None,
                    resting: &[],
                };
                let lessons: Vec<_> = batch
                    .iter()
                    .map(|excerpt| {
                        (
                            course.lessons[excerpt.lesson].clone(),
                            excerpt.words.clone(),
                        )
                    })
                    .collect();
                Some(pass.loss(&lessons, &task)? * (length(&batch) as f32 / total))
            })
            .collect();
        if losses.is_empty() {
            Ok(None)
        } else {
            read_sum(losses).await.map(Some)
        }
    }

    pub(super) async fn dev_accuracy(&self) -> Result<Accuracy, PredictError> {
        let scores = evaluate_with(
            &self.model,
            &self.dev,
            self.model.info.protocol,
            &Options::default(),
        )
        .await?;
        // Rounded, so that it comes back from the model file as it went in.
        let rounded = |score: Option<f64>| score.map(|score| (score * 100.0).round() / 100.0);
        Ok(Accuracy {
            lemma: rounded(scores.lemma),
            upos: rounded(scores.upos),
        })
    }
}

impl Lemmatizer {
    /// Fits the choice among candidate lemmas, and with it the confidence, to annotated sentences
    /// that the network was not trained on.
    pub async fn calibrate(&mut self, dev: &[Sentence]) -> Result<(), PredictError> {
        let (protocol, mut gold) = (self.info.protocol, words(dev));
        let forms: Vec<_> = dev.iter().map(Sentence::forms).collect();
        // While the editor is never sure, each word that needs either head meets both.
        self.edit_ranker = Ranker::never_sure();
        let (mut ballots, mut drafts) = (Vec::new(), Vec::new());
        self.examine(&forms, &Options::default(), |verdict| {
            let word = gold.next().filter(|word| protocol.keeps(word));
            let Some(lemma) = word.and_then(|word| protocol.gold_lemma(word)) else {
                return;
            };
            let lemma = self.vocabulary.spelling.normalize(&lemma);
            let marked = |ballot: Ballot| {
                let candidates = ballot.candidates.iter();
                let right = candidates
                    .map(|(own, _)| protocol.fold(own) == lemma)
                    .collect();
                (ballot, right)
            };
            ballots.push(marked(verdict.ballot));
            drafts.extend(verdict.draft.map(marked));
        })
        .await?;
        let prior = Ranker::prior(self.info.training_words);
        (self.ranker, self.edit_ranker) =
            rayon::join(|| prior.fit(&ballots), || prior.fit(&drafts));
        Ok(())
    }
}
