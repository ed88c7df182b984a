//! Training runs, each in a worker of its own.

use std::rc::Rc;

use serde::Deserialize;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use crate::browser::{self, Opaque, Remote};
use crate::store::Store;
use crate::types::{Task, Trace};

/// `Frame` in `web/src/training.rs`.
#[derive(Deserialize)]
pub struct Frame {
    pub done: f64,
    pub loss: Option<f64>,
    pub accuracy: Option<f64>,
    pub heatmap: String,
    pub trace: Option<Trace>,
    pub seconds: f64,
}

#[derive(Clone)]
pub struct Run {
    /// From 1.
    pub number: usize,
    pub tasks: Vec<Task>,
    pub frames: Vec<Rc<Frame>>,
    pub model: Option<File>,
    pub is_saved: bool,
}

#[derive(Clone, Default)]
pub struct Runs {
    /// The latest last.
    pub list: Vec<Run>,
    /// The worker of the latest, while it trains.
    pub remote: Option<Remote>,
    pub is_stopping: bool,
    pub failure: Option<String>,
    /// The frame that the visitor has gone back to.
    pub shown: Option<usize>,
}

pub fn start(runs: &Store<Runs>, corpus: Opaque, tasks: Vec<Task>, word: String) {
    let hear = runs.on(|runs, frame: Frame| {
        if let Some(run) = runs.list.last_mut() {
            run.frames.push(frame.into());
        }
    });
    let remote = Remote::new(
        "training-worker.js",
        &browser::listener(move |frame| hear.emit(frame)),
    );
    let (own, run_tasks) = (remote.clone(), tasks.clone());
    let number = runs.list.last().map_or(1, |run| run.number + 1);
    runs.update(move |runs| {
        runs.list.push(Run {
            number,
            tasks: run_tasks,
            frames: Vec::new(),
            model: None,
            is_saved: false,
        });
        (runs.remote, runs.failure, runs.shown) = (Some(own), None, None);
    });
    let runs = runs.clone();
    spawn_local(async move {
        let name = format!("run-{number}.safetensors");
        let result = remote
            .call::<Opaque>("train", (corpus, tasks, word, name))
            .await;
        remote.close();
        runs.update(|runs| runs.end(result));
    });
}

impl Runs {
    /// Whether leaving the page would lose a run or its model.
    pub fn has_unsaved(&self) -> bool {
        self.list.iter().any(|run| !run.is_saved)
    }

    pub fn save(&mut self, number: usize) {
        if let Some(run) = self.list.iter_mut().find(|run| run.number == number)
            && let Some(model) = &run.model
        {
            browser::save(&model.name(), model);
            run.is_saved = true;
        }
    }

    fn end(&mut self, result: Result<Opaque, String>) {
        (self.remote, self.is_stopping) = (None, false);
        match (result, self.list.last_mut()) {
            (Ok(file), Some(run)) => run.model = Some(file.0.unchecked_into()),
            (result, _) => self.failure = result.err(),
        }
        self.list.retain(|run| !run.frames.is_empty());
    }

    /// Asks the worker to finish with the weights that it has.
    pub fn stop(&mut self) {
        if let Some(remote) = self.remote.clone() {
            self.is_stopping = true;
            // The run's own call reports any failure.
            spawn_local(async move { drop(remote.call::<Opaque>("stop", ()).await) });
        }
    }
}
