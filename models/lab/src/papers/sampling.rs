//! Seeded draws of rows that keep the shares of the classes, or even them out.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::task::Example;

/// All positions, shuffled within each class and one class after the other.
pub fn stratified_order(classes: &[impl Ord], seed: u64) -> Vec<usize> {
    let mut order = Vec::from_iter(0..classes.len());
    order.shuffle(&mut StdRng::seed_from_u64(seed));
    order.sort_by_key(|&row| &classes[row]);
    order
}

/// Splits positions into those kept and a `share` of each class that is held out.
pub fn hold_out(classes: &[impl Ord], share: f64, seed: u64) -> (Vec<usize>, Vec<usize>) {
    let (mut kept, mut held) = (Vec::new(), Vec::new());
    for (seen, row) in (1..).zip(stratified_order(classes, seed)) {
        let due = (f64::from(seen) * share + 1e-9) as usize;
        if held.len() < due { &mut held } else { &mut kept }.push(row);
    }
    kept.sort_unstable();
    held.sort_unstable();
    (kept, held)
}

pub fn pick<T: Copy>(all: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&position| all[position]).collect()
}

/// Repeats rows at random until every set of labels is as common as the commonest.
pub fn oversampled<'a>(rows: &[Example<'a>], seed: u64) -> Vec<Example<'a>> {
    let mut classes = BTreeMap::<_, Vec<Example>>::new();
    rows.iter().for_each(|row| classes.entry(row.labels).or_default().push(*row));
    let largest = classes.values().map(Vec::len).max().unwrap_or(0);
    let (mut all, mut random) = (rows.to_vec(), StdRng::seed_from_u64(seed));
    for class in classes.values() {
        all.extend((class.len()..largest).filter_map(|_| class.choose(&mut random)));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn oversampling_evens_the_classes() {
        let rows = [&[0], &[0], &[0], &[1]].map(|labels| Example { text: "", lang: "", labels });
        let all = oversampled(&rows, 0);
        assert_eq!((all.len(), all.iter().filter(|row| row.labels == [1]).count()), (6, 3));
    }
}
