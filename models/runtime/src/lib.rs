//! The requirement classes and the embedded int8 model that predicts them.

mod classes;

pub use classes::{Category, Class, Family, Kind, Subtype};
