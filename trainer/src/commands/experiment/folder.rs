//! A run's folder. Its files are described in docs/experiments.md.

use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use itertools::Itertools;
use lemmascope::evaluate::Prediction;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::treebank::Data;
use crate::files::write_atomically;
use crate::report::Epoch;

const RUNS: &str = "runs";
const SUMMARY: &str = "run.json";
const CURVE: &str = "curve.json";
const LOCK: &str = "lock";

/// What a finished run was.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// The version of the trainer that made it.
    pub version: String,
    pub settings: Cell,
    pub data: Data,
    /// Every setting, as that version had them.
    pub recipe: serde_json::Value,
    pub parameters: usize,
    /// The epoch whose weights were kept.
    pub epoch: usize,
    /// The time that it took, on the clock.
    pub seconds: f64,
}

fn unreadable(path: &Path) -> String {
    format!(
        "cannot read {} (copy the run's folder again, or delete it)",
        path.display()
    )
}

/// The folder of one run, which may not exist yet.
pub struct Folder(PathBuf);

impl Folder {
    /// The folder for these settings on this data.
    pub fn new(out: &Path, cell: &Cell, data: &Data) -> Self {
        let rest = crc32fast::hash(format!("{}{}", cell.conditions(), data.checksum).as_bytes());
        Self(out.join(RUNS).join(format!("{}_{rest:08x}", cell.name())))
    }

    /// Every run's folder in an output folder, in the order of their names.
    pub fn all(out: &Path) -> Vec<Self> {
        let entries = out.join(RUNS).read_dir().into_iter().flatten().flatten();
        let paths = entries
            .map(|entry| entry.path())
            .filter(|path| path.is_dir());
        paths.sorted().map(Self).collect()
    }

    pub fn name(&self) -> String {
        (self.0.file_name().unwrap_or_default().to_string_lossy()).into_owned()
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.0.join("checkpoint")
    }

    pub fn model(&self) -> PathBuf {
        self.0.join("model.safetensors")
    }

    /// The summary is written last, but a copy that was cut short may lack any file.
    pub fn is_finished(&self) -> bool {
        let predictions = ["dev", "test"].map(|split| self.predictions_path(split));
        let records = [SUMMARY, CURVE].map(|name| self.0.join(name));
        records
            .iter()
            .chain(&predictions)
            .all(|path| path.is_file())
    }

    /// Keeps other processes off the run for as long as the file is open, unless one has it.
    /// The system lets go when a process dies, so no lock is ever stale.
    pub fn claim(&self) -> Result<Option<File>> {
        let context = || format!("cannot write in {}", self.0.display());
        fs::create_dir_all(&self.0).with_context(context)?;
        let file = File::create(self.0.join(LOCK)).with_context(context)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            // Some clusters' file systems have no locks, and there --shard keeps processes apart.
            Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
                Err(error).with_context(context)
            }
            _ => Ok(Some(file)),
        }
    }

    pub fn summary(&self) -> Result<Summary> {
        self.read_json(SUMMARY)
    }

    pub fn curve(&self) -> Result<Vec<Epoch>> {
        self.read_json(CURVE)
    }

    pub fn write_curve(&self, curve: &[Epoch]) -> Result<()> {
        write_atomically(&self.0.join(CURVE), &serde_json::to_vec(curve)?)
    }

    pub fn predictions(&self, split: &str) -> Result<Vec<Prediction>> {
        let path = self.predictions_path(split);
        let read = || -> Result<Vec<Prediction>> {
            let text = std::io::read_to_string(GzDecoder::new(File::open(&path)?))?;
            Ok(serde_json::Deserializer::from_str(&text)
                .into_iter()
                .try_collect()?)
        };
        read().with_context(|| unreadable(&path))
    }

    pub fn write_predictions(&self, split: &str, predictions: &[Prediction]) -> Result<()> {
        let mut file = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
        for prediction in predictions {
            serde_json::to_writer(&mut file, prediction)?;
            file.write_all(b"\n")?;
        }
        let bytes = file.into_inner()?.finish()?;
        write_atomically(&self.predictions_path(split), &bytes)
    }

    /// Marks the run as finished, and removes what only an unfinished one needs.
    pub fn finish(&self, summary: &Summary) -> Result<()> {
        let text = serde_json::to_string_pretty(summary)? + "\n";
        write_atomically(&self.0.join(SUMMARY), text.as_bytes())?;
        for path in [self.checkpoint(), self.0.join(LOCK)] {
            // Either may be missing, and neither does harm if it stays.
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    fn predictions_path(&self, split: &str) -> PathBuf {
        self.0.join(format!("{split}.jsonl.gz"))
    }

    fn read_json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let path = self.0.join(name);
        let read = || -> Result<T> { Ok(serde_json::from_slice(&fs::read(&path)?)?) };
        read().with_context(|| unreadable(&path))
    }
}
