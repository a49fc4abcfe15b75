//! What the columns of a table hold, by their names and by their cells.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::ledger::Form;
use super::node::Node;
use crate::document::markdown::parse::Passage;
use crate::language::{Cue, Term, Title};

/// How far a column without a known name is looked for.
const MOST_COLUMNS: usize = 16;
pub const OTHER_FIELDS: [Term; 6] =
    [Term::Defined, Term::Id, Term::Type, Term::Field, Term::Criteria, Term::Target];

pub fn cells<'a>(row: &Node<'a>) -> &'a [Passage] {
    &row.parsed.passages
}

/// A header that the cells below it complete: `I want to …`, `The system shall …`.
pub fn is_opening(cell: &Passage) -> bool {
    let cues = cell.body.cues;
    cues.has(Cue::StoryWish)
        || cues.specifies() && cues.has(Cue::Subject) && cues.ends_in_modal() && cues.words <= 4
}

/// Which column holds what.
pub struct Columns {
    pub text: usize,
    pub id: Option<usize>,
    pub kind: Option<usize>,
    pub target: Option<usize>,
    /// The header calls the text a requirement or a story.
    pub requires: bool,
    pub describes: bool,
    /// The rows are terms, fields or parameters.
    pub defines: bool,
    pub names_features: bool,
    /// So many rows are obligations that the others are meant as such too.
    pub demands: bool,
    pub form: Form,
}

impl Columns {
    pub fn of(header: &[Passage], rows: &[Node]) -> Self {
        let title = |column: usize| header.get(column).map_or(Title::default(), |cell| cell.name.title);
        let is_other = |column: usize| OTHER_FIELDS.into_iter().any(|term| title(column).is_about(term));
        let opens = |column: usize| header.get(column).is_some_and(is_opening);
        let is_text = |column: usize| {
            opens(column)
                || !is_other(column)
                    && [Term::Description, Term::Requirement, Term::Rule]
                        .into_iter()
                        .any(|term| title(column).has(term))
        };
        let mut weights = vec![0; header.len().max(rows.first().map_or(0, |row| cells(row).len()))];
        for row in rows {
            for (weight, Passage { body, .. }) in weights.iter_mut().zip(cells(row)) {
                *weight +=
                    u64::from(body.cues.words) * if body.demands() && body.cues.words > 2 { 3 } else { 1 };
            }
        }
        let rank = |column: &usize| {
            (
                weights[*column] > 0 && !is_other(*column),
                weights[*column] * if is_text(*column) { 4 } else { 1 },
            )
        };
        let text = (0..weights.len()).rev().max_by_key(rank).unwrap_or(0);
        let named = |term| (0..header.len()).find(|&column| column != text && title(column).is_about(term));
        let fills = |column: usize, test: &dyn Fn(&Passage) -> bool| {
            !rows.is_empty()
                && rows.iter().filter_map(|row| cells(row).get(column)).filter(|cell| test(cell)).count() * 2
                    >= rows.len()
        };
        let names_kind = |cell: &Passage| cell.name.title.names_a_kind() && cell.id.is_none();
        let names: Vec<_> = header.iter().map(|cell| &cell.body.text.plain).collect();
        Self {
            text,
            id: named(Term::Id)
                .or_else(|| header.first().filter(|cell| &*cell.body.text.plain == "#").map(|_| 0)),
            kind: named(Term::Type).or_else(|| {
                (0..header.len().min(MOST_COLUMNS))
                    .find(|&column| column != text && fills(column, &names_kind))
            }),
            target: named(Term::Target).filter(|&target| target > text),
            requires: opens(text)
                || (0..header.len())
                    .any(|column| title(column).has(Term::Requirement) || title(column).has(Term::Story)),
            describes: is_text(text),
            defines: title(0).is_about(Term::Defined),
            names_features: header.iter().take(2).any(|cell| cell.name.title.is_about(Term::Feature)),
            demands: fills(text, &|cell| cell.body.cues.specifies()),
            form: Form::Table(FxBuildHasher.hash_one(names)),
        }
    }
}
