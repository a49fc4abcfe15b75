//! Quality scenarios, whose stimulus, response and measure make one requirement.

use reqlens_runtime::Kind;

use super::Finder;
use super::card_table::id_in_field;
use super::collect::Named;
use super::columns::cells;
use super::ledger::Form;
use super::node::Node;
use super::scope::{Given, Scope, Zone};
use crate::document::markdown::parse::Passage;
use crate::language::Term;

/// The stimulus, the response and its measure.
const PARTS: usize = 3;

fn names_part(cell: &Passage) -> bool {
    cell.name.title.is(Term::ScenarioPart)
}

/// The steps of a use case have a stimulus and a response too, but no measure.
fn is_scenario(parts: usize, scope: &Scope) -> bool {
    let is_for_quality = scope.heading.class.is_some_and(|class| class.kind == Kind::NonFunctional);
    parts == PARTS && (is_for_quality || scope.zone != Zone::Excluded) || parts == PARTS - 1 && is_for_quality
}

impl<'a> Finder<'a> {
    /// A table with a row for each part. Returns whether it is one.
    pub(super) fn scenario_card(&mut self, rows: &'a [Node<'a>], scope: Scope<'a>) -> bool {
        let named = rows.iter().filter(|row| names_part(row.passage) && cells(row).len() == 2);
        let parts: Vec<_> = named.map(|row| (row, &cells(row)[1])).collect();
        // In a header, a part's name has another beside it.
        if !is_scenario(parts.len(), &scope) || names_part(parts[0].1) {
            return false;
        }
        let id = id_in_field(rows).map(|(id, origin)| Named::Written(id, origin));
        self.scenario(&parts, id, rows.iter().flat_map(cells), scope);
        true
    }

    /// A table with a column for each part. Returns whether it is one.
    pub(super) fn scenario_rows(
        &mut self,
        header: &[Passage],
        rows: &'a [Node<'a>],
        scope: Scope<'a>,
    ) -> bool {
        let columns: Vec<_> = (0..header.len()).filter(|column| names_part(&header[*column])).collect();
        if !is_scenario(columns.len(), &scope) {
            return false;
        }
        for row in rows {
            let parts: Vec<_> =
                columns.iter().filter_map(|column| Some((row, cells(row).get(*column)?))).collect();
            let id = row.passage.id.as_ref().map(|id| Named::Written(id, row.origin()));
            self.scenario(&parts, id, cells(row).iter().take(columns[0]), scope);
        }
        true
    }

    /// One of the `other` cells may name the quality.
    fn scenario(
        &mut self,
        parts: &[(&'a Node<'a>, &'a Passage)],
        id: Option<Named<'a>>,
        other: impl Iterator<Item = &'a Passage>,
        mut scope: Scope<'a>,
    ) {
        let mut parts = parts.iter().filter(|(_, part)| part.body.asserts());
        let Some((row, first)) = parts.next() else { return };
        scope.column =
            other.map(|cell| Given::by(&cell.name)).find(|given| given.class.is_some()).unwrap_or_default();
        self.found.add_row(row, cells(row), first, id.map(|id| (id, Form::Card)), &scope, true);
        self.found.take_in_as_list(parts.map(|(row, part)| (row.origin(), &part.body)));
    }
}
