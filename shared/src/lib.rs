//! Lemmascope: a neural lemmatizer you can look inside.
//!
//! Data flows one way. [`tokenize`] or a [`corpus`] reader makes sentences; a
//! [`Lemmatizer`](predict::Lemmatizer), opened from a [`bundle`], runs them through the [`model`]
//! and its [`lexicon`]; and each word comes out as an [`Analysis`](predict::Analysis), whose
//! attention [`explain`] can draw. `train` makes new models, and [`evaluate`] scores them.
//!
//! The crate touches no file, terminal or page, so the CLI and the browser share all of it.
//!
//! ```
//! use lemmascope::Device;
//! use lemmascope::predict::{Lemmatizer, Options};
//!
//! let bytes = std::fs::read("models/en.safetensors")?;
//! let model = Lemmatizer::from_bytes(&bytes, &Device::flex())?;
//! let sentences = model.tokenizer().split("The children weren't sleeping.");
//! let forms: Vec<_> = sentences.iter().map(|sentence| sentence.forms()).collect();
//! let analyses = pollster::block_on(model.analyze(&forms, &Options::default()))?;
//! let lemmas: Vec<_> = analyses[0].iter().filter_map(|word| word.lemma.as_deref()).collect();
//! assert_eq!(lemmas, ["the", "child", "be", "not", "sleep", "."]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]
// Initial weights and word counts belong to the model, though only training asks for them.
#![cfg_attr(not(feature = "train"), allow(dead_code))]

pub mod bundle;
pub mod corpus;
pub mod evaluate;
pub mod explain;
pub mod lexicon;
pub mod model;
pub mod predict;
mod random;
pub mod text;
pub mod tokenize;
#[cfg(feature = "train")]
pub mod train;

pub use burn::tensor::{Device, DeviceType};
