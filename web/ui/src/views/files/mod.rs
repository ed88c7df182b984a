//! Lemmatizes a whole file, and keeps the visitor's corrections.

mod job;

use serde::Serialize;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::browser::{self, Opaque, Remote, list_separator, text_file};
use crate::corrections::Correction;
use crate::engine::Reading;
use crate::format::{count, number};
use crate::parts::small::{file_button, lemma_field, meter, notice};
use crate::place::View;
use crate::site::Site;
use crate::store::Store;
use job::{Job, Order, Summary, use_job};

const FORMATS: [(&str, &str); 3] = [("conllu", "CoNLL-U"), ("csv", "CSV"), ("json", "JSON")];

#[derive(PartialEq, Properties)]
pub struct FilesProps {
    pub site: Store<Site>,
    pub reading: Store<Reading>,
}

#[component]
pub fn Files(FilesProps { site, reading }: &FilesProps) -> Html {
    // A change of model in another view must not set a long file going again.
    let order = use_mut_ref(|| None);
    if site.place.view == View::Files {
        order.replace(site.file.clone().map(|file| Order {
            file,
            model: site.model().clone(),
            corrections: site.corrections(site.model()),
        }));
    }
    let order: Option<Order> = order.borrow().clone();
    let job = use_job(order.clone());
    if site.place.view != View::Files {
        return Html::default();
    }

    let use_text = site.on(|site, _| site.file = Some(text_file("text.txt", &site.place.text)));
    html! {
        <>
            <div class="intro">
                <h2>{ "Lemmatize a file" }</h2>
                <p>{ "Plain text, CoNLL-U or a table of one word a row, up to a million words. A model’s file works too. Nothing is uploaded." }</p>
            </div>
            <div class="drop">
                <p>{ "Drop a file anywhere on the page" }</p>
                { file_button(site, "file") }
                <button class="button" onclick={use_text}>{ "Use the text from Explore" }</button>
            </div>
            if let (Some(job), Some(order)) = (job, order) {
                { progress(site, &job, &order) }
            }
            { corrections(site, reading) }
        </>
    }
}

fn progress(site: &Store<Site>, job: &Job, order: &Order) -> Html {
    let state = match (job.result(), job.progress) {
        (Some(Ok(summary)), _) => results(site, job, order, summary),
        (Some(Err(message)), _) => notice("file-failure", Some(message)),
        (None, progress) => {
            let value =
                progress.map(|progress| (progress.done as f64 / progress.words as f64).to_string());
            let label = progress.map_or("Reading the file".into(), |progress| {
                format!(
                    "{} of {}",
                    number(progress.done),
                    count(progress.words, "word")
                )
            });
            html! {
                <div class="toolbar">
                    <label class="loading">{ label }<progress {value} /></label>
                    <button class="button" onclick={site.on(|site, _| site.file = None)}>{ "Cancel" }</button>
                </div>
            }
        }
    };
    html! {
        <section id="job" class="panel padded" aria-busy={(!job.is_current(order)).to_string()}>
            <h3><bdi>{ order.file.name() }</bdi></h3>
            { state }
        </section>
    }
}

fn results(site: &Store<Site>, job: &Job, order: &Order, summary: &Summary) -> Html {
    let name = order.file.name();
    let stem = name
        .trim_end_matches(".gz")
        .rsplit_once('.')
        .map_or(&name[..], |(stem, _)| stem);
    let downloads = FORMATS.map(|(format, label)| {
        let onclick = download(
            site,
            &job.remote,
            format!("{stem}.lemmas.{format}"),
            "write",
            (format, list_separator()),
        );
        html! { <button class="button primary" {onclick}>{ format!("Download {label}") }</button> }
    });
    let rows = summary
        .doubts
        .iter()
        .filter(|doubt| doubt.weakest.lemma.is_some())
        .map(|doubt| {
            let mut reading = Correction::of(&doubt.form, &doubt.weakest);
            if let Some(index) = reading.find_in(&order.corrections) {
                reading.lemma.clone_from(&order.corrections[index].lemma);
            }
            html! {
                <tr key={doubt.form.clone()}>
                    <th scope="row"><bdi>{ &doubt.form }</bdi></th>
                    <td>{ lemma_field(site, reading) }</td>
                    <td>{ doubt.weakest.upos.clone() }</td>
                    <td>{ meter(doubt.weakest.confidence) }</td>
                    <td>{ number(doubt.count) }</td>
                    <td class="example"><bdi>{ &doubt.example }</bdi></td>
                </tr>
            }
        });
    html! {
        <>
            <p role="status">{ format!("{}, lemmatized with the model “{}”.", count(summary.words, "word"), order.model.name) }</p>
            <div class="toolbar">{ for downloads }</div>
            if !summary.doubts.is_empty() {
                <h3>{ "Most worth checking" }</h3>
                <p class="hint">{ "Frequent forms that the model is unsure of. Type over a lemma to correct it wherever the form has that tag." }</p>
                { table("doubts", &["Form", "Lemma", "Tag", "Confidence", "Count", "For example"], rows.collect()) }
            }
        </>
    }
}

fn corrections(site: &Store<Site>, reading: &Reading) -> Option<Html> {
    let list = site.corrections(site.model());
    let engine = reading.engine.as_ref().filter(|_| !list.is_empty())?;
    let rows = list.iter().map(|correction| {
        let undone = Correction { lemma: String::new(), ..correction.clone() };
        html! {
            <tr>
                <th scope="row"><bdi>{ &correction.form }</bdi></th>
                <td><bdi class="lemma">{ &correction.lemma }</bdi></td>
                <td>{ correction.upos.clone() }</td>
                <td><button class="quiet" onclick={site.on(move |site, _| site.correct(undone.clone()))}>{ "Remove" }</button></td>
            </tr>
        }
    });
    let cells = list
        .iter()
        .cloned()
        .map(|own| [own.form, own.lemma, own.upos.unwrap_or_default()]);
    let cells: Vec<_> = [["form", "lemma", "upos"].map(String::from)]
        .into_iter()
        .chain(cells)
        .collect();
    let onclick = download(
        site,
        &engine.remote(),
        "overrides.tsv".into(),
        "table",
        (cells,),
    );
    Some(html! {
        <section class="panel padded">
            <h3>{ "Your corrections" }</h3>
            <p class="hint">{ "They overrule this model, and stay in this browser. The command line takes their file as --overrides." }</p>
            { table("corrections", &["Form", "Lemma", "Tag", "Undo"], rows.collect()) }
            <div class="toolbar"><button class="button" {onclick}>{ "Download the overrides" }</button></div>
        </section>
    })
}

fn table(id: &'static str, names: &[&'static str], rows: Html) -> Html {
    html! {
        <div class="scroller">
            <table {id} class="list">
                <thead><tr>{ for names.iter().map(|&name| html! { <th scope="col">{ name }</th> }) }</tr></thead>
                <tbody>{ rows }</tbody>
            </table>
        </div>
    }
}

/// Saves what a worker's function returns.
fn download(
    site: &Store<Site>,
    remote: &Remote,
    name: String,
    call: &'static str,
    parameters: impl Serialize + Clone + 'static,
) -> Callback<MouseEvent> {
    let (site, remote) = (site.clone(), remote.clone());
    Callback::from(move |_| {
        let (site, remote, name, parameters) = (
            site.clone(),
            remote.clone(),
            name.clone(),
            parameters.clone(),
        );
        spawn_local(async move {
            match remote.call(call, parameters).await {
                Ok(Opaque(content)) => browser::save(&name, &content),
                Err(cause) => site.update(move |site| {
                    site.notice = Some(format!("Cannot write {name}: {cause}"))
                }),
            }
        });
    })
}
