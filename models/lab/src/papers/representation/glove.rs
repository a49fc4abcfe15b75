//! GloVe (Pennington et al. 2014): vectors whose products fit the logarithms of co-occurrence counts.

use std::collections::BTreeMap;

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

const WINDOW: usize = 8;
const RATE: f32 = 0.1;
/// Counts weigh fully from here on. The authors' 100 is for corpora of billions of words.
const FULL_COUNT: f32 = 10.0;

/// A vector with its bias last, and AdaGrad's sums of squared gradients.
struct Word {
    values: Vec<f32>,
    squares: Vec<f32>,
}

impl Word {
    fn step(&mut self, at: usize, gradient: f32) {
        self.values[at] -= RATE * gradient / self.squares[at].sqrt();
        self.squares[at] += gradient * gradient;
    }
}

pub fn train(sentences: &[Vec<u32>], words: usize, size: usize, epochs: usize, seed: u64) -> Vec<Vec<f32>> {
    let mut counts = BTreeMap::<(u32, u32), f32>::new();
    for sentence in sentences {
        for (at, &word) in sentence.iter().enumerate() {
            for (distance, &other) in (1..=WINDOW).zip(&sentence[at + 1..]) {
                for pair in [(word, other), (other, word)] {
                    *counts.entry(pair).or_default() += 1.0 / distance as f32;
                }
            }
        }
    }
    let (mut counts, mut random) = (Vec::from_iter(counts), StdRng::seed_from_u64(seed));
    let mut new_word = |_| Word {
        values: (0..=size).map(|_| random.random_range(-0.5..0.5) / size as f32).collect(),
        squares: vec![1.0; size + 1],
    };
    let [mut centres, mut contexts] = [(); 2].map(|()| Vec::from_iter((0..words).map(&mut new_word)));
    for _ in 0..epochs {
        counts.shuffle(&mut random);
        for &((centre, context), count) in &counts {
            let (centre, context) = (&mut centres[centre as usize], &mut contexts[context as usize]);
            let product: f32 = centre.values[..size].iter().zip(&context.values).map(|(a, b)| a * b).sum();
            let miss = product + centre.values[size] + context.values[size] - count.ln();
            let error = miss * (count / FULL_COUNT).min(1.0).powf(0.75);
            for at in 0..size {
                let old = centre.values[at];
                centre.step(at, error * context.values[at]);
                context.step(at, error * old);
            }
            centre.step(size, error);
            context.step(size, error);
        }
    }
    let sum = |(a, b): (&Word, &Word)| (0..size).map(|at| a.values[at] + b.values[at]).collect();
    centres.iter().zip(&contexts).map(sum).collect()
}
