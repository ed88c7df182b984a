//! The report's figures, as SVG.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use kuva::prelude::MarkerShape;

use super::input::Epoch;
use super::measure::{FAR, Measure};
use super::panel::{Panel, Rate, Trend};
use super::plot::{Axis, Figure, INK, Pen, literal};
use super::sheet::{Change, Entry, Sheet};

// A half and a third of the page.
const HALF: f64 = 540.0;
const THIRD: f64 = 370.0;

/// On a tag with fewer words, a single word is a gain that dwarfs the rest of the figure.
const RARE: usize = 10;
/// A longer learning curve is thinned to about this many points.
const POINTS: usize = 100;

/// Each figure that has something to show, by its name.
pub fn figures(panels: &[Panel]) -> BTreeMap<String, String> {
    let mut figures = BTreeMap::new();
    let mut add =
        |name: String, figure: Option<String>| figures.extend(figure.map(|svg| (name, svg)));
    for panel in panels {
        let split = panel.split;
        for ((topic, _), rate) in iproduct!(Trend::TOPICS, Rate::ALL) {
            let name = format!("{}-{split}-{topic}-{}", panel.id, rate.name());
            add(name, trend(panel, topic, rate));
        }
        for sheet in &panel.sheets {
            let id = &sheet.id;
            add(format!("{id}-{split}-all"), accuracy(sheet, &Measure::All));
            add(
                format!("{id}-{split}-unseen"),
                accuracy(sheet, &Measure::Unseen),
            );
            add(format!("{id}-{split}-tags"), gain_by_tag(sheet));
            add(format!("{id}-{split}-distance"), distances(sheet));
            if split == panels[0].split {
                let loss: Reading = |epoch| Some(epoch.loss.into()).filter(|&loss| loss > 0.0);
                let dev_loss: Reading = |epoch| epoch.dev_loss.map(f64::from);
                let lemma: Reading = |epoch| epoch.dev_lemma;
                for (name, axis, reading) in [
                    ("loss", Axis::Log("Training loss"), loss),
                    ("dev-loss", Axis::Count("Dev loss"), dev_loss),
                    ("dev-lemma", Axis::Percent("Dev accuracy, %"), lemma),
                ] {
                    add(format!("{id}-{name}"), curves(sheet, axis, reading));
                }
            }
        }
    }
    figures
}

/// A row for each entry, with its mean, its seeds and the published figure.
fn accuracy(sheet: &Sheet, subset: &Measure) -> Option<String> {
    let (mut figure, mut published) = (Figure::default(), Vec::new());
    for (entry, row) in sheet.entries.iter().rev().zip(1..) {
        let (score, row) = (entry.outcome.scores.get(subset)?, f64::from(row));
        let pen = Pen::from(&entry.who);
        if score.values.len() > 1 {
            let seeds = score.values.iter().map(|&value| (value, row));
            figure.line(pen.line(seeds.clone()));
            figure.marks(Pen(pen.0, MarkerShape::Circle).marks(seeds).with_size(2.5));
        }
        figure.marks(pen.marks([(score.mean, row)]).with_size(5.0));
        published.extend(score.published.map(|value| (value, row)));
    }
    if !published.is_empty() {
        let pen = Pen(INK, MarkerShape::Cross);
        figure.marks(pen.marks(published));
        figure.key("Published", pen);
    }
    let rows = sheet.entries.iter().map(|entry| entry.who.label.clone());
    let title = format!("Accuracy on {subset} words, %");
    figure.with_rows(&rows.collect_vec(), Axis::Percent(&title), HALF)
}

/// Spreads several series over the height of a row, so that equal values do not hide each other.
fn in_row(row: usize, series: usize, count: usize) -> f64 {
    let step = (0.6 / count as f64).min(0.18);
    row as f64 + step * ((count - 1) as f64 / 2.0 - series as f64)
}

fn gain_by_tag(sheet: &Sheet) -> Option<String> {
    let tags = sheet
        .tags
        .iter()
        .filter(|(_, words)| *words >= RARE)
        .collect_vec();
    // Gains on the lookup baseline are so large that they would flatten the others.
    let mut gains = sheet.gains.iter().collect_vec();
    if gains.iter().any(|gain| gain.change != Change::Learning) {
        gains.retain(|gain| gain.change != Change::Learning);
    }
    let is_one_each = gains.windows(2).all(|pair| pair[0].who != pair[1].who);
    let mut figure = Figure::default();
    for (index, gain) in gains.iter().enumerate() {
        let pen = if is_one_each {
            Pen::from(&gain.who)
        } else {
            Pen::nth(index)
        };
        let points = (tags.iter().rev().zip(1..)).filter_map(|((tag, _), row)| {
            let points = gain.points.get(&Measure::Tag(tag.clone()))?;
            Some((*points, in_row(row, index, gains.len())))
        });
        figure.marks(pen.marks(points).with_size(3.8));
        figure.key(&format!("{} over {}", gain.who.label, gain.versus), pen);
    }
    let name = |tag: &str| tag.chars().take(16).collect::<String>();
    let rows = (tags.iter()).map(|(tag, words)| format!("{} ({words})", name(tag)));
    figure.with_rows(
        &rows.collect_vec(),
        Axis::Gain("Gain in accuracy, points"),
        HALF,
    )
}

fn distances(sheet: &Sheet) -> Option<String> {
    let wrong =
        (sheet.models()).filter(|entry| entry.outcome.mean(&Measure::MeanDistance).is_some());
    let mut figure = Figure::default();
    for entry in wrong.clone() {
        figure.key(&entry.who.label, Pen::from(&entry.who));
    }
    let group = |edits| {
        let name = match edits {
            1 => "1 edit".to_owned(),
            FAR => format!("{FAR} or more"),
            _ => format!("{edits} edits"),
        };
        let share = |entry: &Entry| entry.outcome.mean(&Measure::Distance(edits));
        (name, wrong.clone().filter_map(share).collect())
    };
    let groups = (1..=FAR).map(group).collect_vec();
    figure.with_bars(&groups, Axis::Count("Share of the errors, %"), HALF)
}

type Reading = fn(&Epoch) -> Option<f64>;

/// A line for each seed, with a marker at the last reading up to the epoch that was kept.
fn curves(sheet: &Sheet, axis: Axis, reading: Reading) -> Option<String> {
    let mut figure = Figure::default();
    for entry in sheet.models() {
        let (pen, mut kept) = (Pen::from(&entry.who), Vec::new());
        for curve in &entry.curves {
            let points = (curve.epochs.iter())
                .filter_map(|epoch| Some((epoch.epoch as f64, reading(epoch)?)))
                .collect_vec();
            kept.extend(points.iter().rfind(|point| point.0 <= curve.kept as f64));
            let thinned = points.iter().step_by(points.len().div_ceil(POINTS).max(1));
            figure.line(pen.line(thinned.chain(points.last()).copied().dedup()));
        }
        if !kept.is_empty() {
            figure.marks(pen.marks(kept));
            figure.key(&entry.who.label, pen);
        }
    }
    figure.with_axes(Axis::Count("Epoch"), axis, HALF)
}

/// A point for each language and system.
fn trend(panel: &Panel, topic: &str, rate: Rate) -> Option<String> {
    let trends = (panel.trends.iter()).filter(|trend| trend.topic == topic && trend.rate == rate);
    let mut figure = Figure::default();
    for trend in trends.clone() {
        let pen = Pen::from(&trend.who);
        figure.marks(
            pen.marks(trend.points.iter().map(|&(_, x, y)| (x, y)))
                .with_size(3.8),
        );
        figure.key(&trend.who.label, pen);
    }
    // A language's points stand in a column, and its name goes on the highest.
    let highest = (trends.flat_map(|trend| &trend.points))
        .sorted_by(|left, right| left.0.cmp(&right.0).then(right.2.total_cmp(&left.2)))
        .dedup_by(|left, right| left.0 == right.0)
        .collect_vec();
    if highest.iter().map(|point| point.1).all_equal() {
        return None;
    }
    let names = Pen(INK, MarkerShape::Circle).marks(highest.iter().map(|point| (point.1, point.2)));
    let names = names.with_labels(highest.iter().map(|point| literal(&point.0)));
    figure.marks(names.with_marker_opacity(0.0).with_repel_labels());

    let x = match rate {
        Rate::Copy => "Words that are their own lemma, %",
        Rate::Unseen => "Unseen words, %",
        Rate::Ambiguous => "Ambiguous words, %",
    };
    let y = match topic {
        "accuracy" => Axis::Percent("Accuracy, %"),
        _ => Axis::Gain("Gain, points"),
    };
    figure.with_axes(Axis::Percent(x), y, THIRD)
}
