//! Each paper's experiments, written out as Markdown with a chart.

mod chart;
mod cruciani;
mod rahimi;
mod saleem;
mod sources;
mod table;
mod yucalar;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::store::Store;
use sources::Sources;
use table::Report;

#[derive(Clone, Copy, ValueEnum)]
enum Paper {
    Saleem,
    Rahimi,
    Yucalar,
    Cruciani,
}

#[derive(Args)]
pub struct Reproduce {
    #[arg(required = true)]
    papers: Vec<Paper>,
    /// The folder of the data sets.
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Keeps finished work, so that a run resumes, and runs again only what has changed.
    #[arg(long, value_name = "DIR", default_value = "target/lab-cache")]
    cache: PathBuf,
    /// Runs only these pipelines, such as `reqlens`.
    #[arg(long, value_name = "PIPELINE")]
    only: Vec<String>,
    /// Puts the results between this page's `<!-- PAPER -->` and `<!-- /PAPER -->`, and charts beside it.
    #[arg(long, value_name = "PAGE.md", conflicts_with = "only")]
    write: Option<PathBuf>,
}

impl Reproduce {
    pub fn run(&self) -> Result<String> {
        let store = Store::new(Some(self.cache.clone()))?;
        let sources = Sources { folder: &self.data, cache: &self.cache, store: &store };
        let mut printed = String::new();
        for paper in &self.papers {
            let mut report = Report::new(&store, &self.only);
            let (name, run): (_, fn(&Sources, &mut Report) -> Result<()>) = match paper {
                Paper::Saleem => ("saleem", saleem::run),
                Paper::Rahimi => ("rahimi", rahimi::run),
                Paper::Yucalar => ("yucalar", yucalar::run),
                Paper::Cruciani => ("cruciani", cruciani::run),
            };
            run(&sources, &mut report)?;
            match &self.write {
                Some(page) => {
                    write(page, name, &report).with_context(|| format!("cannot update {}", page.display()))?
                }
                None => printed += &report.markdown,
            }
        }
        Ok(printed)
    }
}

fn write(page: &Path, name: &str, report: &Report) -> Result<()> {
    let (text, start, end) =
        (std::fs::read_to_string(page)?, format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let (before, rest) = text.split_once(&start).with_context(|| format!("it has no `{start}`"))?;
    let (_, after) = rest.split_once(&end).with_context(|| format!("it has no `{end}`"))?;
    let chart = format!("papers-{name}.svg");
    std::fs::write(page.with_file_name(&chart), chart::svg(&report.chart))?;
    let picture = format!("![The main results of the tables below, with their intervals]({chart})");
    Ok(std::fs::write(page, format!("{before}{start}\n\n{picture}\n\n{}{end}{after}", report.markdown))?)
}
