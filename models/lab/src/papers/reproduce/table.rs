//! Runs a table of pipelines under a paper's protocol and with projects left out.

use anyhow::Result;

use super::chart::Line;
use crate::metrics::Interval;
use crate::papers::evaluation::measures::Measure;
use crate::papers::evaluation::{Protocol, Summary, Trial, markdown_table};
use crate::papers::store::Store;
use crate::papers::task::Dataset;

pub const SEED: u64 = 0;

pub struct Table<'a> {
    pub title: &'a str,
    pub data: &'a Dataset,
    /// The first has intervals. The others are given under the paper's protocol only.
    pub measures: &'a [Measure],
    pub protocol: Protocol,
    pub protocol_name: &'a str,
    /// Only this many of the protocol's folds are run.
    pub most_folds: usize,
    pub keep_copies: bool,
    pub by_project: Option<Protocol>,
    /// Adds the confusion matrix of the last entry.
    pub confusion: bool,
}

impl<'a> Table<'a> {
    pub fn new(
        title: &'a str,
        data: &'a Dataset,
        measures: &'a [Measure],
        protocol: (&'a str, Protocol),
    ) -> Self {
        let (protocol_name, protocol) = protocol;
        Self {
            title,
            data,
            measures,
            protocol,
            protocol_name,
            most_folds: usize::MAX,
            keep_copies: false,
            by_project: None,
            confusion: false,
        }
    }

    pub fn with_projects(self, folds: usize) -> Self {
        Self { by_project: Some(Protocol::ByProject { folds, validation: 0.0 }), ..self }
    }

    fn header(&self, any_published: bool, unseen: Option<&Trial>) -> Vec<String> {
        let mut header = vec!["pipeline".to_owned()];
        header.extend(any_published.then(|| "published".to_owned()));
        header.push(self.protocol_name.to_owned());
        header.extend(self.measures[1..].iter().map(heading));
        header.extend(unseen.map(|trial| format!("projects left out, {} folds", trial.splits.len())));
        header
    }
}

fn heading(measure: &Measure) -> String {
    measure.name.replace("_f1", " F1")
}

#[derive(Clone)]
pub struct Entry {
    pipeline: String,
    shown: String,
    published: Option<f64>,
    /// It is charted, and also run with projects left out.
    main: bool,
}

pub fn entry(pipeline: &str) -> Entry {
    Entry { pipeline: pipeline.to_owned(), shown: pipeline.to_owned(), published: None, main: false }
}

impl Entry {
    pub fn published(self, figure: f64) -> Self {
        Self { published: Some(figure), ..self }
    }

    pub fn main(self) -> Self {
        Self { main: true, ..self }
    }

    /// Runs with `actual` in place of the part `name`.
    pub fn using(self, name: &str, actual: &str) -> Self {
        Self { pipeline: self.pipeline.replacen(name, actual, 1), ..self }
    }
}

pub struct Report<'a> {
    store: &'a Store,
    only: &'a [String],
    pub markdown: String,
    pub chart: Vec<Line>,
}

impl<'a> Report<'a> {
    pub fn new(store: &'a Store, only: &'a [String]) -> Self {
        Self { store, only, markdown: String::new(), chart: Vec::new() }
    }

    pub fn wants(&self, pipeline: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|wanted| wanted == pipeline)
    }

    pub fn add(&mut self, table: Table, entries: impl IntoIterator<Item = Entry>) -> Result<()> {
        let entries = Vec::from_iter(entries.into_iter().filter(|entry| self.wants(&entry.shown)));
        let Some(last) = entries.last() else { return Ok(()) };
        let mut own = Trial::new(table.data, &table.protocol, table.keep_copies, SEED, self.store)?;
        own.splits.truncate(table.most_folds);
        let unseen = table
            .by_project
            .as_ref()
            .map(|it| Trial::new(table.data, it, false, SEED, self.store))
            .transpose()?;
        let title = format!("{}: {}", table.title, heading(&table.measures[0]));
        if entries.iter().any(|entry| entry.main) {
            self.chart.push(Line::Heading(title.clone()));
        }
        let any_published = entries.iter().any(|entry| entry.published.is_some());
        let mut rows = Vec::new();
        for entry in &entries {
            let started = std::time::Instant::now();
            let pipeline = entry.pipeline.parse()?;
            let scored = own.show(&pipeline)?;
            let result = own.interval(&scored, table.measures[0]);
            let left_out = match &unseen {
                Some(trial) if entry.main => Some(trial.interval(&trial.show(&pipeline)?, table.measures[0])),
                _ => None,
            };
            let mut row = vec![format!("`{}`", entry.shown)];
            row.extend(
                any_published.then(|| entry.published.map(|figure| figure.to_string()).unwrap_or_default()),
            );
            row.push(result.to_string());
            row.extend(
                table.measures[1..]
                    .iter()
                    .map(|measure| format!("{:.3}", (measure.of)(&Vec::from_iter(&scored)))),
            );
            row.extend(unseen.as_ref().map(|_| left_out.map(|it| it.to_string()).unwrap_or_default()));
            eprintln!("{title}: {} ({:.0?})", row.join("  "), started.elapsed());
            rows.push(row);
            if entry.main {
                let published = entry.published.map(|value| Interval { value, low: value, high: value });
                self.chart.push(Line::Result(entry.shown.clone(), [Some(result), left_out, published]));
            }
        }
        let header = table.header(any_published, unseen.as_ref());
        self.markdown += &format!("### {title}\n\n{}\n", markdown_table(header, rows.into_iter()));
        if table.confusion {
            let (trial, protocol) =
                unseen.as_ref().map_or((&own, table.protocol_name), |it| (it, "projects left out"));
            let matrix = Summary::of(trial, &trial.show(&last.pipeline.parse()?)?).confusion_table();
            self.markdown += &format!("Confusion matrix of `{}`, {protocol}:\n\n{matrix}\n", last.shown);
        }
        Ok(())
    }
}
