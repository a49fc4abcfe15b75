//! The file that `reqlens learn` writes. Placeholders keep the seeds valid when the encoder changes.

#![no_main]

use reqlens_learning::ModelFile;
use reqlens_runtime::Model;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let header = Model::embedded().header();
    let text = text.replace("ENCODER", &header.name).replace("ZEROS", &",0".repeat(header.hidden - 1));
    let Some(file) = ModelFile::parse(&text).ok().filter(ModelFile::is_for_this_encoder) else { return };
    let model = file.into_model();
    ModelFile::parse(&model.to_json().unwrap()).expect("what is written can be read");
    let prediction = &model.predict(&["Go"])[0];
    assert!((0.0..=1.0).contains(&prediction.confidence), "{}", prediction.class());
});
