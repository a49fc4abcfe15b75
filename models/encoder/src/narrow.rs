//! Cutting a trained encoder down to the layers, heads and neurons that matter most.

use bincode::Encode;

use crate::dropout::Dropout;
use crate::{Encoder, Gradients, Layer, Linear, Outputs};

const SENTENCES_PER_PROBE: usize = 4;

#[derive(Clone, Debug, Encode)]
pub struct Narrowing {
    /// Which layers stay. The last of them becomes a pooled layer.
    pub layers: Vec<usize>,
    /// After so many of them, each two neighbouring rows become one.
    pub unpaired_layers: usize,
    pub heads: usize,
    pub feed_forward: usize,
}

impl Encoder {
    /// Keeps the heads and neurons whose removal would, to first order, change `loss` the most.
    pub fn narrowed(
        &self,
        shape: &Narrowing,
        sentences: &[impl AsRef<[u32]>],
        loss: impl Fn(usize, Outputs, Gradients) -> f32,
    ) -> Self {
        let mut student = self.clone();
        student.network.layers =
            shape.layers.iter().map(|&depth| self.network.layers[depth].clone()).collect();
        student.network.layers.last_mut().expect("a layer stays").pooled = true;
        if let Some(layer) = student.network.layers.get_mut(shape.unpaired_layers) {
            layer.paired = true;
        }

        let unscored = |layer: &Layer| {
            (vec![0.0; layer.query.outputs() / layer.head_size], vec![0.0; layer.expand.outputs()])
        };
        let mut importance: Vec<_> = student.network.layers.iter().map(unscored).collect();
        let mut gradient = student.network.zeros();
        for (probe, batch) in sentences.chunks(SENTENCES_PER_PROBE).enumerate() {
            let batch: Vec<&[u32]> = batch.iter().map(AsRef::as_ref).collect();
            gradient.parameters().for_each(|values| values.fill(0.0));
            let first = probe * SENTENCES_PER_PROBE;
            student.accumulate(
                &batch,
                Dropout::default(),
                |at, outputs, to| loss(first + at, outputs, to),
                &mut gradient,
            );
            for ((layer, gradient), (heads, neurons)) in
                student.network.layers.iter().zip(&gradient.layers).zip(&mut importance)
            {
                add_importance(heads, &layer.attended, &gradient.attended);
                add_importance(neurons, &layer.contract, &gradient.contract);
            }
        }
        for (layer, (heads, neurons)) in student.network.layers.iter_mut().zip(importance) {
            layer.keep(&best(&heads, shape.heads), &best(&neurons, shape.feed_forward));
        }
        student
    }
}

impl Layer {
    fn keep(&mut self, heads: &[usize], neurons: &[usize]) {
        let size = self.head_size;
        let columns: Vec<usize> = heads.iter().flat_map(|head| head * size..(head + 1) * size).collect();
        let values = columns.iter().map(|column| column + self.query.outputs());
        self.key_value =
            self.key_value.with_outputs(&columns.iter().copied().chain(values).collect::<Vec<_>>());
        self.query = self.query.with_outputs(&columns);
        self.attended = self.attended.with_inputs(&columns);
        self.expand = self.expand.with_outputs(neurons);
        self.contract = self.contract.with_inputs(neurons);
    }
}

impl Linear {
    fn with_outputs(&self, kept: &[usize]) -> Self {
        let bias = kept.iter().map(|&output| self.bias[output]).collect();
        Self::from_fn(self.inputs(), bias, |input, output| self.weight(input, kept[output]))
    }

    fn with_inputs(&self, kept: &[usize]) -> Self {
        Self::from_fn(kept.len(), self.bias.clone(), |input, output| self.weight(kept[input], output))
    }
}

/// Each unit owns an equal run of the rows of `reader`, the matrix that reads it.
fn add_importance(units: &mut [f32], reader: &Linear, gradient: &Linear) {
    let run = reader.weights.len() / units.len();
    for ((unit, weights), slopes) in
        units.iter_mut().zip(reader.weights.chunks(run)).zip(gradient.weights.chunks(run))
    {
        *unit += weights.iter().zip(slopes).map(|(weight, slope)| weight * slope).sum::<f32>().abs();
    }
}

fn best(importance: &[f32], count: usize) -> Vec<usize> {
    let mut units: Vec<usize> = (0..importance.len()).collect();
    units.sort_by(|&a, &b| importance[b].total_cmp(&importance[a]));
    units.truncate(count);
    units
}
