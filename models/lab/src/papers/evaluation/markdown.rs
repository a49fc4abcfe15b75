//! Tables in Markdown.

/// Padded, so that it reads in a terminal too.
pub fn markdown_table(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let plain = |cell: String| cell.replace('|', "\\|").replace(char::is_control, " ");
    let mut rows = Vec::from_iter(
        [header].into_iter().chain(rows).map(|row| Vec::from_iter(row.into_iter().map(plain))),
    );
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).clamp(1, 200);
    let widths = Vec::from_iter((0..rows[0].len()).map(width));
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        String::from_iter(row.iter().zip(&widths).map(|(cell, &width)| format!("| {cell:width$} ")))
    };
    rows.iter().map(|row| line(row) + "|\n").collect()
}
