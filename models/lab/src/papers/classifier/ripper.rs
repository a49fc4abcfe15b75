//! RIPPER (Cohen 1995), which Weka calls JRip: ordered rules for each class but the commonest.

use anyhow::Result;
use rand::Rng;
use rand::rngs::StdRng;
use serde::{Deserialize, Serialize};

use super::cuts::{Cell, Cut, Sample, Sums, by_feature, each_cut, sorted_cells, with_weight};
use super::{Classifier, Problem};
use crate::papers::matrix::{Features, Matrix};
use crate::papers::pipeline::Part;
use crate::papers::sampling::{hold_out, pick};
use crate::papers::scores::entropy;

/// Rules are added until the description is this many bits longer than the shortest so far.
const SLACK_BITS: f64 = 64.0;

/// Cuts, each with whether a row must lie above it.
type Rule = Vec<(Cut, bool)>;

fn covers(rule: &[(Cut, bool)], features: &Features) -> bool {
    rule.iter().all(|&(cut, above)| cut.is_above(features) == above)
}

/// Each rule with the classes of the training rows that it took. The last rule is empty, and takes all.
#[derive(Serialize, Deserialize)]
pub struct Rules(Vec<(Rule, Vec<f32>)>);

impl Rules {
    pub fn scores(&self, features: &Features) -> Vec<f32> {
        self.0.iter().find(|(rule, _)| covers(rule, features)).map(|it| it.1.clone()).unwrap_or_default()
    }
}

pub fn fit(part: &Part, problem: Problem) -> Result<Classifier> {
    let (Problem { x, y, classes, .. }, mut random) = (problem, problem.random());
    let (sizes, cells) = (problem.class_sizes(), sorted_cells(x));
    let mut order = Vec::from_iter(0..classes);
    order.sort_by(|&a, &b| sizes[a].total_cmp(&sizes[b]));
    let (mut open, mut all) = (Vec::from_iter(0..y.len()), Vec::new());
    for (rank, class) in order.into_iter().enumerate() {
        let wanted = Vec::from_iter(y.iter().map(|&truth| truth == class));
        let learner = Learner { x, cells: &cells, wanted: &wanted, rows: &open };
        let rules = if rank + 1 == classes {
            vec![Rule::new()]
        } else {
            learner.learn(part.whole("passes"), &mut random)
        };
        for rule in rules {
            let mut taken = vec![0.0; classes];
            taken[class] = 0.5;
            open.extract_if(.., |row| covers(&rule, x.row(*row))).for_each(|row| taken[y[row]] += 1.0);
            all.push((rule, taken));
        }
    }
    Ok(Classifier::Rules(Rules(all)))
}

/// Learns the rules of one class from the rows that earlier classes' rules left.
struct Learner<'a> {
    x: &'a Matrix,
    cells: &'a [Cell],
    wanted: &'a [bool],
    rows: &'a [usize],
}

impl Learner<'_> {
    fn learn(&self, passes: usize, random: &mut StdRng) -> Vec<Rule> {
        let mut rules = self.completed(Vec::new(), random);
        for _ in 0..passes {
            for at in 0..rules.len() {
                // A replacement grows from nothing, and a revision from the rule as it is.
                for start in [Rule::new(), rules[at].clone()] {
                    let (mut others, mut variant) = (rules.clone(), rules.clone());
                    others.remove(at);
                    variant[at] = self.new_rule(start, &self.left_by(&others), random);
                    if !variant[at].is_empty() && self.bits(&variant) < self.bits(&rules) {
                        rules = variant;
                    }
                }
            }
            rules = self.completed(rules, random);
        }
        rules
    }

    /// Adds rules for the wanted rows that are left, and then drops each rule that does not pay its way.
    fn completed(&self, mut rules: Vec<Rule>, random: &mut StdRng) -> Vec<Rule> {
        let mut shortest = self.bits(&rules);
        loop {
            let left = self.left_by(&rules);
            let rule = self.new_rule(Rule::new(), &left, random);
            let (right, wrong) = self.coverage(&rule, &left);
            if rule.is_empty() || right <= wrong {
                break;
            }
            rules.push(rule);
            shortest = shortest.min(self.bits(&rules));
            if self.bits(&rules) > shortest + SLACK_BITS {
                break;
            }
        }
        for at in (0..rules.len()).rev() {
            let mut without = rules.clone();
            without.remove(at);
            if self.bits(&without) < self.bits(&rules) {
                rules = without;
            }
        }
        rules
    }

    /// Grows on two thirds of the rows, and keeps the first conditions that do best on the rest.
    fn new_rule(&self, mut rule: Rule, rows: &[usize], random: &mut StdRng) -> Rule {
        let (growing, pruning) = hold_out(&pick(self.wanted, rows), 1.0 / 3.0, random.random());
        let (growing, pruning) = (pick(rows, &growing), pick(rows, &pruning));
        while let Some(condition) = self.best_condition(&rule, &growing) {
            rule.push(condition);
        }
        let worth = |length: &usize| {
            let (right, wrong) = self.coverage(&rule[..*length], &pruning);
            (right + 1.0) / (right + wrong + 2.0)
        };
        let length = (1..=rule.len()).rev().max_by(|a, b| worth(a).total_cmp(&worth(b)));
        rule.truncate(length.unwrap_or(0));
        rule
    }

    /// By FOIL's information gain.
    fn best_condition(&self, rule: &Rule, rows: &[usize]) -> Option<(Cut, bool)> {
        let mut samples = vec![Sample::of_class(0, 0.0); self.wanted.len()];
        for &row in rows.iter().filter(|&&row| covers(rule, self.x.row(row))) {
            samples[row] = Sample::of_class(usize::from(self.wanted[row]), 1.0);
        }
        let total = Sums::of(2, samples.iter().copied());
        let cells = with_weight(self.cells, &samples);
        let purity = |right: f64, all: f64| ((right + 1.0) / (all + 1.0)).log2();
        let (mut best, mut best_gain, mut scratch) = (None, 1e-9, total.clone());
        for cells in by_feature(&cells) {
            each_cut(cells, &samples, &mut scratch, |cut, side| {
                let far = (side.slots[1], side.weight, cut.threshold > 0.0);
                for (right, all, above) in [far, (total.slots[1] - far.0, total.weight - far.1, !far.2)] {
                    let gain = right * (purity(right, all) - purity(total.slots[1], total.weight));
                    if gain > best_gain {
                        (best, best_gain) = (Some((cut, above)), gain);
                    }
                }
            });
        }
        best
    }

    fn left_by(&self, rules: &[Rule]) -> Vec<usize> {
        let is_left = |&row: &usize| !rules.iter().any(|rule| covers(rule, self.x.row(row)));
        self.rows.iter().copied().filter(is_left).collect()
    }

    /// How many of the rows that the rule covers are wanted, and how many are not.
    fn coverage(&self, rule: &[(Cut, bool)], rows: &[usize]) -> (f64, f64) {
        let covered = rows.iter().filter(|&&row| covers(rule, self.x.row(row)));
        covered.fold((0.0, 0.0), |(right, wrong), &row| {
            (right + f64::from(self.wanted[row]), wrong + f64::from(!self.wanted[row]))
        })
    }

    /// The description length of the rules and of their errors.
    fn bits(&self, rules: &[Rule]) -> f64 {
        let subset = |chosen: f64, others: f64| (chosen + others) * entropy([chosen, others].into_iter());
        let conditions = 2.0 * self.x.columns as f64;
        let lengths = rules.iter().map(|rule| rule.len() as f64);
        // Halved, as conditions are partly redundant.
        let theory: f64 =
            lengths.map(|length| 0.5 * ((length + 1.0).log2() + subset(length, conditions))).sum();
        let ((wanted, unwanted), (missed, rightly_left)) =
            (self.coverage(&[], self.rows), self.coverage(&[], &self.left_by(rules)));
        theory + subset(missed, rightly_left) + subset(wanted - missed, unwanted - rightly_left)
    }
}
