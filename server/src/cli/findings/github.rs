//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::{Located, Region};
use crate::review::Severity;

pub fn write(out: &mut dyn Write, located: &Located) -> io::Result<()> {
    let command = match located.finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    let Region { line, column, end_line, end_column } = located.region(&located.finding.span);
    let (file, title) = (
        property(&located.document.file.name),
        property(&format!("reqlens ({})", located.finding.rule.name)),
    );
    write!(out, "::{command} file={file},line={line},endLine={end_line}")?;
    // GitHub takes columns only within one line.
    if line == end_line {
        write!(out, ",col={column},endColumn={end_column}")?;
    }
    writeln!(out, ",title={title}::{}", data(&located.message_with_entry()))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
