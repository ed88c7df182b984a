//! The shape of a network.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::context::{self, Context, Units};
use crate::predict::Task;

/// A named architecture, with its training recipe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// The sentence encoder, with a copy gate and a lexicon.
    #[default]
    Default,
    /// Multi-task Lematus (Watson 2018).
    Thesis,
    /// Lematus (Bergmanis & Goldwater 2018): the same network, for the lemma alone.
    Lematus,
}

impl fmt::Display for Preset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Default => "default",
            Self::Thesis => "thesis",
            Self::Lematus => "lematus",
        })
    }
}

/// Everything that decides which weights a network has and how it is searched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    /// The heads.
    pub tasks: Vec<Task>,
    /// The encoder.
    pub encoder: EncoderConfig,
    /// The lemma decoder.
    pub decoder: DecoderConfig,
    /// The short way to a lemma, for the sentence encoder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub editor: Option<EditorConfig>,
    /// The decoders of the other tasks.
    pub auxiliary: DecoderConfig,
    /// The most hypotheses that beam search keeps for a word.
    pub beam: usize,
    /// Whether each word is read without its sentence. Training on a word list sets this, since
    /// such a network has never met a context.
    #[serde(default)]
    pub words_alone: bool,
}

/// Which encoder reads the input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum EncoderConfig {
    /// Reads a window of characters around each word.
    Window(WindowConfig),
    /// Reads each form once, and then the sentence.
    Sentence(SentenceConfig),
}

/// The widths of the window encoder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WindowConfig {
    /// Of a symbol's embedding.
    pub embedding: usize,
    /// Of each GRU.
    pub hidden: usize,
    /// The "characters of context" on each side. As in Watson's scripts, the marker next to the
    /// word counts, so 20 is 19 symbols of text. With whole words as units, it is a number of words.
    pub context: usize,
    /// What the context is cut into.
    #[serde(default)]
    pub units: Units,
}

impl WindowConfig {
    /// Its context, as the command line writes it.
    pub fn context(&self) -> Context {
        Context {
            units: self.units,
            reach: self.context,
        }
    }
}

/// The widths of the sentence encoder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SentenceConfig {
    /// Of a character's embedding.
    pub embedding: usize,
    /// Of each direction of the character GRU.
    pub hidden: usize,
    /// Of a common form's embedding.
    pub word_embedding: usize,
    /// Of each direction of the word GRU.
    pub word_hidden: usize,
    /// The number of word GRU layers.
    pub word_layers: usize,
    /// Of the tagger's attention layer.
    pub attention: usize,
    /// Of the vector that tells the lemma decoder about the sentence and the tag.
    pub guidance: usize,
}

/// The widths of the editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EditorConfig {
    /// Of its query and of its output layer.
    pub hidden: usize,
    /// Of the attention layer that points at the cut.
    pub attention: usize,
}

/// The widths and the optional parts of a decoder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DecoderConfig {
    /// Of an output symbol's embedding.
    pub embedding: usize,
    /// Of each GRU.
    pub hidden: usize,
    /// Of the attention layer.
    pub attention: usize,
    /// Of the deep output layer.
    pub output: usize,
    /// Whether a second GRU sits on the conditional one.
    pub deep: bool,
    /// Whether it can copy the attended character.
    pub copy: bool,
    /// Whether attention knows where it was at the previous step.
    pub location: bool,
}

impl ModelConfig {
    const MAX_WIDTH: usize = 2048;

    /// The architecture of a preset.
    pub fn preset(preset: Preset) -> Self {
        let tasks = vec![Task::Lemma, Task::Autoencode, Task::Pos];
        match preset {
            Preset::Lematus => Self {
                tasks: vec![Task::Lemma],
                ..Self::preset(Preset::Thesis)
            },
            Preset::Thesis => {
                let decoder = DecoderConfig {
                    embedding: 300,
                    hidden: 100,
                    attention: 200,
                    output: 300,
                    deep: true,
                    copy: false,
                    location: false,
                };
                let encoder = EncoderConfig::Window(WindowConfig {
                    embedding: 300,
                    hidden: 100,
                    context: context::USUAL,
                    units: Units::Chars,
                });
                Self {
                    tasks,
                    encoder,
                    editor: None,
                    auxiliary: decoder.clone(),
                    decoder,
                    beam: 12,
                    words_alone: false,
                }
            }
            Preset::Default => Self {
                tasks,
                encoder: EncoderConfig::Sentence(SentenceConfig {
                    embedding: 64,
                    hidden: 96,
                    word_embedding: 32,
                    word_hidden: 96,
                    word_layers: 1,
                    attention: 64,
                    guidance: 64,
                }),
                decoder: DecoderConfig {
                    embedding: 64,
                    hidden: 128,
                    attention: 64,
                    output: 128,
                    deep: false,
                    copy: true,
                    location: true,
                },
                editor: Some(EditorConfig {
                    hidden: 64,
                    attention: 32,
                }),
                auxiliary: DecoderConfig {
                    embedding: 32,
                    hidden: 64,
                    attention: 32,
                    output: 64,
                    deep: false,
                    copy: false,
                    location: true,
                },
                beam: 4,
                words_alone: false,
            },
        }
    }

    /// Whether the network has this head.
    pub fn has(&self, task: Task) -> bool {
        self.tasks.contains(&task)
    }

    /// Names the first setting that no network can have.
    pub fn validate(&self) -> Result<(), String> {
        let mut widths = vec![("beam", self.beam)];
        for decoder in [&self.decoder, &self.auxiliary] {
            widths.extend([
                ("embedding", decoder.embedding),
                ("hidden", decoder.hidden),
                ("attention", decoder.attention),
                ("output", decoder.output),
            ]);
        }
        if let Some(editor) = &self.editor {
            widths.extend([("hidden", editor.hidden), ("attention", editor.attention)]);
        }
        match &self.encoder {
            EncoderConfig::Window(_) if self.editor.is_some() => {
                return Err("`editor` needs the sentence encoder".into());
            }
            EncoderConfig::Window(_) if self.decoder.copy || self.auxiliary.copy => {
                return Err("`copy` needs the sentence encoder".into());
            }
            EncoderConfig::Window(window) => widths.extend([
                ("embedding", window.embedding),
                ("hidden", window.hidden),
                ("context", window.context.max(1)),
            ]),
            EncoderConfig::Sentence(sentence) => widths.extend([
                ("embedding", sentence.embedding),
                ("hidden", sentence.hidden),
                ("word_embedding", sentence.word_embedding),
                ("word_hidden", sentence.word_hidden),
                ("word_layers", sentence.word_layers),
                ("attention", sentence.attention),
                ("guidance", sentence.guidance),
            ]),
        }
        match widths
            .into_iter()
            .find(|(_, width)| !(1..=Self::MAX_WIDTH).contains(width))
        {
            Some((name, width)) => Err(format!(
                "`{name}` is {width}, but must be from 1 to {}",
                Self::MAX_WIDTH
            )),
            None if self.tasks.is_empty() => Err("`tasks` is empty".into()),
            None => Ok(()),
        }
    }
}
