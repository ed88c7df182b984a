//! What the workers answer. `web/api/types.js` describes each field.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Lemma,
    Autoencode,
    Pos,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Decoder,
    Editor,
    Lexicon,
    Override,
    Copy,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Info {
    pub language: Option<String>,
    pub credit: Option<String>,
    pub licence: Option<String>,
    pub training_words: usize,
    pub parameters: usize,
    pub tasks: Vec<Task>,
    pub tags: Vec<String>,
}

#[derive(Deserialize)]
pub struct Analysis {
    pub lemma: Option<String>,
    pub upos: Option<String>,
    feats: Option<String>,
    pub autoencoding: Option<String>,
    pub confidence: f32,
    pub known: bool,
    pub origin: Origin,
    pub alternatives: Vec<Alternative>,
    pub traces: Vec<Trace>,
}

impl Analysis {
    /// Pairs such as `Number=Plur`.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        let feats = self.feats.iter().filter(|feats| *feats != "_");
        feats.flat_map(|feats| feats.split('|'))
    }

    /// What the decoder spelled, whichever part of the model answered.
    pub fn spelling(&self) -> Option<&str> {
        let trace = self.traces.iter().find(|trace| trace.task == Task::Lemma)?;
        Some(&trace.output)
    }
}

#[derive(Deserialize)]
pub struct Alternative {
    pub lemma: String,
    pub confidence: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Trace {
    pub task: Task,
    pub output: String,
    pub source: Vec<String>,
    pub steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
pub struct Step {
    pub symbol: String,
    pub probability: f32,
    pub attention: Vec<f32>,
}

#[derive(PartialEq, Deserialize)]
pub struct SearchTree {
    pub source: Vec<String>,
    pub nodes: Vec<Node>,
    pub best: usize,
}

impl SearchTree {
    /// The nodes from the root's child down to this one.
    pub fn path(&self, node: usize) -> Vec<usize> {
        let ancestors = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        let mut path: Vec<usize> = ancestors.filter(|&node| node > 0).collect();
        path.reverse();
        path
    }

    pub fn symbols(&self, nodes: &[usize]) -> Vec<String> {
        let symbol = |&node: &usize| self.nodes[node].symbol.clone();
        nodes.iter().map(symbol).collect()
    }
}

#[derive(PartialEq, Deserialize)]
pub struct Node {
    pub parent: Option<usize>,
    pub symbol: String,
    pub probability: f32,
    pub output: Option<String>,
    pub next: Option<Outlook>,
}

#[derive(PartialEq, Deserialize)]
pub struct Outlook {
    pub attention: Vec<f32>,
    pub copy: Option<f32>,
    pub candidates: Vec<Candidate>,
}

#[derive(PartialEq, Deserialize)]
pub struct Candidate {
    pub symbol: String,
    pub probability: f32,
    pub copied: f32,
}
