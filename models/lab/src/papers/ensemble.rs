//! The schemes of Rahimi et al.: votes, two phases and oversampling.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use reqlens_runtime::{Kind, Subtype};
use serde::{Deserialize, Serialize};

use super::model::Model;
use super::pipeline::{Part, Plan};
use super::store::Store;
use super::task::{Example, Prediction, Task, Training, hold_out, pick};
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

/// Functional or not, and then the class within the predicted kind: an error in the first phase is final.
#[derive(Serialize, Deserialize)]
pub struct TwoPhase {
    kind: Model,
    within: [Model; 2],
}

impl TwoPhase {
    pub fn fit(part: &Part, phase: &Plan, training: Training) -> Result<Self> {
        ensure!(training.task.single, "`two-phase` needs exactly one label on every row");
        let given = part.text("functional");
        let is_functional = |name: &String| match given.as_str() {
            "" => {
                name == "F"
                    || Kind::from_name(name) == Some(Kind::Functional)
                    || Subtype::from_name(name).is_some()
            }
            names => names.split('|').any(|given| given == name),
        };
        let kinds: Vec<usize> =
            training.task.names.iter().map(|name| usize::from(!is_functional(name))).collect();
        ensure!(
            kinds.contains(&0) && kinds.contains(&1),
            "`two-phase` needs labels of both kinds; name the functional ones as in `two-phase(functional=A|B)`"
        );
        let sets = [training.rows, training.validation];
        let within = |kind| {
            let [rows, validation] = sets
                .map(|rows| Vec::from_iter(rows.iter().copied().filter(|row| kinds[row.labels[0]] == kind)));
            Model::fit(phase, Training { rows: &rows, validation: &validation, ..training })
        };
        let [rows, validation] = sets.map(|rows| {
            Vec::from_iter(rows.iter().map(|row| Example { labels: &kinds[row.labels[0]..][..1], ..*row }))
        });
        let task = Task { names: Kind::ALL.map(|kind| kind.name().to_owned()).into(), ..*training.task };
        let kind =
            Model::fit(phase, Training { task: &task, rows: &rows, validation: &validation, ..training })?;
        Ok(Self { kind, within: [within(0)?, within(1)?] })
    }

    pub fn predict(&self, rows: &[Example], store: &Store) -> Result<Vec<Prediction>> {
        let within =
            self.within[0].predict(rows, store)?.into_iter().zip(self.within[1].predict(rows, store)?);
        let joined =
            self.kind.predict(rows, store)?.into_iter().zip(within).map(|(kind, (functional, other))| {
                let both = functional.scores.iter().zip(&other.scores);
                let scores = both.map(|(a, b)| a * kind.scores[0] + b * kind.scores[1]).collect();
                Prediction {
                    labels: if kind.labels == [0] { functional.labels } else { other.labels },
                    scores,
                }
            });
        Ok(joined.collect())
    }
}

/// Repeats rows at random until every set of labels is as common as the commonest.
pub fn oversampled<'a>(rows: &[Example<'a>], seed: u64) -> Vec<Example<'a>> {
    let mut classes = BTreeMap::<_, Vec<Example>>::new();
    rows.iter().for_each(|row| classes.entry(row.labels).or_default().push(*row));
    let largest = classes.values().map(Vec::len).max().unwrap_or(0);
    let (mut all, mut random) = (rows.to_vec(), StdRng::seed_from_u64(seed));
    for class in classes.values() {
        all.extend((class.len()..largest).filter_map(|_| class.choose(&mut random)));
    }
    all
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

    #[test]
    fn oversampling_evens_the_classes() {
        let rows = [&[0], &[0], &[0], &[1]].map(|labels| Example { text: "", lang: "", labels });
        let all = oversampled(&rows, 0);
        assert_eq!((all.len(), all.iter().filter(|row| row.labels == [1]).count()), (6, 3));
    }
}
