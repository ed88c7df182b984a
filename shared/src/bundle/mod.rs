//! The model file: one `.safetensors` file that holds everything. `docs/model-file.md` has its layout.

pub(crate) mod container;
mod matrices;

use burn::tensor::Device;
use serde::{Deserialize, Serialize};

use crate::corpus::Protocol;
use crate::evaluate::Accuracy;
use crate::lexicon::{Columns, Lexicon};
use crate::model::vocabulary::Vocabulary;
use crate::model::{ModelConfig, Preset};
use crate::predict::ranker::Ranker;
use crate::predict::{Lemmatizer, Task};
use container::{Reader, Writer};

/// The version of the file format that this release writes. It reads this one and all before it.
pub const FORMAT_VERSION: u32 = 3;

/// The English model, trained on UD English-EWT (CC BY-SA 4.0).
#[cfg(feature = "built-in")]
pub const BUILT_IN_ENGLISH: &[u8] = include_bytes!("../../models/en.safetensors");

/// The name of a model's metadata entry.
const KIND: &str = "lemmascope";

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    /// It is some other kind of file.
    #[error("this is not a Lemmascope model")]
    NotAModel,
    /// It is not as long as its header says.
    #[error(
        "the model file is incomplete: it is not as long as its header says, so copy or download it again"
    )]
    Incomplete,
    /// A later release wrote it.
    #[error(
        "the model has the newer format version {format}, and this release reads up to version {FORMAT_VERSION}: upgrade Lemmascope"
    )]
    Newer {
        /// The file's version.
        format: u32,
    },
    /// Its contents are wrong.
    #[error("the model file is damaged: {0}")]
    Damaged(String),
}

impl BundleError {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// How weights are stored. They are computed with as 32-bit floats either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Exactly as trained.
    Float32,
    /// Rounded and deflated to about a fifth of the size, for the web.
    Int8,
}

/// How finely weights can be rounded, in steps to the root mean square of their column. Each
/// halving saves a bit a weight. At the coarsest, English dev loses 0.04 points.
const FINENESSES: [u8; 11] = [24, 20, 16, 14, 12, 10, 8, 7, 6, 5, 4];
/// That of [`Precision::Int8`], at which about one English lemma in 6,000 changes.
const USUAL_FINENESS: u8 = 16;

/// A model cannot be made as small as was asked.
#[derive(Debug, thiserror::Error)]
#[error("the smallest file that this model fits in has {smallest} bytes")]
pub struct TooLarge {
    /// Its size with the coarsest weights.
    pub smallest: usize,
}

/// Where a model comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Info {
    /// The preset that its training started from.
    pub preset: Preset,
    /// The protocol that selected its training words and scored dev.
    pub protocol: Protocol,
    /// The code of its language.
    pub language: Option<String>,
    /// Who made its training data.
    pub credit: Option<String>,
    /// The licence of its training data, and so its own.
    pub licence: Option<String>,
    /// The number of annotated words that it was trained on.
    pub training_words: usize,
    /// The number of epochs behind its weights.
    pub epochs: usize,
    /// Its accuracy on dev, before any export to 8 bits.
    pub dev: Option<Accuracy>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    info: Info,
    config: ModelConfig,
    vocabulary: Vocabulary,
    ranker: Ranker,
    /// Format 1 has no editor.
    #[serde(default)]
    edit_ranker: Ranker,
}

impl Lemmatizer {
    /// Opens a model file. Its sizes are checked before anything is allocated.
    pub fn from_bytes(bytes: &[u8], device: &Device) -> Result<Self, BundleError> {
        let (
            file,
            Header {
                info,
                config,
                vocabulary,
                ranker,
                edit_ranker,
            },
        ) = Reader::open(bytes, KIND)?;
        config.validate().map_err(BundleError::Damaged)?;
        if config.has(Task::Pos) && vocabulary.tags.is_empty() {
            return Err(BundleError::damaged("it has a tagger and no tags"));
        }
        let entries = file
            .table::<Columns>("lexicon")?
            .into_entries()
            .ok_or_else(|| BundleError::damaged("a lemma does not fit its form"))?;
        let lexicon = Lexicon::new(entries, &vocabulary);
        let mut lemmatizer = Self::new(
            info,
            config,
            vocabulary,
            lexicon,
            file.table("tokenizer")?,
            file.matrices("weights", device)?,
        )
        .map_err(BundleError::damaged)?;
        (lemmatizer.ranker, lemmatizer.edit_ranker, lemmatizer.format) =
            (ranker, edit_ranker, file.format);
        Ok(lemmatizer)
    }

    /// The model file.
    pub fn to_bytes(&self, precision: Precision) -> Vec<u8> {
        self.write((precision == Precision::Int8).then_some(USUAL_FINENESS))
    }

    /// The model file, with its weights rounded as finely as `limit` bytes allow.
    pub fn to_bytes_within(&self, limit: u64) -> Result<Vec<u8>, TooLarge> {
        let mut smallest = 0;
        for fineness in FINENESSES {
            let bytes = self.write(Some(fineness));
            if bytes.len() as u64 <= limit {
                return Ok(bytes);
            }
            smallest = bytes.len();
        }
        Err(TooLarge { smallest })
    }

    fn write(&self, fineness: Option<u8>) -> Vec<u8> {
        let mut file = Writer::default();
        file.matrices("weights", &self.weights, fineness);
        file.table("lexicon", &Columns::new(self.lexicon.entries()));
        file.table("tokenizer", &self.tokenizer);
        file.finish(
            KIND,
            &Header {
                info: self.info.clone(),
                config: self.config.clone(),
                vocabulary: self.vocabulary.clone(),
                ranker: self.ranker.clone(),
                edit_ranker: self.edit_ranker.clone(),
            },
        )
    }
}
