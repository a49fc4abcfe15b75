//! What holds for any Markdown: tags change nothing else, the cache changes nothing at all, and no input panics.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Parser};
use reqlens::document::markdown::{MarkdownReader, format_tag, tag_at};
use reqlens::document::{Options, Reader, Requirement, Retag, TagStyle, apply_edits};
use reqlens_runtime::{Category, Class, Kind, Subtype};

#[rustfmt::skip]
const LEADS: &[&str] = &[
    "", "", "\n", "\n", "- ", "- ", "  - ", "    * ", "1. ", "- [x] ", "> ", "\t", "\\- ", "- **FR-1**: ", "- [NFR-2] ", "**[REQ-3]** ", "2.3.1. ",
    "- **Security:** ", "- **性能**：", "**Description:** ", "Priority: ", "### FR-4 ", "## ", "| R5 | ", "| 🔒 | Usability | ", "<li>",
];
#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "The gate shall open.", "The gate shall open", "The gate MUST beep. It MAY blink. That helps.", "**The gate shall shut.**", "The gate shall *shut*",
    "The gate shall log `a|b`", "The gate shall show [a map](m.md)", "The gate shall accept:", "coins", "Export to PDF", "闸机必须打开。系统应记录通行。",
    "Kapı açılmalıdır.", "As a rider, I want a seat", "and stays so &amp; waits", "Users can pay by card.", "It shall do **this. It shall** do that.",
    "It shall sail &mdash;", "It shall see [1]", "**Fares**", "Rationale:", "TBD", "It shall wave.<br>It shall bow.", "It shall rest ![i](i.png)",
];
const ENDS: &[&str] = &["", "", "", "", " ", "  ", "\\", " |", "|", " | Must |", " ##", " <!-- note -->"];
#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "", "## Functional requirements", "## Non-functional requirements", "#### Acceptance Criteria", "## Glossary", "---", "```", "\n[FR]: fr.md\n",
    "\n| ID | Description |\n|-|-|", "`req~gate~1`",
];
#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "[", "]", "(", ")", "*", "**", "_", "`", "~~", "<", ">", "<!--", "-->", "|", "\\", "#", "-", ":", "：", ".", "。", " ", "  ", "\t", "\n", "\r", "\0", "é",
    "e\u{301}", "İ", "🚲", "\u{a0}", "\u{feff}", "一", "FR", "1", "&amp;", "&#x1F600;", "&nbsp;", "[FR]", "[NFR?: x]", "<!-- FR -->", "<tr>", "<td>", "<h2>",
    "<!-- reqlens: ignore -->", "<!-- reqlens: on -->", "shall", "ID: ", "A",
];

fn documents() -> impl Strategy<Value = String> {
    let stated = (select(LEADS), select(TEXTS), select(ENDS))
        .prop_map(|(lead, text, end)| format!("{lead}{text}{end}"));
    let line = prop_oneof![3 => stated, 1 => select(LINES).prop_map(String::from)];
    (select(&["", "\u{feff}"][..]), prop::collection::vec(line, 1..12), select(&["\n", "\r\n", "\r"][..]))
        .prop_map(|(mark, lines, line_end)| format!("{mark}{}", lines.join("\n").replace('\n', line_end)))
}

/// A document after each of some edits, which break its syntax.
fn versions() -> impl Strategy<Value = Vec<String>> {
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..4_usize, select(SCRAPS)), 1..16);
    (documents(), edits).prop_map(|(mut source, edits)| {
        let edit = |(place, removed, typed): (prop::sample::Index, usize, &str)| {
            let start = source.floor_char_boundary(place.index(source.len() + 1));
            source.replace_range(start..source.ceil_char_boundary(start + removed), typed);
            source.clone()
        };
        edits.into_iter().map(edit).collect()
    })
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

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
    fn reading_again_equals_reading_afresh_and_spans_are_sound(versions in versions(), class in classes()) {
        let (mut reader, options) = (MarkdownReader::default(), Options::default());
        for source in &versions {
            let document = reader.read(source, &options).unwrap();
            prop_assert_eq!(&document, &MarkdownReader::default().read(source, &options).unwrap());
            prop_assert!(document.requirements.is_sorted_by_key(|one| one.span.start));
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
