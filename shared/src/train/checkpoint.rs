//! Saving a run between two epochs, so that it can go on exactly as it would have.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::optimizer::Optimizer;
use super::trainer::Progress;
use super::{TrainError, Trainer};
use crate::bundle::container::{Reader, Writer};
use crate::model::weights::Weights;

const KIND: &str = "lemmascope-checkpoint";

#[derive(Serialize, Deserialize)]
struct Header {
    run: u32,
    progress: Progress,
    /// How many steps have moved each weight.
    steps: BTreeMap<String, usize>,
}

impl Trainer {
    /// A checksum of the settings and the data.
    fn fingerprint(&self) -> u32 {
        let lessons: Vec<_> = self
            .course
            .lessons
            .iter()
            .map(|lesson| {
                (
                    &lesson.forms,
                    &lesson.lemmas,
                    &lesson.tags,
                    &lesson.features,
                )
            })
            .collect();
        let dev: Vec<_> = self.dev.iter().map(|sentence| sentence.forms()).collect();
        crc32fast::hash(
            &serde_json::to_vec(&(&self.recipe, &self.model.vocabulary, lessons, dev))
                .expect("there are no maps"),
        )
    }

    /// The state of the run. Take it when [`step`](Self::step) has just reported an epoch.
    pub fn checkpoint(&self) -> Vec<u8> {
        let [first, second] = &self.optimizer.moments;
        let mut file = Writer::default();
        for (group, matrices) in [
            ("weights", &self.weights),
            ("best", &self.best_weights),
            ("first", first),
            ("second", second),
        ] {
            file.matrices(group, matrices, None);
        }
        let steps = self.optimizer.steps.clone();
        file.finish(
            KIND,
            &Header {
                run: self.fingerprint(),
                progress: self.progress.clone(),
                steps,
            },
        )
    }

    /// Makes a new run go on from a checkpoint of the same data and settings.
    pub fn resume(&mut self, checkpoint: &[u8]) -> Result<(), TrainError> {
        let (
            file,
            Header {
                run,
                progress,
                steps,
            },
        ) = Reader::open(checkpoint, KIND)?;
        let shapes = |weights: &Weights| {
            weights
                .iter()
                .map(|(name, weight)| (name.clone(), weight.dims()))
                .collect::<Vec<_>>()
        };
        let weights = file.matrices("weights", &self.device)?;
        if run != self.fingerprint() || shapes(&weights) != shapes(&self.weights) {
            return Err(TrainError::OtherRun);
        }
        let moments = [
            file.matrices("first", &self.device)?,
            file.matrices("second", &self.device)?,
        ];
        self.optimizer = Optimizer { steps, moments };
        (self.weights, self.best_weights, self.progress) =
            (weights, file.matrices("best", &self.device)?, progress);
        Ok(())
    }
}
