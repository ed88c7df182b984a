//! The functions of `web/page/browser.js`, and a few of the browser's own.

use js_sys::{Array, Function};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use web_sys::{Event, File, HtmlInputElement};
use yew::TargetCast;

#[wasm_bindgen(raw_module = "../page/browser.js")]
extern "C" {
    #[wasm_bindgen(js_name = addressOf)]
    pub fn address_of(path: &str) -> String;
    #[wasm_bindgen(js_name = fetchJson, catch)]
    async fn fetch_value(path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = findAdapter)]
    pub async fn find_adapter() -> JsValue;
    #[wasm_bindgen(js_name = keepOffline)]
    pub fn keep_offline(address: &str);
    #[wasm_bindgen(js_name = listSeparator)]
    pub fn list_separator() -> String;
    pub fn save(name: &str, content: &JsValue);
    #[wasm_bindgen(catch)]
    pub async fn rasterize(svg: &str) -> Result<JsValue, JsValue>;

    /// A worker.
    #[derive(Clone, PartialEq)]
    pub type Remote;
    #[wasm_bindgen(constructor)]
    pub fn new(script: &str, on_progress: &Function) -> Remote;
    #[wasm_bindgen(method, catch, variadic, js_name = call)]
    async fn send(this: &Remote, name: &str, parameters: Array) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn close(this: &Remote);

    /// A model on the CPU and perhaps on a GPU.
    #[derive(Clone, PartialEq)]
    pub type Engine;
    #[wasm_bindgen(constructor)]
    pub fn new(source: &JsValue, listener: &Function) -> Engine;
    #[wasm_bindgen(method)]
    pub fn analyze(this: &Engine, request: &JsValue);
    #[wasm_bindgen(method, js_name = "use")]
    pub fn choose(this: &Engine, choice: &JsValue);
    #[wasm_bindgen(method, getter)]
    pub fn remote(this: &Engine) -> Remote;
    #[wasm_bindgen(method)]
    pub fn close(this: &Engine);
}

/// A JavaScript value that serde hands on as it is.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Opaque(#[serde(with = "serde_wasm_bindgen::preserve")] pub JsValue);

impl Remote {
    /// Calls one of the worker's functions with a tuple of parameters.
    pub async fn call<T: DeserializeOwned>(
        &self,
        name: &str,
        parameters: impl Serialize,
    ) -> Result<T, String> {
        let parameters = to_js(&parameters).dyn_into().unwrap_or_default();
        from_js(self.send(name, parameters).await.map_err(message_of)?)
    }
}

pub async fn fetch_json<T: DeserializeOwned>(path: &str) -> Result<T, String> {
    let value = fetch_value(path).await.map_err(message_of)?;
    from_js(value).map_err(|cause| format!("Cannot read {path}: {cause}"))
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    (value.serialize(&Serializer::json_compatible())).expect("the page's data has string keys")
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value).map_err(|error| message_of(error.into()))
}

pub fn message_of(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().into()
}

/// A JavaScript function that passes on what a worker reports.
pub fn listener<T: DeserializeOwned>(listen: impl Fn(T) + 'static) -> Function {
    let listen =
        move |value| listen(from_js(value).expect("the workers report what the page reads"));
    let closure = Closure::<dyn Fn(JsValue)>::new(listen);
    closure.into_js_value().unchecked_into()
}

/// The value of the text box or menu behind an event.
pub fn value_of(event: &Event) -> String {
    let value = js_sys::Reflect::get(&event.target().into(), &"value".into());
    value
        .ok()
        .and_then(|value| value.as_string())
        .unwrap_or_default()
}

/// The file that was chosen. The input is cleared, so that the same file can be chosen again.
pub fn file_of(event: &Event) -> Option<File> {
    let input: HtmlInputElement = event.target_unchecked_into();
    let file = input.files()?.get(0);
    input.set_value("");
    file
}

/// A file that holds this text.
pub fn text_file(name: &str, text: &str) -> File {
    File::new_with_str_sequence(&Array::of1(&text.into()), name).expect("a string can be a file")
}
