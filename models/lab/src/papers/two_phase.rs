//! The two phases of Rahimi et al.

use anyhow::{Result, ensure};
use reqlens_runtime::{Kind, Subtype};
use serde::{Deserialize, Serialize};

use super::model::Model;
use super::pipeline::{Part, Plan};
use super::store::Store;
use super::task::{Example, Prediction, Task, Training};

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
