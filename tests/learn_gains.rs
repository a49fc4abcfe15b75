//! Prints the table of gains in docs/learn.md: `cargo test --test learn_gains -- --ignored --nocapture`.

mod common;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use common::{Project, shared};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

const DRAWS: usize = 3;
const MOST_SCORED: usize = 200;
const OWN: &str = "database-design";
const SECURITY_FAMILY: [&str; 4] = ["security", "access-control", "audit", "privacy"];
const DOCUMENTS: [&str; 4] = ["cchcs_rfp", "la_ehr_rfp", "itrustrqmt", "45CFRhipaa"];

#[derive(Deserialize)]
struct Published {
    text: String,
    project: String,
    labels: Vec<String>,
}

#[derive(Clone)]
struct Row {
    text: String,
    /// Empty where the set does not say.
    kind: &'static str,
    categories: BTreeSet<String>,
}

struct Set {
    name: &'static str,
    rows: Vec<Row>,
    sizes: [usize; 4],
    /// The set's name for one of our categories, if it has one. Its scheme is coarser, which is no mistake of ours.
    scored_as: fn(&str) -> Option<&str>,
}

/// The labelled rows, each text once whatever its case, digits and punctuation.
fn rows(file: &str, wanted: impl Fn(&str) -> bool, labelled: fn(Published) -> Option<Row>) -> Vec<Row> {
    let lines = std::fs::read_to_string(shared(file)).unwrap();
    let published = lines.lines().map(|line| serde_json::from_str::<Published>(line).unwrap());
    let mut seen = BTreeSet::new();
    let rows = published.filter(|row| wanted(&row.project)).filter_map(labelled);
    rows.filter(|row| {
        seen.insert(row.text.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), ""))
    })
    .collect()
}

fn nfrlocator(name: &'static str) -> Set {
    let rows = rows(
        "data/nfrlocator.jsonl",
        |project| project == name,
        |Published { text, labels, .. }| {
            let categories = labels.iter().filter_map(|label| match label.as_str() {
                "functional" | "other nonfunctional" => None,
                "capacity and performance" => Some("performance".into()),
                label => Some(label.replace(' ', "-")),
            });
            let categories: BTreeSet<String> = categories.collect();
            let is_functional = labels.iter().any(|label| label == "functional");
            let has_quality = categories.iter().any(|category| category != OWN);
            let kind = if is_functional {
                "functional"
            } else if has_quality {
                "non-functional"
            } else {
                ""
            };
            (is_functional || !categories.is_empty()).then_some(Row { text, kind, categories })
        },
    );
    Set {
        name,
        rows,
        sizes: [0, 20, 100, 500],
        scored_as: |category| match category {
            "scalability" => Some("performance"),
            "fault-tolerance" => Some("reliability"),
            "portability" | "safety" | OWN => None,
            category => Some(category),
        },
    }
}

/// It has too few distinct rows to learn from 500.
fn secreq() -> Set {
    let rows = rows(
        "data/secreq.jsonl",
        |_| true,
        |Published { text, labels, .. }| {
            Some(Row {
                text,
                kind: "",
                categories: (labels == ["sec"]).then(|| "security".into()).into_iter().collect(),
            })
        },
    );
    let scored_as: fn(&str) -> Option<&str> =
        |category| SECURITY_FAMILY.contains(&category).then_some("security");
    Set { name: "SecReq", rows, sizes: [0, 20, 100, 300], scored_as }
}

/// Learns from some rows and predicts the others. Where `learn` refuses, the shipped model stays in use.
fn predict(learned: &[Row], scored: &[Row]) -> Vec<Value> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    sheet.write_record(["text", "kind", "categories"]).unwrap();
    for Row { text, kind, categories } in learned {
        let categories = Vec::from_iter(categories.iter().cloned()).join(",");
        sheet
            .write_record([text.as_str(), kind, if categories.is_empty() { "none" } else { &categories }])
            .unwrap();
    }
    let lines: String = scored.iter().map(|row| row.text.replace(['\r', '\n'], " ") + "\n").collect();
    let project =
        Project::with(&[("reqlens.toml", &format!("categories.{OWN} = ''")), ("scored.txt", &lines)]);
    project.write("sheet.csv", sheet.into_inner().unwrap());
    let mut classify = vec!["classify", "--lines", "scored.txt"];
    if !learned.is_empty() {
        let output = project.run(&["learn", "sheet.csv", "-o", "model.json"]);
        assert!(output.code == 0 || output.stderr.contains("the learned model does"), "{}", output.stderr);
        classify.extend(["--model", "model.json"].into_iter().filter(|_| output.code == 0));
    }
    project.json(&classify)
}

fn f1(pairs: &[(Row, Value)], scored_as: fn(&str) -> Option<&str>) -> f64 {
    let (mut hits, mut labels) = (0, 0);
    for (row, predicted) in pairs {
        let given: BTreeSet<_> = row.categories.iter().filter_map(|name| scored_as(name)).collect();
        let found = predicted["categories"].as_array().unwrap().iter();
        let found: BTreeSet<_> = found.filter_map(|name| scored_as(name.as_str().unwrap())).collect();
        hits += given.intersection(&found).count();
        labels += given.len() + found.len();
    }
    2.0 * hits as f64 / labels as f64
}

impl Set {
    /// Kind accuracy, the categories' F1 and the own category's F1, over all draws. Not a number where there is none.
    fn scores(&self, size: usize) -> [f64; 3] {
        let draws = (0..DRAWS).into_par_iter().flat_map_iter(|draw| {
            let mut rows = self.rows.clone();
            rows.sort_by_cached_key(|row| {
                let mut hasher = DefaultHasher::new();
                (draw, &row.text).hash(&mut hasher);
                hasher.finish()
            });
            let mut scored = rows.split_off(self.sizes[3]);
            scored.truncate(MOST_SCORED);
            let predicted = predict(&rows[..size], &scored);
            assert_eq!(predicted.len(), scored.len());
            scored.into_iter().zip(predicted)
        });
        let pairs: Vec<(Row, Value)> = draws.collect();
        let with_kind = || pairs.iter().filter(|(row, _)| !row.kind.is_empty());
        let right = with_kind().filter(|(row, predicted)| predicted["kind"] == row.kind).count();
        let own = f1(&pairs, |category| (category == OWN).then_some(OWN));
        [right as f64 / with_kind().count() as f64, f1(&pairs, self.scored_as), own]
    }
}

#[test]
#[ignore = "needs ../shared"]
fn more_examples_give_better_categories() {
    println!("\n| Set | Score | Shipped | 20 | 100 | 500 |\n|---|---|--:|--:|--:|--:|");
    for set in DOCUMENTS.map(nfrlocator).into_iter().chain([secreq()]) {
        let scores = set.sizes.map(|size| set.scores(size));
        for (index, name) in ["kind, accuracy", "categories, F1", "own category, F1"].into_iter().enumerate()
        {
            let mut cells = scores.map(|scores| format!("{:.2}", scores[index]));
            if set.sizes[3] != 500 {
                cells[3] += &format!(" (at {})", set.sizes[3]);
            }
            if !scores[0][index].is_nan() {
                println!("| {} | {name} | {} |", set.name, cells.join(" | "));
            }
        }
        assert!(scores[3][1] > scores[0][1], "{}", set.name);
    }
}
