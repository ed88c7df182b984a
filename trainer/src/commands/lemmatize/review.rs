//! The forms on which a person's time is best spent.

use std::collections::HashMap;

use lemmascope::corpus::{Sentence, tsv_row};
use lemmascope::predict::{Analysis, Origin};

/// How many words on each side an example shows.
const CONTEXT: usize = 4;

#[derive(Default)]
pub struct Review {
    forms: HashMap<String, Entry>,
}

struct Entry {
    count: usize,
    /// The sum of `(1 - confidence)²`. Without the square, the commonest words would lead on a
    /// thousand tiny doubts, although no single correction would settle those.
    doubt: f64,
    /// The occurrence that the model is least sure of.
    weakest: Analysis,
    example: String,
}

impl Review {
    pub fn add(&mut self, sentence: &Sentence, analyses: &[Analysis]) {
        let forms = sentence.forms();
        for (index, analysis) in analyses.iter().enumerate() {
            if matches!(analysis.origin, Origin::Override | Origin::Copy) {
                continue;
            }
            let entry = self
                .forms
                .entry(forms[index].to_owned())
                .or_insert_with(|| Entry {
                    count: 0,
                    doubt: 0.0,
                    weakest: Analysis::default(),
                    example: String::new(),
                });
            if entry.count == 0 || analysis.confidence < entry.weakest.confidence {
                entry.weakest = analysis.clone();
                entry.example = example(&forms, index);
            }
            entry.count += 1;
            entry.doubt += f64::from(1.0 - analysis.confidence).powi(2);
        }
    }

    /// The first `limit` forms, as a table that serves as overrides or training data once corrected.
    pub fn into_table(self, limit: usize) -> String {
        let mut forms = Vec::from_iter(self.forms);
        forms.sort_by(|(a_form, a), (b_form, b)| {
            b.doubt.total_cmp(&a.doubt).then(a_form.cmp(b_form))
        });
        let mut table = tsv_row(&[
            "form",
            "lemma",
            "upos",
            "count",
            "confidence",
            "alternatives",
            "example",
        ]);
        for (
            form,
            Entry {
                count,
                weakest,
                example,
                ..
            },
        ) in forms.into_iter().take(limit)
        {
            let alternatives: Vec<_> = weakest
                .alternatives
                .into_iter()
                .map(|other| other.lemma)
                .collect();
            table += &tsv_row(&[
                &form,
                &weakest.lemma.unwrap_or_default(),
                &weakest.upos.unwrap_or_default(),
                &count.to_string(),
                &format!("{:.2}", weakest.confidence),
                &alternatives.join("|"),
                &example,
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
    use lemmascope::corpus::Word;

    use super::*;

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
