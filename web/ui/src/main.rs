//! The page's interface. It shows what the model says, and holds no model and no linguistics: those
//! run in workers, which [`engine`] and [`browser`] reach.
//!
//! All that a visitor has chosen is one [`site::Site`], whose [`place::Place`] is mirrored in the
//! address. The [`views`] are the tabs, and they are put together from [`parts`].

mod address;
mod app;
mod browser;
mod catalog;
mod corrections;
mod engine;
mod format;
mod lessons;
mod parts;
mod place;
mod site;
mod store;
mod types;
mod views;

use app::{App, AppProps};
use gloo::utils::body;
use site::Site;

fn main() {
    wasm_bindgen_futures::spawn_local(async {
        let site = Site::load().await;
        body().set_text_content(None);
        yew::Renderer::<App>::with_props(AppProps { site }).render();
    });
}
