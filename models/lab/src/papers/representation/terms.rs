//! Bags of terms: counts, TF-IDF and Okapi BM25.

use serde::{Deserialize, Serialize};

use crate::papers::matrix::{Matrix, squared_length};
use crate::papers::words::Vocabulary;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Scheme {
    Counts,
    /// As in scikit-learn: smoothed, and each row of unit length.
    TfIdf,
    Bm25,
}

#[derive(Serialize, Deserialize)]
pub struct Terms {
    vocabulary: Vocabulary,
    scheme: Scheme,
    rarity: Vec<f32>,
    mean_length: f32,
    /// BM25's saturation and its correction for length.
    k: f32,
    b: f32,
}

impl Terms {
    pub fn fit(scheme: Scheme, k: f32, b: f32, documents: &[Vec<String>]) -> Self {
        let vocabulary = Vocabulary::of(documents);
        let mut holders = vec![0.0_f32; vocabulary.len()];
        for document in documents {
            counts(vocabulary.ids(document)).iter().for_each(|&(term, _)| holders[term as usize] += 1.0);
        }
        let all = documents.len() as f32;
        let rarity = holders.into_iter().map(|holders| match scheme {
            Scheme::Counts => 1.0,
            Scheme::TfIdf => ((1.0 + all) / (1.0 + holders)).ln() + 1.0,
            Scheme::Bm25 => ((all - holders + 0.5) / (holders + 0.5)).ln_1p(),
        });
        let mean_length = documents.iter().map(Vec::len).sum::<usize>() as f32 / all;
        Self { vocabulary, scheme, rarity: rarity.collect(), mean_length, k, b }
    }

    pub fn apply(&self, documents: &[Vec<String>]) -> Matrix {
        let rows = documents.iter().map(|document| {
            let ids = self.vocabulary.ids(document);
            let damping = self.k * (1.0 - self.b + self.b * ids.len() as f32 / self.mean_length);
            let mut row = counts(ids);
            for (term, value) in &mut row {
                if self.scheme == Scheme::Bm25 {
                    *value *= (self.k + 1.0) / (*value + damping);
                }
                *value *= self.rarity[*term as usize];
            }
            if self.scheme == Scheme::TfIdf {
                let length = squared_length(&row).sqrt();
                row.iter_mut().for_each(|(_, value)| *value /= length);
            }
            row
        });
        Matrix::new(self.vocabulary.len(), rows)
    }
}

fn counts(mut ids: Vec<u32>) -> Vec<(u32, f32)> {
    ids.sort_unstable();
    ids.chunk_by(u32::eq).map(|run| (run[0], run.len() as f32)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::papers::words::words;

    #[test]
    fn bm25_follows_its_formula() {
        let documents = ["log log in", "log out", "print"].map(|text| words(text, "en"));
        let x = Terms::fit(Scheme::Bm25, 1.5, 0.75, &documents).apply(&documents);
        let expected = (1.0_f32 + 1.5 / 2.5).ln() * 2.0 * 2.5 / (2.0 + 1.5 * (0.25 + 0.75 * 3.0 / 2.0));
        assert!((x.row(0)[1].1 - expected).abs() < 1e-6, "{x:?}");
    }
}
