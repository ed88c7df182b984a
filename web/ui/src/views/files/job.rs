//! One file's way through a model, in a worker of its own.

use std::rc::Rc;

use serde::Deserialize;
use web_sys::File;
use yew::prelude::*;

use crate::browser::{self, Opaque, Remote};
use crate::catalog::Entry;
use crate::corrections::Correction;
use crate::store::use_answer;
use crate::types::Analysis;

#[derive(Clone, Copy, Deserialize)]
pub struct Progress {
    pub done: usize,
    pub words: usize,
}

#[derive(Deserialize)]
pub struct Summary {
    pub words: usize,
    pub doubts: Vec<Doubt>,
}

/// A form that is worth checking.
#[derive(Deserialize)]
pub struct Doubt {
    pub form: String,
    pub count: usize,
    pub weakest: Analysis,
    pub example: String,
}

/// What to lemmatize, and with what.
#[derive(Clone, PartialEq)]
pub struct Order {
    pub file: File,
    pub model: Rc<Entry>,
    pub corrections: Rc<Vec<Correction>>,
}

type Question = Option<(Remote, Order)>;

/// How an order stands.
pub struct Job {
    pub remote: Remote,
    pub progress: Option<Progress>,
    answer: Option<Rc<(Question, Result<Summary, String>)>>,
}

impl Job {
    /// After a correction, this is the result before it until the new one is there.
    pub fn result(&self) -> Option<&Result<Summary, String>> {
        let (Some((remote, _)), result) = self.answer.as_deref()? else {
            return None;
        };
        (*remote == self.remote).then_some(result)
    }

    pub fn is_current(&self, order: &Order) -> bool {
        let answered = self.answer.as_ref().and_then(|answer| answer.0.as_ref());
        answered.is_some_and(|(_, own)| own == order)
    }
}

/// Ends its worker when it is dropped, which is how a job is cancelled.
struct Worker(Remote);

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.close();
    }
}

#[hook]
pub fn use_job(order: Option<Order>) -> Option<Job> {
    let progress = use_state(|| None::<(File, Progress)>);
    let setter = progress.setter();
    let worker = use_memo(
        order.clone().map(|order| (order.file, order.model)),
        move |order| {
            let file = order.as_ref()?.0.clone();
            let listener =
                browser::listener(move |progress| setter.set(Some((file.clone(), progress))));
            Some(Worker(Remote::new("file-worker.js", &listener)))
        },
    );
    let remote = (*worker).as_ref().map(|worker| worker.0.clone());
    let answer = use_answer(
        remote.clone().zip(order.clone()),
        async |question: Question| {
            let (remote, order) = question?;
            let parameters = (
                order.model.source(),
                Opaque(order.file.into()),
                order.corrections,
            );
            Some(remote.call("analyze", parameters).await)
        },
    );
    let file = order?.file;
    Some(Job {
        remote: remote?,
        progress: (*progress)
            .as_ref()
            .filter(|(own, _)| *own == file)
            .map(|&(_, progress)| progress),
        answer,
    })
}
