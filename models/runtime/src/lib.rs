//! The requirement classes and the embedded int8 model that predicts them.

mod classes;
mod encoder;
pub mod file;
pub mod kernels;
mod model;
mod prediction;
pub mod tokenizer;

pub use classes::{Category, Class, Family, Kind, Subtype};
pub use model::Model;
pub use prediction::{Calibration, Logits, Prediction, outputs, sigmoid, softmax};
