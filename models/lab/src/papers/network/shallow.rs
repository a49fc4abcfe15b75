//! Networks that are little more than their embeddings.

use candle_core::{Result, Tensor};
use candle_nn::Init;

use super::Pass;
use super::sequence::{Sequence, Words};

/// Joulin et al. 2017: the mean vector of the words and of the hashed pairs of words.
pub fn fasttext(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    let buckets = 2 * words.vocabulary as u64 + 1;
    let pairs = words.ids.iter().map(|ids| {
        let previous = std::iter::once(&0).chain(ids);
        previous
            .zip(ids)
            .map(|(&a, &b)| ((u64::from(a) * 116_049_371 + u64::from(b)) % buckets) as u32)
            .collect()
    });
    let shape = (buckets as usize, words.embedding_size);
    let table = pass.next_layer().get_with_hints(shape, "pairs", Init::Const(0.0))?;
    // A mean of words is small beside one word, and would need many more steps to grow.
    (words.embedded(pass)?.mean()? + Sequence::looked_up(&table, &Vec::from_iter(pairs))?.mean()?)? * 4.0
}

/// Qiao et al. 2018: each word has a unit that scales its neighbours' vectors; a region is their maximum.
pub fn region_embedding(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    const REGION: usize = 3;
    let (embedded, size) = (words.embedded(pass)?, words.embedding_size);
    let init = Init::Uniform { lo: 0.5, up: 1.5 };
    let units = pass.next_layer().get_with_hints((words.vocabulary, REGION * size), "units", init)?;
    let scaled = (Sequence::looked_up(&units, &words.ids)?.x * embedded.windows(REGION, REGION / 2)?)?;
    let regions = scaled.reshape((words.ids.len(), (), REGION, size))?.max(2)?;
    let sum = embedded.with(regions).zero_padded()?.sum(1)?;
    &sum / (sum.abs()? + 1.0)?
}
