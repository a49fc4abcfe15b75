//! Code actions: tags for one requirement or for many, and the answers to a finding.

use reqlens_runtime::Class;
use tower_lsp_server::ls_types::*;

use super::deferred::{Deferred, EAGER_LIMIT};
use super::snapshot::{Editable, Snapshot};
use super::{commands, fixes, ranking};
use crate::analysis::{Classified, suggestions};
use crate::document::{Edit, Retag, Span};

/// Not `source.fixAll`, which editors run on every save.
const TAG_FILE: CodeActionKind = CodeActionKind::new("source.tagRequirements");
pub const KINDS: [CodeActionKind; 3] = [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE, TAG_FILE];

/// Other classes that are offered as quick fixes. The rest are rewrites, which editors list further down.
const RUNNERS_UP: usize = 2;

pub fn within(editable: &Editable, range: Range, context: &CodeActionContext) -> CodeActionResponse {
    let snapshot = &editable.snapshot;
    let mut span = snapshot.span(range);
    // A selection of whole lines ends where the next requirement starts, and does not take it in.
    span.end -= usize::from(!span.is_empty());
    let selected = snapshot.at(&span);
    let findings = if selected.len() > EAGER_LIMIT { Vec::new() } else { snapshot.findings_on(&selected) };
    let mut actions = Vec::new();
    match &selected[..] {
        [] => {}
        [item] => {
            actions
                .extend(findings.iter().flat_map(|(_, finding)| fixes::of_finding(editable, item, finding)));
            actions.extend(for_one(editable, item));
        }
        _ => actions.extend(in_bulk(
            editable,
            "Suggest tags for the selected requirements",
            CodeActionKind::QUICKFIX,
            span,
            selected.len(),
        )),
    }
    actions.extend(findings.iter().filter_map(|(index, finding)| {
        fixes::silence(editable, &selected[*index], finding, selected.len() == 1)
    }));
    let whole = 0..editable.source().len();
    actions.extend(in_bulk(editable, "Suggest tags for the whole file", TAG_FILE, whole, snapshot.count()));
    // An editor that shows one flat list would bury the rest under the many rewrites.
    actions.sort_by_key(|action| action.kind == Some(CodeActionKind::REFACTOR_REWRITE));

    let is_wanted = |action: &CodeAction| {
        let kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
        let covers = |wanted: &CodeActionKind| {
            let rest = kind.strip_prefix(wanted.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest == kind || rest.starts_with('.'))
        };
        context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let wanted = actions.into_iter().filter(is_wanted);
    if snapshot.abilities.wants_commands {
        return wanted.filter_map(commands::of_action).map(Into::into).collect();
    }
    wanted.map(Into::into).collect()
}

pub fn resolve(editable: &Editable, action: CodeAction, span: &Span) -> CodeAction {
    CodeAction { edit: Some(workspace_edit(&editable.snapshot, suggest(editable, span))), ..action }
}

fn for_one(editable: &Editable, item: &Classified) -> Vec<CodeAction> {
    let tag = item.requirement.tag.as_ref();
    let retag = |title: String, kind, class| {
        action(
            &editable.snapshot,
            title,
            kind,
            editable.retag(&[Retag { requirement: item.requirement, class, confirmed: true }]),
        )
    };
    let verb = if tag.is_some() { "Change the tag to" } else { "Tag as" };
    let effective = item.effective();
    let suggested = tag.filter(|tag| !tag.confirmed).map(|tag| Class::clone(&tag.class));
    let confirm =
        |class: Class| retag(format!("Confirm the tag {class}"), CodeActionKind::QUICKFIX, Some(class));

    let preferred = match &suggested {
        Some(class) if *class == effective => confirm(class.clone()),
        _ if item
            .confirmed_tag()
            .is_some_and(|tag| *tag.class == effective && item.requirement.unknown_tag.is_none()) =>
        {
            None
        }
        _ => retag(format!("{verb} {effective}"), CodeActionKind::QUICKFIX, Some(effective.clone())),
    };
    let mut actions =
        Vec::from_iter(preferred.map(|action| CodeAction { is_preferred: Some(true), ..action }));
    actions.extend(suggested.clone().filter(|class| *class != effective).and_then(confirm));

    let mut others = ranking::classes(&item.prediction, &editable.snapshot.reading.settings);
    others.retain(|class| *class != effective && Some(class) != suggested.as_ref());
    actions.extend(others.into_iter().enumerate().filter_map(|(rank, class)| {
        let kind =
            if rank < RUNNERS_UP { CodeActionKind::QUICKFIX } else { CodeActionKind::REFACTOR_REWRITE };
        retag(format!("{verb} {class}"), kind, Some(class))
    }));
    actions.extend(tag.and_then(|_| retag("Remove the tag".into(), CodeActionKind::QUICKFIX, None)));
    actions
}

fn in_bulk(
    editable: &Editable,
    title: &str,
    kind: CodeActionKind,
    span: Span,
    requirements: usize,
) -> Option<CodeAction> {
    let snapshot = &editable.snapshot;
    if snapshot.abilities.resolves_actions && requirements > EAGER_LIMIT {
        return Some(CodeAction {
            title: title.into(),
            kind: Some(kind),
            data: Deferred::data(snapshot, span),
            ..Default::default()
        });
    }
    action(snapshot, title.into(), kind, suggest(editable, &span))
}

fn suggest(editable: &Editable, span: &Span) -> Vec<Edit> {
    editable.retag(&suggestions(&editable.snapshot.at(span)))
}

/// `None` if there is nothing to change.
pub fn action(
    snapshot: &Snapshot,
    title: String,
    kind: CodeActionKind,
    edits: Vec<Edit>,
) -> Option<CodeAction> {
    (!edits.is_empty()).then(|| CodeAction {
        title,
        kind: Some(kind),
        edit: Some(workspace_edit(snapshot, edits)),
        ..Default::default()
    })
}

fn workspace_edit(snapshot: &Snapshot, edits: Vec<Edit>) -> WorkspaceEdit {
    let document =
        OptionalVersionedTextDocumentIdentifier::new(snapshot.open.uri.clone(), snapshot.open.version);
    snapshot.abilities.workspace_edit([(document, snapshot.text_edits(edits))])
}
