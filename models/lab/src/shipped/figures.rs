//! The measures of a model that predicts from the sentence alone.

use reqlens_runtime::{Category, Family, Kind, Prediction, Subtype};

use super::calibrate;
use super::robustness::REWORDINGS;
use super::sets::{Sets, is_functional, texts};
use super::target::LANGUAGES;
use crate::data::Row;
use crate::metrics::{Interval, Tally, bootstrap};

pub type Predict<'a> = &'a dyn Fn(&[&str]) -> Vec<Prediction>;
type Case<'a> = (&'a Row, Prediction);

const SURE: f32 = 0.9;

/// How the authors' words for a quality begin. Words that name two families, or none, are absent.
const QUALITY_STEMS: [(&str, &[&str]); 8] = [
    ("security", &["secur", "sécur", "segur", "sicher", "安全", "audit", "protección"]),
    ("reliability", &["reliab", "confiab", "zuverl", "可靠", "dispon", "hata", "stabil"]),
    ("performance", &["perform", "rendim", "desemp", "性能", "scalab", "escalab", "resource"]),
    (
        "usability",
        &[
            "usab",
            "benutzer",
            "kullanıl",
            "易用",
            "accessib",
            "acessib",
            "intuit",
            "interfaz",
            "theme",
            "multi-lang",
        ],
    ),
    ("maintainability", &["maint", "manten", "manuten", "可维护", "testab"]),
    ("portability", &["portab", "compatib", "kompatib", "transfer"]),
    ("legal", &["legal", "conformi"]),
    ("safety", &["safety"]),
];

/// PROMISE's classes, and the categories that each covers.
const PROMISE_CLASSES: [(&str, &[&str]); 11] = [
    ("A", &["availability"]),
    ("FT", &["fault-tolerance", "reliability", "recoverability"]),
    ("L", &["legal"]),
    ("LF", &["look-and-feel"]),
    ("MN", &["maintainability"]),
    ("O", &["operational"]),
    ("PE", &["performance"]),
    ("PO", &["portability"]),
    ("SC", &["scalability"]),
    ("SE", &["security", "access-control", "audit", "privacy"]),
    ("US", &["usability"]),
];

pub struct Figure {
    pub name: String,
    pub rows: usize,
    pub interval: Interval,
}

pub fn development(sets: &Sets, predict: Predict) -> Vec<Figure> {
    let (authors, turkish, left_out) =
        (cases(&sets.authors, predict), cases(&sets.turkish, predict), cases(&sets.left_out, predict));
    let macro_f1 = |cases: &[&Case]| kinds(cases).macro_f1();
    let is_requirement = |case: &Case| case.0.field("kind") != Some("none");
    vec![
        figure("specifications, English: macro-F1, FR/NFR", &authors, |case| case.0.lang == "en", macro_f1),
        figure("specifications, Turkish: macro-F1, FR/NFR", &authors, |case| case.0.lang == "tr", macro_f1),
        figure(
            "specifications, the other five: macro-F1, FR/NFR",
            &authors,
            |case| !["en", "tr"].contains(&&*case.0.lang),
            macro_f1,
        ),
        figure("`turkish`: macro-F1, FR/NFR", &turkish, |_| true, macro_f1),
        figure(
            "specifications: main category in the author's family",
            &authors,
            |case| !authors_families(case.0).is_empty(),
            |cases| {
                share(cases, |(row, prediction)| {
                    let main = prediction.class().categories.first().and_then(Category::family);
                    main.is_some_and(|family| authors_families(row).contains(&family))
                })
            },
        ),
        figure(
            "specifications: expected calibration error",
            &authors,
            |_| true,
            |cases| calibrate::error(cases.iter().map(|case| (case.1.confidence, is_right(case)))),
        ),
        figure(
            "specifications: share with confidence of 0.9 or more",
            &authors,
            |_| true,
            |cases| share(cases, |case| case.1.confidence >= SURE),
        ),
        figure(
            "specifications: accuracy of those",
            &authors,
            |case| case.1.confidence >= SURE,
            |cases| share(cases, is_right),
        ),
        figure("documents left out: macro-F1, FR/NFR", &left_out, is_requirement, macro_f1),
        figure(
            "documents left out: accuracy, subtype",
            &left_out,
            |case| is_functional(case.0),
            |cases| subtypes(cases).accuracy(),
        ),
        figure("documents left out: micro-F1, categories", &left_out, is_requirement, |cases| {
            categories(cases).micro_f1()
        }),
    ]
}

pub fn test(sets: &Sets, predict: Predict) -> Vec<Figure> {
    let promise = cases(&sets.promise, predict);
    vec![
        figure("`promise`: weighted F1, FR/NFR", &promise, |_| true, |cases| kinds(cases).weighted_f1()),
        figure(
            "`promise`: weighted F1, 12 classes",
            &promise,
            |_| true,
            |cases| {
                Tally::of_classes(
                    cases.iter().map(|(row, prediction)| (row.labels[0].as_str(), promise_class(prediction))),
                )
                .weighted_f1()
            },
        ),
    ]
}

pub fn by_language(sets: &Sets, predict: Predict) -> Vec<Figure> {
    let authors = cases(&sets.authors, predict);
    let of_language = |lang| {
        figure(
            &format!("language `{lang}`"),
            &authors,
            |case| case.0.lang == lang,
            |cases| kinds(cases).macro_f1(),
        )
    };
    LANGUAGES.map(of_language).into()
}

/// F1 on the documents left out. `rows` counts those that have the class.
pub fn by_class(sets: &Sets, predict: Predict) -> Vec<Figure> {
    let left_out = cases(&sets.left_out, predict);
    let of_class = |name: &str, keep: fn(&Case) -> bool, tally: fn(&[&Case]) -> Tally<String>| Figure {
        rows: sets.left_out.iter().filter(|row| row.labels.iter().any(|label| label == name)).count(),
        ..figure(&format!("`{name}`"), &left_out, keep, |cases| {
            tally(cases).classes.get(name).map_or(0.0, |counts| counts.f1())
        })
    };
    let of_categories = Category::built_in()
        .map(|category| of_class(category.name(), |case| case.0.field("kind") != Some("none"), categories));
    of_categories
        .chain(Subtype::ALL.map(|subtype| of_class(subtype.name(), |case| is_functional(case.0), subtypes)))
        .filter(|figure| figure.rows > 0)
        .collect()
}

/// Of the specifications' rows that a rewording alters, the share whose kind changes.
pub fn robustness(sets: &Sets, predict: Predict) -> Vec<Figure> {
    let before = cases(&sets.authors, predict);
    let of_rewording = |(name, reword): (&str, fn(&Row) -> String)| {
        let reworded: Vec<String> = sets.authors.iter().map(reword).collect();
        let after = predict(&reworded.iter().map(String::as_str).collect::<Vec<_>>());
        let altered =
            before.iter().zip(&reworded).zip(after).filter(|((case, text), _)| case.0.text != **text);
        let flips: Vec<bool> = altered.map(|((case, _), after)| case.1.kind != after.kind).collect();
        figure(&format!("kind changed by {name}"), &flips, |_| true, |flips| share(flips, |flip| *flip))
    };
    REWORDINGS.map(of_rewording).into()
}

pub fn kind_of(row: &Row) -> Kind {
    if is_functional(row) { Kind::Functional } else { Kind::NonFunctional }
}

fn cases<'a>(rows: &'a [Row], predict: Predict) -> Vec<Case<'a>> {
    rows.iter().zip(predict(&texts(rows))).collect()
}

fn figure<T>(name: &str, cases: &[T], keep: impl Fn(&T) -> bool, measure: impl Fn(&[&T]) -> f64) -> Figure {
    let kept: Vec<&T> = cases.iter().filter(|case| keep(case)).collect();
    let interval =
        bootstrap(kept.len(), |drawn| measure(&drawn.iter().map(|&at| kept[at]).collect::<Vec<_>>()));
    Figure { name: name.to_owned(), rows: kept.len(), interval }
}

fn share<T>(cases: &[&T], holds: impl Fn(&T) -> bool) -> f64 {
    cases.iter().filter(|case| holds(case)).count() as f64 / cases.len() as f64
}

fn is_right(case: &Case) -> bool {
    case.1.kind == kind_of(case.0)
}

fn kinds(cases: &[&Case]) -> Tally<Kind> {
    Tally::of_classes(cases.iter().map(|(row, prediction)| (kind_of(row), prediction.kind)))
}

fn subtypes(cases: &[&Case]) -> Tally<String> {
    let pair = |(row, prediction): &&Case| {
        (
            row.field("subtype").unwrap_or_default().to_owned(),
            prediction.ranked_subtypes()[0].0.name().to_owned(),
        )
    };
    Tally::of_classes(cases.iter().map(pair))
}

fn categories(cases: &[&Case]) -> Tally<String> {
    Tally::of_sets(cases.iter().map(|(row, prediction)| -> (Vec<String>, Vec<String>) {
        let predicted =
            prediction.class().categories.iter().map(|category| category.name().to_owned()).collect();
        (row.list("categories").map(str::to_owned).collect(), predicted)
    }))
}

fn authors_families(row: &Row) -> Vec<Family> {
    let heading = row.field("author_category").unwrap_or_default().to_lowercase();
    let named =
        |stems: &[&str]| heading.split(' ').any(|word| stems.iter().any(|stem| word.starts_with(stem)));
    QUALITY_STEMS.iter().filter(|(_, stems)| named(stems)).map(|(family, _)| Family(family)).collect()
}

fn promise_class(prediction: &Prediction) -> &'static str {
    let covering = |(category, _): (Category, f32)| {
        PROMISE_CLASSES.iter().find(|(_, covered)| covered.contains(&category.name()))
    };
    let best = prediction.ranked_categories().into_iter().find_map(covering);
    best.filter(|_| prediction.kind == Kind::NonFunctional).map_or("F", |(class, _)| class)
}
