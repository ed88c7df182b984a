//! Mirrors the [`Place`] in the address's fragment, which browsers send to no server.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::place::Place;
use crate::site::Site;
use crate::store::Store;

/// Safari allows a page 100 changes of address in ten seconds.
const PAUSE_MILLISECONDS: u32 = 200;

/// What the address says, and whether it gives a text.
pub fn read() -> Result<(Place, bool), String> {
    let hash = window().location().hash().unwrap_or_default();
    let fragment = hash.trim_start_matches('#');
    let place = serde_html_form::from_str(fragment).map_err(|cause| {
        format!("This link cannot be read ({cause}), so the page starts afresh.")
    })?;
    Ok((
        place,
        fragment.split('&').any(|pair| pair.starts_with("text=")),
    ))
}

fn fragment(place: &Place) -> String {
    let fields = serde_html_form::to_string(place).expect("a place has plain fields");
    format!("#{fields}")
}

/// Follows the address when it changes, and changes it when the place does.
#[hook]
pub fn use_address(site: &Store<Site>) {
    let follow = site.on(|site, ()| site.follow_address());
    use_effect_with((), move |()| {
        let listener = EventListener::new(&window(), "hashchange", move |_| follow.emit(()));
        || drop(listener)
    });

    let now = (site.place.clone(), site.has_example());
    let before = use_mut_ref(|| now.clone());
    use_effect_with(now, move |now @ (place, has_example)| {
        let (before, had_example) = before.replace(now.clone());
        let address = fragment(place);
        let is_same_page = |other: &Place| {
            (other.view, &other.lesson, other.page) == (place.view, &place.lesson, place.page)
        };
        let has_lost_text = *has_example && !had_example && !place.text.is_empty();
        let has_turned = !is_same_page(&before) || has_lost_text;
        let was_followed = read().is_ok_and(|(own, has_text)| {
            is_same_page(&own)
                && (!has_text || (&own.text, &own.text2) == (&place.text, &place.text2))
        });
        // A browser that refuses leaves the address behind, which harms nothing else.
        let replace =
            |address: &str| history().replace_state_with_url(&JsValue::NULL, "", Some(address));
        let mut timer = None;
        if has_turned && !was_followed {
            // The Back button undoes a change of tab or page, or an example in place of typed text.
            let _ = replace(&fragment(&before));
            let _ = history().push_state_with_url(&JsValue::NULL, "", Some(&address));
        } else if before != *place {
            timer = Some(Timeout::new(PAUSE_MILLISECONDS, move || {
                drop(replace(&address))
            }));
        }
        || drop(timer)
    });
}
