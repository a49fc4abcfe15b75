//! The `reqlens` recipe: one linear head over the shipped encoder's features and outputs, and over n-grams,
//! which carry the wording of a particular data set.

use anyhow::{Result, ensure};
use reqlens_runtime::Model;
use serde::{Deserialize, Serialize};

use super::classifier::linear::{Linear, each_output, label_loss, probabilities, yes_or_no_loss};
use super::matrix::Matrix;
use super::pipeline::Part;
use super::representation::{Scheme, Standardiser, Terms, documents};
use super::store::Store;
use super::task::{Example, Task, Training};
use super::words::letter_grams;

#[derive(Serialize, Deserialize)]
pub struct Recipe {
    inputs: Inputs,
    head: Linear,
    encoder: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct Inputs {
    standardiser: Standardiser,

    grams: [Terms; 2],
}

/// Tells one shipped model from another, even of the same name.
pub fn encoder_fingerprint() -> Vec<u32> {
    read(&["The till prints a receipt within 2 s."]).concat().into_iter().map(f32::to_bits).collect()
}

/// The shipped encoder's features for each row, followed by its logits.
pub fn readings(rows: &[Example], store: &Store) -> Result<Vec<Vec<f32>>> {
    store.sentence_vectors("", &Vec::from_iter(rows.iter().map(|row| row.text)), |texts| Ok(read(texts)))
}

fn read(texts: &[&str]) -> Vec<Vec<f32>> {
    let model = Model::embedded();
    model.map_features(texts, |features| [features, &model.logits(features).0].concat())
}

/// Each row's words with their pairs, and its runs of four letters.
fn grams(rows: &[Example]) -> [Vec<Vec<String>>; 2] {
    let documents = documents(rows);
    let phrases =
        |words: &Vec<String>| words.windows(1).chain(words.windows(2)).map(|run| run.join(" ")).collect();
    let letters = |words: &Vec<String>| words.iter().flat_map(|word| letter_grams(word, 4..=4)).collect();
    [documents.iter().map(phrases).collect(), documents.iter().map(letters).collect()]
}

impl Inputs {
    fn apply(&self, readings: &[Vec<f32>], [phrases, letters]: &[Vec<Vec<String>>; 2]) -> Matrix {
        let hidden = Model::embedded().header().hidden;
        let mut dense = self.standardiser.dense(readings, 1.0);
        for row in &mut dense {
            let (features, logits) = row.split_at_mut(hidden);
            for block in [features, logits] {
                // Each of the four blocks then has a length of about 1.
                let scale = (block.len() as f32).sqrt().recip();
                block.iter_mut().for_each(|value| *value *= scale);
            }
        }
        let dense = Matrix::dense(dense.first().map_or(0, Vec::len), dense);
        dense.beside(&self.grams[0].apply(phrases)).beside(&self.grams[1].apply(letters))
    }
}

impl Recipe {
    pub fn fit(part: &Part, Training { task, rows, store, .. }: Training) -> Result<Self> {
        let (readings, grams) = (readings(rows, store)?, grams(rows));
        let inputs = Inputs {
            standardiser: Standardiser::fit(&readings),

            grams: grams.each_ref().map(|documents| Terms::fit(Scheme::TfIdf, 0.0, 0.0, documents)),
        };
        let mut holders = vec![0.0_f32; task.names.len()];
        rows.iter().flat_map(|row| row.labels).for_each(|&label| holders[label] += 1.0);
        // Rare labels weigh more: against an even share for one label a row, or else against their absence.
        let all = rows.len() as f32;
        let against = |holders: f32| {
            if task.single { all / task.names.len() as f32 } else { (all - holders).max(holders) }
        };
        let weights =
            Vec::from_iter(holders.iter().map(|&it| (against(it) / it.max(1.0)).powf(part.real("balance"))));
        let head =
            Linear::fit(&inputs.apply(&readings, &grams), task.names.len(), part.real("c"), |row, logits| {
                let labels = rows[row].labels;
                if task.single {
                    let (loss, weight) = (label_loss(task, labels, logits), weights[labels[0]]);
                    logits.iter_mut().for_each(|slope| *slope *= weight);
                    return loss * weight;
                }
                each_output(logits, |label, logit| {
                    let yes = labels.contains(&label);
                    let (loss, weight) = (yes_or_no_loss(yes, logit), if yes { weights[label] } else { 1.0 });
                    *logit *= weight;
                    loss * weight
                })
            });
        Ok(Self { inputs, head, encoder: encoder_fingerprint() })
    }

    pub fn scores(&self, rows: &[Example], task: &Task, store: &Store) -> Result<Vec<Vec<f32>>> {
        ensure!(
            self.encoder == encoder_fingerprint(),
            "the model was trained on another shipped encoder; train it again"
        );
        let x = self.inputs.apply(&readings(rows, store)?, &grams(rows));
        Ok(x.rows().map(|row| probabilities(task, self.head.outputs(row))).collect())
    }
}
