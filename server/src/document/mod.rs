//! Text in, requirements and edits out. Readers are pure, know no model, and speak in byte offsets.

mod change;
mod edit;
mod format;
pub mod markdown;
mod options;
mod paged;
pub mod reqif;
mod requirement;
mod text;

pub use change::{Change, moved};
pub use edit::{Edit, Retag, apply_edits, edited_pieces};
pub use format::Format;
pub use options::{Gate, Options, TagStyle};
pub use paged::{Page, PagedDocument};
pub use requirement::{Declared, Id, Requirement, Silence, Source, Tag, UnknownTag};
pub use text::{Piece, Text};

/// Byte offsets into the decoded source, which keeps its byte order mark and its line ends.
pub type Span = std::ops::Range<usize>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// In reading order.
    pub requirements: Vec<Requirement>,
    /// Why there are no requirements, or what was passed over, in words for the user.
    pub remark: Option<String>,
}

/// A source that cannot be read: broken syntax, or a size or depth past the limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Unreadable {
    pub offset: usize,
    pub cause: String,
}

/// Reads one file, again after each edit. It may keep what it has read, but its answers never depend on that.
///
/// The methods that edit take the source that was read last, and requirements that it returned.
pub trait Reader: Send + Sync {
    fn read(&mut self, source: &str, options: &Options) -> Result<Document, Unreadable>;

    /// Reads a source that differs by `change` from the one given last. A new reader needs no change.
    fn reread(
        &mut self,
        source: &str,
        _change: &Change,
        options: &Options,
    ) -> Result<PagedDocument, Unreadable> {
        self.read(source, options).map(PagedDocument::from)
    }

    /// Edits that do not overlap, in source order. A tag that is already as asked needs none.
    fn retag(&self, source: &str, changes: &[Retag<'_>], options: &Options) -> Vec<Edit>;

    /// An edit that silences `rule` for one requirement, where the format has a way to say so.
    fn silence(&self, source: &str, requirement: &Requirement, rule: &str) -> Option<Edit>;
}
