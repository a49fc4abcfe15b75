//! The output formats of `check`.

mod full;
mod github;
mod sarif;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::job::Analysed;
use super::{print, printable, write_json_array};
use crate::document::Span;
use crate::positions::Positions;
use crate::review::{Finding, Related, Severity};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// Each finding with the text that it is about
    #[default]
    Full,
    /// One line for each finding
    Concise,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub struct Located<'a> {
    pub document: &'a Analysed<'a>,
    pub finding: &'a Finding,
}

/// From 1, in characters. The end is just past the last one.
#[derive(Serialize)]
struct Region {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<&'a str>,
    #[serde(flatten)]
    region: Region,
    id: Option<&'a str>,
    rule: &'a str,
    severity: Severity,
    message: &'a str,
}

impl Format {
    pub fn print(self, findings: &[Located]) -> Result<()> {
        print(|out| match self {
            Self::Full => full::write(out, findings),
            Self::Concise => findings.iter().try_for_each(|located| writeln!(out, "{}", located.concise())),
            Self::Json => write_json_array(out, findings.iter().map(Located::json)),
            Self::Sarif => sarif::write(out, findings),
            Self::Github => findings.iter().try_for_each(|located| github::write(out, located)),
        })
    }
}

impl Region {
    fn of(lines: &dyn Positions, span: &Span) -> Self {
        let [(line, column), (end_line, end_column)] =
            [span.start, span.end].map(|offset| lines.shown(offset));
        Self { line, column, end_line, end_column }
    }
}

impl Located<'_> {
    fn id(&self) -> Option<&str> {
        self.document.items[self.finding.item].id()
    }

    /// Away from the document, a reader finds a requirement by its id.
    fn message_with_id(&self) -> String {
        let message = &*self.finding.message;
        self.id()
            .filter(|id| !message.contains(id))
            .map_or_else(|| message.to_owned(), |id| format!("{id}: {message}"))
    }

    /// For formats whose places are plain files, and so cannot name a document inside an archive.
    fn message_with_entry(&self) -> String {
        let entry = self.document.part.entry.as_ref().map(|entry| format!("{entry}: "));
        entry.unwrap_or_default() + &self.message_with_id()
    }

    fn region(&self, span: &Span) -> Region {
        Region::of(self.document.lines(), span)
    }

    /// The file of a finding's other place, named as this one was, and the region in it.
    fn other_place(&self, related: &Related) -> (String, Region) {
        let name = &self.document.file.name;
        let Some(other) = &related.document else { return (name.clone(), self.region(&related.span)) };
        let here = std::env::current_dir().ok().filter(|_| Path::new(name).is_relative());
        (other.origin.seen_from(&here.unwrap_or_default()), Region::of(&*other.lines, &related.span))
    }

    fn concise(&self) -> String {
        let Finding { rule, severity, span, .. } = &self.finding;
        let Region { line, column, .. } = self.region(span);
        printable(&format!(
            "{}:{line}:{column}: {}[{}] {}",
            self.document.name(),
            severity.name(),
            rule.name,
            self.message_with_id()
        ))
    }

    fn json(&self) -> JsonFinding<'_> {
        JsonFinding {
            file: &self.document.file.name,
            entry: self.document.part.entry.as_deref(),
            region: self.region(&self.finding.span),
            id: self.id(),
            rule: self.finding.rule.name,
            severity: self.finding.severity,
            message: &self.finding.message,
        }
    }
}
