//! Ridge logistic regression on top of fixed log odds, by coordinate descent on the dual.
//!
//! smartcore's logistic regression takes no offset, so it could not keep the shipped heads as the prior. It also
//! starts each fit from nothing, and cross-validation needs hundreds of fits.

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use reqlens_runtime::kernels::{add_scaled, dot};
use reqlens_runtime::sigmoid;

const MOST_PASSES: usize = 60;
const MOST_NEWTON_STEPS: usize = 20;
/// Log odds that move less than this have settled.
const TOLERANCE: f32 = 0.005;

pub struct Case<'a> {
    pub features: &'a [f32],
    pub prior: f32,
    pub answer: bool,
}

pub struct Solver<'a> {
    /// Each with its squared length, and how many times its features are in the weights.
    cases: Vec<(Case<'a>, f32, f32)>,
    weights: Vec<f32>,
    random: StdRng,
}

impl<'a> Solver<'a> {
    pub fn new(cases: impl Iterator<Item = Case<'a>>, width: usize) -> Self {
        let cases = cases.map(|case| {
            let length = dot(case.features, case.features);
            (case, length, 0.0)
        });
        Self { cases: cases.collect(), weights: vec![0.0; width], random: StdRng::seed_from_u64(0) }
    }

    /// The weights that minimise `strength` times the log loss plus half their squared length.
    /// It goes on from the last answer, so a rising series of strengths is cheap.
    pub fn solve(&mut self, strength: f32) -> &[f32] {
        for _ in 0..MOST_PASSES {
            self.cases.shuffle(&mut self.random);
            let mut moved = 0.0;
            for (case, length, share) in &mut self.cases {
                let odds = case.prior + dot(&self.weights, case.features);
                let pull = strength * f32::from(case.answer) - *share;
                let change = balance(odds + *length * pull, *length * strength) - odds;
                *share += change / *length;
                add_scaled(&mut self.weights, case.features, change / *length);
                moved += change.abs();
            }
            if moved <= TOLERANCE * self.cases.len() as f32 {
                break;
            }
        }
        &self.weights
    }
}

/// Solves `x + scale * sigmoid(x) = sum`. From the sigmoid's midpoint, Newton's method cannot overshoot.
fn balance(sum: f32, scale: f32) -> f32 {
    let mut x = 0.0;
    for _ in 0..MOST_NEWTON_STEPS {
        let probability = sigmoid(x);
        let step = (sum - x - scale * probability) / (1.0 + scale * probability * (1.0 - probability));
        x += step;
        if step.abs() < TOLERANCE {
            break;
        }
    }
    x
}

#[test]
fn the_gradient_vanishes_at_the_answer() {
    use rand::Rng;
    let mut random = StdRng::seed_from_u64(1);
    let rows: Vec<([f32; 19], f32, bool)> = (0..200)
        .map(|_| {
            (
                std::array::from_fn(|_| random.random_range(-0.4..0.4)),
                random.random_range(-6.0..6.0),
                random.random(),
            )
        })
        .collect();
    let cases =
        rows.iter().map(|(features, prior, answer)| Case { features, prior: *prior, answer: *answer });
    let mut solver = Solver::new(cases, 19);
    for strength in [0.25, 4.0] {
        let weights = solver.solve(strength).to_vec();
        let mut gradient = weights.clone();
        for (features, prior, answer) in &rows {
            let error = sigmoid(prior + dot(&weights, features)) - f32::from(*answer);
            add_scaled(&mut gradient, features, strength * error);
        }
        assert!(dot(&gradient, &gradient) < 0.01 * dot(&weights, &weights), "{strength}: {gradient:?}");
    }
}
