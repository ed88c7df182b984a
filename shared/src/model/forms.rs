//! The first half of the default model's encoder: all that can be said of a form out of context.

use std::sync::Arc;

use burn::tensor::Tensor;

use super::config::SentenceConfig;
use super::dropout::Dropout;
use super::gru::BiGru;
use super::input::{MAX_WORD, readable};
use super::kernels::{add, join, scale};
use super::layers::{Embedding, Linear};
use super::lookup::{Lookup, distinct};
use super::memory::{Piece, Source};
use super::sequences::Sequences;
use super::tensors::{matrix, rows};
use super::vocabulary::Vocabulary;
use super::weights::{MissingWeight, Store};
use crate::lexicon::{Lexicon, Profile};
use crate::text::Marker;

/// Keeps the embeddings of common forms from drowning their spelling while they are still random.
const COMMON_SCALE: f32 = 0.3;

/// A form to read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form<'a> {
    pub text: &'a str,
    /// In training, the tag that is left out of its profile.
    pub own_tag: Option<usize>,
}

/// Forms that have been read.
pub struct Forms {
    pub sources: Vec<Arc<Source>>,
    pub sequences: Sequences,
    /// A vector for each piece of each source, `[positions, 2 * hidden]`.
    pub annotations: Tensor<2>,
    /// `[forms, 2 * hidden]`.
    pub vectors: Tensor<2>,
}

pub struct FormEncoder {
    letters: Embedding,
    capitals: Embedding,
    characters: BiGru,
    profile: Linear,
    common: Embedding,
    recall: Linear,
}

impl FormEncoder {
    pub fn new(
        store: &mut Store,
        config: &SentenceConfig,
        vocabulary: &Vocabulary,
    ) -> Result<Self, MissingWeight> {
        let &SentenceConfig {
            embedding,
            hidden,
            word_embedding,
            ..
        } = config;
        let (symbols, common) = (vocabulary.alphabet.size(), vocabulary.common.len() + 1);
        let hints = Profile::width(vocabulary.tags.len());
        Ok(Self {
            letters: Embedding::new(store, "encoder.letters", [symbols, embedding])?,
            capitals: Embedding::new(store, "encoder.capitals", [2, embedding])?,
            characters: BiGru::new(store, "encoder.characters", [embedding, hidden])?,
            profile: Linear::without_bias(store, "encoder.profile", [hints, 2 * hidden])?,
            common: Embedding::new(store, "encoder.common", [common, word_embedding])?,
            recall: Linear::without_bias(store, "encoder.recall", [word_embedding, 2 * hidden])?,
        })
    }

    pub fn read(
        &self,
        forms: &[Form],
        vocabulary: &Vocabulary,
        lexicon: &Lexicon,
        dropout: &mut Dropout,
    ) -> Forms {
        let sources: Vec<_> = (forms.iter())
            .map(|form| Arc::new(source(form.text, vocabulary)))
            .collect();
        let sequences = Sequences::from_lengths(sources.iter().map(|source| source.pieces.len()));

        // 1. Characters. A form's vector is the last state of each direction.
        let embedded = self.embed(&sources, vocabulary, dropout); // [positions, embedding]
        let [rightward, leftward] = self.characters.read(embedded, &sequences, dropout);
        let (firsts, lasts): (Vec<_>, Vec<_>) = (sequences.spans())
            .map(|span| (span.start, span.end - 1))
            .unzip();
        let ends = [
            rows(rightward.clone(), &lasts),
            rows(leftward.clone(), &firsts),
        ];
        let spelled = join(ends, 1); // [forms, 2 * hidden]

        // 2. What the lexicon knows of the form and its kin, and a common form's own embedding.
        let shape = [forms.len(), Profile::width(vocabulary.tags.len())];
        let mut hints = Vec::with_capacity(shape[0] * shape[1]);
        for form in forms {
            lexicon.profile(form.text).write(form.own_tag, &mut hints);
        }
        let hints = matrix(hints, shape, &spelled.device());
        let common: Vec<usize> = (forms.iter())
            .map(|form| match dropout.drops_word() {
                true => 0,
                false => vocabulary.common_form(form.text),
            })
            .collect();
        let remembered = dropout.apply(scale(self.common.forward(&common), COMMON_SCALE)); // [forms, word_embedding]
        let profiled = add(spelled, self.profile.forward(hints));
        Forms {
            sources,
            sequences,
            annotations: join([rightward, leftward], 1),
            vectors: add(profiled, self.recall.forward(remembered)),
        }
    }

    /// Each character is its small letter, plus whether it was a capital.
    fn embed(
        &self,
        sources: &[Arc<Source>],
        vocabulary: &Vocabulary,
        dropout: &mut Dropout,
    ) -> Lookup {
        let characters = Marker::COUNT..vocabulary.alphabet.size();
        let pieces = sources.iter().flat_map(|source| &source.copies);
        let (kinds, index) = distinct(pieces.map(|&[typed, lower, _]| {
            let readable = lower < Marker::COUNT
                || (characters.contains(&lower) && !dropout.drops_character());
            let letter = if readable {
                lower
            } else {
                Marker::Unknown.symbol()
            };
            (letter, usize::from(typed != lower))
        }));
        let (letters, capitals): (Vec<_>, Vec<_>) = kinds.into_iter().unzip();
        let embedded = self
            .capitals
            .add_to(self.letters.forward(&letters), &capitals);
        dropout.apply_to_each(Lookup::new(embedded, &index))
    }
}

/// `<w> form </w>`.
fn source(form: &str, vocabulary: &Vocabulary) -> Source {
    let (alphabet, casing) = (&vocabulary.alphabet, vocabulary.spelling.casing);
    let mut source = Source::default();
    let room = form.len().min(MAX_WORD) + 2;
    (source.pieces, source.copies) = (Vec::with_capacity(room), Vec::with_capacity(room));
    let mark = |source: &mut Source, marker: Marker| {
        source.pieces.push(Piece::Marker(marker));
        source.copies.push([marker.symbol(); 3]);
    };
    mark(&mut source, Marker::WordStart);
    for c in readable(form) {
        let copies = [c, casing.lower(c), casing.upper(c)];
        source.pieces.push(Piece::Character(c));
        source
            .copies
            .push(copies.map(|c| source.extension.insert(alphabet, c)));
    }
    mark(&mut source, Marker::WordEnd);
    source
}
