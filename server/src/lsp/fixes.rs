//! The code actions that answer a finding: confirming or moving a misfiled requirement, and silencing any rule.

use tower_lsp_server::ls_types::{CodeAction, CodeActionKind};

use super::actions::action;
use super::deferred::EAGER_LIMIT;
use super::diagnostics;
use super::snapshot::Editable;
use crate::analysis::Classified;
use crate::document::{Edit, Retag};
use crate::review::{MISFILED, Relocation, relocation};

pub fn for_findings(editable: &Editable, selected: &[Classified]) -> Vec<CodeAction> {
    let snapshot = &editable.snapshot;
    let findings = if selected.len() > EAGER_LIMIT { Vec::new() } else { snapshot.findings_on(selected) };
    let actions = findings.into_iter().flat_map(|(index, finding)| {
        let (item, rule) = (&selected[index], finding.rule.name);
        let (mut fixes, place) = match selected {
            [_] if rule == MISFILED.name => (refilings(editable, item), "here".into()),
            [_] => (Vec::new(), "here".into()),
            _ => (Vec::new(), format!("on line {}", snapshot.position(finding.span.start).line + 1)),
        };
        let silence = editable.memory.reader.silence(&snapshot.reading.source, item.requirement, rule);
        fixes.push((format!("Silence {rule} {place}"), Vec::from_iter(silence)));
        fixes.into_iter().filter_map(move |(title, edits)| {
            let diagnostics = Some(vec![diagnostics::of_finding(snapshot, &finding)]);
            Some(CodeAction { diagnostics, ..action(snapshot, title, CodeActionKind::QUICKFIX, edits)? })
        })
    });
    actions.collect()
}

fn refilings(editable: &Editable, item: &Classified) -> Vec<(String, Vec<Edit>)> {
    let reading = &editable.snapshot.reading;
    let confirmed = Retag { requirement: item.requirement, class: Some(item.effective()), confirmed: true };
    let keep = (format!("Keep it here, confirmed as {}", item.kind().name()), editable.retag(&[confirmed]));
    let mut reader = editable.memory.format.reader();
    let moved =
        relocation(&reading.source, &reading.document.requirements, item, &mut *reader, &reading.options);
    let moved = moved.map(|Relocation { section, edits }| (format!("Move it to \"{section}\""), edits));
    [keep].into_iter().chain(moved).collect()
}
