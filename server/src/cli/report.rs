use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::job::{Analysed, Job, Paths};
use super::review::{self, Demands};
use super::{Outcome, counted, say, version};
use crate::files::{self, write_atomically};
use crate::report::{self, Reviewed};

/// Writes one self-contained HTML page: charts, a map of the qualities, findings and a table
#[derive(clap::Args)]
pub struct Report {
    #[command(flatten)]
    paths: Paths,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// The page's heading [default: the name of the file or folder]
    #[arg(long)]
    title: Option<String>,
}

impl Report {
    pub fn run(self) -> Result<Outcome> {
        let target = self.output.display();
        files::ensure_no_input(&self.output)?;
        let job = Job::read(&self.paths.paths);
        ensure!(job.outcome == Outcome::Clean || !job.files.is_empty(), "{target} was not written");
        let analysed = job.classify();
        let findings = review::findings(&job, &analysed, Demands::default())?;
        let mut findings = findings.iter().peekable();
        let documents = analysed.iter().map(|document| Reviewed {
            name: document.name(),
            items: &document.items,
            findings: std::iter::from_fn(|| findings.next_if(|next| std::ptr::eq(next.document, document)))
                .map(|located| &located.finding)
                .collect(),
            lines: document.lines(),
            settings: &document.file.settings,
        });
        let report = report::Report {
            title: self.title(&analysed)?,
            documents: documents.filter(|document| !document.items.is_empty()).collect(),
            incomplete: job.outcome == Outcome::Failed,
            maker: format!("reqlens {}", version()),
        };
        write_atomically(&self.output, report.html()?.as_bytes())
            .with_context(|| format!("cannot write {target}"))?;
        job.explain_silence(&analysed);
        let count = analysed.iter().map(|document| document.items.len()).sum();
        say(&format!("{target}: {}", counted(count, "requirement")));
        Ok(job.outcome)
    }

    /// Unless one is given, the name of the innermost file or folder that holds everything.
    fn title(&self, analysed: &[Analysed]) -> Result<String> {
        if let Some(title) = &self.title {
            return Ok(title.clone());
        }
        let mut common = files::absolute(&self.paths.paths[0])?;
        for document in analysed {
            let path = files::absolute(&document.file.source.path)?;
            while !path.starts_with(&common) && common.pop() {}
        }
        Ok(common.file_name().map_or("Requirements".into(), |name| name.to_string_lossy().into_owned()))
    }
}
