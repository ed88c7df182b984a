//! Trains a small model while the visitor watches.

mod run;

use yew::prelude::*;

use crate::browser::{self, Opaque, address_of, text_file, value_of};
use crate::parts::chart::chart;
use crate::parts::heatmaps::{drawing, width_of};
use crate::parts::small::{choice, file_button, notice};
use crate::place::View;
use crate::site::Site;
use crate::store::{Store, use_store};
use crate::types::Task;
use run::{Frame, MAX_RUNS, Run, Runs};

const AUXILIARY: [(Task, &str); 2] = [
    (Task::Autoencode, "Auto-encoding"),
    (Task::Pos, "Part of speech"),
];

#[derive(Clone, Copy, PartialEq)]
enum Corpus {
    Sample,
    Pasted,
    File,
}

/// The settings of the next run.
#[derive(Clone)]
struct Form {
    corpus: Corpus,
    pasted: String,
    tasks: Vec<Task>,
    word: String,
}

#[derive(PartialEq, Properties)]
pub struct TrainProps {
    pub site: Store<Site>,
}

#[component]
pub fn Train(TrainProps { site }: &TrainProps) -> Html {
    let runs = use_store(Runs::default);
    let form = use_store(|| Form {
        corpus: Corpus::Sample,
        pasted: String::new(),
        tasks: vec![Task::Lemma, Task::Autoencode, Task::Pos],
        word: String::new(),
    });
    let take_file = form.on(|form, ()| form.corpus = Corpus::File);
    use_effect_with(site.corpus.clone(), move |file| {
        file.iter().for_each(|_| take_file.emit(()))
    });
    if site.place.view != View::Train {
        return Html::default();
    }
    html! {
        <>
            <div class="intro">
                <h2>{ "Train a model" }</h2>
                <p>{ "A small network learns here, on your CPU, with the same code as the command line. It starts from random weights." }</p>
            </div>
            <section id="setup" class="panel padded">
                { corpus(site, &form) }
                { settings(site, &form, &runs) }
                { notice("training-failure", runs.failure.as_deref()) }
            </section>
            if let Some(run) = runs.list.last() {
                <section id="training" class="panel padded" aria-label="Training">
                    <div class="watch">
                        { charts(&runs.list) }
                        { film(&runs, run) }
                    </div>
                    { table(site, &runs) }
                </section>
            }
        </>
    }
}

fn corpus(site: &Store<Site>, form: &Store<Form>) -> Html {
    let option = |label, corpus| {
        choice(
            "corpus",
            label,
            form.corpus == corpus,
            form.on(move |form, _| form.corpus = corpus),
        )
    };
    let details = match form.corpus {
        Corpus::Sample => html! {
            <p class="hint">{ "Short English stories, with lemmas and tags from the English model. " }<a href="lessons/sample.tsv" download="">{ "Download the table" }</a></p>
        },
        Corpus::Pasted => html! {
            <textarea id="pasted" rows="6" dir="auto" aria-label="A table of form, lemma and tag, or CoNLL-U" spellcheck="false"
                placeholder={"form\tlemma\tupos\nwolves\twolf\tNOUN\nhowled\thowl\tVERB"} value={form.pasted.clone()}
                oninput={form.on(|form, event: InputEvent| form.pasted = value_of(&event))} />
        },
        Corpus::File => html! {
            <div class="drop">
                <p><bdi>{ site.corpus.as_ref().map_or("Drop CoNLL-U, or a table of form, lemma and tag".into(), |file| file.name()) }</bdi></p>
                { file_button(site, "corpus") }
            </div>
        },
    };
    html! {
        <>
            <div class="switch" role="radiogroup" aria-label="Corpus">
                { option("Sample", Corpus::Sample) }
                { option("Paste a table", Corpus::Pasted) }
                { option("Your file", Corpus::File) }
            </div>
            { details }
        </>
    }
}

fn settings(site: &Store<Site>, form: &Store<Form>, runs: &Store<Runs>) -> Html {
    let switches = AUXILIARY.map(|(task, name)| {
        let checked = form.tasks.contains(&task);
        let onchange = form.on(move |form, _| {
            form.tasks.retain(|&own| own != task);
            form.tasks.extend((!checked).then_some(task));
        });
        html! { <label><input type="checkbox" {checked} {onchange} />{ name }</label> }
    });
    let source = match form.corpus {
        Corpus::Sample => Some(address_of("lessons/sample.tsv").into()),
        Corpus::Pasted => (!form.pasted.trim().is_empty())
            .then(|| text_file("The pasted text", &form.pasted).into()),
        Corpus::File => site.corpus.clone().map(Into::into),
    };
    let disabled = runs.is_stopping || (runs.remote.is_none() && source.is_none());
    let (label, onclick) = if runs.remote.is_some() {
        ("Stop", runs.on(|runs, _| runs.stop()))
    } else {
        let (runs, form) = (runs.clone(), form.clone());
        let start = move |_| {
            run::start(
                &runs,
                Opaque(source.clone().unwrap_or_default()),
                form.tasks.clone(),
                form.word.clone(),
            )
        };
        ("Start training", Callback::from(start))
    };
    html! {
        <div class="toolbar">
            <button id="start" class="button primary" {disabled} {onclick}>{ label }</button>
            <fieldset>
                <legend>{ if runs.remote.is_some() { "The next run also learns" } else { "Also learn" } }</legend>
                { for switches }
            </fieldset>
            <label class="field">
                <span>{ "Word to watch" }</span>
                <input type="text" dir="auto" maxlength="40" placeholder="one from the corpus" autocapitalize="off" value={form.word.clone()}
                    oninput={form.on(|form, event: InputEvent| form.word = value_of(&event))} />
            </label>
        </div>
    }
}

fn style(run: &Run) -> usize {
    (run.number - 1) % MAX_RUNS
}

fn charts(runs: &[Run]) -> Html {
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
        </figure>
    }
}

fn table(site: &Store<Site>, runs: &Runs) -> Html {
    let rows = runs.list.iter().rev().map(|run| {
        let also = AUXILIARY.iter().filter(|(task, _)| run.tasks.contains(task)).map(|(_, name)| name.to_lowercase());
        let tasks = Vec::from_iter(["Lemma".to_owned()].into_iter().chain(also)).join(" + ");
        let latest = |value: fn(&Frame) -> Option<f64>| run.frames.iter().rev().find_map(|frame| value(frame));
        let done = latest(|frame| Some(frame.done)).unwrap_or(0.0);
        html! {
            <tr key={run.number}>
                <th scope="row"><svg class="swatch" aria-hidden="true"><polyline class={format!("run-{}", style(run))} points="0,5 28,5" /></svg>{ tasks }</th>
                <td class="done">{ format!("{:.0}%", 100.0 * done) }</td>
                <td class="loss">{ latest(|frame| frame.loss).map(|loss| format!("{loss:.2}")) }</td>
                <td class="accuracy">{ latest(|frame| frame.accuracy).map(|accuracy| format!("{accuracy:.1}%")) }</td>
                <td>
                    if let Some(model) = run.model.clone() {
                        <button class="quiet" onclick={let model = model.clone(); move |_| browser::save(&model.name(), &model)}>{ "Download" }</button>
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
