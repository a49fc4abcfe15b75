mod common;

use common::reqif::{Export, zipped};
use common::{Project, SPEC, column};
use serde_json::{Value, json};

fn clean() -> String {
    SPEC.replace("favourites.", "favourites. [NFR: usability]")
}

#[test]
fn a_misfiled_requirement_is_a_warning_with_its_place() {
    let project = Project::with(&[("spec.md", SPEC)]);
    let expected = json!({
        "file": "spec.md", "line": 12, "column": 13, "end_line": 12, "end_column": 78, "id": "NFR-3", "rule": "misfiled",
        "severity": "warning", "message": "Its id says non-functional, but it reads as functional (enablement)",
    });
    assert_eq!(project.json(&["check"]), [expected]);
    assert!(
        project
            .run(&["check", "--format", "concise"])
            .stdout
            .starts_with("spec.md:12:13: warning[misfiled] NFR-3: Its id")
    );
    let full = project.run(&["check"]);
    assert_eq!((full.code, full.stderr.as_str()), (1, "1 warning\n"));
    assert!(
        full.stdout.contains("--> spec.md:12:13") && full.stdout.contains("12 | - **NFR-3** Users"),
        "{}",
        full.stdout
    );
}

#[test]
fn a_confirmed_tag_or_a_comment_settles_it() {
    for spec in [clean(), SPEC.replace("favourites.", "favourites. <!-- reqlens: ignore misfiled -->")] {
        let output = Project::with(&[("spec.md", &spec)]).run(&["check"]);
        assert_eq!((output.code, output.stdout + &output.stderr), (0, String::new()));
    }
    assert_eq!(
        Project::with(&[("spec.md", &SPEC.replace("favourites.", "favourites. [NFR?: usability]"))])
            .run(&["check"])
            .code,
        1
    );
}

#[test]
fn a_file_of_one_kind_gets_only_a_hint() {
    let spec = "## Requirements\n\n- **FR-001**: Users MUST be able to rent a bike.\n- **FR-002**: System MUST respond to 95% of requests within 2 seconds.\n";
    let project = Project::with(&[("spec.md", spec)]);
    assert_eq!(column(&project.json(&["check"]), "/severity"), json!(["hint"]));
    assert_eq!(project.run(&["check"]).code, 0);
}

#[test]
fn a_repeated_id_and_an_unknown_tag_are_errors() {
    let project = Project::with(&[(
        "spec.md",
        &clean().replace("FR-2** The kiosk", "FR-1** The kiosk").replace("256.", "256. [NFR: securty]"),
    )]);
    let findings = project.json(&["check"]);
    assert_eq!(column(&findings, "/severity"), json!(["error", "error"]));
    assert_eq!(
        column(&findings, "/message"),
        json!([
            "The id FR-1 is already used on line 5",
            "There is no class `securty`; did you mean `security`?"
        ])
    );
    assert!(project.run(&["check"]).stdout.contains("first used here"));
}

#[test]
fn settings_add_categories_and_change_severities() {
    let settings = "[categories]\nsustainability = 'Energy and waste.'\n[rules]\nmisfiled = 'info'\nduplicate-id = 'off'\n";
    let spec =
        SPEC.replace("FR-2** The kiosk", "FR-1** The kiosk").replace("256.", "256. [nfr: Sustainability]");
    let project = Project::with(&[("reqlens.toml", settings), ("spec.md", &spec)]);
    assert_eq!(column(&project.json(&["check"]), "/severity"), json!(["info"]));
    assert_eq!(project.json(&["classify"])[2]["categories"], json!(["sustainability"]));
}

#[test]
fn tags_are_required_on_request_and_tag_supplies_them() {
    let project = Project::with(&[("spec.md", &clean())]);
    assert_eq!(column(&project.json(&["check", "--require-tags"]), "/rule"), json!(vec!["untagged"; 4]));
    project.run(&["tag"]);
    assert_eq!(project.run(&["check", "--require-tags"]).code, 0);
}

#[test]
fn ci_formats_escape_names() {
    let project = Project::with(&[("a, 100% b.md", SPEC)]);
    let github = project.run(&["check", "--format", "github"]).stdout;
    assert!(github.starts_with("::warning file=a%2C 100%25 b.md,line=12,endLine=12,col=13,endColumn=78,title=reqlens (misfiled)::NFR-3"), "{github}");
    let sarif: Value = serde_json::from_str(&project.run(&["check", "--format", "sarif"]).stdout).unwrap();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "a%2C%20100%25%20b.md");
    assert_eq!(place["region"], json!({"startLine": 12, "startColumn": 13, "endLine": 12, "endColumn": 78}));
}

#[test]
fn a_failure_outranks_findings() {
    assert_eq!(Project::with(&[("spec.md", SPEC)]).run(&["check", "spec.md", "gone.md"]).code, 2);
}

#[test]
fn ci_formats_name_the_document_inside_an_archive() {
    let project = Project::with(&[]);
    project.write("lift.reqifz", zipped(&[("doors.reqif", Export::lift().xml().as_bytes())]));
    for format in ["github", "sarif"] {
        let output = project.run(&["check", "--require-tags", "--format", format]).stdout;
        assert_eq!(output.matches("doors.reqif: ").count(), 2, "{output}");
    }
}
