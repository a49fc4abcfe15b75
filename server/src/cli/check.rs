use anyhow::Result;
use rayon::prelude::*;

use super::findings::{Format, Located};
use super::job::{Analysed, Job, Paths};
use super::{Outcome, counted, say};
use crate::review::{Review, Severity};

/// Lints the requirements; exits with 1 on a warning or an error
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    paths: Paths,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Report each requirement that has no tag
    #[arg(long)]
    require_tags: bool,
}

impl Check {
    pub fn run(self) -> Result<Outcome> {
        let job = Job::read(&self.paths.paths);
        let analysed = job.classify();
        let findings: Vec<Located> =
            analysed.par_iter().flat_map_iter(|document| self.review(document)).collect();
        self.format.print(&findings)?;
        if !findings.is_empty() && matches!(self.format, Format::Full) {
            say(&summary(&findings));
        }
        let failing = findings.iter().any(|located| located.finding.severity >= Severity::Warning);
        Ok(job.outcome.max(if failing { Outcome::Findings } else { Outcome::Clean }))
    }

    fn review<'a>(&self, document: &'a Analysed<'a>) -> Vec<Located<'a>> {
        let review = Review {
            items: &document.items,
            settings: &document.file.settings,
            require_tags: self.require_tags,
            line_of: &|offset| document.lines().shown(offset).0,
        };
        review.findings().into_iter().map(|finding| Located { document, finding }).collect()
    }
}

fn summary(findings: &[Located]) -> String {
    let counts = [Severity::Error, Severity::Warning, Severity::Info, Severity::Hint].into_iter().filter_map(
        |severity| {
            let count = findings.iter().filter(|located| located.finding.severity == severity).count();
            (count > 0).then(|| counted(count, severity.name()))
        },
    );
    counts.collect::<Vec<_>>().join(", ")
}
