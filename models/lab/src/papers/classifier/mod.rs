//! Classifiers of one class a row. All read sparse rows, which the Rust libraries for them do not.

pub mod bayes;
pub mod boosting;
mod cuts;
pub mod forest;
mod lbfgs;
pub mod linear;
pub mod logit_boost;
pub mod mlp;
pub mod neighbours;
pub mod ripper;
pub mod smo;
mod tree;

use anyhow::Result;
use rand::SeedableRng;
use rand::rngs::StdRng;
use reqlens_runtime::sigmoid;
use serde::{Deserialize, Serialize};

use super::matrix::{Features, Matrix};
use super::pipeline::Part;
use super::scores::normalise;

pub type FitClassifier = fn(&Part, Problem) -> Result<Classifier>;

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub x: &'a Matrix,
    /// Every class occurs.
    pub y: &'a [usize],
    pub classes: usize,
    pub seed: u64,
}

impl Problem<'_> {
    fn random(&self) -> StdRng {
        StdRng::seed_from_u64(self.seed)
    }

    fn class_sizes(&self) -> Vec<f32> {
        let mut sizes = vec![0.0; self.classes];
        self.y.iter().for_each(|&class| sizes[class] += 1.0);
        sizes
    }
}

#[derive(Serialize, Deserialize)]
pub enum Classifier {
    Constant(Vec<f32>),
    Softmax(linear::Linear),
    OneAgainstRest(linear::Linear),
    Smo(smo::Machines),
    Gaussian(bayes::Gaussian),
    Neighbours(neighbours::Voters),
    Forest(forest::Forest),
    Boosted(boosting::Boosted),
    ModelTree(logit_boost::ModelTree),
    Rules(ripper::Rules),
    Mlp(mlp::Mlp),
}

impl Classifier {
    pub fn fit(fit: FitClassifier, part: &Part, problem: Problem) -> Result<Self> {
        if problem.y.iter().any(|&class| class != problem.y[0]) {
            return fit(part, problem);
        }
        Ok(Self::Constant((0..problem.classes).map(|class| f32::from(class == problem.y[0])).collect()))
    }

    /// For each row, a score for each class. They add up to 1, but only some classifiers' are probabilities.
    pub fn scores(&self, x: &Matrix) -> Result<Vec<Vec<f32>>> {
        let each = |score: &dyn Fn(&Features) -> Vec<f32>| {
            let mut rows = Vec::from_iter(x.rows().map(score));
            rows.iter_mut().for_each(|scores| normalise(scores));
            Ok(rows)
        };
        match self {
            Self::Constant(scores) => each(&|_| scores.clone()),
            Self::Softmax(model) => each(&|row| model.probabilities(row)),
            Self::OneAgainstRest(model) => each(&|row| model.outputs(row).into_iter().map(sigmoid).collect()),
            Self::Smo(model) => each(&|row| model.scores(row)),
            Self::Gaussian(model) => each(&|row| model.scores(row)),
            Self::Neighbours(model) => each(&|row| model.scores(row)),
            Self::Forest(model) => each(&|row| model.scores(row)),
            Self::Boosted(model) => each(&|row| model.scores(row)),
            Self::ModelTree(model) => each(&|row| model.scores(row)),
            Self::Rules(model) => each(&|row| model.scores(row)),
            Self::Mlp(model) => model.scores(x),
        }
    }
}
