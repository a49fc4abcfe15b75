//! The votes of Rahimi et al.

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::model::Model;
use super::pipeline::Plan;
use super::sampling::{hold_out, pick};
use super::store::Store;
use super::task::{Example, Training};
use crate::metrics::Tally;

/// Taken from the training rows where the protocol has no validation rows.
const VALIDATION_SHARE: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub enum Vote {
    Mean,
    Accuracy,
    ClassAccuracy,
}

/// Each member with its weight for each label.
#[derive(Serialize, Deserialize)]
pub struct Ensemble(Vec<(Model, Vec<f32>)>);

impl Ensemble {
    pub fn fit(vote: Vote, plan: &Plan, training: Training) -> Result<Self> {
        let (rows, validation) = if vote != Vote::Mean && training.validation.is_empty() {
            let (kept, held) = hold_out(&training.label_sets().1, VALIDATION_SHARE, training.seed);
            (pick(training.rows, &kept), pick(training.rows, &held))
        } else {
            (training.rows.to_vec(), training.validation.to_vec())
        };
        let members = plan.members.par_iter().map(|&member| {
            let alone = Plan { vote: None, members: vec![member], ..plan.clone() };
            let model = Model::fit(&alone, Training { rows: &rows, ..training })?;
            let predictions = model.predict(&validation, training.store)?;
            let pairs =
                validation.iter().zip(&predictions).map(|(row, guess)| (row.labels, &guess.labels[..]));
            Ok((model, vote.weights(&Tally::of_sets(pairs), training.task.names.len())))
        });
        members.collect::<Result<_>>().map(Self)
    }

    pub fn scores(&self, rows: &[Example], store: &Store) -> Result<Vec<Vec<f32>>> {
        let labels = self.0[0].1.len();
        let totals: Vec<f32> = (0..labels).map(|label| self.0.iter().map(|it| it.1[label]).sum()).collect();
        let mut sums = vec![vec![0.0; labels]; rows.len()];
        for (model, weights) in &self.0 {
            for (sum, prediction) in sums.iter_mut().zip(model.predict(rows, store)?) {
                (0..labels).for_each(|at| sum[at] += prediction.scores[at] * weights[at] / totals[at]);
            }
        }
        Ok(sums)
    }
}

impl Vote {
    fn weights(self, tally: &Tally<usize>, labels: usize) -> Vec<f32> {
        // Smoothed, so that a class which every member missed can still be chosen.
        let share = |right: usize, of: usize| (right as f32 + 0.5) / (of as f32 + 1.0);
        let weight = |label| match self {
            Self::Mean => 1.0,
            Self::Accuracy => share(tally.exact, tally.rows),
            Self::ClassAccuracy => {
                let counts = tally.classes.get(&label).copied().unwrap_or_default();
                share(counts.hits, counts.support())
            }
        };
        (0..labels).map(weight).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn votes_weigh_a_member_by_its_validation_results() {
        let tally = Tally::of_classes([(0, 0), (0, 0), (0, 0), (1, 0)]);
        assert_eq!(Vote::Mean.weights(&tally, 2), [1.0, 1.0]);
        assert_eq!(Vote::Accuracy.weights(&tally, 2), [0.7, 0.7]);
        assert_eq!(Vote::ClassAccuracy.weights(&tally, 2), [0.875, 0.25]);
    }
}
