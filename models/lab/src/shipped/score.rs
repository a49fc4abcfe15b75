//! The model card's figures.

use std::path::PathBuf;

use anyhow::Result;
use reqlens_runtime::Model;

use super::figures::{Figure, Predict, by_class, by_language, development, robustness, test};
use super::sets::Sets;

/// Scores the embedded model, and prints the tables of the model card.
#[derive(clap::Args)]
pub struct ScoreModel {
    /// The folder of public data sets.
    #[arg(long)]
    data: PathBuf,
}

impl ScoreModel {
    pub fn run(self) -> Result<()> {
        let sets = Sets::load(&self.data)?;
        let predict: Predict = &|texts| Model::embedded().predict(texts);
        for figures in [development, test, by_language, by_class, robustness] {
            for Figure { name, rows, interval } in figures(&sets, predict) {
                println!(
                    "| {name} | {rows} | {:.3} | {:.2} to {:.2} |",
                    interval.value, interval.low, interval.high
                );
            }
            println!();
        }
        Ok(())
    }
}
