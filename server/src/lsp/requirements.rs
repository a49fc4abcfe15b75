//! `reqlens/requirements`: an open document's requirements, for an editor's own views.

use reqlens_runtime::Class;
use serde::Serialize;

use super::snapshot::Snapshot;
use crate::positions::Positions;

pub const METHOD: &str = "reqlens/requirements";

/// The fields are those of `classify --format json`, so a client can mix open files with files on disk.
#[derive(Serialize)]
pub struct Listed {
    line: usize,
    id: Option<String>,
    text: String,
    #[serde(flatten)]
    effective: Class,
}

pub fn of_document(snapshot: &Snapshot) -> Vec<Listed> {
    let items = snapshot.classify_all();
    let listed = items.iter().map(|item| Listed {
        line: snapshot.open.lines.shown(item.requirement.span.start).0,
        id: item.id().map(str::to_owned),
        text: item.text().to_owned(),
        effective: item.effective(),
    });
    listed.collect()
}
