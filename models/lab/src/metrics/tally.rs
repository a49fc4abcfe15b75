//! Precision, recall, F1 and accuracy, for rows with one class or with a set of them.

use std::collections::BTreeMap;

use super::ratio;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub hits: usize,
    pub false_alarms: usize,
    pub misses: usize,
}

impl Counts {
    /// How many rows truly have the class.
    pub fn support(self) -> usize {
        self.hits + self.misses
    }

    pub fn precision(self) -> f64 {
        ratio(self.hits as f64, (self.hits + self.false_alarms) as f64)
    }

    pub fn recall(self) -> f64 {
        ratio(self.hits as f64, self.support() as f64)
    }

    pub fn f1(self) -> f64 {
        ratio(2.0 * self.hits as f64, (2 * self.hits + self.false_alarms + self.misses) as f64)
    }
}

/// The counts of every class that is true or predicted at least once.
#[derive(Clone, Debug)]
pub struct Tally<C> {
    pub classes: BTreeMap<C, Counts>,
    pub rows: usize,
    /// Rows whose whole set of classes is right.
    pub exact: usize,
}

impl<C: Ord + Clone> Tally<C> {
    /// Counts pairs of one true and one predicted class.
    pub fn of_classes(pairs: impl IntoIterator<Item = (C, C)>) -> Self {
        Self::of_sets(pairs.into_iter().map(|(truth, predicted)| ([truth], [predicted])))
    }

    /// Counts pairs of a true and a predicted set of classes.
    pub fn of_sets<S: AsRef<[C]>>(pairs: impl IntoIterator<Item = (S, S)>) -> Self {
        let mut tally = Self { classes: BTreeMap::new(), rows: 0, exact: 0 };
        for (truth, predicted) in pairs {
            tally.add(truth.as_ref(), predicted.as_ref());
        }
        tally
    }

    fn add(&mut self, truth: &[C], predicted: &[C]) {
        let mut exact = true;
        for class in truth {
            let (counts, hit) = (self.classes.entry(class.clone()).or_default(), predicted.contains(class));
            counts.hits += usize::from(hit);
            counts.misses += usize::from(!hit);
            exact &= hit;
        }
        for class in predicted.iter().filter(|class| !truth.contains(class)) {
            self.classes.entry(class.clone()).or_default().false_alarms += 1;
            exact = false;
        }
        self.rows += 1;
        self.exact += usize::from(exact);
    }

    /// For sets of classes, this is the subset accuracy.
    pub fn accuracy(&self) -> f64 {
        ratio(self.exact as f64, self.rows as f64)
    }

    /// All classes' counts added up: the source of the micro averages.
    pub fn pooled(&self) -> Counts {
        self.classes.values().fold(Counts::default(), |sum, counts| Counts {
            hits: sum.hits + counts.hits,
            false_alarms: sum.false_alarms + counts.false_alarms,
            misses: sum.misses + counts.misses,
        })
    }

    pub fn macro_average(&self, measure: fn(Counts) -> f64) -> f64 {
        ratio(self.classes.values().copied().map(measure).sum(), self.classes.len() as f64)
    }

    pub fn weighted_average(&self, measure: fn(Counts) -> f64) -> f64 {
        let sum = self.classes.values().map(|&counts| measure(counts) * counts.support() as f64).sum();
        ratio(sum, self.pooled().support() as f64)
    }

    pub fn macro_f1(&self) -> f64 {
        self.macro_average(Counts::f1)
    }

    pub fn micro_f1(&self) -> f64 {
        self.pooled().f1()
    }

    pub fn weighted_f1(&self) -> f64 {
        self.weighted_average(Counts::f1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn averages_match_a_count_on_paper() {
        let tally = Tally::of_classes("aaabbc".chars().zip("aabbbb".chars()));
        let (a, b) = (0.8, 2.0 / 3.0);
        assert!((tally.macro_f1() - (a + b) / 3.0).abs() < 1e-12);
        assert!((tally.weighted_f1() - (3.0 * a + 2.0 * b) / 6.0).abs() < 1e-12);
        assert_eq!((tally.accuracy(), tally.micro_f1()), (4.0 / 6.0, 4.0 / 6.0));
    }

    #[test]
    fn a_set_is_right_only_as_a_whole() {
        let tally = Tally::of_sets([(vec![1, 2], vec![2, 1]), (vec![1], vec![1, 2]), (vec![], vec![])]);
        assert_eq!((tally.exact, tally.classes[&2].precision()), (2, 0.5));
    }
}
