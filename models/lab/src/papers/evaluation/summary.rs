//! What `evaluate` prints.

use std::collections::BTreeMap;
use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::measures::{self, ALWAYS, HEADLINE, OF_LABEL_SETS, OF_SINGLE_LABELS};
use super::{Scored, Trial, markdown_table};
use crate::metrics::Interval;
use crate::papers::scores::best;

#[derive(Serialize)]
pub struct Summary {
    folds: usize,
    predictions: usize,
    measures: BTreeMap<&'static str, f64>,
    intervals: BTreeMap<&'static str, Interval>,
    classes: Vec<Class>,
}

#[derive(Serialize)]
struct Class {
    label: String,
    support: usize,
    precision: f64,
    recall: f64,
    f1: f64,
    /// Of the rows with this label alone, how many were taken for each label.
    confusion: Vec<usize>,
}

impl Summary {
    pub fn of(trial: &Trial, scored: &[Scored]) -> Self {
        let (task, rows) = (&trial.data.task, Vec::from_iter(scored));
        let all = [HEADLINE, ALWAYS, if task.single { OF_SINGLE_LABELS } else { OF_LABEL_SETS }].concat();
        let tally = measures::tally(&rows);
        let classes = task.names.iter().enumerate().map(|(label, name)| {
            let (counts, mut confusion) =
                (tally.classes.get(&label).copied().unwrap_or_default(), vec![0; task.names.len()]);
            for row in scored.iter().filter(|row| row.truth == [label]) {
                confusion[if let [only] = row.predicted[..] { only } else { best(&row.scores) }] += 1;
            }
            let (precision, recall) = (counts.precision(), counts.recall());
            Class {
                label: name.clone(),
                support: counts.support(),
                precision,
                recall,
                f1: counts.f1(),
                confusion,
            }
        });
        Self {
            folds: trial.splits.len(),
            predictions: scored.len(),
            measures: all.iter().map(|measure| (measure.name, (measure.of)(&rows))).collect(),
            intervals: HEADLINE
                .par_iter()
                .map(|&measure| (measure.name, trial.interval(scored, measure)))
                .collect(),
            classes: classes.collect(),
        }
    }

    /// True labels down the side, and predicted ones along the top by their numbers.
    pub fn confusion_table(&self) -> String {
        let numbers = (1..=self.classes.len()).map(|number| number.to_string());
        let header = ["true label", "rows", "F1"].map(str::to_owned).into_iter().chain(numbers).collect();
        let rows = (1..).zip(&self.classes).map(|(number, class)| {
            let first =
                [format!("{number} {}", class.label), class.support.to_string(), format!("{:.2}", class.f1)];
            let counts = class
                .confusion
                .iter()
                .map(|&count| if count == 0 { String::new() } else { count.to_string() });
            first.into_iter().chain(counts).collect()
        });
        markdown_table(header, rows)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} predictions, pooled from {} folds\n", self.predictions, self.folds)?;
        for (name, value) in &self.measures {
            let value = self.intervals.get(name).map_or_else(|| format!("{value:.3}"), Interval::to_string);
            writeln!(formatter, "{name:20}{value}")?;
        }
        write!(formatter, "\n{}", self.confusion_table())
    }
}
