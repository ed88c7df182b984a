//! The list of lessons.

use yew::prelude::*;

use crate::site::Site;
use crate::store::Store;

pub fn lessons(site: &Store<Site>) -> Html {
    let lessons = &site.course.lessons;
    let items = lessons.iter().map(|lesson| {
        let id = lesson.id.clone();
        html! {
            <li class="panel">
                <p class="eyebrow">{ format!("{} minutes", lesson.minutes) }</p>
                <h3><button onclick={site.on(move |site, _| site.open_lesson(&id))}>{ &lesson.title }</button></h3>
                <p>{ &lesson.summary }</p>
            </li>
        }
    });
    let minutes: u32 = lessons.iter().map(|lesson| lesson.minutes).sum();
    html! {
        <>
            <div class="intro">
                <h2>{ "Lessons" }</h2>
                if lessons.is_empty() {
                    <p>{ "This site does not have the models that the lessons are about." }</p>
                } else {
                    <p>{ format!("Together, with their exercises, these take about {minutes} minutes. The address always holds what is on the screen, so you can send a class to any page. “Present” enlarges it for a projector.") }</p>
                }
            </div>
            <ol class="lessons">{ for items }</ol>
        </>
    }
}
