//! What the page is showing: all that a link has to hold.

use serde::{Deserialize, Serialize};

use crate::catalog::Example;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    #[default]
    Explore,
    Compare,
    Train,
    Lessons,
    Files,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    #[serde(skip_serializing_if = "is_default")]
    pub view: View,
    pub model: String,
    pub text: String,
    /// The selection is a place in the text, so that it outlasts edits and a change of model.
    pub at: usize,
    /// The decoding step, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub step: usize,
    /// The symbols that the decoder has to start with.
    pub force: Vec<String>,
    /// The model to compare with. Without one, the comparison is of two texts.
    pub model2: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub text2: String,
    #[serde(skip_serializing_if = "is_default")]
    pub at2: usize,
    pub lesson: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub page: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub present: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Place {
    /// Selects the word at an offset, and starts its decoding afresh.
    pub fn select(&mut self, at: usize) {
        (self.at, self.step, self.force) = (at, 0, Vec::new());
    }

    pub fn show(&mut self, example: &Example) {
        self.text.clone_from(&example.text);
        self.select(example.offset());
    }

    pub fn show_pair(&mut self, [first, second]: &[Example; 2]) {
        self.show(first);
        (self.model2, self.text2, self.at2) = (None, second.text.clone(), second.offset());
    }
}
