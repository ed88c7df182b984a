//! The look of the figures, on top of the plotting library.

use std::sync::Arc;

use itertools::Itertools;
use kuva::prelude::{
    BarPlot, Layout, LegendEntry, LegendPosition, LegendShape, LinePlot, MarkerShape, Plot,
    ReferenceLine, ScatterPlot, Theme, TickFormat,
};

use super::sheet::Who;

// The light theme. The page's style sheet swaps these four for its dark one.
const PAPER: &str = "#ffffff";
pub const INK: &str = "#1c2330";
const MUTED: &str = "#5b6577";
const RULE: &str = "#dfe3eb";

/// Okabe and Ito's colours for colour-blind readers, with an olive in place of their yellow and
/// black, which each vanish on one of the themes. Markers repeat at another period.
pub const COLOURS: [&str; 7] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999933",
];
const MARKERS: [MarkerShape; 4] = [
    MarkerShape::Circle,
    MarkerShape::Square,
    MarkerShape::Triangle,
    MarkerShape::Diamond,
];

const ROW_HEIGHT: f64 = 26.0;
/// Of a legend's line.
const LINE_HEIGHT: f64 = 19.0;
/// About that of a legend's character.
const CHARACTER_WIDTH: f64 = 6.6;

/// How a series is drawn.
#[derive(Clone, Copy)]
pub struct Pen(pub &'static str, pub MarkerShape);

impl From<&Who> for Pen {
    fn from(who: &Who) -> Self {
        who.style
            .map_or(Self(MUTED, MarkerShape::Circle), Self::nth)
    }
}

impl Pen {
    pub fn nth(style: usize) -> Self {
        Self(
            COLOURS[style % COLOURS.len()],
            MARKERS[style % MARKERS.len()],
        )
    }

    pub fn marks(self, points: impl IntoIterator<Item = (f64, f64)>) -> ScatterPlot {
        (ScatterPlot::new().with_data(points).with_size(4.5))
            .with_color(self.0)
            .with_marker(self.1)
    }

    pub fn line(self, points: impl IntoIterator<Item = (f64, f64)>) -> LinePlot {
        (LinePlot::new().with_data(points).with_color(self.0)).with_stroke_width(1.5)
    }
}

/// A figure in the making.
#[derive(Default)]
pub struct Figure {
    plots: Vec<Plot>,
    legend: Vec<LegendEntry>,
    /// Every point, for the ranges of the axes.
    points: Vec<(f64, f64)>,
}

impl Figure {
    pub fn marks(&mut self, marks: ScatterPlot) {
        (self.points).extend(marks.data.iter().map(|point| (point.x, point.y)));
        if !marks.data.is_empty() {
            self.plots.push(Plot::Scatter(marks));
        }
    }

    pub fn line(&mut self, line: LinePlot) {
        (self.points).extend(line.data.iter().map(|point| (point.x, point.y)));
        if line.data.len() > 1 {
            self.plots.push(Plot::Line(line));
        }
    }

    pub fn key(&mut self, label: &str, pen: Pen) {
        self.legend.push(LegendEntry {
            label: literal(label),
            color: pen.0.to_owned(),
            shape: LegendShape::Marker(pen.1),
            dasharray: None,
        });
    }

    /// Draws it with named rows, of which the first is at y = `rows.len()` and the last at y = 1.
    pub fn with_rows(mut self, rows: &[String], x: Axis, width: f64) -> Option<String> {
        let range = x.range(self.points.iter().map(|point| point.0))?;
        let mut layout = Layout::new(range, (0.4, rows.len() as f64 + 0.6))
            .with_y_categories(rows.iter().rev().map(|row| literal(row)).collect())
            .with_x_axis_min(range.0)
            .with_x_axis_max(range.1)
            .with_x_label(x.title());
        let rules = (1..=rows.len()).map(|row| {
            let ends = [range.0, range.1].map(|x| (x, row as f64));
            Plot::Line(
                Pen(RULE, MarkerShape::Circle)
                    .line(ends)
                    .with_stroke_width(1.0),
            )
        });
        self.plots.splice(..0, rules);
        if let Axis::Gain(_) = x {
            layout = layout.with_reference_line(ReferenceLine::vertical(0.0).with_color(MUTED));
        }
        Some(self.draw(layout, width, 70.0 + ROW_HEIGHT * rows.len() as f64))
    }

    /// Draws a group of bars over each name, with a bar for each series that has a key.
    pub fn with_bars(
        mut self,
        groups: &[(String, Vec<f64>)],
        y: Axis,
        width: f64,
    ) -> Option<String> {
        let range = y.range(groups.iter().flat_map(|(_, values)| values.iter().copied()))?;
        let mut bars = BarPlot::new();
        for (name, values) in groups {
            let colours = self.legend.iter().map(|key| key.color.clone());
            bars = bars.with_group(name.clone(), values.iter().copied().zip(colours));
        }
        self.plots.push(Plot::Bar(bars));
        let layout = Layout::auto_from_plots(&self.plots)
            .with_y_axis_min(range.0)
            .with_y_axis_max(range.1)
            .with_y_label(y.title());
        Some(self.draw(layout, width, 230.0))
    }

    /// Draws it with two scales.
    pub fn with_axes(self, x: Axis, y: Axis, width: f64) -> Option<String> {
        let (xs, ys): (Vec<f64>, Vec<f64>) = self.points.iter().copied().unzip();
        let (xs, ys) = (x.range(xs)?, y.range(ys)?);
        let mut layout = Layout::new(xs, ys)
            .with_x_label(x.title())
            .with_y_label(y.title())
            .with_x_axis_min(xs.0)
            .with_x_axis_max(xs.1);
        layout = match y {
            Axis::Log(_) => {
                (layout.with_log_y()).with_y_tick_format(TickFormat::Custom(Arc::new(|tick| {
                    (tick as f32).to_string()
                })))
            }
            // A point's name goes above it.
            Axis::Percent(_) | Axis::Gain(_) => {
                (layout.with_y_axis_min(ys.0)).with_y_axis_max(ys.1 + 0.05 * (ys.1 - ys.0))
            }
            Axis::Count(_) => layout.with_y_axis_min(ys.0).with_y_axis_max(ys.1),
        };
        if let Axis::Gain(_) = y {
            layout = layout.with_reference_line(ReferenceLine::horizontal(0.0).with_color(MUTED));
        }
        Some(self.draw(layout, width, 290.0))
    }

    fn draw(self, mut layout: Layout, width: f64, mut height: f64) -> String {
        let longest = self.legend.iter().map(|key| key.label.chars().count());
        if let Some(longest) = longest.max() {
            let columns = ((width - 130.0) / (38.0 + CHARACTER_WIDTH * longest as f64)).max(1.0);
            height += 24.0 + LINE_HEIGHT * self.legend.len().div_ceil(columns as usize) as f64;
            layout = (layout.with_legend_entries(self.legend))
                .with_legend_position(LegendPosition::OutsideBottomColumns)
                .with_legend_col_limit(columns as usize)
                .with_legend_entry_limit(0)
                .with_legend_box(false);
        }
        let theme = Theme {
            background: PAPER.into(),
            axis_color: MUTED.into(),
            grid_color: RULE.into(),
            tick_color: MUTED.into(),
            text_color: INK.into(),
            font_family: Some("system-ui, sans-serif".into()),
            ..Theme::light()
        };
        let layout = (layout
            .with_theme(theme)
            .with_width(width)
            .with_height(height))
        .with_label_size(13)
        .with_tick_size(12)
        .with_body_size(12);
        // Without a view box, a figure on a narrow screen is cut off and not scaled.
        let start = format!("<svg viewBox=\"0 0 {width} {height}\" ");
        kuva::render_to_svg(self.plots, layout).replacen("<svg ", &start, 1)
    }
}

/// A scale, with its title.
#[derive(Clone, Copy)]
pub enum Axis<'a> {
    Percent(&'a str),
    /// It shows zero, as a line.
    Gain(&'a str),
    /// It starts at zero.
    Count(&'a str),
    Log(&'a str),
}

impl Axis<'_> {
    fn title(self) -> String {
        let (Self::Percent(title) | Self::Gain(title) | Self::Count(title) | Self::Log(title)) =
            self;
        title.to_owned()
    }

    /// From the least value to the greatest, with room for their markers.
    fn range(self, values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
        let (least, most) = values.into_iter().minmax().into_option()?;
        let pad = |least: f64, most: f64| {
            let room = 0.07 * (most - least).max(2.0);
            (least - room, most + room)
        };
        Some(match self {
            Self::Percent(_) => pad(least, most),
            Self::Gain(_) => pad(least.min(0.0), most.max(0.0)),
            Self::Count(_) => (0.0, pad(0.0, most).1),
            Self::Log(_) => (least, most),
        })
    }
}

/// Text that the library will not read as a formula, and that XML can hold.
pub fn literal(text: &str) -> String {
    text.replace('$', "\\$").replace(char::is_control, " ")
}
