//! A line for each training run, against the share of the run that is done.

use yew::prelude::*;

const WIDTH: f64 = 320.0;
const HEIGHT: f64 = 260.0;
const LEFT: f64 = 38.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 22.0;

/// `lines` are each a run's style and its points. The axis goes up to `top`.
pub fn chart(title: &'static str, lines: &[(usize, Vec<[f64; 2]>)], top: f64, unit: &str) -> Html {
    let x = |done: f64| LEFT + done * (WIDTH - LEFT - 4.0);
    let y = |value: f64| BOTTOM - (value / top).min(1.0) * (BOTTOM - TOP);
    let rules = [0.0, top / 2.0, top].map(|value| {
        html! {
            <>
                <path class="rule" d={format!("M{LEFT} {}H{}", y(value), x(1.0))} />
                <text x={(LEFT - 6.0).to_string()} y={(y(value) + 4.0).to_string()} text-anchor="end">{ format!("{value}{unit}") }</text>
            </>
        }
    });
    let drawn = lines.iter().map(|(style, points)| {
        let points: Vec<String> = points
            .iter()
            .map(|&[done, value]| format!("{:.1},{:.1}", x(done), y(value)))
            .collect();
        html! { <polyline class={format!("run-{style}")} points={points.join(" ")} /> }
    });
    let baseline = (HEIGHT - 5.0).to_string();
    html! {
        <figure class="chart">
            <figcaption>{ title }</figcaption>
            <svg viewBox={format!("0 0 {WIDTH} {HEIGHT}")} role="img" aria-label={format!("{title}. The table of runs has the latest values.")}>
                { for rules }
                <text x={LEFT.to_string()} y={baseline.clone()}>{ "Start" }</text>
                <text x={x(1.0).to_string()} y={baseline} text-anchor="end">{ "End of the run" }</text>
                { for drawn }
            </svg>
        </figure>
    }
}
