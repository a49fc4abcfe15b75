//! Renaming a requirement's id.

mod common;

use common::lsp::{Client, apply_edits, at, range};
use common::{APP, DOCK, Project};
use serde_json::{Value, json};

/// Renames at the `‸` in an open file, saves the edits, and gives the error's message if there is one.
fn rename(project: &Project, name: &str, marked: &str, new_name: &str) -> Option<String> {
    let text = marked.replacen('‸', "", 1);
    project.write(name, &text);
    let mut client = Client::with(json!({}), Some(project.root()));
    client.open(&project.uri(name), &text);
    let mut params = at(&project.uri(name), marked);
    params["newName"] = new_name.into();
    let response = client.call("textDocument/rename", params);
    for (uri, edits) in response["result"]["changes"].as_object().into_iter().flatten() {
        let name = uri.strip_prefix(&project.uri("")).unwrap().trim_start_matches('/');
        // An editor hides the byte order mark.
        project.write(name, apply_edits(project.read(name).trim_start_matches('\u{feff}'), edits));
    }
    response["error"]["message"].as_str().map(str::to_owned)
}

#[test]
fn the_id_and_the_mentions_that_mean_it_change_and_nothing_else() {
    let others = "NFR-1, FR-12, tests/FR-1.py, [it](FR-1/), https://tracker.example/FR-1\r\n";
    let tasks = |id: &str| format!("🚲 See {id}/FR-2, [{id}](spec.md#{}).\r\n{others}", id.to_lowercase());
    let reqif = include_str!("fixtures/dock.reqif").replace("of the time", "for FR-1");
    let untouched = [("app/spec.md", APP), ("either.md", "See FR-1."), ("dock/export.reqif", &reqif)];
    let project = Project::with(&untouched);
    project.write("dock/tasks.md", format!("\u{feff}{}", tasks("FR-1")));
    assert_eq!(rename(&project, "dock/spec.md", &DOCK.replace("FR-1", "FR‸-1"), "FR-30"), None);
    assert_eq!(project.read("dock/spec.md"), DOCK.replace("FR-1", "FR-30"));
    assert_eq!(project.read("dock/tasks.md"), tasks("FR-30"));
    untouched.iter().for_each(|(name, text)| assert_eq!(project.read(name), *text));
}

#[test]
fn it_works_in_each_layout() {
    for layout in [
        "- **FR-‸1** The dock shall lock.",
        "- [FR-‸1] The dock shall lock.",
        "### FR-‸1: Locks\n\nThe dock shall lock. It shall beep.",
        "`FR-‸1` The dock shall lock.",
        "Id | Requirement\n--|--\n**FR-‸1** | The dock shall lock.",
    ] {
        let (project, spec) = (Project::with(&[]), format!("# Requirements\n\n{layout}\n\nSee FR-1.\n"));
        assert_eq!(rename(&project, "spec.md", &spec, "REQ-9"), None, "{layout}");
        assert_eq!(project.read("spec.md"), spec.replace('‸', "").replace("FR-1", "REQ-9"));
    }
}

#[test]
fn mentions_stay_with_the_first_of_two_that_share_an_id() {
    let spec = |first, second, mention| {
        format!("- {first}: The dock shall lock.\n- {second}: The kiosk shall print.\n\nSee {mention}.\n")
    };
    let project = Project::with(&[]);
    rename(&project, "spec.md", &spec("FR-1", "‸FR-1", "FR-1"), "FR-2");
    assert_eq!(project.read("spec.md"), spec("FR-1", "FR-2", "FR-1"));
    rename(&project, "spec.md", &spec("FR-1", "FR-1", "FR-1‸"), "FR-2");
    assert_eq!(project.read("spec.md"), spec("FR-2", "FR-1", "FR-2"));
}

#[test]
fn a_rename_that_would_do_harm_is_refused_with_the_reason() {
    let project = Project::with(&[("app/spec.md", APP), ("dock/spec.md", DOCK)]);
    let dock = DOCK.replace("FR-1", "‸FR-1");
    let reqif = include_str!("fixtures/dock.reqif").replace("uptime", "SYS‸-1");
    for (name, marked, new_name, reason) in [
        ("dock/spec.md", &*dock, "fr-2", "already used"),
        ("dock/spec.md", &dock, "the receipt", "not be read as an id"),
        ("dock/spec.md", &dock, "FR-9\n- FR-10", "not be read as an id"),
        ("dock/spec.md", &dock, "", "not be read as an id"),
        ("either.md", "See ‸FR-1.", "FR-9", "Several files"),
        ("export.reqif", &reqif, "SYS-2", "ReqIF"),
    ] {
        let message = rename(&project, name, marked, new_name);
        assert!(message.as_ref().is_some_and(|message| message.contains(reason)), "{new_name}: {message:?}");
    }
}

#[test]
fn only_an_id_is_offered_for_renaming() {
    let (mut client, uri) = (Client::start(), "untitled:Untitled-1");
    client.open(uri, DOCK);
    let mut prepare =
        |word: &str| client.request("textDocument/prepareRename", at(uri, &DOCK.replace(word, "‸")));
    assert_eq!([prepare("R-2"), prepare("kiosk")], [range(3, 2, 3, 6), Value::Null]);
}
