//! A trainable BERT encoder for the CPU.
