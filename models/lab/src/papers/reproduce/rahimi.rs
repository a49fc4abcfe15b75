//! Rahimi et al. 2021: votes of four networks, on a 35/35/30 split.

use anyhow::Result;

use super::sources::{Sources, promise_kind, relabelled};
use super::table::{Entry, Report, SEED, Table, entry};
use crate::data::Row;
use crate::papers::evaluation::Protocol;
use crate::papers::evaluation::measures::{ACCURACY, MACRO_F1, Measure};
use crate::papers::sampling::{hold_out, oversampled};
use crate::papers::task::Dataset;

const SPLIT: (&str, Protocol) = ("35/35/30", Protocol::HoldOut { test: 0.3, validation: 0.35, repeats: 1 });
const MEASURES: &[Measure] = &[ACCURACY, MACRO_F1];
const WINNER: &str = "oversample+class-vote";
/// About as many rows as the paper had.
const SAMPLED_ROWS: f64 = 900.0;

/// The four networks and the three votes, with the accuracy that the paper gives for each.
fn all_seven(published: [f64; 7]) -> Vec<Entry> {
    let names = ["bilstm", "lstm", "cnn", "gru", "mean", "accuracy-vote", "class-vote"];
    let entries = names.into_iter().zip(published).map(|(name, figure)| {
        let pipeline = format!("oversample+{name}");
        let entry = entry(&pipeline).published(figure);
        if pipeline == WINNER { entry.main() } else { entry }
    });
    entries.collect()
}

pub fn run(sources: &Sources, report: &mut Report) -> Result<()> {
    // Half of what is not scored is for validation, as in the paper's split.
    let by_project = Some(Protocol::ByProject { folds: 3, validation: 0.5 });
    let (promise, recipe) = (sources.rows("promise")?, entry("reqlens").main());
    let kinds = relabelled(&promise, promise_kind)?;
    let table =
        Table { by_project: by_project.clone(), ..Table::new("Functional or not", &kinds, MEASURES, SPLIT) };
    let entries = all_seven([0.95, 0.9322, 0.9322, 0.9237, 0.944, 0.949, 0.957]);
    report.add(
        table,
        entries.into_iter().chain([entry("oversample+cnn(epochs=30,rate=0.001,batch=50)"), recipe.clone()]),
    )?;

    let qualities =
        relabelled(&promise, |row| row.labels.first().map(String::as_str).filter(|&label| label != "F"))?;
    let table = Table {
        by_project,
        confusion: true,
        ..Table::new("Eleven non-functional classes", &qualities, MEASURES, SPLIT)
    };
    report.add(table, [entry(WINNER).published(0.865).main(), recipe.clone()])?;

    let twelve = Dataset::new(promise)?;
    let table = Table::new("All twelve classes of PROMISE", &twelve, MEASURES, SPLIT);
    report.add(table, [entry(WINNER), entry(&format!("two-phase+{WINNER}")), entry("reqlens")])?;

    let labelled = sample(sources.rows("model-labelled")?)?;
    let subtypes = relabelled(&labelled, |row| row.field("subtype"))?;
    report.add(
        Table::new("Six functional subtypes", &subtypes, MEASURES, SPLIT),
        [entry(WINNER).published(0.98)],
    )?;
    let seventeen = relabelled(&labelled, class_of_seventeen)?;
    let table = Table::new("Seventeen classes", &seventeen, MEASURES, SPLIT);
    report.add(
        table,
        [entry(WINNER).published(0.9256), entry(&format!("two-phase+{WINNER}")).published(0.934)],
    )?;

    for (title, data, published) in [("eleven classes", &qualities, 0.865), ("six subtypes", &subtypes, 0.98)]
    {
        let (title, leaky) = (format!("Oversampled before the split, {title}"), oversampled_whole(data)?);
        let table = Table::new(&title, &leaky, MEASURES, ("35/35/30, with copies on both sides", SPLIT.1));
        report.add(Table { keep_copies: true, ..table }, [entry("class-vote").published(published)])?;
    }
    Ok(())
}

fn sample(mut rows: Vec<Row>) -> Result<Vec<Row>> {
    rows.retain(|row| row.lang == "en" && class_of_seventeen(row).is_some());
    let classes = Vec::from_iter(rows.iter().map(class_of_seventeen));
    let (_, drawn) = hold_out(&classes, SAMPLED_ROWS / rows.len() as f64, SEED);
    Ok(drawn.into_iter().map(|row| rows[row].clone()).collect())
}

/// A subtype, or the main category as one of PROMISE's eleven.
fn class_of_seventeen(row: &Row) -> Option<&str> {
    row.field("subtype").or_else(|| match row.list("categories").next()? {
        "access-control" | "audit" | "privacy" => Some("security"),
        "reliability" | "recoverability" => Some("fault-tolerance"),
        "safety" => None,
        category => Some(category),
    })
}

/// The mistake that is being tested for: copies are made first, and then dealt to both sides.
fn oversampled_whole(data: &Dataset) -> Result<Dataset> {
    let rows = oversampled(&data.all(), SEED).into_iter().map(|example| Row {
        text: example.text.to_owned(),
        labels: data.task.named(example.labels).into_iter().map(str::to_owned).collect(),
        ..Row::default()
    });
    Dataset::new(rows.collect())
}
