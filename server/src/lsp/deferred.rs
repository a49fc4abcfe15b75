//! Work that a client asks for later, through a `resolve` request.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp_server::ls_types::Uri;

use super::snapshot::Snapshot;
use crate::document::Span;

/// Up to this many requirements, an answer is whole at once. Beyond, its edits wait until they are wanted.
pub const EAGER_LIMIT: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct Deferred {
    pub uri: Uri,
    version: i32,
    span: Span,
}

impl Deferred {
    pub fn data(snapshot: &Snapshot, span: Span) -> Option<Value> {
        serde_json::to_value(Self { uri: snapshot.open.uri.clone(), version: snapshot.open.version, span })
            .ok()
    }

    pub fn from_data(data: &Option<Value>) -> Option<Self> {
        Self::deserialize(data.as_ref()?).ok()
    }

    /// `None` once the document has changed.
    pub fn span_in(&self, snapshot: &Snapshot) -> Option<&Span> {
        (snapshot.open.version == self.version).then_some(&self.span)
    }
}
