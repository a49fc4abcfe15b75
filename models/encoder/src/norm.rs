use bincode::{Decode, Encode};

/// Layer normalisation.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Norm<A = Vec<f32>> {
    pub gain: A,
    pub bias: A,
    pub epsilon: f32,
}

impl<A> Norm<A> {
    pub(crate) fn map<B>(&self, convert: impl Fn(&A) -> B) -> Norm<B> {
        Norm { gain: convert(&self.gain), bias: convert(&self.bias), epsilon: self.epsilon }
    }
}
