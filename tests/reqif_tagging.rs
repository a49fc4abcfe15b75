//! `tag` on ReqIF: what it adds, and all that it leaves alone.

mod common;

use common::reqif::*;
use common::{Project, column};
use serde_json::json;

fn after(xml: &str, settings: &str, arguments: &[&str]) -> (Project, String) {
    let project = Project::with(&[("a.reqif", xml), ("reqlens.toml", settings)]);
    let output = project.run(&[&["tag", "a.reqif"], arguments].concat());
    assert_eq!(output.code, 0, "{}", output.stderr);
    let tagged = project.read("a.reqif");
    assert_eq!(faults(&tagged), faults(xml));
    (project, tagged)
}

fn tagged(xml: &str) -> String {
    after(xml, "", &[]).1
}

#[test]
fn tags_are_read_back_written_once_and_removed_without_a_trace() {
    for xml in spellings(&Export::lift().xml()) {
        let (project, once) = after(&xml, "", &[]);
        let rows = project.json(&["classify"]);
        assert_eq!(column(&rows, "/tag/kind"), json!(["functional", "non-functional"]));
        assert_eq!(column(&rows, "/tag/categories"), column(&rows, "/categories"));
        assert_eq!(column(&rows, "/tag/confirmed"), json!([false, false]));
        assert_eq!(once.contains("<ENUM-VALUE "), xml.contains("<ENUM-VALUE "), "the prefix is the file's");
        assert_eq!(once.contains('\r'), xml.contains('\r'));
        assert_eq!(
            once.matches('\n').count() == once.matches("\r\n").count(),
            xml.matches('\n').count() == xml.matches("\r\n").count()
        );
        assert_eq!(tagged(&once), once);
        assert_eq!(without_stamps(&after(&once, "", &["--remove"]).1), without_stamps(&xml));
    }
}

#[test]
fn only_what_changed_gets_a_new_stamp() {
    let once = tagged(&Export::lift().xml());
    let is_old = |id| once.contains(&format!("IDENTIFIER=\"{id}\" {STAMP}"));
    assert_eq!(["o0", "o1", "o2", "o3", "t0", "a0-0"].map(is_old), [true, false, false, true, false, true]);
}

#[test]
fn missing_lists_are_made_and_a_missing_type_is_named() {
    let xml = Export::default()
        .object(1, "Requirement", &[])
        .xml()
        .replace("\"o0\"", &format!("\"o0\" LONG-NAME=\"{OPENS}\""));
    let lists = r"(?s)<(VALUES|DATATYPES|SPEC-ATTRIBUTES)>\s*</[A-Z-]+>";
    for bare in [
        xml.clone(),
        replace_all(&xml, lists, "<$1 />"),
        replace_all(&xml, lists, "").replace("></SPEC-OBJECT-TYPE>", "/>"),
    ] {
        assert_eq!(after(&bare, "", &[]).0.json(&["classify"])[0]["tag"]["kind"], "functional");
    }
    let untyped = xml.replace("\"t0\"", "\"other\"");
    let (project, unchanged) = after(&untyped, "", &[]);
    assert_eq!(unchanged, untyped);
    assert!(project.run(&["tag", "a.reqif"]).stderr.contains("1 cannot be tagged"));
}

#[test]
fn definitions_and_emptied_values_are_reused_under_any_identifier() {
    let imported = tagged(&Export::lift().xml()).replace("_reqlens-", "imported-");
    for emptied in ["<VALUES/>", ""] {
        let cleared = replace_all(
            &imported,
            "<VALUES>(<ENUM-VALUE-REF>imported[^<]*</ENUM-VALUE-REF>)+</VALUES>",
            emptied,
        );
        assert_ne!(cleared, imported);
        assert_eq!(without_stamps(&tagged(&cleared)), without_stamps(&imported));
    }
    let removed = after(&imported, "", &["--remove"]).1;
    assert!(removed.contains("reqlens.Kind") && !removed.contains("<ENUM-VALUE-REF>imported"));
}

#[test]
fn what_a_person_set_in_another_tool_is_confirmed_and_stays() {
    let kind = "E:reqlens.Kind=functional|non-functional|unclear";
    let export = Export::default()
        .object(
            1,
            "",
            &[
                ("X:ReqIF.Text", OPENS),
                (kind, "non-functional"),
                ("E:reqlens.Status=suggested|confirmed", ""),
            ],
        )
        .object(1, "", &[("X:ReqIF.Text", OPENS), ("E:reqlens.Category=Safety", "Safety")])
        .object(1, "", &[("X:ReqIF.Text", OPENS), (kind, "unclear")]);
    let (project, unchanged) = after(&export.xml(), "", &[]);
    assert_eq!((&unchanged, &after(&unchanged, "", &["--remove"]).1), (&export.xml(), &export.xml()));
    let rows = project.json(&["classify"]);
    assert_eq!(column(&rows, "/tag/confirmed"), json!([true, true, null]));
    assert_eq!(rows[1]["categories"], json!(["safety"]));
    assert!(
        project
            .json(&["check"])
            .iter()
            .any(|finding| finding["rule"] == "unknown-tag" && finding["id"] == "o2")
    );
}

#[test]
fn a_category_of_the_teams_own_joins_the_enumeration() {
    let project = after(&Export::lift().xml(), "", &[]).0;
    project.write("reqlens.toml", "[categories]\n'lärm' = 'Noise.'");
    project.write("sheet.csv", "id,kind,categories\n2,NFR,lärm\n");
    assert_eq!(project.run(&["tag", "--from", "sheet.csv"]).code, 0);
    assert_eq!(
        project.json(&["classify"])[0]["tag"],
        json!({"kind": "non-functional", "categories": ["lärm"], "subtype": null, "confirmed": true})
    );
    assert_eq!(project.run(&["tag", "--remove"]).code, 0);
    let xml = project.read("a.reqif");
    assert!(faults(&xml).is_empty() && xml.contains("KEY=\"17\""));
    assert_eq!(column(&project.json(&["classify"]), "/tag/confirmed"), json!([true, null]));
}

#[test]
fn a_mapping_fills_the_companys_enumeration_and_replaces_nothing() {
    let field = "E:Sparte=F|Q &amp; A|Offen";
    let export = [(OPENS, ""), (ENCRYPTS, ""), (ENCRYPTS, "Offen")]
        .iter()
        .fold(Export::default(), |export, (text, value)| {
            export.object(1, "", &[("X:ReqIF.Text", text), (field, value)])
        });
    let settings =
        "[[reqif.mapping]]\nattribute = 'Sparte'\nvalues = { functional = 'F', non-functional = 'Q & A' }";
    let (project, once) = after(&export.xml(), settings, &[]);
    assert!(!once.contains("reqlens") && once.contains(">c0-1-2<"));
    assert_eq!(
        column(&project.json(&["classify"]), "/declared/kind"),
        json!(["functional", "non-functional", null])
    );
    assert_eq!(after(&once, settings, &[]).1, once);
    assert_eq!(after(&once, settings, &["--remove"]).1, once);

    project.write("sheet.csv", "id,kind\no0,non-functional\no1,non-functional\n");
    let refused = project.run(&["tag", "--from", "sheet.csv"]);
    assert_eq!(
        (refused.code, &*refused.stderr),
        (2, "error: sheet.csv: line 2: `o0`: the file has no free place for this class\n")
    );
    project.write("reqlens.toml", settings.replace("'F'", "'G'"));
    assert!(project.run(&["tag", "a.reqif"]).stderr.contains("`Sparte` has no value `G`"));
    project.write("reqlens.toml", settings.replace("{ functional", "{ funktional"));
    assert!(project.run(&["tag"]).stderr.contains("`funktional`, which is no class"));
}

#[test]
fn a_mapping_without_values_goes_by_their_names() {
    let values = [("X:ReqIF.Text", ENCRYPTS), ("E:Sparte=Functional|Non-Functional|Security", "")];
    let xml = Export::default().object(1, "", &values).xml();
    assert!(after(&xml, "[[reqif.mapping]]\nattribute = 'Sparte'", &[]).1.contains(">c0-1-2<"));
}

#[test]
fn each_declared_encoding_is_kept() {
    let xml = Export::lift().xml().replace("doors", "Türen");
    let (latin, wide) = (xml.replace("UTF-8", "ISO-8859-1"), xml.replace("UTF-8", "UTF-16"));
    type Encoder = fn(&str) -> Vec<u8>;
    let as_latin: Encoder = |text| text.chars().map(|letter| letter as u8).collect();
    let encoders: [(String, Encoder); 5] = [
        (format!("<!-- Geprüft -->\n{latin}"), as_latin),
        (latin, as_latin),
        (format!("\u{feff}{wide}"), |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        (wide.clone(), |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        (wide, |text| text.into()),
    ];
    for (text, encode) in encoders {
        let project = Project::with(&[]);
        project.write("a.reqif", encode(&text));
        assert_eq!(project.run(&["tag", "a.reqif", "-o", "b.reqif"]).code, 0);
        assert_eq!(project.bytes("a.reqif"), encode(&text));
        let row = &project.json(&["classify", "b.reqif"])[0];
        assert!(row["tag"].is_object() && row["text"] == OPENS.replace("doors", "Türen"));
        assert!(
            project.bytes("b.reqif").windows(encode("Türen").len()).any(|bytes| bytes == encode("Türen"))
        );
    }
}

#[test]
fn an_archive_keeps_its_other_entries_their_names_and_their_order() {
    let (xml, empty) = (Export::lift().xml(), Export::default().xml());
    let entries: [(&str, &[u8]); 5] = [
        ("Files\\plan.png", b"\x89PNG"),
        ("z.reqif", xml.as_bytes()),
        ("__MACOSX/._z.reqif", b"\0\x05"),
        ("leer.reqif", empty.as_bytes()),
        ("später/a.reqif", xml.as_bytes()),
    ];
    let project = Project::with(&[]);
    project.write("a.reqifz", zipped(&entries));
    assert_eq!(project.run(&["tag"]).code, 0);
    let once = project.bytes("a.reqifz");
    let kept = unzipped(&once).into_iter().zip(entries).map(|(new, old)| (new.0 == old.0, new.1 == old.1));
    assert_eq!(kept.collect::<Vec<_>>(), [true, false, true, true, false].map(|same| (true, same)));
    let rows = project.json(&["classify"]);
    assert_eq!(column(&rows, "/entry"), json!(["z.reqif", "z.reqif", "später/a.reqif", "später/a.reqif"]));
    assert!(rows.iter().all(|row| row["tag"].is_object()));
    assert_eq!((project.run(&["tag"]).code, project.bytes("a.reqifz")), (0, once));
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_original() {
    let xml = Export::lift().xml();
    for (name, bytes) in
        [("a.reqif", xml.clone().into_bytes()), ("a.reqifz", zipped(&[("a.reqif", xml.as_bytes())]))]
    {
        let project = Project::with(&[]);
        project.write(name, &bytes);
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" tag", common::REQLENS])
            .current_dir(project.root());
        let output = common::Output::from(shell.output().unwrap());
        assert!(output.code == 2 && output.stderr.contains("cannot write"), "{}", output.stderr);
        assert_eq!((project.bytes(name), project.root().read_dir().unwrap().count()), (bytes, 1));
    }
}

#[test]
fn a_tag_on_a_stem_does_not_make_requirements_of_its_items() {
    let export = Export::default()
        .object(1, "", &[("S:Text", "The advantages are:"), ("E:reqlens.Kind=functional", "functional")])
        .object(2, "", &[("S:Text", "shorter queues")]);
    let remark = after(&export.xml(), "", &["--remove"]).0.run(&["classify", "a.reqif"]).stderr;
    assert!(remark.contains("1 requirement, 1 left to the model"), "{remark}");
}

#[test]
fn an_identifier_with_a_line_break_is_referred_to_as_it_is() {
    let xml = tagged(&Export::lift().xml()).replace("_reqlens-status-of", "_reqlens-status\nof");
    let project = Project::with(&[("a.reqif", &xml), ("all.csv", "id,kind\n2,FR\n3,NFR\n")]);
    assert_eq!(project.run(&["tag", "--from", "all.csv"]).code, 0);
    assert_eq!(project.read("a.reqif").matches(">_reqlens-status&#10;of").count(), 2);
    assert_eq!(column(&project.json(&["classify"]), "/tag/confirmed"), json!([true, true]));
}
