mod common;

use std::cell::RefCell;

use common::lsp::{Client, apply_action, apply_edits, caret, range};
use common::{Project, SPEC, column};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use reqlens::positions::{FixedLines, Lines, Positions, Unit};
use serde_json::{Value, json};

const URI: &str = "file:///specs/dock.md";
const TYPED: [&str; 14] = [
    "",
    "\n",
    "\r\n",
    "\r",
    "🚲",
    "ş",
    "```\n",
    "<!-- ",
    " -->",
    "## Security\n",
    "| a | b |\n|-|-|\n",
    " [NFR?: legal]",
    "\n- FR-1: The dock shall beep.",
    "**",
];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}

fn position(text: &str, at: Index) -> (usize, usize) {
    let lines: Vec<String> = text.replace("\r\n", "\n").split(['\n', '\r']).map(str::to_owned).collect();
    let places: Vec<_> = (0..)
        .zip(&lines)
        .flat_map(|(number, line)| {
            line.char_indices()
                .map(|(end, _)| end)
                .chain([line.len()])
                .map(move |end| (number, line[..end].encode_utf16().count()))
        })
        .collect();
    *at.get(&places)
}

#[test]
fn after_any_edits_the_answers_equal_those_of_a_fresh_open() {
    assert_edits_equal_a_fresh_open(SPEC, 24);
}

#[test]
fn so_they_do_in_a_file_of_several_pages() {
    let section = |number| {
        format!("## Dock {number}\n{}- FR-{number}: The dock shall beep. 🚲\n", "  - Why?\n".repeat(60))
    };
    assert_edits_equal_a_fresh_open(&format!("{SPEC}{}", String::from_iter((10..50).map(section))), 6);
}

fn assert_edits_equal_a_fresh_open(original: &str, cases: u32) {
    let client = RefCell::new(Client::start());
    proptest!(seeded(cases), |(edits in prop::collection::vec((any::<Index>(), any::<Index>(), any::<bool>(), select(&TYPED[..])), 1..10))| {
        let client = &mut *client.borrow_mut();
        let mut text = original.to_owned();
        client.open(URI, &text);
        for (version, (from, to, deletes, typed)) in (2..).zip(&edits) {
            let (from, to) = (position(&text, *from), position(&text, if *deletes { *to } else { *from }));
            let span = range(from.min(to).0, from.min(to).1, from.max(to).0, from.max(to).1);
            text = apply_edits(&text, &json!([{"range": span, "newText": typed}]));
            client.change(URI, version, span, typed);
            client.hints(URI);
        }
        let mut fresh = Client::start();
        fresh.open(URI, &text);
        prop_assert_eq!(client.hints(URI), fresh.hints(URI));
        client.change(URI, 100 + text.len(), caret(0, 0), "");
        prop_assert_eq!(client.diagnostics_of_version(URI, 100 + text.len()), fresh.diagnostics(URI));
    });
}

#[test]
fn no_action_changes_a_requirements_text_or_another_ones_tag() {
    let spec = format!(
        "{SPEC}\n| ID | Requirement |\n|---|---|\n| NFR-4 | The dock shall work at -20 °C. [NFR?: legal] |\n\nThe dock shall log faults. It shall *retry\nthree times.*\n"
    );
    let rows = |text: &str| Project::with(&[("dock.md", text)]).json(&["classify"]);
    let before = rows(&spec);
    let client = RefCell::new(Client::start());
    client.borrow_mut().open(URI, &spec);
    proptest!(seeded(48), |(at: Index, which: Index)| {
        let (line, character) = position(&spec, at);
        let actions = client.borrow_mut().actions(URI, caret(line, character));
        let title = which.get(&actions)["title"].as_str().unwrap();
        let after = rows(&apply_action(&spec, &actions, title));
        prop_assert_eq!(column(&after, "/text"), column(&before, "/text"));
        let retagged = before.iter().zip(&after).filter(|(a, b): &(&Value, &Value)| a["tag"] != b["tag"]).count();
        prop_assert!(retagged <= 1 || title.starts_with("Suggest tags"));
    });
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_file_has_the_positions_of_its_buffer(text in "\u{feff}?([aş中🚲]{0,300}[\n\r]{0,3}){0,6}", unit in select(&[Unit::Utf8, Unit::Utf16, Unit::Character][..])) {
        let (buffer, file) = (Lines::new(&text, unit), FixedLines::new(text.clone().into(), unit));
        let near_ends = text.match_indices(['\n', '\r']).flat_map(|(at, _)| [at, at + 1]);
        for offset in (0..text.len()).step_by(61).chain(near_ends).chain([text.len(), text.len() + 600]) {
            prop_assert_eq!((file.position(offset), file.shown(offset)), (buffer.position(offset), buffer.shown(offset)));
        }
    }

    #[test]
    fn positions_round_trip(text in "[aş中🚲\n\r\u{2028}]{0,30}", unit in select(&[Unit::Utf8, Unit::Utf16, Unit::Character][..])) {
        let lines = Lines::new(&text, unit);
        let within_line_end = |offset: usize| text[..offset].ends_with('\r') && text[offset..].starts_with('\n');
        for offset in (0..=text.len()).filter(|&offset| text.is_char_boundary(offset) && !within_line_end(offset)) {
            prop_assert_eq!(lines.offset(lines.position(offset)), offset);
            prop_assert_eq!(lines.position(offset).line, text[..offset].replace("\r\n", "\n").matches(['\n', '\r']).count());
        }
    }
}
