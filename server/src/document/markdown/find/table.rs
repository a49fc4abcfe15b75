//! The rules for tables: one with a row for each requirement, or one for a single requirement.

use std::hash::BuildHasher;

use reqlens_runtime::Kind;
use rustc_hash::FxBuildHasher;

use super::Finder;
use super::collect::{Form, Named};
use super::node::Node;
use super::scope::{Given, Scope, Zone};
use super::verdict::Verdict;
use crate::document::markdown::parse::{Passage, WrittenId};
use crate::language::{Cue, IdPrefix, Term, Title};

const OTHER_FIELDS: [Term; 6] =
    [Term::Defined, Term::Id, Term::Type, Term::Field, Term::Criteria, Term::Target];

fn cells<'a>(row: &Node<'a>) -> &'a [Passage] {
    &row.parsed.passages
}

/// Which column holds what.
struct Columns {
    text: usize,
    id: Option<usize>,
    kind: Option<usize>,
    target: Option<usize>,
    /// The header calls the text a requirement or a story.
    requires: bool,
    describes: bool,
    /// The rows are terms, fields or parameters.
    defines: bool,
    form: Form,
}

impl Columns {
    fn of(header: &[Passage], rows: &[Node]) -> Self {
        let title = |column: usize| header.get(column).map_or(Title::default(), |cell| cell.name.title);
        let is_other = |column: usize| OTHER_FIELDS.into_iter().any(|term| title(column).is_about(term));
        let wishes =
            |column: usize| header.get(column).is_some_and(|cell| cell.body.cues.has(Cue::StoryWish));
        let is_text = |column: usize| {
            wishes(column)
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
        let names: Vec<_> = header.iter().map(|cell| &cell.body.text.plain).collect();
        Self {
            text,
            id: named(Term::Id)
                .or_else(|| header.first().filter(|cell| &*cell.body.text.plain == "#").map(|_| 0)),
            kind: named(Term::Type),
            target: named(Term::Target).filter(|&target| target > text),
            requires: wishes(text)
                || (0..header.len())
                    .any(|column| title(column).has(Term::Requirement) || title(column).has(Term::Story)),
            describes: is_text(text),
            defines: title(0).is_about(Term::Defined),
            form: Form::Table(FxBuildHasher.hash_one(names)),
        }
    }
}

impl<'a> Finder<'a> {
    pub(super) fn table(&mut self, rows: &'a [Node<'a>], scope: Scope<'a>) {
        if let Some((row, text)) = description_of_card(rows) {
            return self.card_table(rows, row, text, scope);
        }
        let has_header =
            !cells(&rows[0]).iter().any(|cell| cell.has_requirement_id() || cell.body.cues.specifies());
        let (header, rows) = if has_header { (cells(&rows[0]), &rows[1..]) } else { (&[][..], rows) };
        let columns = Columns::of(header, rows);
        let is_record =
            rows.iter().filter(|row| row.passage.name.title.is(Term::Field)).count() * 3 > rows.len();
        for row in rows {
            self.row(row, &columns, if is_record { Scope { zone: Zone::Excluded, ..scope } } else { scope });
        }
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
            (Zone::Requirements, _)
                if demands
                    || is_classed
                    || (numbered || prefix.is_some()) && (columns.describes || body.cues.words > 3) =>
            {
                Some(true)
            }
            (Zone::Requirements | Zone::Features, _) => {
                let is_quality = scope.heading.class.is_some_and(|class| class.kind == Kind::NonFunctional);
                let reads_so = (columns.describes || is_quality) && body.cues.words > 2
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
        let value = |term| {
            rows.iter()
                .find(|row| row.passage.name.title.is_about(term))
                .and_then(|row| Some((row, cells(row).get(1)?)))
        };
        let in_header = cells(&rows[0]).iter().map(|cell| (&rows[0], cell));
        let id = value(Term::Id)
            .into_iter()
            .chain(in_header)
            .find_map(|(row, cell)| Some((cell.id.as_ref()?, row.origin())));
        if id.is_some() {
            let heading = self.found.card_heading(&scope);
            scope.card = Some(self.found.open_card(id, heading, scope.group));
        }
        scope.column = value(Term::Type).map_or(Given::default(), |(_, cell)| Given::by_value(cell));
        let verdict = self.described(&text.body, &scope);
        if verdict.is_some() || text.body.tag.is_some() {
            self.found.add_row(row, text, None, &scope, verdict == Some(true));
        }
    }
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
