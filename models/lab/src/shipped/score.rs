//! The model card's figures.

use std::path::PathBuf;

use anyhow::Result;
use reqlens_runtime::Model;

use super::examples::Examples;
use super::figures::{Figure, by_class, by_language, development, robustness, test};
use super::sets::Sets;
use crate::papers::baseline::Baseline;

/// Scores the embedded model, and prints the tables of the model card.
#[derive(clap::Args)]
pub struct ScoreModel {
    /// The folder of public data sets.
    #[arg(long)]
    data: PathBuf,
    /// Also score TF-IDF, trained on the same rows with the corpus in this folder.
    #[arg(long, value_name = "CORPUS")]
    baseline: Option<PathBuf>,
}

impl ScoreModel {
    pub fn run(self) -> Result<()> {
        let sets = Sets::load(&self.data)?;
        let baseline = self
            .baseline
            .map(|corpus| Baseline::fit(Examples::load(&self.data, &corpus, None)?.labelled))
            .transpose()?;
        for figures in [test, development, by_language, by_class, robustness] {
            let mut baselines =
                baseline.iter().flat_map(|baseline| figures(&sets, &|texts| baseline.predict(texts)));
            for Figure { name, rows, interval } in figures(&sets, &|texts| Model::embedded().predict(texts)) {
                let beside = baselines
                    .next()
                    .map(|figure| format!(" {:.3} |", figure.interval.value))
                    .unwrap_or_default();
                println!(
                    "| {name} | {rows} | {:.3} | {:.2} to {:.2} |{beside}",
                    interval.value, interval.low, interval.high
                );
            }
            println!();
        }
        Ok(())
    }
}
