//! The code actions that answer a finding.

use tower_lsp_server::ls_types::{CodeAction, CodeActionKind};

use super::actions::action;
use super::diagnostics;
use super::snapshot::Editable;
use crate::analysis::Classified;
use crate::document::{Edit, Format, Requirement, Retag};
use crate::review::{DUPLICATE_ID, Finding, MISFILED, Relocation, relocation};

/// A title and its edits.
type Fix = (String, Vec<Edit>);

pub fn of_finding(editable: &Editable, item: &Classified, finding: &Finding) -> Vec<CodeAction> {
    let snapshot = &editable.snapshot;
    let fixes = if finding.rule.name == MISFILED.name {
        refilings(editable, item)
    } else {
        Vec::from_iter(correction(editable, item, finding))
    };
    let actions = fixes.into_iter().filter_map(|(title, edits)| {
        let diagnostics = Some(vec![diagnostics::of_finding(snapshot, finding)]);
        Some(CodeAction { diagnostics, ..action(snapshot, title, CodeActionKind::QUICKFIX, edits)? })
    });
    actions.collect()
}

/// It names no diagnostic, as VS Code would then put it before the actions that mend something.
pub fn silence(
    editable: &Editable,
    item: &Classified,
    finding: &Finding,
    is_alone: bool,
) -> Option<CodeAction> {
    let (snapshot, rule) = (&editable.snapshot, finding.rule.name);
    let edit = editable.memory.reader.silence(editable.source(), item.requirement, rule)?;
    let line = snapshot.position(finding.span.start).line + 1;
    let title =
        if is_alone { format!("Silence {rule} here") } else { format!("Silence {rule} on line {line}") };
    action(snapshot, title, CodeActionKind::QUICKFIX, vec![edit])
}

fn refilings(editable: &Editable, item: &Classified) -> Vec<Fix> {
    let reading = &editable.snapshot.reading;
    let confirmed = Retag { requirement: item.requirement, class: Some(item.effective()), confirmed: true };
    let keep = (format!("Keep it here, confirmed as {}", item.kind().name()), editable.retag(&[confirmed]));
    let (format, requirements) = (editable.memory.format, reading.document.all());
    let moved = relocation(editable.source(), format, requirements, item, &reading.options);
    let moved = moved.map(|Relocation { section, renumbers, edits }| {
        (format!("Move it to \"{section}\"{}", if renumbers { " and renumber" } else { "" }), edits)
    });
    [keep].into_iter().chain(moved).collect()
}

/// Replaces the finding's own words. In ReqIF those may be a reference, or an id that another tool keeps.
fn correction(editable: &Editable, item: &Classified, finding: &Finding) -> Option<Fix> {
    let snapshot = Some(&editable.snapshot).filter(|_| editable.memory.format == Format::Markdown)?;
    let written = &editable.source()[finding.span.clone()];
    let replacement = if finding.rule.name == DUPLICATE_ID.name {
        next_id(item.id().filter(|id| *id == written)?, snapshot.requirements())?
    } else {
        finding.correction.as_deref()?.to_owned()
    };
    Some((
        format!("Change {written} to {replacement}"),
        vec![Edit { span: finding.span.clone(), replacement: replacement.into() }],
    ))
}

/// One past the file's highest number in the same series. A gap may be that of a withdrawn requirement.
fn next_id(id: &str, requirements: &[Requirement]) -> Option<String> {
    fn parts(id: &str) -> Option<(&str, u32)> {
        let series = id.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some((series, id[series.len()..].parse().ok()?))
    }
    let (series, _) = parts(id)?;
    let ids = requirements.iter().filter_map(|requirement| parts(&requirement.id.as_ref()?.name));
    let numbers = ids.filter(|(other, _)| other.eq_ignore_ascii_case(series)).map(|(_, number)| number);
    Some(format!("{series}{:01$}", numbers.max()?.checked_add(1)?, id.len() - series.len()))
}
