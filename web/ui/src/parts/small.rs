//! Pieces of a line or two. Yew writes every string as text, never as markup.

use yew::prelude::*;

use crate::browser::{file_of, value_of};
use crate::corrections::Correction;
use crate::format::{is_marker, percent, visible};
use crate::site::Site;
use crate::store::Store;

/// A message, or an empty place for one: screen readers announce only what changes in an alert.
pub fn notice(id: &'static str, message: Option<&str>) -> Html {
    html! { <p {id} class="notice" role="alert" hidden={message.is_none()}>{ message }</p> }
}

/// A probability as a bar and a percentage.
pub fn meter(probability: f32) -> Html {
    html! {
        <span class="meter" dir="ltr">
            <span class="bar" style={format!("--share: {probability}")} />
            <span class="percent">{ percent(probability) }</span>
        </span>
    }
}

/// A part of speech, in a hue of its own among the model's tags.
pub fn tag(name: &str, tags: &[String]) -> Html {
    const GOLDEN_ANGLE: f32 = 137.5;
    let hue = GOLDEN_ANGLE * tags.iter().position(|own| own == name).unwrap_or(0) as f32;
    html! { <bdi class="upos" style={format!("--hue: {hue}")}>{ name }</bdi> }
}

/// A character or a marker. Only characters decide the direction of the line around them.
pub fn symbol(symbol: &str) -> Html {
    match is_marker(symbol) {
        true => html! { <bdi class="marker">{ symbol }</bdi> },
        false => html! { <span class="letter">{ visible(symbol) }</span> },
    }
}

/// The heading of one of the stages from sentence to step.
pub fn stage(number: u8, title: &'static str, hint: &'static str) -> Html {
    html! {
        <div class="stage">
            <h2><span class="number" aria-hidden="true">{ number }</span>{ title }</h2>
            <p class="control">{ hint }</p>
        </div>
    }
}

/// One of a few choices that stand side by side.
pub fn choice(
    group: &'static str,
    label: &'static str,
    checked: bool,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! { <label><input type="radio" name={group} {checked} {onclick} />{ label }</label> }
}

pub fn file_button(site: &Store<Site>, id: &'static str) -> Html {
    let onchange =
        site.on(|site, event: Event| file_of(&event).into_iter().for_each(|file| site.open(file)));
    html! { <label class="button">{ "Choose a file" }<input {id} type="file" {onchange} /></label> }
}

/// A lemma that can be corrected where it stands. Emptying it takes the correction back.
pub fn lemma_field(site: &Store<Site>, correction: Correction) -> Html {
    let Correction { form, lemma, .. } = correction.clone();
    let onchange = site.on(move |site, event: Event| {
        site.correct(Correction {
            lemma: value_of(&event),
            ..correction.clone()
        });
    });
    html! { <LemmaField {form} {lemma} {onchange} /> }
}

#[derive(PartialEq, Properties)]
struct LemmaFieldProps {
    form: String,
    lemma: String,
    onchange: Callback<Event>,
}

#[component]
fn LemmaField(props: &LemmaFieldProps) -> Html {
    // What is being typed outlasts the page's other changes.
    let draft = use_state(|| None::<String>);
    let (typing, done, left) = (draft.setter(), draft.setter(), draft.setter());
    let oninput = move |event: InputEvent| typing.set(Some(value_of(&event)));
    let onchange = props.onchange.reform(move |event| {
        done.set(None);
        event
    });
    let value = (*draft).clone().unwrap_or_else(|| props.lemma.clone());
    let size = value.chars().count().clamp(3, 30).to_string();
    html! {
        <input class="lemma" type="text" dir="auto" {value} {size} {oninput} {onchange} onblur={move |_| left.set(None)} maxlength="200"
            aria-label={format!("The lemma of {}. Type to correct it.", props.form)}
            title="Type to correct the lemma" spellcheck="false" autocapitalize="off" autocomplete="off" />
    }
}
