mod common;

use common::lsp::Client;
use common::{Project, column};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const OPENINGS: [&str; 5] = [
    "- The dock shall lock a bike after ",
    "- FR-1: Riders can search ",
    "- Users shall be able to add ",
    "  - ",
    "系统应",
];
const WORDS: [&str; 28] = [
    "fast ",
    "etc.",
    ", ...",
    "…",
    "???",
    "TBD",
    "3 tries ",
    "5 tries ",
    "within 2 s",
    " and shall ",
    "`",
    "\"",
    "'",
    "**",
    "&amp;",
    "&nbsp;",
    "&#x1F6B2;",
    "🚲",
    "e\u{301}",
    "İ",
    "½",
    "ﬁ",
    "等",
    "快速",
    "-1,000.",
    "\n  ",
    "[a](b)",
    "<br>",
];

fn section() -> impl Strategy<Value = String> {
    let line = (select(&OPENINGS[..]), prop::collection::vec(select(&WORDS[..]), 0..5));
    prop::collection::vec(line, 1..12).prop_map(|lines| {
        lines.iter().map(|(opening, words)| format!("{opening}{}\n", words.concat())).collect()
    })
}

fn specification() -> impl Strategy<Value = String> {
    (section(), section()).prop_map(|(functional, others)| {
        format!("## Functional requirements\n\n{functional}\n## Performance requirements\n\n{others}")
    })
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

#[test]
fn the_editor_and_check_agree_whatever_the_line_ends() {
    proptest!(seeded(12), |(spec in specification(), other in specification())| {
        let project = Project::with(&[("reqlens.toml", "global-ids = true"), ("requirements.md", &spec), ("b/requirements.md", &other)]);
        let found = project.json(&["check", "requirements.md"]);
        for saved in [format!("\u{feff}{}", spec.replace('\n', "\r\n")), spec.replace('\n', "\r")] {
            project.write("requirements.md", saved);
            prop_assert_eq!(&project.json(&["check", "requirements.md"]), &found);
        }
        prop_assert!(project.run(&["check"]).code < 2);

        let mut client = Client::with(json!({"general": {"positionEncodings": ["utf-32"]}}), None);
        // With both files open, the first diagnostics do not wait on the disk.
        client.open(&project.uri("b/requirements.md"), &other);
        client.open(&project.uri("requirements.md"), &spec);
        let shown = client.diagnostics(&project.uri("requirements.md"));
        let from_one = |pointer| shown.iter().map(|row| row.pointer(pointer).unwrap().as_u64().unwrap() + 1).collect::<Value>();
        prop_assert_eq!(
            [column(&shown, "/message"), from_one("/range/start/line"), from_one("/range/end/character")],
            ["/message", "/line", "/end_column"].map(|pointer| column(&found, pointer))
        );
    });
}
