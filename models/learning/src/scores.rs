//! How far predictions agree with examples.

use std::collections::BTreeMap;

use reqlens_runtime::{Category, Prediction};

use crate::{Example, example};

#[derive(Default)]
pub struct Scores {
    pub kind: Counts,
    pub subtype: Counts,
    /// Those that are given or predicted at least once.
    pub categories: BTreeMap<Category, Counts>,
}

/// A wrong kind or subtype counts as a miss alone.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    hits: usize,
    misses: usize,
    false_alarms: usize,
}

impl Scores {
    pub(crate) fn of(examples: &[Example], predictions: impl Iterator<Item = Prediction>) -> Self {
        let (mut scores, categories) = (Self::default(), example::categories(examples));
        for (example, prediction) in examples.iter().zip(predictions) {
            if let Some(kind) = example.kind {
                scores.kind.add(true, kind == prediction.kind);
            }
            if let Some(subtype) = example.subtype {
                scores.subtype.add(true, subtype == prediction.ranked_subtypes()[0].0);
            }
            let predicted = prediction.class().categories;
            for category in &categories {
                let found = predicted.contains(category);
                if let Some(given) = example.has(category).filter(|given| *given || found) {
                    scores.categories.entry(category.clone()).or_default().add(given, found);
                }
            }
        }
        scores
    }

    pub fn all_categories(&self) -> Counts {
        self.categories.values().fold(Counts::default(), |sum, counts| Counts {
            hits: sum.hits + counts.hits,
            misses: sum.misses + counts.misses,
            false_alarms: sum.false_alarms + counts.false_alarms,
        })
    }

    /// Wrong kinds, wrong subtypes, and categories that are missed or wrongly added.
    pub fn mistakes(&self) -> usize {
        [self.kind, self.subtype, self.all_categories()].iter().map(|counts| counts.mistakes()).sum()
    }
}

impl Counts {
    fn add(&mut self, given: bool, found: bool) {
        self.hits += usize::from(given && found);
        self.misses += usize::from(given && !found);
        self.false_alarms += usize::from(!given && found);
    }

    fn mistakes(self) -> usize {
        self.misses + self.false_alarms
    }

    /// How many times the examples give it.
    pub fn given(self) -> usize {
        self.hits + self.misses
    }

    pub fn accuracy(self) -> f64 {
        self.hits as f64 / self.given().max(1) as f64
    }

    pub fn f1(self) -> f64 {
        2.0 * self.hits as f64 / (2 * self.hits + self.mistakes()).max(1) as f64
    }
}
