//! Measures the rules on public data. `cargo test --test rules_measured -- --ignored --nocapture` prints the figures.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{Project, shared};
use reqlens::review::RULES;
use reqlens_runtime::Model;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// The hashes of the rows whose author a blind second labelling, by a model, disputes.
const DISPUTED: &str = include_str!("data/disputed-rows.txt");
const ONE_IN: usize = 7;

#[derive(Deserialize)]
struct Row {
    text: String,
    project: String,
    labels: Vec<String>,
    #[serde(default)]
    weak_word: String,
}

impl Row {
    fn all(name: &str) -> Vec<Self> {
        let lines = std::fs::read_to_string(shared("data").join(name)).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn hash(&self) -> String {
        Sha256::digest(&self.text).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
    }

    /// Under an id that declares no class, and with nothing in it read as markup.
    fn bullet(&self, number: usize) -> String {
        let escaped =
            |letter: char| if "\\`*_<[~".contains(letter) { format!("\\{letter}") } else { letter.into() };
        format!("- REQ-{number}: {}\n", self.text.replace('\n', " ").chars().map(escaped).collect::<String>())
    }
}

fn number(finding: &Value) -> usize {
    finding["id"].as_str().unwrap()["REQ-".len()..].parse().unwrap()
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}

/// What each value of the rule's threshold would give, for choosing it after a change of model.
fn print_thresholds(rows: &[Row]) {
    let predictions = Model::embedded().predict(&rows.iter().map(|row| &row.text).collect::<Vec<_>>());
    for percent in 80..97 {
        let sure = rows
            .iter()
            .zip(&predictions)
            .filter(|(_, prediction)| prediction.confidence * 100.0 >= percent as f32);
        let (right, wrong): (Vec<_>, Vec<_>) =
            sure.partition(|(row, prediction)| row.labels[0] == prediction.kind.name());
        // A row that the model reads wrongly draws a false alarm in each round that leaves it in place.
        let precision = share(right.len(), right.len() + (ONE_IN - 1) * wrong.len());
        println!(
            "  from 0.{percent}: precision {precision:.3}, recall {:.3}",
            share(right.len(), rows.len())
        );
    }
}

/// Seven rounds, so that each row is moved once.
#[test]
#[ignore = "needs ../shared"]
fn misfiled_finds_rows_that_were_moved() {
    let mut rows = Row::all("markdown-authors.jsonl");
    rows.retain(|row| !DISPUTED.contains(&row.hash()));
    print_thresholds(&rows);
    let (mut right, mut warnings) = (0, 0);
    for round in 0..ONE_IN {
        let mut documents = BTreeMap::<_, [String; 2]>::new();
        for (number, row) in rows.iter().enumerate() {
            let is_functional = (row.labels[0] == "functional") != (number % ONE_IN == round);
            documents.entry(&row.project).or_default()[usize::from(!is_functional)] += &row.bullet(number);
        }
        let project = Project::with(&[]);
        for (name, [functional, others]) in documents.into_values().enumerate() {
            let text = format!(
                "## Functional requirements\n\n{functional}\n## Non-functional requirements\n\n{others}"
            );
            project.write(&format!("{name}/requirements.md"), text);
        }
        let mut found = project.findings("misfiled", &[]);
        found.retain(|finding| finding["severity"] == "warning");
        let warned: BTreeSet<usize> = found.iter().map(number).collect();
        right += warned.iter().filter(|number| *number % ONE_IN == round).count();
        warnings += warned.len();
    }
    let (precision, recall) = (share(right, warnings), share(right, rows.len()));
    println!(
        "misfiled: precision {precision:.3} ({right} of {warnings}), recall {recall:.3} (of {})",
        rows.len()
    );
    assert!(precision >= 0.90 && recall >= 0.60);
}

/// The word lists were adjusted on the rows whose hash starts with an even byte. The others are the test.
#[test]
#[ignore = "needs ../shared"]
fn vague_tells_defects_from_harmless_weak_words() {
    let mut rows = Row::all("qure.jsonl");
    rows.retain(|row| {
        Sha256::digest(&row.text)[0] % 2 == u8::from(std::env::var_os("DEVELOPMENT").is_none())
    });
    let bullets: String = rows.iter().enumerate().map(|(number, row)| row.bullet(number)).collect();
    let project = Project::with(&[("requirements.md", &format!("## Requirements\n\n{bullets}"))]);
    // A label is about one word of its row, so a finding on another word says nothing.
    let is_on_weak_word = |finding: &&Value| {
        let (words, _) = finding["message"].as_str().unwrap().rsplit_once('"').unwrap();
        words.to_lowercase().contains(&rows[number(finding)].weak_word)
    };
    let flagged: BTreeSet<usize> =
        project.findings("vague", &[]).iter().filter(is_on_weak_word).map(number).collect();
    let is_defect = |row: &&Row| row.labels[0] == "defect";
    let (right, defects) = (
        flagged.iter().map(|&number| &rows[number]).filter(is_defect).count(),
        rows.iter().filter(is_defect).count(),
    );
    let (precision, of_all) = (share(right, flagged.len()), share(defects, rows.len()));
    println!(
        "vague: precision {precision:.3} ({right} of {}), recall {:.3} (of {defects}); flagging all {} rows: {of_all:.3}",
        flagged.len(),
        share(right, defects),
        rows.len()
    );
    assert!(precision > 1.5 * of_all);
}

/// Each sample is a project of its own.
#[test]
#[ignore = "needs ../shared"]
fn most_public_specifications_pass() {
    let project = Project::with(&[]);
    let samples: Vec<_> =
        std::fs::read_dir(shared("samples/markdown/specs")).unwrap().map(Result::unwrap).collect();
    for (number, sample) in samples.iter().enumerate() {
        project.write(&format!("{number}/reqlens.toml"), "");
        project.write(
            &format!("{number}/{}", sample.file_name().display()),
            std::fs::read(sample.path()).unwrap(),
        );
    }
    let found = project.json(&["check"]);
    let files = |findings: &[&Value]| {
        findings.iter().map(|finding| finding["file"].as_str()).collect::<BTreeSet<_>>().len()
    };
    for rule in RULES {
        let of_rule: Vec<_> = found.iter().filter(|finding| finding["rule"] == rule.name).collect();
        let hints = of_rule.iter().filter(|finding| finding["severity"] == "hint").count();
        println!("{}: {} findings ({hints} hints) in {} files", rule.name, of_rule.len(), files(&of_rule));
    }
    let failing = files(&found.iter().filter(|finding| finding["severity"] != "hint").collect::<Vec<_>>());
    println!("{failing} of {} files fail; {} requirements", samples.len(), project.json(&["classify"]).len());
    assert!(2 * failing < samples.len());
}
