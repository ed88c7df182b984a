//! Guessing at a form from the other forms in the lexicon.
//!
//! If *parties* had the lemma *party*, then `-ies → -y` is a rule for nouns; if *cherry* is also a
//! known noun, it is a *relative* of *cherries*. A form's own entries never count as evidence
//! about it, so training words get the same kind of hint that unseen words will.

use super::edit::{Edit, split_stem};
use super::names::{Names, Stem};

/// Shorter stems match by chance.
const MIN_STEM: usize = 2;
/// Longer endings are whole words of a compound.
const MAX_ENDING: usize = 14;

/// The number of a lemma and a tag that some form has.
pub type Pair = (usize, Option<usize>);

/// For each tag, a number of distinct forms.
type Tally = Vec<(Option<usize>, u32)>;

/// Known lemmas and rules, all in lowercase.
pub struct Relatives {
    pub(super) lemmas: Names,
    /// By the number of the lemma.
    uses: Vec<Tally>,
    cuts: Names,
    /// By the number of the ending to cut.
    rules: Vec<Vec<(Edit, Tally)>>,
}

/// A known lemma that a form may belong to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Relative<'a> {
    pub lemma: &'a str,
    pub tag: Option<usize>,
    /// How many other forms follow the same rule: 0 if the lemma merely begins the form.
    pub support: u32,
}

fn add(tally: &mut Tally, tag: Option<usize>) {
    match tally.iter_mut().find(|(own, _)| *own == tag) {
        Some((_, forms)) => *forms += 1,
        None => {
            // Most lemmas have one tag, and a vector would make room for four.
            tally.reserve_exact(usize::from(tally.is_empty()));
            tally.push((tag, 1));
        }
    }
}

impl Relatives {
    /// Counts each form with each of its distinct pairs.
    pub fn new<'a>(lemmas: Names, words: impl Iterator<Item = (&'a str, Pair)>) -> Self {
        let mut uses = vec![Tally::new(); lemmas.len()];
        let (mut cuts, mut rules) = (Names::default(), Vec::new());
        for (form, (lemma, tag)) in words {
            add(&mut uses[lemma], tag);
            let (stem, cut, added) = split_stem(form, lemmas.get(lemma));
            if stem.chars().nth(MIN_STEM - 1).is_some() {
                let number = cuts.insert(cut);
                rules.resize_with(cuts.len(), Vec::new);
                let rules: &mut Vec<(Edit, Tally)> = &mut rules[number];
                let at = rules
                    .iter()
                    .position(|(own, _)| own.added() == added)
                    .unwrap_or_else(|| {
                        rules.push((Edit::new(cut, added), Tally::new()));
                        rules.len() - 1
                    });
                add(&mut rules[at].1, tag);
            }
        }
        Self {
            lemmas,
            uses,
            cuts,
            rules,
        }
    }

    /// The tags that a lemma is known with, and by how many forms.
    pub fn lemma(&self, lemma: &str) -> &[(Option<usize>, u32)] {
        self.lemmas.find(lemma).map_or(&[], |at| &self.uses[at])
    }

    /// Each lemma with each of its tags.
    pub(super) fn tagged_lemmas(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        (self.lemmas.iter().zip(&self.uses))
            .flat_map(|(lemma, uses)| uses.iter().map(move |&(tag, _)| (lemma, tag)))
    }

    fn rules(&self, cut: &str) -> &[(Edit, Tally)] {
        self.cuts.find(cut).map_or(&[], |at| &self.rules[at])
    }

    /// Whether any form's ending changes as that of `form` would to become `lemma`.
    pub fn has_rule(&self, form: &str, lemma: &str) -> bool {
        let (_, cut, added) = split_stem(form, lemma);
        (self.rules(cut).iter()).any(|(edit, _)| edit.added() == added)
    }

    /// The relatives of a form, longest stem first, leaving out the evidence of its `own` pairs.
    pub fn of(&self, form: &str, own: &[Pair]) -> Vec<Relative<'_>> {
        let mut relatives = Vec::new();
        let Some((last, _)) = form.char_indices().nth(MIN_STEM - 1) else {
            return relatives;
        };
        let splits = (last + 1..=form.len()).rev();
        for at in splits
            .filter(|&at| form.is_char_boundary(at))
            .take(MAX_ENDING + 1)
        {
            let stem = Stem::new(&form[..at]);
            let mut follow = |added: &str, rule: &[(Option<usize>, u32)]| {
                let Some(lemma) = self.lemmas.find_joined(stem, added) else {
                    return;
                };
                for &(tag, forms) in &self.uses[lemma] {
                    let is_own = u32::from(own.contains(&(lemma, tag)));
                    let support = rule
                        .iter()
                        .find(|(own, _)| *own == tag)
                        .map_or(0, |(_, forms)| forms.saturating_sub(is_own));
                    if forms > is_own && (support > 0 || added.is_empty()) {
                        relatives.push(Relative {
                            lemma: self.lemmas.get(lemma),
                            tag,
                            support,
                        });
                    }
                }
            };
            let mut has_bare_stem = false;
            for (edit, rule) in self.rules(&form[at..]) {
                has_bare_stem |= edit.added().is_empty();
                follow(edit.added(), rule);
            }
            if !has_bare_stem {
                follow("", &[]);
            }
        }
        relatives
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARTY: Pair = (0, Some(0));
    const PONY: Pair = (1, Some(0));

    fn relatives() -> Relatives {
        let mut lemmas = Names::default();
        let words = [
            ("parties", "party"),
            ("ponies", "pony"),
            ("cherry", "cherry"),
            ("party", "party"),
        ]
        .map(|(form, lemma)| (form, (lemmas.insert(lemma), Some(0))));
        Relatives::new(lemmas, words.into_iter())
    }

    #[test]
    fn a_rule_leads_from_an_unseen_form_to_a_known_lemma() {
        assert_eq!(
            relatives().of("cherries", &[]),
            [Relative {
                lemma: "cherry",
                tag: Some(0),
                support: 2
            }]
        );
        assert_eq!(
            relatives().of("cherrylike", &[]),
            [Relative {
                lemma: "cherry",
                tag: Some(0),
                support: 0
            }]
        );
    }

    #[test]
    fn a_form_is_no_evidence_about_itself() {
        assert_eq!(relatives().of("ponies", &[PONY]), []);
        assert_eq!(relatives().of("parties", &[PARTY])[0].support, 1);
    }
}
