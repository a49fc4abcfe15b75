//! `reqlens.toml`, on disk and in a buffer.

mod common;

use common::lsp::{Client, apply_edits, at, list, range};
use common::{Project, SPEC, column};
use serde_json::{Value, json};

const URI: &str = "file:///specs/reqlens.toml";

/// The answer at the `‸` in the settings.
fn asked(method: &str, marked: &str) -> Value {
    let mut client = Client::start();
    client.open(URI, &marked.replace('‸', ""));
    client.request(method, at(URI, marked))
}

#[test]
fn settings_reload_with_or_without_a_watcher() {
    for watches in [true, false] {
        let project = Project::with(&[]);
        let mut client = Client::with(
            json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": watches}}}),
            None,
        );
        let uri = project.uri("dock.md");
        client.open(&uri, SPEC);
        assert_eq!(client.diagnostics(&uri).len(), 1);
        project.write("reqlens.toml", "require-tags = true");
        if watches {
            client.wait_for(|message| message["method"] == "client/registerCapability");
            client.notify(
                "workspace/didChangeWatchedFiles",
                json!({"changes": [{"uri": project.uri("reqlens.toml"), "type": 1}]}),
            );
        } else {
            client.hints(&uri);
        }
        assert_eq!(client.diagnostics(&uri).len(), 6);

        project.write("reqlens.toml", "require-tags = ");
        assert_eq!(client.hints(&uri).len(), 5);
        let shown = client.wait_for(|message| message["method"] == "window/showMessage");
        let message = shown["params"]["message"].as_str().unwrap();
        assert!(
            message.contains("reqlens.toml") && message.contains("line 1") && !message.contains('\n'),
            "{message}"
        );
    }
}

#[test]
fn saving_them_reviews_the_open_files_without_a_watcher() {
    let project = Project::with(&[]);
    let (mut client, uri) = (Client::start(), project.uri("dock.md"));
    client.open(&uri, SPEC);
    assert_eq!(client.diagnostics(&uri).len(), 1);
    project.write("reqlens.toml", "[rules]\nmisfiled = 'off'");
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": project.uri("reqlens.toml")}}));
    assert!(client.diagnostics(&uri).is_empty());
}

#[test]
fn an_error_is_marked_at_its_place_until_it_is_corrected() {
    let mut client = Client::start();
    for (text, place, right) in [
        ("# é\r\nrequire-tag = true", range(1, 0, 1, 11), "require-tags"),
        ("tag-style = 'hidden'", range(0, 12, 0, 20), "'comment'"),
        ("\u{feff}[rules]\nvauge = 'off'", range(1, 0, 1, 5), "vague"),
    ] {
        client.open(URI, text);
        assert_eq!(column(&client.diagnostics(URI), "/range"), json!([place]));
        client.change(URI, 2, place, right);
        assert!(client.diagnostics(URI).is_empty());
    }
}

#[test]
fn tables_keys_and_values_are_completed() {
    for (marked, label, completed) in [
        ("glo‸", "global-ids", "global-ids"),
        ("global-ids = ‸", "true", "global-ids = true"),
        ("tag-style = \"‸\"", "comment", "tag-style = \"comment\""),
        ("[‸]", "rules", "[rules]"),
        ("[rules]\r\nva‸g = 'off'", "vague", "[rules]\r\nvague = 'off'"),
        ("[rules] # ours\nvague = ‸", "hint", "[rules] # ours\nvague = \"hint\""),
        ("[rules]\n[[reqif.‸]]", "mapping", "[rules]\n[[reqif.mapping]]"),
        ("[[reqif.mapping]]\n‸", "attribute", "[[reqif.mapping]]\nattribute"),
    ] {
        let offered = list(asked("textDocument/completion", marked));
        let item = offered.iter().find(|item| item["label"] == label).expect(marked);
        assert_eq!(apply_edits(&marked.replace('‸', ""), &json!([item["textEdit"]])), completed);
    }
    for marked in ["# a ‸", "terms = [‸", "[categories]\n‸", "[unheard-of]\n‸"] {
        assert!(list(asked("textDocument/completion", marked)).is_empty(), "{marked}");
    }
}

#[test]
fn a_hover_says_what_a_key_means() {
    let hover = asked("textDocument/hover", "[rules]\ndupli‸cate-id = 'off'");
    assert_eq!(hover["contents"]["value"], "Two requirements have the same id.");
    assert!(asked("textDocument/hover", "# mod‸el").is_null());
}
