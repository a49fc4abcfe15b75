//! Cruciani et al. 2023: frozen encoders under a perceptron, on the published folds.

use anyhow::Result;

use super::sources::{Sources, promise_kind, relabelled};
use super::table::{Report, Table, entry};
use crate::data::Row;
use crate::papers::evaluation::Protocol;
use crate::papers::evaluation::measures::{MACRO_F1, Measure, WEIGHTED_F1};
use crate::papers::task::Dataset;

const MEASURES: &[Measure] = &[WEIGHTED_F1, MACRO_F1];
const ENCODERS: [&str; 5] = ["glove", "bert", "distilbert", "sbert", "use"];

pub fn run(sources: &Sources, report: &mut Report) -> Result<()> {
    let all = sources.with_projects("cruciani-folds", "promise")?;
    let in_task = |task: &str| {
        let has_folds = |row: &&Row| row.fields.get("folds").is_some_and(|folds| folds.get(task).is_some());
        Vec::from_iter(all.iter().filter(has_folds).cloned())
    };
    let (six, eleven) = (in_task("6-class"), in_task("11-class"));
    // The folds of the first task are not published, so it borrows those of the third.
    let kinds = relabelled(&eleven, promise_kind)?;
    let (six, eleven) = (Dataset::new(six)?, Dataset::new(eleven)?);
    let tasks = [
        ("Functional or not", &kinds, "11-class", "bert", [0.884, 0.9036, 0.9028, 0.8837, 0.8743]),
        ("Six classes", &six, "6-class", "bert", [0.7793, 0.8423, 0.8261, 0.7833, 0.7948]),
        ("Eleven classes", &eleven, "11-class", "distilbert", [0.6553, 0.7363, 0.7415, 0.666, 0.686]),
    ];
    for (title, data, folds, winner, published) in tasks {
        let is_last = title == tasks[2].0;
        let mut entries = Vec::new();
        for (encoder, figure) in ENCODERS.into_iter().zip(published) {
            let perceptron = entry(&format!("{encoder}+mlp")).published(figure);
            entries.push(if encoder == winner { perceptron.main() } else { perceptron });
        }
        if is_last {
            entries.push(entry("distilbert+mlp-large(patience=10)").published(0.7415));
            let nearest = ENCODERS.into_iter().zip([0.4851, 0.6798, 0.676, 0.6572, 0.6583]);
            entries
                .extend(nearest.map(|(encoder, figure)| entry(&format!("{encoder}+knn")).published(figure)));
        }
        if report.wants("glove+mlp") || report.wants("glove+knn") {
            let glove = sources.vectors("glove")?;
            entries = entries.into_iter().map(|entry| entry.using("glove", &glove)).collect();
        }
        entries.push(entry("reqlens").main());
        let table = Table::new(title, data, MEASURES, ("published folds", Protocol::Given(folds.to_owned())));
        report.add(Table { confusion: is_last, ..table.with_projects(5) }, entries)?;
    }
    Ok(())
}
