//! Heatmaps in block characters, which need no colour and survive a pipe.

use console::{Alignment, measure_text_width, pad_str};
use lemmascope::predict::Trace;

use crate::terminal::printable;

/// The least weight that each shade stands for, darkest first.
const SHADES: [(f32, &str); 4] = [(0.75, "█"), (0.5, "▓"), (0.25, "▒"), (0.05, "░")];

pub const LEGEND: &str = "Each row is an output symbol with its probability, and each column a position that it could read.\n\
                          Attention: · under 0.05   ░ under 0.25   ▒ under 0.5   ▓ under 0.75   █ more\n";

/// One row for each step. Columns that do not fit in `width` continue in a band below.
pub fn draw(trace: &Trace, width: usize) -> String {
    let symbols: Vec<String> = trace.steps.iter().map(|step| label(&step.symbol)).collect();
    let symbol_width = symbols
        .iter()
        .map(|symbol| measure_text_width(symbol))
        .max()
        .unwrap_or(0);
    let margins = trace.steps.iter().zip(&symbols).map(|(step, symbol)| {
        format!(
            "  {} {:.2} ",
            pad_str(symbol, symbol_width, Alignment::Left, None),
            step.probability
        )
    });
    let header_margin = " ".repeat(symbol_width + "   0.00 ".len());
    let empty_band: Vec<String> = [header_margin].into_iter().chain(margins).collect();

    let mut lines = Vec::new();
    let mut band = empty_band.clone();
    for (column, source) in trace.source.iter().map(|source| label(source)).enumerate() {
        let column_width = measure_text_width(&source);
        if band != empty_band && measure_text_width(&band[0]) + column_width >= width {
            lines.extend(std::mem::replace(&mut band, empty_band.clone()));
        }
        band[0].extend([" ", &source]);
        for (line, step) in band[1..].iter_mut().zip(&trace.steps) {
            let shade = SHADES
                .iter()
                .find(|(least, _)| step.attention[column] >= *least);
            let cell = shade.map_or("·".to_owned(), |(_, shade)| shade.repeat(column_width));
            line.extend([" ", &pad_str(&cell, column_width, Alignment::Center, None)]);
        }
    }
    lines.extend(band);
    lines
        .iter()
        .flat_map(|line| [line.trim_end(), "\n"])
        .collect()
}

/// A symbol in a form that takes up room: a space or a combining mark would not show alone.
fn label(symbol: &str) -> String {
    let symbol = printable(symbol).replace(char::is_whitespace, "␣");
    if measure_text_width(&symbol) == 0 {
        format!("◌{symbol}")
    } else {
        symbol
    }
}

#[cfg(test)]
mod tests {
    use lemmascope::predict::{Step, Task};

    use super::*;

    fn trace() -> Trace {
        let step = |symbol: &str, probability, attention: [f32; 3]| Step {
            symbol: symbol.to_owned(),
            probability,
            attention: attention.to_vec(),
        };
        Trace {
            task: Task::Lemma,
            output: "o".to_owned(),
            source: ["<w>", "o", "x"].map(str::to_owned).to_vec(),
            steps: vec![
                step("o", 0.9, [0.0, 0.8, 0.2]),
                step("</w>", 0.5, [0.6, 0.0, 0.4]),
            ],
        }
    }

    #[test]
    fn each_weight_is_a_shade_under_its_label() {
        let expected = [
            "             <w> o x",
            "  o    0.90   ·  █ ░",
            "  </w> 0.50  ▓▓▓ · ▒",
        ];
        assert_eq!(draw(&trace(), 80).lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_narrow_terminal_gets_several_bands() {
        let drawing = draw(&trace(), 18);
        assert_eq!(drawing.lines().count(), 6);
        assert!(drawing.lines().all(|line| measure_text_width(line) <= 18));
    }
}
