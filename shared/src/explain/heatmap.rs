//! The layout and the drawing of one heatmap.

use std::ops::Range;

use unicode_bidi::{Direction, get_base_direction};

use super::{document, label::Label};
use crate::predict::{Step, Task, Trace};

/// The height of a row, and the least width of a column: a window of 50 symbols must fit a screen.
const CELL: f32 = 21.0;
const LABEL_SIZE: f32 = 14.0;
const NOTE_SIZE: f32 = 11.0;
const MARKER_SIZE: f32 = 10.0;
const HEADING_SIZE: f32 = 15.0;
/// Above the grid stand the heading, the name of the axis and the column labels.
const GRID_TOP: f32 = 66.0;
const LABEL_BASELINE: f32 = GRID_TOP - 7.0;
/// The space between the word and its context.
const CONTEXT_GAP: f32 = 8.0;
const PROBABILITY_WIDTH: f32 = 76.0;
const BAR_WIDTH: f32 = 34.0;
const LEGEND_WIDTH: f32 = 236.0;
const LEGEND_HEIGHT: f32 = 32.0;

/// Lighter cells could not be told from the grid, and are most of a heatmap.
const FAINTEST_DRAWN: f32 = 0.005;
const FAINTEST_NUMBERED: f32 = 0.095;
/// From this weight on, a cell is dark enough to need light digits.
const DARK_CELL: f32 = 0.6;

const MUTED: &str = r##"class="muted" fill="#5b6577""##;
const GRID: &str = r##"class="grid" fill="#eef1f6""##;
const BAND: &str = r#"class="band" fill="none""#;
const HEAT: &str = r##"class="heat" fill="#1740a6""##;
const ON_HEAT: &str = r#"class="on-heat" fill="white""#;

/// The label of a row or a column, with its type size.
struct Tick {
    label: Label,
    is_marker: bool,
}

impl Tick {
    fn new(symbol: &str) -> Self {
        Self {
            label: Label::axis(symbol),
            is_marker: symbol.starts_with('<') && symbol.ends_with('>'),
        }
    }

    fn size(&self) -> f32 {
        if self.is_marker {
            MARKER_SIZE
        } else {
            LABEL_SIZE
        }
    }

    fn width(&self) -> f32 {
        let padding = if self.is_marker { 0.0 } else { 6.0 };
        CELL.max(self.label.width(self.size()) + padding)
    }

    /// The word and the output stand out from markers and context.
    fn draw(&self, x: f32, y: f32, anchor: &str, is_context: bool) -> String {
        let look = if self.is_marker || is_context {
            MUTED
        } else {
            r#"class="word-symbol" font-weight="600""#
        };
        let (size, label) = (self.size(), &self.label);
        format!(
            r#"<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="{size}" {look}>{label}</text>"#
        )
    }
}

/// A trace, laid out.
pub(super) struct Heatmap<'a> {
    trace: &'a Trace,
    output: Label,
    rows: Vec<Tick>,
    /// Each column with its left edge.
    columns: Vec<(Tick, f32)>,
    /// The columns of the word itself, with the markers around it.
    word: Range<usize>,
    grid_left: f32,
    grid_right: f32,
}

impl<'a> Heatmap<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        let rows: Vec<_> = trace
            .steps
            .iter()
            .map(|step| Tick::new(&step.symbol))
            .collect();
        let grid_left = rows.iter().map(Tick::width).fold(42.0, f32::max) + 8.0;
        let word = word_columns(&trace.source);
        let mut grid_right = grid_left;
        let mut columns = Vec::new();
        for (index, tick) in trace
            .source
            .iter()
            .map(|symbol| Tick::new(symbol))
            .enumerate()
        {
            if index > 0 && (index == word.start || index == word.end) {
                grid_right += CONTEXT_GAP;
            }
            let left = grid_right;
            grid_right += tick.width();
            columns.push((tick, left));
        }
        let letters = word.clone().filter(|&index| !columns[index].0.is_marker);
        let spelling: String = letters.map(|index| trace.source[index].as_str()).collect();
        if get_base_direction(spelling.as_str()) == Direction::Rtl {
            for (tick, left) in &mut columns {
                *left = grid_left + grid_right - *left - tick.width();
            }
        }
        let output = Label::heading(&trace.output);
        Self {
            trace,
            output,
            rows,
            columns,
            word,
            grid_left,
            grid_right,
        }
    }

    pub fn width(&self) -> f32 {
        let head = Label::heading(self.head()).width(HEADING_SIZE);
        let heading = head + self.output.width(HEADING_SIZE) + CELL;
        (self.grid_right + PROBABILITY_WIDTH)
            .max(heading)
            .max(LEGEND_WIDTH)
    }

    pub fn height(&self) -> f32 {
        row_top(self.rows.len()) + LEGEND_HEIGHT
    }

    pub fn draw(&self) -> String {
        let (head, output, description) = (self.head(), &self.output, self.describe());
        let mut content =
            format!("<title>Attention heatmap. {head}: {output}</title><desc>{description}</desc>");
        content += &self.draw_column_labels();
        for (index, (step, row)) in self.trace.steps.iter().zip(&self.rows).enumerate() {
            let drawn = self.draw_row(step, row, row_top(index));
            content += &format!(r#"<g data-row="{index}">{drawn}</g>"#);
        }
        content += &self.draw_margin();
        document(self.width(), self.height(), "img", &content)
    }

    fn head(&self) -> &'static str {
        match self.trace.task {
            Task::Lemma => "Lemma decoder",
            Task::Autoencode => "Auto-encoder",
            Task::Pos => "Part of speech",
        }
    }

    /// What a screen reader says in place of the grid.
    fn describe(&self) -> String {
        let sentences = self
            .trace
            .steps
            .iter()
            .zip(&self.rows)
            .filter_map(|(step, row)| {
                let cells = self.columns.iter().zip(&step.attention);
                let ((column, _), weight) = cells.max_by(|a, b| a.1.total_cmp(b.1))?;
                Some(format!(
                    "{} (probability {:.2}) attends most to {} ({:.0}%).",
                    row.label,
                    step.probability,
                    column.label,
                    100.0 * weight
                ))
            });
        sentences.collect::<Vec<_>>().join(" ")
    }

    /// Names a column by its distance from the word's start, which all of a word's heatmaps share.
    fn column_name(&self, index: usize) -> String {
        let place = index.cast_signed() - self.word.start.cast_signed();
        format!(r#"data-column="{index}" data-place="{place}""#)
    }

    /// A rule over the word's own columns.
    fn draw_word_rule(&self) -> String {
        let columns = self.columns[self.word.clone()].iter();
        let edges = columns.map(|(tick, left)| (*left, left + tick.width()));
        let Some((left, right)) = edges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return String::new();
        };
        let rule = bounds(left, LABEL_BASELINE - 19.0, right - left - 1.0, 2.0);
        let name = note(left, LABEL_BASELINE - 23.0, "start", "Word");
        format!(r#"<g class="word-rule"><rect {rule} {MUTED}/>{name}</g>"#)
    }

    fn draw_column_labels(&self) -> String {
        let mut labels = note(
            self.grid_right + 8.0,
            LABEL_BASELINE,
            "start",
            "Probability",
        );
        for (index, (tick, left)) in self.columns.iter().enumerate() {
            let (name, middle) = (self.column_name(index), left + tick.width() / 2.0);
            let band = bounds(*left, LABEL_BASELINE - 15.0, tick.width() - 1.0, CELL - 1.0);
            let label = tick.draw(
                middle,
                LABEL_BASELINE,
                "middle",
                !self.word.contains(&index),
            );
            labels += &format!("<g {name}><rect {band} {BAND}/>{label}</g>");
        }
        labels + &self.draw_word_rule()
    }

    /// All that should stay in view while a wide heatmap scrolls.
    fn draw_margin(&self) -> String {
        let (head, output) = (self.head(), &self.output);
        let backdrop = bounds(-2.0, 0.0, self.grid_left, self.height());
        let mut margin = format!(
            r#"<g class="margin"><rect {backdrop} class="backdrop" fill="none"/><text y="16" font-size="{HEADING_SIZE}"><tspan {MUTED}>{head}: </tspan><tspan font-weight="bold">{output}</tspan></text>"#
        );
        let right = self.grid_left - 8.0;
        margin += &note(right, LABEL_BASELINE, "end", "Output");
        for (index, row) in self.rows.iter().enumerate() {
            let band = bounds(0.0, row_top(index), self.grid_left - 3.0, CELL - 1.0);
            let label = row.draw(right, row_top(index) + 15.0, "end", false);
            margin += &format!(r#"<g data-row="{index}"><rect {band} {BAND}/>{label}</g>"#);
        }
        margin + &draw_legend(row_top(self.rows.len()) + 14.0) + "</g>"
    }

    fn draw_row(&self, step: &Step, row: &Tick, top: f32) -> String {
        let mut drawn = String::new();
        let cells = self.columns.iter().zip(&step.attention);
        for (index, ((column, left), &weight)) in cells.enumerate() {
            let cell = bounds(*left, top, column.width() - 1.0, CELL - 1.0);
            drawn += &format!("<g {}><rect {cell} {GRID}/>", self.column_name(index));
            let percent = 100.0 * weight;
            if weight >= FAINTEST_DRAWN {
                drawn += &format!(
                    r#"<rect {cell} {HEAT} fill-opacity="{weight:.3}"><title>{} attends to {}: {percent:.0}%</title></rect>"#,
                    row.label, column.label
                );
            }
            if weight >= FAINTEST_NUMBERED {
                let (x, y) = (left + (column.width() - 1.0) / 2.0, top + 13.5);
                let look = if weight >= DARK_CELL { ON_HEAT } else { "" };
                drawn += &format!(
                    r#"<text x="{x}" y="{y}" text-anchor="middle" font-size="{MARKER_SIZE}" pointer-events="none" {look}>{percent:.0}</text>"#
                );
            }
            drawn += "</g>";
        }
        drawn + &draw_probability(step.probability, self.grid_right + 8.0, top)
    }
}

/// The word lies between its contexts if it has any, and else between its ends.
fn word_columns(source: &[String]) -> Range<usize> {
    let find = |marker| source.iter().position(|label| label == marker);
    let start = find("<lc>").or(find("<w>")).unwrap_or(0);
    let end = (find("<rc>").or(find("</w>"))).map_or(source.len(), |last| last + 1);
    start..end.max(start)
}

fn draw_probability(probability: f32, left: f32, top: f32) -> String {
    let bar = |share: f32| bounds(left + 31.0, top + 7.5, (share * BAR_WIDTH).round(), 5.0);
    format!(
        r#"<text x="{left}" y="{}" font-size="{NOTE_SIZE}">{probability:.2}</text><rect {} {GRID}/><rect {} {MUTED}/>"#,
        top + 14.0,
        bar(1.0),
        bar(probability)
    )
}

fn draw_legend(top: f32) -> String {
    const LEFT: f32 = 76.0;
    const SWATCH: f32 = 11.0;
    let baseline = top + 10.0;
    let mut legend = note(0.0, baseline, "start", "Attention")
        + &note(LEFT - 5.0, baseline, "end", "0")
        + &note(LEFT + 11.0 * SWATCH + 4.0, baseline, "start", "100%");
    for tenths in (0..=10_u8).map(f32::from) {
        let swatch = bounds(LEFT + tenths * SWATCH, top, SWATCH - 1.0, SWATCH);
        let weight = tenths / 10.0;
        legend +=
            &format!(r#"<rect {swatch} {GRID}/><rect {swatch} {HEAT} fill-opacity="{weight}"/>"#);
    }
    legend
}

fn row_top(index: usize) -> f32 {
    GRID_TOP + index as f32 * CELL
}

fn bounds(x: f32, y: f32, width: f32, height: f32) -> String {
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}" rx="2""#)
}

fn note(x: f32, y: f32, anchor: &str, text: &'static str) -> String {
    format!(
        r#"<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="{NOTE_SIZE}" {MUTED}>{text}</text>"#
    )
}
