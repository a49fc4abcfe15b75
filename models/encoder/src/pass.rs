//! What a forward pass over a batch leaves behind.

use crate::Array;
use crate::layer::Trace;

/// What the encoder makes of one sentence.
#[derive(Clone, Copy)]
pub struct Outputs<'a> {
    pub logits: &'a [f32],
    /// The mean row of the last layer.
    pub features: &'a [f32],
    /// The rows of the tokens, or of their pairs, as they enter the last layer.
    pub tokens: &'a [f32],
}

pub(crate) struct Pass<A: Array> {
    pub steps: Vec<Step<A>>,
    pub features: A,
    pub logits: A,
}

/// One layer's part.
pub(crate) struct Step<A: Array> {
    pub input: A,
    pub lengths: Vec<usize>,
    /// The runs of rows whose means made the input.
    pub pairs: Option<Vec<usize>>,
    pub trace: Trace<A>,
}

/// The [`Outputs`] of all sentences, back to back.
pub(crate) struct BatchOutputs {
    pub logits: Vec<f32>,
    pub features: Vec<f32>,
    pub tokens: Vec<f32>,
    pub lengths: Vec<usize>,
}

impl<A: Array> Pass<A> {
    pub fn to_host(&self) -> BatchOutputs {
        let last = self.steps.last().expect("there is a layer");
        let [logits, features, tokens] = [&self.logits, &self.features, &last.input].map(A::to_host);
        BatchOutputs { logits, features, tokens, lengths: last.lengths.clone() }
    }
}

impl BatchOutputs {
    pub fn sentences(&self) -> impl Iterator<Item = Outputs<'_>> {
        let [outputs, hidden] = [&self.logits, &self.features].map(|rows| rows.len() / self.lengths.len());
        let mut tokens = self.tokens.as_slice();
        self.lengths.iter().enumerate().map(move |(row, length)| Outputs {
            logits: &self.logits[row * outputs..][..outputs],
            features: &self.features[row * hidden..][..hidden],
            tokens: tokens.split_off(..length * hidden).expect("a row for each token"),
        })
    }
}
