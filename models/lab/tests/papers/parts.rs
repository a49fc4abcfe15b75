//! Every listed part learns, and survives being saved.

use crate::lab::{Lab, set_rows, single_rows};

const SMALL: &str = "(width=8,epochs=8,rate=0.03,batch=18,dropout=0.05)";

#[test]
fn every_classifier_learns() {
    let lab = Lab::new();
    for name in lab.listed("classifier") {
        let settings = if name.starts_with("mlp") { "(epochs=8,rate=0.3,batch=16)" } else { "" };
        lab.assert_learns(&format!("bm25+{name}{settings}"), &single_rows());
    }
    lab.assert_learns("tfidf+smo(gamma=1)", &single_rows());
}

#[test]
fn trees_and_rules_read_negative_features() {
    let lab = Lab::new();
    for name in ["dt", "et", "jrip", "xgboost(trees=5)"] {
        lab.assert_learns(&format!("glove(size=8)+{name}"), &single_rows());
    }
}

#[test]
fn every_representation_and_selection_keeps_the_topic() {
    let lab = Lab::new();
    for name in lab.listed("representation") {
        let settings = if ["word2vec", "fasttext"].contains(&&name[..]) { "(size=8,epochs=200)" } else { "" };
        lab.assert_learns(&format!("{name}{settings}+lr"), &single_rows());
    }
    for name in lab.listed("selection") {
        lab.assert_learns(&format!("counts+{name}+svm"), &single_rows());
    }
}

#[test]
fn every_transformation_and_adapted_method_predicts_sets() {
    let lab = Lab::new();
    for name in lab.listed("transformation") {
        lab.assert_learns(&format!("counts+{name}+lr"), &set_rows());
    }
    for name in lab.listed("adapted") {
        let settings = if name.contains("knn") { "(k=3)" } else { "" };
        lab.assert_learns(&format!("counts+{name}{settings}"), &set_rows());
    }
}

#[test]
fn every_network_learns() {
    let lab = Lab::new();
    for name in lab.listed("network") {
        lab.assert_learns(&format!("{name}{SMALL}"), &single_rows());
    }
    lab.assert_learns(&format!("textcnn{SMALL}"), &set_rows());
}

#[test]
fn every_ensemble_learns() {
    let lab = Lab::new();
    for name in ["mean", "accuracy-vote", "class-vote", "two-phase+oversample+class-vote"] {
        lab.assert_learns(&format!("tfidf+svm+counts+mnb+bm25+dt+{name}"), &single_rows());
    }
}

#[test]
fn word_vectors_go_through_their_usual_file_format() {
    let lab = Lab::new();
    lab.run("vectors --representation glove(size=8) --data single.jsonl -o with-header.vec");
    let text = String::from_utf8(lab.read("with-header.vec")).unwrap();
    lab.write("glove.txt", text.split_once('\n').unwrap().1.replace('\n', " \r\n"));
    lab.assert_learns("word2vec(vectors=with-header.vec)+lr", &single_rows());
    lab.assert_learns(&format!("glove(vectors=glove.txt)+cnn{SMALL}"), &single_rows());
    lab.write("broken.txt", "fast 0.1 0.2\nload 0.3\n");
    lab.assert_refuses(
        "train --pipeline glove(vectors=broken.txt)+lr --data single.jsonl -o model",
        "line 2",
    );
}

#[test]
fn tiny_and_lopsided_data_is_no_trouble() {
    let lab = Lab::new();
    lab.write("tiny.csv", "text,labels\nprint it,F\n?,PE\nprint it,\"SE,F\"\nlock up,\n");
    let learners = [lab.listed("classifier"), lab.listed("adapted")].concat();
    let classical =
        learners.iter().filter(|&name| name != "mlp-large").map(|name| format!("bm25+cfs+{name}"));
    for pipeline in
        classical.chain(lab.listed("network").iter().map(|name| format!("{name}(epochs=1,width=4)")))
    {
        lab.run(&format!("train --pipeline {pipeline} --data tiny.csv -o model"));
        assert_eq!(lab.run("predict --model model --data tiny.csv").lines().count(), 4, "{pipeline}");
    }
}
