//! The models of a built site, and the manifest that lists them for its page.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lemmascope::bundle::Info;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::files;

const MANIFEST: &str = "manifest.json";

/// What an entry can keep when its model is replaced. All else describes the old one.
const EDITORIAL: [&str; 5] = ["name", "group", "description", "examples", "pairs"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    models: Vec<Map<String, Value>>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// A site that is about to get a model.
pub struct Site {
    folder: PathBuf,
    manifest: Manifest,
    stem: String,
    file: String,
    /// The entry that the model replaces, if any.
    old: Map<String, Value>,
}

impl Site {
    /// Reads the manifest, and finds a place for the model from `source`.
    pub fn open(site: &Path, source: Option<&Path>, info: &Info) -> Result<Self> {
        let folder = site.join("models");
        let path = folder.join(MANIFEST);
        let text = std::fs::read_to_string(&path).with_context(|| {
            let (site, path) = (site.display(), path.display());
            format!("{site} is not a built site: cannot read {path}")
        })?;
        let mut manifest: Manifest = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .with_context(|| format!("cannot read {}", path.display()))?;
        let stem = source.and_then(Path::file_stem);
        let stem = stem.map_or("en".into(), |stem| stem.to_string_lossy().into_owned());
        // The name becomes part of an address, and some hosts hide files that start with _ or a dot.
        let words: Vec<&str> = (stem.split(|c: char| !c.is_alphanumeric()))
            .filter(|word| !word.is_empty())
            .collect();
        ensure!(
            !words.is_empty(),
            "give the model's file a name with a letter or a digit in it"
        );
        let file = format!("{}.safetensors", words.join("-").to_lowercase());

        let is_old = |entry: &Map<_, _>| entry.get("file").is_some_and(|own: &Value| *own == *file);
        let place = manifest.models.iter().position(is_old);
        let old = place.map_or_else(Map::new, |place| manifest.models.remove(place));
        ensure!(
            !old.contains_key("treebank"),
            "the site's own {file} would be lost; rename your model's file"
        );
        let language = old.get("language").and_then(Value::as_str);
        ensure!(
            language.is_none() || language == info.language.as_deref(),
            "the site has a {file} in another language ({}), which would be lost; rename your model's file",
            language.unwrap_or_default()
        );
        Ok(Self {
            folder,
            manifest,
            stem,
            file,
            old,
        })
    }

    pub fn model_path(&self) -> PathBuf {
        self.folder.join(&self.file)
    }

    /// Lists the model first, which makes the page open with it.
    pub fn list(
        mut self,
        name: Option<&str>,
        examples: &[String],
        info: &Info,
        bytes: usize,
    ) -> Result<()> {
        let mut entry = self.old;
        entry.retain(|key, _| EDITORIAL.contains(&key.as_str()));
        entry.entry("name").or_insert(self.stem.into());
        if let Some(name) = name {
            entry.insert("name".into(), name.into());
        }
        if !examples.is_empty() {
            let examples = examples.iter().map(|text| json!({ "text": text }));
            entry.insert("examples".into(), examples.collect());
        }
        let facts = [
            ("file", json!(self.file)),
            ("language", json!(info.language)),
            ("credit", json!(info.credit)),
            ("licence", json!(info.licence)),
            ("trainingWords", json!(info.training_words)),
            ("bytes", json!(bytes)),
        ];
        entry.extend(facts.map(|(key, value)| (key.into(), value)));
        self.manifest.models.insert(0, entry);
        let text = serde_json::to_string_pretty(&self.manifest)? + "\n";
        files::write_atomically(&self.folder.join(MANIFEST), text.as_bytes())
    }
}
