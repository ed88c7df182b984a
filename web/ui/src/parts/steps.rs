//! The lemma decoder at work, one symbol at a time.

use std::rc::Rc;

use yew::prelude::*;

use super::beam::beam;
use super::small::symbol;
use crate::browser::{Engine, value_of};
use crate::engine::Word;
use crate::format::{percent, visible};
use crate::site::Site;
use crate::store::{Store, use_answer};
use crate::types::{Outlook, SearchTree};

#[derive(PartialEq, Properties)]
pub struct StepsProps {
    pub site: Store<Site>,
    pub engine: Engine,
    pub word: Word,
}

#[component]
pub fn Steps(StepsProps { site, engine, word }: &StepsProps) -> Html {
    let (remote, question) = (engine.remote(), (word.clone(), site.place.force.clone()));
    let answer = use_answer(
        question.clone(),
        async move |(word, force): (Word, Vec<String>)| {
            let parameters = (&word.sentence.forms, word.index, force);
            remote
                .call::<Option<Rc<SearchTree>>>("decode", parameters)
                .await
                .ok()?
        },
    );
    let Some((answered @ (word, force), tree)) = answer.as_deref() else {
        return Html::default();
    };
    let path = tree.path(tree.best);
    let symbols = tree.symbols(&path);
    let step = site.place.step.min(path.len() - 1);
    let before = &tree.nodes[tree.nodes[path[step]].parent.unwrap_or(0)];
    let Some(outlook) = &before.next else {
        return Html::default();
    };
    let forced = force
        .iter()
        .zip(&symbols)
        .take_while(|(wanted, written)| wanted == written)
        .count();

    let go_to = |step: usize| site.on(move |site, _: MouseEvent| site.place.step = step);
    let written = symbols.iter().enumerate().map(|(index, own)| {
        let class = classes!("symbol", (index > step).then_some("later"), (index + 1 == forced).then_some("forced"));
        let label = format!("Step {}: {}", index + 1, visible(own));
        html! { <button {class} aria-label={label} aria-current={(index == step).then_some("step")} onclick={go_to(index)}>{ symbol(own) }</button> }
    });
    let start = symbols[..step].to_vec();
    let force_next =
        site.on(move |site, next: String| site.place.force = [&start[..], &[next]].concat());
    html! {
        <div id="steps" class="panel steps" aria-busy={(*answered != question).to_string()}>
            <div class="stepper">
                <button class="button" aria-disabled={(step == 0).to_string()} onclick={go_to(step.saturating_sub(1))}>{ "Previous" }</button>
                <div class="symbols" dir="auto" role="group" aria-label="What the decoder writes">{ for written }</div>
                <button class="button" aria-disabled={(step + 1 == path.len()).to_string()} onclick={go_to((step + 1).min(path.len() - 1))}>{ "Next" }</button>
            </div>
            <div class="step">
                <section id="looks">
                    <h3>{ format!("Step {} of {}: where it looks", step + 1, path.len()) }</h3>
                    { attention(&tree.source, outlook) }
                    { gate(outlook) }
                </section>
                <section id="choices">
                    <h3>{ "What it could write" }</h3>
                    { choices(outlook, &symbols[step], force_next) }
                </section>
            </div>
            { verdict(site, tree, word, force.get(forced), !force.is_empty()) }
            { beam(site, tree, step) }
        </div>
    }
}

fn attention(source: &[String], outlook: &Outlook) -> Html {
    let find = |marker| source.iter().position(|label| label == marker);
    let word = find("<lc>").unwrap_or(0)..find("<rc>").unwrap_or(source.len());
    let cells = source.iter().zip(&outlook.attention).enumerate();
    let cells = cells.map(|(index, (label, &weight))| {
        let class = classes!("position", (!word.contains(&index)).then_some("context"));
        let share = (weight >= 0.01).then(|| format!("{:.0}%", 100.0 * weight));
        html! {
            <span {class} style={format!("--share: {weight}")}>
                <span class="column" />{ symbol(label) }<bdi class="share">{ share }</bdi>
            </span>
        }
    });
    html! { <div class="positions" dir="auto">{ for cells }</div> }
}

fn gate(outlook: &Outlook) -> Html {
    let Some(copy) = outlook.copy else {
        return html! { <p class="hint">{ "This model cannot copy. It generates every symbol from its alphabet." }</p> };
    };
    html! {
        <div class="gate">
            { two_bars(copy, 1.0 - copy) }
            <p>
                <span class="copied">{ format!("Copy what it looks at: {}", percent(copy)) }</span>
                <span class="generated">{ format!("Generate: {}", percent(1.0 - copy)) }</span>
            </p>
        </div>
    }
}

fn two_bars(copied: f32, generated: f32) -> Html {
    html! {
        <span class="bars">
            <span class="copied" style={format!("--share: {copied}")} />
            <span class="generated" style={format!("--share: {generated}")} />
        </span>
    }
}

fn choices(outlook: &Outlook, chosen: &str, force: Callback<String>) -> Html {
    let buttons = outlook.candidates.iter().map(|candidate| {
        let (own, chance) = (candidate.symbol.clone(), percent(candidate.probability));
        let label = format!("Write {} ({chance})", visible(&own));
        html! {
            <button class="choice" aria-label={label} aria-pressed={(own == chosen).to_string()} onclick={force.reform(move |_| own.clone())}>
                { symbol(&candidate.symbol) }
                { two_bars(candidate.copied, candidate.probability - candidate.copied) }
                <span class="percent">{ chance }</span>
            </button>
        }
    });
    let oninput = {
        let force = force.clone();
        move |event: InputEvent| {
            value_of(&event)
                .chars()
                .last()
                .into_iter()
                .for_each(|letter| force.emit(letter.into()))
        }
    };
    html! {
        <>
            { for buttons }
            <label class="hint control">
                { "Choose one to force it, or type a letter" }
                <input id="force" type="text" value="" size="2" {oninput} autocapitalize="off" autocomplete="off" />
            </label>
        </>
    }
}

/// `refused` is the first forced symbol that the decoder could not write.
fn verdict(
    site: &Store<Site>,
    tree: &SearchTree,
    word: &Word,
    refused: Option<&String>,
    is_forced: bool,
) -> Html {
    let best = &tree.nodes[tree.best];
    let answer = word
        .analysis()
        .lemma
        .as_ref()
        .filter(|&lemma| !is_forced && Some(lemma) != best.output.as_ref());
    html! {
        <p class="verdict" role="status">
            <span>
                if let Some(refused) = refused {
                    { "It cannot write " }<bdi>{ visible(refused) }</bdi>{ " there. " }
                }
                { if is_forced { "Forced, the decoder goes on to spell " } else { "Left alone, the decoder spells " } }
                <bdi id="spelled" class="lemma">{ best.output.clone() }</bdi>
                { format!(", with a probability of {}.", percent(best.probability)) }
                if let Some(answer) = answer {
                    { " The model’s final answer is " }<bdi class="lemma">{ answer }</bdi>{ "." }
                }
            </span>
            if is_forced {
                <button class="quiet" onclick={site.on(|site, _| site.place.force.clear())}>{ "Stop forcing" }</button>
            }
        </p>
    }
}
