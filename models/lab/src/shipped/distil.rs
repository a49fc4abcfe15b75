//! What the student learns from the teacher: its opinions, its features and its token states.

use bincode::{Decode, Encode};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use reqlens_encoder::{Encoder, Gradients, Outputs};

use super::augment;
use super::quantise::quantise;
use super::target::{Target, as_logits};
use super::vocabulary::Vocabulary;

const FEATURE_WEIGHT: f32 = 3.0;
const TOKEN_WEIGHT: f32 = 3.0;
const REWORDED_SHARE: f64 = 0.3;

#[derive(Clone, Encode, Decode)]
pub struct Lesson {
    tokens: Vec<u32>,
    target: Target,
    features: States,
    token_states: States,
}

/// A text, its language, and its labels if it has any.
pub type Source<'a> = (&'a str, &'a str, Option<Target>);

/// A lesson for each source, for rewordings of some, and for `remixes` texts cut together from them.
pub fn lessons(
    teacher: &Encoder,
    vocabulary: &Vocabulary,
    sources: &[Source],
    remixes: usize,
    seed: u64,
) -> Vec<Lesson> {
    let mut random = StdRng::seed_from_u64(seed);
    let mut texts: Vec<String> = sources.iter().map(|source| source.0.to_owned()).collect();
    for _ in 0..remixes {
        let mut draw = || sources.choose(&mut random).expect("there are sources");
        let first = draw();
        let second = std::iter::repeat_with(draw).find(|second| second.1 == first.1).unwrap_or(first);
        texts.push(augment::remixed(first.0, second.0, &mut random));
    }
    let sentences = vocabulary.tokenise(&texts);
    let mut lessons = teacher.infer(&sentences, |outputs| Lesson {
        tokens: Vec::new(),
        target: Target::of_logits(&as_logits(outputs.logits)),
        features: States::of(outputs.features),
        token_states: States::of(outputs.tokens),
    });
    lessons.iter_mut().zip(sentences).for_each(|(lesson, tokens)| lesson.tokens = tokens);

    for (index, (text, _, labels)) in sources.iter().enumerate() {
        let lesson = &mut lessons[index];
        lesson.target = labels.map_or(lesson.target, |labels| labels.mean(&lesson.target));
        if random.random_bool(REWORDED_SHARE)
            && let Some(text) = augment::reworded(text, &mut random)
        {
            let (tokens, features) = (vocabulary.tokenise(&[text]).swap_remove(0), lesson.features.clone());
            let reworded =
                Lesson { tokens, target: lesson.target, features, token_states: States::default() };
            lessons.push(reworded);
        }
    }
    lessons
}

impl Lesson {
    pub fn loss(&self, outputs: Outputs, to: Gradients) -> f32 {
        self.target.loss(outputs.logits, to.logits)
            + self.features.loss(outputs.features, FEATURE_WEIGHT, to.features)
            + self.token_states.loss(outputs.tokens, TOKEN_WEIGHT, to.tokens)
    }
}

impl AsRef<[u32]> for Lesson {
    fn as_ref(&self) -> &[u32] {
        &self.tokens
    }
}

/// Kept in eight bits, since those of all tokens of all lessons are held in memory.
#[derive(Clone, Default, Encode, Decode)]
struct States {
    values: Vec<u8>,
    scale: f32,
    squared_length: f32,
}

impl States {
    fn of(states: &[f32]) -> Self {
        let (values, scale) = quantise(states.iter().copied(), i8::MAX);
        let values = values.into_iter().map(i8::cast_unsigned).collect();
        Self { values, scale, squared_length: states.iter().map(|state| state * state).sum() }
    }

    /// The squared distance, relative to these states' own length.
    fn loss(&self, states: &[f32], weight: f32, gradient: &mut [f32]) -> f32 {
        let weight = weight / self.squared_length;
        let mut loss = 0.0;
        for ((&wanted, state), gradient) in self.values.iter().zip(states).zip(gradient) {
            let error = state - f32::from(wanted.cast_signed()) * self.scale;
            *gradient = 2.0 * weight * error;
            loss += weight * error * error;
        }
        loss
    }
}
