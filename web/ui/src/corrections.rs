//! The lemmas that the visitor has corrected. Each model has its own, which stay on the device.

use gloo::storage::{LocalStorage, Storage};
use serde::{Deserialize, Serialize};

use crate::types::Analysis;

/// An override, as the model takes it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub form: String,
    pub lemma: String,
    pub upos: Option<String>,
}

impl Correction {
    /// The one that would change nothing.
    pub fn of(form: &str, analysis: &Analysis) -> Self {
        Self {
            form: form.into(),
            lemma: analysis.lemma.clone().unwrap_or_default(),
            upos: analysis.upos.clone(),
        }
    }

    /// Where the list has the correction that applies to this form and tag. One in small letters
    /// covers the form with capitals.
    pub fn find_in(&self, list: &[Self]) -> Option<usize> {
        let find = |form: &str| {
            list.iter()
                .position(|own| own.form == form && own.upos == self.upos)
        };
        find(&self.form).or_else(|| find(&self.form.to_lowercase()))
    }
}

fn key(model: &str) -> String {
    format!("lemmascope corrections {model}")
}

pub fn load(model: &str) -> Option<Vec<Correction>> {
    let storage = gloo::utils::window().local_storage().ok()??;
    storage.get_item(&key(model)).ok()??;
    LocalStorage::get(key(model)).ok()
}

/// Returns whether the browser took them.
pub fn store(model: &str, corrections: &[Correction]) -> bool {
    // gloo panics where a browser denies storage altogether.
    let has_storage = matches!(gloo::utils::window().local_storage(), Ok(Some(_)));
    has_storage && LocalStorage::set(key(model), corrections).is_ok()
}
