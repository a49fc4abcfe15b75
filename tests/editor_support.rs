//! What the program gives to editors and shells beyond the language server protocol.

mod common;

use std::path::Path;
use std::process::Command;

use common::lsp::{Client, list};
use common::{Output, Project, SPEC, column, path_with_reqlens};
use serde_json::json;

const SCHEMA: &str = "docs/reqlens.schema.json";

#[test]
fn the_shipped_schema_is_that_of_the_settings() {
    let shipped = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(SCHEMA)).unwrap();
    let current = Project::with(&[]).run(&["schema"]).stdout;
    assert!(
        shipped.lines().eq(current.lines()),
        "settings or rules changed: run `cargo run -q schema > {SCHEMA}`"
    );
}

#[test]
fn an_open_document_lists_as_it_does_on_the_command_line() {
    let project = Project::with(&[("spec.md", SPEC)]);
    let (mut client, uri) = (Client::start(), project.uri("spec.md"));
    assert!(client.request("reqlens/requirements", json!({"uri": uri})).is_null());
    client.open(&uri, SPEC);
    let listed = list(client.request("reqlens/requirements", json!({"uri": uri})));
    assert_eq!(column(&listed, "/line"), json!([5, 6, 10, 11, 12]));
    let classified = project.json(&["classify"]);
    for field in ["/line", "/id", "/text", "/kind", "/categories", "/subtype"] {
        assert_eq!(column(&listed, field), column(&classified, field), "{field}");
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_and_values() {
    let script = r#"
        eval "$(reqlens completions bash)"
        complete_last() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _reqlens "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"; }
        complete_last reqlens cla
        complete_last reqlens check --format sa"#;
    let bash = Command::new("bash").args(["-c", script]).env("PATH", path_with_reqlens()).output().unwrap();
    assert_eq!(Output::from(bash).stdout, "classify\nsarif\n");
}
