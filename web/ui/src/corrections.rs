//! The lemmas that the visitor has corrected. Each model has its own, which stay on the device.

use gloo::storage::{LocalStorage, Storage};
use serde::{Deserialize, Serialize};

/// An override, as the model takes it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub form: String,
    pub lemma: String,
    pub upos: Option<String>,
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
