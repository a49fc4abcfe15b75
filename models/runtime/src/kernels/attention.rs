//! Attention over one sentence. Its matrices are so small that packing them for a general product costs
//! more than the product.

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

/// The widths given to [`multiply`] are multiples of this: two vectors of the widest instruction set.
pub const TILE: usize = 32;

#[derive(Clone, Copy)]
pub struct Strided<'a> {
    pub data: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    pub row_stride: usize,
    pub column_stride: usize,
}

impl<'a> Strided<'a> {
    pub fn new(data: &'a [f32], rows: usize, columns: usize, row_stride: usize) -> Self {
        Self { data, rows, columns, row_stride, column_stride: 1 }
    }

    pub fn transposed(self) -> Self {
        let Self { data, rows, columns, row_stride, column_stride } = self;
        Self { data, rows: columns, columns: rows, row_stride: column_stride, column_stride: row_stride }
    }
}

/// One attention head's view of one sentence.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    pub queries: Strided<'a>,
    pub keys: Strided<'a>,
    pub values: Strided<'a>,
}

impl<'a> Head<'a> {
    /// Every head of every sentence in a packed batch, with the offsets of its first query and its first key.
    ///
    /// A row of `queries` is `inner` wide; a row of `keys_values` holds as many keys and then as many values.
    /// A `pooled` sentence has one query, rather than one for each token.
    pub fn all(
        queries: &'a [f32],
        keys_values: &'a [f32],
        lengths: &[usize],
        pooled: bool,
        size: usize,
        inner: usize,
    ) -> impl Iterator<Item = (Self, usize, usize)> {
        let (mut query_rows, mut key_rows) = (0, 0);
        lengths.iter().flat_map(move |&length| {
            let count = if pooled { 1 } else { length };
            let (first_query, first_key) = (query_rows * inner, key_rows * 2 * inner);
            query_rows += count;
            key_rows += length;
            (0..inner).step_by(size).map(move |column| {
                let (query_at, key_at) = (first_query + column, first_key + column);
                let head = Self {
                    queries: Strided::new(&queries[query_at..], count, size, inner),
                    keys: Strided::new(&keys_values[key_at..], length, size, 2 * inner),
                    values: Strided::new(&keys_values[key_at + inner..], length, size, 2 * inner),
                };
                (head, query_at, key_at)
            })
        })
    }
}

/// Writes a head's output, and leaves in `weights` a row for each key and a padded column for each query.
/// That way round, the softmax runs down the columns and needs no sums across a vector.
pub fn attend(
    head: Head,
    out: &mut [f32],
    out_stride: usize,
    weights: &mut Vec<f32>,
    scratch: &mut Vec<f32>,
) {
    let Head { queries, keys, values } = head;
    let across = transpose(queries, scratch);
    let width = across.columns;
    weights.resize(keys.rows * width, 0.0);
    multiply(keys, across, weights, width);
    SoftmaxDown { scores: weights, width, scale: (keys.columns as f32).sqrt().recip() }.dispatch();
    multiply(Strided::new(weights, keys.rows, queries.rows, width).transposed(), values, out, out_stride);
}

/// Copies a matrix to `scratch` turned over, its new rows padded with zeros to a multiple of [`TILE`].
pub fn transpose<'a>(matrix: Strided, scratch: &'a mut Vec<f32>) -> Strided<'a> {
    let width = matrix.rows.next_multiple_of(TILE);
    scratch.clear();
    scratch.resize(matrix.columns * width, 0.0);
    for row in 0..matrix.rows {
        let values = &matrix.data[row * matrix.row_stride..][..matrix.columns];
        for (turned, value) in scratch.chunks_exact_mut(width).zip(values) {
            turned[row] = *value;
        }
    }
    Strided::new(scratch, matrix.columns, width, width)
}

/// `out = left × right`, where the rows of `right` are contiguous and a multiple of [`TILE`] wide.
pub fn multiply(left: Strided, right: Strided, out: &mut [f32], out_stride: usize) {
    assert!(left.columns == right.rows && right.column_stride == 1 && right.columns.is_multiple_of(TILE));
    Multiply { left, right, out, out_stride }.dispatch();
}

struct Multiply<'a> {
    left: Strided<'a>,
    right: Strided<'a>,
    out: &'a mut [f32],
    out_stride: usize,
}

impl SimdOp for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        const ROWS: usize = 4;
        let Self { left, right, out, out_stride } = self;
        let ops = isa.f32();
        for first in (0..left.rows).step_by(ROWS) {
            // A short last block repeats its last row.
            let rows: [usize; ROWS] = std::array::from_fn(|row| (first + row).min(left.rows - 1));
            for column in (0..right.columns).step_by(2 * ops.len()) {
                let mut sums = [[ops.zero(); 2]; ROWS];
                for depth in 0..left.columns {
                    let across = &right.data[depth * right.row_stride + column..][..2 * ops.len()];
                    let (low, high) = (ops.load(across), ops.load(&across[ops.len()..]));
                    for (sum, row) in sums.iter_mut().zip(rows) {
                        let factor = ops.splat(left.data[row * left.row_stride + depth * left.column_stride]);
                        *sum = [ops.mul_add(factor, low, sum[0]), ops.mul_add(factor, high, sum[1])];
                    }
                }
                for (sum, row) in sums.into_iter().zip(rows) {
                    let target = &mut out[row * out_stride + column..];
                    ops.store(sum[0], target);
                    ops.store(sum[1], &mut target[ops.len()..]);
                }
            }
        }
    }
}

struct SoftmaxDown<'a> {
    scores: &'a mut [f32],
    width: usize,
    scale: f32,
}

impl SimdOp for SoftmaxDown<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        // Below this the weights would be denormal numbers, which are slow.
        const LEAST_EXPONENT: f32 = -40.0;
        let Self { scores, width, scale } = self;
        let ops = isa.f32();
        for column in (0..width).step_by(ops.len()) {
            let mut highest = ops.splat(f32::MIN);
            for row in scores.chunks_exact(width) {
                highest = ops.max(highest, ops.load(&row[column..]));
            }
            let mut total = ops.zero();
            for row in scores.chunks_exact_mut(width) {
                let exponent = ops.mul(ops.sub(ops.load(&row[column..]), highest), ops.splat(scale));
                let weight = Exp::apply(isa, ops.max(exponent, ops.splat(LEAST_EXPONENT)));
                total = ops.add(total, weight);
                ops.store(weight, &mut row[column..]);
            }
            let share = ops.div(ops.one(), total);
            for row in scores.chunks_exact_mut(width) {
                ops.store(ops.mul(ops.load(&row[column..]), share), &mut row[column..]);
            }
        }
    }
}
