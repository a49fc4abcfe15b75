mod common;

use std::io::Write;
use std::process::Stdio;

use common::{Output, Project, SPEC, column};
use serde_json::json;

#[test]
fn json_holds_the_declared_the_predicted_and_the_effective_class() {
    let rows = Project::with(&[("spec.md", SPEC)]).json(&["classify"]);
    assert_eq!(column(&rows, "/line"), json!([5, 6, 10, 11, 12]));
    let mut row = rows[2].clone();
    let predicted = row["predicted"].take();
    let expected = json!({
        "file": "spec.md", "line": 10, "end_line": 10, "id": "NFR-1",
        "text": "All card data shall be encrypted at rest with AES-256.",
        "kind": "non-functional", "categories": ["security"], "subtype": null, "predicted": null,
        "declared": {"kind": "non-functional", "categories": [], "source": "id"}, "tag": null,
    });
    assert_eq!(row, expected);
    assert_eq!(predicted["scores"].as_object().unwrap().len(), 17);
    assert!(predicted["confidence"].as_f64().unwrap() > 0.9);
    assert_eq!(
        (&rows[4]["kind"], &rows[4]["predicted"]["kind"]),
        (&json!("non-functional"), &json!("functional"))
    );
    assert_eq!(rows[4]["categories"].as_array().unwrap().len(), 1, "a declared NFR gets a category");
}

#[test]
fn a_confirmed_tag_decides_and_a_suggested_one_does_not() {
    let spec = "# Requirements\n\n- The kiosk shall print a map. [NFR: legal]\n- The kiosk shall print a ticket. [NFR?: legal]\n";
    let rows = Project::with(&[("spec.md", spec)]).json(&["classify"]);
    assert_eq!(column(&rows, "/kind"), json!(["non-functional", "functional"]));
    assert_eq!(column(&rows, "/declared/source"), json!(["tag", null]));
    assert_eq!(column(&rows, "/tag/confirmed"), json!([true, false]));
}

#[test]
fn lines_are_taken_as_they_stand() {
    let project = Project::with(&[]);
    let mut command = project.command(&["classify", "--lines", "-", "--format", "json", "--threads", "1"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let input =
        "\u{feff}# FR-1 Pages load within 2 seconds [FR]\r\n \r\nKullanıcı sepetine ürün ekleyebilmelidir.";
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let rows: Vec<_> = serde_json::from_str(&Output::from(child.wait_with_output().unwrap()).stdout).unwrap();
    assert_eq!(column(&rows, "/line"), json!([1, 3]));
    assert_eq!(rows[0]["text"], "# FR-1 Pages load within 2 seconds [FR]");
    assert_eq!(column(&rows, "/declared"), json!([null, null]));
    assert_eq!(rows[1]["kind"], "functional");
}

#[test]
fn the_table_and_the_sheet_keep_a_documents_text_harmless() {
    let project = Project::with(&[(
        "spec.md",
        "# Requirements\n\n- FR-1: =SUM(A1) is what the kiosk shall print \u{1b}[31m in red.\n",
    )]);
    let table = project.run(&["classify"]).stdout;
    assert!(table.starts_with("spec.md\n  3  FR-1  FR · ") && !table.contains('\u{1b}'), "{table}");
    assert!(project.run(&["classify", "--format", "csv"]).stdout.contains(",'=SUM(A1)"));
}

#[test]
fn folders_are_walked_as_git_would() {
    let files = [
        (".gitignore", "build/\n"),
        ("build/spec.md", SPEC),
        (".kiro/spec.MD", SPEC),
        ("spec.txt", SPEC),
        (".git/spec.md", SPEC),
    ];
    let project = Project::with(&files);
    assert_eq!(column(&project.json(&["classify"]), "/file"), json!(vec![".kiro/spec.MD"; 5]));
    assert_eq!(project.json(&["classify", ".", ".kiro/spec.MD"]).len(), 5);
}

#[test]
fn a_named_file_without_requirements_says_why() {
    let project = Project::with(&[("README.md", "# Dock\n\nInstall it with cargo. You must have Rust.\n")]);
    let output = project.run(&["classify", "README.md", "--format", "json"]);
    assert_eq!((output.code, output.stdout.as_str()), (0, "[]\n"));
    assert!(
        output.stderr.starts_with("README.md: ") && output.stderr.contains("reqlens: on"),
        "{}",
        output.stderr
    );
}

#[test]
fn each_unreadable_file_is_named_and_the_rest_are_done() {
    let project = Project::with(&[("spec.md", SPEC), ("notes.txt", SPEC)]);
    project.write("latin.md", b"# Spec\n\nThe caf\xe9 shall open.\n");
    project.write("wide.md", b"#\0 \0S\0");
    std::fs::File::create(project.path("huge.md")).unwrap().set_len((32 << 20) + 1).unwrap();
    let output =
        project.run(&["classify", "gone.md", "latin.md", "wide.md", "huge.md", "notes.txt", "spec.md"]);
    assert_eq!(output.code, 2);
    assert!(output.stdout.contains("NFR-3"));
    let causes = [
        "gone.md: ",
        "latin.md: line 3, column 8: not valid UTF-8",
        "wide.md: line 1, column 2",
        "huge.md: larger than the limit of 32 MiB",
        "notes.txt: not named as",
    ];
    causes.iter().for_each(|cause| assert!(output.stderr.contains(cause), "{cause} in {}", output.stderr));
}

#[test]
fn the_nearest_settings_include_and_exclude() {
    let notes = "# Notes\n\n## Ideas\n\n- The kiosk shall print a map.\n";
    let settings = "\u{feff}include = ['./README.md']\r\nexclude = ['old/']\r\n";
    let project = Project::with(&[
        ("reqlens.toml", settings),
        ("README.md", notes),
        ("old/spec.md", SPEC),
        ("old/kept/reqlens.toml", ""),
        ("old/kept/spec.md", SPEC),
    ]);
    let mut files = column(&project.json(&["classify"]), "/file").as_array().unwrap().clone();
    files.dedup();
    assert_eq!(files, ["README.md", "old/kept/spec.md"]);
    assert_eq!(
        project.run(&["classify", "old/kept/../spec.md"]).stderr,
        "old/kept/../spec.md: excluded by the settings\n"
    );
}

#[test]
fn faulty_settings_are_named_once() {
    for (settings, cause) in [
        ("requre-tags = true", "unknown field `requre-tags`"),
        ("[rules]\nmisfield = 'off'", "no rule `misfield`"),
        ("[categories]\n'a]b' = ''", "`a]b`"),
    ] {
        let output =
            Project::with(&[("reqlens.toml", settings), ("a.md", SPEC), ("b.md", SPEC)]).run(&["classify"]);
        assert_eq!((output.code, output.stderr.matches("reqlens.toml").count()), (2, 1));
        assert!(output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::with(&[("spec.md", SPEC)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Output::from(project.command(&["classify"]).stdout(writer).output().unwrap());
    assert_eq!((output.code, output.stderr.as_str()), (0, ""));
}

#[test]
fn a_pattern_with_backslashes_is_refused_as_it_would_match_nothing() {
    let project = Project::with(&[("reqlens.toml", r"exclude = ['docs\*.md']"), ("docs/spec.md", SPEC)]);
    let output = project.run(&["classify"]);
    assert!(output.code == 2 && output.stderr.contains("write `/` between folders"), "{}", output.stderr);
}

#[test]
fn files_that_are_classified_together_each_keep_their_own_requirements() {
    let files = [("a.md", SPEC), ("b.md", "# Notes\n"), ("c.md", common::APP), ("d.md", SPEC)];
    let project = Project::with(&files);
    let names = files.map(|(name, _)| name);
    let alone = names.map(|name| project.json(&["classify", name])).concat();
    assert_eq!((alone.len(), project.json(&[&["classify"], &names[..]].concat())), (12, alone));
}

#[test]
fn a_walk_passes_over_what_macos_and_word_leave_behind_and_a_named_file_stays_named() {
    let project =
        Project::with(&[("spec.md", SPEC), ("._spec.md", "\0"), ("~$spec.md", "\0"), ("notes.md", "")]);
    let output = project.run(&["classify", ".", "notes.md"]);
    assert!(output.code == 0 && output.stderr.starts_with("notes.md: "), "{}", output.stderr);
}
