//! At a limit the job is done, and past it the file and the limit are named.

mod common;

use common::reqif::{Export, OPENS};
use common::{Project, SPEC};

fn assert_refused(project: &Project, arguments: &[&str], cause: &str) {
    let output = project.run(arguments);
    assert!(output.code == 2 && output.stderr.contains(cause), "{}", output.stderr);
}

#[test]
fn tag_never_grows_a_file_past_what_it_can_read_again() {
    let opening = format!("{SPEC}\n```\n");
    let spec = opening.clone() + &"x".repeat((32 << 20) - opening.len());
    let project = Project::with(&[("spec.md", &spec)]);
    assert_refused(&project, &["tag"], "spec.md: it would become larger than the limit of 32 MiB");
    assert!(project.read("spec.md") == spec);
    assert_eq!(project.run(&["tag", "spec.md", "-o", "copy.md"]).code, 0);
    assert_refused(&project, &["check", "copy.md"], "copy.md: larger than the limit of 32 MiB");
}

#[test]
fn lines_and_sheets_have_limits() {
    let project = Project::with(&[("many.txt", &"a\n".repeat(1_000_001))]);
    assert_refused(
        &project,
        &["classify", "--lines", "many.txt"],
        "many.txt: more than the limit of 1000000 rows",
    );
    project.write("long.csv", format!("id,kind\n{}", "1,FR\n".repeat(200_001)));
    assert_refused(&project, &["tag", "--from", "long.csv"], "long.csv: more than the limit of 200000 rows");
    project.write("commas.csv", ",".repeat(32_000_001));
    assert_refused(
        &project,
        &["tag", "--from", "commas.csv"],
        "commas.csv: more than the limit of 32000000 cells",
    );
    std::fs::File::create(project.path("huge.csv")).unwrap().set_len((128 << 20) + 1).unwrap();
    for command in [&["classify", "--lines"][..], &["tag", "--from"], &["learn", "-o", "model.json"]] {
        assert_refused(
            &project,
            &[command, &["huge.csv"]].concat(),
            "huge.csv: larger than the limit of 128 MiB",
        );
    }
}

#[test]
fn the_text_of_a_requirement_in_reqif_has_a_limit() {
    let export = Export::default().object(1, "Requirement", &[("S:ReqIF.Text", &"x".repeat((32 << 20) + 1))]);
    let project = Project::with(&[("lift.reqif", &export.xml())]);
    assert_refused(&project, &["check"], "more than the limit of 33554432 bytes of text in one requirement");
}

#[test]
fn a_huge_id_neither_breaks_nor_widens_the_table() {
    let export = ["7".repeat(70_000), "8".into()].iter().fold(Export::default(), |export, id| {
        export.object(1, "Requirement", &[("S:ReqIF.ForeignID", id), ("X:ReqIF.Text", OPENS)])
    });
    let output = Project::with(&[("lift.reqif", &export.xml())]).run(&["classify"]);
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert!(output.stdout.lines().last().unwrap().len() < 200);
}
