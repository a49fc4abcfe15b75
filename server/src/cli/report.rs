use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::job::{Analysed, Job, Paths, Purpose};
use super::review::{self, Demands};
use super::{Outcome, say, version};
use crate::files::{self, write_atomically};
use crate::plural::counted;
use crate::project::Origin;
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
        let job = Job::read(&self.paths.paths, Purpose::Reading);
        ensure!(job.outcome == Outcome::Clean || !job.files.is_empty(), "{target} was not written");
        let analysed = job.classify();
        let reviews = review::run(&job, &analysed, Demands::default())?;
        let mut findings = reviews.located().into_iter().peekable();
        let origins: Vec<_> = analysed.iter().map(Analysed::origin).collect::<Result<_>>()?;
        let root = common_root(files::absolute(&self.paths.paths[0])?, &origins);
        let root_name = root.file_name().map_or("Requirements".into(), |name| name.to_string_lossy());
        let documents = analysed.iter().zip(&origins).map(|(document, origin)| Reviewed {
            name: name_within(&root, origin),
            items: &document.items,
            findings: std::iter::from_fn(|| findings.next_if(|next| std::ptr::eq(next.document, document)))
                .map(|located| located.finding)
                .collect(),
            lines: document.lines(),
            settings: &document.file.settings,
        });
        let is_learned = job.files.iter().any(|file| file.settings.classifier.is_learned());
        let learned = if is_learned { ", fitted to the team's own examples" } else { "" };
        let report = report::Report {
            title: self.title.unwrap_or(root_name.into_owned()),
            documents: documents.filter(|document| !document.items.is_empty()).collect(),
            incomplete: job.outcome == Outcome::Failed,
            maker: format!("reqlens {}{learned}", version()),
        };
        write_atomically(&self.output, |out| Ok(report.write_html(out)?))
            .with_context(|| format!("cannot write {target}"))?;
        job.explain_silence(&analysed);
        let count = analysed.iter().map(|document| document.items.len()).sum();
        say(&format!("{target}: {}", counted(count, "requirement")));
        Ok(job.outcome)
    }
}

/// The innermost file or folder that holds everything.
fn common_root(mut root: PathBuf, origins: &[Origin]) -> PathBuf {
    for origin in origins {
        while !origin.path.starts_with(&root) && root.pop() {}
    }
    root
}

/// The page is passed around, and its readers have no use for the folders above the specification.
fn name_within(root: &Path, origin: &Origin) -> String {
    origin.name_from(if origin.path == root { origin.folder() } else { root })
}
