//! The commands that run the papers' pipelines.

mod options;

use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::value_parser;
use serde::Serialize;
use serde_json::json;

use super::evaluation::{Summary, Trial, progress_bar};
use super::model::Model;
use super::pipeline::{CATALOGUE, Pipeline, Role};
use super::representation::{Representation, WordVectors, documents};
use super::reproduce::Reproduce;
use super::saved;
use super::store::Store;
use super::task::{Example, Task, Training};
use super::tune::tune;
use crate::data::load;
use options::{Corpus, Folds, Format, Job};

/// candle walks a recurrent network's graph by recursion.
const STACK_BYTES: usize = 256 << 20;
const THREADS: &str = "RAYON_NUM_THREADS";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Lists the parts of pipelines, with their settings.
    List {
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Fits a pipeline to labelled rows.
    Train {
        #[command(flatten)]
        job: Job,
        #[arg(short, long, value_name = "MODEL")]
        output: PathBuf,
    },
    /// Prints a line of {"labels": […]} for each row.
    Predict {
        #[arg(long)]
        model: PathBuf,
        /// JSON Lines or CSV.
        #[arg(long, value_name = "FILE")]
        data: PathBuf,
    },
    /// Scores a pipeline on rows that it did not learn from.
    Evaluate {
        #[command(flatten)]
        job: Job,
        #[command(flatten)]
        folds: Folds,
        /// Also writes the folds and every prediction, as JSON.
        #[arg(long, value_name = "FILE")]
        predictions: Option<PathBuf>,
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Searches by particle swarm for the settings that a pipeline leaves open. Give it training rows alone.
    Tune {
        #[command(flatten)]
        job: Job,
        #[command(flatten)]
        folds: Folds,
        #[arg(long, default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
        particles: u16,
        #[arg(long, default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
        rounds: u16,
    },
    /// Runs a paper's experiments, with the reqlens recipe beside them.
    Reproduce(Reproduce),
    /// Prints each row's features under one representation, as a line of [column, value] pairs.
    Features(Corpus),
    /// Learns word2vec, fasttext or glove vectors, and writes them in the usual text format.
    Vectors {
        #[command(flatten)]
        corpus: Corpus,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
}

impl Command {
    /// Must be called before any thread is started.
    pub fn run(self) -> Result<()> {
        let asked = std::env::var(THREADS).ok().and_then(|count| count.parse().ok());
        let threads = asked.unwrap_or(std::thread::available_parallelism()?.get());
        // Folds share the cores. candle would also spread each small product over them, several times slower.
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var(THREADS, "1") };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?;
        let output = pool.install(|| self.output())?;
        match std::io::stdout().write_all(output.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn output(self) -> Result<String> {
        match self {
            Self::List { format } => list(format),
            Self::Train { job, output } => {
                let (data, store) = job.open()?;
                let rows = data.all();
                let training = Training::new(&data.task, &rows, job.seed, &store);
                let _progress = progress_bar(&job.pipeline.to_string(), 1)?;
                saved::write(&output, &Model::fit(&job.pipeline.plan()?, training)?).map(|()| String::new())
            }
            Self::Predict { model, data } => {
                let (model, rows): (Model, _) = (saved::read(&model)?, load(data)?);
                let predictions = model.predict(&Example::all(&rows), &Store::default())?;
                predictions
                    .iter()
                    .map(|it| json_line(&json!({ "labels": model.task.named(&it.labels) })))
                    .collect()
            }
            Self::Evaluate { job, folds, predictions, format } => {
                let (data, store) = job.open()?;
                evaluate(&job.pipeline, &folds.trial(&data, job.seed, &store)?, predictions, format)
            }
            Self::Tune { job, folds, particles, rounds } => {
                let (data, store) = job.open()?;
                json_line(&tune(
                    &job.pipeline,
                    &folds.trial(&data, job.seed, &store)?,
                    particles.into(),
                    rounds.into(),
                )?)
            }
            Self::Reproduce(reproduce) => reproduce.run(),
            Self::Features(corpus) => features(&corpus),
            Self::Vectors { corpus: Corpus { representation: part, data, seed }, output } => {
                let rows = load(data)?;
                WordVectors::train(&part, &documents(&Example::all(&rows)), seed)?
                    .write(&output)
                    .map(|()| String::new())
            }
        }
    }
}

fn json_line(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}

fn list(format: Format) -> Result<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for entry in CATALOGUE {
        let shown = if format == Format::Json { entry.name.to_owned() } else { entry.to_string() };
        groups.entry(entry.role.group()).or_default().push(shown);
    }
    match format {
        Format::Json => json_line(&groups),
        Format::Text => {
            Ok(groups.iter().map(|(group, parts)| format!("{group}\n  {}\n", parts.join("\n  "))).collect())
        }
    }
}

fn evaluate(
    pipeline: &Pipeline,
    trial: &Trial,
    predictions: Option<PathBuf>,
    format: Format,
) -> Result<String> {
    let scored = trial.show(pipeline)?;
    if let Some(path) = predictions {
        let all = json!({ "labels": trial.data.task.names, "folds": trial.splits, "predictions": scored });
        std::fs::write(&path, json_line(&all)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let summary = Summary::of(trial, &scored);
    match format {
        Format::Json => json_line(&summary),
        Format::Text => Ok(summary.to_string()),
    }
}

fn features(Corpus { representation: part, data, seed }: &Corpus) -> Result<String> {
    let Role::Source(source) = part.role() else { bail!("`{part}` is no representation") };
    let (rows, task, store) = (load(data)?, &Task::default(), &Store::default());
    let rows = Example::all(&rows);
    let training = Training::new(task, &rows, *seed, store);
    Representation::fit((source, part), training)?.1.rows().map(|row| json_line(&row)).collect()
}
