//! How rows are split into those to learn from and those to score.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::Value;

use crate::data::Row;
use crate::papers::sampling::{hold_out, pick, stratified_order};
use crate::papers::task::Dataset;
use crate::shipped::near_copies::NearCopies;

#[derive(Clone, Default, Serialize)]
pub struct Split {
    pub train: Vec<usize>,
    pub validation: Vec<usize>,
    pub test: Vec<usize>,
}

impl Split {
    /// Keeps near-copies of the test rows out of all that a model learns from.
    pub fn remove_copies(&mut self, rows: &[Row]) {
        let copies = NearCopies::of(&Vec::from_iter(self.test.iter().map(|&row| rows[row].text.as_str())));
        for side in [&mut self.train, &mut self.validation] {
            side.retain(|&row| !copies.include(&rows[row].text));
        }
    }
}

#[derive(Clone)]
pub enum Protocol {
    /// Stratified by set of labels.
    KFold(usize),
    /// Stratified shares of all rows, drawn afresh for each repeat.
    HoldOut { test: f64, validation: f64, repeats: u64 },
    /// A field that says `train` or `test`, or lists that for each fold. It may lie within `folds`.
    Given(String),
    /// Whole projects, in at most `folds` folds. A `validation` share comes out of the training rows.
    ByProject { folds: usize, validation: f64 },
}

impl Protocol {
    pub fn splits(&self, data: &Dataset, seed: u64) -> Result<Vec<Split>> {
        let with_validation = |Split { train, test, .. }, share, seed| {
            let (kept, held) =
                hold_out(&Vec::from_iter(train.iter().map(|&row| &data.labels[row])), share, seed);
            Split { train: pick(&train, &kept), validation: pick(&train, &held), test }
        };
        let splits: Vec<Split> = match *self {
            Self::KFold(folds) => {
                ensure!(
                    (2..=data.rows.len()).contains(&folds),
                    "{} rows cannot make {folds} folds",
                    data.rows.len()
                );
                let dealt = stratified_order(&data.labels, seed).into_iter().zip((0..folds).cycle());
                each_left_out(&dealt.collect(), folds)
            }
            Self::HoldOut { test: share, validation, repeats } => {
                ensure!(share + validation < 1.0, "the test and validation shares leave no rows to train on");
                let split = |seed| {
                    let (train, test) = hold_out(&data.labels, share, seed);
                    with_validation(
                        Split { train, test, ..Split::default() },
                        validation / (1.0 - share),
                        seed,
                    )
                };
                (0..repeats).map(|repeat| split(seed.wrapping_add(repeat))).collect()
            }
            Self::Given(ref field) => given(&data.rows, field)?,
            Self::ByProject { folds, validation } => by_project(&data.rows, folds)?
                .into_iter()
                .map(|it| with_validation(it, validation, seed))
                .collect(),
        };
        let is_whole = |split: &Split| !split.train.is_empty() && !split.test.is_empty();
        ensure!(
            !splits.is_empty() && splits.iter().all(is_whole),
            "a fold has no rows to train on, or none to score"
        );
        Ok(splits)
    }
}

fn each_left_out(fold_of_row: &BTreeMap<usize, usize>, folds: usize) -> Vec<Split> {
    let split = |fold| {
        let (test, train) = fold_of_row.keys().partition(|row| fold_of_row[row] == fold);
        Split { train, test, ..Split::default() }
    };
    (0..folds).map(split).collect()
}

/// A row with no project could belong to any, so it is neither learned from nor scored.
fn by_project(rows: &[Row], folds: usize) -> Result<Vec<Split>> {
    let mut projects = BTreeMap::<&str, Vec<usize>>::new();
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| !row.project.is_empty()) {
        projects.entry(&row.project).or_default().push(at);
    }
    ensure!(projects.len() > 1, "leaving projects out needs rows of at least two, named in `project`");
    let mut projects = Vec::from_iter(projects.into_values());
    projects.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
    let (mut sizes, mut fold_of_row) = (vec![0; folds.min(projects.len())], BTreeMap::new());
    for rows in projects {
        let smallest = (0..sizes.len()).min_by_key(|&fold| sizes[fold]).context("there are no folds")?;
        sizes[smallest] += rows.len();
        fold_of_row.extend(rows.into_iter().map(|row| (row, smallest)));
    }
    Ok(each_left_out(&fold_of_row, sizes.len()))
}

fn given(rows: &[Row], field: &str) -> Result<Vec<Split>> {
    let mut splits = Vec::<Split>::new();
    for (at, row) in rows.iter().enumerate() {
        let sides = match row.fields.get("folds").and_then(|folds| folds.get(field)).or(row.fields.get(field))
        {
            Some(Value::Array(sides)) => sides.as_slice(),
            Some(side) => std::slice::from_ref(side),
            None => continue,
        };
        splits.resize(splits.len().max(sides.len()), Split::default());
        for (split, side) in splits.iter_mut().zip(sides) {
            match side.as_str().map(str::to_lowercase).as_deref() {
                Some("train") => split.train.push(at),
                Some("validation") => split.validation.push(at),
                Some("test") => split.test.push(at),
                Some("") => {}
                _ => bail!("row {}: `{field}` is {side}, not train, validation or test", at + 1),
            }
        }
    }
    ensure!(
        !splits.is_empty(),
        "no row has a field `{field}`, on its own or within `folds`; name one with --field"
    );
    Ok(splits)
}
