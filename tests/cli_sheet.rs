//! `classify --format csv`, a review in a spreadsheet, and `tag --from`.

mod common;

use common::reqif::{ENCRYPTS, Export, OPENS};
use common::{Output, Project, SPEC, column};
use serde_json::{Value, json};

const MINUS: &str = "-20 °C shall be \"safe\"; so shall 40, too.";

fn project() -> Project {
    let objects = [("3.1", OPENS), ("3.10", ENCRYPTS), ("007", MINUS), ("1.2.3", "The lift shall hum.")];
    let export = objects.iter().fold(Export::default(), |export, (id, text)| {
        export.object(1, "Requirement", &[("S:ID", id), ("X:Text", text)])
    });
    Project::with(&[("docs/lift.reqif", &export.xml()), ("docs/spec.md", SPEC)])
}

fn tag_from(project: &Project, sheet: &str) -> (Output, Vec<Value>) {
    project.write("sheet.csv", sheet);
    (project.run(&["tag", "--from", "sheet.csv"]), project.json(&["classify"]))
}

fn saved(rows: &[Vec<String>], separator: u8) -> String {
    let mut writer = csv::WriterBuilder::new();
    let mut writer =
        writer.delimiter(separator).flexible(true).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

#[test]
fn a_sheet_comes_back_however_a_spreadsheet_saved_it() {
    let sheet = project().run(&["classify", "--format", "csv"]).stdout;
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(sheet.as_bytes()).into_records();
    let mut rows: Vec<Vec<String>> =
        records.map(|row| row.unwrap().iter().map(String::from).collect()).collect();
    assert_eq!(rows[3][4], format!("'{MINUS}"));
    let chosen = [
        "safety",
        "audit",
        "legal",
        "usability",
        "privacy",
        "portability",
        "operational",
        "reliability",
        "security",
    ];
    for (row, category) in rows[1..].iter_mut().zip(chosen) {
        (row[5], row[6]) = ("Non-Functional".into(), category.into());
    }
    let mut rearranged = rows.clone();
    rearranged[1..].reverse();
    for row in &mut rearranged {
        row.reverse();
        row.insert(0, "remark".into());
    }
    rearranged.insert(3, vec![String::new(); 12]);
    let plain = saved(&rows, b',');
    for sheet in [
        format!("\u{feff}Review of the lift\r\n\r\n{}", saved(&rearranged, b';')),
        format!("sep=\t\n{}", saved(&rows, b'\t').replace("kind", " Kind").replace("docs/", "docs\\")),
        plain
            .replace(",3.10,", ",3.1,")
            .replace(",007,", ",7,")
            .replace(",1.2.3,", ",01/02/2003,")
            .replace("'-20", "-20"),
        plain.replace("docs/", "").replace("\r\n", "\r"),
        plain,
    ] {
        let project = project();
        let (output, tagged) = tag_from(&project, &sheet);
        assert_eq!(output.code, 0, "{}", output.stderr);
        assert_eq!(column(&tagged, "/tag/categories/0"), json!(chosen));
        assert!(tagged.iter().all(|row| row["tag"]["confirmed"] == true && row["tag"]["subtype"].is_null()));
        let once = project.read("docs/lift.reqif");
        let (again, _) = tag_from(&project, &sheet);
        assert_eq!((again.code, &*again.stderr, project.read("docs/lift.reqif")), (0, "", once));
    }
}

#[test]
fn each_faulty_row_is_named_and_the_others_are_written() {
    let sheet = format!(
        "file,id,text,kind,categories\n\
        docs/spec.md,FR-1,,NFR,usability\n\
        docs/spec.md,FR-99,,FR,\n\
        \n\
        docs/spec.md,FR-2,,NFR,securty\n\
        docs/spec.md,NFR-1,,maybe,\n\
        docs/spec.md,NFR-2,The system shall be blue.,FR,\n\
        docs/spec.md,NFR-3,,FR,\n\
        docs/spec.md,NFR-3,,NFR,\n\
        docs/lift.reqif,3.1,,FR,\n\
        docs/lift.reqif,7,{OPENS},FR,\n\
        gone.md,FR-1,,FR,\n\
        docs/spec.md,NFR-1,,,\n"
    );
    let (output, tagged) = tag_from(&project(), &sheet);
    let errors: Vec<&str> =
        output.stderr.lines().filter_map(|line| line.strip_prefix("error: sheet.csv: ")).collect();
    let expected = [
        "line 3: `FR-99`: no requirement has this id or text",
        "line 5: `FR-2`: there is no category `securty`",
        "line 6: `NFR-1`: there is no kind `maybe`; write functional or non-functional",
        "line 7: `NFR-2`: its text differs from the document's",
        "line 8: `NFR-3`: line 9 gives it another class",
        "line 10: `3.1`: it fits 2 requirements, and nothing tells them apart",
        "line 11: `7`: this text has the id `3.1` in the document",
        "line 12: `gone.md` is not among the files being tagged; rows left out: 1",
    ];
    assert_eq!((output.code, errors), (2, expected.into()));
    assert_eq!(
        Vec::from_iter(tagged.iter().filter(|row| !row["tag"].is_null()).map(|row| &row["id"])),
        ["FR-1"]
    );
}

#[test]
fn twins_are_told_apart_by_line_only_while_nothing_has_moved() {
    let twins = format!("# Requirements\n\n- {OPENS}\n- {OPENS}\n");
    let sheet = format!("line,text,kind\n3,{OPENS},FR\n4,{OPENS},NFR\n");
    let (_, tagged) = tag_from(&Project::with(&[("spec.md", &twins)]), &sheet);
    assert_eq!(column(&tagged, "/tag/kind"), json!(["functional", "non-functional"]));
    let (output, tagged) = tag_from(&Project::with(&[("spec.md", &format!("\n{twins}"))]), &sheet);
    assert_eq!((output.code, column(&tagged, "/tag")), (2, json!([null, null])));
}

#[test]
fn a_sheet_without_a_clear_header_or_any_class_is_refused() {
    for (sheet, cause) in [
        ("a,b\n1,2\n", "no row names the columns"),
        ("id,kind\nFR-1,\n", "no row below the header"),
        ("id,kind,note\nFR-1,NFR,\"5 inch\nFR-2,FR,\n", "line 2: a cell opens a quote"),
        ("id,kind,Kind\n", "two columns named `kind`"),
    ] {
        let (output, _) = tag_from(&project(), sheet);
        assert!(output.code == 2 && output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn files_of_one_name_are_told_apart_wherever_the_sheet_was_made() {
    for above in ["", "C:\\work\\bikes\\specs\\"] {
        let project = Project::with(&[("specs/app/spec.md", SPEC), ("specs/dock/spec.md", SPEC)]);
        let sheet = format!("file,id,kind\n{above}app/spec.md,FR-1,FR\n{above}dock/spec.md,FR-1,NFR\n");
        let (output, tagged) = tag_from(&project, &sheet);
        let kinds = Vec::from_iter(tagged.iter().filter_map(|row| row["tag"]["kind"].as_str()));
        assert_eq!((output.code, kinds), (0, vec!["functional", "non-functional"]), "{}", output.stderr);
    }
}

#[test]
fn a_workbook_is_refused_with_the_way_to_save_it() {
    let project = Project::with(&[("spec.md", SPEC), ("Review.XLSX", "PK\0")]);
    for command in [&["tag", "--from"][..], &["learn", "-o", "model.json"]] {
        let output = project.run(&[command, &["Review.XLSX"]].concat());
        assert!(output.code == 2 && output.stderr.contains("save the sheet as CSV"), "{}", output.stderr);
    }
}
