//! Yucalar 2023: Turkish requirements, functional or not, on an 80/20 split.

use anyhow::Result;

use super::sources::{Sources, relabelled};
use super::table::{Report, Table, entry};
use crate::papers::evaluation::Protocol;
use crate::papers::evaluation::measures::{AUC, KAPPA, MCC, Measure, WEIGHTED_F1};
use crate::papers::task::Dataset;

const MEASURES: &[Measure] = &[WEIGHTED_F1, AUC, MCC, KAPPA];
const SPLIT: (&str, Protocol) = ("80/20", Protocol::HoldOut { test: 0.2, validation: 0.0, repeats: 1 });
/// Five 80/20 splits that score each row once.
const FIVE_SPLITS: (&str, Protocol) = ("5 × 80/20", Protocol::KFold(5));

const CLASSICAL: [(&str, f64); 14] = [
    ("counts+nb", 0.83),
    ("counts+lmt", 0.914),
    ("counts+rf", 0.909),
    ("counts+simple-logistic", 0.899),
    ("counts+jrip", 0.901),
    ("counts+smo", 0.913),
    ("counts+lr", 0.888),
    ("counts+bagging", 0.863),
    ("counts+j48", 0.826),
    ("counts+multiclass", 0.888),
    ("counts+cfs+mnb", 0.837),
    ("counts+cfs+smo", 0.834),
    ("counts+gain-ratio+mnb", 0.83),
    ("counts+gain-ratio+smo", 0.915),
];
const NETWORKS: [(&str, f64); 4] = [("lstm", 0.914), ("bilstm", 0.907), ("gru", 0.926), ("bigru", 0.915)];
const MULTILINGUAL: &str = "sbert(model=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2)";

pub fn run(sources: &Sources, report: &mut Report) -> Result<()> {
    let published = |(pipeline, figure)| entry(pipeline).published(figure);
    let winners = [("counts+mnb", 0.928), ("cnn", 0.937)].map(|it| published(it).main());
    let small = entry("multilingual MiniLM").using("multilingual MiniLM", MULTILINGUAL).published(0.954);

    let turkish = Dataset::new(sources.rows("turkish")?)?;
    let table =
        Table { confusion: true, ..Table::new("The AutoReq sentences", &turkish, MEASURES, FIVE_SPLITS) };
    report.add(table, winners.clone().into_iter().chain([small.main(), entry("reqlens").main()]))?;
    let large = [("distilbert(epochs=2)", 0.918), ("mbert+lr", 0.921), ("roberta+lr", 0.862)];
    report.add(
        Table::new("Larger encoders, on the AutoReq sentences", &turkish, MEASURES, SPLIT),
        large.map(published),
    )?;

    let mut rows = [sources.rows("model-written")?, sources.rows("model-labelled")?].concat();
    rows.retain(|row| row.lang == "tr");
    let corpus = relabelled(&rows, |row| row.field("kind").filter(|&kind| kind != "none"))?;
    let table = Table::new("The corpus's Turkish rows", &corpus, MEASURES, SPLIT).with_projects(3);
    report.add(table, winners.into_iter().chain(CLASSICAL.map(published)).chain(NETWORKS.map(published)))
}
