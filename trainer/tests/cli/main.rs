//! The subcommands other than `train`, in one test binary because each binary links burn.

#[path = "../common/mod.rs"]
mod common;

mod corpora;
mod fetch;
mod lemmatize;
mod linguist;
mod models;
mod streaming;
