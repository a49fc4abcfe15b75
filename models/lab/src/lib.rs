//! Data sets, measures, the pipelines of the four papers, and the training of the shipped model.

pub mod data;
pub mod hub;
pub mod metrics;
pub mod papers;
pub mod shipped;
