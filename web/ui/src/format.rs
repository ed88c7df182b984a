//! Numbers and symbols, as the page writes them.

use js_sys::RegExp;

/// `12,345`.
pub fn number(value: usize) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", number(thousands), value % 1000),
    }
}

/// `1 word`, `2 words`.
pub fn count(value: usize, noun: &str) -> String {
    let plural = if value == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", number(value))
}

/// A probability, with a decimal only where it would otherwise read as nothing.
pub fn percent(probability: f32) -> String {
    match 100.0 * probability {
        ..0.05 => "<0.1%".into(),
        percent @ ..0.95 => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

/// Whether a symbol is one such as `</w>`, and not a character.
pub fn is_marker(symbol: &str) -> bool {
    symbol.len() > 2 && symbol.starts_with('<') && symbol.ends_with('>')
}

/// A character, such that it can be seen alone.
pub fn visible(symbol: &str) -> String {
    thread_local! {
        static MARK: RegExp = RegExp::new(r"^\p{M}", "u");
        static CONTROL: RegExp = RegExp::new(r"^[\p{C}\p{Z}]$", "u");
    }
    match symbol.chars().next() {
        Some(' ') => "␣".into(),
        Some(first) if CONTROL.with(|control| control.test(symbol)) => {
            format!("U+{:04X}", first as u32)
        }
        _ if MARK.with(|mark| mark.test(symbol)) => format!("◌{symbol}"),
        _ => symbol.into(),
    }
}

/// The length of a text as JavaScript counts it, which is the unit of every offset here.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}
