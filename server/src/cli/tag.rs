use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::diff;
use super::job::{Analysed, Job, Paths, Purpose};
use super::sheet::Decisions;
use super::{Outcome, say};
use crate::analysis::suggestions;
use crate::document::Retag;
use crate::plural::counted;

/// Writes or refreshes suggested tags; only --from touches a confirmed one
#[derive(clap::Args)]
pub struct Tag {
    #[command(flatten)]
    paths: Paths,
    /// Print the changes, and write nothing
    #[arg(long)]
    diff: bool,
    /// Write the tagged copy of one file here
    #[arg(short, long, value_name = "FILE", conflicts_with = "diff")]
    output: Option<PathBuf>,
    /// Remove the suggested tags
    #[arg(long)]
    remove: bool,
    /// Write confirmed tags from a reviewed sheet of `classify --format csv`
    #[arg(long, value_name = "FILE.csv", conflicts_with = "remove")]
    from: Option<PathBuf>,
    /// Say nothing but errors
    #[arg(short, long)]
    quiet: bool,
}

impl Tag {
    pub fn run(self) -> Result<Outcome> {
        let is_one_file = matches!(&self.paths.paths[..], [path] if !path.is_dir());
        ensure!(
            self.output.is_none() || is_one_file,
            "--output takes the copy of one file: name exactly one"
        );
        let job = Job::read(&self.paths.paths, Purpose::Editing);
        let analysed = if self.remove || self.from.is_some() { job.unclassified() } else { job.classify() };
        let mut outcome = job.outcome;
        let changes = match &self.from {
            Some(sheet) => {
                let Decisions { changes, faults } =
                    Decisions::read(sheet, &analysed).with_context(|| sheet.display().to_string())?;
                for (line, fault) in faults {
                    say(&format!("error: {}: line {line}: {fault}", sheet.display()));
                    outcome = Outcome::Failed;
                }
                changes
            }
            None => analysed.iter().map(|document| self.changes(document)).collect(),
        };
        let mut changes = changes.into_iter();
        for documents in analysed.chunk_by(|a, b| std::ptr::eq(a.file, b.file)) {
            if let Err(error) = self.tag_file(documents, changes.by_ref().take(documents.len()).collect()) {
                say(&format!("error: {error:#}"));
                outcome = Outcome::Failed;
            }
        }
        if !self.quiet {
            job.explain_silence(&analysed);
        }
        Ok(outcome)
    }

    fn tag_file(&self, documents: &[Analysed], changes: Vec<Vec<Retag>>) -> Result<()> {
        let file = documents[0].file;
        let edits = documents.iter().zip(&changes).map(|(document, changes)| document.edits(changes));
        let edits: Vec<_> = edits.collect();
        if self.diff {
            let mut changed = documents.iter().zip(&edits).filter(|(_, edits)| !edits.is_empty());
            return changed
                .try_for_each(|(document, edits)| diff::show(&document.name(), &document.part.text, edits));
        }
        if self.output.is_none() && edits.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let target = self.output.as_ref().unwrap_or(&file.source.path);
        file.source.write(target, &edits).with_context(|| format!("cannot write {}", target.display()))?;
        if !self.quiet {
            let count = counted(changes.iter().map(Vec::len).sum(), "tag");
            say(&format!(
                "{}: {count} {}",
                target.display(),
                if self.remove { "removed" } else { "written" }
            ));
        }
        Ok(())
    }

    fn changes<'a>(&self, document: &Analysed<'a>) -> Vec<Retag<'a>> {
        if !self.remove {
            let mut changes = suggestions(&document.items);
            changes.retain(|change| document.is_changed_by(change));
            return changes;
        }
        let suggested = document
            .requirements()
            .iter()
            .filter(|requirement| requirement.tag.as_ref().is_some_and(|tag| !tag.confirmed));
        suggested.map(|requirement| Retag { requirement, class: None, confirmed: false }).collect()
    }
}
