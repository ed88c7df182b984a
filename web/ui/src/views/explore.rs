//! From a sentence to a word to one step of its decoding.

use yew::prelude::*;

use crate::engine::{Choice, Reading};
use crate::parts::detail::Detail;
use crate::parts::editor::{editor, status};
use crate::parts::small::stage;
use crate::parts::steps::Steps;
use crate::parts::words::Words;
use crate::site::Site;
use crate::store::Store;

pub fn explore(site: &Store<Site>, reading: &Store<Reading>) -> Html {
    let (place, entry) = (&site.place, site.model());
    let examples = entry.examples.iter().map(|example| {
        let name = if example.word.is_empty() { &example.text } else { &example.word };
        let own = example.clone();
        html! { <button class="pill" dir="auto" title={example.text.clone()} onclick={site.on(move |site, _| site.place.show(&own))}>{ name }</button> }
    });
    let tour = site.course.lessons.first().filter(|_| place.lesson.is_none()).map(|tour| {
        let id = tour.id.clone();
        html! { <button id="tour" class="quiet" onclick={site.on(move |site, _| site.open_lesson(&id))}>{ "New here? Take the tour" }</button> }
    });
    let foot = html! { <>{ tour }<div id="examples" class="pills" role="group" aria-label="Examples">{ for examples }</div></> };
    let device = reading.outcome.as_ref().map(|outcome| {
        if outcome.device == Choice::Webgpu {
            "webgpu"
        } else {
            "cpu"
        }
    });
    html! {
        <>
            { stage(1, "Sentence", "Type anything. A lemma is the form under which a dictionary lists a word.") }
            { editor("text", "Text to analyse", &place.text, site.on(Site::edit), foot) }
            <div id="results" aria-busy={reading.is_busy(entry, &place.text).to_string()} data-device={device}>
                <Words id="words" reading={reading.clone()} at={place.at} on_select={site.on(|site, at| site.place.select(at))} />
                <p id="status" class="status">{ status(reading) }</p>
                if let (Some(word), Some(engine), Some(info)) = (reading.word_at(place.at), &reading.engine, &reading.info) {
                    { stage(2, "Word", "Where each part of the network looked. Type over the lemma to correct it.") }
                    <Detail id="detail" site={site.clone()} engine={engine.clone()} info={info.clone()} word={word.clone()} is_editable=true />
                    if word.analysis().lemma.is_some() {
                        { stage(3, "Step", "The decoder writes one symbol at a time. Make it write another.") }
                        <Steps site={site.clone()} engine={engine.clone()} {word} />
                    }
                }
            </div>
        </>
    }
}
