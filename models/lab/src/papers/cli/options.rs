//! Options that several commands share.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, value_parser};

use crate::data::load;
use crate::papers::evaluation::{Protocol, Trial};
use crate::papers::pipeline::{Part, Pipeline};
use crate::papers::store::Store;
use crate::papers::task::Dataset;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct Job {
    /// Parts joined by `+`, such as `bm25+lp+lr` or `tfidf+br+svm(c=10)`.
    #[arg(long)]
    pub pipeline: Pipeline,
    /// JSON Lines or CSV, with `text` and `labels`.
    #[arg(long, value_name = "FILE")]
    data: PathBuf,
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Keeps finished folds and networks in this folder, so that an interrupted run resumes.
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

impl Job {
    pub fn open(&self) -> Result<(Dataset, Store)> {
        let data = Dataset::new(load(&self.data)?).with_context(|| self.data.display().to_string())?;
        Ok((data, Store::new(self.cache.clone())?))
    }
}

#[derive(Args)]
pub struct Corpus {
    /// One part, such as `tfidf` or `glove(size=100)`.
    #[arg(long)]
    pub representation: Part,
    /// JSON Lines or CSV, with `text`.
    #[arg(long, value_name = "FILE")]
    pub data: PathBuf,
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProtocolName {
    /// Random folds, stratified by label.
    KFold,
    /// A random share is held out.
    HoldOut,
    /// The folds that the rows name in --field.
    GivenFolds,
    /// Whole projects are left out.
    ByProject,
}

#[derive(Args)]
pub struct Folds {
    #[arg(long, default_value = "k-fold")]
    protocol: ProtocolName,
    /// How many folds [default: 10 for k-fold, 1 for hold-out, one a project for by-project].
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    folds: Option<u16>,
    /// The share of rows that hold-out scores.
    #[arg(long, default_value_t = 0.2, value_parser = share)]
    test_share: f64,
    /// The share of rows that hold-out or by-project sets aside to weigh a vote.
    #[arg(long, default_value_t = 0.0, value_parser = share)]
    validation_share: f64,
    /// The field that says `train` or `test`, or lists that for each fold.
    #[arg(long, default_value = "split")]
    field: String,
    /// Trains on near-copies of the test rows too.
    #[arg(long)]
    keep_copies: bool,
}

fn share(text: &str) -> Result<f64> {
    let share = text.parse()?;
    ensure!((0.0..1.0).contains(&share), "a share is at least 0 and below 1");
    Ok(share)
}

impl Folds {
    pub fn trial<'a>(&self, data: &'a Dataset, seed: u64, store: &'a Store) -> Result<Trial<'a>> {
        let (folds, validation) = (|usual| self.folds.unwrap_or(usual), self.validation_share);
        let protocol = match self.protocol {
            ProtocolName::KFold => Protocol::KFold(folds(10).into()),
            ProtocolName::HoldOut => {
                Protocol::HoldOut { test: self.test_share, validation, repeats: folds(1).into() }
            }
            ProtocolName::GivenFolds => Protocol::Given(self.field.clone()),
            ProtocolName::ByProject => Protocol::ByProject { folds: folds(u16::MAX).into(), validation },
        };
        Trial::new(data, &protocol, self.keep_copies, seed, store)
    }
}
