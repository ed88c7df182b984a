//! One word in two contexts, or one sentence under two models.

use yew::prelude::*;

use crate::engine::{Reading, use_reading};
use crate::parts::detail::Detail;
use crate::parts::editor::{editor, status};
use crate::parts::header::model_menu;
use crate::parts::small::{choice, notice};
use crate::parts::words::Words;
use crate::site::Site;
use crate::store::Store;

#[derive(PartialEq, Properties)]
pub struct CompareProps {
    pub site: Store<Site>,
    pub reading: Store<Reading>,
}

#[component]
pub fn Compare(CompareProps { site, reading }: &CompareProps) -> Html {
    let place = &site.place;
    let (entry, text, at) = match &place.model2 {
        Some(model) => (site.entry(model), &place.text, place.at),
        None => (site.model(), &place.text2, place.at2),
    };
    let other = use_reading(entry, text, site.corrections(entry));

    let select = site.on(|site, at| site.place.select(at));
    let edit = site.on(Site::edit);
    let (shared, heads, select_other) = match &place.model2 {
        Some(model2) => {
            let head = |id, label, model: &str, choose| {
                html! { <><h3 class="side-name">{ &site.entry(model).name }</h3>{ model_menu(site, id, label, model, choose) }</> }
            };
            let heads = [
                head(
                    "model1",
                    "First model",
                    &place.model,
                    site.on(Site::choose_model),
                ),
                head(
                    "model2",
                    "Second model",
                    model2,
                    site.on(|site, id| site.place.model2 = Some(id)),
                ),
            ];
            (
                editor("text", "Text to analyse", text, edit, Html::default()),
                heads,
                select.clone(),
            )
        }
        None => {
            let edit_other =
                site.on(|site, (text, at)| (site.place.text2, site.place.at2) = (text, at));
            let heads = [
                editor("text", "First text", &place.text, edit, Html::default()),
                editor("text2", "Second text", text, edit_other, Html::default()),
            ];
            (
                Html::default(),
                heads,
                site.on(|site, at| site.place.at2 = at),
            )
        }
    };
    let [head, other_head] = heads;
    let is_busy = reading.is_busy(site.model(), &place.text) || other.is_busy(entry, text);
    html! {
        <div id="comparison" aria-busy={is_busy.to_string()}>
            { controls(site) }
            { shared }
            { notice("other-failure", other.failure.as_deref().filter(|_| reading.failure.is_none())) }
            <div class="sides">
                { side(site, reading, ["words", "detail"], head, place.at, select) }
                { side(site, &other, ["words2", "detail2"], other_head, at, select_other) }
            </div>
        </div>
    }
}

fn controls(site: &Store<Site>) -> Html {
    let has_two_models = site.place.model2.is_some();
    let presets: Html = if has_two_models {
        let presets = site
            .course
            .comparisons
            .iter()
            .enumerate()
            .map(|(index, page)| {
                let onclick = site.on(move |site, _| {
                    site.course.clone().comparisons[index].show(&mut site.place)
                });
                html! { <button class="pill" {onclick}>{ &page.title }</button> }
            });
        presets.collect()
    } else {
        let presets = site.model().pairs.iter().map(|pair| {
            let own = pair.clone();
            html! { <button class="pill" dir="auto" onclick={site.on(move |site, _| site.place.show_pair(&own))}>{ &pair[0].word }</button> }
        });
        presets.collect()
    };
    let two_models = site.on(|site, _| {
        // The nearest to a fair match is a model that is named after the same language.
        let language = site.place.model.split('-').next().unwrap_or_default();
        let others = site
            .models
            .iter()
            .map(|entry| entry.id())
            .filter(|id| *id != site.place.model);
        let nearest = others.min_by_key(|id| id.split('-').next() != Some(language));
        let nearest = nearest.unwrap_or(&site.place.model).to_owned();
        site.place.model2.get_or_insert(nearest);
    });
    html! {
        <div class="toolbar control">
            <h2 class="spoken">{ "Compare" }</h2>
            <div class="switch" role="radiogroup" aria-label="What to compare">
                { choice("compared", "Two contexts", !has_two_models, site.on(|site, _| site.compare_texts())) }
                { choice("compared", "Two models", has_two_models, two_models) }
            </div>
            <div id="presets" class="pills" role="group" aria-label="Examples">{ presets }</div>
        </div>
    }
}

fn side(
    site: &Store<Site>,
    reading: &Store<Reading>,
    [words, detail]: [&'static str; 2],
    head: Html,
    at: usize,
    on_select: Callback<usize>,
) -> Html {
    html! {
        <div class="side">
            <div>{ head }</div>
            <div>
                <Words id={words} reading={reading.clone()} {at} {on_select} />
                if reading.outcome.is_none() {
                    <p class="status">{ status(reading) }</p>
                }
            </div>
            if let (Some(word), Some(engine), Some(info)) = (reading.word_at(at), &reading.engine, &reading.info) {
                <Detail id={detail} site={site.clone()} engine={engine.clone()} info={info.clone()} {word} />
            }
        </div>
    }
}
