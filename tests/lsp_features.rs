mod common;

use common::lsp::{Client, apply_action, apply_edits, caret, list, range};
use common::{Project, SPEC, column};
use serde_json::json;

const URI: &str = "file:///specs/dock.md";

fn opened(text: &str) -> Client {
    let mut client = Client::start();
    client.open(URI, text);
    client
}

#[test]
fn a_hint_shows_the_class_and_its_edit_accepts_it() {
    let mut client = opened(SPEC);
    let hints = client.hints(URI);
    assert_eq!(
        column(&hints[..4], "/label"),
        json!(["FR · enablement", "FR · solution", "NFR · security", "NFR · performance"])
    );
    assert_eq!(hints[2]["position"], json!({"line": 9, "character": 66}));
    assert!(hints[2]["tooltip"].as_str().unwrap().starts_with("Declared non-functional by its id."));
    assert_eq!(apply_edits(SPEC, &hints[2]["textEdits"]), SPEC.replace("256.", "256. [NFR: security]"));

    client.change(URI, 2, caret(9, 66), " [NFR: security]");
    assert_eq!(column(&client.hints(URI), "/position/line"), json!([4, 5, 10, 11]));
    assert_eq!(column(&client.hints_in(URI, range(5, 0, 6, 0)), "/position/line"), json!([5]));
}

#[test]
fn a_guessed_category_is_marked_and_is_the_one_that_every_door_gives() {
    let row = Project::with(&[("spec.md", SPEC)]).json(&["classify"])[4].clone();
    let category = row["categories"][0].as_str().unwrap();
    let mut client = opened(SPEC);
    let hint = client.hints(URI).remove(4);
    assert_eq!(hint["label"], format!("NFR · {category}?"));
    let tagged = |tag: &str| SPEC.replace("favourites.", &format!("favourites. [{tag}: {category}]"));
    assert_eq!(apply_edits(SPEC, &hint["textEdits"]), tagged("NFR"));
    let suggested =
        apply_action(SPEC, &client.actions(URI, caret(11, 20)), "Suggest tags for the whole file");
    assert_eq!(suggested.lines().last(), tagged("NFR?").lines().last());
    assert!(opened(&suggested).hints(URI).is_empty());
}

#[test]
fn a_hover_keeps_a_documents_text_inert_and_shows_no_needless_backslash() {
    let meaning = "[a](command:x) <b>b</b> https://c.example www.d.example &amp; _e_";
    let project = Project::with(&[("reqlens.toml", &format!("[categories]\ngreen = '{meaning}'"))]);
    let (mut client, uri) = (Client::start(), project.uri("spec.md"));
    client.open(
        &uri,
        "- NFR_1: Pages shall load in 2 s. [NFR: performance]\n- NFR_2: It shall save power. [NFR: green]",
    );
    let [plain, marked] =
        [0, 1].map(|line| client.hover(&uri, line, 12)["contents"]["value"].as_str().unwrap().to_owned());
    assert!(plain.starts_with("NFR_1: ") && !plain.contains('\\') && !plain.contains(" 0%"), "{plain}");
    let inert = r"\[a\](command\:x) \<b\>b\</b\> https\://c.example www\.d.example \&amp; \_e\_";
    assert!(marked.contains(inert), "{marked}");
}

#[test]
fn hover_explains() {
    let mut client = opened(SPEC);
    let hover = client.hover(URI, 9, 20)["contents"]["value"].take();
    for part in [
        "**NFR · security**",
        "Withstanding attack",
        "confidence",
        "Declared: NFR, by its id",
        "weighed most",
    ] {
        assert!(hover.as_str().unwrap().contains(part), "{part} in {hover}");
    }
    assert!(client.hover(URI, 0, 3).is_null());
}

#[test]
fn diagnostics_agree_with_check_and_show_both_places() {
    let spec = SPEC.replace("FR-2** The kiosk", "FR-1** The kiosk").replace("256.", "256. [NFR: speed]");
    assert!(opened(&spec).diagnostics(URI)[0]["relatedInformation"].is_null());
    let mut client =
        Client::with(json!({"textDocument": {"publishDiagnostics": {"relatedInformation": true}}}), None);
    client.open(URI, &spec);
    let diagnostics = client.diagnostics(URI);
    assert_eq!(column(&diagnostics, "/code"), json!(["duplicate-id", "unknown-tag", "misfiled"]));
    assert_eq!(diagnostics[0]["range"], range(5, 4, 5, 8));
    assert_eq!(diagnostics[0]["relatedInformation"][0]["location"]["range"], range(4, 4, 4, 8));
    assert_eq!(
        column(&diagnostics, "/message"),
        column(&Project::with(&[("dock.md", &spec)]).json(&["check"]), "/message")
    );
}

#[test]
fn any_class_can_be_chosen_and_the_effective_one_is_preferred() {
    let actions = opened(SPEC).actions(URI, caret(9, 0));
    let preferred: Vec<_> = actions.iter().filter(|action| action["isPreferred"] == true).cloned().collect();
    assert_eq!(column(&preferred, "/title"), json!(["Tag as NFR · security"]));
    assert_eq!(
        actions.iter().filter(|action| action["title"].as_str().unwrap().starts_with("Tag as")).count(),
        17 + 6
    );
    assert_eq!(apply_action(SPEC, &actions, "Tag as FR · policy"), SPEC.replace("256.", "256. [FR: policy]"));
}

#[test]
fn a_tag_can_be_confirmed_changed_or_removed() {
    let spec = SPEC.replace("256.", "256. [NFR?: security]");
    let actions = opened(&spec).actions(URI, caret(9, 70));
    assert_eq!(apply_action(&spec, &actions, "Confirm the tag NFR · security"), spec.replace('?', ""));
    assert_eq!(
        apply_action(&spec, &actions, "Change the tag to NFR · legal"),
        spec.replace("?: security", ": legal")
    );
    assert_eq!(apply_action(&spec, &actions, "Remove the tag"), SPEC);
}

#[test]
fn a_selection_or_the_file_is_tagged_as_the_command_does() {
    let actions = opened(SPEC).actions(URI, range(4, 0, 9, 0));
    assert_eq!(apply_action(SPEC, &actions, "Suggest tags for the selected").matches("?:").count(), 2);
    let project = Project::with(&[("dock.md", SPEC)]);
    project.run(&["tag"]);
    assert_eq!(apply_action(SPEC, &actions, "Suggest tags for the whole file"), project.read("dock.md"));
}

#[test]
fn a_selection_does_not_take_in_what_starts_at_its_end() {
    let spec = "# Requirements\n\nFR-1: The kiosk shall print a map.\n\nFR-2: The dock shall lock.\n";
    let actions = opened(spec).actions(URI, range(2, 0, 4, 0));
    assert_eq!(actions[0]["edit"]["changes"][URI][0]["range"]["start"]["line"], 2);
    assert_eq!(actions[0]["isPreferred"], true);
}

#[test]
fn a_misspelt_class_and_a_duplicate_id_are_corrected_by_the_first_action() {
    let spec = "- NFR-07: Keys shall be secret. [NFR: privacy, secrity]\n- NFR-09: Logs shall be kept.\n- NFR-07: Pages shall be blue.\n";
    let mut client = opened(spec);
    for (line, wrong, right) in [(0, "secrity", "security"), (2, "NFR-07", "NFR-10")] {
        let actions = client.actions(URI, caret(line, 12));
        let (before, after) = spec.rsplit_once(wrong).unwrap();
        let title = format!("Change {wrong} to {right}");
        assert_eq!(apply_action(spec, &actions[..1], &title), [before, right, after].concat());
        assert!(actions.is_sorted_by_key(|action| action["kind"] == "refactor.rewrite"));
    }
}

#[test]
fn a_finding_can_be_silenced() {
    let silenced = apply_action(SPEC, &opened(SPEC).actions(URI, caret(11, 20)), "Silence misfiled");
    assert_eq!(silenced, SPEC.replace("favourites.", "favourites. <!-- reqlens: ignore misfiled -->"));
    assert!(opened(&silenced).diagnostics(URI).is_empty());
}

#[test]
fn only_the_kinds_of_action_asked_for_are_given() {
    let params = |kind| json!({"textDocument": {"uri": URI}, "range": caret(9, 20), "context": {"diagnostics": [], "only": [kind]}});
    let mut client = opened(SPEC);
    assert_eq!(list(client.request("textDocument/codeAction", params("source"))).len(), 1);
    assert!(list(client.request("textDocument/codeAction", params("source.fixAll"))).is_empty());
}

#[test]
fn symbols_list_the_requirements() {
    let symbols =
        list(opened(SPEC).request("textDocument/documentSymbol", json!({"textDocument": {"uri": URI}})));
    assert_eq!(symbols.len(), 5);
    assert_eq!(symbols[0]["name"], "FR-1 A rider shall be able to reserve a bike.");
    assert_eq!(symbols[0]["containerName"], "Functional requirements");
}

#[test]
fn a_large_file_defers_its_edits_and_refuses_stale_ones() {
    let support = |properties| json!({"codeActionLiteralSupport": {}, "dataSupport": true, "resolveSupport": {"properties": properties}});
    let text = json!({"inlayHint": support(json!(["tooltip", "textEdits"])), "codeAction": support(json!(["edit"]))});
    let mut client = Client::with(
        json!({"textDocument": text, "workspace": {"workspaceEdit": {"documentChanges": true}}}),
        None,
    );
    client.open(
        URI,
        &(0..150).map(|number| format!("- FR-{number}: The kiosk shall print a map.\n")).collect::<String>(),
    );
    let hint = client.hints(URI).remove(149);
    assert!(hint["textEdits"].is_null());
    assert_eq!(client.request("inlayHint/resolve", hint)["textEdits"][0]["newText"], " [FR: solution]");

    let action =
        client.actions(URI, caret(0, 0)).into_iter().find(|action| action["data"].is_object()).unwrap();
    let change = client.request("codeAction/resolve", action.clone())["edit"]["documentChanges"][0].take();
    assert_eq!(
        (&change["textDocument"]["version"], change["edits"].as_array().unwrap().len()),
        (&json!(1), 150)
    );
    client.change(URI, 2, caret(0, 0), "\n");
    assert_eq!(client.call("codeAction/resolve", action)["error"]["code"], -32801);
}
