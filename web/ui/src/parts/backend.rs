//! The choice between the CPU and WebGPU.

use gloo::utils::window;
use serde::Deserialize;
use yew::prelude::*;

use crate::browser::{find_adapter, from_js};
use crate::engine::{Choice, Reading};
use crate::format::number;
use crate::store::{Store, use_answer};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Adapter {
    Hardware,
    Software,
    None,
}

#[derive(PartialEq, Properties)]
pub struct BackendProps {
    pub reading: Store<Reading>,
}

#[component]
pub fn Backend(BackendProps { reading }: &BackendProps) -> Html {
    let adapter = use_answer((), async |()| from_js::<Adapter>(find_adapter().await).ok());
    let adapter = adapter.map(|found| found.1);
    let choose = |choice| reading.on(move |reading, _: MouseEvent| reading.choose(choice));
    let try_gpu = reading.on(|reading, ()| reading.choose(Choice::Auto));
    use_effect_with(adapter, move |&adapter| {
        if adapter == Some(Adapter::Hardware) {
            try_gpu.emit(());
        }
    });

    let is_on_gpu =
        (reading.outcome.as_ref()).is_some_and(|outcome| outcome.device == Choice::Webgpu);
    let wants_gpu =
        reading.choice == Choice::Webgpu || (reading.choice == Choice::Auto && is_on_gpu);
    let note = match (reading.gpu_time, adapter) {
        (Some(time), _) => format!(
            "WebGPU takes {} ms a sentence here, so the CPU answers.",
            number(time.round() as usize)
        ),
        _ if wants_gpu && !is_on_gpu => {
            "Starting WebGPU. The CPU answers until it is ready.".into()
        }
        (_, Some(Adapter::Software)) => "WebGPU is emulated here, so it is very slow.".into(),
        (_, Some(Adapter::None)) if window().is_secure_context() => {
            "This browser offers no WebGPU.".into()
        }
        (_, Some(Adapter::None)) => "WebGPU needs HTTPS or localhost.".into(),
        _ => String::new(),
    };
    let disabled = matches!(adapter, None | Some(Adapter::None));
    html! {
        <section>
            <h2 id="device-label">{ "Where it runs" }</h2>
            <div class="switch" role="radiogroup" aria-labelledby="device-label" aria-describedby="device-note">
                // A click also reaches the button that is checked already, and so calls off a trial of the GPU.
                <label><input id="cpu" type="radio" name="device" checked={!wants_gpu} onclick={choose(Choice::Cpu)} />{ "CPU" }</label>
                <label><input id="webgpu" type="radio" name="device" checked={wants_gpu} {disabled} onclick={choose(Choice::Webgpu)} />{ "WebGPU" }</label>
            </div>
            <p id="device-note" role="status">{ note }</p>
            <p>{ "The network runs in your browser. Your text never leaves this device." }</p>
        </section>
    }
}
