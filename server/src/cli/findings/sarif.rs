//! SARIF 2.1.0.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use super::{Located, Region};
use crate::cli::write_json_array;
use crate::review::{RULES, Rule, Severity};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(out: &mut dyn Write, findings: &[Located]) -> io::Result<()> {
    let driver = json!({
        "name": "reqlens",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": RULES.iter().copied().map(descriptor).collect::<Value>(),
    });
    // The results are written one by one: as one tree of values they would take 10 kB each.
    writeln!(out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":{{"driver":{driver}}},"#)?;
    writeln!(out, r#""columnKind":"unicodeCodePoints","results":"#)?;
    write_json_array(out, findings.iter().map(result))?;
    writeln!(out, "}}]}}")
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(located: &Located) -> Value {
    let finding = &located.finding;
    let related = finding.related.iter().map(|related| {
        let (name, region) = located.other_place(related);
        json!({"physicalLocation": location(&name, region), "message": {"text": related.message}})
    });
    json!({
        "ruleId": finding.rule.name,
        "level": level(finding.severity),
        "message": {"text": literal(&located.message_with_entry())},
        "locations": [{"physicalLocation": location(&located.document.file.name, located.region(&finding.span))}],
        "relatedLocations": related.collect::<Value>(),
    })
}

fn location(name: &str, region: Region) -> Value {
    let absolute = Path::new(name).is_absolute().then(|| Uri::from_file_path(name)).flatten();
    let uri = absolute.map_or_else(
        || utf8_percent_encode(name, ESCAPED_IN_PATHS).to_string(),
        |uri| uri.as_str().to_owned(),
    );
    let Region { line, column, end_line, end_column } = region;
    json!({
        "artifactLocation": {"uri": uri},
        "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
    })
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn literal(text: &str) -> String {
    text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}
