//! What the letters of an id say.

use std::sync::LazyLock;

use reqlens_runtime::Kind;

use super::lexicon::{Lexicon, fold};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdPrefix {
    Of(Kind),
    Requirement,
    /// A use case, a test, a risk: something that accompanies requirements.
    Supporting,
    /// A standard or a product, such as `UTF-8`.
    NoId,
    Unknown,
}

/// The lists of the part `[[ids]]`. Where letters are in two, the earlier one holds.
const LISTS: [(&str, IdPrefix); 5] = [
    ("no id", IdPrefix::NoId),
    ("supporting id", IdPrefix::Supporting),
    ("non-functional id", IdPrefix::Of(Kind::NonFunctional)),
    ("functional id", IdPrefix::Of(Kind::Functional)),
    ("requirement id", IdPrefix::Requirement),
];

static LEXICON: LazyLock<Lexicon> =
    LazyLock::new(|| Lexicon::new("ids", |name| LISTS.iter().position(|(list, _)| *list == name)));

impl IdPrefix {
    /// Reads the letters before an id's first digit: `REQ-NF-1` is non-functional, and `TC-FR-1` is a test.
    pub fn of(letters: &str) -> Self {
        let folded = fold(letters);
        let mut meanings = LEXICON.phrases(&folded).map(|(_, lists)| {
            LISTS.get(lists.trailing_zeros() as usize).map_or(Self::Unknown, |list| list.1)
        });
        let first = meanings.next().unwrap_or(Self::Unknown);
        meanings.fold(first, |known, next| match (known, next) {
            (Self::Unknown | Self::Requirement, Self::Of(_)) | (Self::Unknown, Self::Requirement) => next,
            _ => known,
        })
    }

    pub fn marks_requirement(self) -> bool {
        matches!(self, Self::Of(_) | Self::Requirement)
    }
}
