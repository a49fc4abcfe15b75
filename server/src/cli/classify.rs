use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Outcome;
use super::job::{Job, Paths, Purpose};
use super::listing::{Format, Row};
use super::progress::Progress;
use crate::analysis::Classified;
use crate::document::{Piece, Requirement, Silence, Text};
use crate::files::{at_most_rows, read_text, text_of};
use crate::positions::Positions;
use crate::settings::SettingsStore;

const MOST_LINES: usize = 1_000_000;

/// Lists the requirements with their classes
#[derive(clap::Args)]
pub struct Classify {
    #[command(flatten)]
    paths: Paths,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Take each non-blank line of FILE, or of standard input for `-`, as one requirement
    #[arg(long, value_name = "FILE", conflicts_with = "paths")]
    lines: Option<PathBuf>,
}

impl Classify {
    pub fn run(self) -> Result<Outcome> {
        if let Some(path) = &self.lines {
            return self.classify_lines(path);
        }
        let job = Job::read(&self.paths.paths, Purpose::Reading);
        let analysed = job.classify();
        self.format.print(analysed.iter().flat_map(|document| {
            document.items.iter().map(|item| {
                let span = &item.requirement.span;
                let lines = [span.start, span.end].map(|offset| document.lines().shown(offset).0);
                Row { file: &document.file.name, entry: document.part.entry.as_deref(), lines, item }
            })
        }))?;
        job.explain_silence(&analysed);
        Ok(job.outcome)
    }

    fn classify_lines(&self, path: &Path) -> Result<Outcome> {
        let file = path.to_string_lossy();
        let text = if file == "-" { text_of(std::io::stdin()) } else { read_text(path) }
            .with_context(|| file.to_string())?;
        let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim).zip(1..);
        let lines = at_most_rows(MOST_LINES, lines.filter(|(line, _)| !line.is_empty()))
            .with_context(|| file.to_string())?;
        let (texts, numbers): (Vec<&str>, Vec<usize>) = lines.into_iter().unzip();

        // Standard input counts as a file in the current folder.
        let settings = SettingsStore::default().for_file(path)?;
        let requirements: Vec<Requirement> = texts.iter().copied().map(bare_requirement).collect();
        let items: Vec<_> = Progress::new(texts.len())
            .in_steps(&texts, |step| settings.classifier.predict(step))
            .zip(&requirements)
            .map(|(prediction, requirement)| Classified { requirement, prediction: Arc::new(prediction) })
            .collect();
        self.format.print(items.iter().zip(numbers).map(|(item, line)| Row {
            file: &file,
            entry: None,
            lines: [line; 2],
            item,
        }))?;
        Ok(Outcome::Clean)
    }
}

fn bare_requirement(line: &str) -> Requirement {
    Requirement {
        text: Text { plain: line.into(), pieces: [Piece { plain: 0, source: 0 }].into(), origin: 0 },
        span: 0..line.len(),
        anchor: line.len(),
        id: None,
        section: None,
        declared: None,
        tag: None,
        unknown_tag: None,
        certain: true,
        silence: Silence::Nothing,
        in_prose: false,
    }
}
