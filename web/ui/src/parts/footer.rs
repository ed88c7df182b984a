//! What the markers mean, and where the model comes from.

use yew::prelude::*;

use super::backend::Backend;
use crate::engine::Reading;
use crate::format::count;
use crate::site::Site;
use crate::store::Store;

const MARKERS: [(&str, &str); 4] = [
    ("<w> </w>", "The start and the end"),
    (
        "<lc> <rc>",
        "Where the context on the left ends, and that on the right begins",
    ),
    ("<s>", "A space"),
    ("<eos>", "The end of the whole sequence"),
];

pub fn footer(site: &Site, reading: &Store<Reading>) -> Html {
    let entry = site.model();
    let about = reading.info.as_ref().map(|info| {
        let (size, words) = (
            count(info.parameters, "parameter"),
            count(info.training_words, "word"),
        );
        html! {
            <section id="about">
                <h2>{ &entry.name }</h2>
                <p>{ format!("{} {size}, trained on {words}.", entry.description) }</p>
                <dl>
                    <dt>{ "Data" }</dt>
                    <dd id="credit">{ info.credit.as_deref().unwrap_or("Not stated") }</dd>
                    <dt>{ "Licence" }</dt>
                    <dd id="licence">{ info.licence.as_deref().unwrap_or("Not stated") }</dd>
                </dl>
                <p>{ "All lemmas and tags here are the model’s, in the examples too. See it " }
                    <a href="search-example/" target="_blank">{ "improve a search" }</a>{ "." }</p>
            </section>
        }
    });
    let markers = MARKERS.map(
        |(marker, meaning)| html! { <><dt><code>{ marker }</code></dt><dd>{ meaning }</dd></> },
    );
    html! {
        <footer class="control">
            <Backend reading={reading.clone()} />
            <section>
                <h2>{ "Markers" }</h2>
                <dl>{ for markers }</dl>
            </section>
            { about }
        </footer>
    }
}
