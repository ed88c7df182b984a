//! The models that the page offers, with their examples.

use std::rc::Rc;

use serde::Deserialize;
use web_sys::File;

use crate::browser::{Opaque, address_of};
use crate::format::length;

/// `models/manifest.json`.
#[derive(Deserialize)]
pub struct Manifest {
    pub models: Vec<Rc<Entry>>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub file: String,
    pub name: String,
    /// The heading that it stands under in the menu.
    pub group: Option<String>,
    pub description: String,
    pub examples: Vec<Example>,
    /// One form in two sentences, in which it has different lemmas.
    pub pairs: Vec<[Example; 2]>,
    /// The file, if it is the visitor's and not the site's.
    #[serde(skip)]
    pub own: Option<File>,
}

/// A text, and the word to look at.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Example {
    pub text: String,
    #[serde(default)]
    pub word: String,
}

impl Entry {
    pub fn from_file(file: File) -> Self {
        Self {
            file: format!("own:{}", file.name()),
            name: file.name(),
            group: Some("On this device".into()),
            own: Some(file),
            ..Self::default()
        }
    }

    /// Its name in an address.
    pub fn id(&self) -> &str {
        self.file.trim_end_matches(".safetensors")
    }

    /// Where a worker gets it from.
    pub fn source(&self) -> Opaque {
        Opaque(match &self.own {
            Some(file) => file.into(),
            None => address_of(&format!("models/{}", self.file)).into(),
        })
    }

    pub fn offers(&self, text: &str) -> bool {
        let mut examples = self.examples.iter().chain(self.pairs.iter().flatten());
        examples.any(|example| example.text == text)
    }
}

impl Example {
    /// Where its word last stands by itself, or else last occurs.
    pub fn offset(&self) -> usize {
        let is_whole = |&start: &usize| {
            !self.text[..start].ends_with(char::is_alphabetic)
                && !self.text[start + self.word.len()..].starts_with(char::is_alphabetic)
        };
        let mut starts = (self.text.rmatch_indices(&self.word)).map(|(start, _)| start);
        let start = starts.clone().find(is_whole).or(starts.next());
        length(&self.text[..start.filter(|_| !self.word.is_empty()).unwrap_or(0)])
    }
}
