//! A word's heatmaps. Pointing at a cell lights its row, and its letter in all of them.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::small::symbol;
use crate::engine::Word;
use crate::format::{percent, visible};
use crate::types::{Origin, Task, Trace};

/// A row and a column.
type Position = (usize, usize);
/// Says which cell of a heatmap an event points at.
type Finder = Box<dyn Fn(&Trace, &Event) -> Option<Position>>;

/// The cell that is pointed at.
#[derive(Clone, Copy, PartialEq)]
struct Cell {
    figure: usize,
    row: usize,
    column: usize,
}

#[derive(PartialEq, Properties)]
pub struct HeatmapsProps {
    pub word: Word,
    /// The SVG of each of its traces.
    pub drawings: Rc<Vec<String>>,
    pub has_tables: bool,
}

#[component]
pub fn Heatmaps(props: &HeatmapsProps) -> Html {
    let (container, pointed) = (use_node_ref(), use_state_eq(|| None::<(Word, Cell)>));
    let analysis = props.word.analysis();
    let cell = (*pointed)
        .clone()
        .filter(|(word, _)| *word == props.word)
        .map(|(_, cell)| cell);
    let node = container.clone();
    use_effect_with((props.word.clone(), props.has_tables), move |_| {
        node.cast()
            .iter()
            .flat_map(|container| all(container, ".heatmap"))
            .for_each(|scroller| {
                scroll_to_word(&scroller);
            });
    });
    let node = container.clone();
    use_effect_with((cell, props.word.clone()), move |(cell, _)| {
        node.cast().and_then(|container| light(&container, *cell));
    });

    let figures = analysis
        .traces
        .iter()
        .zip(props.drawings.iter())
        .enumerate();
    let figures = figures.map(|(figure, (trace, drawing))| {
        let (setter, word) = (pointed.setter(), props.word.clone());
        let point = Callback::from(move |at: Option<Position>| {
            setter.set(at.map(|(row, column)| {
                (
                    word.clone(),
                    Cell {
                        figure,
                        row,
                        column,
                    },
                )
            }));
        });
        let own = cell
            .filter(|cell| cell.figure == figure)
            .map(|cell| (cell.row, cell.column));
        html! {
            <figure style={format!("--width: {}", width_of(drawing))}>
                if props.has_tables {
                    { table(trace) }
                } else {
                    { scroller(&props.word, figure, drawing, own, point) }
                }
                { caption(trace.task, analysis.origin) }
            </figure>
        }
    });
    let reading = cell.map(|Cell { figure, row, column }| {
        let trace = &analysis.traces[figure];
        let (step, head) = (&trace.steps[row], head(trace.task).to_lowercase());
        let [output, input] = [&step.symbol, &trace.source[column]].map(|symbol| visible(symbol));
        let share = percent(step.attention[column]);
        html! { <>{ "To write " }<bdi>{ output }</bdi>{ format!(", the {head} gave {share} of its attention to ") }<bdi>{ input }</bdi>{ "." }</> }
    });
    html! {
        <>
            <div ref={container} class="figures">{ for figures }</div>
            <p class="reading" role="status" hidden={props.has_tables}>
                { reading.unwrap_or(html! { "A row is a symbol that was written, and a column something that could be read. Point at a cell, or use the arrow keys." }) }
            </p>
        </>
    }
}

fn head(task: Task) -> &'static str {
    match task {
        Task::Lemma => "Lemma decoder",
        Task::Autoencode => "Auto-encoder",
        Task::Pos => "Tagger",
    }
}

/// The model crate draws these, and escapes all their text.
pub fn drawing(svg: &str) -> Html {
    Html::from_html_unchecked(svg.to_owned().into())
}

pub fn width_of(svg: &str) -> &str {
    let width = svg
        .split_once(" width=\"")
        .and_then(|(_, rest)| rest.split('"').next());
    width.unwrap_or("0")
}

fn caption(task: Task, origin: Origin) -> Html {
    let caveat = |source| {
        html! { <figcaption class="caveat">{ format!("{source} answered. This is the decoder’s own spelling, which was not used.") }</figcaption> }
    };
    let caption = match (task, origin) {
        (Task::Lemma, Origin::Editor) => return caveat("The editor"),
        (Task::Lemma, Origin::Lexicon) => return caveat("The lexicon"),
        (Task::Lemma, Origin::Override) => return caveat("Your correction"),
        (Task::Lemma, Origin::Copy) => return caveat("A copy"),
        (Task::Lemma, Origin::Decoder) => "Where the decoder looked while it spelled the lemma.",
        (Task::Autoencode, _) => "Where a second decoder looked while it spelled the word again.",
        (Task::Pos, _) => "Where the tagger looked, in the word and around it.",
    };
    html! { <figcaption>{ caption }</figcaption> }
}

/// A heatmap that the pointer and the arrow keys move over.
fn scroller(
    word: &Word,
    figure: usize,
    svg: &str,
    own: Option<Position>,
    point: Callback<Option<Position>>,
) -> Html {
    let on = |find: Finder| {
        let (word, point) = (word.clone(), point.clone());
        Callback::from(move |event: Event| {
            if let Some(cell) = find(&word.analysis().traces[figure], &event) {
                point.emit(Some(cell));
            }
        })
    };
    let onpointerover =
        on(Box::new(cell_under)).reform(|event: PointerEvent| event.unchecked_into());
    let onfocus = on(Box::new(move |trace, _| {
        own.or(complete(trace, Some(0), None))
    }))
    .reform(|event: FocusEvent| event.unchecked_into());
    let onkeydown = on(Box::new(move |trace, event| {
        moved(trace, own.unwrap_or((0, 0)), event.unchecked_ref())
    }))
    .reform(|event: KeyboardEvent| event.unchecked_into());
    let label = format!("{} heatmap", head(word.analysis().traces[figure].task));
    html! {
        <div class="heatmap" tabindex="0" role="group" aria-label={label} {onpointerover} {onfocus} {onkeydown}
            onmouseleave={point.reform(|_| None)} onblur={point.reform(|_| None)}
            onscroll={|event: Event| { hold_margin(&event.target_unchecked_into()); }}>
            { drawing(svg) }
        </div>
    }
}

fn cell_under(trace: &Trace, event: &Event) -> Option<Position> {
    let target: Element = event.target_dyn_into()?;
    let index = |name: &str| {
        target
            .closest(&format!("[{name}]"))
            .ok()??
            .get_attribute(name)?
            .parse()
            .ok()
    };
    complete(trace, index("data-row"), index("data-column"))
}

/// A row or a column alone stands for its strongest cell.
fn complete(trace: &Trace, row: Option<usize>, column: Option<usize>) -> Option<Position> {
    let weight = |&(row, column): &Position| trace.steps[row].attention[column];
    let cells = (0..trace.steps.len())
        .flat_map(|row| (0..trace.source.len()).map(move |column| (row, column)));
    row.or(column)?;
    cells
        .filter(|cell| {
            row.is_none_or(|row| row == cell.0) && column.is_none_or(|column| column == cell.1)
        })
        .max_by(|one, other| weight(one).total_cmp(&weight(other)))
}

fn moved(trace: &Trace, (row, column): Position, event: &KeyboardEvent) -> Option<Position> {
    let labels = all(&event.target_unchecked_into(), "svg > [data-column]");
    let left = |label: Option<&Element>| label.map(|label| label.get_bounding_client_rect().left());
    let rightwards = if left(labels.first()) > left(labels.last()) {
        -1
    } else {
        1
    };
    let (down, onwards) = match event.key().as_str() {
        "ArrowUp" => (-1, 0),
        "ArrowDown" => (1, 0),
        "ArrowLeft" => (0, -rightwards),
        "ArrowRight" => (0, rightwards),
        _ => return None,
    };
    event.prevent_default();
    let row = row.saturating_add_signed(down).min(trace.steps.len() - 1);
    let column = column
        .saturating_add_signed(onwards)
        .min(trace.source.len() - 1);
    centre(&event.target_unchecked_into(), labels.get(column)?);
    Some((row, column))
}

fn all(container: &Element, selector: &str) -> Vec<Element> {
    let found = container
        .query_selector_all(selector)
        .expect("the selectors are valid");
    (0..found.length())
        .filter_map(|index| Some(found.get(index)?.unchecked_into()))
        .collect()
}

/// The drawings are not Yew's to redraw, so this marks their parts directly.
fn light(container: &Element, cell: Option<Cell>) -> Option<()> {
    for part in all(container, "[data-lit]") {
        part.remove_attribute("data-lit").ok()?;
    }
    let Cell {
        figure,
        row,
        column,
    } = cell?;
    let figure = all(container, "figure").into_iter().nth(figure)?;
    let here = all(
        &figure,
        &format!("[data-row='{row}'] > [data-column='{column}']"),
    )
    .pop()?;
    let place = here.get_attribute("data-place")?;
    let letter = all(container, &format!("[data-place='{place}']"));
    for part in letter
        .into_iter()
        .chain(all(&figure, &format!("[data-row='{row}']")))
    {
        part.set_attribute("data-lit", "line").ok()?;
    }
    here.set_attribute("data-lit", "cell").ok()
}

/// On a narrow screen, the context before the word would fill the view.
fn scroll_to_word(scroller: &Element) -> Option<()> {
    centre(scroller, &scroller.query_selector(".word-rule rect").ok()??);
    hold_margin(scroller)
}

fn centre(scroller: &Element, part: &Element) {
    let (view, part) = (
        scroller.get_bounding_client_rect(),
        part.get_bounding_client_rect(),
    );
    scroller.scroll_by_with_x_and_y(
        (part.left() + part.right() - view.left() - view.right()) / 2.0,
        0.0,
    );
}

/// Keeps the row labels in view while the columns scroll.
fn hold_margin(scroller: &Element) -> Option<()> {
    let svg = scroller.first_element_child()?;
    let drawn: f64 = svg.get_attribute("width")?.parse().ok()?;
    let (view, shown) = (
        scroller.get_bounding_client_rect(),
        svg.get_bounding_client_rect(),
    );
    let shift = (view.left() - shown.left()) * drawn / shown.width().max(1.0);
    svg.query_selector(".margin")
        .ok()??
        .set_attribute("transform", &format!("translate({shift})"))
        .ok()
}

/// A heatmap's numbers.
pub fn table(trace: &Trace) -> Html {
    let columns = trace
        .source
        .iter()
        .map(|label| html! { <th scope="col">{ symbol(label) }</th> });
    let rows = trace.steps.iter().map(|step| {
        let cells = step.attention.iter().map(|weight| html! { <td>{ format!("{:.0}", 100.0 * weight) }</td> });
        html! { <tr><th scope="row">{ symbol(&step.symbol) }</th>{ for cells }<td>{ format!("{:.2}", step.probability) }</td></tr> }
    });
    html! {
        <div class="scroller" tabindex="0" role="group" aria-label={format!("{} table", head(trace.task))}>
            <table class="attention">
                <caption>{ head(trace.task) }{ ": " }<bdi>{ &trace.output }</bdi>{ ". Attention in percent." }</caption>
                <thead><tr><th scope="col">{ "Output" }</th>{ for columns }<th scope="col">{ "Probability" }</th></tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
        </div>
    }
}
