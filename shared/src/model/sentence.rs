//! The default model's encoder, which reads each distinct form once and then the sentence.

use burn::tensor::Tensor;
use burn::tensor::activation::{sigmoid, softmax};
use foldhash::HashMap;

use super::config::SentenceConfig;
use super::decoder::MemoryWidths;
use super::dropout::Dropout;
use super::gru::BiGru;
use super::input::{Input, readable};
use super::layers::{Embedding, Linear, tanh};
use super::memory::{Encoded, Piece, Source};
use super::sequences::Sequences;
use super::tagger::{Tagger, Tagging};
use super::tensors::{matrix, rows};
use super::vocabulary::Vocabulary;
use super::weights::{MissingWeight, Store};
use crate::lexicon::{Lexicon, Profile};
use crate::text::Marker;

/// Keeps the embeddings of common forms from drowning their spelling while they are still random.
const COMMON_SCALE: f32 = 0.3;

pub struct SentenceEncoder {
    config: SentenceConfig,
    letters: Embedding,
    capitals: Embedding,
    characters: BiGru,
    profile: Linear,
    common: Embedding,
    recall: Linear,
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
            embedding,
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
            let input = if layer == 0 {
                2 * hidden
            } else {
                2 * word_hidden
            };
            BiGru::new(
                store,
                &format!("encoder.words.{layer}"),
                [input, word_hidden],
            )
        };
        Ok(Self {
            config: config.clone(),
            words: (0..word_layers).map(word_layer).collect::<Result<_, _>>()?,
            letters: Embedding::new(
                store,
                "encoder.letters",
                [vocabulary.alphabet.size(), embedding],
            )?,
            capitals: Embedding::new(store, "encoder.capitals", [2, embedding])?,
            characters: BiGru::new(store, "encoder.characters", [embedding, hidden])?,
            profile: Linear::without_bias(
                store,
                "encoder.profile",
                [Profile::width(vocabulary.tags.len()), 2 * hidden],
            )?,
            common: Embedding::new(
                store,
                "encoder.common",
                [vocabulary.common.len() + 1, config.word_embedding],
            )?,
            recall: Linear::without_bias(
                store,
                "encoder.recall",
                [config.word_embedding, 2 * hidden],
            )?,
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
    ) -> (Encoded, Option<Tagging>) {
        let sentences = Sequences::from_lengths(inputs.iter().map(|input| input.words.len()));
        let (forms, source_of_word) = distinct_forms(inputs);
        let sources: Vec<Source> = forms.iter().map(|form| source(form, vocabulary)).collect();
        let sequences = Sequences::from_lengths(sources.iter().map(|source| source.pieces.len()));

        // 1. Characters. A form's vector is the last state of each direction.
        let embedded = self.embed(&sources, vocabulary, dropout); // [positions, embedding]
        let [rightward, leftward] = self.characters.read(embedded, &sequences, dropout);
        let (firsts, lasts): (Vec<_>, Vec<_>) = source_of_word
            .iter()
            .map(|&source| sequences.span(source))
            .map(|span| (span.start, span.end - 1))
            .unzip();
        let spelled = Tensor::cat(
            vec![
                rows(rightward.clone(), &lasts),
                rows(leftward.clone(), &firsts),
            ],
            1,
        ); // [words, 2 * hidden]
        let annotations = dropout.apply(Tensor::cat(vec![rightward, leftward], 1)); // [positions, 2 * hidden]

        // 2. What the lexicon knows of the form and its kin, and a common form's own embedding.
        let profiles: Vec<Profile> = forms.iter().map(|form| lexicon.profile(form)).collect();
        let own_tags = inputs.iter().flat_map(|input| {
            input
                .words
                .clone()
                .map(|word| input.own_tags.and_then(|tags| tags[word]))
        });
        let mut hints = Vec::new();
        source_of_word
            .iter()
            .zip(own_tags)
            .for_each(|(&source, own_tag)| profiles[source].write(own_tag, &mut hints));
        let hints = matrix(
            hints,
            [sentences.positions(), Profile::width(vocabulary.tags.len())],
            &spelled.device(),
        );
        let common: Vec<usize> = forms
            .iter()
            .map(|form| vocabulary.common_form(form))
            .collect();
        let common: Vec<usize> = source_of_word
            .iter()
            .map(|&source| {
                if dropout.drops_word() {
                    0
                } else {
                    common[source]
                }
            })
            .collect();
        let remembered = dropout.apply(self.common.forward(&common) * COMMON_SCALE); // [words, word_embedding]
        let words = spelled + self.profile.forward(hints) + self.recall.forward(remembered);

        // 3. The sentence. Layers after the first are residual.
        let mut read = |layer: &BiGru, input: Tensor<2>| {
            Tensor::cat(
                layer.read(dropout.apply(input), &sentences, dropout).into(),
                1,
            )
        };
        let first = read(&self.words[0], words.clone());
        let contexts = self.words[1..]
            .iter()
            .fold(first, |below, layer| below.clone() + read(layer, below)); // [words, 2 * word_hidden]
        let summaries = dropout.apply(Tensor::cat(vec![words.clone(), contexts], 1));

        // 4. The tag and the features. They guide the lemma, but its loss does not bend them.
        let mut encoded = Encoded {
            sources,
            annotations,
            sequences,
            source_of_word,
            summaries,
            guidance: None,
        };
        let tagging = self
            .tagger
            .as_ref()
            .map(|tagger| tagger.tag(&encoded, dropout.apply(words), &sentences));
        let mut evidence = vec![encoded.summaries.clone()];
        if let Some(tagging) = &tagging {
            evidence.push(softmax(tagging.tags.clone().detach(), 1));
            evidence.extend(
                tagging
                    .features
                    .clone()
                    .map(|features| sigmoid(features.detach())),
            );
        }
        encoded.guidance = Some(tanh(self.guidance.forward(Tensor::cat(evidence, 1))));
        (encoded, tagging)
    }

    /// Each character is its small letter, plus whether it was a capital.
    fn embed(
        &self,
        sources: &[Source],
        vocabulary: &Vocabulary,
        dropout: &mut Dropout,
    ) -> Tensor<2> {
        let characters = Marker::COUNT..vocabulary.alphabet.size();
        let (letters, capitals): (Vec<_>, Vec<_>) = sources
            .iter()
            .flat_map(|source| &source.copies)
            .map(|&[typed, lower, _]| {
                let readable = lower < Marker::COUNT
                    || (characters.contains(&lower) && !dropout.drops_character());
                (
                    if readable {
                        lower
                    } else {
                        Marker::Unknown.symbol()
                    },
                    usize::from(typed != lower),
                )
            })
            .unzip();
        dropout.apply(self.letters.forward(&letters) + self.capitals.forward(&capitals))
    }
}

/// The distinct forms, and which of them each word is.
fn distinct_forms<'a>(inputs: &[Input<'a>]) -> (Vec<&'a str>, Vec<usize>) {
    let (mut forms, mut index) = (Vec::new(), HashMap::default());
    let words = inputs
        .iter()
        .flat_map(|input| &input.forms[input.words.clone()]);
    let indices = words.map(|form| {
        *index.entry(form).or_insert_with(|| {
            forms.push(form.as_str());
            forms.len() - 1
        })
    });
    let indices = indices.collect();
    (forms, indices)
}

/// `<w> form </w>`.
fn source(
    form: &str,
    Vocabulary {
        alphabet, spelling, ..
    }: &Vocabulary,
) -> Source {
    let mut source = Source::default();
    source.pieces.push(Piece::Marker(Marker::WordStart));
    source.pieces.extend(readable(form).map(Piece::Character));
    source.pieces.push(Piece::Marker(Marker::WordEnd));
    source.copies.extend(source.pieces.iter().map(|&piece| {
        match piece {
            Piece::Marker(marker) => [marker.symbol(); 3],
            Piece::Character(c) => [c, spelling.casing.lower(c), spelling.casing.upper(c)]
                .map(|c| source.extension.insert(alphabet, c)),
        }
    }));
    source
}
