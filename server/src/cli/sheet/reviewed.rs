//! A sheet as a spreadsheet has saved it.

use anyhow::{Result, bail, ensure};
use csv::StringRecord;
use reqlens_runtime::{Class, Kind, Subtype};

use crate::document::Options;
use crate::language::class_of;
use crate::positions::{Lines, Unit};

const SEPARATORS: [u8; 4] = *b",;\t|";
const READ_COLUMNS: [&str; 8] = ["file", "entry", "line", "id", "text", "kind", "categories", "subtype"];

/// A cell that is empty and a column that is missing are the same.
pub struct ReviewedRow {
    /// Where it starts in the sheet, from 1.
    pub sheet_line: usize,
    pub file: String,
    pub entry: String,
    pub line: Option<usize>,
    pub id: String,
    pub text: String,
    kind: String,
    categories: String,
    subtype: String,
}

/// The rows that state a class.
pub fn rows(sheet: &str) -> Result<Vec<ReviewedRow>> {
    let lines = Lines::new(sheet, Unit::Character);
    for separator in SEPARATORS {
        let mut builder = csv::ReaderBuilder::new();
        let reader =
            builder.delimiter(separator).has_headers(false).flexible(true).from_reader(sheet.as_bytes());
        let mut records = reader.into_records().flatten();
        let Some(header) = records.find(is_header) else { continue };
        for name in READ_COLUMNS {
            ensure!(places(&header, name).count() <= 1, "there are two columns named `{name}`");
        }
        let columns = READ_COLUMNS.map(|name| places(&header, name).next());
        let rows = records.filter(|record| !is_header(record)).map(|record| {
            let [file, entry, line, id, text, kind, categories, subtype] =
                columns.map(|column| plain(column.and_then(|column| record.get(column)).unwrap_or_default()));
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let start = sheet.len() - sheet[start..].trim_start_matches(['\r', '\n']).len();
            let (sheet_line, line) = (lines.shown(start).0, line.parse().ok());
            ReviewedRow { sheet_line, file, entry, line, id, text, kind, categories, subtype }
        });
        return Ok(rows
            .filter(|row| [&row.kind, &row.categories, &row.subtype].iter().any(|cell| !cell.is_empty()))
            .collect());
    }
    bail!("no row names the columns `kind`, and `id` or `text`, as `classify --format csv` writes them")
}

/// A value as it compares: without the apostrophe that guards against formulas, and with single spaces.
pub fn plain(cell: &str) -> String {
    cell.trim_start().trim_start_matches('\'').split_whitespace().collect::<Vec<_>>().join(" ")
}

fn places(header: &StringRecord, name: &str) -> impl Iterator<Item = usize> {
    header
        .iter()
        .enumerate()
        .filter(move |(_, cell)| cell.trim().eq_ignore_ascii_case(name))
        .map(|(place, _)| place)
}

fn is_header(record: &StringRecord) -> bool {
    let has = |name| places(record, name).next().is_some();
    has("kind") && (has("id") || has("text"))
}

impl ReviewedRow {
    pub fn class(&self, options: &Options) -> Result<Class, String> {
        let unknown = |what: &str, word: &str| format!("there is no {what} `{word:.60}`");
        let in_words =
            || class_of(&self.kind).filter(|class| class.categories.is_empty()).map(|class| class.kind);
        let kind = match Kind::from_name(&self.kind).or_else(in_words) {
            Some(kind) => kind,
            None if self.kind.is_empty() => return Err("it has no kind".into()),
            None => return Err(unknown("kind", &self.kind) + "; write functional or non-functional"),
        };
        let mut class = Class::of_kind(kind);
        for word in self.categories.split([',', ';', '|', '/']).map(str::trim).filter(|word| !word.is_empty())
        {
            let category = options.category(word).ok_or_else(|| unknown("category", word))?;
            class.categories.extend((!class.categories.contains(&category)).then_some(category));
        }
        if !self.subtype.is_empty() {
            let subtype =
                Subtype::from_name(&self.subtype).ok_or_else(|| unknown("subtype", &self.subtype))?;
            // A reviewer who changes the kind often leaves the old subtype standing.
            class.subtype = (kind == Kind::Functional).then_some(subtype);
        }
        Ok(class)
    }

    /// How a message speaks of it.
    pub fn name(&self) -> String {
        format!("`{:.60}`", if self.id.is_empty() { &self.text } else { &self.id })
    }
}
