//! From text to feature rows.

mod glove;
mod terms;
mod word_vectors;

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

pub use terms::{Scheme, Terms};
pub use word_vectors::{Method, WordVectors};

use super::matrix::Matrix;
use super::pipeline::Part;
use super::store::Store;
use super::task::{Example, Training};
use super::transformer;

#[derive(Clone, Copy)]
pub enum Source {
    Terms(Scheme),
    Words(Method),
    Encoder,
}

#[derive(Serialize, Deserialize)]
pub enum Representation {
    Terms(Terms),
    Dense(Embedder, Standardiser),
}

#[derive(Serialize, Deserialize)]
pub enum Embedder {
    Words(Arc<WordVectors>),
    /// A hub name or a folder.
    Encoder(String),
}

impl Representation {
    /// Also returns the training rows' features.
    pub fn fit((source, part): (Source, &Part), training: Training) -> Result<(Self, Matrix)> {
        let embedder = match source {
            Source::Terms(scheme) => {
                let documents = documents(training.rows);
                let (k, b) =
                    if scheme == Scheme::Bm25 { (part.real("k"), part.real("b")) } else { (0.0, 0.0) };
                let terms = Terms::fit(scheme, k, b, &documents);
                let x = terms.apply(&documents);
                ensure!(x.columns > 0, "the training rows have no word of two letters or more");
                return Ok((Self::Terms(terms), x));
            }
            Source::Words(_) => Embedder::Words(word_vectors(part, training)?),
            Source::Encoder => Embedder::Encoder(part.text("model")),
        };
        let vectors = embedder.embed(training.rows, training.store)?;
        let standardiser = Standardiser::fit(&vectors);
        let x = standardiser.apply(&vectors);
        Ok((Self::Dense(embedder, standardiser), x))
    }

    pub fn apply(&self, rows: &[Example], store: &Store) -> Result<Matrix> {
        Ok(match self {
            Self::Terms(terms) => terms.apply(&documents(rows)),
            Self::Dense(embedder, standardiser) => standardiser.apply(&embedder.embed(rows, store)?),
        })
    }
}

pub fn documents(rows: &[Example]) -> Vec<Vec<String>> {
    rows.iter().map(Example::words).collect()
}

/// The vectors in the file that the part names, or else vectors learned from the training rows.
pub fn word_vectors(part: &Part, training: Training) -> Result<Arc<WordVectors>> {
    match part.text("vectors").as_str() {
        "" => WordVectors::train(part, &documents(training.rows), training.seed).map(Arc::new),
        path => training.store.word_vectors(path),
    }
}

impl Embedder {
    fn embed(&self, rows: &[Example], store: &Store) -> Result<Vec<Vec<f32>>> {
        match self {
            Self::Words(vectors) => Ok(rows.iter().map(|row| vectors.mean(&row.words())).collect()),
            Self::Encoder(model) => transformer::frozen(model, rows, store),
        }
    }
}

/// Each column's mean and standard deviation over the training rows.
#[derive(Serialize, Deserialize)]
pub struct Standardiser(Vec<(f32, f32)>);

impl Standardiser {
    pub fn fit(rows: &[Vec<f32>]) -> Self {
        let count = rows.len() as f32;
        let moments = (0..rows.first().map_or(0, Vec::len)).map(|column| {
            let mean = rows.iter().map(|row| row[column]).sum::<f32>() / count;
            let variance = rows.iter().map(|row| (row[column] - mean).powi(2)).sum::<f32>() / count;
            (mean, if variance > 1e-12 { variance.sqrt() } else { 1.0 })
        });
        Self(moments.collect())
    }

    /// Gives each column a mean of 0 and a standard deviation of `deviation`.
    pub fn dense(&self, rows: &[Vec<f32>], deviation: f32) -> Vec<Vec<f32>> {
        let scale = |(value, (mean, old)): (&f32, &(f32, f32))| (value - mean) / old * deviation;
        rows.iter().map(|row| row.iter().zip(&self.0).map(scale).collect()).collect()
    }

    fn apply(&self, rows: &[Vec<f32>]) -> Matrix {
        Matrix::dense(self.0.len(), self.dense(rows, 1.0))
    }
}
