//! Quoting, in both directions.
//!
//! A CSV parser will not do here. Linguists' tab-separated files hold a bare `"` as a word, a
//! spreadsheet saves the same word as `""""`, and a corpus joined from both has both. So each
//! cell is judged alone: it is quoted only if its quotation marks are well formed.

use std::borrow::Cow;

/// A text split into trimmed cells.
#[derive(Debug, Default)]
pub struct Split {
    pub cells: Vec<String>,
    /// A quotation mark was left open, so the row may go on in the next line.
    pub is_open: bool,
    /// A line break lies outside quotation marks, so the text is more than one row.
    pub has_bare_break: bool,
}

pub fn split(text: &str, separator: char) -> Split {
    let mut split = Split::default();
    let mut rest = Some(text);
    while let Some(text) = rest {
        let quoted = match text.trim_start_matches(' ').strip_prefix('"') {
            Some(inside) => unquote(inside, separator),
            None => Quoted::No,
        };
        split.is_open |= matches!(quoted, Quoted::Open);
        let cell = if let Quoted::Closed(cell, after) = quoted {
            rest = after.strip_prefix(separator);
            cell.replace("\"\"", "\"").trim().to_owned()
        } else {
            let (cell, after) = text.split_once(separator).unzip();
            let cell = cell.unwrap_or(text);
            split.has_bare_break |= cell.contains('\n');
            rest = after;
            cell.trim().to_owned()
        };
        split.cells.push(cell);
    }
    split
}

enum Quoted<'a> {
    No,
    Open,
    /// The inside, and the text from the next separator on.
    Closed(&'a str, &'a str),
}

/// Reads a cell from just after its opening quotation mark.
fn unquote(inside: &str, separator: char) -> Quoted<'_> {
    let mut marks = inside.match_indices('"').map(|(at, _)| at).peekable();
    let mut end = None;
    while let (None, Some(at)) = (end, marks.next()) {
        end = marks.next_if_eq(&(at + 1)).is_none().then_some(at);
    }
    let cell = &inside[..end.unwrap_or(inside.len())];
    if separator == '\t' {
        let is_lone_mark = inside
            .split('\t')
            .next()
            .is_some_and(|cell| cell.trim().is_empty());
        let swallows_a_row = cell.contains('\t') && (end.is_none() || cell.contains('\n'));
        if is_lone_mark || swallows_a_row {
            return Quoted::No;
        }
    }
    match end.map(|end| inside[end + 1..].trim_start_matches(' ')) {
        None => Quoted::Open,
        Some(after) if after.is_empty() || after.starts_with(separator) => {
            Quoted::Closed(cell, after)
        }
        Some(_) => Quoted::No,
    }
}

/// Appends a line, quoting as spreadsheets do.
pub fn push_row(
    cells: impl IntoIterator<Item = impl AsRef<str>>,
    separator: char,
    out: &mut String,
) {
    for (index, cell) in cells.into_iter().enumerate() {
        push_cell(index, cell.as_ref(), separator, out);
    }
    out.push('\n');
}

/// The same, with each cell behind its [`guard`].
pub fn push_guarded_row(
    cells: impl IntoIterator<Item = impl AsRef<str>>,
    separator: char,
    out: &mut String,
) {
    for (index, cell) in cells.into_iter().enumerate() {
        push_cell(index, &guard(cell.as_ref()), separator, out);
    }
    out.push('\n');
}

fn push_cell(index: usize, cell: &str, separator: char, out: &mut String) {
    if index > 0 {
        out.push(separator);
    }
    // A spreadsheet may split a CSV file at either mark, whichever its language prefers.
    let is_special = |byte| {
        matches!(byte, b'"' | b'\t' | b'\n') || (separator != '\t' && matches!(byte, b',' | b';'))
    };
    if cell.bytes().any(is_special) {
        out.extend(["\"", &cell.replace('"', "\"\""), "\""]);
    } else {
        out.push_str(cell);
    }
}

/// A tab-separated line that a spreadsheet takes as text and [`TableReader`](super::TableReader)
/// reads back unchanged.
pub fn tsv_row(cells: &[&str]) -> String {
    let mut row = String::new();
    push_guarded_row(cells, '\t', &mut row);
    row
}

/// The text, behind an apostrophe if a spreadsheet would run it as a formula.
pub fn guard(text: &str) -> Cow<'_, str> {
    if is_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Undoes [`guard`].
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|text| is_formula(text))
        .unwrap_or(cell)
}

/// Signs by themselves and signed numbers compute nothing, and are common words.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_signed_number = text.strip_prefix(['+', '-']).is_some_and(|digits| {
        digits
            .chars()
            .all(|c| c.is_ascii_digit() || ".,%".contains(c))
    });
    let has_operand = || text.contains(|c: char| c.is_alphanumeric() || c == '"');
    text.starts_with(['=', '+', '-', '@']) && has_operand() && !is_signed_number
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_quotation_mark_quotes_only_when_well_formed() {
        for (line, separator, cells) in [
            ("\"\t\"\tPUNCT", '\t', &["\"", "\"", "PUNCT"][..]),
            ("\"\"\"\"\t\"\"\"\"\tPUNCT", '\t', &["\"", "\"", "PUNCT"]),
            ("5\"\t\"so\t\"so", '\t', &["5\"", "\"so", "\"so"]),
            ("\",\", \",\" ,PUNCT,", ',', &[",", ",", "PUNCT", ""]),
            ("\"\";\"a\"b", ';', &["", "\"a\"b"]),
        ] {
            assert_eq!(split(line, separator).cells, cells, "{line}");
        }
    }

    #[test]
    fn only_formulas_are_guarded() {
        let row = tsv_row(&["=1+1", "-ing", "@SUM(A1)", "-", "--", "-3.5", "a=b"]);
        assert_eq!(row, "'=1+1\t'-ing\t'@SUM(A1)\t-\t--\t-3.5\ta=b\n");
    }

    #[test]
    fn any_row_that_is_written_is_read_back() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let symbols = ['"', '\'', '=', '-', ',', ' ', 'é', '1', '\n'];
        for _ in 0..2000 {
            let cells = [(); 3].map(|()| {
                let length = random.random_range(0..6);
                let cell: String = (0..length)
                    .map(|_| symbols.choose(&mut random).unwrap())
                    .collect();
                cell.trim().to_owned()
            });
            let row = tsv_row(&cells.each_ref().map(String::as_str));
            let read = split(row.strip_suffix('\n').unwrap(), '\t').cells;
            assert_eq!(
                read.iter().map(|cell| unguard(cell)).collect::<Vec<_>>(),
                cells
            );
        }
    }
}
