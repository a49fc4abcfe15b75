//! Learners that predict sets of labels themselves.

mod aram;

use serde::{Deserialize, Serialize};

use super::classifier::linear::{Linear, each_output, squared_hinge};
use super::classifier::neighbours::{Index, Voters};
use super::matrix::{Features, Matrix};
use super::pipeline::Part;
use super::scores::top;
use super::task::{Prediction, Task, Training};

pub type FitAdapted = fn(&Part, &Matrix, Training) -> Adapted;

#[derive(Serialize, Deserialize)]
pub enum Adapted {
    /// With each label's probability for each number of votes.
    MlKnn(Voters, Vec<Vec<f32>>),
    BrKnnA(Voters),
    BrKnnB(Voters),
    Aram(aram::Map),
    /// With the length of each plane's normal.
    TwinSvm(Linear, Vec<f32>),
}

fn voters(part: &Part, x: &Matrix, training: Training) -> Voters {
    let labels = training.rows.iter().map(|row| row.labels.to_vec()).collect();
    Voters { index: Index::new(x), labels, label_count: training.task.names.len(), k: part.whole("k") }
}

/// ML-kNN (Zhang and Zhou 2007): Bayes' rule on how many neighbours have a label.
pub fn ml_knn(part: &Part, x: &Matrix, training: Training) -> Adapted {
    let (voters, smoothing) = (voters(part, x, training), part.real("s"));
    // For each label, for rows without it and with it, how often each number of votes came up.
    let mut seen = vec![[(); 2].map(|()| vec![0.0; voters.k + 1]); voters.label_count];
    for (row, features) in x.rows().enumerate() {
        for (label, votes) in voters.votes(features, Some(row)).into_iter().enumerate() {
            seen[label][usize::from(voters.labels[row].contains(&label))][votes] += 1.0;
        }
    }
    let posteriors = seen.iter().map(|sides| {
        let posterior = |votes: usize| {
            let [without, with] = sides.each_ref().map(|counts| {
                let rows: f32 = counts.iter().sum();
                (smoothing + rows) * (smoothing + counts[votes]) / (smoothing * counts.len() as f32 + rows)
            });
            with / (with + without)
        };
        (0..=voters.k).map(posterior).collect()
    });
    let posteriors = posteriors.collect();
    Adapted::MlKnn(voters, posteriors)
}

/// BRkNN-a (Spyromitros et al. 2008): the labels of most neighbours, or else the commonest.
pub fn br_knn_a(part: &Part, x: &Matrix, training: Training) -> Adapted {
    Adapted::BrKnnA(voters(part, x, training))
}

/// BRkNN-b: as many of the commonest labels as the neighbours have on average.
pub fn br_knn_b(part: &Part, x: &Matrix, training: Training) -> Adapted {
    Adapted::BrKnnB(voters(part, x, training))
}

pub fn ml_aram(part: &Part, x: &Matrix, training: Training) -> Adapted {
    Adapted::Aram(aram::Map::fit(part, x, training))
}

/// MLTSVM (Chen et al. 2016): for each label, a plane close to its rows and a margin away from the others.
/// It is solved in the primal, with a squared hinge.
pub fn twin_svm(part: &Part, x: &Matrix, training: Training) -> Adapted {
    let (c, labels) = (part.real("c"), training.task.names.len());
    let planes = Linear::fit(x, labels, part.real("lambda").recip(), |row, outputs| {
        each_output(outputs, |label, output| {
            if training.rows[row].labels.contains(&label) {
                return 0.5 * *output * *output;
            }
            let loss = squared_hinge(false, output);
            *output *= c;
            c * loss
        })
    });
    let normal = |label| planes.weights.iter().skip(label).step_by(labels).take(x.columns);
    let length = |label| normal(label).map(|weight| weight * weight).sum::<f32>().sqrt().max(1e-6);
    let lengths = (0..labels).map(length).collect();
    Adapted::TwinSvm(planes, lengths)
}

impl Adapted {
    pub fn predict(&self, features: &Features, task: &Task) -> Prediction {
        match self {
            Self::MlKnn(voters, posteriors) => {
                let votes = voters.votes(features, None);
                task.decide(posteriors.iter().zip(votes).map(|(by_votes, votes)| by_votes[votes]).collect())
            }
            Self::BrKnnA(voters) => task.decide(voters.scores(features)),
            Self::BrKnnB(voters) => {
                let scores = voters.scores(features);
                task.at_least_one(top(&scores, scores.iter().sum::<f32>().round() as usize), scores)
            }
            Self::Aram(map) => map.predict(features, task),
            Self::TwinSvm(planes, lengths) => {
                // A label is chosen within half of the narrowest margin: a soft hinge lets other rows into the rest.
                let steepness = 2.0 * lengths.iter().copied().fold(0.0, f32::max);
                let outputs = planes.outputs(features).into_iter().zip(lengths);
                task.decide(
                    outputs.map(|(output, length)| 1.0 / (1.0 + output.abs() / length * steepness)).collect(),
                )
            }
        }
    }
}
