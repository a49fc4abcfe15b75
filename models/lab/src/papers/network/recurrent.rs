//! Recurrent networks. Each returns a sentence's features, which one more layer turns into labels.

use candle_core::{Result, Tensor};
use candle_nn::RNN;

use super::Pass;
use super::sequence::{Sequence, Words};

/// The upper layer's size in Rahimi et al.
const UPPER_WIDTH: usize = 32;

/// Runs a new layer of this width over a batch, and returns its state at each position.
type Cell = fn(&mut Pass, &Tensor, usize) -> Result<Tensor>;

fn lstm_cell(pass: &mut Pass, x: &Tensor, width: usize) -> Result<Tensor> {
    let cell = candle_nn::lstm(x.dim(2)?, width, Default::default(), pass.next_layer())?;
    unrolled(&cell, x, |state| state.h().clone())
}

fn gru_cell(pass: &mut Pass, x: &Tensor, width: usize) -> Result<Tensor> {
    let cell = candle_nn::gru(x.dim(2)?, width, Default::default(), pass.next_layer())?;
    unrolled(&cell, x, |state| state.h().clone())
}

fn unrolled<R: RNN>(cell: &R, x: &Tensor, output: fn(&R::State) -> Tensor) -> Result<Tensor> {
    let (mut state, mut outputs) = (cell.zero_state(x.dim(0)?)?, Vec::new());
    for position in positions(&x.transpose(0, 1)?.contiguous()?)? {
        state = cell.step(&position, &state)?;
        outputs.push(output(&state));
    }
    Tensor::stack(&outputs, 1)
}

/// Splits by halves: the gradient of a slice is as large as what it was cut from.
fn positions(x: &Tensor) -> Result<Vec<Tensor>> {
    let count = x.dim(0)?;
    if count == 1 {
        return Ok(vec![x.squeeze(0)?]);
    }
    Ok([positions(&x.narrow(0, 0, count / 2)?)?, positions(&x.narrow(0, count / 2, count - count / 2)?)?]
        .concat())
}

/// The states of a run forwards and of one backwards, each in its own order.
fn both_ways(pass: &mut Pass, cell: Cell, input: &Sequence, width: usize) -> Result<[Sequence; 2]> {
    Ok([input.with(cell(pass, &input.x, width)?), input.with(cell(pass, &input.reversed()?.x, width)?)])
}

fn stacked(pass: &mut Pass, cell: Cell, words: &Words) -> Result<Tensor> {
    let embedded = words.embedded(pass)?;
    let lower = cell(pass, &embedded.x, words.width)?;
    embedded.with(cell(pass, &lower, UPPER_WIDTH)?).last()
}

fn bidirectional(pass: &mut Pass, cell: Cell, words: &Words) -> Result<Tensor> {
    let embedded = words.embedded(pass)?;
    let [forward, backward] = both_ways(pass, cell, &embedded, words.width)?;
    let first = pass.dense(&Tensor::cat(&[forward.last()?, backward.last()?], 1)?, words.width)?.relu()?;
    let first = pass.dropout(&first)?;
    pass.dense(&first, words.width)?.relu()
}

pub fn lstm(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    stacked(pass, lstm_cell, words)
}

pub fn gru(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    stacked(pass, gru_cell, words)
}

pub fn bilstm(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    bidirectional(pass, lstm_cell, words)
}

pub fn bigru(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    bidirectional(pass, gru_cell, words)
}

/// Liu et al. 2016: the mean state of a bidirectional LSTM.
pub fn text_rnn(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    let embedded = words.embedded(pass)?;
    let [forward, backward] = both_ways(pass, lstm_cell, &embedded, words.width)?;
    Tensor::cat(&[forward.mean()?, backward.mean()?], 1)
}

/// Lai et al. 2015: each word between its left and right context, and then the maximum over words.
pub fn text_rcnn(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    let embedded = words.embedded(pass)?;
    let [left, right] = both_ways(pass, gru_cell, &embedded, words.width)?;
    let in_context = Tensor::cat(&[&left.x, &embedded.x, &right.reversed()?.x], 2)?;
    embedded.with(pass.dense(&in_context, 2 * words.width)?).max()?.tanh()
}

/// Wang 2018: a GRU that starts afresh for the few words up to each position.
pub fn disconnected(pass: &mut Pass, words: &Words) -> Result<Tensor> {
    const WINDOW: usize = 3;
    let embedded = words.embedded(pass)?;
    let (sentences, longest, size) = embedded.x.dims3()?;
    let windows = embedded.windows(WINDOW, WINDOW - 1)?.reshape(((), WINDOW, size))?;
    let ends =
        gru_cell(pass, &windows, words.width)?.narrow(1, WINDOW - 1, 1)?.reshape((sentences, longest, ()))?;
    embedded.with(pass.dense(&ends, 2 * words.width)?).max()?.relu()
}
