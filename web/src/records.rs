//! Reads the annotated formats from the text of a visitor's file.

use lemmascope::corpus::{Cause, ConlluReader, Kind, ReadError, Record, TableOptions, TableReader};
use wasm_bindgen::JsError;

/// As much as the command line looks at to tell formats apart.
const HEAD_BYTES: usize = 16 << 10;

pub fn kind(name: &str, text: &str) -> Kind {
    let name = name.to_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.').unzip().1;
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    Kind::of(extension.unwrap_or_default(), head)
}

/// Reads CoNLL-U, or else a table, and stops at the first problem.
pub fn read(name: &str, text: &str, is_unannotated: bool) -> Result<Vec<Record>, JsError> {
    let options = TableOptions {
        is_unannotated,
        ..TableOptions::default()
    };
    let records: Result<_, ReadError> = match kind(name, text) {
        Kind::Conllu => ConlluReader::new(text.as_bytes()).collect(),
        Kind::Table | Kind::Other => TableReader::new(text.as_bytes(), &options).collect(),
    };
    records.map_err(|error| {
        let advice = match error.cause {
            Cause::Columns(_) => "; head the columns form, lemma and upos",
            _ => "",
        };
        JsError::new(&format!("{name}, {error}{advice}"))
    })
}
