//! Protocols, repeatability, resuming, tuning and refusals.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::lab::{Lab, single_rows};

/// The rows on the training, validation and test sides of each fold.
fn folds(lab: &Lab, options: &str) -> Vec<[BTreeSet<usize>; 3]> {
    lab.run(&format!("evaluate --pipeline counts+mnb --predictions folds.json {options}"));
    let written: Value = serde_json::from_slice(&lab.read("folds.json")).unwrap();
    let sides = |fold: &Value| {
        ["train", "validation", "test"].map(|side| serde_json::from_value(fold[side].clone()).unwrap())
    };
    written["folds"].as_array().unwrap().iter().map(sides).collect()
}

#[test]
fn k_fold_scores_each_row_once_and_never_learns_from_its_copy() {
    let (lab, rows) = (Lab::new(), single_rows());
    lab.write_rows("twice.jsonl", &[rows.clone(), rows].concat());
    let all = folds(&lab, "--data twice.jsonl --folds 4");
    let mut scored = Vec::from_iter(all.iter().flat_map(|[.., test]| test.clone()));
    scored.sort_unstable();
    assert_eq!(scored, Vec::from_iter(0..144));
    let has_copies =
        |[train, _, test]: &[BTreeSet<usize>; 3]| test.iter().any(|row| train.contains(&((row + 72) % 144)));
    assert!(!all.iter().any(has_copies));
    assert!(folds(&lab, "--data twice.jsonl --folds 4 --keep-copies").iter().all(has_copies));
}

#[test]
fn the_other_protocols_split_as_they_say() {
    let lab = Lab::new();
    let [held] =
        &folds(&lab, "--data single.jsonl --protocol hold-out --test-share 0.25 --validation-share 0.25")[..]
    else {
        panic!("one fold is the default")
    };
    assert_eq!(held.each_ref().map(BTreeSet::len), [36, 18, 18]);
    for (project, [train, _, test]) in
        [2, 3, 0, 1].into_iter().zip(folds(&lab, "--data single.jsonl --protocol by-project"))
    {
        assert_eq!((train.len(), test), (54, BTreeSet::from_iter(project * 18..project * 18 + 18)));
    }
    let mut rows = single_rows();
    for (at, row) in rows.iter_mut().enumerate() {
        row["folds"] = json!({ "task": if at < 9 { ["test", "train"] } else { ["train", "test"] } });
    }
    lab.write_rows("given.jsonl", &rows);
    let given = folds(&lab, "--data given.jsonl --protocol given-folds --field task");
    assert_eq!(Vec::from_iter(given.iter().map(|[.., test]| test.len())), [9, 63]);
}

#[test]
fn the_same_seed_gives_the_same_model() {
    let lab = Lab::new();
    for pipeline in ["tfidf+rf(trees=5)", "word2vec(size=8)+bigru(width=4,epochs=1)"] {
        let [first, again, other] = [1, 1, 2].map(|seed| {
            lab.run(&format!("train --pipeline {pipeline} --data sets.jsonl --seed {seed} -o model"));
            lab.read("model")
        });
        assert!(first == again && first != other, "{pipeline}");
    }
}

#[test]
fn an_interrupted_run_redoes_only_its_unfinished_fold() {
    let lab = Lab::new();
    let line = "evaluate --pipeline bm25+br+svm --data sets.jsonl --folds 3 --cache cache --format json";
    let whole = lab.run(line);
    let files = Vec::from_iter(lab.folder().join("cache").read_dir().unwrap().map(|it| it.unwrap().path()));
    let written = || files[1].metadata().unwrap().modified().unwrap();
    let (before, finished) = (written(), std::fs::read(&files[0]).unwrap());
    std::fs::write(&files[0], &finished[..finished.len() / 2]).unwrap();
    assert_eq!((lab.run(line), files.len(), written()), (whole, 3, before));
    assert_eq!(std::fs::read(&files[0]).unwrap(), finished);
}

#[test]
fn the_swarm_improves_a_pipeline_and_keeps_fixed_settings() {
    let lab = Lab::new();
    let tuned = lab
        .json("tune --pipeline tfidf+lp+smo(gamma=0) --data sets.jsonl --folds 2 --particles 4 --rounds 2");
    let pipeline = tuned["pipeline"].as_str().unwrap();
    assert!(pipeline.contains("c=") && pipeline.contains("gamma=0)"), "{tuned}");
    assert!(tuned["macro_f1"].as_f64() > tuned["untuned_macro_f1"].as_f64(), "{tuned}");
    let again =
        lab.json(&format!("evaluate --pipeline {pipeline} --data sets.jsonl --folds 2 --format json"));
    assert_eq!(again["measures"]["macro_f1"], tuned["macro_f1"]);
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    let lab = Lab::new();
    for (pipeline, reason) in [
        ("bm26+lr", "no part is named `bm26`"),
        ("lr+bm25", "do not fit together"),
        ("tfidf+lp+mlknn", "do not fit together"),
        ("tfidf+lr+cnn", "several and a vote"),
        ("tfidf+lr(c=nan)", "from 0.001 to 1000"),
        ("tfidf+lr(d=1)", "no setting of lr(c=1)"),
        ("two-phase+tfidf+lr", "exactly one label"),
        ("bert(model=./missing)+lr", "there is no"),
    ] {
        lab.assert_refuses(&format!("evaluate --pipeline {pipeline} --data sets.jsonl"), reason);
    }
    lab.assert_refuses("evaluate --pipeline tfidf+lr --data sets.jsonl --folds 999", "cannot make 999 folds");
    lab.assert_refuses(
        "evaluate --pipeline tfidf+lr --data sets.jsonl --protocol given-folds",
        "no row has a field",
    );
    lab.write("bare.csv", "text\nPrint it\n");
    lab.assert_refuses("train --pipeline tfidf+lr --data bare.csv -o model", "no row has a label");
    lab.assert_refuses("predict --model bare.csv --data bare.csv", "did not write it");
    lab.run("train --pipeline tfidf+lr --data sets.jsonl -o model");
    lab.write("model", [lab.read("model"), vec![0]].concat());
    lab.assert_refuses("predict --model model --data bare.csv", "damaged");
}
