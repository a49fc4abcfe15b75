//! BERT-family models, frozen and fine-tuned.

use std::collections::HashMap;

use candle_core::{Device, Tensor};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::lab::{Lab, TOPICS, set_rows, single_rows};

/// A random DistilBERT of one layer, with a word list for a tokenizer, as BERTurk has.
fn write_tiny_model(lab: &Lab) {
    const WIDTH: usize = 32;
    let words = ["[UNK]", "[CLS]", "[SEP]"].into_iter().chain(TOPICS.into_iter().flat_map(|topic| topic.1));
    let words = Vec::from_iter(words);
    let mut random = StdRng::seed_from_u64(0);
    let mut matrix = |rows| {
        let values = (0..rows * WIDTH).map(|_| random.random_range(-0.1..0.1_f32)).collect();
        Tensor::from_vec(values, (rows, WIDTH), &Device::Cpu).unwrap()
    };
    let constant = |value: f32| Tensor::full(value, WIDTH, &Device::Cpu).unwrap();
    let mut tensors = HashMap::from([
        ("embeddings.word_embeddings.weight".to_owned(), matrix(words.len())),
        ("embeddings.position_embeddings.weight".to_owned(), matrix(16)),
    ]);
    let linear = [
        "attention.q_lin",
        "attention.k_lin",
        "attention.v_lin",
        "attention.out_lin",
        "ffn.lin1",
        "ffn.lin2",
    ];
    let layer = linear.into_iter().chain(["sa_layer_norm", "output_layer_norm"]);
    for name in
        layer.map(|name| format!("transformer.layer.0.{name}")).chain(["embeddings.LayerNorm".to_owned()])
    {
        tensors.insert(
            format!("{name}.weight"),
            if name.ends_with("orm") { constant(1.0) } else { matrix(WIDTH) },
        );
        tensors.insert(format!("{name}.bias"), constant(0.0));
    }
    candle_core::safetensors::save(&tensors, lab.folder().join("model.safetensors")).unwrap();
    let config = json!({ "model_type": "distilbert", "n_layers": 1, "n_heads": 1, "activation": "gelu" });
    lab.write("config.json", config.to_string());
    lab.write("tokenizer_config.json", r#"{"do_lower_case": false}"#);
    lab.write("vocab.txt", words.join("\n"));
}

#[test]
fn a_model_in_a_folder_learns_frozen_and_fine_tuned() {
    let lab = Lab::new();
    write_tiny_model(&lab);
    lab.assert_learns("berturk(model=.)+lr", &single_rows());
    lab.assert_learns("berturk(model=.,epochs=30,rate=0.001,batch=8)", &single_rows());
    lab.assert_learns("berturk(model=.,epochs=60,rate=0.001,batch=8)", &set_rows());
}

#[test]
fn the_recipe_learns_single_labels_and_sets() {
    let lab = Lab::new();
    lab.assert_learns("reqlens", &single_rows());
    lab.assert_learns("reqlens", &set_rows());
}

#[test]
#[ignore = "needs the Hugging Face hub"]
fn a_model_is_found_by_its_hub_name() {
    Lab::new().assert_learns("sbert+knn", &single_rows());
}
