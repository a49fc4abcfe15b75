//! `reqlens learn`, and the learned model in the commands and the editor.

mod common;

use common::lsp::Client;
use common::{Project, column};
use serde_json::{Value, json};

const SETTINGS: &str = "[categories]\nbilling = 'Money that riders owe.'\n";
const MODEL: &str = "reqlens-model.json";
const LEARN: [&str; 4] = ["learn", "sheet.csv", "-o", MODEL];
/// The team files these as non-functional, under a category of its own.
const UNSEEN_BILLING: &str = "The system shall send an invoice for the fee of a lost helmet.";
const UNSEEN_FEATURE: &str = "A rider shall be able to rename a saved route.";

/// Text, kind and categories.
fn examples() -> Vec<[String; 3]> {
    let fees =
        ["a late return", "a day pass", "a damaged lock", "an extra hour", "a yearly plan", "a cargo bike"];
    let things = ["a station", "a trip", "a profile photo", "a comment", "a reminder", "a map pin"];
    let mut examples = Vec::new();
    for (fee, thing) in fees.into_iter().zip(things) {
        for (charge, action) in
            [("print an invoice", "view"), ("send a bill", "delete"), ("issue an invoice", "share")]
        {
            let billing = format!("The system shall {charge} for the fee of {fee}.");
            examples.push([billing, "non-functional".into(), "billing".into()]);
            examples.push([
                format!("A rider shall be able to {action} {thing}."),
                "functional".into(),
                String::new(),
            ]);
        }
    }
    examples
}

fn sheet(header: &str, row: impl Fn([String; 3]) -> String) -> String {
    header.to_owned() + &examples().into_iter().map(row).collect::<String>()
}

fn project() -> Project {
    let sheet = sheet("text,kind,categories\n", |cells| cells.join(",") + "\n");
    let lines = format!("{UNSEEN_BILLING}\n{UNSEEN_FEATURE}\n");
    let spec = format!("# Requirements\n\n- R-1 {UNSEEN_BILLING}\n- R-2 {UNSEEN_FEATURE}\n");
    Project::with(&[
        ("reqlens.toml", SETTINGS),
        ("sheet.csv", &sheet),
        ("new.txt", &lines),
        ("new.md", &spec),
    ])
}

fn learned_project() -> Project {
    let project = project();
    let output = project.run(&LEARN);
    assert_eq!(output.code, 0, "{}", output.stderr);
    project
}

fn use_in_settings(project: &Project, model: &str) {
    project.write("reqlens.toml", format!("model = '{model}'\n{SETTINGS}"));
}

fn assert_is_learned(rows: &[Value]) {
    assert_eq!(column(rows, "/kind"), json!(["non-functional", "functional"]));
    assert_eq!(column(rows, "/categories"), json!([["billing"], []]));
}

/// The labels, before and after of a row of the printed scores.
fn scores(table: &str, name: &str) -> Vec<f64> {
    let row = table.lines().find_map(|line| line.trim_start().strip_prefix(name)).unwrap();
    row.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

#[test]
fn learns_a_teams_own_line_and_category_and_prints_the_gain() {
    let project = project();
    let output = project.run(&LEARN);
    assert!(output.code == 0 && output.stdout.starts_with("36 examples"), "{}", output.stderr);
    assert_eq!(scores(&output.stdout, "billing"), [18.0, 0.0, 1.0]);
    let kind = scores(&output.stdout, "kind, accuracy");
    assert!(kind[1] < 0.7 && kind[2] > 0.9, "{}", output.stdout);

    assert_eq!(project.json(&["classify", "--lines", "new.txt"])[0]["kind"], "functional");
    let rows = project.json(&["--model", MODEL, "classify", "--lines", "new.txt"]);
    assert_is_learned(&rows);
    assert!(rows[0]["predicted"]["scores"]["billing"].as_f64() > Some(0.5));
    assert_is_learned(&project.json(&["classify", "new.md", "--model", MODEL]));
}

#[test]
fn the_setting_counts_from_its_own_folder_and_may_name_a_model_yet_to_be_learned() {
    let project = project();
    use_in_settings(&project, MODEL);
    let missing = project.run(&["classify", "new.md"]);
    assert!(missing.code == 2 && missing.stderr.contains("cannot use the model"), "{}", missing.stderr);
    assert_eq!(project.run(&LEARN).code, 0);
    project.write("docs/new.md", project.read("new.md"));
    let below = project.command(&["classify", "--format", "json"]).current_dir(project.path("docs")).output();
    assert_is_learned(&serde_json::from_slice::<Vec<Value>>(&below.unwrap().stdout).unwrap());
    assert_is_learned(&project.json(&["classify", "--lines", "new.txt"]));
}

#[test]
fn a_tag_that_the_model_suggests_is_valid_even_if_undeclared() {
    let project = learned_project();
    project.write("reqlens.toml", format!("model = '{MODEL}'"));
    project.run(&["tag", "new.md"]);
    assert!(project.read("new.md").contains("[NFR?: billing]"));
    assert_eq!(project.run(&["check", "new.md"]).code, 0);
}

#[test]
fn tags_and_sheets_of_any_make_give_the_same_model() {
    let project = learned_project();
    let tags = sheet("# Requirements\n\n- The dock shall beep. [NFR?: legal]\n", |[text, _, category]| {
        format!("- {text} {}\n", if category.is_empty() { "[FR]" } else { "[NFR: billing]" })
    });
    let spreadsheet =
        sheet("\u{feff}Our labels;;\r\n;;\r\nText;Kind;Category\r\n", |[text, kind, category]| {
            format!("\"{text}\";{};{category}\r\n", kind.to_uppercase())
        });
    let labels = sheet("labels\ttext\n", |[text, kind, category]| {
        format!("{}\t{text}\n", if category.is_empty() { kind } else { category })
    });
    let twice = project.read("sheet.csv").repeat(2);
    let model = project.read(MODEL);
    for (name, text) in
        [("a.md", &tags), ("b.CSV", &spreadsheet), ("c.tsv", &labels), ("d.csv", &twice), ("e.json", &model)]
    {
        project.write(name, text);
        let output = project.run(&["learn", name, "-o", "again.json"]);
        assert!(output.code == 0 && project.read("again.json") == model, "{name}: {}", output.stderr);
    }
}

#[test]
fn examples_of_one_kind_do_not_teach_that_all_are() {
    let project = project();
    project.write("sheet.csv", sheet("text,kind\n", |[text, ..]| format!("{text},non-functional\n")));
    assert!(project.run(&LEARN).stderr.contains("no better than the shipped model"));
    let lines = ["classify", "--lines", "new.txt"];
    assert_eq!(project.json(&[&lines[..], &["--model", MODEL]].concat()), project.json(&lines));
}

#[test]
fn a_model_that_does_worse_or_no_better_than_guessing_is_refused() {
    let project = project();
    let mut awaited = vec!["worse than the shipped one", "no better than guessing"];
    // Which draws of random labels meet which refusal depends on the shipped model.
    for draw in 1..200_usize {
        let rows = examples().into_iter().take([12, 36][draw % 2]).enumerate().map(|(n, [text, ..])| {
            format!(
                "{text},{}\n",
                if draw.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (n + 20) & 1 == 0 { "FR" } else { "NFR" }
            )
        });
        project.write("sheet.csv", format!("text,kind\n{}", rows.collect::<String>()));
        project.write(MODEL, "earlier");
        let output = project.run(&LEARN);
        let mistakes = scores(&output.stdout, "mistakes");
        assert_eq!(output.stderr.contains("worse"), mistakes[1] > mistakes[0]);
        let is_refused = output.stderr.contains("the learned model does");
        assert_eq!((output.code == 2, project.read(MODEL) == "earlier"), (is_refused, is_refused));
        awaited.retain(|refusal| !output.stderr.contains(refusal));
        if awaited.is_empty() {
            return;
        }
    }
    panic!("no draw was refused as {awaited:?}");
}

#[test]
fn faulty_input_is_named_and_nothing_is_written() {
    let project = project();
    let good = project.read("sheet.csv");
    for (name, text, message) in [
        ("a.csv", format!("{good}It shall glow.,NFR,glow\n"), "a.csv: line 38: there is no category `glow`"),
        ("b.csv", "text,labels\nIt shall glow.,FR;NFR\n".into(), "b.csv: line 2: it has both kinds"),
        ("c.csv", "id,kind\nR-1,FR\n".into(), "there is no column `text`"),
        ("d.csv", "text,kind\nIt shall glow.,FR\n".into(), "found 1 example, and learning needs at least 10"),
        (
            "e.md",
            "# Requirements\n\n- It shall glow. [NFR: glow]\n".into(),
            "e.md: line 3: there is no class",
        ),
        ("f.docx", good.clone(), "not a model that `reqlens learn` wrote"),
    ] {
        project.write(name, text);
        let output = project.run(&["learn", name, "-o", MODEL]);
        assert!(output.code == 2 && output.stderr.contains(message), "{name}: {}", output.stderr);
    }
    assert!(!project.path(MODEL).exists());
    assert_eq!(project.run(&["learn", "sheet.csv", "-o", "sheet.csv"]).code, 2);
    assert_eq!(project.read("sheet.csv"), good);
}

#[test]
fn a_model_for_another_encoder_is_fitted_again_from_its_examples() {
    let project = learned_project();
    let mut model: Value = serde_json::from_str(&project.read(MODEL)).unwrap();
    model["encoder"] = json!("an-earlier-one");
    model["corrections"][0]["weights"] = json!([1.0]);
    project.write(MODEL, model.to_string());
    // Many files, as they are read in parallel and all wait for the one fit.
    (0..20).for_each(|n| project.write(&format!("docs/{n}.md"), project.read("new.md")));
    use_in_settings(&project, MODEL);
    let output = project.run(&["classify", "docs", "--format", "json"]);
    assert_eq!(output.stderr.matches("is fitted again").count(), 1);
    assert_is_learned(&serde_json::from_str::<Vec<Value>>(&output.stdout).unwrap()[..2]);
    assert_eq!(project.read(MODEL), model.to_string());
}

#[test]
fn a_damaged_or_newer_model_is_refused_by_name() {
    let project = learned_project();
    let good = project.read(MODEL);
    for (text, message) in [
        (good[..good.len() / 2].to_owned(), "is damaged"),
        (good.replace("\"weights\":[", "\"weights\":[1,"), "do not fit the encoder"),
        (good.replace("billing", "bill] <b>"), "is damaged"),
        (good.replace("\"version\":1", "\"version\":2"), "a newer reqlens wrote this model"),
        (String::new(), "not a model"),
    ] {
        project.write(MODEL, text);
        let output = project.run(&["check", "--model", MODEL]);
        assert!(
            output.code == 2 && output.stderr.contains(MODEL) && output.stderr.contains(message),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn the_editor_follows_the_model_file() {
    let project = project();
    use_in_settings(&project, MODEL);
    let (mut client, uri) = (Client::start(), project.uri("new.md"));
    client.open(&uri, &project.read("new.md"));
    let shown = client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(shown["params"]["message"].as_str().unwrap().contains(MODEL));
    let mut first_hint = || client.hints(&uri)[0]["label"].to_string();
    assert!(!first_hint().contains("NFR"));

    project.run(&LEARN);
    assert!(first_hint().contains("NFR · billing"));
    project.write(MODEL, project.read(MODEL).replace("billing", "invoicing"));
    assert!(first_hint().contains("NFR · invoicing"));
}
