//! The shipped model: how it is built from a pretrained teacher, and how it is scored.

mod augment;
mod build;
mod calibrate;
mod checkpoint;
mod distil;
mod examples;
mod figures;
mod finish;
pub(crate) mod near_copies;
mod options;
mod quantise;
mod robustness;
mod score;
mod sets;
mod target;
mod vocabulary;

pub use options::BuildModel;
pub use score::ScoreModel;
