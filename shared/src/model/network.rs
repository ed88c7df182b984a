//! An encoder and its decoders, put together.

use super::cache::FormCache;
use super::config::{EncoderConfig, ModelConfig};
use super::decoder::{Decoder, MemoryWidths};
use super::dropout::Dropout;
use super::editor::Editor;
use super::input::Input;
use super::memory::Encoded;
use super::sentence::SentenceEncoder;
use super::tagger::Tagging;
use super::vocabulary::Vocabulary;
use super::weights::{MissingWeight, Store};
use super::window::WindowEncoder;
use crate::lexicon::Lexicon;
use crate::predict::Task;
use crate::text::Marker;

pub struct Network {
    encoder: Encoder,
    decoders: Vec<(Task, Decoder)>,
    editor: Option<Editor>,
}

enum Encoder {
    Window(Box<WindowEncoder>),
    Sentence(Box<SentenceEncoder>),
}

/// The markers around a decoder's output.
#[derive(Clone, Copy)]
pub struct Frame {
    pub open: &'static [Marker],
    /// The first of these ends the text.
    pub close: &'static [Marker],
}

impl Network {
    pub fn new(
        store: &mut Store,
        config: &ModelConfig,
        vocabulary: &Vocabulary,
    ) -> Result<Self, MissingWeight> {
        let symbols = vocabulary.alphabet.size();
        let encoder = match &config.encoder {
            EncoderConfig::Window(window) => {
                Encoder::Window(WindowEncoder::new(store, window, vocabulary)?.into())
            }
            EncoderConfig::Sentence(sentence) => Encoder::Sentence(
                SentenceEncoder::new(store, sentence, vocabulary, config.has(Task::Pos))?.into(),
            ),
        };
        let widths = match &encoder {
            Encoder::Window(encoder) => encoder.widths(),
            Encoder::Sentence(encoder) => encoder.widths(),
        };
        let unguided = MemoryWidths {
            guidance: None,
            ..widths
        };
        let mut decoders = Vec::new();
        for &task in &config.tasks {
            let decoder = match (task, &encoder) {
                (Task::Lemma, _) => Decoder::new(store, "lemma", &config.decoder, widths, symbols)?,
                (Task::Autoencode, _) => {
                    Decoder::new(store, "autoencode", &config.auxiliary, unguided, symbols)?
                }
                (Task::Pos, Encoder::Window(_)) => {
                    Decoder::new(store, "pos", &config.auxiliary, unguided, symbols)?
                }
                (Task::Pos, Encoder::Sentence(_)) => continue,
            };
            decoders.push((task, decoder));
        }
        let editor = (config.editor.as_ref())
            .filter(|_| config.has(Task::Lemma))
            .map(|editor| Editor::new(store, editor, widths, vocabulary.endings.len() + 1))
            .transpose()?;
        Ok(Self {
            encoder,
            decoders,
            editor,
        })
    }

    /// Encodes the words of the inputs. The sentence encoder tags them as it goes.
    pub fn encode(
        &self,
        inputs: &[Input],
        vocabulary: &Vocabulary,
        lexicon: &Lexicon,
        dropout: &mut Dropout,
        cache: Option<&FormCache>,
    ) -> (Encoded, Option<Tagging>) {
        match &self.encoder {
            Encoder::Window(encoder) => (encoder.encode(inputs, vocabulary, dropout), None),
            Encoder::Sentence(encoder) => {
                encoder.encode(inputs, vocabulary, lexicon, dropout, cache)
            }
        }
    }

    /// Whether this is the papers' model, which has no lexicon to lean on.
    pub fn reads_windows(&self) -> bool {
        matches!(self.encoder, Encoder::Window(_))
    }

    /// The decoder that spells a task's output.
    pub fn decoder(&self, task: Task) -> Option<&Decoder> {
        self.decoders
            .iter()
            .find(|(own, _)| *own == task)
            .map(|(_, decoder)| decoder)
    }

    /// The default model's short way to a lemma.
    pub fn editor(&self) -> Option<&Editor> {
        self.editor.as_ref()
    }

    /// The papers write `<w> lemma </w> <eos>`. The default model saves the two steps that say nothing.
    pub fn frame(&self, task: Task) -> Frame {
        match (&self.encoder, task) {
            (Encoder::Sentence(_), _) => Frame {
                open: &[],
                close: &[Marker::WordEnd],
            },
            (Encoder::Window(_), Task::Pos) => Frame {
                open: &[Marker::TagStart],
                close: &[Marker::TagEnd, Marker::End],
            },
            (Encoder::Window(_), _) => Frame {
                open: &[Marker::WordStart],
                close: &[Marker::WordEnd, Marker::End],
            },
        }
    }
}
