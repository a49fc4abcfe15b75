//! Particle swarm search for a pipeline's settings.

use anyhow::{Context, Result, ensure};
use argmin::core::{CostFunction, Executor, State};
use argmin::solver::particleswarm::ParticleSwarm;
use indicatif::ProgressBar;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde::Serialize;

use super::evaluation::measures::MACRO_F1;
use super::evaluation::{Trial, progress_bar};
use super::pipeline::{Kind, Pipeline, Range};

/// With macro-F1 over the folds that were searched on, which flatters the tuned pipeline.
#[derive(Serialize)]
pub struct Tuned {
    pub pipeline: String,
    pub macro_f1: f64,
    pub untuned_macro_f1: f64,
}

/// Searches every number that `pipeline` does not fix. `trial` must hold training rows alone.
pub fn tune(pipeline: &Pipeline, trial: &Trial, particles: usize, rounds: u64) -> Result<Tuned> {
    let axes = pipeline.parts.iter().enumerate().flat_map(|(at, part)| {
        let free = part.entry.settings.iter().filter(|setting| !part.given.contains_key(setting.name));
        free.filter_map(
            move |it| if let Kind::Number(range) = it.kind { Some((at, it.name, range)) } else { None },
        )
    });
    let folds = (particles * (rounds as usize + 1) + 1) * trial.splits.len();
    let search = Search { pipeline, axes: axes.collect(), trial, progress: progress_bar("tuning", folds)? };
    ensure!(!search.axes.is_empty(), "`{pipeline}` has no setting left to tune");
    let untuned_macro_f1 = search.score(pipeline)?;
    let corners = (vec![0.0; search.axes.len()], vec![1.0; search.axes.len()]);
    let swarm = ParticleSwarm::new(corners, particles).with_rng_generator(StdRng::seed_from_u64(trial.seed));
    let state = Executor::new(&search, swarm).configure(|state| state.max_iters(rounds)).run()?.state;
    let found = search.at(&state.get_best_param().context("the swarm found nothing")?.position);
    let macro_f1 = -state.get_best_cost();
    let (best, macro_f1) =
        if macro_f1 > untuned_macro_f1 { (&found, macro_f1) } else { (pipeline, untuned_macro_f1) };
    Ok(Tuned { pipeline: best.to_string(), macro_f1, untuned_macro_f1 })
}

/// The swarm flies in a unit cube, with an axis for each setting.
struct Search<'a> {
    pipeline: &'a Pipeline,
    axes: Vec<(usize, &'static str, Range)>,
    trial: &'a Trial<'a>,
    progress: ProgressBar,
}

impl Search<'_> {
    fn at(&self, position: &[f64]) -> Pipeline {
        let mut pipeline = self.pipeline.clone();
        for (&(part, name, Range { low, high, whole, .. }), share) in self.axes.iter().zip(position) {
            let value = if low > 0.0 { low * (high / low).powf(*share) } else { low + (high - low) * share };
            let rounded = if whole { value.round() } else { format!("{value:.2e}").parse().unwrap_or(value) };
            pipeline.parts[part].given.insert(name, rounded.to_string());
        }
        pipeline
    }

    fn score(&self, pipeline: &Pipeline) -> Result<f64> {
        Ok((MACRO_F1.of)(&Vec::from_iter(&self.trial.run(pipeline, &self.progress)?)))
    }
}

impl CostFunction for &Search<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, position: &Vec<f64>) -> Result<f64> {
        Ok(-self.score(&self.at(position))?)
    }
}
