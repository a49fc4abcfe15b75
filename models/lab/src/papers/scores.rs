//! Arithmetic on a score or a count for each class.

/// The position of the greatest value; the first, among equals.
pub fn best(values: &[f32]) -> usize {
    (0..values.len()).rev().max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}

/// The `count` best labels, in rising order.
pub fn top(scores: &[f32], count: usize) -> Vec<usize> {
    let mut labels = Vec::from_iter(0..scores.len());
    labels.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    labels.truncate(count);
    labels.sort_unstable();
    labels
}

/// Scales values to add up to 1.
pub fn normalise(values: &mut [f32]) {
    let sum = values.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value /= sum);
}

/// In bits, of the shares that these amounts have in their sum.
pub fn entropy(amounts: impl Iterator<Item = f64>) -> f64 {
    let positive = amounts.filter(|&amount| amount > 1e-9);
    let (sum, logs) =
        positive.fold((0.0, 0.0), |(sum, logs), amount| (sum + amount, logs + amount * amount.log2()));
    if sum > 0.0 { sum.log2() - logs / sum } else { 0.0 }
}
