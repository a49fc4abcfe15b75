//! Saleem et al. 2024: sets of labels, under 10-fold cross-validation.

use anyhow::Result;

use super::sources::Sources;
use super::table::{Report, SEED, Table, entry};
use crate::papers::evaluation::measures::{ACCURACY, EXAMPLE_F1, MACRO_F1, MICRO_F1, Measure};
use crate::papers::evaluation::{Protocol, Trial};
use crate::papers::task::Dataset;
use crate::papers::tune::tune;

const WINNER: &str = "bm25+lp+lr";
const TEN_FOLD: (&str, Protocol) = ("10-fold", Protocol::KFold(10));
const MEASURES: &[Measure] = &[MACRO_F1, MICRO_F1, ACCURACY];

const CLASSICAL: [&str; 17] = [
    "tfidf+lp+lr",
    "bm25+br+lr",
    "bm25+cc+lr",
    "tfidf+br+svm",
    "bm25+lp+svm",
    "bm25+lp+nb",
    "bm25+lp+dt",
    "bm25+lp+rf",
    "bm25+lp+et",
    "bm25+br+adaboost",
    "bm25+br+gb",
    "bm25+br+xgboost",
    "bm25+mlknn",
    "bm25+brknn-a",
    "bm25+brknn-b",
    "bm25+mlaram",
    "bm25+mltsvm",
];
const NETWORKS: [&str; 9] = [
    "textcnn",
    "dpcnn",
    "vdcnn",
    "textrnn",
    "drnn",
    "textrcnn",
    "attentive-conv",
    "fasttext-net",
    "region-embedding",
];

pub fn run(sources: &Sources, report: &mut Report) -> Result<()> {
    let with_projects = |name| Dataset::new(sources.with_projects(name, "nfrlocator")?);
    let (winner, recipe) = (entry(WINNER).main(), entry("reqlens").main());
    let promise = with_projects("mlr-promise")?;
    let table = Table::new("PROMISE", &promise, MEASURES, TEN_FOLD).with_projects(15);
    report.add(Table { confusion: true, ..table }, [winner.clone().published(0.57), recipe.clone()])?;
    let multi = with_projects("mlr-ehr-multi")?;
    let table = Table::new("EHR, 15 labels", &multi, MEASURES, TEN_FOLD).with_projects(5);
    report.add(table, [winner.clone().published(0.645), recipe.clone()])?;
    for (title, data, published) in [("PROMISE", &promise, 0.57), ("EHR, 15 labels", &multi, 0.645)] {
        let title = format!("{title}, as the paper ran it");
        let table = Table::new(&title, data, MEASURES, ("10-fold, with copies on both sides", TEN_FOLD.1));
        report.add(Table { keep_copies: true, ..table }, [entry(WINNER).published(published)])?;
    }
    let binary = with_projects("mlr-ehr-binary")?;
    let table = Table::new("EHR, two labels", &binary, MEASURES, TEN_FOLD).with_projects(5);
    report.add(table, [winner.clone(), recipe.clone()])?;
    let reviews = reviews(sources)?;
    let table = Table::new("App reviews", &reviews, &[EXAMPLE_F1, MICRO_F1, MACRO_F1], TEN_FOLD);
    report.add(table, [winner.published(0.754), recipe])?;

    let mut others = Vec::from(CLASSICAL.map(entry));
    let mut networks = Vec::from(NETWORKS.map(entry));
    if ["word2vec+lp+lr", "fasttext+lp+lr", "fasttext+textrcnn"].iter().any(|it| report.wants(it)) {
        let [word2vec, fasttext] = [sources.vectors("word2vec")?, sources.vectors("fasttext")?];
        others.push(entry("word2vec+lp+lr").using("word2vec", &word2vec));
        others.push(entry("fasttext+lp+lr").using("fasttext", &fasttext));
        networks.push(entry("fasttext+textrcnn").using("fasttext", &fasttext));
    }
    report.add(Table::new("The other parts, on PROMISE", &promise, MEASURES, TEN_FOLD), others)?;
    let table = Table::new(
        "Networks, on PROMISE",
        &promise,
        &[MICRO_F1, MACRO_F1],
        ("2 of the 10 folds", TEN_FOLD.1),
    );
    report.add(Table { most_folds: 2, ..table }, networks.into_iter().chain([entry(WINNER)]))?;
    swarm(&promise, sources, report)
}

/// The paper's 6,000 reviews, in which one with no label is "miscellaneous".
fn reviews(sources: &Sources) -> Result<Dataset> {
    let mut rows = sources.rows("app-reviews")?;
    rows.retain(|row| row.field("part") == Some("first-6000"));
    rows.iter_mut().filter(|row| row.labels.is_empty()).for_each(|row| row.labels.push("Mis".to_owned()));
    Dataset::new(rows)
}

/// Tunes on 70% of the rows, and scores on the rest.
fn swarm(data: &Dataset, sources: &Sources, report: &mut Report) -> Result<()> {
    if !report.wants(WINNER) {
        return Ok(());
    }
    let protocol = Protocol::HoldOut { test: 0.3, validation: 0.0, repeats: 1 };
    let outer = Trial::new(data, &protocol, false, SEED, sources.store)?;
    let rows = outer.splits[0].train.iter().map(|&row| data.rows[row].clone()).collect();
    let training = Dataset::new(rows)?;
    let tuned = tune(
        &WINNER.parse()?,
        &Trial::new(&training, &Protocol::KFold(3), false, SEED, sources.store)?,
        8,
        5,
    )?;
    let table = Table::new("Particle swarm, on PROMISE", data, MEASURES, ("the 30% not tuned on", protocol));
    report.add(table, [entry(WINNER), entry(&tuned.pipeline)])
}
