//! The details that a tag can name, as the model ranks them.

use reqlens_runtime::{Category, Class, Kind, Prediction};

use crate::settings::Settings;

/// Each category that a tag may name. One of the team's own that the model has not learned scores 0.
pub fn categories(prediction: &Prediction, settings: &Settings) -> Vec<(Category, f32)> {
    let mut ranked = prediction.ranked_categories();
    let unlearned = |own: &Category| prediction.category_scores().all(|(scored, _)| scored != *own);
    ranked.extend(settings.own_categories().filter(unlearned).map(|own| (own, 0.0)));
    ranked
}

/// The prediction, and then each subtype and each category by itself, the likeliest first.
pub fn classes(prediction: &Prediction, settings: &Settings) -> Vec<Class> {
    let of_category = |(category, score)| {
        (Class { categories: vec![category], ..Class::of_kind(Kind::NonFunctional) }, score)
    };
    let of_subtype =
        |(subtype, score)| (Class { subtype: Some(subtype), ..Class::of_kind(Kind::Functional) }, score);
    let subtypes = prediction.ranked_subtypes().into_iter().map(of_subtype);
    let scored = categories(prediction, settings).into_iter().map(of_category).chain(subtypes);
    let mut scored: Vec<(f32, Class)> =
        scored.map(|(class, score)| (score * prediction.probability_of(class.kind), class)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let predicted = prediction.class();
    let others = scored.into_iter().map(|(_, class)| class).filter(|class| *class != predicted);
    [predicted.clone()].into_iter().chain(others).collect()
}
