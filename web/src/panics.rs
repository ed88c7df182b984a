//! A panic stops a pending call without settling its promise, so JavaScript has to be told.

use std::cell::RefCell;

use js_sys::Function;
use wasm_bindgen::prelude::*;

thread_local! {
    static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Sends the message of every panic to the console, and to the listener if there is one.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        web_sys::console::error_1(&panic.to_string().into());
        if let Some(listener) = LISTENER.with_borrow(Clone::clone) {
            let message = panic.payload_as_str().unwrap_or("internal error");
            // The module is already failing, so a listener that fails too changes nothing.
            let _ = listener.call1(&JsValue::NULL, &message.into());
        }
    }));
}

/// Sets the function to call with the message of a panic. The module is unusable after one.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: Function) {
    LISTENER.set(Some(listener));
}
