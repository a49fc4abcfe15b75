//! The papers' pipelines, through the `reqlens-lab` program.

mod commands;
mod encoders;
mod lab;
mod parts;
mod published;
