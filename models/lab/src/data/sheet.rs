//! CSV as spreadsheets save it: any usual separator, title rows above the header, empty rows.

use anyhow::{Context, Result, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

use super::Row;

const SEPARATORS: [u8; 4] = *b",;\t|";
const ROWS_ABOVE_HEADER: usize = 20;

// Each column's usual names, the preferred one first.
const TEXT: &[&str] = &["text", "requirementtext", "requirement", "sentence"];
const LABELS: &[&str] = &["labels", "label", "class", "classes", "category", "type"];
const PROJECT: &[&str] = &["project", "projectid"];
const LANG: &[&str] = &["lang", "language"];

pub fn parse(text: &str) -> Result<Vec<Row>> {
    // The widest header wins, so that a title that reads "Requirement" is not taken for it.
    let (separator, above, header) = SEPARATORS
        .into_iter()
        .flat_map(|separator| {
            let first = records(text, separator).take(ROWS_ABOVE_HEADER).enumerate();
            first.filter_map(move |(above, record)| Some((separator, above, Header::of(record.ok()?)?)))
        })
        .min_by_key(|(_, above, header)| (header.labels.is_none(), header.names.len() == 1, *above))
        .context("it has no header row with a `text` column, nor does it start with `{` as JSON Lines do")?;
    records(text, separator).skip(above + 1).map(|record| header.row(&record?)).collect()
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes())
        .into_records()
        .filter(|record| !record.as_ref().is_ok_and(|cells| cells.iter().all(str::is_empty)))
}

struct Header {
    names: StringRecord,
    text: usize,
    labels: Option<usize>,
    project: Option<usize>,
    lang: Option<usize>,
}

impl Header {
    fn of(names: StringRecord) -> Option<Self> {
        let plain: Vec<_> =
            names.iter().map(|name| name.to_lowercase().replace([' ', '_', '-'], "")).collect();
        let find =
            |usual: &[&str]| usual.iter().find_map(|name| plain.iter().position(|plain| plain == name));
        Some(Self {
            text: find(TEXT)?,
            labels: find(LABELS),
            project: find(PROJECT),
            lang: find(LANG),
            names,
        })
    }

    fn row(&self, cells: &StringRecord) -> Result<Row> {
        let line = cells.position().map_or(0, csv::Position::line);
        ensure!(
            cells.iter().skip(self.names.len()).all(str::is_empty),
            "line {line} has {} cells but the header has {}; put quotes around text that holds the separator",
            cells.len(),
            self.names.len()
        );
        let cell = |column: Option<usize>| column.and_then(|column| cells.get(column)).unwrap_or_default();
        let text = cell(Some(self.text));
        ensure!(!text.is_empty(), "line {line} has no text");
        let known = [Some(self.text), self.labels, self.project, self.lang];
        let others = self.names.iter().zip(cells).enumerate();
        let labels = cell(self.labels).split([',', ';', '|']).map(str::trim);
        Ok(Row {
            text: text.to_owned(),
            project: cell(self.project).to_owned(),
            lang: cell(self.lang).to_owned(),
            labels: labels.filter(|label| !label.is_empty()).map(str::to_owned).collect(),
            fields: others
                .filter(|(column, (name, _))| !name.is_empty() && !known.contains(&Some(*column)))
                .map(|(_, (name, value))| (name.to_lowercase(), value.into()))
                .collect(),
        })
    }
}
