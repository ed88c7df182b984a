//! Results go to standard output and everything else to standard error. Unlike `println!`,
//! nothing here panics on a closed pipe or lets a user's text steer the terminal.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use serde::Serialize;

/// Writes results, at once.
pub fn print(text: &str) -> Result<()> {
    if io::stdout().is_terminal() {
        print_styled(&printable(text))
    } else {
        print_styled(text)
    }
}

/// Writes results that hold colour codes. Users' text in them must already be [`printable`].
pub fn print_styled(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
        .context("cannot write the output")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_shown_and_not_obeyed() {
        assert_eq!(printable("é\t\x1b[2J\u{9b}\n"), "é\t\\u{1b}[2J\\u{9b}\n");
    }
}
