//! The rules across files, and the baseline.

mod common;

use common::{APP, DOCK, Project, SPEC, column};
use serde_json::{Value, json};

const RULE: &str = "near-duplicate";

#[test]
fn a_named_file_is_compared_with_its_project_and_alone_reported() {
    for mark in ["reqlens.toml", ".git/HEAD"] {
        let project = Project::with(&[(mark, ""), ("app/spec.md", APP), ("dock/spec.md", DOCK)]);
        let found = project.findings(RULE, &["app/spec.md"]);
        assert_eq!(
            column(&found, "/message"),
            json!(["In conflict with FR-2 in ../dock/spec.md, line 4: 5 here, 3 there"])
        );
        assert_eq!(project.findings(RULE, &[]), [found, project.findings(RULE, &["dock/spec.md"])].concat());

        let sarif: Value =
            serde_json::from_str(&project.run(&["check", "app", "--format", "sarif"]).stdout).unwrap();
        let other = &sarif["runs"][0]["results"][0]["relatedLocations"][0]["physicalLocation"];
        assert_eq!(
            (&other["artifactLocation"]["uri"], &other["region"]["startLine"]),
            (&json!("dock/spec.md"), &json!(4))
        );
        assert!(project.run(&["check", "app"]).stdout.contains("dock/spec.md:4:"));
    }
}

#[test]
fn without_a_project_only_the_given_paths_are_compared() {
    let project = Project::with(&[("app/spec.md", APP), ("dock/spec.md", DOCK)]);
    assert!(project.findings(RULE, &["app"]).is_empty());
    assert_eq!(project.findings(RULE, &["app", "dock"]).len(), 2);
}

#[test]
fn a_home_folder_is_no_project() {
    let project = Project::with(&[
        (".git/HEAD", ""),
        ("reqlens.toml", ""),
        ("app/spec.md", APP),
        ("dock/spec.md", DOCK),
    ]);
    let mut command = project.command(&["check", "app", "--format", "json"]);
    let output = command.env("HOME", project.root()).env("USERPROFILE", project.root()).output().unwrap();
    assert_eq!(output.stdout, b"[]\n");
}

#[test]
fn excluded_ignored_unreadable_and_nested_files_are_left_out() {
    let project = Project::with(&[
        ("reqlens.toml", "exclude = ['old/']"),
        (".gitignore", "build/"),
        ("spec.md", APP),
        ("old/spec.md", DOCK),
        ("build/spec.md", DOCK),
        ("vendor/reqlens.toml", ""),
        ("vendor/spec.md", DOCK),
    ]);
    project.write("broken.md", [0xff, 0xfe, 0, 0xd8, 0]);
    let output = project.run(&["check", "spec.md"]);
    assert_eq!((output.code, output.stdout + &output.stderr), (0, String::new()));
}

#[test]
fn ids_clash_across_files_only_when_they_are_global() {
    let project = Project::with(&[("reqlens.toml", ""), ("app/spec.md", APP), ("dock/spec.md", DOCK)]);
    assert!(project.findings("duplicate-id", &[]).is_empty());
    project.write("reqlens.toml", "global-ids = true");
    assert_eq!(
        column(&project.findings("duplicate-id", &["dock"]), "/message"),
        json!(["The id FR-1 is already used in ../app/spec.md, line 3"])
    );
}

#[test]
fn a_baseline_accepts_old_findings_wherever_they_move_and_no_new_ones() {
    let old =
        format!("{SPEC}- **NFR-1** Keys shall be rotated yearly.\n- The kiosk shall be user-friendly.\n");
    let project = Project::with(&[("docs/spec.md", &old)]);
    let before = project.json(&["check"]);
    let written = project.run(&["check", "--write-baseline"]);
    assert_eq!(
        (written.code, written.stderr),
        (0, format!("Accepted {} findings in reqlens-baseline.json\n", before.len()))
    );
    assert_eq!(project.json(&["check", "--no-baseline"]), before);

    project.write(
        "docs/spec.md",
        format!("Draft\r\n\r\n{}", old.replace("yearly", "monthly").replace('\n', "\r\n")),
    );
    let output = project.command(&["check"]).current_dir(project.path("docs")).output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(0), Vec::new()));

    project.write("docs/spec.md", format!("{old}- **NFR-1** Backups shall be encrypted.\n"));
    assert_eq!(column(&project.json(&["check"]), "/line"), json!([15]));
}

#[test]
fn writing_a_baseline_for_one_file_keeps_the_others_that_exist() {
    let project = Project::with(&[("a/spec.md", SPEC), ("b/spec.md", SPEC), ("c/spec.md", SPEC)]);
    project.run(&["check", "--write-baseline"]);
    std::fs::remove_file(project.path("c/spec.md")).unwrap();
    project.write("a/spec.md", APP);
    project.run(&["check", "a", "--write-baseline"]);
    let baseline: Value = serde_json::from_str(&project.read("reqlens-baseline.json")).unwrap();
    assert_eq!(baseline, json!({"version": 1, "files": {"b/spec.md": {"misfiled": {"NFR-3": 1}}}}));
}

#[test]
fn a_faulty_baseline_is_named_and_left_alone() {
    for text in ["<<<<<<< ours", r#"{"version": 2, "files": []}"#] {
        let project = Project::with(&[("spec.md", SPEC), ("reqlens-baseline.json", text)]);
        for arguments in [&["check"][..], &["check", "--write-baseline"]] {
            let output = project.run(arguments);
            assert!(
                output.code == 2 && output.stderr.contains("reqlens-baseline.json: "),
                "{}",
                output.stderr
            );
        }
        assert_eq!(project.read("reqlens-baseline.json"), text);
    }
}
