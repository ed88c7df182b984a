//! All that the visitor has chosen, and the ways in which it changes.

use std::collections::BTreeMap;
use std::rc::Rc;

use web_sys::File;

use crate::address;
use crate::browser::fetch_json;
use crate::catalog::{Entry, Manifest};
use crate::corrections::{self, Correction};
use crate::lessons::{Course, Lesson, Page};
use crate::place::{Place, View};

#[derive(Clone, PartialEq)]
pub struct Site {
    pub place: Place,
    /// There is at least one.
    pub models: Vec<Rc<Entry>>,
    pub course: Rc<Course>,
    corrections: BTreeMap<String, Rc<Vec<Correction>>>,
    /// The file to lemmatize, and the one to train on.
    pub file: Option<File>,
    pub corpus: Option<File>,
    pub notice: Option<String>,
}

impl Site {
    pub async fn load() -> Result<Self, String> {
        let (manifest, course) = ("models/manifest.json", "lessons/lessons.json");
        let Manifest { models } = fetch_json(manifest).await?;
        if models.is_empty() {
            return Err(format!("{manifest} lists no models"));
        }
        let (mut course, notice) = match fetch_json::<Course>(course).await {
            Ok(course) => (course, None),
            Err(message) => (Course::default(), Some(message)),
        };
        // A site may have left out the models that a lesson is about.
        let is_possible = |page: &Page| {
            page.models()
                .all(|id| models.iter().any(|entry| entry.id() == id))
        };
        course
            .lessons
            .retain(|lesson| lesson.pages.iter().all(is_possible));
        course.comparisons.retain(is_possible);
        let stored = models
            .iter()
            .filter_map(|entry| Some((entry.id().into(), corrections::load(entry.id())?.into())));
        let mut site = Self {
            place: Place::default(),
            corrections: stored.collect(),
            models,
            course: course.into(),
            file: None,
            corpus: None,
            notice,
        };
        site.follow_address();
        Ok(site)
    }

    /// Shows what the address names, and fills in what it leaves out.
    pub fn follow_address(&mut self) {
        let has_text;
        (self.place, has_text) = address::read().unwrap_or_else(|message| {
            self.notice = Some(message);
            (Place::default(), false)
        });
        match self.lesson() {
            Some(_) if has_text => {}
            Some(_) => return self.turn_to(self.place.page),
            None => self.place.lesson = None,
        }
        let entry = self.entry(&self.place.model).clone();
        if !self.place.model.is_empty() && self.place.model != entry.id() {
            let (wanted, name) = (&self.place.model, &entry.name);
            self.notice = Some(format!(
                "This site has no model “{wanted}”, so it shows {name}."
            ));
        }
        self.place.model = entry.id().into();
        if !has_text {
            self.show_example();
        }
    }

    /// The model of that name, or else the first.
    pub fn entry(&self, id: &str) -> &Rc<Entry> {
        let found = self.models.iter().find(|entry| entry.id() == id);
        found.unwrap_or(&self.models[0])
    }

    pub fn model(&self) -> &Rc<Entry> {
        self.entry(&self.place.model)
    }

    /// Whether the texts can be replaced without losing anything that the visitor typed.
    pub fn has_example(&self) -> bool {
        let is_offered =
            |text: &String| text.is_empty() || self.models.iter().any(|entry| entry.offers(text));
        is_offered(&self.place.text) && is_offered(&self.place.text2)
    }

    fn show_example(&mut self) {
        let entry = self.model().clone();
        let is_pair = self.place.view == View::Compare && self.place.model2.is_none();
        match (
            entry.pairs.first().filter(|_| is_pair),
            entry.examples.first(),
        ) {
            (Some(pair), _) => self.place.show_pair(pair),
            (None, Some(example)) => self.place.show(example),
            (None, None) => {}
        }
    }

    /// Takes the typed text, and selects the word at the cursor.
    pub fn edit(&mut self, (text, cursor): (String, usize)) {
        self.place.text = text;
        self.place.select(cursor);
    }

    pub fn choose_model(&mut self, id: String) {
        (self.place.model, self.notice) = (id, None);
        self.place.select(self.place.at);
        if self.has_example() && self.place.model2.is_none() {
            self.place.text2.clear();
            self.show_example();
        }
    }

    pub fn go_to(&mut self, view: View) {
        (self.place.view, self.notice) = (view, None);
        if view == View::Lessons {
            (self.place.lesson, self.place.page) = (None, 0);
        }
        match view {
            View::Compare if self.place.model2.is_none() => self.compare_texts(),
            View::Compare => {}
            _ => self.place.model2 = None,
        }
    }

    pub fn compare_texts(&mut self) {
        self.place.model2 = None;
        if self.place.text2.is_empty() {
            if self.has_example() {
                self.show_example();
            }
            if self.place.text2.is_empty() {
                (self.place.text2, self.place.at2) = (self.place.text.clone(), self.place.at);
            }
        }
    }

    pub fn lesson(&self) -> Option<(&Lesson, &Page)> {
        let mut lessons = self.course.lessons.iter();
        let lesson = lessons.find(|lesson| Some(&lesson.id) == self.place.lesson.as_ref())?;
        Some((lesson, lesson.pages.get(self.place.page)?))
    }

    pub fn open_lesson(&mut self, id: &str) {
        self.place.lesson = Some(id.into());
        self.turn_to(0);
    }

    pub fn turn_to(&mut self, page: usize) {
        self.place.page = page;
        let mut place = self.place.clone();
        if let Some((_, page)) = self.lesson() {
            page.show(&mut place);
        }
        self.place = place;
    }

    /// Takes a file where it belongs: to the menu of models, to training or to be lemmatized.
    pub fn open(&mut self, file: File) {
        if file.name().to_lowercase().ends_with(".safetensors") {
            self.add_model(file);
        } else if self.place.view == View::Train {
            self.corpus = Some(file);
        } else {
            self.file = Some(file);
            self.go_to(View::Files);
        }
    }

    fn add_model(&mut self, file: File) {
        let entry = Rc::new(Entry::from_file(file));
        let id = entry.id().to_owned();
        self.corrections
            .extend(corrections::load(&id).map(|stored| (id.clone(), stored.into())));
        self.models.retain(|other| other.id() != id);
        self.models.push(entry);
        self.choose_model(id);
        if self.place.view != View::Files || self.file.is_none() {
            self.go_to(View::Explore);
        }
    }

    pub fn corrections(&self, model: &Entry) -> Rc<Vec<Correction>> {
        self.corrections
            .get(model.id())
            .cloned()
            .unwrap_or_default()
    }

    /// Adds a correction, or with an empty lemma takes one back.
    pub fn correct(&mut self, mut correction: Correction) {
        let model = self.model().clone();
        // Another tab may have added some.
        let mut list =
            corrections::load(model.id()).unwrap_or_else(|| self.corrections(&model).to_vec());
        correction.lemma = Vec::from_iter(correction.lemma.split_whitespace()).join(" ");
        let is_replaced =
            |&index: &usize| correction.lemma.is_empty() || list[index].form == correction.form;
        if let Some(index) = correction.find_in(&list).filter(is_replaced) {
            list.remove(index);
        }
        list.extend((!correction.lemma.is_empty()).then_some(correction));
        if !corrections::store(model.id(), &list) {
            self.notice = Some("This browser will not keep your corrections. Download them under Files before you leave.".into());
        }
        self.corrections.insert(model.id().into(), list.into());
    }
}
