//! How far predictions agree with examples.

use std::collections::BTreeMap;

use reqlens_runtime::{Category, Class, Kind, Prediction};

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
        // The subtype is scored even where the kind is wrong, so that one mistake does not count twice.
        let answers = predictions.map(|prediction| Class {
            subtype: Some(prediction.ranked_subtypes()[0].0),
            ..prediction.class()
        });
        Self::of_answers(examples, answers)
    }

    /// The scores for giving every example the commonest class, whatever its text.
    pub(crate) fn of_guessing(examples: &[Example]) -> Self {
        fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
            let mut counts = BTreeMap::<T, usize>::new();
            values.for_each(|value| *counts.entry(value).or_default() += 1);
            counts.into_iter().max_by_key(|(_, count)| *count).map(|(value, _)| value)
        }
        let kind = commonest(examples.iter().filter_map(|example| example.kind)).unwrap_or(Kind::Functional);
        let of_kind = examples.iter().filter(|example| example.kind != Some(kind.other()));
        let guess = Class {
            kind,
            categories: commonest(of_kind.filter_map(|example| example.categories.clone()))
                .unwrap_or_default(),
            subtype: commonest(examples.iter().filter_map(|example| example.subtype)),
        };
        Self::of_answers(examples, std::iter::repeat(guess))
    }

    fn of_answers(examples: &[Example], answers: impl Iterator<Item = Class>) -> Self {
        let (mut scores, categories) = (Self::default(), example::categories(examples));
        for (example, answer) in examples.iter().zip(answers) {
            if let Some(kind) = example.kind {
                scores.kind.add(true, kind == answer.kind);
            }
            if example.subtype.is_some() {
                scores.subtype.add(true, example.subtype == answer.subtype);
            }
            for category in &categories {
                let found = answer.categories.contains(category);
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
