//! From the trained student to a checked model file, and the figures shown on the way.

use anyhow::{Result, ensure};
use reqlens_encoder::{Array, Encoder};
use reqlens_runtime::{Calibration, Model, Prediction};

use super::calibrate;
use super::figures::{self, Predict};
use super::quantise::{Aligned, model_file};
use super::sets::{Sets, texts};
use super::target::as_logits;
use super::vocabulary::Vocabulary;

const LEAST_AGREEMENT_WITH_FLOAT: f64 = 0.99;

/// Quantises and calibrates, and checks the result against the float student.
pub fn finish(student: &Encoder, vocabulary: &Vocabulary, sets: &Sets) -> Result<Vec<u8>> {
    let rows = [sets.authors.as_slice(), &sets.turkish].concat();
    let uncalibrated = Aligned::of(&model_file(student, vocabulary, Calibration::NONE));
    let model = Model::from_bytes(uncalibrated.bytes())?;
    let logits = model.map_features(&texts(&rows), |features| model.logits(features));
    let calibration =
        calibrate::fit(&logits.into_iter().zip(rows.iter().map(figures::kind_of)).collect::<Vec<_>>());

    let file = Aligned::of(&model_file(student, vocabulary, calibration));
    let model = Model::from_bytes(file.bytes())?;
    report("int8 student", sets, &|texts| model.predict(texts));
    let pairs = model.predict(&texts(&rows)).into_iter().zip(predict(student, vocabulary, &texts(&rows)));
    let agreement = pairs.filter(|(int8, float)| int8.kind == float.kind).count() as f64 / rows.len() as f64;
    eprintln!("{calibration:?}; int8 and float agree on {agreement:.3} of the kinds");
    ensure!(agreement >= LEAST_AGREEMENT_WITH_FLOAT, "quantising has changed too many kinds");
    Ok(file.bytes().to_vec())
}

pub fn predict<A: Array>(encoder: &Encoder<A>, vocabulary: &Vocabulary, texts: &[&str]) -> Vec<Prediction> {
    encoder.infer(&vocabulary.tokenise(texts), |outputs| {
        Prediction::new(&as_logits(outputs.logits), Calibration::NONE)
    })
}

pub fn report(model: &str, sets: &Sets, predict: Predict) {
    for figure in figures::development(sets, predict) {
        eprintln!("{model}: {:.3} {} ({} rows)", figure.interval.value, figure.name, figure.rows);
    }
}
