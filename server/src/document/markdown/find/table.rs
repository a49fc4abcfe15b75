//! The rules for tables: which sort one is, and those with a row for each requirement.

use super::Finder;
use super::card_table::id_in_field;
use super::collect::Named;
use super::columns::{Columns, cells, header_rows, is_blank};
use super::node::Node;
use super::scope::{Given, Scope, Zone};
use super::siblings::{Field, field};
use super::verdict::{Verdict, pending};
use crate::document::markdown::parse::{Ending, Name, Passage, Statement, WrittenId};
use crate::language::{IdPrefix, Term};

impl<'a> Finder<'a> {
    /// Returns the card of a requirement whose fields the table gives, and whose text is still to come.
    pub(super) fn table(&mut self, rows: &'a [Node<'a>], mut scope: Scope<'a>) -> Option<usize> {
        if self.scenario_card(rows, scope) || self.card_table(rows, scope) {
            return None;
        }
        let states = || rows.iter().flat_map(cells).any(|cell| cell.body.cues.specifies());
        if let Some(id) = id_in_field(rows).filter(|(id, _)| id.prefix.marks_requirement() && !states()) {
            return Some(self.found.open_card(Some(id), None, scope.group));
        }
        let (above, rows) = rows.split_at(header_rows(rows));
        let header = above.last().map_or(&[][..], cells);
        if self.scenario_rows(header, rows, scope) {
            return None;
        }
        let sets = Columns::of(header, rows);
        let is_record =
            rows.iter().filter(|row| row.passage.name.title.is(Term::Field)).count() * 3 > rows.len();
        if is_record {
            scope.zone = Zone::Excluded;
        } else if scope.zone == Zone::Neutral && sets[0].names_features {
            scope.zone = Zone::Features;
        }
        let mut scopes: Vec<_> = sets
            .iter()
            .map(|columns| {
                let name = columns.is_for_kind.then(|| &columns.cut(header)[columns.text].name);
                Scope { heading: name.map_or(scope.heading, |name| scope.heading.under(name)), ..scope }
            })
            .collect();
        let mut rows = rows.iter().peekable();
        while let Some(row) = rows.next() {
            if let Some(name) = subheading(row) {
                scopes.iter_mut().for_each(|scope| scope.heading = scope.heading.under(name));
                continue;
            }
            let before = self.found.len();
            sets.iter().zip(&scopes).for_each(|(columns, scope)| self.row(row, columns, *scope));
            if let ([columns], true) = (&sets[..], self.found.len() > before) {
                let first = &cells(row)[columns.text].body;
                let mut above = first;
                self.found.take_in(std::iter::from_fn(|| {
                    // Without ids, an empty first cell may only mean the same group as above.
                    let awaits_rest = columns.id.is_some() && first.demands() && above.ending == Ending::Open;
                    above = wrapped_text(rows.peek()?, columns, awaits_rest)?;
                    Some((rows.next()?.origin(), above))
                }));
            }
        }
        None
    }

    fn row(&mut self, row: &'a Node<'a>, columns: &Columns, mut scope: Scope<'a>) {
        let cells = columns.cut(cells(row));
        let Some(text) = cells.get(columns.text).filter(|text| !text.body.is_empty()) else { return };
        let in_column = |column: Option<usize>| cells.get(column?);
        let mut leading = in_column(columns.id).into_iter().chain(&cells[..=columns.text]);
        let id = leading.find_map(|cell| cell.id.as_ref());
        let number = in_column(columns.id)
            .map(|cell| &cell.body)
            .filter(|number| number.cues.words <= 4 && !number.is_empty());
        scope.column = in_column(columns.kind).map_or(Given::default(), Given::by_value);
        let titles = cells[..columns.text].iter().map(|cell| Given::by(&cell.name));
        scope.label = titles.fold(Given::default(), Given::or).or(scope.label);

        let verdict = self.row_verdict(text, id, number.is_some(), columns, &scope);
        let tag = cells.iter().find_map(|cell| cell.body.tag.as_deref());
        if verdict.is_none() && tag.is_none() {
            return;
        }
        let named = id.map(|id| Named::Written(id, row.origin())).or(number.map(Named::Number));
        self.found.add_row(
            row,
            cells,
            text,
            named.map(|named| (named, columns.form)),
            &scope,
            verdict == Some(true),
        );
        if !text.body.demands() {
            self.found
                .take_in(in_column(columns.target).map(|target| (row.origin(), &target.body)).into_iter());
        }
    }

    fn row_verdict(
        &self,
        text: &Passage,
        id: Option<&WrittenId>,
        numbered: bool,
        columns: &Columns,
        scope: &Scope,
    ) -> Verdict {
        let body = &text.body;
        let demands = body.demands() && body.cues.words > 2;
        let prefix = id.filter(|id| !id.is_number()).map(|id| id.prefix);
        let is_classed = scope.column.class.is_some() || scope.label.class.is_some();
        let is_other_field =
            text.label.is_some() && field(text).is_some_and(|field| field != Field::Description);
        let restates = id.is_some_and(|id| {
            self.found.has_seen_elsewhere(id, columns.form) && (id.class.is_some() || !columns.describes)
        });
        match (scope.zone, prefix) {
            _ if text.is_reference || restates => None,
            // A cross in a grid.
            _ if body.text.plain.chars().nth(1).is_none() => None,
            _ if !body.asserts() => pending(body, prefix, columns.describes, scope),
            (Zone::Excluded, _) => None,
            (_, None) if is_other_field && !numbered => None,
            (_, Some(IdPrefix::Of(_))) => {
                (columns.describes || body.cues.words > 2 || scope.zone == Zone::Requirements).then_some(true)
            }
            _ if body.cues.is_story() => Some(true),
            (Zone::Background, Some(IdPrefix::Requirement)) => (demands || columns.requires).then_some(true),
            (Zone::Background | Zone::Criteria, _) => (demands && columns.requires).then_some(true),
            (Zone::Neutral, Some(IdPrefix::Supporting)) if !columns.describes => None,
            (_, Some(IdPrefix::Requirement)) => Some(demands || columns.describes),
            _ if columns.requires && columns.describes || demands && body.cues.specifies() => Some(true),
            _ if self.found.is_stated(scope) => None,
            _ if columns.demands && !columns.defines && body.cues.words > 2 => Some(prefix.is_some()),
            (Zone::Requirements, _)
                if demands
                    || is_classed
                    || (numbered || prefix.is_some()) && (columns.describes || body.cues.words > 3) =>
            {
                Some(true)
            }
            (Zone::Requirements | Zone::Features, _) => {
                let is_filed = scope.heading.class.is_some() || columns.names_features;
                let reads_so = (columns.describes || is_filed) && body.cues.words > 2
                    || columns.names_features && body.cues.words > 1
                    || columns.target.is_some()
                    || body.cues.enables();
                (reads_so && !columns.defines).then_some(false)
            }
            (Zone::Neutral, _) => (demands && !columns.defines).then_some(false),
        }
    }
}

/// A row that holds nothing but the class of the rows below it.
pub(super) fn subheading<'a>(row: &Node<'a>) -> Option<&'a Name> {
    let mut filled = cells(row).iter().filter(|cell| !is_blank(cell));
    let only = filled
        .next()
        .filter(|cell| cell.id.is_none() && cell.body.tag.is_none() && filled.next().is_none())?;
    only.name.class.is_some().then_some(&only.name)
}

/// The text of a row that only carries on the sentence of the row above.
fn wrapped_text<'a>(row: &Node<'a>, columns: &Columns, awaits_rest: bool) -> Option<&'a Statement> {
    let text = &cells(row).get(columns.text)?.body;
    let carries_on =
        text.text.plain.starts_with(char::is_lowercase) || awaits_rest && !text.is_empty() && !text.demands();
    (columns.text > 0 && cells(row)[..columns.text].iter().all(is_blank) && carries_on).then_some(text)
}
