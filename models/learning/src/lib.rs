//! A team's own model: the shipped one, with a linear correction to each head that its examples disagree with.

mod example;
mod file;
mod fit;
mod head;
mod learned;
mod scores;
mod solver;

pub use example::{Example, own_category};
pub use file::ModelFile;
pub use fit::{FOLDS, Trial, learn};
pub use learned::Learned;
pub use scores::{Counts, Scores};
