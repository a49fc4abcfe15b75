//! A trainable BERT encoder. Sentences are packed without padding and the backward pass is
//! written out, so that nearly all the time goes to matrix products.

mod array;
mod dropout;
mod embeddings;
mod layer;
mod linear;
mod narrow;
mod network;
mod norm;
mod pass;
mod pretrained;
mod training;
mod word_training;

pub use array::{Array, GpuArray};
pub use embeddings::Embeddings;
pub use layer::Layer;
pub use linear::Linear;
pub use narrow::Narrowing;
pub use network::{Encoder, Network};
pub use norm::Norm;
pub use pass::Outputs;
pub use training::{Gradients, Schedule, Trainer};

#[cfg(test)]
mod tests;
