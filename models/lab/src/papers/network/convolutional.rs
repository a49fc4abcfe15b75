//! Convolutional networks. Each returns a sentence's features, which one more layer turns into labels.

use candle_core::{Result, Tensor};
use candle_nn::Init;
use candle_nn::ops::{layer_norm_slow, softmax};

use super::Pass;
use super::sequence::{Sequence, Words};

/// As in Rahimi et al.
pub fn cnn(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    let pooled = words.embedded(pass)?.convolved(pass, 3, words.width)?.max()?.relu()?;
    pass.dense(&pooled, 128)?.relu()
}

/// Kim 2014: filters of several lengths side by side.
pub fn text_cnn(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    let embedded = words.embedded(pass)?;
    let pooled = [2, 3, 4].into_iter().map(|size| embedded.convolved(pass, size, words.width)?.max()?.relu());
    Tensor::cat(&pooled.collect::<Result<Vec<_>>>()?, 1)
}

/// Johnson and Zhang 2017: residual blocks on a sequence that is halved between them.
pub fn deep_pyramid(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    let mut level = words.embedded(pass)?.convolved(pass, 3, words.width)?;
    for _ in 0..3 {
        let change =
            level.relu()?.convolved(pass, 3, words.width)?.relu()?.convolved(pass, 3, words.width)?;
        level = level.with((&level.x + change.x)?).halved()?;
    }
    level.max()
}

/// Conneau et al. 2017, nine convolutions deep, on words. Layer normalisation stands in for that by batch.
pub fn very_deep(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    const KEPT: usize = 2;
    let mut level = words.embedded(pass)?.convolved(pass, 3, words.width)?;
    for (stage, filters) in [1, 1, 2, 2].map(|times| times * words.width).into_iter().enumerate() {
        let input = if stage == 0 { level } else { level.halved()? };
        let once = normalised(input.convolved(pass, 3, filters)?, pass)?;
        let twice = normalised(once.convolved(pass, 3, filters)?, pass)?;
        let shortcut = input.x.pad_with_zeros(2, 0, filters - input.x.dim(2)?)?;
        level = input.with((twice.x + shortcut)?.relu()?);
    }
    let by_filter = level.zero_padded()?.pad_with_zeros(1, 0, KEPT)?.transpose(1, 2)?.contiguous()?;
    let greatest = by_filter.detach().arg_sort_last_dim(false)?.narrow(2, 0, KEPT)?.contiguous()?;
    pass.dense(&by_filter.gather(&greatest, 2)?.flatten_from(1)?, 2 * words.width)?.relu()
}

fn normalised(sequence: Sequence, pass: &mut Pass) -> Result<Sequence> {
    let (layer, size) = (pass.next_layer(), sequence.x.dim(2)?);
    // A small gain lets the shortcuts carry the signal at first.
    let gain = layer.get_with_hints(size, "gain", Init::Const(0.1))?;
    let bias = layer.get_with_hints(size, "bias", Init::Const(0.0))?;
    sequence.with(layer_norm_slow(&sequence.x, &gain, &bias, 1e-5)?).relu()
}

/// Yin and Schütze 2018, the light form: each window also sees what its word attends to in the sentence.
pub fn attentive(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    let embedded = words.embedded(pass)?;
    let matches = pass.dense(&embedded.x, words.embedding_size)?.matmul(&embedded.x.t()?)?;
    let attention = softmax(&matches.broadcast_add(&embedded.padding_penalty()?.t()?)?, 2)?;
    let context = pass.dense(&attention.matmul(&embedded.x)?, words.width)?;
    embedded.with((embedded.convolved(pass, 3, words.width)?.x + context)?).max()?.tanh()
}
