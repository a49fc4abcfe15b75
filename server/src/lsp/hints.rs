use tower_lsp_server::ls_types::{InlayHint, InlayHintKind, InlayHintTooltip, Range};

use super::deferred::{Deferred, EAGER_BYTES, EAGER_LIMIT};
use super::markup::percent;
use super::snapshot::{Editable, Snapshot};
use crate::analysis::Classified;
use crate::document::{Edit, Retag};

pub fn within(editable: &Editable, range: Range) -> Vec<InlayHint> {
    let snapshot = &editable.snapshot;
    let mut items = snapshot.anchored_in(snapshot.span(range));
    items.retain(|item| !item.is_said_by_tag());
    if snapshot.abilities.resolves_hints && is_too_much_at_once(editable, &items) {
        let data =
            |item: &Classified| Deferred::data(snapshot, item.requirement.anchor..item.requirement.anchor);
        return items.iter().map(|item| InlayHint { data: data(item), ..bare(snapshot, item) }).collect();
    }
    items.iter().map(|item| whole(editable, item)).collect()
}

pub fn resolve(editable: &Editable, anchor: usize) -> Option<InlayHint> {
    editable.snapshot.anchored_in(anchor..anchor).first().map(|item| whole(editable, item))
}

/// Until a ReqIF file has a tag, the edit of each hint holds all the definitions that tags need.
fn is_too_much_at_once(editable: &Editable, items: &[Classified]) -> bool {
    let bytes = |item| accepting(editable, item).iter().map(|edit| edit.replacement.len()).sum::<usize>();
    items.len() > EAGER_LIMIT || items.first().map_or(0, bytes) * items.len() > EAGER_BYTES
}

fn accepting(editable: &Editable, item: &Classified) -> Vec<Edit> {
    editable.retag(&[Retag { requirement: item.requirement, class: Some(item.effective()), confirmed: true }])
}

fn bare(snapshot: &Snapshot, item: &Classified) -> InlayHint {
    InlayHint {
        position: snapshot.position(item.requirement.anchor),
        label: item.label().into(),
        kind: Some(InlayHintKind::TYPE),
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    }
}

fn whole(editable: &Editable, item: &Classified) -> InlayHint {
    let edits = editable.snapshot.text_edits(accepting(editable, item));
    let declared = item.declared().map(|declared| {
        format!("Declared {} by its {}. ", declared.class.kind.name(), declared.source.name())
    });
    let (kind, confidence) = (item.prediction.kind.name(), percent(item.prediction.confidence));
    let tooltip = format!("{}The model reads it as {kind} ({confidence}).", declared.unwrap_or_default());
    InlayHint {
        text_edits: Some(edits).filter(|edits| !edits.is_empty()),
        tooltip: Some(InlayHintTooltip::String(tooltip)),
        ..bare(&editable.snapshot, item)
    }
}
