//! Variations on a training sentence that leave its annotation true.

use foldhash::HashMap;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Augmentation;
use super::lessons::Lesson;
use crate::random::Generator;
use crate::text::Casing;

/// Forms at least this frequent keep their stems.
const COMMON: u32 = 4;
/// A shorter stem may itself be what inflects.
const MIN_STEM: usize = 4;
/// The end of a stem decides which endings it takes, so it stays.
const KEPT_END: usize = 2;

pub struct Augmenter {
    rates: Augmentation,
    casing: Casing,
    /// The letters that follow each letter in the corpus, or begin a form (`None`), with repeats.
    successors: HashMap<Option<char>, Vec<char>>,
}

impl Augmenter {
    pub fn new(rates: Augmentation, casing: Casing, lessons: &[Lesson]) -> Self {
        let mut successors: HashMap<Option<char>, Vec<char>> = HashMap::default();
        let words = lessons
            .iter()
            .flat_map(|lesson| lesson.forms.iter().zip(&lesson.frequencies));
        for (form, _) in words.filter(|(_, frequency)| **frequency < COMMON) {
            let letters = form.chars().map(|c| casing.lower(c));
            for (before, letter) in std::iter::once(None)
                .chain(letters.clone().map(Some))
                .zip(letters)
                .filter(|&(_, letter)| is_plain(letter))
            {
                successors.entry(before).or_default().push(letter);
            }
        }
        Self {
            rates,
            casing,
            successors,
        }
    }

    pub fn vary(&self, mut lesson: Lesson, random: &mut Generator) -> Lesson {
        for ((form, lemma), &frequency) in lesson
            .forms
            .iter_mut()
            .zip(&mut lesson.lemmas)
            .zip(&lesson.frequencies)
        {
            if let Some(lemma) = lemma
                .as_mut()
                .filter(|_| frequency < COMMON && random.random::<f32>() < self.rates.stems)
            {
                self.invent_stem(form, lemma, random);
            }
        }
        if random.random::<f32>() < self.rates.capitals {
            // all lowercase, Title Case or ALL CAPS.
            let capitals = [0, 1, usize::MAX][random.random_range(0..3)];
            let recase = |(index, c)| match capitals {
                0 => self.casing.lower(c),
                _ if index < capitals => self.casing.upper(c),
                _ => c,
            };
            lesson
                .forms
                .iter_mut()
                .for_each(|form| *form = form.chars().enumerate().map(recase).collect());
        }
        lesson
    }

    /// Puts random letters in the stem that a form and its lemma share (after Anastasopoulos &
    /// Neubig 2019), so that the decoder learns to copy stems and not to remember them.
    fn invent_stem(&self, form: &mut String, lemma: &mut String, random: &mut Generator) {
        let [mut new_form, mut new_lemma] =
            [&*form, &*lemma].map(|text| text.chars().collect::<Vec<_>>());
        let (in_form, in_lemma, length) = longest_match(&new_form, &new_lemma, self.casing);
        if length < MIN_STEM {
            return;
        }
        for (at, at_lemma) in (in_form..).zip(in_lemma..).take(length - KEPT_END) {
            if is_plain(new_form[at]) && is_plain(new_lemma[at_lemma]) && random.random_bool(0.5) {
                let before = at
                    .checked_sub(1)
                    .map(|before| self.casing.lower(new_form[before]));
                if let Some(&letter) = self
                    .successors
                    .get(&before)
                    .and_then(|letters| letters.choose(random))
                {
                    (new_form[at], new_lemma[at_lemma]) = (letter, letter);
                }
            }
        }
        (*form, *lemma) = (
            new_form.into_iter().collect(),
            new_lemma.into_iter().collect(),
        );
    }
}

/// A letter that is not a capital, in a script with or without case.
fn is_plain(c: char) -> bool {
    c.is_alphabetic() && !c.is_uppercase()
}

/// Where the longest common stretch starts in each text, ignoring case, and its length.
fn longest_match(form: &[char], lemma: &[char], casing: Casing) -> (usize, usize, usize) {
    let [form, lemma] =
        [form, lemma].map(|text| text.iter().map(|&c| casing.lower(c)).collect::<Vec<_>>());
    let starts = (0..form.len())
        .flat_map(|in_form| (0..lemma.len()).map(move |in_lemma| (in_form, in_lemma)));
    let matches = starts.map(|(in_form, in_lemma)| {
        (
            in_form,
            in_lemma,
            form[in_form..]
                .iter()
                .zip(&lemma[in_lemma..])
                .take_while(|(left, right)| left == right)
                .count(),
        )
    });
    matches
        .max_by_key(|&(_, _, length)| length)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::generator;

    #[test]
    fn an_invented_stem_inflects_like_the_real_one() {
        let lesson = Lesson {
            forms: vec!["gewandert".into(), "Zugvogel".into()],
            lemmas: vec![Some("wandern".into()), None],
            frequencies: vec![1, 1],
            ..Lesson::default()
        };
        let augmenter = Augmenter::new(
            Augmentation {
                stems: 1.0,
                ..Augmentation::default()
            },
            Casing::Standard,
            std::slice::from_ref(&lesson),
        );
        let variants: Vec<Lesson> = (0..40)
            .map(|seed| augmenter.vary(lesson.clone(), &mut generator(&[seed])))
            .collect();
        assert!(
            variants
                .iter()
                .any(|variant| variant.forms[0] != "gewandert")
        );
        for variant in variants {
            let stem = variant.lemmas[0]
                .as_ref()
                .unwrap()
                .strip_suffix("ern")
                .unwrap();
            assert_eq!(variant.forms, [format!("ge{stem}ert"), "Zugvogel".into()]);
        }
    }
}
