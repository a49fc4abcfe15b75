//! The pipelines of the four papers, as parts that compose.
//!
//! `pipeline` reads a name such as `bm25+lp+lr`, `model` fits it, `evaluation` scores it and `reproduce`
//! holds each paper's experiments. A new part is a function and a line in `pipeline/catalogue.rs`.

mod adapted;
pub(crate) mod baseline;
mod classifier;
pub mod cli;
mod ensemble;
mod evaluation;
mod matrix;
mod model;
mod network;
mod pipeline;
mod recipe;
mod representation;
mod reproduce;
mod sampling;
mod saved;
mod scores;
mod selection;
mod store;
mod task;
mod transformation;
mod transformer;
mod tune;
mod two_phase;
mod words;
