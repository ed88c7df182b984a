//! Training and scoring one run.

use std::time::Instant;

use anyhow::{Result, ensure};
use lemmascope::Device;
use lemmascope::bundle::{Info, Precision};
use lemmascope::evaluate::predictions;
use lemmascope::predict::Options;
use lemmascope::train::{Corpus, Criterion, Trainer};
use pollster::block_on;

use super::cell::Cell;
use super::folder::{Folder, Summary};
use super::treebank::{Data, Treebank};
use crate::commands::train::{describe_accuracy, resume, run_epochs};
use crate::device::guard;
use crate::files::write_atomically;
use crate::report::Epoch;
use crate::terminal::note;

/// A run that a grid asks for.
pub struct Run {
    pub cell: Cell,
    pub data: Data,
    pub folder: Folder,
    /// The CPU seconds that it is expected to take.
    pub cost: u64,
}

impl Run {
    /// Trains from the start or from the checkpoint, and fills the folder.
    pub fn complete(
        &self,
        treebank: Treebank,
        device: &Device,
        checkpoint_seconds: u64,
    ) -> Result<()> {
        let Self { cell, folder, .. } = self;
        ensure!(
            treebank.describe(cell)? == self.data,
            "the files of {} changed while the experiment ran",
            cell.language
        );
        let [train, dev, test] = treebank.splits;
        let corpus = Corpus {
            train,
            dev: Some(dev.clone()),
            word_list: Vec::new(),
        };
        let settings = cell.settings()?;
        let recipe = settings.recipe(corpus.size())?;
        let info = Info {
            preset: settings.preset(),
            protocol: cell.protocol,
            language: Some(self.data.code.clone()),
            ..Info::default()
        };
        let mut trainer = Trainer::new(recipe.clone(), info, corpus, device)?;

        let mut curve = Vec::new();
        if folder.checkpoint().exists() {
            curve = folder.curve()?;
            resume(&mut trainer, &folder.checkpoint())?;
        }
        let mut clock = Instant::now();
        let elapsed = |curve: &[Epoch], clock: Instant| {
            curve.last().map_or(0.0, |last| last.seconds) + clock.elapsed().as_secs_f64()
        };
        run_epochs(
            &mut trainer,
            &folder.checkpoint(),
            checkpoint_seconds,
            |report| {
                // The epochs between the last checkpoint and an interruption are done again.
                curve.retain(|earlier| earlier.epoch < report.epoch);
                let accuracy = report.dev_accuracy.unwrap_or_default();
                curve.push(Epoch {
                    epoch: report.epoch,
                    seconds: elapsed(&curve, clock),
                    loss: report.loss,
                    dev_loss: report.dev_loss,
                    dev_lemma: accuracy.lemma,
                    dev_upos: accuracy.upos,
                });
                clock = Instant::now();
                folder.write_curve(&curve)
            },
        )?;

        let model = guard(|| Ok(block_on(trainer.finish())?))?;
        let bytes = guard(|| Ok(model.to_bytes(Precision::Float32)))?;
        write_atomically(&folder.model(), &bytes)?;
        // A run without patience leaves its last check to `finish`.
        if let (0, Criterion::Accuracy, Some(last), Some(dev)) = (
            recipe.patience,
            recipe.criterion,
            curve.last_mut(),
            model.info().dev,
        ) {
            (last.dev_lemma, last.dev_upos) = (dev.lemma, dev.upos);
            folder.write_curve(&curve)?;
        }
        for (split, gold) in [("dev", &dev), ("test", &test)] {
            let options = Options::default();
            let (_, words) = guard(|| {
                Ok(block_on(predictions(
                    &model,
                    gold,
                    cell.protocol,
                    &options,
                ))?)
            })?;
            folder.write_predictions(split, &words)?;
        }
        folder.finish(&Summary {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            settings: cell.clone(),
            data: self.data.clone(),
            recipe: serde_json::from_str(&serde_json::to_string(&recipe)?)?,
            parameters: model.parameter_count(),
            epoch: model.info().epochs,
            seconds: elapsed(&curve, clock),
        })?;
        let dev = model.info().dev.map(describe_accuracy).unwrap_or_default();
        note(&format!("Kept epoch {}{dev}", model.info().epochs));
        Ok(())
    }
}
