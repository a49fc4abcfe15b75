//! The shipped model: how it is built from a pretrained teacher, and how it is scored.

mod augment;
mod build;
mod calibrate;
mod checkpoint;
mod distil;
mod examples;
mod figures;
pub(crate) mod near_copies;
mod quantise;
mod robustness;
mod score;
mod sets;
mod target;
mod vocabulary;

pub use build::BuildModel;
pub use score::ScoreModel;
