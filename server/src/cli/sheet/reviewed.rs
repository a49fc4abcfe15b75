//! A sheet as a spreadsheet has saved it.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use csv::StringRecord;
use reqlens_learning::Example;
use reqlens_runtime::{Class, Kind, Subtype};
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use crate::document::Options;
use crate::files::{at_most_rows, read_sheet};
use crate::language::class_of;
use crate::positions::{FixedLines, Positions, Unit};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The reader keeps eight bytes for each cell of a row, however empty.
const MOST_CELLS: usize = 32_000_000;
/// Those that state a class. So many fit in memory beside the largest document.
const MOST_ROWS: usize = 200_000;
const LAST_HEADER_ROW: usize = 1000;
/// A last row that no text can hold. A quote that is left open takes it in, with all the rows before it.
const END: &str = "\n\0";
const READ_COLUMNS: [&str; 9] =
    ["file", "entry", "line", "id", "text", "kind", "categories", "subtype", "labels"];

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
    /// Kind, categories and subtype in one cell.
    labels: String,
}

/// The rows that state a class.
pub fn rows(path: &Path) -> Result<Vec<ReviewedRow>> {
    let sheet = Arc::new(read_sheet(path)?);
    for separator in SEPARATORS {
        let cells = sheet.bytes().filter(|byte| [separator, b'\n', b'\r'].contains(byte)).count();
        ensure!(cells <= MOST_CELLS, "more than the limit of {MOST_CELLS} cells");
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        let reader = builder.from_reader(sheet.as_bytes().chain(END.as_bytes()));
        let mut records = reader.into_records().flatten();
        if let Some(header) = records.by_ref().take(LAST_HEADER_ROW).find(is_header) {
            return rows_below(&header, records, &sheet);
        }
    }
    bail!(
        "no row names the columns `kind` or `labels`, and `id` or `text`, as `classify --format csv` writes them"
    )
}

fn rows_below(
    header: &StringRecord,
    records: impl Iterator<Item = StringRecord>,
    sheet: &Arc<String>,
) -> Result<Vec<ReviewedRow>> {
    for name in READ_COLUMNS {
        ensure!(places(header, name).count() <= 1, "there are two columns named `{name}`");
    }
    let columns = READ_COLUMNS.map(|name| places(header, name).next());
    let lines = FixedLines::new(Arc::clone(sheet), Unit::Character);
    let mut left_open = None;
    let filled = records.filter(|record| !["", END.trim_start()].contains(&record.as_slice()));
    let rows = filled.filter(|record| !is_header(record)).map(|record| {
        let [file, entry, line, id, text, kind, categories, subtype, labels] =
            columns.map(|column| plain(column.and_then(|column| record.get(column)).unwrap_or_default()));
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = sheet.len() - sheet[start..].trim_start_matches(['\r', '\n']).len();
        let (sheet_line, line) = (lines.shown(start).0, line.parse().ok());
        left_open = record.as_slice().ends_with(END).then_some(sheet_line);
        ReviewedRow { sheet_line, file, entry, line, id, text, kind, categories, subtype, labels }
    });
    let states_class = |row: &ReviewedRow| {
        [&row.kind, &row.categories, &row.subtype, &row.labels].iter().any(|cell| !cell.is_empty())
    };
    let rows = at_most_rows(MOST_ROWS, rows.filter(states_class))?;
    if let Some(line) = left_open {
        bail!("line {line}: a cell opens a quote that is never closed");
    }
    Ok(rows)
}

/// A value as it compares: without the apostrophe that guards against formulas, and with single spaces.
pub fn plain(cell: &str) -> String {
    let cell: String = cell.trim_start().trim_start_matches('\'').nfc().collect();
    cell.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn places(header: &StringRecord, name: &str) -> impl Iterator<Item = usize> {
    let singular = match name {
        "categories" => "category",
        "labels" => "label",
        _ => name,
    };
    header
        .iter()
        .enumerate()
        .filter(move |(_, cell)| [name, singular].iter().any(|name| cell.trim().eq_ignore_ascii_case(name)))
        .map(|(place, _)| place)
}

fn is_header(record: &StringRecord) -> bool {
    let has = |name| places(record, name).next().is_some();
    (has("kind") || has("categories") || has("labels")) && (has("id") || has("text"))
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([',', ';', '|', '/']).map(str::trim).filter(|word| !word.is_empty())
}

fn kind_named(name: &str) -> Option<Kind> {
    let in_words = || class_of(name).filter(|class| class.categories.is_empty()).map(|class| class.kind);
    Kind::from_name(name).or_else(in_words)
}

impl ReviewedRow {
    pub fn class(&self, options: &Options) -> Result<Class, String> {
        let Example { kind, categories, subtype, .. } = self.example(options)?;
        Ok(Class { kind: kind.ok_or("it has no kind")?, categories: categories.unwrap_or_default(), subtype })
    }

    /// As much of a class as the row states.
    pub fn example(&self, options: &Options) -> Result<Example, String> {
        let unknown = |what: &str, word: &str| format!("there is no {what} `{word:.60}`");
        let mut kind = kind_named(&self.kind);
        if kind.is_none() && !self.kind.is_empty() {
            return Err(unknown("kind", &self.kind) + "; write functional or non-functional");
        }
        let mut subtype = Subtype::from_name(&self.subtype);
        if subtype.is_none() && !self.subtype.is_empty() {
            return Err(unknown("subtype", &self.subtype));
        }
        let says_none = self.categories.eq_ignore_ascii_case("none");
        let named = words(&self.categories).filter(|_| !says_none);
        let named = named.map(|word| options.category(word).ok_or_else(|| unknown("category", word)));
        let mut categories: Vec<_> = named.collect::<Result<_, _>>()?;
        // Beside a kind, a column of labels may hold anything, such as those of an issue tracker.
        let labels = if kind.is_some() { "" } else { &self.labels };
        for word in words(labels) {
            if let Some(category) = options.category(word) {
                categories.push(category);
            } else if let Some(named) = Subtype::from_name(word) {
                subtype = Some(named);
            } else {
                let named = kind_named(word).ok_or_else(|| unknown("class", word))?;
                if kind.replace(named) == Some(named.other()) {
                    return Err("it has both kinds".into());
                }
            }
        }
        let kind = kind
            .or(subtype.map(|_| Kind::Functional))
            .or((!labels.is_empty()).then_some(Kind::NonFunctional));
        // A reviewer who changes the kind often leaves the old subtype standing.
        let subtype = subtype.filter(|_| kind == Some(Kind::Functional));
        let mut seen = FxHashSet::default();
        categories.retain(|category| seen.insert(category.clone()));
        let is_stated = says_none || subtype.is_some() || !categories.is_empty();
        Ok(Example { text: self.text.clone(), kind, categories: is_stated.then_some(categories), subtype })
    }

    /// How a message speaks of it.
    pub fn name(&self) -> String {
        format!("`{:.60}`", if self.id.is_empty() { &self.text } else { &self.id })
    }
}
