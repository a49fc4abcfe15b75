//! BERT-family models by hub name or folder: frozen, or fine-tuned.

use std::path::Path;

use anyhow::{Context, Error, Result, ensure};
use bincode::config::standard;

use reqlens_encoder::{Encoder, Schedule, Trainer};
use serde::{Deserialize, Serialize};
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;
use tokenizers::{Tokenizer, TruncationParams};

use super::classifier::linear::{label_loss, probabilities};
use super::pipeline::Part;
use super::store::Store;
use super::task::{Example, Task, Training};
use crate::hub::{file, folder};

const MOST_TOKENS: usize = 128;
const DROPOUT: f32 = 0.1;

struct Pretrained {
    encoder: Encoder,
    tokenizer: Tokenizer,
}

impl Pretrained {
    fn load(model: &str) -> Result<Self> {
        let load = || {
            let encoder = Encoder::load(&folder(model, &[])?)?;
            let mut tokenizer = match file(model, "tokenizer.json") {
                Ok(path) => Tokenizer::from_file(path),
                Err(_) => word_pieces(&file(model, "vocab.txt")?, &file(model, "tokenizer_config.json")?),
            }
            .map_err(Error::from_boxed)?;
            let embeddings = &encoder.embeddings;
            let [words, positions] =
                [&embeddings.words, &embeddings.positions].map(|it| it.len() / embeddings.hidden());
            ensure!(tokenizer.get_vocab_size(true) <= words, "its tokenizer has more tokens than it has");
            let truncation =
                TruncationParams { max_length: MOST_TOKENS.min(positions), ..Default::default() };
            tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(Error::from_boxed)?;
            Ok(Self { encoder, tokenizer })
        };
        load().with_context(|| format!("cannot load the model `{model}`"))
    }

    fn tokens<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Result<Vec<Vec<u32>>> {
        let ids =
            |text| Ok(self.tokenizer.encode_fast(text, true).map_err(Error::from_boxed)?.get_ids().to_vec());
        texts.map(ids).collect()
    }
}

/// BERTurk and other early models come with a word list in place of a `tokenizer.json`.
fn word_pieces(vocabulary: &Path, config: &Path) -> tokenizers::Result<Tokenizer> {
    let config: serde_json::Value = serde_json::from_slice(&std::fs::read(config)?)?;
    let lower_case = config["do_lower_case"].as_bool().unwrap_or(true);
    let mut tokenizer = Tokenizer::new(WordPiece::from_file(&vocabulary.to_string_lossy()).build()?);
    let special =
        |name: &str| tokenizer.token_to_id(name).map(|id| (name.to_owned(), id)).ok_or("no [CLS] or [SEP]");
    let framing = BertProcessing::new(special("[SEP]")?, special("[CLS]")?);
    tokenizer.with_normalizer(Some(BertNormalizer::new(
        true,
        true,
        config["strip_accents"].as_bool(),
        lower_case,
    )))?;
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer)).with_post_processor(Some(framing));
    Ok(tokenizer)
}

/// The mean of each row's token vectors in the last layer.
pub fn frozen(model: &str, rows: &[Example], store: &Store) -> Result<Vec<Vec<f32>>> {
    store.sentence_vectors(model, &Vec::from_iter(rows.iter().map(|row| row.text)), |texts| {
        let age = std::fs::metadata(Path::new(model).join("model.safetensors")).and_then(|it| it.modified());
        store.once("frozen", (model, age.ok(), texts), || {
            let pretrained = Pretrained::load(model)?;
            let tokens = pretrained.tokens(texts.iter().copied())?;
            Ok(pretrained.encoder.infer(&tokens, |outputs| outputs.features.to_vec()))
        })
    })
}

/// The trained layers. The tokenizer and the word embeddings, which stay as they are, come from `model`.
#[derive(Serialize, Deserialize)]
pub struct FineTuned {
    model: String,
    network: Vec<u8>,
}

impl FineTuned {
    pub fn fit(part: &Part, training: Training) -> Result<Self> {
        let Training { task, rows, seed, .. } = training;
        let model = part.text("model");
        let pretrained = Pretrained::load(&model)?;
        let tokens = pretrained.tokens(rows.iter().map(|row| row.text))?;
        let mut encoder = pretrained.encoder.with_head(task.names.len(), seed);
        let (epochs, batch, learning_rate) = (part.whole("epochs"), part.whole("batch"), part.real("rate"));
        let mut trainer = Trainer::new(
            &encoder,
            rows.len(),
            Schedule { epochs, batch, learning_rate, dropout: DROPOUT, seed },
        );
        trainer.train(&mut encoder, &tokens, usize::MAX, |row, outputs, gradients| {
            gradients.logits.copy_from_slice(outputs.logits);
            label_loss(task, rows[row].labels, gradients.logits)
        });
        Ok(Self { model, network: bincode::encode_to_vec(&encoder.network, standard())? })
    }

    pub fn scores(&self, rows: &[Example], task: &Task) -> Result<Vec<Vec<f32>>> {
        let mut pretrained = Pretrained::load(&self.model)?;
        pretrained.encoder.network = bincode::decode_from_slice(&self.network, standard())?.0;
        let tokens = pretrained.tokens(rows.iter().map(|row| row.text))?;
        Ok(pretrained.encoder.infer(&tokens, |outputs| probabilities(task, outputs.logits.to_vec())))
    }
}
