//! The beam as a tree: a column for each step, and a row for each way that a hypothesis ended.

use yew::prelude::*;

use super::small::symbol;
use crate::format::percent;
use crate::site::Site;
use crate::store::Store;
use crate::types::SearchTree;

/// A search drops a few hypotheses at every step, most of them hopeless.
const MAX_LEAVES: usize = 7;

/// Where a node is drawn. Its column is its depth.
struct Spot {
    node: usize,
    row: usize,
    depth: usize,
    parent_row: usize,
    is_leaf: bool,
}

/// Puts each node's likeliest line on its own row, and its other branches below that.
fn lay_out(tree: &SearchTree) -> Vec<Spot> {
    let mut is_leaf = vec![true; tree.nodes.len()];
    tree.nodes
        .iter()
        .filter_map(|node| node.parent)
        .for_each(|parent| is_leaf[parent] = false);
    let mut leaves: Vec<usize> = (0..tree.nodes.len())
        .filter(|&node| is_leaf[node])
        .collect();
    leaves.sort_by(|&one, &other| {
        let rank = |node: usize| (node == tree.best, tree.nodes[node].output.is_some());
        let probability = |node: usize| tree.nodes[node].probability;
        (rank(other).cmp(&rank(one))).then(probability(other).total_cmp(&probability(one)))
    });
    leaves.truncate(MAX_LEAVES);

    // In this order, the lines that share a start stand together, and no branch crosses another.
    let mut paths: Vec<Vec<usize>> = leaves.iter().map(|&leaf| tree.path(leaf)).collect();
    let by_rank = paths.clone();
    let rank = |node: &usize| by_rank.iter().position(|path| path.contains(node));
    paths.sort_by_key(|path| Vec::from_iter(path.iter().map(rank)));

    let mut spots: Vec<Spot> = Vec::new();
    for (row, path) in paths.iter().enumerate() {
        let mut parent_row = 0;
        for (depth, &node) in path.iter().enumerate() {
            if let Some(drawn) = spots.iter().find(|spot| spot.node == node) {
                parent_row = drawn.row;
                continue;
            }
            spots.push(Spot {
                node,
                row,
                depth,
                parent_row,
                is_leaf: is_leaf[node],
            });
            parent_row = row;
        }
    }
    spots
}

pub fn beam(site: &Store<Site>, tree: &SearchTree, step: usize) -> Html {
    let (spots, best) = (lay_out(tree), tree.path(tree.best));
    let steps = spots.iter().map(|spot| spot.depth + 1).max().unwrap_or(0);
    let nodes = spots.iter().map(|spot| {
        let &Spot { node, row, depth, parent_row, is_leaf } = spot;
        let (own, is_best) = (&tree.nodes[node], best.contains(&node));
        let force = (!is_best).then(|| tree.symbols(&tree.path(node)));
        let onclick = site.on(move |site, _: MouseEvent| {
            site.place.step = depth;
            site.place.force = force.clone().unwrap_or_else(|| site.place.force.clone());
        });
        // Grid lines count from 1, and the first column is the root's.
        let (line, column) = (row + 1, depth + 2);
        let branch = format!("grid-area: {} / {} / {} / {column}", parent_row + 1, column - 1, line + 1);
        let class = classes!("symbol", is_best.then_some("best"), (is_best && depth == step).then_some("current"));
        html! {
            <>
                <span class={classes!("branch", is_best.then_some("best"))} style={branch} />
                <button {class} style={format!("grid-area: {line} / {column}")} title={percent(own.probability)}
                    tabindex="-1" aria-hidden="true" onclick={&onclick}>{ symbol(&own.symbol) }</button>
                if is_leaf {
                    <button class={classes!("leaf", is_best.then_some("best"))} dir="ltr" {onclick}
                        style={format!("grid-area: {line} / {} / auto / {}", column + 1, steps + 3)}>
                        if let Some(output) = &own.output {
                            <bdi>{ output }</bdi>
                        } else {
                            <span class="spoken">{ tree.symbols(&tree.path(node)).concat() }</span>
                            { "dropped at" }
                        }
                        { " " }{ percent(own.probability) }
                    </button>
                }
            </>
        }
    });
    html! {
        <section id="beam">
            <h3>{ "The beam" }</h3>
            <p class="hint control">{ "The search follows up to four spellings at once, and drops those that fall behind. Choose a branch to force it." }</p>
            <div class="scroller" dir="auto">
                <div class="tree" style={format!("--steps: {steps}")}><span class="root" />{ for nodes }</div>
            </div>
        </section>
    }
}
