//! The default model's encoder, which reads each distinct form once and then the sentence.

use super::cache::FormCache;
use super::config::SentenceConfig;
use super::decoder::MemoryWidths;
use super::dropout::Dropout;
use super::forms::{Form, FormEncoder};
use super::gru::BiGru;
use super::input::Input;
use super::kernels::{add, join};
use super::layers::Linear;
use super::lookup::{Lookup, distinct};
use super::memory::{Encoded, Guide};
use super::sequences::Sequences;
use super::tagger::{Tagger, Tagging};
use super::vocabulary::Vocabulary;
use super::weights::{MissingWeight, Store};
use crate::lexicon::Lexicon;

pub struct SentenceEncoder {
    config: SentenceConfig,
    forms: FormEncoder,
    words: Vec<BiGru>,
    tagger: Option<Tagger>,
    guidance: Linear,
}

impl SentenceEncoder {
    pub fn new(
        store: &mut Store,
        config: &SentenceConfig,
        vocabulary: &Vocabulary,
        tags: bool,
    ) -> Result<Self, MissingWeight> {
        let &SentenceConfig {
            hidden,
            word_hidden,
            word_layers,
            guidance,
            ..
        } = config;
        let summary = 2 * hidden + 2 * word_hidden;
        let labels = if tags {
            vocabulary.tags.len() + vocabulary.features.len()
        } else {
            0
        };
        let word_layer = |layer| {
            let input = 2 * if layer == 0 { hidden } else { word_hidden };
            BiGru::new(
                store,
                &format!("encoder.words.{layer}"),
                [input, word_hidden],
            )
        };
        Ok(Self {
            config: config.clone(),
            words: (0..word_layers).map(word_layer).collect::<Result<_, _>>()?,
            forms: FormEncoder::new(store, config, vocabulary)?,
            tagger: tags
                .then(|| Tagger::new(store, config, vocabulary))
                .transpose()?,
            guidance: Linear::new(store, "encoder.guidance", [summary + labels, guidance])?,
        })
    }

    pub fn widths(&self) -> MemoryWidths {
        let SentenceConfig {
            hidden,
            word_hidden,
            guidance,
            ..
        } = self.config;
        MemoryWidths {
            annotation: 2 * hidden,
            summary: 2 * hidden + 2 * word_hidden,
            guidance: Some(guidance),
        }
    }

    pub fn encode(
        &self,
        inputs: &[Input],
        vocabulary: &Vocabulary,
        lexicon: &Lexicon,
        dropout: &mut Dropout,
        cache: Option<&FormCache>,
    ) -> (Encoded, Option<Tagging>) {
        // 1. Each distinct form, out of context.
        let (forms, source_of_word) = distinct(inputs.iter().flat_map(|input| {
            input.words.clone().map(|word| Form {
                text: &input.forms[word],
                own_tag: input.own_tags.and_then(|tags| tags[word]),
            })
        }));
        let mut read = |forms: &[Form]| self.forms.read(forms, vocabulary, lexicon, dropout);
        let forms = match cache {
            Some(cache) => cache.get(&forms, read),
            None => read(&forms),
        };
        let words = Lookup::new(forms.vectors, &source_of_word); // [words, 2 * hidden]

        // 2. The sentence. Layers after the first are residual.
        let sentences = Sequences::from_lengths(inputs.iter().map(|input| input.words.len()));
        let mut read = |layer: &BiGru, input: Lookup| {
            let states = layer.read(dropout.apply_to_each(input), &sentences, dropout);
            join(states, 1)
        };
        let first = read(&self.words[0], words.clone());
        let contexts = (self.words[1..].iter()).fold(first, |below, layer| {
            add(read(layer, below.clone().into()), below)
        }); // [words, 2 * word_hidden]
        let mut encoded = Encoded {
            sources: forms.sources,
            annotations: dropout.apply(forms.annotations),
            sequences: forms.sequences,
            source_of_word,
            summaries: dropout.apply(join([words.clone().expand(), contexts], 1)),
            guide: None,
        };

        // 3. The tag and the features, which guide the lemma.
        let tagging = (self.tagger.as_ref())
            .map(|tagger| tagger.tag(&encoded, dropout.apply_to_each(words), &sentences));
        encoded.guide = Some(Guide {
            layer: self.guidance.clone(),
            beliefs: tagging.as_ref().map(|tagging| tagging.beliefs.clone()),
        });
        (encoded, tagging)
    }
}
