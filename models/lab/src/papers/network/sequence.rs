//! A padded batch of sentences. Padding never changes a sentence's result.

use candle_core::{Device, Result, Tensor};
use candle_nn::Init;

use super::Pass;

const FAR_BELOW: f64 = 1e4;

/// Word ids by sentence and position.
pub struct Words {
    pub ids: Vec<Vec<u32>>,
    pub vocabulary: usize,
    pub embedding_size: usize,
    /// The size of hidden layers.
    pub width: usize,
}

impl Words {
    /// The name of the table that pretrained vectors fill.
    pub const EMBEDDING: &str = "embedding";
    pub const EMBEDDING_SPREAD: f64 = 0.1;

    pub fn embedded(&self, pass: &mut Pass) -> Result<Sequence> {
        let init = Init::Uniform { lo: -Self::EMBEDDING_SPREAD, up: Self::EMBEDDING_SPREAD };
        let table =
            pass.weights.get_with_hints((self.vocabulary, self.embedding_size), Self::EMBEDDING, init)?;
        let words = Sequence::looked_up(&table, &self.ids)?;
        Ok(words.with(pass.dropout(&words.x)?))
    }
}

pub struct Sequence {
    /// By sentence, position and feature.
    pub x: Tensor,
    lengths: Vec<usize>,
}

impl Sequence {
    pub fn looked_up(table: &Tensor, ids: &[Vec<u32>]) -> Result<Self> {
        let lengths = Vec::from_iter(ids.iter().map(Vec::len));
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let padded = ids.iter().flat_map(|ids| ids.iter().copied().chain(std::iter::repeat(0)).take(longest));
        let rows = table.index_select(&Tensor::from_iter(padded, &Device::Cpu)?, 0)?;
        Ok(Self { x: rows.reshape((ids.len(), longest, ()))?, lengths })
    }

    /// The same sentences with other features.
    pub fn with(&self, x: Tensor) -> Self {
        Self { x, lengths: self.lengths.clone() }
    }

    /// 1 for a word and 0 for padding.
    fn mask(&self) -> Result<Tensor> {
        let (sentences, longest, _) = self.x.dims3()?;
        let flags =
            self.lengths.iter().flat_map(|&length| (0..longest).map(move |at| f32::from(at < length)));
        Tensor::from_vec(flags.collect(), (sentences, longest, 1), &Device::Cpu)
    }

    pub fn zero_padded(&self) -> Result<Tensor> {
        self.x.broadcast_mul(&self.mask()?)
    }

    /// To be added before a maximum or a softmax, which then pass over the padding.
    pub fn padding_penalty(&self) -> Result<Tensor> {
        self.mask()?.affine(FAR_BELOW, -FAR_BELOW)
    }

    pub fn max(&self) -> Result<Tensor> {
        self.x.broadcast_add(&self.padding_penalty()?)?.max(1)
    }

    pub fn mean(&self) -> Result<Tensor> {
        self.zero_padded()?.sum(1)?.broadcast_div(&self.mask()?.sum(1)?)
    }

    pub fn last(&self) -> Result<Tensor> {
        self.rearranged(|length, _| vec![length - 1])?.squeeze(1)
    }

    /// Each sentence back to front, with its padding still at the end.
    pub fn reversed(&self) -> Result<Self> {
        Ok(self.with(self.rearranged(|length, longest| (0..length).rev().chain(length..longest).collect())?))
    }

    fn rearranged(&self, positions: impl Fn(usize, usize) -> Vec<usize>) -> Result<Tensor> {
        let (sentences, longest, features) = self.x.dims3()?;
        let rows = self.lengths.iter().enumerate().flat_map(|(sentence, &length)| {
            positions(length, longest).into_iter().map(move |at| (sentence * longest + at) as u32)
        });
        let rows = Tensor::from_iter(rows, &Device::Cpu)?;
        self.x.reshape(((), features))?.index_select(&rows, 0)?.reshape((sentences, (), features))
    }

    /// Each position's features beside those of its neighbours: `size` in all, `before` of them earlier.
    pub fn windows(&self, size: usize, before: usize) -> Result<Tensor> {
        let (longest, padded) =
            (self.x.dim(1)?, self.zero_padded()?.pad_with_zeros(1, before, size - 1 - before)?);
        let shifted = (0..size).map(|shift| padded.narrow(1, shift, longest)?.contiguous());
        Tensor::cat(&shifted.collect::<Result<Vec<_>>>()?, 2)
    }

    /// As one matrix product, whose backward pass candle computes much faster than its convolution's.
    pub fn convolved(&self, pass: &mut Pass, size: usize, filters: usize) -> Result<Self> {
        Ok(self.with(pass.dense(&self.windows(size, size / 2)?, filters)?))
    }

    pub fn relu(&self) -> Result<Self> {
        Ok(self.with(self.x.relu()?))
    }

    /// The greater of each two neighbours.
    pub fn halved(&self) -> Result<Self> {
        let (sentences, longest, features) = self.x.dims3()?;
        let even = self.with(self.x.pad_with_zeros(1, 0, longest % 2)?);
        let pairs = even.x.broadcast_add(&even.padding_penalty()?)?.reshape((sentences, (), 2, features))?;
        let lengths = self.lengths.iter().map(|length| length.div_ceil(2)).collect();
        let halved = Self { x: pairs.max(2)?, lengths };
        Ok(halved.with(halved.zero_padded()?))
    }
}
