//! Guessing at a form from the other forms in the lexicon.
//!
//! If *parties* had the lemma *party*, then `-ies → -y` is a rule for nouns; if *cherry* is also a
//! known noun, it is a *relative* of *cherries*. A form's own entries never count as evidence
//! about it, so training words get the same kind of hint that unseen words will.

use foldhash::HashMap;

use super::edit::{Edit, split_stem};

/// Shorter stems match by chance.
const MIN_STEM: usize = 2;
/// Longer endings are whole words of a compound.
const MAX_ENDING: usize = 14;

/// A lemma and a tag, in lowercase, that some form has.
pub type Pair = (String, Option<usize>);

/// For each tag, a number of distinct forms.
type Tally = Vec<(Option<usize>, u32)>;

/// Known lemmas and rules, all in lowercase.
#[derive(Default)]
pub struct Relatives {
    lemmas: HashMap<String, Tally>,
    /// By the ending to cut.
    rules: HashMap<String, Vec<(Edit, Tally)>>,
}

/// A known lemma that a form may belong to.
#[derive(Clone, Debug, PartialEq)]
pub struct Relative {
    pub lemma: String,
    pub tag: Option<usize>,
    /// How many other forms follow the same rule: 0 if the lemma merely begins the form.
    pub support: u32,
}

fn add(tally: &mut Tally, tag: Option<usize>) {
    match tally.iter_mut().find(|(own, _)| *own == tag) {
        Some((_, forms)) => *forms += 1,
        None => tally.push((tag, 1)),
    }
}

impl Relatives {
    /// Counts one form with each of its distinct pairs.
    pub fn insert(&mut self, form: &str, pairs: &[Pair]) {
        for (lemma, tag) in pairs {
            add(self.lemmas.entry(lemma.clone()).or_default(), *tag);
            let (stem, cut, added) = split_stem(form, lemma);
            if stem.chars().count() >= MIN_STEM {
                let rules = self.rules.entry(cut.into()).or_default();
                let at = rules
                    .iter()
                    .position(|(own, _)| own.added() == added)
                    .unwrap_or_else(|| {
                        rules.push((Edit::between(form, lemma), Tally::new()));
                        rules.len() - 1
                    });
                add(&mut rules[at].1, *tag);
            }
        }
    }

    /// The tags that a lemma is known with, and by how many forms.
    pub fn lemma(&self, lemma: &str) -> &[(Option<usize>, u32)] {
        self.lemmas.get(lemma).map_or(&[], Vec::as_slice)
    }

    /// Whether any form's ending changes as that of `form` would to become `lemma`.
    pub fn has_rule(&self, form: &str, lemma: &str) -> bool {
        let (_, cut, added) = split_stem(form, lemma);
        self.rules
            .get(cut)
            .is_some_and(|rules| rules.iter().any(|(edit, _)| edit.added() == added))
    }

    /// The relatives of a form, longest stem first, leaving out the evidence of its `own` pairs.
    pub fn of(&self, form: &str, own: &[Pair]) -> Vec<Relative> {
        let mut relatives = Vec::new();
        let splits: Vec<usize> = form
            .char_indices()
            .map(|(at, _)| at)
            .chain([form.len()])
            .skip(MIN_STEM)
            .collect();
        let mut lemma = String::new();
        for (stem, cut) in splits
            .iter()
            .rev()
            .take(MAX_ENDING + 1)
            .map(|&at| form.split_at(at))
        {
            let rules = self.rules.get(cut).map_or(&[][..], Vec::as_slice);
            let bare_stem = rules
                .iter()
                .all(|(edit, _)| !edit.added().is_empty())
                .then_some(("", &[][..]));
            for (added, rule) in rules
                .iter()
                .map(|(edit, rule)| (edit.added(), &rule[..]))
                .chain(bare_stem)
            {
                lemma.clear();
                lemma.extend([stem, added]);
                for &(tag, forms) in self.lemma(&lemma) {
                    let is_own = u32::from(own.iter().any(|pair| pair.0 == lemma && pair.1 == tag));
                    let support = rule
                        .iter()
                        .find(|(own, _)| *own == tag)
                        .map_or(0, |(_, forms)| forms.saturating_sub(is_own));
                    if forms > is_own && (support > 0 || added.is_empty()) {
                        relatives.push(Relative {
                            lemma: lemma.clone(),
                            tag,
                            support,
                        });
                    }
                }
            }
        }
        relatives
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relatives() -> Relatives {
        let mut relatives = Relatives::default();
        for (form, lemma) in [
            ("parties", "party"),
            ("ponies", "pony"),
            ("cherry", "cherry"),
            ("party", "party"),
        ] {
            relatives.insert(form, &[(lemma.into(), Some(0))]);
        }
        relatives
    }

    #[test]
    fn a_rule_leads_from_an_unseen_form_to_a_known_lemma() {
        assert_eq!(
            relatives().of("cherries", &[]),
            [Relative {
                lemma: "cherry".into(),
                tag: Some(0),
                support: 2
            }]
        );
        assert_eq!(
            relatives().of("cherrylike", &[]),
            [Relative {
                lemma: "cherry".into(),
                tag: Some(0),
                support: 0
            }]
        );
    }

    #[test]
    fn a_form_is_no_evidence_about_itself() {
        assert_eq!(relatives().of("ponies", &[("pony".into(), Some(0))]), []);
        assert_eq!(
            relatives().of("parties", &[("party".into(), Some(0))])[0].support,
            1
        );
    }
}
