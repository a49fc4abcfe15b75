//! A learned model on disk: JSON, with an example or a correction on each line, so that it diffs well.

use anyhow::{Context, Result, ensure};
use reqlens_runtime::{Category, Kind, Model, Subtype};
use serde::{Deserialize, Serialize};

use crate::head::Head;
use crate::learned::Correction;
use crate::{Example, Learned, learn};

const FORMAT: &str = "reqlens-model";
const VERSION: u32 = 1;
const DAMAGED: &str = "the learned model is damaged";
/// No fit comes near it, and sums of such weights cannot overflow.
const LARGEST_WEIGHT: f32 = 1e12;

/// A file that was read and found sound. Its corrections may be for another encoder.
pub struct ModelFile {
    pub examples: Vec<Example>,
    corrections: Option<Vec<Correction>>,
}

/// What every version of the file starts with.
#[derive(Deserialize)]
struct Preamble {
    format: String,
    version: u32,
}

#[derive(Deserialize)]
struct Body {
    encoder: String,
    examples: Vec<StoredExample>,
    corrections: Vec<StoredCorrection>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredExample {
    text: String,
    kind: Option<String>,
    categories: Option<Vec<String>>,
    subtype: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredCorrection {
    class: String,
    bias: f32,
    weights: Vec<f32>,
}

impl ModelFile {
    pub fn parse(text: &str) -> Result<Self> {
        const FOREIGN: &str = "not a model that `reqlens learn` wrote";
        ensure!(text.contains(FORMAT), FOREIGN);
        let Preamble { format, version } = serde_json::from_str(text).context(DAMAGED)?;
        ensure!(format == FORMAT, FOREIGN);
        ensure!(
            version <= VERSION,
            "a newer reqlens wrote this model, in format {version}; this one reads {VERSION}, so update it"
        );
        serde_json::from_str(text).map_err(anyhow::Error::new).and_then(Self::of).context(DAMAGED)
    }

    fn of(Body { encoder, examples, corrections }: Body) -> Result<Self> {
        let corrections = corrections.into_iter().map(Correction::try_from).collect();
        Ok(Self {
            examples: examples.into_iter().map(Example::try_from).collect::<Result<_>>()?,
            corrections: (encoder == Model::embedded_name()).then_some(corrections).transpose()?,
        })
    }

    pub fn is_for_this_encoder(&self) -> bool {
        self.corrections.is_some()
    }

    /// If it is for another encoder, this fits it again from its examples.
    pub fn into_model(self) -> Learned {
        match self.corrections {
            Some(corrections) => Learned { corrections, examples: self.examples },
            None => match learn(self.examples) {
                (learned, trial) if trial.objection().is_some() => {
                    Learned { corrections: Vec::new(), ..learned }
                }
                (learned, _) => learned,
            },
        }
    }
}

impl Learned {
    pub fn to_json(&self) -> serde_json::Result<String> {
        fn array(elements: impl Iterator<Item = impl Serialize>) -> serde_json::Result<String> {
            let lines: Result<Vec<_>, _> = elements.map(|element| serde_json::to_string(&element)).collect();
            Ok(format!("[\n{}\n]", lines?.join(",\n")))
        }
        let encoder = serde_json::to_string(&Model::embedded_name())?;
        let examples = array(self.examples.iter().map(StoredExample::from))?;
        let corrections = array(self.corrections.iter().map(|Correction { head, weights, bias }| {
            StoredCorrection { class: head.name().into(), bias: *bias, weights: weights.clone() }
        }))?;
        Ok(format!(
            "{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"encoder\":{encoder},\n\
             \"examples\":{examples},\n\"corrections\":{corrections}}}\n"
        ))
    }
}

impl From<&Example> for StoredExample {
    fn from(Example { text, kind, categories, subtype }: &Example) -> Self {
        Self {
            text: text.clone(),
            kind: kind.map(|kind| kind.name().into()),
            categories: categories.as_ref().map(|all| all.iter().map(|one| one.name().into()).collect()),
            subtype: subtype.map(|subtype| subtype.name().into()),
        }
    }
}

impl TryFrom<StoredExample> for Example {
    type Error = anyhow::Error;

    fn try_from(StoredExample { text, kind, categories, subtype }: StoredExample) -> Result<Self> {
        let categories = categories.map(|names| names.iter().map(|name| category(name)).collect());
        Ok(Self {
            text,
            kind: kind.map(|name| Kind::from_name(&name).with_context(|| unknown(&name))).transpose()?,
            categories: categories.transpose()?,
            subtype: subtype
                .map(|name| Subtype::from_name(&name).with_context(|| unknown(&name)))
                .transpose()?,
        })
    }
}

impl TryFrom<StoredCorrection> for Correction {
    type Error = anyhow::Error;

    fn try_from(StoredCorrection { class, bias, weights }: StoredCorrection) -> Result<Self> {
        let head = match Subtype::from_name(&class) {
            Some(subtype) => Head::Subtype(subtype),
            None if class == Kind::NonFunctional.name() => Head::NonFunctional,
            None => Head::Category(category(&class)?),
        };
        let is_sound = weights.len() == Model::embedded().header().hidden
            && weights.iter().chain([&bias]).all(|weight| weight.abs() < LARGEST_WEIGHT);
        ensure!(is_sound, "the weights of `{class}` do not fit the encoder");
        Ok(Self { head, weights, bias })
    }
}

fn category(name: &str) -> Result<Category> {
    Category::from_name(name).map_or_else(|| crate::own_category(name), Ok)
}

fn unknown(name: &str) -> String {
    format!("there is no class `{name:.60}`")
}
