//! From examples to corrections, with their strength chosen and their worth measured by cross-validation.

use rayon::prelude::*;
use reqlens_runtime::kernels::add_scaled;
use reqlens_runtime::kernels::dot;
use reqlens_runtime::{Logits, Model, Subtype};

use crate::head::{Head, corrected, softplus};
use crate::learned::Correction;
use crate::solver::{Case, Solver};
use crate::{Example, Learned, Scores, example};

pub const FOLDS: usize = 5;
/// How much an example weighs against the prior.
const STRENGTHS: [f32; 6] = [0.25, 1.0, 4.0, 16.0, 64.0, 256.0];
/// Examples that all give one answer would teach a head to give it always.
const FEWEST_OF_EACH_ANSWER: usize = 2;
/// With fewer, a sound model often ties with a guess that knows the commonest class in hindsight.
const FEWEST_TO_BEAT_GUESSING: usize = 30;

/// How the shipped and the learned model do on examples that they did not learn from.
pub struct Trial {
    pub before: Scores,
    pub after: Scores,
    /// The commonest class, given to every example.
    pub guessing: Scores,
    pub examples: usize,
}

impl Trial {
    /// Why the learned model must not be used, if there is a reason.
    pub fn objection(&self) -> Option<&'static str> {
        let [before, after, guessing] = [&self.before, &self.after, &self.guessing].map(Scores::mistakes);
        // Labels at random can beat the shipped model, by teaching which class is commonest. But where
        // nearly all examples have one class, even a good model cannot beat guessing.
        let is_telling = self.examples >= FEWEST_TO_BEAT_GUESSING && 3 * guessing >= self.examples;
        if after > before {
            Some("does worse than the shipped one")
        } else {
            (is_telling && after >= guessing).then_some("does no better than guessing the commonest class")
        }
    }
}

/// Example `n` is in fold `n % FOLDS`.
struct Data<'a> {
    examples: &'a [Example],
    logits: Vec<Logits>,
    /// Less `mean`, times `scale`, and with a 1 at the end for the bias. A strength then suits any encoder.
    features: Vec<Vec<f32>>,
    mean: Vec<f32>,
    scale: f32,
}

/// For each example and strength, the change to a head's log odds from the other folds' examples.
struct HeldOut {
    head: Head,
    changes: Vec<[f32; STRENGTHS.len()]>,
}

pub fn learn(mut examples: Vec<Example>) -> (Learned, Trial) {
    // Dealt out in the order of their classes, each class spreads over the folds.
    examples.sort();
    let data = Data::new(&examples);
    let groups: Vec<Vec<HeldOut>> = (data.groups().into_par_iter())
        .map(|heads| heads.into_par_iter().map(|head| data.hold_out(head)).collect())
        .collect();
    let choose = |without: Option<usize>| -> Vec<(&HeldOut, usize)> {
        let chosen = groups.iter().filter_map(|group| Some((group, data.best_strength(group, without)?)));
        chosen.flat_map(|(group, strength)| group.iter().map(move |held| (held, strength))).collect()
    };
    // A fold is scored at the strengths that the other folds choose, so that the choice does not flatter it.
    let by_fold: Vec<_> = (0..FOLDS).into_par_iter().map(|fold| choose(Some(fold))).collect();
    let after = data.logits.iter().enumerate().map(|(n, logits)| {
        corrected(
            logits,
            by_fold[n % FOLDS].iter().map(|(held, strength)| (&held.head, held.changes[n][*strength])),
        )
    });
    let before = data.logits.iter().map(|logits| corrected(logits, std::iter::empty()));
    let trial = Trial {
        before: Scores::of(&examples, before),
        after: Scores::of(&examples, after),
        guessing: Scores::of_guessing(&examples),
        examples: examples.len(),
    };
    let corrections =
        choose(None).into_par_iter().map(|(held, strength)| data.correction(&held.head, strength)).collect();
    (Learned { corrections, examples }, trial)
}

impl<'a> Data<'a> {
    fn new(examples: &'a [Example]) -> Self {
        let model = Model::embedded();
        let mut features = model.embed(&examples.iter().map(|example| &example.text).collect::<Vec<_>>());
        let logits = features.iter().map(|features| model.logits(features)).collect();
        let share = 1.0 / examples.len() as f32;
        let mut mean = vec![0.0; model.header().hidden];
        features.iter().for_each(|row| add_scaled(&mut mean, row, share));
        features.iter_mut().for_each(|row| add_scaled(row, &mean, -1.0));
        let variance: f32 = features.iter().map(|row| share * dot(row, row)).sum();
        let scale = variance.max(1e-6).sqrt().recip();
        for row in &mut features {
            *row = row.iter().map(|feature| feature * scale).chain([1.0]).collect();
        }
        Self { examples, logits, features, mean, scale }
    }

    /// The heads that the examples can teach, in groups that share a strength.
    fn groups(&self) -> Vec<Vec<Head>> {
        let categories = example::categories(self.examples).into_iter().map(Head::Category);
        let (own, built_in): (Vec<_>, Vec<_>) = categories.partition(|head| head.own_category().is_some());
        let mut groups = vec![vec![Head::NonFunctional], Subtype::ALL.map(Head::Subtype).into(), built_in];
        groups.extend(own.into_iter().map(|head| vec![head]));
        let has_enough = |head: &Head, answer| {
            self.cases(head, None).filter(|(_, case)| case.answer == answer).count() >= FEWEST_OF_EACH_ANSWER
        };
        // A head with no yes still learns beside the others: it may be a class that the team does not use.
        groups.retain(|heads| heads.iter().any(|head| has_enough(head, true) && has_enough(head, false)));
        groups.iter_mut().for_each(|heads| heads.retain(|head| has_enough(head, false)));
        groups
    }

    /// The examples that answer the head, by number, leaving out one fold or none.
    fn cases(&self, head: &Head, without: Option<usize>) -> impl Iterator<Item = (usize, Case<'_>)> {
        (0..self.examples.len()).filter(move |n| Some(n % FOLDS) != without).filter_map(move |n| {
            let answer = head.answer(&self.examples[n])?;
            Some((n, Case { features: &self.features[n], prior: head.prior(&self.logits[n]), answer }))
        })
    }

    fn solver(&self, head: &Head, without: Option<usize>) -> Solver<'_> {
        Solver::new(self.cases(head, without).map(|(_, case)| case), self.mean.len() + 1)
    }

    fn hold_out(&self, head: Head) -> HeldOut {
        let mut changes = vec![[0.0; STRENGTHS.len()]; self.examples.len()];
        for fold in 0..FOLDS {
            let mut solver = self.solver(&head, Some(fold));
            for (step, strength) in STRENGTHS.into_iter().enumerate() {
                let weights = solver.solve(strength);
                for (changes, features) in changes.iter_mut().zip(&self.features).skip(fold).step_by(FOLDS) {
                    changes[step] = dot(weights, features);
                }
            }
        }
        HeldOut { head, changes }
    }

    /// The position of the strength with the least log loss, among those that make no more mistakes than the
    /// shipped heads. `None` if the shipped heads are best.
    fn best_strength(&self, group: &[HeldOut], without: Option<usize>) -> Option<usize> {
        let outcome = |strength: Option<usize>| {
            let (mut mistakes, mut loss) = (0, 0.0);
            for held in group {
                for (n, case) in self.cases(&held.head, without) {
                    let odds = case.prior + strength.map_or(0.0, |strength| held.changes[n][strength]);
                    let against = if case.answer { -odds } else { odds };
                    mistakes += usize::from(against > 0.0);
                    loss += f64::from(softplus(against));
                }
            }
            (strength, mistakes, loss)
        };
        let shipped = outcome(None);
        let outcomes = (0..STRENGTHS.len()).map(Some).map(outcome).filter(|tried| tried.1 <= shipped.1);
        outcomes.fold(shipped, |best, tried| if tried.2 < best.2 { tried } else { best }).0
    }

    /// Fitted to all the examples, and restated for the encoder's own features.
    fn correction(&self, head: &Head, strength: usize) -> Correction {
        let mut solver = self.solver(head, None);
        for &weaker in &STRENGTHS[..strength] {
            solver.solve(weaker);
        }
        let (weights, bias) = solver.solve(STRENGTHS[strength]).split_at(self.mean.len());
        let weights: Vec<f32> = weights.iter().map(|weight| weight * self.scale).collect();
        Correction { head: head.clone(), bias: bias[0] - dot(&weights, &self.mean), weights }
    }
}
