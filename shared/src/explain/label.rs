//! Makes any text visible, safe in XML and short enough for a drawing.

use std::fmt;

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The customary stand-in for the letter under a combining mark.
const DOTTED_CIRCLE: char = '\u{25cc}';
/// They shape the letters and emoji around them, so they stay inside a word.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
/// A generous width for a letter, in ems: the font is the viewer's, so it cannot be measured.
const LETTER_WIDTH: f32 = 0.64;
const CAPITAL_EXTRA_WIDTH: f32 = 0.16;

/// Text ready to be drawn. It displays as XML character data.
pub(super) struct Label(String);

impl Label {
    /// The label of a row or a column.
    pub fn axis(text: &str) -> Self {
        Self::new(text, 14)
    }

    /// A word in a title.
    pub fn heading(text: &str) -> Self {
        Self::new(text, 40)
    }

    fn new(text: &str, max_letters: usize) -> Self {
        let end = text.grapheme_indices(true).nth(max_letters);
        let kept = end.map_or(text, |(end, _)| &text[..end]);
        let is_alone = kept.chars().count() == 1;
        let mut shown = String::new();
        for character in kept.chars() {
            match character {
                ' ' if is_alone => shown.push('␣'),
                ' ' => shown.push(' '),
                _ if !is_alone && JOINERS.contains(&character) => shown.push(character),
                _ if is_invisible(character) => shown += &format!("U+{:04X}", character as u32),
                _ if shown.is_empty() && is_mark(character) => {
                    shown.extend([DOTTED_CIRCLE, character]);
                }
                _ => shown.push(character),
            }
        }
        if end.is_some() {
            shown.push('…');
        }
        Self(shown)
    }

    /// The room that it needs at a font size, in whole pixels.
    pub fn width(&self, font_size: f32) -> f32 {
        let capitals = self.0.matches(char::is_uppercase).count();
        let ems = self.0.width() as f32 * LETTER_WIDTH + capitals as f32 * CAPITAL_EXTRA_WIDTH;
        (ems * font_size).ceil()
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&html_escape::encode_text(&self.0))
    }
}

/// Covers all that XML forbids, and the controls that would reorder the text around them.
fn is_invisible(character: char) -> bool {
    character.general_category_group() == GeneralCategoryGroup::Separator
        || matches!(
            character.general_category(),
            GeneralCategory::Control | GeneralCategory::Format | GeneralCategory::Unassigned
        )
}

fn is_mark(character: char) -> bool {
    character.general_category_group() == GeneralCategoryGroup::Mark
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_label_can_be_seen() {
        for (text, shown) in [
            ("\u{301}", "◌\u{301}"),
            ("e\u{301}", "e\u{301}"),
            (" ", "␣"),
            ("20 000", "20 000"),
            ("\u{200d}", "U+200D"),
            ("👩\u{200d}🔬", "👩\u{200d}🔬"),
            ("a\tb", "aU+0009b"),
            ("שלום", "שלום"),
            ("internationalization", "internationali…"),
        ] {
            assert_eq!(Label::axis(text).to_string(), shown);
        }
    }

    #[test]
    fn a_wide_character_gets_twice_the_room() {
        assert_eq!(Label::axis("a").width(25.0), 16.0);
        assert_eq!(Label::axis("猫").width(25.0), 32.0);
    }
}
