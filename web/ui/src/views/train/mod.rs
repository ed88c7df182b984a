//! Trains a small model while the visitor watches.

mod run;
mod watch;

use gloo::events::{EventListener, EventListenerOptions};
use yew::prelude::*;

use crate::browser::{Opaque, address_of, text_file, value_of};
use crate::parts::small::{choice, file_button, notice};
use crate::place::View;
use crate::site::Site;
use crate::store::{Store, use_store};
use crate::types::Task;
use run::Runs;
use watch::watch;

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
    // This makes the browser ask before it leaves the page.
    use_effect_with(runs.has_unsaved(), |has_unsaved| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = has_unsaved.then(|| {
            EventListener::new_with_options(
                &gloo::utils::window(),
                "beforeunload",
                options,
                Event::prevent_default,
            )
        });
        || drop(listener)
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
            { watch(site, &runs) }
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
