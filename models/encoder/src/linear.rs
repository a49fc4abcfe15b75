use bincode::{Decode, Encode};
use reqlens_runtime::kernels::add_scaled;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::Matrix;

/// `weights` has a row for each input and a column for each output.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Linear {
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Linear {
    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn inputs(&self) -> usize {
        self.weights.len() / self.outputs()
    }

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

    pub(crate) fn forward(&self, input: &[f32]) -> Vec<f32> {
        if self.bias.is_empty() {
            return Vec::new();
        }
        let mut output = vec![0.0; input.len() / self.inputs() * self.outputs()];
        let options = GemmOptions { bias: Some(BiasVector::Row(&self.bias)), ..Default::default() };
        multiply(rows(input, self.inputs()), rows(&self.weights, self.outputs()), &mut output, options);
        output
    }

    /// Adds the gradients of the parameters to `gradient`, and that of the input to `to_input`.
    pub(crate) fn backward(
        &self,
        input: &[f32],
        from_output: &[f32],
        gradient: &mut Self,
        to_input: &mut [f32],
    ) {
        let adding = || GemmOptions { beta: 1.0, ..Default::default() };
        let errors = rows(from_output, self.outputs());
        multiply(rows(input, self.inputs()).transposed(), errors, &mut gradient.weights, adding());
        multiply(errors, rows(&self.weights, self.outputs()).transposed(), to_input, adding());
        for row in from_output.chunks_exact(self.outputs()) {
            add_scaled(&mut gradient.bias, row, 1.0);
        }
    }
}

fn rows(data: &[f32], width: usize) -> Matrix<'_, f32> {
    Matrix::from_data([data.len() / width, width], data)
}

fn multiply(left: Matrix<f32>, right: Matrix<f32>, out: &mut [f32], options: GemmOptions<f32, f32, f32>) {
    GemmExecutor::<f32>::new()
        .gemm(out, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .expect("the shapes agree");
}
