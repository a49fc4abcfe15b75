//! What the student learns: the teacher's opinions, and its parent's features and token states.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use reqlens_encoder::{Array, Embeddings, Encoder, Gradients, Outputs};
use reqlens_runtime::kernels::pair_up;
use reqlens_runtime::tokenizer::UNKNOWN;

use super::augment;
use super::examples::Source;
use super::quantise::quantise;
use super::target::Target;
use super::vocabulary::Vocabulary;

const REWORDED_SHARE: f64 = 0.3;
const NEIGHBOURS: usize = 20;

#[derive(Clone)]
pub struct Lesson {
    tokens: Vec<u32>,
    target: Target,
    features: States,
    token_states: States,
}

/// What the teacher is asked: the sources, then texts cut together from them, then some with words swapped.
pub fn questions(
    sources: &[Source],
    vocabulary: &Vocabulary,
    embeddings: &Embeddings,
    (remixes, swaps): (usize, usize),
    seed: u64,
) -> Vec<Vec<u32>> {
    let mut random = StdRng::seed_from_u64(seed);
    let mut texts: Vec<String> = sources.iter().map(|source| source.text.clone()).collect();
    for _ in 0..remixes {
        let mut draw = || sources.choose(&mut random).expect("there are sources");
        let first = draw();
        let second = std::iter::repeat_with(draw).find(|second| second.lang == first.lang).unwrap_or(first);
        texts.push(augment::remixed(&first.text, &second.text, &mut random));
    }
    let mut questions = vocabulary.tokenise(&texts);

    let mut used = questions[..sources.len()].concat();
    used.sort_unstable();
    used.dedup();
    used.retain(|&token| token > UNKNOWN);
    let neighbours = used.iter().copied().zip(embeddings.neighbours(&used, NEIGHBOURS)).collect();
    for _ in 0..swaps {
        let original = &questions[random.random_range(0..sources.len())];
        questions.push(augment::swapped(original, &neighbours, &mut random));
    }
    questions
}

/// The lessons for the questions. A `paired` student's token states are the means of pairs.
pub fn lessons<A: Array>(
    questions: Vec<Vec<u32>>,
    opinions: Vec<Target>,
    parent: &Encoder<A>,
    paired: bool,
) -> Vec<Lesson> {
    let states = parent.infer(&questions, |outputs| {
        let mut tokens = outputs.tokens.to_vec();
        if paired {
            tokens = tokens.mean_rows(&pair_up(&mut [tokens.len() / outputs.features.len()]));
        }
        (States::of(outputs.features), States::of(&tokens))
    });
    let lesson =
        |((tokens, target), (features, token_states))| Lesson { tokens, target, features, token_states };
    questions.into_iter().zip(opinions).zip(states).map(lesson).collect()
}

/// Weighs each source's own labels as much as the teacher's opinion, and gives it a second lesson, often reworded.
pub fn stress_sources(lessons: &mut Vec<Lesson>, sources: &[Source], vocabulary: &Vocabulary, seed: u64) {
    let mut random = StdRng::seed_from_u64(seed);
    for (index, source) in sources.iter().enumerate() {
        let lesson = &mut lessons[index];
        lesson.target = source.labels.map_or(lesson.target, |labels| labels.mean(&lesson.target));
        let mut again = lesson.clone();
        if random.random_bool(REWORDED_SHARE)
            && let Some(text) = augment::reworded(&source.text, &mut random)
        {
            again.tokens = vocabulary.tokenise(&[text]).swap_remove(0);
            again.token_states = States::default();
        }
        lessons.push(again);
    }
}

impl Lesson {
    pub fn loss(&self, imitation: f32, outputs: Outputs, to: Gradients) -> f32 {
        self.target.loss(outputs.logits, to.logits)
            + self.features.loss(outputs.features, imitation, to.features)
            + self.token_states.loss(outputs.tokens, imitation, to.tokens)
    }
}

impl AsRef<[u32]> for Lesson {
    fn as_ref(&self) -> &[u32] {
        &self.tokens
    }
}

/// Kept in eight bits, since those of all tokens of all lessons are held in memory.
#[derive(Clone, Default)]
struct States {
    values: Vec<i8>,
    scale: f32,
    squared_length: f32,
}

impl States {
    fn of(states: &[f32]) -> Self {
        let (values, scale) = quantise(states.iter().copied(), i8::MAX);
        Self { values, scale, squared_length: states.iter().map(|state| state * state).sum() }
    }

    /// The squared distance, relative to these states' own length.
    fn loss(&self, states: &[f32], weight: f32, gradient: &mut [f32]) -> f32 {
        let weight = weight / self.squared_length;
        let mut loss = 0.0;
        for ((&wanted, state), gradient) in self.values.iter().zip(states).zip(gradient) {
            let error = state - f32::from(wanted) * self.scale;
            *gradient = 2.0 * weight * error;
            loss += weight * error * error;
        }
        loss
    }
}
