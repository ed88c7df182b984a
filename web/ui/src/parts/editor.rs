//! The text box, and the line that says how the model is getting on with it.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::engine::{Choice, MAX_LENGTH, Reading};
use crate::format::{count, length, number};

/// `on_edit` gets the text and the offset before the cursor. `foot` stands under the text.
pub fn editor(
    id: &'static str,
    label: &'static str,
    text: &str,
    on_edit: Callback<(String, usize)>,
    foot: Html,
) -> Html {
    let oninput = on_edit.reform(|event: InputEvent| {
        let area: HtmlTextAreaElement = event.target_unchecked_into();
        let cursor = area.selection_end().ok().flatten().unwrap_or(0);
        (area.value(), cursor.saturating_sub(1) as usize)
    });
    let length = length(text);
    let refusal = (length > MAX_LENGTH).then(|| {
        let [length, limit] = [length, MAX_LENGTH].map(|length| count(length, "character"));
        format!("This text has {length}, and this view takes {limit}. Shorten it, or lemmatize it under Files.")
    });
    html! {
        <div class="panel editor">
            <textarea {id} rows="2" dir="auto" aria-label={label} value={text.to_owned()} {oninput}
                placeholder="Type a sentence…" spellcheck="false" autocapitalize="off" autocorrect="off" />
            <div class="editor-foot control">{ foot }</div>
            <p class="notice too-long" role="alert" hidden={refusal.is_none()}>{ refusal }</p>
        </div>
    }
}

pub fn status(reading: &Reading) -> Html {
    let Some(outcome) = &reading.outcome else {
        let value = reading.progress.map(|share| share.to_string());
        return match reading.failure {
            Some(_) => {
                html! { "No model is loaded. Choose another, or reload the page to try again." }
            }
            None => {
                html! { <label class="loading">{ "Loading the model" }<progress {value} /></label> }
            }
        };
    };
    let shown: usize = outcome
        .sentences
        .iter()
        .map(|(_, starts)| starts.len())
        .sum();
    let device = if outcome.device == Choice::Webgpu {
        "WebGPU"
    } else {
        "the CPU"
    };
    let time = number(outcome.milliseconds.round() as usize);
    let work = match (outcome.remaining, outcome.computed) {
        (0, 0) => String::new(),
        (0, computed) if computed == shown => format!(" · {time} ms"),
        (0, computed) => format!(" · {} redone in {time} ms", number(computed)),
        (remaining, _) => format!(" · {} to go", number(remaining)),
    };
    html! { format!("{} on {device}{work}", count(shown, "word")) }
}
