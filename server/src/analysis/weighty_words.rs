//! Explains a prediction by taking out one word at a time.

use reqlens_runtime::Prediction;
use unicode_segmentation::UnicodeSegmentation;

use super::Classifier;
use crate::document::Span;

const WORDS_SHOWN: usize = 4;
/// A longer text is explained by its opening.
const WORDS_TRIED: usize = 80;
/// A word must weigh at least this share of the heaviest.
const LEAST_SHARE: f32 = 0.3;

/// The words without which the model would be least sure of its class, the heaviest first.
pub fn weighty_words<'a>(classifier: &Classifier, text: &'a str) -> Vec<&'a str> {
    let mut words = words(text);
    let text = words.get(WORDS_TRIED).map_or(text, |first_untried| &text[..first_untried.start]);
    words.truncate(WORDS_TRIED);
    let mut texts = vec![text.to_owned()];
    texts.extend(words.iter().map(|word| [&text[..word.start], &text[word.end..]].concat()));
    let predictions = classifier.predict(&texts);

    let class = predictions[0].class();
    let log_odds = |probability: f32| (probability.max(1e-6) / (1.0 - probability).max(1e-6)).ln();
    let support = |prediction: &Prediction| {
        let category =
            prediction.category_scores().find(|(category, _)| Some(category) == class.categories.first());
        let detail = category
            .map(|(_, score)| score)
            .or(class.subtype.map(|subtype| prediction.subtypes[subtype as usize]));
        log_odds(prediction.probability_of(class.kind)) + detail.map_or(0.0, log_odds)
    };
    let weights = predictions[1..].iter().map(|without| support(&predictions[0]) - support(without));
    let mut weighed: Vec<(f32, &str)> = weights.zip(words.into_iter().map(|word| &text[word])).collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = weighed.first().map_or(0.0, |heaviest| (heaviest.0 * LEAST_SHARE).max(0.0));
    weighed
        .into_iter()
        .take(WORDS_SHOWN)
        .filter(|(weight, _)| *weight > least)
        .map(|(_, word)| word)
        .collect()
}

/// Chinese has no spaces, and most of its words are two characters, so it is taken in pairs.
fn words(text: &str) -> Vec<Span> {
    let is_lone_ideograph = |word: &str| word.chars().count() == 1 && word >= "\u{3400}";
    let mut words: Vec<Span> = Vec::new();
    for (start, word) in text.unicode_word_indices() {
        match words.last_mut() {
            Some(last)
                if last.end == start && is_lone_ideograph(word) && is_lone_ideograph(&text[last.clone()]) =>
            {
                last.end += word.len()
            }
            _ => words.push(start..start + word.len()),
        }
    }
    words
}
