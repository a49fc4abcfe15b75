use bincode::{Decode, Encode};

use crate::array::{Array, Matrix};

/// `weights` has a row for each input and a column for each output.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Linear<A = Vec<f32>> {
    pub weights: A,
    pub bias: A,
}

impl Linear {
    pub(crate) fn from_fn(
        inputs: usize,
        bias: Vec<f32>,
        mut weight: impl FnMut(usize, usize) -> f32,
    ) -> Self {
        let outputs = bias.len();
        Self { weights: (0..inputs * outputs).map(|at| weight(at / outputs, at % outputs)).collect(), bias }
    }

    pub(crate) fn weight(&self, input: usize, output: usize) -> f32 {
        self.weights[input * self.outputs() + output]
    }
}

impl<A: Array> Linear<A> {
    pub fn outputs(&self) -> usize {
        self.bias.size()
    }

    pub fn inputs(&self) -> usize {
        self.weights.size() / self.outputs()
    }

    pub(crate) fn forward(&self, input: &A) -> A {
        if self.outputs() == 0 {
            return A::zeros(0);
        }
        let mut output = self.bias.repeated(input.size() / self.inputs());
        output.add_product(Matrix::new(input, self.inputs()), Matrix::new(&self.weights, self.outputs()));
        output
    }

    /// Adds the gradients of the parameters to `gradient`, and that of the input to `to_input`.
    pub(crate) fn backward(&self, input: &A, from_output: &A, gradient: &mut Self, to_input: &mut A) {
        let errors = || Matrix::new(from_output, self.outputs());
        gradient.weights.add_product(Matrix::transposed(input, self.inputs()), errors());
        gradient.bias.add_rows(from_output);
        to_input.add_product(errors(), Matrix::transposed(&self.weights, self.outputs()));
    }

    pub(crate) fn map<B>(&self, convert: impl Fn(&A) -> B) -> Linear<B> {
        Linear { weights: convert(&self.weights), bias: convert(&self.bias) }
    }
}
