use serde::Serialize;
use tower_lsp_server::ls_types::notification::{Notification, PublishDiagnostics};
use tower_lsp_server::ls_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Range, Uri,
};

use super::frames::write_frame_if;
use super::locks::locked;
use super::project_view::location_on_disk;
use super::snapshot::Snapshot;
use crate::project::Project;
use crate::review::{Baseline, Finding, Severity};

/// Requirements classified between two looks at whether the work is still wanted.
const STEP: usize = 32;

/// `None` if the document changes meanwhile.
pub fn all(snapshot: &Snapshot, project: &Project, baseline: Option<&Baseline>) -> Option<Vec<Diagnostic>> {
    if let Some(unreadable) = &snapshot.reading.unreadable {
        let range = snapshot.range(&(unreadable.offset..unreadable.offset));
        return Some(vec![diagnostic(range, Severity::Error, "unreadable", &unreadable.cause)]);
    }
    let mut items = Vec::new();
    // A small step runs on this thread alone, which leaves the other cores to the hints.
    for step in snapshot.requirements().chunks(STEP) {
        if snapshot.open.is_stale() {
            return None;
        }
        items.extend(snapshot.reading.predictions.classify(step));
    }
    let findings = snapshot.review(&items, project, baseline);
    let if_wanted =
        |(_, finding): &(_, Finding)| (!snapshot.open.is_stale()).then(|| of_finding(snapshot, finding));
    let diagnostics = findings.iter().map(if_wanted).collect::<Option<_>>()?;
    *locked(&snapshot.reading.findings) = Some(findings);
    Some(diagnostics)
}

/// Sends them from this thread, and returns whether they were still wanted by then. The library would encode
/// them, megabytes for a large file, on the thread that takes in the keystrokes.
pub fn send(
    uri: &Uri,
    version: Option<i32>,
    diagnostics: &[Diagnostic],
    is_wanted: impl FnOnce() -> bool,
) -> bool {
    #[derive(Serialize)]
    struct Message<'a> {
        jsonrpc: &'a str,
        method: &'a str,
        params: Params<'a>,
    }
    #[derive(Serialize)]
    struct Params<'a> {
        uri: &'a Uri,
        #[serde(skip_serializing_if = "Option::is_none")]
        version: Option<i32>,
        diagnostics: &'a [Diagnostic],
    }
    let params = Params { uri, version, diagnostics };
    write_frame_if(&Message { jsonrpc: "2.0", method: PublishDiagnostics::METHOD, params }, is_wanted)
}

pub fn of_finding(snapshot: &Snapshot, finding: &Finding) -> Diagnostic {
    let related =
        finding.related.as_ref().filter(|_| snapshot.abilities.relates_diagnostics).and_then(|related| {
            let location = match &related.document {
                Some(other) => location_on_disk(&other.origin, &*other.lines, &related.span)?,
                None => Location::new(snapshot.open.uri.clone(), snapshot.range(&related.span)),
            };
            Some(vec![DiagnosticRelatedInformation { location, message: related.message.into() }])
        });
    Diagnostic {
        related_information: related,
        ..diagnostic(snapshot.range(&finding.span), finding.severity, finding.rule.name, &finding.message)
    }
}

pub fn diagnostic(range: Range, severity: Severity, code: &str, message: &str) -> Diagnostic {
    let severity = match severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Info => DiagnosticSeverity::INFORMATION,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    Diagnostic {
        range,
        severity: Some(severity),
        code: Some(NumberOrString::String(code.into())),
        source: Some("reqlens".into()),
        message: message.into(),
        ..Default::default()
    }
}
