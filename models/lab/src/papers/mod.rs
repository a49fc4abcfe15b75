//! The pipelines of the four papers, as parts that compose.

pub mod cli;
