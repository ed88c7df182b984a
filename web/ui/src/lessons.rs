//! `lessons/lessons.json`: the tour, the lessons and the ready-made comparisons.

use serde::Deserialize;

use crate::catalog::Example;
use crate::place::{Place, View};

#[derive(Default, PartialEq, Deserialize)]
pub struct Course {
    pub lessons: Vec<Lesson>,
    pub comparisons: Vec<Page>,
}

#[derive(PartialEq, Deserialize)]
pub struct Lesson {
    pub id: String,
    pub title: String,
    pub summary: String,
    pub minutes: u32,
    pub pages: Vec<Page>,
}

/// Some words of explanation, and what the page shows beside them.
#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Page {
    pub title: String,
    pub says: String,
    pub exercise: Option<String>,
    pub answer: Option<String>,
    /// A selector of the part of the page to point at.
    pub focus: Option<String>,
    view: View,
    model: String,
    model2: Option<String>,
    /// One, or two to compare.
    texts: Vec<Example>,
    step: usize,
    force: Vec<String>,
}

impl Page {
    pub fn models(&self) -> impl Iterator<Item = &String> {
        [&self.model].into_iter().chain(&self.model2)
    }

    pub fn show(&self, place: &mut Place) {
        match &self.texts[..] {
            [first, second] => place.show_pair(&[first.clone(), second.clone()]),
            [only] => place.show(only),
            _ => {}
        }
        (place.view, place.step, place.force) = (self.view, self.step, self.force.clone());
        (place.model, place.model2) = (self.model.clone(), self.model2.clone());
    }
}
