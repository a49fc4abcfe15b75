use anyhow::Result;

use super::findings::{Format, Located};
use super::job::{Job, Paths, Purpose};
use super::review::{self, Demands};
use super::{Outcome, baseline, say};
use crate::plural::counted;
use crate::review::Severity;

/// Lints the requirements; exits with 1 on a warning or an error
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    paths: Paths,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    demands: Demands,
    /// Accept the present findings in reqlens-baseline.json, so that only new ones are reported
    #[arg(long)]
    write_baseline: bool,
}

impl Check {
    pub fn run(self) -> Result<Outcome> {
        let job = Job::read(&self.paths.paths, Purpose::Reading);
        let analysed = job.classify();
        let demands =
            Demands { no_baseline: self.demands.no_baseline || self.write_baseline, ..self.demands };
        let reviews = review::run(&job, &analysed, demands)?;
        let findings = reviews.located();
        if self.write_baseline {
            baseline::write(&analysed, &findings)?;
            return Ok(job.outcome);
        }
        self.format.print(&findings)?;
        if !findings.is_empty() && matches!(self.format, Format::Full) {
            say(&summary(&findings));
        }
        let failing = findings.iter().any(|located| located.finding.severity >= Severity::Warning);
        Ok(job.outcome.max(if failing { Outcome::Findings } else { Outcome::Clean }))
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
