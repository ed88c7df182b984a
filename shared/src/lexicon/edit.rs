//! How the end of a form changes to make its lemma.

/// The beginning that a form and a lemma share, and the rest of each.
pub fn split_stem<'a>(form: &'a str, lemma: &'a str) -> (&'a str, &'a str, &'a str) {
    let stem = form
        .chars()
        .zip(lemma.chars())
        .take_while(|(left, right)| left == right)
        .map(|(c, _)| c.len_utf8())
        .sum();
    (&form[..stem], &form[stem..], &lemma[stem..])
}

/// An ending to cut, and one to add.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// Both endings, after a space that gives even empty ones a real address: glibc compares
    /// strings at a dangling address many times more slowly, and most edits are empty.
    text: Box<str>,
    middle: usize,
}

impl Edit {
    pub fn between(form: &str, lemma: &str) -> Self {
        let (_, cut, added) = split_stem(form, lemma);
        Self {
            text: [" ", cut, added].concat().into(),
            middle: 1 + cut.len(),
        }
    }

    pub fn cut(&self) -> &str {
        &self.text[1..self.middle]
    }

    pub fn added(&self) -> &str {
        &self.text[self.middle..]
    }
}
