//! Runs the program in a scratch folder, on sentences whose topics are easy to tell.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const TOPICS: [(&str, [&str; 4]); 3] = [
    ("F", ["print", "invoice", "order", "export"]),
    ("PE", ["seconds", "fast", "latency", "load"]),
    ("SE", ["encrypt", "password", "token", "attack"]),
];
pub const PROJECTS: [&str; 4] = ["kiosk", "ledger", "clinic", "depot"];

/// 72 rows of one label each. Each has three of its topic's words.
pub fn single_rows() -> Vec<Value> {
    let row = |at: usize| {
        let ((label, words), project, first) = (TOPICS[at % 3], PROJECTS[at / 18], at / 3);
        let [a, b, c] = [0, 1, 2].map(|next| words[(first + next) % 4]);
        json!({ "text": format!("{project} {a} {b} {c} r{at}"), "project": project, "labels": [label] })
    };
    (0..72).map(row).collect()
}

/// Those, and 36 rows about two topics.
pub fn set_rows() -> Vec<Value> {
    let single = single_rows();
    let join = |pair: &[Value]| {
        let text = format!("{} {}", pair[0]["text"].as_str().unwrap(), pair[1]["text"].as_str().unwrap());
        json!({ "text": text, "labels": [pair[0]["labels"][0], pair[1]["labels"][0]] })
    };
    [single.chunks(2).map(join).collect(), single].concat()
}

pub struct Lab(TempDir);

impl Lab {
    /// With `single.jsonl` and `sets.jsonl`.
    pub fn new() -> Self {
        let lab = Self(TempDir::new().unwrap());
        lab.write_rows("single.jsonl", &single_rows());
        lab.write_rows("sets.jsonl", &set_rows());
        lab
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.folder().join(name), content).unwrap();
    }

    pub fn write_rows(&self, name: &str, rows: &[Value]) {
        self.write(name, String::from_iter(rows.iter().map(|row| format!("{row}\n"))));
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.folder().join(name)).unwrap()
    }

    fn output(&self, line: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reqlens-lab"));
        command.args(line.split(' ')).current_dir(self.folder()).output().unwrap()
    }

    pub fn run(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line)).unwrap()
    }

    #[track_caller]
    pub fn assert_refuses(&self, line: &str, reason: &str) {
        let output = self.output(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(reason), "{line}: {message}");
    }

    /// The names that `list` gives in a group.
    pub fn listed(&self, group: &str) -> Vec<String> {
        serde_json::from_value(self.json("list --format json")[group].take()).unwrap()
    }

    /// Trains on four fifths of the rows, and checks the saved model on the rest.
    #[track_caller]
    pub fn assert_learns(&self, pipeline: &str, rows: &[Value]) {
        let is_test = |(at, _): &(usize, &Value)| at % 5 == 4;
        let (test, train): (Vec<_>, Vec<_>) = rows.iter().enumerate().partition(is_test);
        self.write_rows("train.jsonl", &Vec::from_iter(train.iter().map(|it| it.1.clone())));
        self.write_rows("test.jsonl", &Vec::from_iter(test.iter().map(|it| json!({ "text": it.1["text"] }))));
        self.run(&format!("train --pipeline {pipeline} --data train.jsonl -o model"));
        let labels = |row: &Value| {
            let mut labels: Vec<String> = serde_json::from_value(row["labels"].clone()).unwrap();
            labels.sort();
            labels
        };
        let output = self.run("predict --model model --data test.jsonl");
        let predicted = output.lines().map(|line| labels(&serde_json::from_str(line).unwrap()));
        let right = predicted.zip(&test).filter(|(predicted, (_, row))| *predicted == labels(row)).count();
        assert!(right * 4 >= test.len() * 3, "{pipeline} has {right} of {} right", test.len());
    }
}
