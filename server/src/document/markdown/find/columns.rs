//! What the columns of a table hold, by their names and by their cells.

use std::hash::BuildHasher;
use std::ops::Range;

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
fn is_opening(cell: &Passage) -> bool {
    let cues = cell.body.cues;
    cues.has(Cue::StoryWish)
        || cues.specifies() && cues.has(Cue::Subject) && cues.ends_in_modal() && cues.words <= 4
}

/// How many rows a table's header takes. An export that knows none puts an empty one above the author's.
pub fn header_rows(rows: &[Node]) -> usize {
    let is_data =
        |cell: &Passage| cell.has_requirement_id() || cell.body.cues.specifies() && !is_opening(cell);
    match rows {
        [first, ..] if cells(first).iter().any(is_data) => 0,
        [first, next, ..]
            if cells(first).iter().all(is_blank)
                && cells(next).iter().all(|cell| is_blank(cell) || cell.bold && !is_data(cell)) =>
        {
            2
        }
        _ => 1,
    }
}

pub fn is_blank(cell: &Passage) -> bool {
    cell.body.is_empty() && cell.id.is_none()
}

/// Which column holds what, in a table or in one of its halves.
pub struct Columns {
    /// The other numbers count from its start.
    range: Range<usize>,
    pub text: usize,
    /// The header calls the text functional or non-functional.
    pub is_for_kind: bool,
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

fn cut<'a>(row: &'a [Passage], columns: &Range<usize>) -> &'a [Passage] {
    row.get(columns.start..columns.end.min(row.len())).unwrap_or_default()
}

impl Columns {
    /// One set, or two where functional and non-functional requirements stand side by side.
    pub fn of(header: &[Passage], rows: &[Node]) -> Vec<Self> {
        let mut kinds = (0..header.len()).filter(|column| header[*column].name.title.names_a_kind());
        if let (Some(_), Some(second), None) = (kinds.next(), kinds.next(), kinds.next()) {
            let middle = second - usize::from(header[second - 1].name.title.is(Term::Id));
            let halves = [0..middle, middle..usize::MAX].map(|range| Self::within(range, header, rows));
            // Otherwise they are two columns of crosses.
            let holds_texts = |half: &Self| {
                let texts = rows.iter().filter_map(|row| half.cut(cells(row)).get(half.text));
                texts.map(|cell| cell.body.cues.words).any(|words| words > 2)
            };
            if halves.iter().all(holds_texts) {
                return halves.into();
            }
        }
        vec![Self::within(0..usize::MAX, header, rows)]
    }

    /// Those of a row's cells that are in these columns.
    pub fn cut<'a>(&self, row: &'a [Passage]) -> &'a [Passage] {
        cut(row, &self.range)
    }

    fn within<'a>(range: Range<usize>, header: &[Passage], rows: &[Node<'a>]) -> Self {
        let (header, cells) = (cut(header, &range), |row: &Node<'a>| cut(cells(row), &range));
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
        let fills = |column: usize, test: &dyn Fn(&Passage) -> bool| {
            !rows.is_empty()
                && rows.iter().filter_map(|row| cells(row).get(column)).filter(|cell| test(cell)).count() * 2
                    >= rows.len()
        };
        let names_classes =
            |column: usize| column < MOST_COLUMNS && fills(column, &|cell| cell.name.class.is_some());
        let rank = |column: &usize| {
            (
                weights[*column] > 0 && !is_other(*column) && !names_classes(*column),
                weights[*column] * if is_text(*column) { 4 } else { 1 },
            )
        };
        let text = (0..weights.len()).rev().max_by_key(rank).unwrap_or(0);
        let named = |term| (0..header.len()).find(|&column| column != text && title(column).is_about(term));
        let names_kind = |cell: &Passage| cell.name.title.names_a_kind() && cell.id.is_none();
        let names: Vec<_> = header.iter().map(|cell| &cell.body.text.plain).collect();
        let mut kinds = (0..header.len()).filter(|column| title(*column).names_a_kind());
        let is_for_kind = kinds.next() == Some(text) && kinds.next().is_none();
        Self {
            is_for_kind,
            text,
            id: named(Term::Id)
                .or_else(|| header.first().filter(|cell| &*cell.body.text.plain == "#").map(|_| 0)),
            kind: named(Term::Type).or_else(|| {
                (0..header.len().min(MOST_COLUMNS))
                    .find(|&column| column != text && fills(column, &names_kind))
            }),
            target: named(Term::Target).filter(|&target| target > text),
            requires: is_for_kind
                || opens(text)
                || (0..header.len())
                    .any(|column| title(column).has(Term::Requirement) || title(column).has(Term::Story)),
            describes: is_for_kind || is_text(text),
            defines: title(0).is_about(Term::Defined),
            names_features: header.iter().take(2).any(|cell| cell.name.title.is_about(Term::Feature)),
            demands: fills(text, &|cell| cell.body.cues.specifies()),
            form: Form::Table(FxBuildHasher.hash_one(names)),
            range,
        }
    }
}
