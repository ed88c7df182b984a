//! How a corpus capitalises its lemmas.

use foldhash::HashMap;

use crate::text::Shape;

/// The spellings of each lemma, and how the shape of a lemma follows from its form's and its tag.
#[derive(Default)]
pub struct Capitals {
    /// By the lemma in lowercase: each spelling with each of its tags, and how often.
    spellings: HashMap<String, Vec<(String, Option<usize>, u32)>>,
    /// By tag and the form's shape: the number of distinct forms whose lemma has each shape.
    shapes: HashMap<(Option<usize>, Shape), [u32; Shape::COUNT]>,
}

impl Capitals {
    pub fn insert(
        &mut self,
        form: &str,
        lemma: &str,
        folded_lemma: String,
        tag: Option<usize>,
        count: u32,
    ) {
        self.shapes.entry((tag, Shape::of(form))).or_default()[Shape::of(lemma) as usize] += 1;
        let spellings = self.spellings.entry(folded_lemma).or_default();
        match spellings
            .iter_mut()
            .find(|(spelling, own, _)| spelling == lemma && *own == tag)
        {
            Some((_, _, total)) => *total += count,
            None => spellings.push((lemma.into(), tag, count)),
        }
    }

    /// Each way in which a lemma is capitalised, with a tag and the share of that tag's
    /// occurrences that are spelled so.
    pub fn spellings(
        &self,
        folded: &str,
    ) -> impl Iterator<Item = (&str, Option<usize>, f32)> + use<'_> {
        let spellings = self.spellings.get(folded).map_or(&[][..], Vec::as_slice);
        let with_tag = |tag| {
            spellings
                .iter()
                .filter(|(_, own, _)| *own == tag)
                .map(|(_, _, count)| count)
                .sum::<u32>()
        };
        spellings.iter().map(move |(spelling, tag, count)| {
            (
                spelling.as_str(),
                *tag,
                *count as f32 / with_tag(*tag) as f32,
            )
        })
    }

    /// The probability that a form of one shape has a lemma of another, given its tag.
    pub fn chance(&self, tag: Option<usize>, form: Shape, lemma: Shape) -> f32 {
        let counts = self.shapes.get(&(tag, form)).copied().unwrap_or_default();
        (counts[lemma as usize] as f32 + 0.25)
            / (counts.iter().sum::<u32>() as f32 + 0.25 * Shape::COUNT as f32)
    }
}
