//! The name, the tabs and the choice of model.

use yew::prelude::*;

use crate::browser::value_of;
use crate::place::View;
use crate::site::Site;
use crate::store::Store;

const TABS: [(View, &str); 5] = [
    (View::Explore, "Explore"),
    (View::Compare, "Compare"),
    (View::Train, "Train"),
    (View::Lessons, "Lessons"),
    (View::Files, "Files"),
];

pub fn header(site: &Store<Site>) -> Html {
    let tabs = TABS.map(|(view, name)| {
        let current = (site.place.view == view).then_some("page");
        html! { <button aria-current={current} onclick={site.on(move |site, _| site.go_to(view))}>{ name }</button> }
    });
    let present = site.on(|site, _| site.place.present = !site.place.present);
    html! {
        <header>
            <div class="brand control">
                <img src="icon.svg" alt="" width="40" height="40" />
                <div>
                    <h1>{ "Lemmascope" }</h1>
                    <p>{ "A neural lemmatizer you can look inside" }</p>
                </div>
            </div>
            <nav class="control" aria-label="Views">{ for tabs }</nav>
            <div class="settings">
                { model_menu(site, "model", "Model", &site.place.model, site.on(Site::choose_model)) }
                <button id="present" class="button" onclick={present}>
                    { if site.place.present { "Stop presenting" } else { "Present" } }
                </button>
            </div>
        </header>
    }
}

pub fn model_menu(
    site: &Site,
    id: &'static str,
    label: &'static str,
    chosen: &str,
    choose: Callback<String>,
) -> Html {
    let chosen = site.entry(chosen).id();
    let groups = site.models.chunk_by(|one, other| one.group == other.group).map(|entries| {
        let options = entries.iter().map(|entry| {
            html! { <option value={entry.id().to_owned()} selected={entry.id() == chosen}>{ &entry.name }</option> }
        });
        match &entries[0].group {
            Some(group) => html! { <optgroup label={group.clone()}>{ for options }</optgroup> },
            None => options.collect(),
        }
    });
    let onchange = choose.reform(|event: Event| value_of(&event));
    html! {
        <Menu {id} {label} chosen={chosen.to_owned()} {onchange}>{ groups.collect::<Html>() }</Menu>
    }
}

#[derive(PartialEq, Properties)]
struct MenuProps {
    id: &'static str,
    label: &'static str,
    chosen: String,
    onchange: Callback<Event>,
    children: Html,
}

#[component]
fn Menu(props: &MenuProps) -> Html {
    // Once a visitor has used a menu, it no longer follows its options' `selected`.
    let (menu, chosen) = (use_node_ref(), props.chosen.clone());
    let node = menu.clone();
    use_effect(move || {
        if let Some(menu) = node.cast::<web_sys::HtmlSelectElement>() {
            menu.set_value(&chosen);
        }
    });
    html! {
        <select ref={menu} id={props.id} class="control" aria-label={props.label} autocomplete="off" onchange={&props.onchange}>
            { props.children.clone() }
        </select>
    }
}
