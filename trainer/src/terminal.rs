//! Results go to standard output and everything else to standard error. Unlike `println!`,
//! nothing here panics on a closed pipe or lets a user's text steer the terminal.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use console::{Alignment, measure_text_width, pad_str};
use indicatif::HumanCount;
use serde::Serialize;

/// The reader of the results, such as `head`, has all that it wants. This ends a command without
/// failing it, which a broken connection or any other broken pipe must not.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub struct ClosedPipe;

/// Writes results, at once.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let text = if stdout.is_terminal() {
        printable(text)
    } else {
        text.into()
    };
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ClosedPipe.into()),
        outcome => outcome.context("cannot write the output"),
    }
}

/// Writes one JSON value as the result.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(&(serde_json::to_string_pretty(value)? + "\n"))
}

/// Writes a line to standard error.
pub fn note(message: &str) {
    // There is nowhere left to report that reporting failed.
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// The text with its control characters spelled out, apart from tabs and line feeds.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && !matches!(c, '\t' | '\n');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_unsafe(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// A number with its noun, as in `1 word` and `2,000 words`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", HumanCount(number as u64))
}

/// A percentage to two places, or a dash where there is nothing to measure.
pub fn percent(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.2}"))
}

/// Rows in aligned columns. The first `text_columns` are flush left, and the rest flush right.
pub fn table(rows: &[Vec<String>], text_columns: usize) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = measure_text_width(&printable(cell)).max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        let cells = row
            .iter()
            .zip(&widths)
            .enumerate()
            .map(|(column, (cell, &width))| {
                let alignment = if column < text_columns {
                    Alignment::Left
                } else {
                    Alignment::Right
                };
                pad_str(&printable(cell), width, alignment, None).into_owned()
            });
        text.extend([cells.collect::<Vec<_>>().join("  ").trim_end(), "\n"]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_shown_and_not_obeyed() {
        assert_eq!(printable("é\t\x1b[2J\u{9b}\n"), "é\t\\u{1b}[2J\\u{9b}\n");
    }

    #[test]
    fn columns_line_up_by_their_width_on_screen() {
        let rows = [["猫", "1"], ["cat", "100"]].map(|row| row.map(str::to_owned).to_vec());
        assert_eq!(table(&rows, 1), "猫     1\ncat  100\n");
    }
}
