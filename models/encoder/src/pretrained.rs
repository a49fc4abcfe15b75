//! Reading BERT, DistilBERT, RoBERTa and XLM-R from a folder as the Hugging Face hub lays it out.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use reqlens_runtime::kernels::{TILE, add_scaled};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use crate::{Embeddings, Encoder, Layer, Linear, Network, Norm};

#[derive(Deserialize)]
struct Config {
    model_type: String,
    #[serde(alias = "n_layers")]
    num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    num_attention_heads: usize,
    #[serde(alias = "activation")]
    hidden_act: String,
    layer_norm_eps: Option<f32>,
}

/// The layers' prefix, and within a layer: query, key, value, attended, norm, expand, contract, norm.
type Names = (&'static str, [&'static str; 8]);

const BERT: Names = (
    "encoder.layer",
    [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "attention.output.LayerNorm",
        "intermediate.dense",
        "output.dense",
        "output.LayerNorm",
    ],
);
const DISTILBERT: Names = (
    "transformer.layer",
    [
        "attention.q_lin",
        "attention.k_lin",
        "attention.v_lin",
        "attention.out_lin",
        "sa_layer_norm",
        "ffn.lin1",
        "ffn.lin2",
        "output_layer_norm",
    ],
);

impl Encoder {
    /// Reads `config.json` and `model.safetensors`.
    pub fn load(folder: &Path) -> Result<Self> {
        let read = |name| {
            std::fs::read(folder.join(name))
                .with_context(|| format!("cannot read {name} in {}", folder.display()))
        };
        let config: Config = serde_json::from_slice(&read("config.json")?)
            .context("config.json is not that of a BERT-family model")?;
        let ((prefix, names), first_position) = match config.model_type.as_str() {
            "bert" => (BERT, 0),
            "distilbert" => (DISTILBERT, 0),
            // These count positions from the one after their padding token.
            "roberta" | "xlm-roberta" | "camembert" => (BERT, 2),
            other => bail!("`{other}` models are not supported: use BERT, DistilBERT, RoBERTa or XLM-R"),
        };
        ensure!(config.hidden_act == "gelu", "the activation `{}` is not supported", config.hidden_act);
        let bytes = read("model.safetensors")?;
        let file = File {
            tensors: SafeTensors::deserialize(&bytes)?,
            epsilon: config.layer_norm_eps.unwrap_or(1e-12),
        };

        let embeddings = file.embeddings(first_position)?;
        let head_size = embeddings.hidden() / config.num_attention_heads;
        ensure!(head_size.is_multiple_of(TILE), "attention heads must be a multiple of {TILE} wide");
        let layers = (0..config.num_hidden_layers).map(|depth| {
            let [query, key, value, attended, attention_norm, expand, contract, output_norm] =
                names.map(|name| format!("{prefix}.{depth}.{name}"));
            Ok(Layer {
                query: file.linear(&[query])?,
                key_value: file.linear(&[key, value])?,
                attended: file.linear(&[attended])?,
                attention_norm: file.norm(&attention_norm)?,
                expand: file.linear(&[expand])?,
                contract: file.linear(&[contract])?,
                output_norm: file.norm(&output_norm)?,
                head_size,
                paired: false,
                pooled: false,
            })
        });
        let network = Network { layers: layers.collect::<Result<_>>()?, head: Linear::default() };
        Ok(Self { embeddings: Arc::new(embeddings), network })
    }
}

struct File<'a> {
    tensors: SafeTensors<'a>,
    epsilon: f32,
}

impl File<'_> {
    fn embeddings(&self, first_position: usize) -> Result<Embeddings> {
        let norm = self.norm("embeddings.LayerNorm")?;
        let hidden = norm.gain.len();
        let mut positions =
            self.floats("embeddings.position_embeddings.weight")?.split_off(first_position * hidden);
        // DistilBERT has no segments.
        if let Ok(segments) = self.floats("embeddings.token_type_embeddings.weight") {
            positions.chunks_exact_mut(hidden).for_each(|position| add_scaled(position, &segments, 1.0));
        }
        Ok(Embeddings { words: self.floats("embeddings.word_embeddings.weight")?, positions, norm })
    }

    /// The named layers' outputs side by side.
    fn linear(&self, names: &[String]) -> Result<Linear> {
        let (mut by_output, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            by_output.extend(self.floats(&format!("{name}.weight"))?);
            bias.extend(self.floats(&format!("{name}.bias"))?);
        }
        let inputs = by_output.len() / bias.len();
        Ok(Linear::from_fn(inputs, bias, |input, output| by_output[output * inputs + input]))
    }

    /// The original BERT files say `gamma` and `beta`.
    fn norm(&self, name: &str) -> Result<Norm> {
        let part = |new, old| {
            self.floats(&format!("{name}.{new}")).or_else(|_| self.floats(&format!("{name}.{old}")))
        };
        Ok(Norm { gain: part("weight", "gamma")?, bias: part("bias", "beta")?, epsilon: self.epsilon })
    }

    /// Names may have a prefix such as `bert.`.
    fn floats(&self, name: &str) -> Result<Vec<f32>> {
        let found = self.tensors.names().into_iter().find(|full| full.ends_with(name));
        let tensor = self.tensors.tensor(found.with_context(|| format!("the model has no `{name}`"))?)?;
        ensure!(tensor.dtype() == Dtype::F32, "`{name}` is {}, not F32", tensor.dtype());
        Ok(tensor.data().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect())
    }
}
