//! What a caller asks for, and what it gets for each word.

use serde::{Deserialize, Serialize};

/// One of the three things that a model can learn to say about a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Spell the dictionary form.
    Lemma,
    /// Spell the form again.
    Autoencode,
    /// Name the part of speech.
    Pos,
}

/// The optional parts of an [`Analysis`]. Asking for them never changes which lemma or tag wins.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Also run the auto-encoder.
    pub autoencode: bool,
    /// Record a [`Trace`] of each task. This implies `autoencode`.
    pub attention: bool,
    /// How many other lemmas to offer for each word, at most.
    pub alternatives: usize,
    /// Keep the treebank's marks in lemmas, as in Finnish `aamu#pala`. Annotation that is scored or
    /// trained on needs them, and readers and search do not.
    pub markup: bool,
}

/// Everything predicted for one word. A task that the model did not learn gives `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Analysis {
    /// The dictionary form, in NFC and never empty.
    pub lemma: Option<String>,
    /// The part of speech.
    pub upos: Option<String>,
    /// The morphological features, as CoNLL-U writes them: `_` when the word has none.
    pub feats: Option<String>,
    /// The form as the auto-encoder spells it, when [`Options`] asks for it.
    pub autoencoding: Option<String>,
    /// The probability that the lemma is right, from 0 to 1.
    pub confidence: f32,
    /// Whether training saw this form, in any letter case.
    pub known: bool,
    /// What chose the lemma.
    pub origin: Origin,
    /// Other lemmas, the likeliest first.
    pub alternatives: Vec<Alternative>,
    /// One trace for each task, in the order of [`Task`], when [`Options`] asks for them.
    pub traces: Vec<Trace>,
}

/// What chose a lemma.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The decoder spelled it.
    #[default]
    Decoder,
    /// The editor changed the end of the form, and was sure enough to spare the decoder.
    Editor,
    /// Training saw this form with the predicted tag, and always with this lemma.
    Lexicon,
    /// The user's overrides name it.
    Override,
    /// The form is its own lemma, because it is an address, has no letters or is too long to decode.
    Copy,
}

/// A lemma that lost.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alternative {
    /// The dictionary form.
    pub lemma: String,
    /// The probability that it is right.
    pub confidence: f32,
}

/// Where one head of the network looked while it produced its output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// The head.
    pub task: Task,
    /// What the head produced. For the lemma this is the word's lemma only when its [`Origin`]
    /// is the decoder; otherwise it is the decoder's own opinion, which was not needed.
    pub output: String,
    /// A label for each position that could be attended to: a character, a marker such as
    /// `<w>`, or a neighbouring word.
    pub source: Vec<String>,
    /// One step for each output symbol.
    pub steps: Vec<Step>,
}

/// One output symbol of a [`Trace`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// A character, a marker such as `</w>`, or a whole tag.
    pub symbol: String,
    /// The probability that the head gave it.
    pub probability: f32,
    /// One weight for each source position; they sum to 1.
    pub attention: Vec<f32>,
}
