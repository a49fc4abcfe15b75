//! Finds, classifies and reviews the requirements in Markdown and ReqIF documents.

pub mod analysis;
pub mod cli;
pub mod document;
pub mod files;
pub mod language;
pub mod lsp;
mod plural;
pub mod positions;
pub mod project;
pub mod report;
pub mod review;
pub mod settings;
