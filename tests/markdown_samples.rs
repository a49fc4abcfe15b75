//! Measures the Markdown reader on public specifications. `cargo test --test markdown_samples -- --ignored --nocapture`
//! prints the figures; with `MISSES=1` it lists the errors.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use reqlens::document::markdown::MarkdownReader;
use reqlens::document::{Options, Reader, Requirement, Retag, apply_edits};
use reqlens_runtime::{Class, Kind};
use serde::Deserialize;
use serde::de::DeserializeOwned;

const TARGET: f64 = 0.93;

#[derive(Deserialize)]
struct Lines {
    file: String,
    required: BTreeSet<usize>,
    optional: BTreeSet<usize>,
}

#[derive(Deserialize)]
struct Authored {
    file: String,
    line: usize,
    text: String,
    labels: Vec<String>,
}

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

fn rows<T: DeserializeOwned>(path: &str) -> Vec<T> {
    fs::read_to_string(shared(path)).unwrap().lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

fn files_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(shared("samples/markdown").join(folder)).unwrap();
    let names: BTreeSet<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.into_iter().collect()
}

struct Sample {
    source: String,
    /// By the line on which they start.
    found: BTreeMap<usize, Requirement>,
}

impl Sample {
    fn read(folder: &str, name: &str) -> Self {
        let source = fs::read_to_string(shared("samples/markdown").join(folder).join(name)).unwrap();
        let options = Options { name: name.to_owned(), ..Options::default() };
        let requirements = MarkdownReader::default().read(&source, &options).unwrap().requirements;
        let line = |requirement: &Requirement| source[..requirement.span.start].matches('\n').count() + 1;
        let found =
            requirements.into_iter().rev().map(|requirement| (line(&requirement), requirement)).collect();
        Self { source, found }
    }
}

/// Hits and chances for each measure.
#[derive(Default)]
struct Score {
    measures: BTreeMap<&'static str, (u32, u32)>,
    lists_misses: bool,
}

impl Score {
    fn count(&mut self, measure: &'static str, hit: bool, name: &str, sample: &Sample, line: usize) {
        let (hits, chances) = self.measures.entry(measure).or_default();
        (*hits, *chances) = (*hits + u32::from(hit), *chances + 1);
        if !hit && self.lists_misses {
            println!(
                "{measure}: {name}:{line}: {:.160}",
                sample.source.lines().nth(line - 1).unwrap_or_default()
            );
        }
    }

    fn of(files: &[String], lists_misses: bool) -> Self {
        let mut score = Self { lists_misses, ..Self::default() };
        let (labelled, authored) =
            (rows::<Lines>("samples/markdown/lines.jsonl"), rows::<Authored>("data/markdown-authors.jsonl"));
        for name in files {
            let sample = Sample::read("specs", name);
            score.count("files with requirements", !sample.found.is_empty(), name, &sample, 1);
            for lines in labelled.iter().filter(|lines| lines.file == *name) {
                for line in &lines.required {
                    score.count("recall", sample.found.contains_key(line), name, &sample, *line);
                }
                for line in sample
                    .found
                    .keys()
                    .filter(|line| !lines.optional.contains(line) || lines.required.contains(line))
                {
                    score.count("precision", lines.required.contains(line), name, &sample, *line);
                }
            }
            for row in authored.iter().filter(|row| row.file == *name) {
                let found = sample.found.get(&row.line);
                score.count("authors' recall", found.is_some(), name, &sample, row.line);
                if let Some(found) = found {
                    let kind = found.declared.as_ref().map(|declared| declared.class.kind.name());
                    score.count(
                        "authors' kind",
                        kind == Some(row.labels[0].as_str()),
                        name,
                        &sample,
                        row.line,
                    );
                    score.count("authors' text", *found.text.plain == row.text, name, &sample, row.line);
                }
            }
        }
        score
    }

    fn rate(&self, measure: &str) -> f64 {
        let (hits, chances) = self.measures[measure];
        f64::from(hits) / f64::from(chances)
    }
}

#[test]
#[ignore = "needs ../shared"]
fn finds_the_requirements_of_public_specifications() {
    let score = Score::of(&files_in("specs"), std::env::var_os("MISSES").is_some());
    for (measure, (hits, chances)) in &score.measures {
        println!("{measure:24} {:.3} ({hits} of {chances})", score.rate(measure));
    }
    for measure in ["precision", "recall", "authors' recall"] {
        assert!(score.rate(measure) >= TARGET, "{measure}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn finds_nothing_in_other_public_markdown() {
    for name in files_in("nonspec") {
        assert!(Sample::read("nonspec", &name).found.is_empty(), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn tags_come_and_go_without_a_trace_in_public_specifications() {
    for name in files_in("specs") {
        let (mut reader, options) =
            (MarkdownReader::default(), Options { name: name.clone(), ..Options::default() });
        let mut retag = |source: &str, class: Option<Class>| {
            let found = reader.read(source, &options).unwrap().requirements;
            let changes: Vec<_> = found
                .iter()
                .map(|requirement| Retag { requirement, class: class.clone(), confirmed: false })
                .collect();
            let edited = apply_edits(source, &reader.retag(source, &changes, &options));
            (found.into_iter().map(|one| (one.text.plain, one.declared)).collect::<Vec<_>>(), edited)
        };
        let source = Sample::read("specs", &name).source;
        let (before, tagged) = retag(&source, Some(Class::of_kind(Kind::Functional)));
        let (after, untagged) = retag(&tagged, None);
        assert!(before == after && untagged == source, "{name}");
    }
}

/// Few of them are longer than a page, so the pages are made short here.
#[test]
#[ignore = "needs ../shared"]
fn pages_do_not_show_in_public_specifications() {
    for name in files_in("specs") {
        let (source, options) =
            (Sample::read("specs", &name).source, Options { name: name.clone(), ..Options::default() });
        let read = |size| MarkdownReader::with_page_size(size).read(&source, &options).unwrap().requirements;
        assert!(read(64) == read(source.len()), "{name}");
    }
}
