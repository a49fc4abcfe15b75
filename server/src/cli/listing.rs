//! The output formats of `classify`.

use std::io::{self, Write};

use anyhow::Result;
use reqlens_runtime::{Category, Class, Kind, Prediction, Subtype};
use serde::{Serialize, Serializer};

use super::{print, printable, sheet, write_json_array};
use crate::analysis::Classified;
use crate::document::Source;

/// A longer cell sticks out of its column, rather than widening every row.
const WIDEST_COLUMN: usize = 60;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
}

pub struct Row<'a> {
    pub file: &'a str,
    pub entry: Option<&'a str>,
    /// The first and the last, from 1.
    pub lines: [usize; 2],
    pub item: &'a Classified<'a>,
}

impl Format {
    pub fn print<'a>(self, rows: impl Iterator<Item = Row<'a>>) -> Result<()> {
        print(|out| match self {
            Self::Table => write_table(out, &rows.collect::<Vec<_>>()),
            Self::Json => write_json_array(out, rows.map(JsonRow::from)),
            Self::Csv => sheet::write(out, rows),
        })
    }
}

fn write_table(out: &mut dyn Write, rows: &[Row]) -> io::Result<()> {
    for document in rows.chunk_by(|a, b| (a.file, a.entry) == (b.file, b.entry)) {
        let cells = |row: &Row| {
            [row.lines[0].to_string(), printable(row.item.id().unwrap_or_default()), row.item.label()]
        };
        let cells: Vec<[String; 3]> = document.iter().map(cells).collect();
        let [line_width, id_width, class_width] = [0, 1, 2].map(|column| {
            cells.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN)
        });
        let gap = if id_width == 0 { "" } else { "  " };
        let name: Vec<&str> = [document[0].file].into_iter().chain(document[0].entry).collect();
        writeln!(out, "{}", printable(&name.join("!")))?;
        for (row, [line, id, class]) in document.iter().zip(cells) {
            writeln!(
                out,
                "  {line:>line_width$}  {id:id_width$}{gap}{class:class_width$}  {}",
                printable(row.item.text())
            )?;
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct JsonRow<'a> {
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<&'a str>,
    line: usize,
    end_line: usize,
    id: Option<&'a str>,
    text: &'a str,
    #[serde(flatten)]
    effective: Class,
    predicted: JsonPrediction<'a>,
    declared: Option<JsonDeclared>,
    tag: Option<JsonTag<'a>>,
}

#[derive(Serialize)]
struct JsonPrediction<'a> {
    kind: Kind,
    confidence: f32,
    categories: Vec<Category>,
    subtype: Option<Subtype>,
    #[serde(serialize_with = "scores")]
    scores: &'a Prediction,
}

#[derive(Serialize)]
struct JsonDeclared {
    kind: Kind,
    categories: Vec<Category>,
    source: Source,
}

#[derive(Serialize)]
struct JsonTag<'a> {
    #[serde(flatten)]
    class: &'a Class,
    confirmed: bool,
}

impl<'a> From<Row<'a>> for JsonRow<'a> {
    fn from(Row { file, entry, lines: [line, end_line], item }: Row<'a>) -> Self {
        let (scores, Class { kind, categories, subtype }) = (&*item.prediction, item.prediction.class());
        Self {
            file,
            entry,
            line,
            end_line,
            id: item.id(),
            text: item.text(),
            effective: item.effective(),
            predicted: JsonPrediction {
                kind,
                confidence: rounded(scores.confidence),
                categories,
                subtype,
                scores,
            },
            declared: item.declared().map(|declared| JsonDeclared {
                kind: declared.class.kind,
                categories: declared.class.categories.clone(),
                source: declared.source,
            }),
            tag: item
                .requirement
                .tag
                .as_ref()
                .map(|tag| JsonTag { class: &tag.class, confirmed: tag.confirmed }),
        }
    }
}

fn scores<S: Serializer>(prediction: &&Prediction, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(prediction.category_scores().map(|(category, score)| (category, rounded(score))))
}

fn rounded(probability: f32) -> f32 {
    (probability * 1000.0).round() / 1000.0
}
