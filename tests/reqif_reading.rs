//! What is found in ReqIF, in the shapes that producers write.

mod common;

use common::reqif::{ENCRYPTS, Export, OPENS, replace_all, spellings};
use common::{Project, column};
use serde_json::{Value, json};

const ID: &str = "S:ReqIF.ForeignID";
const TEXT: &str = "X:ReqIF.Text";
const CHAPTER: &str = "S:ReqIF.ChapterName";

fn read(xml: &str, settings: &str) -> (Vec<Value>, String) {
    let project = Project::with(&[("a.reqif", xml), ("reqlens.toml", settings)]);
    let output = project.run(&["classify", "a.reqif", "--format", "json"]);
    assert_eq!(output.code, 0, "{}", output.stderr);
    (serde_json::from_str(&output.stdout).unwrap(), output.stderr)
}

fn texts(export: &Export) -> Value {
    column(&read(&export.xml(), "").0, "/text")
}

#[test]
fn every_spelling_gives_the_same_requirements_and_says_what_was_skipped() {
    for xml in spellings(&Export::lift().xml()) {
        let (rows, remark) = read(&xml, "");
        assert_eq!(
            (column(&rows, "/id"), column(&rows, "/text")),
            (json!(["2", "3"]), json!([OPENS, ENCRYPTS]))
        );
        assert_eq!(remark, "a.reqif: 4 objects, 2 requirements, 2 skipped (1 heading, 1 note)\n");
    }
}

#[test]
fn a_folder_is_searched_for_every_name_of_the_format() {
    let xml = Export::lift().xml();
    let project = Project::with(&[("a.REQIF", &xml), ("b.reqif.xml", &xml), ("c.xml", &xml)]);
    assert_eq!(
        column(&project.json(&["classify"]), "/file"),
        json!(["a.REQIF", "a.REQIF", "b.reqif.xml", "b.reqif.xml"])
    );
}

#[test]
fn markup_becomes_plain_words() {
    let markup = "<xhtml:p>The <xhtml:b>li</xhtml:b>ft<!-- note --> shall\n  stop &amp; <![CDATA[<wait>]]></xhtml:p>\
        <xhtml:object data=\"a.ole\"><xhtml:object data=\"a.png\">OLE Object</xhtml:object></xhtml:object>\
        <xhtml:table><xhtml:tr><xhtml:td>at</xhtml:td><xhtml:td>caf&#233;s<xhtml:del> never</xhtml:del><xhtml:s> ever</xhtml:s></xhtml:td></xhtml:tr></xhtml:table>";
    let export = Export::default()
        .object(1, "Requirement", &[(TEXT, markup), ("X:IE PUID", "<xhtml:i>PUID</xhtml:i>-1")])
        .object(1, "Plain requirement", &[("S:Description", " It shall&#xD;&#xA;hold &lt; 8 ")]);
    let (rows, _) = read(&export.xml(), "");
    assert_eq!(column(&rows, "/text"), json!(["The lift shall stop & <wait> at cafés", "It shall hold < 8"]));
    assert_eq!(column(&rows, "/id"), json!(["PUID-1", "o1"]));
}

#[test]
fn the_hierarchy_gives_the_order_and_each_object_comes_once() {
    let mut export =
        (0..3).fold(Export::default(), |export, _| export.object(0, "Requirement", &[(TEXT, OPENS)]));
    export.places = vec![(1, 2), (2, 1), (1, 2), (1, 77)];
    assert_eq!(column(&read(&export.xml(), "").0, "/id"), json!(["o2", "o1", "o0"]));
}

#[test]
fn a_chapter_name_is_a_title_only_where_headings_have_a_type() {
    let titled =
        Export::default().object(1, "System Requirement", &[(CHAPTER, "Doors open on arrival"), (TEXT, " ")]);
    assert_eq!(texts(&titled), json!([]));
    assert_eq!(
        texts(&titled.object(1, "Heading", &[(CHAPTER, "Cabin"), (TEXT, OPENS)])),
        json!(["Doors open on arrival"])
    );
}

#[test]
fn other_types_and_deleted_objects_are_skipped_whatever_they_say() {
    let types = [
        "Headline Type",
        "Information",
        "TEXT",
        "FMC:Actor",
        "Akteur (Rolle)",
        "Test Case",
        "IREB:Requirement",
    ];
    let export = types
        .iter()
        .fold(Export::default(), |export, name| export.object(1, name, &[(ID, name), (TEXT, OPENS)]));
    let export = export.object(1, "IREB:Requirement", &[(TEXT, OPENS), ("S:ReqIF.ForeignDeleted", "true")]);
    assert_eq!(column(&read(&export.xml(), "").0, "/id"), json!(["IREB:Requirement"]));
}

#[test]
fn list_items_are_read_with_their_stem_and_tables_are_left_out() {
    let objects = [
        (1, "1", "ordinary", "The alarm shall include"),
        (2, "1.a", "ordinary", "the floor"),
        (2, "1.1", "ordinary", "The alarm shall be loud."),
        (1, "2", "Heading", "On a fire the lift shall take these steps:"),
        (2, "2.a", "ordinary", "go down and then:"),
        (3, "2.a.i", "ordinary", "open"),
        (1, "3", "Note", "Note: staff may carry:"),
        (2, "3.a", "ordinary", "a key that must fit"),
        (1, "4", "Table", ""),
        (2, "4.c", "ordinary", "It shall be a cell."),
    ];
    let export = objects.iter().fold(Export::default(), |export, (depth, id, kind, text)| {
        let sort = "E:kind=ordinary|Heading|Note|Table";
        export.object(
            *depth,
            "Requirement Type",
            &[("S:requirementID", id), (sort, kind), ("S:PlainText", text)],
        )
    });
    let steps = "On a fire the lift shall take these steps: go down and then:";
    let expected = [
        "The alarm shall include",
        "The alarm shall include the floor",
        "The alarm shall be loud.",
        steps,
        &format!("{steps} open"),
    ];
    assert_eq!(texts(&export), json!(expected));
    let cells = Export::default()
        .object(1, "", &[(TEXT, OPENS)])
        .xml()
        .replace("\"h0\"", "\"h0\" IS-TABLE-INTERNAL=\"true\"");
    assert!(read(&cells, "").1.contains("1 skipped (1 table part)"));
}

#[test]
fn a_class_is_declared_by_attribute_type_label_id_or_heading() {
    let sort = "E:Requirement Type=Functional|Non-Functional|N/A";
    let export = Export::default()
        .object(1, "", &[(TEXT, OPENS), (sort, "Non-Functional"), ("E:Kategorie=Security", "Security")])
        .object(1, "MO_NON_FUNC_REQ", &[(TEXT, OPENS)])
        .object(1, "Performance Requirement", &[(TEXT, OPENS)])
        .object(1, "", &[(TEXT, &format!("<xhtml:b>Usability:</xhtml:b> {OPENS}"))])
        .object(1, "", &[(TEXT, OPENS), (ID, "FR-7")])
        .object(1, "", &[(TEXT, OPENS), ("E:Test Type=Functional", "Functional")])
        .object(1, "", &[(CHAPTER, "Non-functional requirements")])
        .object(2, "", &[(CHAPTER, "Availability")])
        .object(2, "", &[(TEXT, OPENS)]);
    let (rows, _) = read(&export.xml(), "");
    assert!(rows.iter().all(|row| row["text"] == OPENS));
    let declared = |kind: &str, categories: &[&str], source: &str| json!({"kind": kind, "categories": categories, "source": source});
    let expected = json!([
        declared("non-functional", &["security"], "attribute"),
        declared("non-functional", &[], "attribute"),
        declared("non-functional", &["performance"], "attribute"),
        declared("non-functional", &["usability"], "label"),
        declared("functional", &[], "id"),
        null,
        declared("non-functional", &["availability"], "heading"),
    ]);
    assert_eq!(column(&rows, "/declared"), expected);
}

#[test]
fn attributes_that_cannot_be_told_are_listed_and_the_settings_name_them() {
    let values = [("S:Zeile", OPENS), ("S:Marke", "L-9"), ("E:Fach=Non-Functional", "Non-Functional")];
    let xml = Export::default().object(1, "", &values).xml();
    let (rows, remark) = read(&xml, "");
    assert!(rows.is_empty() && remark.contains("the attributes are `Zeile`, `Marke`, `Fach`"), "{remark}");
    let (rows, _) = read(&xml, "[reqif]\ntext = 'zeile'\nid = 'Marke'\nclass = 'Fach'");
    assert_eq!(
        [&rows[0]["text"], &rows[0]["id"], &rows[0]["declared"]["kind"]],
        [OPENS, "L-9", "non-functional"]
    );
    assert!(read(&xml, "[reqif]\ntext = 'Zeilen'").1.contains("`Zeilen`, which is no attribute here"));
}

#[test]
fn files_that_break_the_schema_are_read() {
    let xml = Export::lift().xml();
    let alternative =
        r#"<ALTERNATIVE-ID><ALTERNATIVE-ID IDENTIFIER="a0-2"/></ALTERNATIVE-ID><SPEC-ATTRIBUTES>"#;
    for changed in [
        replace_all(&xml, r#" LAST-CHANGE="[^"]*"|<THE-HEADER>.*"#, ""),
        xml.replace(">1.0<", ">1.0.1<").replace(r#" xmlns:xhtml="http://www.w3.org/1999/xhtml""#, ""),
        xml.replace("<SPEC-OBJECTS>", r#"<SPEC-OBJECTS><SPEC-OBJECT IDENTIFIER="bare"/>"#),
        xml.replace("<SPEC-ATTRIBUTES>", alternative),
        xml.replace("<VALUES><ENUM-VALUE-REF>c0-3-0</ENUM-VALUE-REF></VALUES>", "<VALUES/>"),
        xml.replace("<VALUES><ENUM-VALUE-REF>c0-3-0</ENUM-VALUE-REF></VALUES>", ""),
        xml.replace("\"a0-2\"", "\"ReqIF.Text\"")
            .replace(">a0-2<", ">ReqIF.Text<")
            .replace(" LONG-NAME=\"ReqIF.Text\"", ""),
    ] {
        assert_ne!(changed, xml);
        assert_eq!(column(&read(&changed, "").0, "/text"), json!([OPENS, ENCRYPTS]), "{changed}");
    }
}

#[test]
fn a_finding_names_the_objects_id() {
    let twice = [(ID, "L-1"), (TEXT, OPENS)];
    let project =
        Project::with(&[("a.reqif", &Export::default().object(1, "", &twice).object(1, "", &twice).xml())]);
    let findings = project.json(&["check"]);
    assert!(
        findings.iter().any(|finding| finding["rule"] == "duplicate-id" && finding["id"] == "L-1"),
        "{findings:?}"
    );
}
