//! The editor's side of the rules: other files, navigation, and the answers to a finding.

mod common;

use common::lsp::{Client, apply_action, caret, list, range};
use common::{APP, DOCK, Project, SPEC, column};
use serde_json::{Value, json};

const URI: &str = "file:///requirements.md";
const MISFILED: &str =
    "- Users shall be able to add a station to their list of favourites.\n  <!-- from the tender -->\n";

fn editor(project: &Project, name: &str) -> (Client, String) {
    let capabilities = json!({"textDocument": {"publishDiagnostics": {"relatedInformation": true}}});
    let mut client = Client::with(capabilities, Some(project.root()));
    client.open(&project.uri(name), &project.read(name));
    (client, project.uri(name))
}

/// Findings in other files may follow the first publication.
fn await_messages(client: &mut Client, uri: &str, messages: &Value) -> Vec<Value> {
    std::iter::repeat_with(|| client.diagnostics(uri))
        .find(|found| column(found, "/message") == *messages)
        .unwrap()
}

fn places(client: &mut Client, method: &str, uri: &str, (line, character): (usize, usize)) -> Vec<Value> {
    let params = json!({
        "textDocument": {"uri": uri}, "position": {"line": line, "character": character}, "context": {"includeDeclaration": false},
    });
    list(client.request(&format!("textDocument/{method}"), params))
}

fn sections(functional: &str, non_functional: &str) -> String {
    format!(
        "## Functional requirements\n\n- A rider shall be able to reserve a bike.\n{functional}\n\
         ## Non-functional requirements\n\n- All card data shall be encrypted at rest.\n{non_functional}"
    )
}

#[test]
fn the_editor_agrees_with_check_and_follows_buffers_and_files() {
    let project = Project::with(&[("app/spec.md", APP), ("dock/spec.md", DOCK)]);
    let (mut client, app) = editor(&project, "app/spec.md");
    let conflict = column(&project.json(&["check"])[..1], "/message");
    let found = await_messages(&mut client, &app, &conflict);
    let dock = project.uri("dock/spec.md");
    assert_eq!(
        found[0]["relatedInformation"][0]["location"],
        json!({"uri": dock, "range": range(3, 8, 3, 68)})
    );

    client.open(&dock, DOCK);
    client.change(&dock, 2, range(3, 0, 4, 0), "");
    await_messages(&mut client, &app, &json!([]));
    client.close(&dock);
    await_messages(&mut client, &app, &conflict);

    project.run(&["check", "--write-baseline"]);
    let changed = json!({"changes": [{"uri": project.uri("reqlens-baseline.json"), "type": 1}]});
    client.notify("workspace/didChangeWatchedFiles", changed);
    await_messages(&mut client, &app, &json!([]));

    project
        .write("dock/spec.md", format!("{DOCK}- FR-3: A rider shall be able to reserve a bike from home.\n"));
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": dock, "type": 2}]}));
    await_messages(&mut client, &app, &column(&project.findings("near-duplicate", &[])[..1], "/message"));
}

#[test]
fn an_id_leads_to_the_nearest_requirement_and_back() {
    let tasks = "\u{feff}🚲 fr-1, not NFR-1 or FR-1.2\nThen FR-7.\n";
    let project = Project::with(&[
        ("app/spec.md", APP),
        ("dock/spec.md", DOCK),
        ("dock/tasks.md", tasks),
        ("app/plan.md", "See FR-1."),
    ]);
    let mut client = Client::with(json!({}), Some(project.root()));
    let [app, dock, tasks_uri] =
        ["app/spec.md", "dock/spec.md", "dock/tasks.md"].map(|name| project.uri(name));
    client.open(&tasks_uri, &tasks[3..]);
    assert_eq!(
        places(&mut client, "definition", &tasks_uri, (0, 5)),
        [json!({"uri": dock, "range": range(2, 2, 2, 6)})]
    );
    assert_eq!(
        places(&mut client, "definition", &tasks_uri, (1, 9)),
        [json!({"uri": app, "range": range(3, 2, 3, 6)})]
    );
    for character in [0, 15, 23] {
        assert!(places(&mut client, "definition", &tasks_uri, (0, character)).is_empty());
    }
    client.close(&tasks_uri);
    client.open(&dock, DOCK);
    assert_eq!(
        places(&mut client, "references", &dock, (2, 3)),
        [json!({"uri": tasks_uri, "range": range(0, 3, 0, 7)})]
    );
}

#[test]
fn workspace_symbols_search_ids_and_texts_of_closed_files() {
    let project = Project::with(&[("app/spec.md", APP), ("dock/spec.md", DOCK), ("dock/reqlens.toml", "")]);
    let mut client = Client::with(json!({}), Some(project.root()));
    let mut search = |query| list(client.request("workspace/symbol", json!({"query": query})));
    assert_eq!(search("").len(), 4);
    assert_eq!(column(&search("fr-7"), "/location/uri"), json!([project.uri("app/spec.md")]));
    assert_eq!(
        column(&search("RECEIPT kiosk"), "/name"),
        json!(["FR-1 The kiosk shall print a receipt after each rental."])
    );
}

#[test]
fn a_hover_explains_the_findings_of_its_requirement() {
    let mut client = Client::start();
    client.open(URI, SPEC);
    let explanation = Project::with(&[]).run(&["explain", "misfiled"]).stdout;
    let mut explains = |line| {
        client.hover(URI, line, 20)["contents"]["value"]
            .as_str()
            .unwrap()
            .contains(explanation.lines().last().unwrap())
    };
    assert_eq!([explains(11), explains(10)], [true, false]);
}

#[test]
fn a_misfiled_bullet_is_confirmed_or_moved_whole() {
    for line_end in ["\n", "\r\n", "\r"] {
        let spec = sections("", MISFILED).replace('\n', line_end);
        let mut client = Client::start();
        client.open(URI, &spec);
        assert_eq!(column(&client.diagnostics(URI), "/code"), json!(["misfiled"]));
        let actions = client.actions(URI, caret(7, 9));
        let moved = apply_action(&spec, &actions, "Move it to \"Functional requirements\"");
        assert_eq!(moved, sections(MISFILED, "").replace('\n', line_end));
        for fixed in [moved, apply_action(&spec, &actions, "Keep it here")] {
            client.open(URI, &fixed);
            assert!(client.diagnostics(URI).is_empty(), "{fixed}");
        }
    }
}

#[test]
fn no_move_is_offered_that_would_not_clear_the_finding_or_would_change_more() {
    let specs = [
        sections("", &MISFILED.replacen("- ", "- NFR-2: ", 1)),
        sections("", &format!("{MISFILED}  - NFR-3: Keys shall be rotated yearly.\n")),
        sections("", MISFILED).replace("tender -->", "tender -->\n  <!-- reqlens: off -->"),
    ];
    let mut client = Client::start();
    for spec in specs {
        client.open(URI, &spec);
        client.diagnostics(URI);
        let titles = column(&client.actions(URI, caret(7, 20)), "/title").to_string();
        assert!(titles.contains("Keep it here") && !titles.contains("Move it"), "{spec}\n{titles}");
    }
}

#[test]
fn a_change_on_disk_is_not_lost_to_a_keystroke() {
    let project = Project::with(&[("app/spec.md", APP), ("dock/spec.md", DOCK)]);
    let (mut client, app) = editor(&project, "app/spec.md");
    await_messages(&mut client, &app, &column(&project.json(&["check"])[..1], "/message"));
    // With no requirement in the buffer, the review that the change starts has no reason to read the disk.
    client.change(&app, 2, range(0, 0, 9, 0), "");
    project.write("dock/spec.md", "");
    let changes = json!([{"uri": project.uri("dock/spec.md"), "type": 2}]);
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    client.diagnostics_of_version(&app, 2);
    client.change(&app, 3, range(0, 0, 0, 0), APP);
    while !client.diagnostics_of_version(&app, 3).is_empty() {}
}

#[test]
fn a_deleted_folder_takes_its_requirements_along() {
    let project = Project::with(&[("app/spec.md", APP), ("dock/spec.md", DOCK)]);
    let (mut client, app) = editor(&project, "app/spec.md");
    await_messages(&mut client, &app, &column(&project.json(&["check"])[..1], "/message"));
    std::fs::remove_dir_all(project.path("dock")).unwrap();
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": project.uri("dock"), "type": 3}]}),
    );
    await_messages(&mut client, &app, &json!([]));
}

#[test]
fn workspace_folders_come_and_go() {
    let project = Project::with(&[("dock/spec.md", DOCK)]);
    let mut client = Client::start();
    let folders = json!([{"uri": project.uri("dock"), "name": "dock"}]);
    for (added, removed, found) in [(&folders, &json!([]), 1), (&json!([]), &folders, 0)] {
        let event = json!({"added": added, "removed": removed});
        client.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
        assert_eq!(list(client.request("workspace/symbol", json!({"query": "receipt"}))).len(), found);
    }
}
