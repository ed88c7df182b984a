//! The selected word: where its lemma came from, what else it could be, and its heatmaps.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::heatmaps::Heatmaps;
use super::small::{lemma_field, meter, tag};
use crate::browser::{self, Engine, message_of};
use crate::corrections::Correction;
use crate::engine::Word;
use crate::site::Site;
use crate::store::{Store, use_answer};
use crate::types::{Analysis, Info, Origin};

#[derive(PartialEq, Properties)]
pub struct DetailProps {
    pub id: &'static str,
    pub site: Store<Site>,
    pub engine: Engine,
    pub info: Rc<Info>,
    pub word: Word,
    /// Whether its lemma can be corrected.
    #[prop_or_default]
    pub is_editable: bool,
}

#[component]
pub fn Detail(props: &DetailProps) -> Html {
    let DetailProps {
        site, engine, info, ..
    } = props;
    let remote = engine.remote();
    // This fails only when the engine has closed, and that has been reported.
    let drawn = use_answer(props.word.clone(), async move |word: Word| {
        remote
            .call::<Rc<Vec<String>>>("heatmaps", (&word.analysis().traces,))
            .await
            .ok()
    });
    let has_tables = use_state(|| false);
    let Some((word, drawings)) = drawn.as_deref() else {
        return Html::default();
    };
    let analysis = word.analysis();

    let toggle = has_tables.clone();
    let save = |format| {
        let (engine, word, site) = (engine.clone(), word.clone(), site.clone());
        move |_| {
            spawn_local(save_heatmaps(
                engine.clone(),
                word.clone(),
                format,
                site.clone(),
            ))
        }
    };
    html! {
        <div id={props.id} class="panel detail">
            <div class="summary">
                <div class="facts">
                    <h3 lang={info.language.clone()}>
                        <bdi class="form">{ word.form() }</bdi>
                        if let Some(lemma) = &analysis.lemma {
                            <span class="arrow">{ " → " }</span>
                            if props.is_editable {
                                { lemma_field(site, Correction::of(word.form(), analysis)) }
                            } else {
                                <bdi class="lemma">{ lemma }</bdi>
                            }
                        }
                    </h3>
                    { facts(analysis, info) }
                </div>
                { candidates(analysis) }
            </div>
            <Heatmaps word={word.clone()} drawings={drawings.clone()} has_tables={*has_tables} />
            <div class="tools control">
                <button class="quiet" aria-pressed={has_tables.to_string()} onclick={move |_| toggle.set(!*toggle)}>{ "Show as tables" }</button>
                <button class="quiet" onclick={save("svg")}>{ "Save as SVG" }</button>
                <button class="quiet" onclick={save("png")}>{ "Save as PNG" }</button>
            </div>
        </div>
    }
}

fn facts(analysis: &Analysis, info: &Info) -> Html {
    let origin = match analysis.origin {
        Origin::Decoder => "The decoder spelled this lemma, one letter at a time.",
        Origin::Editor => {
            "The editor answered: it was sure where the stem ends and what follows it."
        }
        Origin::Lexicon => {
            "The lexicon answered: training saw this form with this tag, and taught its lemma."
        }
        Origin::Override => "You corrected this lemma. Empty it to get the model’s back.",
        Origin::Copy => {
            "The form was copied: it is an address, has no letters, or is more than the decoder can spell."
        }
    };
    html! {
        <>
            <p class="chips">
                { analysis.upos.as_ref().map(|upos| tag(upos, &info.tags)) }
                { for analysis.features().map(|pair| html! { <span class="chip">{ pair }</span> }) }
                if analysis.known {
                    <span class="chip">{ "seen in training" }</span>
                } else {
                    <span class="unseen">{ "a guess: unseen in training" }</span>
                }
            </p>
            if analysis.lemma.is_some() {
                <p class="origin">{ origin }</p>
            }
        </>
    }
}

fn candidates(analysis: &Analysis) -> Option<Html> {
    let others = (analysis.alternatives.iter()).map(|other| (&other.lemma, other.confidence));
    let all = [(analysis.lemma.as_ref()?, analysis.confidence)]
        .into_iter()
        .chain(others);
    let items =
        all.map(|(lemma, confidence)| html! { <li><bdi>{ lemma }</bdi>{ meter(confidence) }</li> });
    Some(html! {
        <div class="candidates">
            <h4>{ "Lemmas it weighed" }</h4>
            <ol>{ for items }</ol>
        </div>
    })
}

async fn save_heatmaps(engine: Engine, word: Word, format: &'static str, site: Store<Site>) {
    let file = async {
        let svg: String = engine
            .remote()
            .call("poster", (word.form(), &word.analysis().traces))
            .await?;
        match format {
            "png" => browser::rasterize(&svg).await.map_err(message_of),
            _ => Ok(svg.into()),
        }
    };
    let name: String = word
        .form()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .take(40)
        .collect();
    match file.await {
        Ok(file) => browser::save(&format!("attention-{name}.{format}"), &file),
        Err(cause) => site
            .update(move |site| site.notice = Some(format!("Cannot save the heatmaps: {cause}"))),
    }
}
