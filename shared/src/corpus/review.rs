//! The forms on which a person's time is best spent.

use std::collections::HashMap;

use serde::Serialize;

use super::{Sentence, tsv_row};
use crate::predict::{Analysis, Origin};

/// How many words on each side an example shows.
const CONTEXT: usize = 4;

/// Gathers the model's doubts about a text, form by form.
#[derive(Default)]
pub struct Review {
    forms: HashMap<String, Doubt>,
}

/// One form of a [`Review`].
#[derive(Default, Serialize)]
pub struct Doubt {
    /// The form as it was written.
    pub form: String,
    /// How often it occurs.
    pub count: usize,
    /// The sum of `(1 - confidence)²`. Without the square, the commonest words would lead on a
    /// thousand tiny doubts, although no single correction would settle those.
    #[serde(skip)]
    weight: f64,
    /// The occurrence that the model is least sure of.
    pub weakest: Analysis,
    /// That occurrence, in brackets between its neighbours.
    pub example: String,
}

impl Review {
    /// Takes note of a sentence.
    pub fn add(&mut self, sentence: &Sentence, analyses: &[Analysis]) {
        let forms = sentence.forms();
        for (index, analysis) in analyses.iter().enumerate() {
            if matches!(analysis.origin, Origin::Override | Origin::Copy) {
                continue;
            }
            let doubt = self.forms.entry(forms[index].to_owned()).or_default();
            if doubt.count == 0 || analysis.confidence < doubt.weakest.confidence {
                doubt.form = forms[index].to_owned();
                doubt.weakest = analysis.clone();
                doubt.example = example(&forms, index);
            }
            doubt.count += 1;
            doubt.weight += f64::from(1.0 - analysis.confidence).powi(2);
        }
    }

    /// The `limit` forms that are most worth checking, in that order.
    pub fn into_doubts(self, limit: usize) -> Vec<Doubt> {
        let mut doubts = Vec::from_iter(self.forms.into_values());
        doubts.sort_by(|a, b| b.weight.total_cmp(&a.weight).then(a.form.cmp(&b.form)));
        doubts.truncate(limit);
        doubts
    }

    /// The same, as a table that serves as overrides or training data once corrected.
    pub fn into_table(self, limit: usize) -> String {
        let mut table = tsv_row(&[
            "form",
            "lemma",
            "upos",
            "count",
            "confidence",
            "alternatives",
            "example",
        ]);
        for doubt in self.into_doubts(limit) {
            let weakest = doubt.weakest;
            let alternatives = weakest.alternatives.into_iter().map(|other| other.lemma);
            table += &tsv_row(&[
                &doubt.form,
                &weakest.lemma.unwrap_or_default(),
                &weakest.upos.unwrap_or_default(),
                &doubt.count.to_string(),
                &format!("{:.2}", weakest.confidence),
                &alternatives.collect::<Vec<_>>().join("|"),
                &doubt.example,
            ]);
        }
        table
    }
}

fn example(forms: &[&str], index: usize) -> String {
    let before = forms[index.saturating_sub(CONTEXT)..index].join(" ");
    let after = forms[index + 1..forms.len().min(index + 1 + CONTEXT)].join(" ");
    format!("{before} [{}] {after}", forms[index])
        .trim()
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Word;

    #[test]
    fn doubtful_and_frequent_forms_come_first() {
        // Doubts: twice 0.16 + 0.25 = 0.41, once 0.36, sure 3 * 0.01; fixed is not listed.
        let words = [
            ("sure", 0.9),
            ("sure", 0.9),
            ("sure", 0.9),
            ("twice", 0.6),
            ("once", 0.4),
            ("twice", 0.5),
            ("fixed", 0.0),
        ];
        let sentence = Sentence::from_words(
            words
                .map(|(form, _)| Word {
                    form: form.to_owned(),
                    ..Word::default()
                })
                .to_vec(),
        );
        let mut analyses = words.map(|(_, confidence)| Analysis {
            lemma: Some("x".to_owned()),
            confidence,
            ..Analysis::default()
        });
        analyses[6].origin = Origin::Override;
        let mut review = Review::default();
        review.add(&sentence, &analyses);
        let table = review.into_table(2);
        assert_eq!(
            table.lines().skip(1).collect::<Vec<_>>(),
            [
                "twice\tx\t\t2\t0.50\t\tsure sure twice once [twice] fixed",
                "once\tx\t\t1\t0.40\t\tsure sure sure twice [once] twice fixed",
            ]
        );
    }
}
