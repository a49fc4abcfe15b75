//! Results on the papers' own data.

use crate::lab::Lab;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");

#[test]
#[ignore = "needs the data sets in ../shared/data"]
fn saleem_s_winner_reaches_its_figure_on_promise() {
    let line = format!("evaluate --pipeline bm25+lp+lr --data {DATA}/mlr-promise.jsonl --format json");
    let summary = Lab::new().json(&line);
    assert!(summary["measures"]["macro_f1"].as_f64().unwrap() >= 0.6, "{}", summary["measures"]);
}

#[test]
#[ignore = "needs the data sets in ../shared/data"]
fn reproduce_prints_the_published_figure_beside_both_protocols() {
    let tables = Lab::new().run(&format!("reproduce yucalar --data {DATA} --only counts+mnb"));
    let row = tables.lines().rfind(|line| line.contains("`counts+mnb`")).unwrap();
    assert!(row.contains("0.928") && row.matches('–').count() == 2, "{tables}");
}
