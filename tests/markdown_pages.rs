//! A long file is read page by page, and that must not show.

use reqlens::document::markdown::MarkdownReader;
use reqlens::document::{Change, Options, Reader};

const PAGE_SIZE: usize = 128;
const COUNT: usize = 500;

fn numbered(entry: impl Fn(usize) -> String) -> String {
    (1..=COUNT).map(entry).collect()
}

#[track_caller]
fn assert_reads_as_one_piece(source: &str, count: usize) {
    let read =
        |size| MarkdownReader::with_page_size(size).read(source, &Options::default()).unwrap().requirements;
    let (paged, whole) = (read(PAGE_SIZE), read(source.len()));
    assert_eq!(paged.iter().zip(&whole).find(|(paged, whole)| paged != whole), None);
    assert_eq!((paged.len(), whole.len()), (count, count));
}

#[test]
fn a_long_list_stays_under_its_headings_and_its_introduction() {
    let items = numbered(|number| format!("- Lock gate {number} at night\n"));
    assert_reads_as_one_piece(
        &format!("# Ferry\n## Non-functional requirements\n### Security\n{items}"),
        COUNT,
    );
    assert_reads_as_one_piece(&format!("## Functional requirements\n\nThe system shall:\n{items}"), COUNT);
    assert_reads_as_one_piece(
        &format!("## Functional requirements\n## Gates\n{items}## Glossary\n{items}"),
        COUNT,
    );
    let nested = items.replace("- ", "  - ");
    assert_reads_as_one_piece(
        &format!("## Non-functional requirements\n- Security\n{nested}- Usability\n{nested}"),
        2 * COUNT,
    );
}

#[test]
fn a_long_table_keeps_its_header_its_subheadings_and_its_wrapped_rows() {
    let rows = numbered(|number| {
        format!("| {number} | Gate {number} opens in a second | Efficiency |\n| | even at night | |\n")
    });
    assert_reads_as_one_piece(
        &format!("# Requirements\n| No. | Requirement | Type |\n|-|-|-|\n{rows}"),
        COUNT,
    );
    let rows = numbered(|number| format!("| Open gate {number} | Its design is in the shared folder |\n"));
    assert_reads_as_one_piece(
        &format!("# Requirements\n| | |\n|-|-|\n| **Requirement** | **Notes** |\n{rows}"),
        COUNT,
    );
    let rows = numbered(|number| format!("| R-{number} | The gate {number} shall lock. |\n"));
    assert_reads_as_one_piece(
        &format!("| ID | Description |\n|-|-|\n| Security | |\n{rows}| Usability | |\n{rows}"),
        2 * COUNT,
    );
}

#[test]
fn what_belongs_to_one_requirement_stays_together() {
    let cards = numbered(|number| {
        format!("### FR-{number} Gate\n#### Description\nIt opens at night.\n#### Rationale\nIt must.\n")
    });
    assert_reads_as_one_piece(&format!("## Requirements\n{cards}"), COUNT);
    assert_reads_as_one_piece(
        &numbered(|number| format!("`req~gate-{number}~1`\n\nThe gate shall open at night.\n\n")),
        COUNT,
    );
    assert_reads_as_one_piece(
        &numbered(|number| format!("As a rider of line {number},\n\nI want a seat\n\nSo that I rest.\n\n")),
        COUNT,
    );
    assert_reads_as_one_piece(
        &numbered(|number| format!("<!-- reqlens: ignore -->\n- Gate {number} shall lock.\n")),
        COUNT,
    );
}

#[test]
fn ids_and_switches_reach_across_pages() {
    let items = numbered(|number| format!("- FR-{number}: The gate shall lock.\n"));
    let summary = numbered(|number| format!("| FR-{number} | Locking the gate |\n"));
    assert_reads_as_one_piece(
        &format!("## Gates\n{items}- FR-1: It shall beep.\n## Summary\n{summary}"),
        COUNT + 1,
    );
    assert_reads_as_one_piece(&format!("## Gates\n{items}## Docks\n{items}"), 2 * COUNT);
    assert_reads_as_one_piece(
        &format!("<!-- reqlens: off -->\n{items}<!-- reqlens: on -->\n- The dock shall beep."),
        1,
    );
    let shared = numbered(|number| format!("- Gate {number} shall lock.\n"));
    assert_reads_as_one_piece(&format!("## NFR-1 Locks\n{shared}"), COUNT);
}

#[test]
fn an_edit_changes_what_far_pages_find() {
    let filler = numbered(|number| format!("- Gate {number} shall lock.\n"));
    let cases = [
        // A numbered line is an entry of the contents once it comes again as a heading.
        (
            format!("## Requirements\n\n1.1 Night fares\n\n1.2 Gates\n{filler}\n## Day fares\n"),
            "Day",
            "Night",
        ),
        // Once a paragraph states the requirement, the items below are its details.
        (
            format!("## FR-1 Gates\n\nWhy?\n{}", filler.replace("shall lock", "locks")),
            "Why?",
            "The gates shall lock.",
        ),
        (format!("- FR-1: It shall beep.\n## Gates\n{filler}## Summary\n- FR-2 Beeping\n"), "FR-1", "FR-2"),
    ];
    for (before, old, new) in cases {
        let (after, options) = (before.replace(old, new), Options::default());
        let mut reader = MarkdownReader::with_page_size(PAGE_SIZE);
        let count = reader.reread(&before, &Change::default(), &options).unwrap().count();
        let again = reader.reread(&after, &Change::between(&before, &after), &options).unwrap();
        assert!(again.all() == reader.read(&after, &options).unwrap().requirements, "after typing {new}");
        assert!(again.count() < count, "after typing {new}");
    }
}
