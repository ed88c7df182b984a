//! The default model's part-of-speech head: a linear term from the word in its sentence, plus
//! one attention step over the word's characters and its neighbours.

use std::ops::Range;

use burn::tensor::Tensor;

use super::attention::{Attention, weighted_sum};
use super::config::SentenceConfig;
use super::kernels::{join, sigmoid, softmax};
use super::layers::{Embedding, Linear};
use super::lookup::Lookup;
use super::memory::Encoded;
use super::sequences::{Reach, Sequences};
use super::tensors::rows;
use super::vocabulary::Vocabulary;
use super::weights::{MissingWeight, Store};

/// How many words on each side the tagger attends to.
const NEIGHBOURS: usize = 3;

pub struct Tagger {
    attention: Attention,
    /// Added to a neighbour's key, for its distance and side.
    offsets: Embedding,
    tags: Linear,
    features: Option<Linear>,
}

/// The tagger's verdict on each word.
pub struct Tagging {
    /// Logits, `[words, tags]`.
    pub tags: Tensor<2>,
    /// A logit for each `Name=Value`, `[words, features]`.
    pub features: Option<Tensor<2>>,
    /// The probabilities of both, side by side. They guide the lemma, but its loss does not bend them.
    pub beliefs: Tensor<2>,
    /// Over the [`neighbours`] before, the word's source and the neighbours after.
    pub attention: Tensor<2>,
}

/// The words before and after `word` that the tagger attends to.
pub fn neighbours(word: usize, sentence: &Range<usize>) -> [Range<usize>; 2] {
    [
        word.saturating_sub(NEIGHBOURS).max(sentence.start)..word,
        word + 1..(word + 1 + NEIGHBOURS).min(sentence.end),
    ]
}

impl Tagger {
    pub fn new(
        store: &mut Store,
        config: &SentenceConfig,
        vocabulary: &Vocabulary,
    ) -> Result<Self, MissingWeight> {
        let (annotation, summary) = (
            2 * config.hidden,
            2 * config.hidden + 2 * config.word_hidden,
        );
        let features = vocabulary.features.len();
        Ok(Self {
            attention: Attention::new(
                store,
                "pos.attention",
                summary,
                annotation,
                config.attention,
            )?,
            offsets: Embedding::new(store, "pos.offsets", [2 * NEIGHBOURS + 1, config.attention])?,
            tags: Linear::new(
                store,
                "pos.tags",
                [summary + annotation, vocabulary.tags.len()],
            )?,
            features: (features > 0)
                .then(|| Linear::new(store, "pos.features", [summary + annotation, features]))
                .transpose()?,
        })
    }

    /// `words` is each word's vector before it meets its sentence, `[words, annotation]`.
    pub fn tag(&self, encoded: &Encoded, words: Lookup, sentences: &Sequences) -> Tagging {
        let characters = encoded.sequences.positions();
        let width = encoded.sequences.longest() + 2 * NEIGHBOURS;
        let each_word = || {
            sentences.spans().flat_map(|sentence| {
                sentence
                    .clone()
                    .map(move |word| (word, neighbours(word, &sentence)))
            })
        };
        let own = |word: usize| encoded.sequences.span(encoded.source_of_word[word]);

        // The values are the characters, then the words.
        let values = join([encoded.annotations.clone(), words.distinct.clone()], 0);
        let after_characters = |side: Range<usize>| side.map(|word| characters + words.find(word));
        let value_reach = Reach::new(
            each_word().map(|(word, [before, after])| {
                after_characters(before)
                    .chain(own(word))
                    .chain(after_characters(after))
            }),
            width,
        );

        // A neighbour's key depends on who is looking, so there is one for each pair of words.
        let mut key_rows: Vec<usize> = (0..characters).collect();
        let mut offsets = vec![NEIGHBOURS; characters];
        let key_reach = each_word().map(|(word, sides)| {
            let [before, after] = sides.map(|side| {
                let first = key_rows.len();
                offsets.extend(side.clone().map(|neighbour| neighbour + NEIGHBOURS - word));
                key_rows.extend(after_characters(side));
                first..key_rows.len()
            });
            before.chain(own(word)).chain(after)
        });
        let key_reach = Reach::new(key_reach, width);
        let keys = self.offsets.add_to(
            rows(self.attention.keys(values.clone()), &key_rows),
            &offsets,
        );

        let attention = self
            .attention
            .weights(encoded.summaries.clone(), keys, &key_reach, None);
        let attended = weighted_sum(attention.clone(), values, &value_reach); // [words, annotation]
        let evidence = join([encoded.summaries.clone(), attended], 1);
        let tags = self.tags.forward(evidence.clone());
        let features = self.features.as_ref().map(|layer| layer.forward(evidence));
        let beliefs = [softmax(tags.clone().detach())]
            .into_iter()
            .chain(features.clone().map(|features| sigmoid(features.detach())));
        Tagging {
            beliefs: join(beliefs, 1),
            tags,
            features,
            attention,
        }
    }
}
