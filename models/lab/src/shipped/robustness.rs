//! Changes of wording that must not change the kind.

use super::augment::PRODUCT;
use crate::data::Row;

pub type Rewording = (&'static str, fn(&Row) -> String);

pub const REWORDINGS: [Rewording; 5] = [
    ("upper case", |row| row.text.to_uppercase()),
    ("lower case", |row| row.text.to_lowercase()),
    ("no full stop", |row| row.text.trim_end_matches(['.', '。']).to_owned()),
    ("`must` for `shall`", |row| row.text.replace("shall", "must")),
    ("another product name", |row| PRODUCT.replace_all(&row.text, "Quillhaven").into_owned()),
];
