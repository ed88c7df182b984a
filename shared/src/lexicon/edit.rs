//! How the end of a form changes to make its lemma.

/// The beginning that a form and a lemma share, and the rest of each.
pub fn split_stem<'a>(form: &'a str, lemma: &'a str) -> (&'a str, &'a str, &'a str) {
    let shared = (form.bytes().zip(lemma.bytes())).take_while(|(left, right)| left == right);
    let stem = form.floor_char_boundary(shared.count());
    (&form[..stem], &form[stem..], &lemma[stem..])
}

/// An ending to cut, and one to add.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// Both endings, after a space that gives even empty ones a real address: glibc compares
    /// strings at a dangling address many times more slowly, and most edits are empty.
    text: Box<str>,
    middle: usize,
    cut_length: usize,
}

impl Edit {
    pub fn new(cut: &str, added: &str) -> Self {
        Self {
            text: [" ", cut, added].concat().into(),
            middle: 1 + cut.len(),
            cut_length: cut.chars().count(),
        }
    }

    pub fn cut(&self) -> &str {
        &self.text[1..self.middle]
    }

    /// The number of characters that it cuts.
    pub fn cut_length(&self) -> usize {
        self.cut_length
    }

    pub fn added(&self) -> &str {
        &self.text[self.middle..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_never_ends_inside_a_character() {
        // The two vowels have the same first byte.
        assert_eq!(split_stem("ház", "hét"), ("h", "áz", "ét"));
    }
}
