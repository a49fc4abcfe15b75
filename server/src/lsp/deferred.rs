//! Work that a client asks for later, through a `resolve` request.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp_server::ls_types::Uri;

use super::snapshot::Snapshot;
use crate::document::Span;

/// Up to this many requirements, an answer is whole at once. Beyond, its edits wait until they are wanted.
pub const EAGER_LIMIT: usize = 100;
/// The edits of hints wait too when together they would be longer than this.
pub const EAGER_BYTES: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
pub struct Deferred {
    pub uri: Uri,
    pub version: i32,
    pub span: Span,
}

impl Deferred {
    pub fn data(snapshot: &Snapshot, span: Span) -> Option<Value> {
        serde_json::to_value(Self { uri: snapshot.open.uri.clone(), version: snapshot.open.version, span })
            .ok()
    }

    pub fn from_data(data: &Option<Value>) -> Option<Self> {
        Self::deserialize(data.as_ref()?).ok()
    }
}
