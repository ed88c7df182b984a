//! The frame around the views.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document_element, window};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::address::use_address;
use crate::engine::use_reading;
use crate::parts::footer::footer;
use crate::parts::guide::Guide;
use crate::parts::header::header;
use crate::parts::small::notice;
use crate::place::View;
use crate::site::Site;
use crate::store::{Store, use_store};
use crate::views::{Compare, Files, Train, explore, lessons};

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub site: Result<Site, String>,
}

#[component]
pub fn App(props: &AppProps) -> Html {
    match props.site.clone() {
        Ok(start) => html! { <Page {start} /> },
        Err(message) => {
            html! { <main><h1>{ "Lemmascope" }</h1>{ notice("failure", Some(&message)) }</main> }
        }
    }
}

#[derive(PartialEq, Properties)]
struct PageProps {
    start: Site,
}

#[component]
fn Page(props: &PageProps) -> Html {
    let site = use_store(|| props.start.clone());
    let reading = use_reading(
        site.model(),
        &site.place.text,
        site.corrections(site.model()),
    );
    use_address(&site);
    use_dropped_files(&site);
    use_presenting(&site);

    let view = site.place.view;
    let gpu_failure = (reading.gpu_failure.as_ref())
        .map(|cause| format!("WebGPU failed, so the CPU has taken over. The cause: {cause}"));
    html! {
        <>
            { header(&site) }
            <main>
                { notice("notice", site.notice.as_deref()) }
                { notice("failure", reading.failure.as_deref()) }
                { notice("gpu-notice", gpu_failure.as_deref()) }
                if view == View::Explore {
                    { explore(&site, &reading) }
                } else if view == View::Compare {
                    <Compare site={site.clone()} reading={reading.clone()} />
                } else if view == View::Lessons {
                    { lessons(&site) }
                }
                // These two go on working while another view is shown.
                <div hidden={view != View::Train}><Train site={site.clone()} /></div>
                <div hidden={view != View::Files}><Files site={site.clone()} reading={reading.clone()} /></div>
                <Guide site={site.clone()} is_ready={!reading.is_busy(site.model(), &site.place.text)} />
            </main>
            { footer(&site, &reading) }
        </>
    }
}

/// A file can be dropped anywhere. Left to the browser, it would replace the page.
#[hook]
fn use_dropped_files(site: &Store<Site>) {
    let open = site.on(Site::open);
    use_effect_with((), move |()| {
        let listeners = ["dragover", "drop"].map(|name| {
            let (open, options) = (open.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(&window(), name, options, move |event| {
                let data = event.unchecked_ref::<DragEvent>().data_transfer();
                let Some(data) = data.filter(|data| data.types().includes(&"Files".into(), 0))
                else {
                    return;
                };
                event.prevent_default();
                if let Some(file) = data
                    .files()
                    .and_then(|files| files.get(0))
                    .filter(|_| name == "drop")
                {
                    open.emit(file);
                }
            })
        });
        || drop(listeners)
    });
}

#[hook]
fn use_presenting(site: &Store<Site>) {
    let leave = site.on(|site, ()| site.place.present = false);
    use_effect_with(site.place.present, move |&is_on| {
        // All sizes derive from the root's.
        document_element().set_class_name(if is_on { "presenting" } else { "" });
        let listener = EventListener::new(&window(), "keydown", move |event| {
            if is_on && event.unchecked_ref::<KeyboardEvent>().key() == "Escape" {
                leave.emit(());
            }
        });
        || drop(listener)
    });
}
