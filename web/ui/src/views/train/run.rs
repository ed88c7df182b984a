//! Training runs, each in a worker of its own.

use std::rc::Rc;

use serde::Deserialize;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use crate::browser::{self, Opaque, Remote};
use crate::store::Store;
use crate::types::Task;

/// As many as the charts have styles of line.
pub const MAX_RUNS: usize = 4;

/// `Frame` in `web/src/training.rs`.
#[derive(Deserialize)]
pub struct Frame {
    pub done: f64,
    pub loss: Option<f64>,
    pub accuracy: Option<f64>,
    pub heatmap: String,
    pub seconds: f64,
}

#[derive(Clone)]
pub struct Run {
    /// From 1.
    pub number: usize,
    pub tasks: Vec<Task>,
    pub frames: Vec<Rc<Frame>>,
    pub model: Option<File>,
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
    runs.update(|runs| {
        let number = runs.list.last().map_or(1, |run| run.number + 1);
        runs.list.push(Run {
            number,
            tasks: run_tasks,
            frames: Vec::new(),
            model: None,
        });
        (runs.remote, runs.failure, runs.shown) = (Some(own), None, None);
    });
    let runs = runs.clone();
    spawn_local(async move {
        let result = remote.call::<Opaque>("train", (corpus, tasks, word)).await;
        remote.close();
        runs.update(|runs| runs.end(result));
    });
}

impl Runs {
    fn end(&mut self, result: Result<Opaque, String>) {
        (self.remote, self.is_stopping) = (None, false);
        match (result, self.list.last_mut()) {
            (Ok(file), Some(run)) => run.model = Some(file.0.unchecked_into()),
            (result, _) => self.failure = result.err(),
        }
        self.list.retain(|run| !run.frames.is_empty());
        self.list.drain(..self.list.len().saturating_sub(MAX_RUNS));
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
