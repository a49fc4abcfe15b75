//! Faults that other language servers have had, and the corners of the protocol.

mod common;

use std::io::Write;

use common::lsp::{Client, apply_action, apply_edits, caret, range};
use common::{Project, SPEC, column};
use serde_json::{Value, json};

const URI: &str = "file:///specs/dock.md";
const SENTENCE: &str = "The kiosk shall print a map.";

#[test]
fn columns_count_in_the_negotiated_unit() {
    let line = "- 🚲 **FR-1** Cafe\u{301} şubesi: the kiosk shall print a receipt.";
    for (encoding, length) in
        [("utf-8", line.len()), ("utf-16", line.encode_utf16().count()), ("utf-32", line.chars().count())]
    {
        let mut client = Client::with(json!({"general": {"positionEncodings": ["utf-7", encoding]}}), None);
        assert_eq!(client.capabilities["positionEncoding"], encoding);
        client.open(URI, line);
        assert_eq!(client.hints(URI)[0]["position"]["character"], length);
        client.change(URI, 2, range(0, length - 8, 0, length - 1), "map");
        assert_eq!(client.hints(URI)[0]["position"]["character"], length - 4);
    }
}

#[test]
fn every_action_lands_in_its_cell_after_emoji() {
    let table = "| Mark | Requirement |\n|---|---|\n| 🔒🔒 | The kiosk shall encrypt card data. |\n";
    let mut client = Client::start();
    client.open(URI, table);
    let actions = client.actions(URI, caret(2, 12));
    assert!(actions.len() > 20);
    for action in &actions {
        let edited = apply_action(table, &actions, action["title"].as_str().unwrap());
        let (start, end) = (edited.find(" [").unwrap(), edited.find(']').unwrap());
        assert_eq!((&edited[..start], &edited[end + 1..]), (table.strip_suffix(" |\n").unwrap(), " |\n"));
    }
}

#[test]
fn hover_works_at_every_column() {
    let mut client = Client::start();
    client.open(URI, "## Non-functional requirements\n- **Güvenlik** — İşlem\t✘ 🔒 kayıtları şifrelenmelidir.\n- **性能**：开锁不超过两秒");
    for (line, character) in
        [1, 2].into_iter().flat_map(|line| (0..60).map(move |character| (line, character)))
    {
        assert!(client.hover(URI, line, character)["contents"].is_object());
    }
}

#[test]
fn an_edit_keeps_the_line_ends() {
    for end in ["\r\n", "\r"] {
        let text = format!("## Security{end}{end}- The kiosk shall lock after{end}  five wrong PINs.");
        let mut client = Client::start();
        client.open(URI, &text);
        assert_eq!(
            apply_action(&text, &client.actions(URI, caret(2, 5)), "Tag as NFR · safety"),
            format!("{text} [NFR: safety]")
        );
    }
}

#[test]
fn a_long_file_keeps_up_with_a_burst_of_edits() {
    let mut client = Client::start();
    client.open(
        URI,
        &(0..12_000)
            .map(|n| format!("- **NFR-{n}** Dock {n} shall answer in < 2 s for > 50 riders.\n"))
            .collect::<String>(),
    );
    (2..52).for_each(|version| client.change(URI, version, caret(0, 16), "x"));
    assert_eq!(client.hover(URI, 0, 20)["range"]["end"]["character"], 57 + 50);
}

#[test]
fn unsaved_buffers_and_odd_uris_work() {
    let mut client = Client::start();
    for uri in [
        "untitled:Untitled-1",
        "file:///specs/%C4%B0%C5%9F%20plan%C4%B1%20%232.md",
        "file:///specs/[draft] café.md",
        "file://",
    ] {
        client.open(uri, SENTENCE);
        client.change(uri, 2, caret(0, 0), "\n");
        assert_eq!(column(&client.hints(uri), "/position/line"), json!([1]), "{uri}");
    }
    client.open("", SENTENCE);
    assert!(client.hover("untitled:Untitled-1", 1, 5).is_object());
}

#[test]
fn reopening_publishes_again() {
    let mut client = Client::start();
    for _ in 0..2 {
        client.open(URI, SPEC);
        assert_eq!(client.diagnostics(URI).len(), 1);
        client.close(URI);
        assert!(client.diagnostics(URI).is_empty());
    }
}

#[test]
fn failing_requests_leave_it_running() {
    let mut client = Client::uninitialised();
    let hover = json!({"textDocument": {"uri": URI}, "position": {"line": 0, "character": 0}});
    assert_eq!(client.call("textDocument/hover", hover)["error"]["code"], -32002);
    client.request("initialize", json!({"capabilities": {}}));
    assert_eq!(client.call("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(client.call("textDocument/hover", json!({"position": 3}))["error"]["code"], -32602);
    client.send("{not json");
    assert_eq!(client.wait_for(|message| message["error"].is_object())["error"]["code"], -32700);
    client.change(URI, 2, caret(0, 0), "never opened");
    assert!(client.hover(URI, 0, 0).is_null());
    client.open(URI, SENTENCE);
    client.change(URI, 2, range(9, 9, 0, 999), "\n");
    assert_eq!(client.hints(URI).len(), 1);
}

#[test]
fn half_an_emoji_is_one_character() {
    let mut client = Client::start();
    client.open(URI, SENTENCE);
    let change = json!({"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"range": caret(0, 22), "text": "HALF🚲 "}]});
    client.send(
        &json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": change})
            .to_string()
            .replace("HALF", "\\ud83d"),
    );
    assert_eq!(client.hints(URI)[0]["position"]["character"], SENTENCE.len() + 4);
}

#[test]
fn the_exit_code_says_whether_shutdown_came_first() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let mut client = Client::start();
        if shuts_down {
            client.request("shutdown", Value::Null);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn it_ends_when_the_client_vanishes() {
    let mut client = Client::start();
    client.open(URI, SPEC);
    client.input = None;
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[cfg(unix)]
#[test]
fn it_ends_with_the_editors_process_though_its_input_stays_open() {
    let mut editor = std::process::Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
    let mut client = Client::uninitialised();
    client.request("initialize", json!({"capabilities": {}, "processId": editor.id()}));
    editor.wait().unwrap();
    assert_eq!(client.server.wait().unwrap().code(), Some(1));

    // From inside a container, the editor's id names no process.
    let mut client = Client::uninitialised();
    client.request("initialize", json!({"capabilities": {}, "processId": editor.id()}));
    client.open(URI, SENTENCE);
    assert_eq!(client.hints(URI).len(), 1);
}

#[cfg(unix)]
#[test]
fn it_ends_with_the_process_on_its_command_line_even_before_initialize() {
    let mut editor = std::process::Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
    let mut client = Client::with_arguments(&[&format!("--clientProcessId={}", editor.id())]);
    // An answer shows that the server has seen the editor alive.
    assert_eq!(client.call("no/such", json!({}))["error"]["code"], -32002);
    editor.wait().unwrap();
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_faulty_frame_costs_one_message() {
    let request = |id: &str| {
        json!({"jsonrpc": "2.0", "id": id, "method": "workspace/symbol", "params": {"query": ""}}).to_string()
    };
    let typed = |charset: &str| {
        let body = request(charset);
        format!(
            "Content-Length: {}\r\nContent-Type: application/vscode-jsonrpc; charset={charset}\r\n\r\n{body}",
            body.len()
        )
    };
    let mut client = Client::start();
    let too_short = format!("Content-Length: 5\r\n\r\n{}", request("lost"));
    let frames =
        [too_short.as_bytes(), b"\xff", typed("utf8").as_bytes(), typed("latin1").as_bytes()].concat();
    client.input.as_mut().unwrap().write_all(&frames).unwrap();
    client.send(&request("old").replace("2.0", "1.0"));
    for (id, code) in [
        (Value::Null, json!(-32700)),
        (json!("utf8"), Value::Null),
        (json!("latin1"), json!(-32600)),
        (json!("old"), json!(-32600)),
    ] {
        assert_eq!(client.wait_for(|message| message["id"] == id)["error"]["code"], code, "{id}");
    }
}

#[test]
fn a_client_gets_only_the_forms_that_it_asks_for() {
    let mut client =
        Client::with(json!({"textDocument": {"hover": {"contentFormat": ["plaintext", "markdown"]}}}), None);
    assert!(
        client.capabilities["codeActionProvider"] == true && client.capabilities["renameProvider"] == true
    );
    client.open(URI, SENTENCE);
    let contents = client.hover(URI, 0, 5)["contents"].take();
    assert!(
        contents["kind"] == "plaintext" && !contents["value"].as_str().unwrap().contains('*'),
        "{contents}"
    );
}

#[test]
fn a_hasty_client_from_a_later_protocol_is_served() {
    let mut client = Client::uninitialised();
    let capabilities =
        json!({"textDocument": {"hover": {"contentFormat": ["braille", "markdown"]}}, "window": []});
    let params = json!({"capabilities": capabilities, "trace": "compact"});
    client.send(
        &json!({"jsonrpc": "2.0", "id": "first", "method": "initialize", "params": params}).to_string(),
    );
    client.open(URI, SENTENCE);
    assert_eq!(client.hover(URI, 0, 5)["contents"]["kind"], "markdown");
}

#[test]
fn every_request_is_answered_even_if_optional_cancelled_or_late() {
    let mut client = Client::start();
    assert_eq!(client.call("$/unheardOf", json!({}))["error"]["code"], -32601);
    client.open(URI, SPEC);
    let params = json!({"textDocument": {"uri": URI}});
    let request =
        json!({"jsonrpc": "2.0", "id": "x", "method": "textDocument/documentSymbol", "params": params});
    client.send(&request.to_string());
    client.notify("$/cancelRequest", json!({"id": "x"}));
    let response = client.wait_for(|message| message["id"] == "x");
    assert!(response["error"]["code"] == -32800 || response["result"].is_array());
    assert_eq!(client.hints(URI).len(), 5);
    client.request("shutdown", Value::Null);
    assert_eq!(client.call("textDocument/documentSymbol", params)["error"]["code"], -32600);
    assert_eq!(client.call("no/such", json!({}))["error"]["code"], -32600);
}

#[test]
fn a_client_without_action_literals_gets_commands() {
    let mut client = Client::with(json!({"workspace": {"applyEdit": true, "executeCommand": {}}}), None);
    client.open(URI, SENTENCE);
    let command = client.actions(URI, caret(0, 5)).remove(0);
    assert_eq!(client.capabilities["executeCommandProvider"]["commands"][0], command["command"]);
    client.request("workspace/executeCommand", command);
    let asked = client.wait_for(|message| message["method"] == "workspace/applyEdit");
    assert!(apply_edits(SENTENCE, &asked["params"]["edit"]["changes"][URI]).contains("map. <!-- FR"));
}

#[test]
fn two_faulty_files_are_each_named_once() {
    let project = Project::with(&[("reqlens.toml", "="), ("reqlens-baseline.json", "{")]);
    let (mut client, uri) = (Client::start(), project.uri("dock.md"));
    client.open(&uri, SPEC);
    for version in 2..6 {
        client.change(&uri, version, caret(0, 0), "\n");
        client.diagnostics_of_version(&uri, version);
    }
    assert_eq!(client.unread.iter().filter(|message| message["method"] == "window/showMessage").count(), 2);
}
