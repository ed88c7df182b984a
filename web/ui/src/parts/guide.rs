//! The page of a lesson, which stays in view beside what it is about.

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use yew::prelude::*;

use crate::place::View;
use crate::site::Site;
use crate::store::Store;

/// The heatmaps and the steps arrive a moment after the words.
const SETTLING_MILLISECONDS: u32 = 300;

#[derive(PartialEq, Properties)]
pub struct GuideProps {
    pub site: Store<Site>,
    /// Whether the model has answered.
    pub is_ready: bool,
}

#[component]
pub fn Guide(GuideProps { site, is_ready }: &GuideProps) -> Html {
    let lesson = site.lesson();
    let focus = lesson.and_then(|(_, page)| page.focus.clone());
    let turn = (site.place.lesson.clone(), site.place.page);
    let (shown, selector) = (use_mut_ref(|| None), focus.clone());
    use_effect_with((turn, *is_ready), move |(turn, is_ready)| {
        // It scrolls once for each page, and not again while the visitor types.
        let (turn, is_due) = (
            Some(turn.clone()),
            *is_ready && shown.borrow().as_ref() != Some(turn),
        );
        let timer = selector.filter(|_| is_due).map(|selector| {
            Timeout::new(SETTLING_MILLISECONDS, move || {
                shown.replace(turn);
                if let Ok(Some(part)) = document().query_selector(&selector) {
                    part.scroll_into_view();
                }
            })
        });
        || drop(timer)
    });
    let Some((lesson, page)) = lesson else {
        return Html::default();
    };

    let (number, count) = (site.place.page, lesson.pages.len());
    let onwards = site.on(move |site, _| match number + 1 < count {
        true => site.turn_to(number + 1),
        false => site.go_to(View::Lessons),
    });
    html! {
        <aside id="guide" aria-label="Lesson">
            if let Some(focus) = focus {
                <style>{ format!("{focus} {{ outline: 3px solid var(--focus); outline-offset: 3px; }}") }</style>
            }
            <div class="says" aria-live="polite" tabindex="0">
                <p class="eyebrow">{ format!("{} · {} of {count}", lesson.title, number + 1) }</p>
                <h2>{ &page.title }</h2>
                <p>{ emphasized(&page.says) }</p>
                if let Some(exercise) = &page.exercise {
                    <p class="exercise"><strong>{ "Try it. " }</strong>{ emphasized(exercise) }</p>
                }
                if let Some(answer) = &page.answer {
                    <details key={number}><summary>{ "Answer" }</summary><p>{ emphasized(answer) }</p></details>
                }
            </div>
            <div class="turn">
                <button class="button primary" onclick={onwards}>{ if number + 1 < count { "Continue" } else { "Finish" } }</button>
                <button class="button" disabled={number == 0} onclick={site.on(move |site, _| site.turn_to(number.saturating_sub(1)))}>{ "Back" }</button>
                <button class="quiet" onclick={site.on(|site, _| (site.place.lesson, site.place.page) = (None, 0))}>{ "Close" }</button>
            </div>
        </aside>
    }
}

/// Words between asterisks are cited, and so stand in italics.
fn emphasized(text: &str) -> Html {
    let parts = text.split('*').enumerate();
    parts
        .map(|(index, part)| {
            if index % 2 == 1 {
                html! { <i>{ part }</i> }
            } else {
                html! { part }
            }
        })
        .collect()
}
