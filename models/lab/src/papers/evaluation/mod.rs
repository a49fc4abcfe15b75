//! Fits a pipeline on each fold, and pools its predictions.

mod markdown;
pub mod measures;
mod protocol;
mod summary;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;

pub use markdown::markdown_table;
pub use protocol::{Protocol, Split};
pub use summary::Summary;

use super::model::{Model, embed_ahead};
use super::pipeline::{Pipeline, Role};
use super::recipe::encoder_fingerprint;
use super::store::Store;
use super::task::{Dataset, Prediction, Training};
use crate::metrics::{Interval, bootstrap_groups};
use measures::Measure;

#[derive(Serialize)]
pub struct Scored {
    pub row: usize,
    pub truth: Vec<usize>,
    pub predicted: Vec<usize>,
    pub scores: Vec<f32>,
}

/// Data with its folds, on which pipelines can be compared.
pub struct Trial<'a> {
    pub data: &'a Dataset,
    pub splits: Vec<Split>,
    pub by_project: bool,
    pub seed: u64,
    pub store: &'a Store,
}

impl<'a> Trial<'a> {
    /// Unless they are to be kept, near-copies of a fold's test rows leave its training rows.
    pub fn new(
        data: &'a Dataset,
        protocol: &Protocol,
        keep_copies: bool,
        seed: u64,
        store: &'a Store,
    ) -> Result<Self> {
        let mut splits = protocol.splits(data, seed)?;
        if !keep_copies {
            splits.par_iter_mut().for_each(|split| split.remove_copies(&data.rows));
        }
        Ok(Self { data, splits, by_project: matches!(protocol, Protocol::ByProject { .. }), seed, store })
    }

    pub fn run(&self, pipeline: &Pipeline, progress: &ProgressBar) -> Result<Vec<Scored>> {
        let (&Self { data, seed, store, .. }, plan) = (self, pipeline.plan()?);
        embed_ahead(pipeline, &data.all(), store)?;
        let shipped =
            pipeline.parts.iter().any(|part| matches!(part.role(), Role::Recipe)).then(encoder_fingerprint);
        let folds = self.splits.par_iter().with_max_len(1).enumerate().map(|(fold, split)| {
            let [rows, validation, test] = [&split.train, &split.validation, &split.test]
                .map(|rows| data.examples(rows.iter().copied()));
            let training = Training { task: &data.task, rows: &rows, validation: &validation, seed, store };
            let key = (pipeline, &shipped, &data.task, &rows, &validation, &test, seed);
            let predict = || Model::fit(&plan, training)?.predict(&test, store);
            let predictions = store
                .once(&pipeline.to_string(), key, predict)
                .with_context(|| format!("fold {}", fold + 1))?;
            progress.inc(1);
            let scored = |(&row, Prediction { labels, scores }): (&usize, _)| Scored {
                row,
                truth: data.labels[row].clone(),
                predicted: labels,
                scores,
            };
            Ok(Vec::from_iter(split.test.iter().zip(predictions).map(scored)))
        });
        Ok(folds.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// Runs under a progress bar of its own.
    pub fn show(&self, pipeline: &Pipeline) -> Result<Vec<Scored>> {
        self.run(pipeline, &progress_bar(&pipeline.to_string(), self.splits.len())?)
    }

    /// Resamples what was left out: projects, or else rows, each with all of its predictions.
    pub fn interval(&self, scored: &[Scored], measure: Measure) -> Interval {
        let unit = |it: &Scored| {
            if self.by_project { (0, &self.data.rows[it.row].project[..]) } else { (it.row, "") }
        };
        bootstrap_groups(scored.iter().map(unit), |drawn| {
            (measure.of)(&Vec::from_iter(drawn.iter().map(|&at| &scored[at])))
        })
    }
}

/// On standard error, where that is a terminal.
pub fn progress_bar(what: &str, folds: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} folds, {elapsed}")?;
    let bar = ProgressBar::new(folds as u64).with_style(style).with_message(what.to_owned());
    bar.enable_steady_tick(std::time::Duration::from_millis(500));
    Ok(bar)
}
