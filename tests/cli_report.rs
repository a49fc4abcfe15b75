//! `reqlens report`: the file that it writes, and the page in a real browser.

mod common;

use std::path::Path;
use std::process::Command;

use common::{Output, Project, SPEC, column};
use serde_json::{Value, json};

const MARKUP: &str = "</script><!-- <img src=x onerror=\"document.title='changed'\"> & <b>";

fn rows(page: &str) -> Vec<Value> {
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

/// Markup in a heading, a requirement with a finding, and a category's meaning.
fn project_with_markup() -> Project {
    let notes = format!(
        "# Requirements `{MARKUP}`\n\n- **NFR-7** The Café page shall show `{MARKUP}` as typed. [NFR: brand, nonsense]\n"
    );
    let settings = format!("[categories]\nbrand = '''{MARKUP}'''\nunused = 'Nothing has it.'\n");
    Project::with(&[("docs/spec.md", SPEC), ("docs/more/notes.md", &notes), ("reqlens.toml", &settings)])
}

#[test]
fn the_page_has_what_classify_and_check_say() {
    let project = project_with_markup();
    let output = project.run(&["report", "-o", "page.html"]);
    assert_eq!((output.code, &*output.stderr), (0, "page.html: 6 requirements\n"));
    let (rows, classified) = (rows(&project.read("page.html")), project.json(&["classify"]));
    for field in ["/id", "/line", "/text", "/kind", "/categories", "/subtype"] {
        assert_eq!(column(&rows, field), column(&classified, field), "{field}");
    }
    let findings: Vec<Value> =
        rows.iter().flat_map(|row| row["findings"].as_array().unwrap().clone()).collect();
    assert!(findings.iter().any(|finding| finding["rule"] == "unknown-tag"));
    assert_eq!(column(&findings, "/message"), column(&project.json(&["check"]), "/message"));
}

#[test]
fn only_what_a_person_stated_is_confirmed() {
    let spec = "# Requirements\n\n- R-1 Data shall be encrypted. [NFR: security]\n\
        - R-2 Data shall be encrypted. [NFR?: security]\n- NFR-3 Data shall be encrypted.\n\n\
        ## Usability requirements\n\n- R-4 All card data shall be encrypted at rest with AES-256.\n";
    let project = Project::with(&[("spec.md", spec)]);
    project.run(&["report", "-o", "page.html"]);
    let rows = rows(&project.read("page.html"));
    assert_eq!(column(&rows, "/confirmed/kind"), json!([true, false, true, true]));
    assert_eq!(column(&rows, "/confirmed/categories"), json!([true, false, false, true]));
    assert_eq!(rows[0]["certainty"], Value::Null);
    assert_eq!(
        (&rows[3]["categories"], &rows[3]["overruled"][0]),
        (&json!(["usability"]), &json!("security"))
    );
}

#[test]
fn text_stays_text_and_nothing_is_fetched() {
    let project = project_with_markup();
    project.run(&["report", "-o", "page.html", "--title", MARKUP]);
    let page = project.read("page.html");
    assert_eq!(page.matches("</script>").count(), 2);
    for stranger in ["<img", "<!--", "http:", "https:", "url(", "@import"] {
        assert!(!page.contains(stranger), "{stranger}");
    }
}

#[test]
fn the_folders_above_the_specification_are_left_out() {
    let project = project_with_markup();
    project.run(&["report", project.path("docs").to_str().unwrap(), "-o", "page.html"]);
    let page = project.read("page.html");
    assert!(page.contains("<h1>docs</h1>") && page.contains(">more/notes.md<") && page.contains(">spec.md<"));
}

#[test]
fn the_output_never_replaces_an_input() {
    let project = Project::with(&[("spec.md", SPEC), ("reqlens.toml", "")]);
    let mut outputs = vec!["spec.md", "./SPEC.MD", "reqlens.toml", "other.reqif"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("spec.md", project.path("link.html")).unwrap();
        outputs.push("link.html");
    }
    for name in outputs {
        let output = project.run(&["report", "-o", name]);
        assert!(output.code == 2 && output.stderr.contains("choose another name"), "{name}");
    }
    assert_eq!((project.read("spec.md"), project.read("reqlens.toml")), (SPEC.into(), String::new()));
}

#[test]
fn an_unreadable_file_is_owned_up_to_and_never_costs_the_last_report() {
    let project = Project::with(&[("spec.md", SPEC)]);
    assert_eq!(project.run(&["report", "spec.md", "missing.md", "-o", "page.html"]).code, 2);
    let page = project.read("page.html");
    assert!(page.contains("Some files could not be read") && rows(&page).len() == 5);
    assert_eq!(project.run(&["report", "missing.md", "-o", "page.html"]).code, 2);
    assert_eq!(project.read("page.html"), page);
}

#[test]
fn a_file_without_requirements_gets_a_page_that_says_so() {
    let project = Project::with(&[("notes.md", "Hello.\n")]);
    let output = project.run(&["report", "notes.md", "-o", "page.html"]);
    assert!(output.code == 0 && output.stderr.starts_with("notes.md: "), "{}", output.stderr);
    assert!(project.read("page.html").contains("No requirement was found"));
}

#[test]
#[ignore = "needs chromium, and `npm ci` in tests/report"]
fn the_page_works_in_chromium() {
    let project = project_with_markup();
    assert_eq!(project.run(&["report", "-o", "small.html"]).code, 0);
    let lines =
        (0..20_000).map(|n| format!("- **FR-{n}** A rider shall be able to reserve bike {}.\n", n % 200));
    project.write("large.md", format!("# Functional requirements\n\n{}", lines.collect::<String>()));
    assert_eq!(project.run(&["report", "large.md", "-o", "large.html"]).code, 0);

    let mut node = Command::new("node");
    node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/report/page.test.mjs"));
    let output = Output::from(node.current_dir(project.root()).env("MARKUP", MARKUP).output().unwrap());
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
}

#[test]
fn documents_are_named_from_the_folder_that_holds_them_all() {
    let project = Project::with(&[("spec.md", SPEC), ("dock/spec.md", SPEC)]);
    let mut command = project.command(&["report", "spec.md", "../spec.md", "-o", "page.html"]);
    assert!(command.current_dir(project.path("dock")).output().unwrap().status.success());
    let page = project.read("dock/page.html");
    assert!(page.contains(r#"value="0">dock/spec.md<"#) && page.contains(r#"value="1">spec.md<"#));
}
