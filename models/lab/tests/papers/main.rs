//! The papers' pipelines, through the `reqlens-lab` program.
#![cfg(feature = "papers")]

mod commands;
mod encoders;
mod lab;
mod parts;
mod published;
