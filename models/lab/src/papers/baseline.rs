//! TF-IDF with logistic regression, which the shipped model is measured against.

use anyhow::Result;
use reqlens_runtime::{Category, Kind, Prediction, Subtype};

use super::model::Model;
use super::pipeline::Pipeline;
use super::store::Store;
use super::task::{Dataset, Example, Training};
use crate::data::Row;

pub struct Baseline(Model);

impl Baseline {
    /// One regression for the kind, and one for each category and subtype.
    pub fn fit(mut rows: Vec<Row>) -> Result<Self> {
        rows.retain(|row| row.field("kind").and_then(Kind::from_name).is_some());
        for row in &mut rows {
            let labels =
                row.field("kind").into_iter().chain(row.field("subtype")).chain(row.list("categories"));
            row.labels = labels.map(str::to_owned).collect();
        }
        let (data, pipeline) = (Dataset::new(rows)?, "tfidf+br+lr".parse::<Pipeline>()?);
        Model::fit(&pipeline.plan()?, Training::new(&data.task, &data.all(), 0, &Store::default())).map(Self)
    }

    pub fn predict(&self, texts: &[&str]) -> Vec<Prediction> {
        let rows: Vec<Example> = texts.iter().map(|text| Example { text, lang: "", labels: &[] }).collect();
        let predictions =
            self.0.predict(&rows, &Store::default()).expect("a regression on terms cannot fail");
        predictions.iter().map(|prediction| self.read(&prediction.scores)).collect()
    }

    fn read(&self, scores: &[f32]) -> Prediction {
        let score = |name: &str| {
            self.0.task.names.iter().position(|known| known == name).map_or(0.0, |at| scores[at])
        };
        let functional = score(Kind::Functional.name());
        let mut categories = Category::built_in();
        Prediction {
            kind: if functional >= 0.5 { Kind::Functional } else { Kind::NonFunctional },
            confidence: functional.max(1.0 - functional),
            none: 0.0,
            scores: std::array::from_fn(|_| categories.next().map_or(0.0, |category| score(category.name()))),
            own_scores: Vec::new(),
            subtypes: Subtype::ALL.map(|subtype| score(subtype.name())),
        }
    }
}
