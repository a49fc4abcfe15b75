//! Three ways to let a classifier of one class predict sets of labels.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::classifier::{Classifier, FitClassifier, Problem};
use super::matrix::Matrix;
use super::pipeline::Part;
use super::scores::best;
use super::task::{Prediction, Task, Training};

#[derive(Clone, Copy, PartialEq)]
pub enum Transformation {
    /// A yes-or-no classifier for each label.
    Relevance,
    /// Each set of labels that occurs is a class. With one label a row, this is plain classification.
    Powerset,
    /// As `Relevance`, but each classifier also sees the labels before its own.
    Chain,
}

#[derive(Serialize, Deserialize)]
pub enum Transformed {
    Powerset { sets: Vec<Vec<usize>>, classifier: Classifier },
    PerLabel { chained: bool, classifiers: Vec<Classifier> },
}

impl Transformed {
    pub fn fit(
        how: Transformation,
        fit: FitClassifier,
        part: &Part,
        mut x: Matrix,
        training: Training,
    ) -> Result<Self> {
        let fit = |x: &Matrix, y: &[usize], classes| {
            Classifier::fit(fit, part, Problem { x, y, classes, seed: training.seed })
        };
        if how == Transformation::Powerset {
            let (sets, y) = training.label_sets();
            return Ok(Self::Powerset { classifier: fit(&x, &y, sets.len())?, sets });
        }
        let (chained, mut classifiers) = (how == Transformation::Chain, Vec::new());
        for label in 0..training.task.names.len() {
            let y = Vec::from_iter(training.rows.iter().map(|row| usize::from(row.labels.contains(&label))));
            classifiers.push(fit(&x, &y, 2)?);
            if chained {
                x = with_column(&x, y.into_iter());
            }
        }
        Ok(Self::PerLabel { chained, classifiers })
    }

    pub fn predict(&self, x: &Matrix, task: &Task) -> Result<Vec<Prediction>> {
        match self {
            Self::Powerset { sets, classifier } => {
                let predictions = classifier.scores(x)?.into_iter().map(|of_sets| {
                    let mut scores = vec![0.0; task.names.len()];
                    for (set, score) in sets.iter().zip(&of_sets) {
                        set.iter().for_each(|&label| scores[label] += score);
                    }
                    Prediction { labels: sets[best(&of_sets)].clone(), scores }
                });
                Ok(predictions.collect())
            }
            Self::PerLabel { chained, classifiers } => {
                let (mut x, mut scores) = (x.clone(), vec![Vec::new(); x.len()]);
                for classifier in classifiers {
                    let answers = classifier.scores(&x)?;
                    scores.iter_mut().zip(&answers).for_each(|(scores, answer)| scores.push(answer[1]));
                    if *chained {
                        x = with_column(&x, answers.iter().map(|answer| best(answer)));
                    }
                }
                Ok(scores.into_iter().map(|scores| task.decide(scores)).collect())
            }
        }
    }
}

fn with_column(x: &Matrix, flags: impl Iterator<Item = usize>) -> Matrix {
    x.beside(&Matrix::dense(1, flags.map(|flag| [flag as f32])))
}
