//! The large bundle, which can also compute with WebGPU.

#[cfg(target_family = "wasm")]
unsafe extern "C" {
    fn __wasm_call_ctors();
}

fn main() {
    // CubeCL's compiler registers its parts in static constructors. Unless the module runs them
    // itself, the linker runs them all again at the start of every call from JavaScript.
    #[cfg(target_family = "wasm")]
    // SAFETY: the linker defines this function, and it runs once, before any other code.
    unsafe {
        __wasm_call_ctors();
    }
    lemmascope_web::report_panics();
}
