//! Model files.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use lemmascope::Device;
use lemmascope::bundle::BUILT_IN_ENGLISH;
use lemmascope::predict::Lemmatizer;

/// `--model`, for every command that uses one.
#[derive(Args, Clone, Debug)]
pub struct ModelArgs {
    /// A model file [default: the built-in English model]
    #[arg(long, short)]
    pub model: Option<PathBuf>,
}

impl ModelArgs {
    /// The model, on the device.
    pub fn load(&self, device: &Device) -> Result<Lemmatizer> {
        Ok(self.load_with_size(device)?.0)
    }

    /// The model, and the size of its file in bytes.
    pub fn load_with_size(&self, device: &Device) -> Result<(Lemmatizer, usize)> {
        let context = || format!("cannot load {}", self.name());
        let bytes: Cow<'_, [u8]> = match &self.model {
            Some(path) => std::fs::read(path).with_context(context)?.into(),
            None => BUILT_IN_ENGLISH.into(),
        };
        let lemmatizer = Lemmatizer::from_bytes(&bytes, device).with_context(context)?;
        Ok((lemmatizer, bytes.len()))
    }

    /// What to call the model in messages.
    pub fn name(&self) -> String {
        match &self.model {
            Some(path) => path.display().to_string(),
            None => "the built-in English model".to_owned(),
        }
    }
}
