//! Feature rows that hold only their non-zero values.

use serde::{Deserialize, Serialize};

/// Columns and their values, in rising order of column.
pub type Features = [(u32, f32)];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matrix {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
    pub columns: usize,
}

impl Matrix {
    pub fn new<R: IntoIterator<Item = (u32, f32)>>(
        columns: usize,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        let (mut starts, mut entries) = (vec![0], Vec::new());
        for row in rows {
            entries.extend(row.into_iter().filter(|&(_, value)| value != 0.0));
            starts.push(entries.len());
        }
        Self { starts, entries, columns }
    }

    pub fn dense<R: IntoIterator<Item = f32>>(columns: usize, rows: impl IntoIterator<Item = R>) -> Self {
        Self::new(columns, rows.into_iter().map(|row| (0..).zip(row)))
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn row(&self, row: usize) -> &Features {
        &self.entries[self.starts[row]..self.starts[row + 1]]
    }

    pub fn rows(&self) -> impl Iterator<Item = &Features> {
        (0..self.len()).map(|row| self.row(row))
    }

    pub fn pick(&self, rows: &[usize]) -> Self {
        Self::new(self.columns, rows.iter().map(|&row| self.row(row).iter().copied()))
    }

    /// This matrix with the columns of `other` after its own.
    pub fn beside(&self, other: &Self) -> Self {
        let shift = |&(column, value): &(u32, f32)| (column + self.columns as u32, value);
        let pairs = self.rows().zip(other.rows());
        let rows = pairs.map(|(left, right)| left.iter().copied().chain(right.iter().map(shift)));
        Self::new(self.columns + other.columns, rows)
    }

    pub fn transposed(&self) -> Self {
        let mut columns = vec![Vec::new(); self.columns];
        for (row, features) in (0..).zip(self.rows()) {
            features.iter().for_each(|&(column, value)| columns[column as usize].push((row, value)));
        }
        Self::new(self.len(), columns)
    }
}

pub fn value_at(features: &Features, column: u32) -> f32 {
    features.binary_search_by_key(&column, |entry| entry.0).map_or(0.0, |at| features[at].1)
}

pub fn squared_length(features: &Features) -> f32 {
    features.iter().map(|(_, value)| value * value).sum()
}
