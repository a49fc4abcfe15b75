//! What holds for any Markdown: tags change nothing else, what is kept between edits changes nothing at all, and no input panics.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Parser};
use reqlens::document::markdown::{MarkdownReader, format_tag, tag_at};
use reqlens::document::{Change, Document, Gate, Options, Reader, Requirement, Retag, TagStyle, apply_edits};
use reqlens_runtime::{Category, Class, Kind, Subtype};

#[rustfmt::skip]
const LEADS: &[&str] = &[
    "", "", "\n", "\n", "- ", "- ", "  - ", "    * ", "1. ", "- [x] ", "> ", "\t", "\n    ", "\\- ", "- **FR-1**: ", "- [NFR-2] ", "**[REQ-3]** ", "2.3.1. ",
    "- **Security:** ", "- **性能**：", "**Description:** ", "Priority: ", "### FR-4 ", "## ", "| R5 | ", "| 🔒 | Usability | ", "<li>",
];
#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "The gate shall open.", "The gate shall open", "The gate MUST beep. It MAY blink. That helps.", "**The gate shall shut.**", "The gate shall *shut*",
    "The gate shall log `a|b`", "The gate shall show [a map](m.md)", "The gate shall accept:", "coins", "Export to PDF", "闸机必须打开。系统应记录通行。",
    "Kapı açılmalıdır.", "As a rider, I want a seat", "and stays so &amp; waits", "Users can pay by card.", "It shall do **this. It shall** do that.",
    "It shall sail &mdash;", "It shall see [1]", "**Fares**", "Rationale:", "TBD", "It shall wave.<br>It shall bow.", "It shall rest ![i](i.png)",
    "[It shall glow.]{.mark}",
];
const ENDS: &[&str] = &["", "", "", "", " ", "  ", "\\", " |", "|", " | Must |", " ##", " <!-- note -->"];
#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "", "## Functional requirements", "## Non-functional requirements", "#### Acceptance Criteria", "## Glossary", "---", "```", "\n[FR]: fr.md\n",
    "\n| ID | Description |\n|-|-|", "`req~gate~1`", "\n| Functional | Non-functional |\n|-|-|", "\n| Stimulus | Response | Measure |\n|-|-|-|",
];
#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "[", "]", "(", ")", "*", "**", "_", "`", "~~", "<", ">", "<!--", "-->", "|", "\\", "#", "-", ":", "：", ".", "。", " ", "  ", "\t", "\n", "\r", "\0", "é",
    "e\u{301}", "İ", "🚲", "\u{a0}", "\u{feff}", "一", "FR", "1", "&amp;", "&#x1F600;", "&nbsp;", "[FR]", "[NFR?: x]", "<!-- FR -->", "<tr>", "<td>", "<h2>",
    "<!-- reqlens: ignore -->", "<!-- reqlens: on -->", "shall", "ID: ", "A",
];

/// What ties far parts of a long file together, or changes how all that follows is scanned.
#[rustfmt::skip]
const REACHING: &[&str] = &[
    "# Requirements", "### FR-7 Fares", "### Fares", "\n**FR-8**\n", "\n1.2 Night fares\n", "\n**Night fares**\n", "- FR-7 Fares", "- FR-8: The gate shall wait.",
    "| FR-7 | Fares at night |", "| Security | |", "\nThe gate shall:", "<!-- reqlens: off -->", "<!-- reqlens: on -->", "<!-- reqlens: ignore -->",
    "### FR-9 Seats [FR]", "<!--", "-->", "<table><tr><td>FR-2</td>", "</tr></table>", "---\ntitle: Guide", "===",
];

fn lines() -> impl Strategy<Value = String> {
    let stated = (select(LEADS), select(TEXTS), select(ENDS))
        .prop_map(|(lead, text, end)| format!("{lead}{text}{end}"));
    prop_oneof![3 => stated, 1 => select(LINES).prop_map(String::from)]
}

fn saved(lines: impl Strategy<Value = Vec<String>>) -> impl Strategy<Value = String> {
    (select(&["", "\u{feff}"][..]), lines, select(&["\n", "\r\n", "\r"][..]))
        .prop_map(|(mark, lines, line_end)| format!("{mark}{}", lines.join("\n").replace('\n', line_end)))
}

fn documents() -> impl Strategy<Value = String> {
    saved(prop::collection::vec(lines(), 1..12))
}

/// A document after each of some edits, each of which removes up to `most_removed` bytes.
fn versions(
    documents: impl Strategy<Value = String>,
    most_removed: usize,
    typed: impl Strategy<Value = String>,
) -> impl Strategy<Value = Vec<String>> {
    let removed = prop_oneof![0..4_usize, 0..=most_removed];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), removed, typed), 1..16);
    (documents, edits).prop_map(|(mut source, edits)| {
        let edit = |(place, removed, typed): (prop::sample::Index, usize, String)| {
            let start = source.floor_char_boundary(place.index(source.len() + 1));
            source.replace_range(start..source.ceil_char_boundary(start + removed), &typed);
            source.clone()
        };
        edits.into_iter().map(edit).collect()
    })
}

fn scraps() -> impl Strategy<Value = String> {
    select(SCRAPS).prop_map(String::from)
}

/// Of many pages, with runs of like lines that make long lists and tables.
fn long_versions() -> impl Strategy<Value = Vec<String>> {
    let line = || prop_oneof![3 => lines(), 1 => select(REACHING).prop_map(String::from)];
    let run = (line(), prop_oneof![4 => Just(1), 1 => 2..12_usize]).prop_map(|(line, count)| {
        let fenced = if line == "```" || line == "<!--" { "```\n```" } else { &line };
        (0..count).map(|number| fenced.replace("-1", &format!("-{number}"))).collect::<Vec<_>>().join("\n")
    });
    let typed = prop_oneof![scraps(), line().prop_map(|line| format!("\n{line}\n"))];
    versions(saved(prop::collection::vec(run, 0..70)), 300, typed)
}

/// Reads each version in turn, as an editor does, and compares it with what a new reader finds.
fn reread_all(
    versions: &[String],
    page_size: usize,
    options: &Options,
) -> Result<Vec<Document>, TestCaseError> {
    let (mut reader, mut last) = (MarkdownReader::with_page_size(page_size), "");
    let mut documents = Vec::new();
    for source in versions {
        let paged = reader.reread(source, &Change::between(last, source), options).unwrap();
        let fresh = MarkdownReader::with_page_size(page_size).read(source, options).unwrap();
        prop_assert_eq!(
            (paged.all(), &paged.remark),
            (&fresh.requirements[..], &fresh.remark),
            "from {:?} to {:?}",
            last,
            source
        );
        for one in &fresh.requirements {
            let mut places = one.places().map(|place| place.start).chain([one.anchor]);
            prop_assert!(places.all(|place| paged.near(place..place).any(|near| near == one)));
        }
        prop_assert!(fresh.requirements.is_sorted_by_key(|one| one.span.start));
        documents.push(fresh);
        last = source;
    }
    Ok(documents)
}

fn classes() -> impl Strategy<Value = Class> {
    select(vec![
        Class::of_kind(Kind::Functional),
        Class { subtype: Some(Subtype::Policy), ..Class::of_kind(Kind::Functional) },
        Class { categories: Category::built_in().take(2).collect(), ..Class::of_kind(Kind::NonFunctional) },
    ])
}

fn retag_all(
    source: &str,
    class: Option<&Class>,
    confirmed: bool,
    options: &Options,
) -> (Vec<Requirement>, String) {
    let mut reader = MarkdownReader::default();
    let found = reader.read(source, options).unwrap().requirements;
    let changes: Vec<_> =
        found.iter().map(|requirement| Retag { requirement, class: class.cloned(), confirmed }).collect();
    let edited = apply_edits(source, &reader.retag(source, &changes, options));
    (found, edited)
}

fn meaning(found: &[Requirement]) -> Vec<impl PartialEq + std::fmt::Debug> {
    found
        .iter()
        .map(|one| (&one.text.plain, one.id.as_ref().map(|id| (&id.name, id.unique)), &one.declared))
        .collect()
}

/// The page as a CommonMark parser sees it, without comments, visible tags and spaces.
fn rendered(source: &str, tag: &str) -> String {
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let describe = |event| match event {
        Event::Text(text) | Event::Html(text) => text.into_string(),
        Event::InlineHtml(html) if html.starts_with("<!--") => String::new(),
        Event::Code(code) => format!("`{code}`"),
        other => format!("{other:?}"),
    };
    let page: String =
        Parser::new_ext(&source, pulldown_cmark::Options::ENABLE_TABLES).map(describe).collect();
    page.replace(tag, "").replace([' ', '\t'], "")
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn tags_change_nothing_but_themselves(source in documents(), class in classes(), confirmed: bool, as_comment: bool) {
        let options = Options { tag_style: if as_comment { TagStyle::Comment } else { TagStyle::Brackets }, ..Options::default() };
        let (before, tagged) = retag_all(&source, Some(&class), confirmed, &options);
        let (after, tagged_twice) = retag_all(&tagged, Some(&class), confirmed, &options);
        prop_assert_eq!(meaning(&before), meaning(&after), "in {:?}", tagged);
        prop_assert!(after.iter().all(|one| one.tag.as_ref().is_some_and(|tag| *tag.class == class && tag.confirmed == confirmed)));
        prop_assert_eq!(&tagged_twice, &tagged);
        prop_assert_eq!(&retag_all(&tagged, None, confirmed, &options).1, &source);
        let visible = format_tag(&class, confirmed, TagStyle::Brackets);
        let in_html = format_tag(&class, confirmed, TagStyle::Comment).replace(' ', "");
        prop_assert_eq!(rendered(&tagged, &visible).replace(&in_html, ""), rendered(&source, &visible), "in {:?}", tagged);
    }

    #[test]
    fn silencing_changes_nothing_else(source in documents(), which: prop::sample::Index) {
        let (mut reader, options) = (MarkdownReader::default(), Options::default());
        let before = reader.read(&source, &options).unwrap().requirements;
        if !before.is_empty() {
            let edit = reader.silence(&source, which.get(&before), "misfiled").unwrap();
            let after = reader.read(&apply_edits(&source, &[edit]), &options).unwrap().requirements;
            prop_assert_eq!(meaning(&before), meaning(&after));
            prop_assert!(which.get(&after).silence.covers("misfiled"));
        }
    }

    #[test]
    fn reading_again_equals_reading_afresh_and_spans_are_sound(versions in versions(documents(), 3, scraps()), class in classes()) {
        let options = Options::default();
        for (source, document) in versions.iter().zip(reread_all(&versions, 12, &options)?) {
            for one in &document.requirements {
                let marks = [one.id.as_ref().map(|id| &id.span), one.tag.as_ref().map(|tag| &tag.span), one.unknown_tag.as_ref().map(|tag| &tag.span)];
                let words = one.text.plain.split(' ').map(|word| word.as_ptr().addr() - one.text.plain.as_ptr().addr()).map(|start| one.text.locate(start..one.text.plain.len()));
                for span in marks.into_iter().flatten().cloned().chain([one.span.clone(), one.span.start..one.anchor]).chain(words) {
                    prop_assert!(source.get(span.clone()).is_some(), "{:?} in {:?}", span, source);
                }
                prop_assert!(tag_at(source, one.anchor).is_none_or(|tag| source.get(tag.word).is_some()));
            }
            retag_all(source, Some(&class), true, &options);
            retag_all(source, None, true, &options);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn reading_a_long_file_again_equals_reading_afresh(
        versions in long_versions(),
        page_size in 8..40_usize,
        (name, gate) in select(&[("", Gate::Open), ("", Gate::Detect), ("README.md", Gate::Detect)][..]),
    ) {
        reread_all(&versions, page_size, &Options { name: name.into(), gate, ..Options::default() })?;
    }
}
