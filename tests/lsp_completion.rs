//! Completion inside a tag.

mod common;

use common::lsp::{Client, apply_edits, at, list};
use common::{Project, SPEC, column};
use serde_json::{Value, json};

/// What is offered at the `‸` in a specification.
fn offered(marked: &str) -> Vec<Value> {
    let project = Project::with(&[("reqlens.toml", "[categories]\nsustainability = 'Energy and waste.'")]);
    let (mut client, uri) = (Client::start(), project.uri("spec.md"));
    client.open(&uri, &marked.replace('‸', ""));
    list(client.request("textDocument/completion", at(&uri, marked)))
}

fn after(ending: &str, typed: &str) -> String {
    SPEC.replace(ending, &format!("{ending} {typed}"))
}

fn labels(marked: &str) -> Vec<String> {
    serde_json::from_value(column(&offered(marked), "/label")).unwrap()
}

#[test]
fn the_first_choice_is_the_likeliest_and_replaces_the_word_at_the_cursor() {
    for (typed, completed) in [
        ("[‸]", "[NFR]"),
        ("<!-- n‸", "<!-- NFR"),
        ("[NFR:‸]", "[NFR: security]"),
        ("💳 [nfr?: se‸cur]", "💳 [nfr?: security]"),
        ("<!-- NFR: legal, ‸ -->", "<!-- NFR: legal, security -->"),
    ] {
        let marked = after("AES-256.", typed);
        let edits = json!([offered(&marked)[0]["textEdit"]]);
        assert_eq!(apply_edits(&marked.replace('‸', ""), &edits), after("AES-256.", completed));
    }
}

#[test]
fn only_what_the_tag_can_still_take_is_offered() {
    let has = |typed, word: &str| labels(&after("a bike.", typed)).contains(&word.to_owned());
    assert!(has("[FR: ‸]", "policy") && has("[FR: ‸]", "audit"));
    assert!(!has("[FR: enablement, ‸]", "policy") && !has("[NFR: ‸]", "policy"));
    assert!(!has("[NFR: Audit, ‸]", "audit") && has("[NFR: Audit, ‸]", "sustainability"));
}

#[test]
fn links_check_boxes_and_other_documents_get_nothing() {
    for marked in [
        after("a bike.", "[see the ‸]"),
        after("a bike.", "[FR] ‸"),
        SPEC.replace("- **FR-2**", "- [‸] **FR-2**"),
        SPEC.replace("# Dock requirements", "# Dock requirements [‸]"),
        "# Notes\n\nLunch is at noon. [‸]\n".into(),
    ] {
        assert_eq!(labels(&marked), [""; 0], "{marked}");
    }
}
