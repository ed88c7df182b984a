//! Model files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use lemmascope::Device;
use lemmascope::bundle::{BUILT_IN_ENGLISH, BundleError};
use lemmascope::predict::Lemmatizer;

/// Refuses to write a model over anything but another model: `--out *.conllu` would cost a corpus.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let name = path.display();
    ensure!(
        !path.is_dir(),
        "{name} is a folder: give --out the name of a file"
    );
    if path.is_file() {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let is_other = matches!(
            Lemmatizer::from_bytes(&bytes, &Device::flex()),
            Err(BundleError::NotAModel)
        );
        ensure!(
            bytes.is_empty() || !is_other,
            "{name} is not a model, and would be lost: choose another --out"
        );
    }
    Ok(())
}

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
