//! L-BFGS in place. argmin's allocates for every vector operation, which is most of the work with a
//! weight for each word and class.

use std::collections::VecDeque;

use reqlens_runtime::kernels::{add_scaled, dot};

const MEMORY: usize = 6;
const MOST_HALVINGS: usize = 20;
// These two are scikit-learn's, for an objective that is a mean over rows.
const MOST_STEPS: usize = 100;
const TOLERANCE: f32 = 1e-4;

/// A step, the change of gradient along it, and their product.
struct Curvature {
    step: Vec<f32>,
    change: Vec<f32>,
    product: f32,
}

/// Starts at zero. `objective` returns its value at a point and overwrites the gradient.
pub fn minimise(size: usize, objective: impl Fn(&[f32], &mut [f32]) -> f64) -> Vec<f32> {
    let (mut point, mut gradient) = (vec![0.0; size], vec![0.0; size]);
    let mut value = objective(&point, &mut gradient);
    let mut history = VecDeque::<Curvature>::new();
    let (mut step, mut change) = (vec![0.0; size], vec![0.0; size]);
    for _ in 0..MOST_STEPS {
        if gradient.iter().all(|slope| slope.abs() <= TOLERANCE) {
            break;
        }
        descent(&gradient, &history, &mut step);
        change.iter_mut().zip(&gradient).for_each(|(change, slope)| *change = -slope);
        let (before, mut expected) = (value, f64::from(dot(&step, &gradient)));
        add_scaled(&mut point, &step, 1.0);
        for halvings in 0.. {
            value = objective(&point, &mut gradient);
            if value <= before + 1e-4 * expected {
                break;
            } else if halvings == MOST_HALVINGS {
                return point;
            }
            step.iter_mut().for_each(|part| *part *= 0.5);
            add_scaled(&mut point, &step, -1.0);
            expected *= 0.5;
        }
        add_scaled(&mut change, &gradient, 1.0);
        let product = dot(&step, &change);
        if product <= 0.0 {
            break;
        }
        history.push_back(Curvature { step, change, product });
        let oldest = if history.len() > MEMORY { history.pop_front() } else { None };
        (step, change) = oldest.map_or_else(|| (vec![0.0; size], vec![0.0; size]), |it| (it.step, it.change));
    }
    point
}

/// The two-loop recursion.
fn descent(gradient: &[f32], history: &VecDeque<Curvature>, direction: &mut [f32]) {
    direction.iter_mut().zip(gradient).for_each(|(part, slope)| *part = -slope);
    let mut shares = Vec::new();
    for past in history.iter().rev() {
        let share = dot(&past.step, direction) / past.product;
        add_scaled(direction, &past.change, -share);
        shares.push(share);
    }
    let scale = match history.back() {
        Some(last) => last.product / dot(&last.change, &last.change),
        None => dot(gradient, gradient).sqrt().recip(),
    };
    direction.iter_mut().for_each(|part| *part *= scale);
    for (past, share) in history.iter().zip(shares.into_iter().rev()) {
        let correction = share - dot(&past.change, direction) / past.product;
        add_scaled(direction, &past.step, correction);
    }
}
