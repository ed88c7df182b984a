//! Every subcommand, in one test binary because each binary links burn.

mod common;

mod corpora;
mod experiment;
mod export;
mod fetch;
#[cfg(feature = "wgpu")]
mod gpu;
mod lemmatize;
mod linguist;
mod models;
mod report;
mod streaming;
mod train;
