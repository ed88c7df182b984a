//! The runs as they go: their charts, the watched word's heatmap and their models.

use yew::prelude::*;

use super::AUXILIARY;
use super::run::{Frame, Run, Runs};
use crate::browser::value_of;
use crate::parts::chart::chart;
use crate::parts::heatmaps::{self, drawing, width_of};
use crate::site::Site;
use crate::store::Store;

/// The charts have this many styles of line, and so show this many runs.
const STYLES: usize = 4;

pub fn watch(site: &Store<Site>, runs: &Store<Runs>) -> Option<Html> {
    let run = runs.list.last()?;
    Some(html! {
        <section id="training" class="panel padded" aria-label="Training">
            <div class="watch">
                { charts(&runs.list) }
                { film(runs, run) }
            </div>
            { table(site, runs) }
        </section>
    })
}

fn style(run: &Run) -> usize {
    (run.number - 1) % STYLES
}

fn charts(runs: &[Run]) -> Html {
    let runs = &runs[runs.len().saturating_sub(STYLES)..];
    let lines = |value: fn(&Frame) -> Option<f64>| -> Vec<_> {
        let points = |run: &Run| {
            Vec::from_iter(
                run.frames
                    .iter()
                    .filter_map(|frame| Some([frame.done, value(frame)?])),
            )
        };
        runs.iter().map(|run| (style(run), points(run))).collect()
    };
    let losses = lines(|frame| frame.loss);
    let highest = losses
        .iter()
        .flat_map(|(_, points)| points)
        .map(|point| point[1])
        .fold(2.0, f64::max);
    html! {
        <>
            { chart("Loss: how wrong it is in training", &losses, 2.0 * (highest / 2.0).ceil(), "") }
            { chart("Lemmas right in held-out sentences", &lines(|frame| frame.accuracy), 100.0, "%") }
        </>
    }
}

/// The watched word's heatmap, now or at any earlier moment.
fn film(runs: &Store<Runs>, run: &Run) -> Html {
    let Some(last) = run.frames.len().checked_sub(1) else {
        return html! { <label class="loading">{ "Loading the trainer" }<progress /></label> };
    };
    let shown = runs.shown.unwrap_or(last).min(last);
    let frame = &run.frames[shown];
    let oninput = runs.on(move |runs, event: InputEvent| {
        runs.shown = value_of(&event).parse().ok().filter(|&frame| frame < last)
    });
    html! {
        <figure class="film" style={format!("--width: {}", width_of(&frame.heatmap))}>
            <label>
                { format!("After {:.0} seconds", frame.seconds) }
                <input id="moment" type="range" min="0" max={last.to_string()} value={shown.to_string()} {oninput} />
            </label>
            <div class="heatmap" tabindex="0" role="group" aria-label="The watched word’s heatmap">{ drawing(&frame.heatmap) }</div>
            <details><summary>{ "Show as a table" }</summary>{ frame.trace.as_ref().map(heatmaps::table) }</details>
        </figure>
    }
}

fn table(site: &Store<Site>, runs: &Store<Runs>) -> Html {
    let rows = runs.list.iter().rev().map(|run| {
        let also = AUXILIARY.iter().filter(|(task, _)| run.tasks.contains(task)).map(|(_, name)| name.to_lowercase());
        let tasks = Vec::from_iter(["Lemma".to_owned()].into_iter().chain(also)).join(" + ");
        let latest = |value: fn(&Frame) -> Option<f64>| run.frames.iter().rev().find_map(|frame| value(frame));
        let number = run.number;
        let done = latest(|frame| Some(frame.done)).unwrap_or(0.0);
        html! {
            <tr key={run.number}>
                <th scope="row"><svg class="swatch" aria-hidden="true"><polyline class={format!("run-{}", style(run))} points="0,5 28,5" /></svg>{ format!("{number}. {tasks}") }</th>
                <td class="done">{ format!("{:.0}%", 100.0 * done) }</td>
                <td class="loss">{ latest(|frame| frame.loss).map(|loss| format!("{loss:.2}")) }</td>
                <td class="accuracy">{ latest(|frame| frame.accuracy).map(|accuracy| format!("{accuracy:.1}%")) }</td>
                <td>
                    if let Some(model) = run.model.clone() {
                        <button class="quiet" onclick={runs.on(move |runs, _| runs.save(number))}>{ "Download" }</button>
                        <button class="quiet" onclick={site.on(move |site, _| site.open(model.clone()))}>{ "Explore it" }</button>
                    } else if runs.remote.is_some() {
                        <progress aria-label="Training" value={done.to_string()} />
                    }
                </td>
            </tr>
        }
    });
    let names = ["Run", "Done", "Loss", "Lemmas right", "Model"]
        .map(|name| html! { <th scope="col">{ name }</th> });
    html! {
        <div class="scroller" tabindex="0" role="group" aria-label="Runs">
            <table id="runs" class="list"><thead><tr>{ for names }</tr></thead><tbody>{ for rows }</tbody></table>
        </div>
    }
}
