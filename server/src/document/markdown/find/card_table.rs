//! A table for a single requirement, whose first column names its fields.

use super::Finder;
use super::columns::{OTHER_FIELDS, cells, header_rows};
use super::node::Node;
use super::scope::{Given, Scope};
use crate::document::markdown::parse::{Passage, WrittenId};
use crate::language::Term;

impl<'a> Finder<'a> {
    /// Returns whether the table is of this sort.
    pub(super) fn card_table(&mut self, rows: &'a [Node<'a>], mut scope: Scope<'a>) -> bool {
        let Some((row, text)) = description_of_card(rows) else { return false };
        let in_header =
            || cells(&rows[0]).iter().find_map(|cell| Some((cell.id.as_ref()?, rows[0].origin())));
        let id = id_in_field(rows).or_else(in_header);
        if id.is_some() {
            let heading = self.found.card_heading(&scope);
            scope.card = Some(self.found.open_card(id, heading, scope.group));
        }
        scope.column = value(rows, Term::Type).map_or(Given::default(), |(_, cell)| Given::by_value(cell));
        let verdict = self.described(&text.body, &scope);
        if verdict.is_some() || text.body.tag.is_some() {
            self.found.add_row(row, cells(row), text, None, &scope, verdict == Some(true));
        }
        true
    }
}

/// The row and the cell with the value of a field.
fn value<'a>(rows: &'a [Node<'a>], field: Term) -> Option<(&'a Node<'a>, &'a Passage)> {
    let row = rows.iter().find(|row| row.passage.name.title.is_about(field))?;
    Some((row, cells(row).get(1)?))
}

/// With the offset of its row.
pub fn id_in_field<'a>(rows: &'a [Node<'a>]) -> Option<(&'a WrittenId, usize)> {
    let (row, cell) = value(rows, Term::Id)?;
    Some((cell.id.as_ref()?, row.origin()))
}

/// The row and the cell with the text.
fn description_of_card<'a>(rows: &'a [Node<'a>]) -> Option<(&'a Node<'a>, &'a Passage)> {
    let header = header_rows(rows).max(1);
    let descriptions = rows.iter().enumerate().filter_map(|(index, row)| {
        let title = row.passage.name.title;
        let describes = title.is(Term::Description)
            || title.is_about(Term::Description) && !OTHER_FIELDS.into_iter().any(|term| title.has(term));
        let text = cells(row).get(1).filter(|text| describes && !text.body.is_empty())?;
        // Beside the header `Requirement`, a short cell is another column's name.
        (index >= header || text.body.cues.words > 4).then_some((row, text))
    });
    let is_field = |row: &&Node| OTHER_FIELDS.into_iter().any(|term| row.passage.name.title.is_about(term));
    let best = descriptions.max_by_key(|(_, text)| (text.body.demands(), text.body.cues.words))?;
    (cells(best.0).len() == 2 || rows.iter().filter(is_field).count() > 1).then_some(best)
}
