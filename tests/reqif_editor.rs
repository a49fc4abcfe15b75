//! ReqIF in the language server.

mod common;

use common::column;
use common::lsp::{Client, apply_action, apply_edits, caret, list, range};
use common::reqif::{Export, OPENS, faults, replace_all, spellings, without_stamps};
use serde_json::json;

const URI: &str = "untitled:lift.reqif";

/// The line and the UTF-16 column at which `words` end.
fn after(xml: &str, words: &str) -> (usize, usize) {
    let before = xml[..xml.find(words).unwrap() + words.len()].replace("\r\n", "\n").replace('\r', "\n");
    (before.matches('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count())
}

#[test]
fn hints_hover_symbols_and_actions_find_their_place_in_every_spelling() {
    let marked_up = "The 🛗 shall open &amp; <xhtml:b>greet the caf&#233;</xhtml:b>";
    let mut client = Client::start();
    for xml in spellings(&Export::lift().xml().replace(OPENS, marked_up)) {
        client.open(URI, &xml);
        let (line, character) = after(&xml, "caf&#233;");
        let hints = client.hints(URI);
        assert_eq!((hints.len(), &hints[0]["position"]), (2, &json!({"line": line, "character": character})));
        assert!(
            client.hover(URI, line, character - 3)["contents"]["value"].as_str().unwrap().starts_with("2: ")
        );
        let symbols =
            list(client.request("textDocument/documentSymbol", json!({"textDocument": {"uri": URI}})));
        assert_eq!(symbols[0]["name"], "2 The 🛗 shall open & greet the café");

        let tagged = apply_action(&xml, &client.actions(URI, caret(line, character)), "Tag as");
        assert_eq!(without_stamps(&tagged), without_stamps(&apply_edits(&xml, &hints[0]["textEdits"])));
        assert!(faults(&tagged).is_empty());
        client.open(URI, &tagged);
        assert_eq!(client.hints(URI).len(), 1);
        let (line, character) = after(&tagged, "caf&#233;");
        let untagged = apply_action(&tagged, &client.actions(URI, caret(line, character)), "Remove the tag");
        assert_eq!(without_stamps(&untagged), without_stamps(&xml));
    }
}

#[test]
fn half_typed_xml_shows_where_it_breaks_and_offers_no_edit() {
    let xml = replace_all(&Export::lift().xml(), r"\n *", "");
    let (_, column_typed) = after(&xml, "The lift ");
    let mut client = Client::start();
    client.open(URI, &xml);
    assert_eq!(client.hints(URI).len(), 2);
    client.change(URI, 2, caret(0, column_typed), "&am");
    let diagnostics = client.diagnostics_of_version(URI, 2);
    assert_eq!(column(&diagnostics, "/range/start/character"), json!([column_typed]));
    assert!(client.hints(URI).is_empty() && client.actions(URI, range(0, 0, 0, xml.len())).is_empty());
    client.change(URI, 3, caret(0, column_typed + 3), "p; ");
    assert_eq!(client.hints(URI)[0]["position"]["character"], after(&xml, OPENS).1 + "&amp; ".len());
}

#[test]
fn hints_with_long_edits_leave_them_until_a_client_that_can_ask_does() {
    let add = |export: Export, _| export.object(1, "", &[("X:ReqIF.Text", OPENS)]);
    let (short, long) = (Export::lift().xml(), (0..30).fold(Export::default(), add).xml());
    let support = json!({"resolveSupport": {"properties": ["tooltip", "textEdits"]}});
    let mut asking = Client::with(json!({"textDocument": {"inlayHint": support}}), None);
    asking.open(URI, &short);
    assert!(asking.hints(URI)[0]["textEdits"].is_array());

    let mut plain = Client::start();
    plain.open(URI, &long);
    asking.open(URI, &long);
    let (whole, deferred) = (plain.hints(URI).remove(29), asking.hints(URI).remove(29));
    assert!(deferred["textEdits"].is_null());
    let resolved = asking.request("inlayHint/resolve", deferred);
    let tagged = [whole, resolved].map(|hint| without_stamps(&apply_edits(&long, &hint["textEdits"])));
    assert_eq!(tagged[0], tagged[1]);
    assert!(tagged[0].len() > long.len());
}
