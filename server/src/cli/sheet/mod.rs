//! The CSV sheet of `classify`, for review in a spreadsheet, and its way back through `tag --from`.

mod decisions;
mod matching;
mod places;
mod reviewed;

use std::io::{self, Write};

pub use decisions::Decisions;
use reqlens_runtime::{Category, Subtype};
pub use reviewed::rows;

use super::listing::Row;

const COLUMNS: [&str; 11] = [
    "file",
    "entry",
    "line",
    "id",
    "text",
    "kind",
    "categories",
    "subtype",
    "predicted",
    "confidence",
    "tag",
];

pub fn write<'a>(out: &mut dyn Write, rows: impl Iterator<Item = Row<'a>>) -> io::Result<()> {
    let mut sheet = csv::Writer::from_writer(out);
    sheet.write_record(COLUMNS).map_err(cause)?;
    for Row { file, entry, lines, item } in rows {
        let class = item.effective();
        let tag = item
            .requirement
            .tag
            .as_ref()
            .map_or("", |tag| if tag.confirmed { "confirmed" } else { "suggested" });
        let cells = [
            file,
            entry.unwrap_or_default(),
            &lines[0].to_string(),
            item.id().unwrap_or_default(),
            item.text(),
            class.kind.name(),
            &class.categories.iter().map(Category::name).collect::<Vec<_>>().join(", "),
            class.subtype.map_or("", Subtype::name),
            item.prediction.kind.name(),
            &format!("{:.2}", item.prediction.confidence),
            tag,
        ];
        sheet.write_record(cells.map(as_text)).map_err(cause)?;
    }
    sheet.flush()
}

/// The library's own conversion hides that a pipe was closed.
fn cause(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(cell: &str) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell.to_owned() }
}
