use std::process::Command;

fn cells(row: &str) -> Vec<&str> {
    row.split('|').skip(1).map(str::trim).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn the_embedded_model_has_the_figures_that_its_card_states() {
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");
    let output = Command::new(env!("CARGO_BIN_EXE_reqlens-lab"))
        .args(["score-model", "--data", data])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (measured, card) = (String::from_utf8(output.stdout).unwrap(), include_str!("../../README.md"));
    assert!(card.contains(&reqlens_runtime::Model::embedded_name()));
    for row in measured.lines().filter(|row| !row.is_empty()).map(cells) {
        let stated = card.lines().map(cells).find(|stated| stated.first() == row.first()).expect(row[0]);
        let [rows, value, stated] = [row[1], row[2], stated[2]].map(|cell| cell.parse::<f64>().unwrap());
        // Another instruction set rounds otherwise, which can tip a row.
        assert!(
            (value - stated).abs() <= 0.005 + 1.5 / rows,
            "{}: {value}, but the card says {stated}",
            row[0]
        );
    }
}
