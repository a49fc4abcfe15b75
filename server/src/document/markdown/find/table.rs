//! The rules for tables: one with a row for each requirement, or one for a single requirement.

use super::Finder;
use super::collect::Named;
use super::columns::{Columns, OTHER_FIELDS, cells, is_opening};
use super::node::Node;
use super::scope::{Given, Scope, Zone};
use super::verdict::Verdict;
use crate::document::markdown::parse::{Name, Passage, Statement, WrittenId};
use crate::language::{IdPrefix, Term};

impl<'a> Finder<'a> {
    /// Returns the card of a requirement whose fields the table gives, and whose text is still to come.
    pub(super) fn table(&mut self, rows: &'a [Node<'a>], mut scope: Scope<'a>) -> Option<usize> {
        if let Some((row, text)) = description_of_card(rows) {
            self.card_table(rows, row, text, scope);
            return None;
        }
        let states = || rows.iter().flat_map(cells).any(|cell| cell.body.cues.specifies());
        if let Some(id) = id_in_field(rows).filter(|(id, _)| id.prefix.marks_requirement() && !states()) {
            return Some(self.found.open_card(Some(id), None, scope.group));
        }
        let is_data =
            |cell: &Passage| cell.has_requirement_id() || cell.body.cues.specifies() && !is_opening(cell);
        let has_header = !cells(&rows[0]).iter().any(is_data);
        let (header, rows) = if has_header { (cells(&rows[0]), &rows[1..]) } else { (&[][..], rows) };
        let columns = Columns::of(header, rows);
        let is_record =
            rows.iter().filter(|row| row.passage.name.title.is(Term::Field)).count() * 3 > rows.len();
        let mut kinds = header.iter().enumerate().filter(|(_, cell)| cell.name.title.names_a_kind());
        if let (Some((column, cell)), None) = (kinds.next(), kinds.next())
            && column == columns.text
        {
            scope.heading = scope.heading.under(&cell.name);
        }
        if is_record {
            scope.zone = Zone::Excluded;
        } else if scope.zone == Zone::Neutral && columns.names_features {
            scope.zone = Zone::Features;
        }
        let mut rows = rows.iter().peekable();
        while let Some(row) = rows.next() {
            if let Some(name) = subheading(row) {
                scope.heading = scope.heading.under(name);
                continue;
            }
            let before = self.found.len();
            self.row(row, &columns, scope);
            let rest = |row: &Node<'a>| Some((row.origin(), wrapped_text(row, &columns)?));
            if self.found.len() > before {
                self.found.take_in(std::iter::from_fn(|| rest(rows.next_if(|row| rest(row).is_some())?)));
            }
        }
        None
    }

    fn row(&mut self, row: &'a Node<'a>, columns: &Columns, mut scope: Scope<'a>) {
        let cells = cells(row);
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
        let restates = id.is_some_and(|id| {
            self.found.has_seen_elsewhere(id, columns.form) && (id.class.is_some() || !columns.describes)
        });
        match (scope.zone, prefix) {
            _ if !body.asserts() || text.is_reference || restates => None,
            (Zone::Excluded, _) => None,
            (_, Some(IdPrefix::Of(_))) => {
                (columns.describes || body.cues.words > 2 || scope.zone == Zone::Requirements).then_some(true)
            }
            _ if body.cues.is_story() => Some(true),
            (Zone::Background, Some(IdPrefix::Requirement)) => (demands || columns.requires).then_some(true),
            (Zone::Background | Zone::Criteria, _) => (demands && columns.requires).then_some(true),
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

    fn card_table(
        &mut self,
        rows: &'a [Node<'a>],
        row: &'a Node<'a>,
        text: &'a Passage,
        mut scope: Scope<'a>,
    ) {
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
            self.found.add_row(row, text, None, &scope, verdict == Some(true));
        }
    }
}

/// In a table whose first column names fields, the row and the cell with the value of one.
fn value<'a>(rows: &'a [Node<'a>], field: Term) -> Option<(&'a Node<'a>, &'a Passage)> {
    let row = rows.iter().find(|row| row.passage.name.title.is_about(field))?;
    Some((row, cells(row).get(1)?))
}

/// With the offset of its row.
fn id_in_field<'a>(rows: &'a [Node<'a>]) -> Option<(&'a WrittenId, usize)> {
    let (row, cell) = value(rows, Term::Id)?;
    Some((cell.id.as_ref()?, row.origin()))
}

/// A row that holds nothing but the class of the rows below it.
pub(super) fn subheading<'a>(row: &Node<'a>) -> Option<&'a Name> {
    let mut filled = cells(row).iter().filter(|cell| !cell.body.is_empty() || cell.id.is_some());
    let only = filled
        .next()
        .filter(|cell| cell.id.is_none() && cell.body.tag.is_none() && filled.next().is_none())?;
    only.name.class.is_some().then_some(&only.name)
}

/// The text of a row that only carries on the sentence of the row above.
fn wrapped_text<'a>(row: &Node<'a>, columns: &Columns) -> Option<&'a Statement> {
    let text = &cells(row).get(columns.text)?.body;
    let is_blank = |cell: &Passage| cell.body.is_empty() && cell.id.is_none();
    (columns.text > 0
        && cells(row)[..columns.text].iter().all(is_blank)
        && text.text.plain.starts_with(char::is_lowercase))
    .then_some(text)
}

/// In a table whose first column names the fields of one requirement, the row and the cell with its text.
fn description_of_card<'a>(rows: &'a [Node<'a>]) -> Option<(&'a Node<'a>, &'a Passage)> {
    let descriptions = rows.iter().enumerate().filter_map(|(index, row)| {
        let title = row.passage.name.title;
        let describes = title.is(Term::Description)
            || title.is_about(Term::Description) && !OTHER_FIELDS.into_iter().any(|term| title.has(term));
        let text = cells(row).get(1).filter(|text| describes && !text.body.is_empty())?;
        // Beside the header `Requirement`, a short cell is another column's name.
        (index > 0 || text.body.cues.words > 4).then_some((row, text))
    });
    let is_field = |row: &&Node| OTHER_FIELDS.into_iter().any(|term| row.passage.name.title.is_about(term));
    let best = descriptions.max_by_key(|(_, text)| (text.body.demands(), text.body.cues.words))?;
    (cells(best.0).len() == 2 || rows.iter().filter(is_field).count() > 1).then_some(best)
}
