//! The interlinear view: a card for each word. The cards are radio buttons, for the keyboard's sake.

use std::collections::HashMap;
use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::small::{meter, tag};
use crate::browser::value_of;
use crate::engine::{Reading, Sentence};
use crate::store::Store;
use crate::types::{Analysis, Info, Origin, Task};

/// The browser lays out only the parts in view, and Yew redraws only those that changed, so even an
/// endless sentence is cheap to show.
const PART_WORDS: usize = 100;

#[derive(PartialEq, Properties)]
pub struct WordsProps {
    pub id: &'static str,
    pub reading: Store<Reading>,
    /// The offset of the selection.
    pub at: usize,
    pub on_select: Callback<usize>,
}

#[component]
pub fn Words(props: &WordsProps) -> Html {
    let (list, reading) = (use_node_ref(), &props.reading);
    let selection = reading
        .outcome
        .as_ref()
        .and_then(|outcome| outcome.word_at(props.at));
    let node = list.clone();
    use_effect_with(selection.clone(), move |_| {
        node.cast().and_then(reveal_selection);
    });
    let (Some(outcome), Some(info), Some((selected_row, word))) =
        (&reading.outcome, &reading.info, selection)
    else {
        return Html::default();
    };

    // A sentence can occur more than once.
    let mut repeats: HashMap<u32, usize> = HashMap::new();
    let rows = outcome.sentences.iter().enumerate().map(|(row, (sentence, _))| {
        let repeat = repeats.entry(sentence.id).and_modify(|count| *count += 1).or_default();
        let outcome = outcome.clone();
        let onchange = props.on_select.reform(move |event: Event| {
            outcome.sentences[row].1[value_of(&event).parse().unwrap_or(0)]
        });
        let parts = (0..sentence.forms.len()).step_by(PART_WORDS).map(|first| {
            let is_here = row == selected_row && (first..first + PART_WORDS).contains(&word.index);
            html! {
                <Part group={props.id} sentence={sentence.clone()} info={info.clone()} {first} selected={is_here.then_some(word.index)} />
            }
        });
        html! { <div key={format!("{} {repeat}", sentence.id)} class="sentence" {onchange}>{ for parts }</div> }
    });
    html! {
        <div ref={list} id={props.id} class="panel words" role="radiogroup" aria-label="Words. Select one to look inside.">
            { for rows }
        </div>
    }
}

/// Scrolls the list alone: `scrollIntoView` would also move the page away from the text box.
fn reveal_selection(list: Element) -> Option<()> {
    let card = list
        .query_selector(":checked")
        .ok()??
        .get_bounding_client_rect();
    let view = list.get_bounding_client_rect();
    if card.top() < view.top() || card.bottom() > view.bottom() {
        list.scroll_by_with_x_and_y(
            0.0,
            (card.top() + card.bottom() - view.top() - view.bottom()) / 2.0,
        );
    }
    Some(())
}

#[derive(PartialEq, Properties)]
struct PartProps {
    group: &'static str,
    sentence: Rc<Sentence>,
    info: Rc<Info>,
    first: usize,
    selected: Option<usize>,
}

#[component]
fn Part(props: &PartProps) -> Html {
    let PartProps { sentence, info, .. } = props;
    let has = |task| info.tasks.contains(&task);
    let lines = [
        ("Word", true),
        ("Lemma", has(Task::Lemma)),
        ("Confidence", has(Task::Lemma)),
        ("Answered by", has(Task::Lemma)),
        ("Auto-encoding", has(Task::Autoencode)),
        ("Part of speech", has(Task::Pos)),
    ];
    let key = lines
        .iter()
        .filter(|line| line.1)
        .map(|line| html! { <span>{ line.0 }</span> });
    let words = sentence.forms.iter().zip(&sentence.analyses).enumerate();
    let cards = words.skip(props.first).take(PART_WORDS).map(|(index, (form, analysis))| {
        html! {
            <label class={classes!("card", "word", (!analysis.known).then_some("guess"))}>
                <input type="radio" name={props.group} value={index.to_string()} checked={props.selected == Some(index)} />
                <span class="form" lang={info.language.clone()}>{ form }</span>
                { card(analysis, info) }
            </label>
        }
    });
    // Only the forms have no direction of their own, so they decide which way the cards run.
    html! { <div class="part" dir="auto"><bdi class="card key" aria-hidden="true">{ for key }</bdi>{ for cards }</div> }
}

fn card(analysis: &Analysis, info: &Info) -> Html {
    let values: Vec<&str> = analysis
        .features()
        .filter_map(|pair| pair.split('=').next_back())
        .collect();
    html! {
        <>
            if let Some(lemma) = &analysis.lemma {
                <bdi class="lemma" lang={info.language.clone()}>{ lemma }</bdi>
                { meter(analysis.confidence) }
                <bdi class="source">{ source(analysis.origin) }</bdi>
            }
            if let Some(spelling) = &analysis.autoencoding {
                <bdi class="autoencoding">{ spelling }</bdi>
            }
            if let Some(upos) = &analysis.upos {
                { tag(upos, &info.tags) }
            }
            if !values.is_empty() {
                <bdi class="feats">{ values.join(" ") }</bdi>
            }
            if !analysis.known {
                <bdi class="unseen">{ "a guess" }</bdi>
            }
            if let Some(spelling) = dissent(analysis) {
                <bdi class="dissent">{ "decoder: " }<bdi>{ spelling }</bdi></bdi>
            }
        </>
    }
}

fn source(origin: Origin) -> &'static str {
    match origin {
        Origin::Decoder => "decoder",
        Origin::Editor => "editor",
        Origin::Lexicon => "lexicon",
        Origin::Override => "you",
        Origin::Copy => "copy",
    }
}

/// The decoder's spelling, where it was overruled. A treebank's marks alone are no disagreement.
fn dissent(analysis: &Analysis) -> Option<&str> {
    let plain = |text: &str| text.replace(|c: char| c.is_ascii_punctuation(), "");
    let (lemma, spelling) = (analysis.lemma.as_ref()?, analysis.spelling()?);
    let was_overruled = !matches!(analysis.origin, Origin::Decoder | Origin::Copy);
    (was_overruled && plain(lemma) != plain(spelling)).then_some(spelling)
}
