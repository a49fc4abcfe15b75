//! Finds, classifies and reviews the requirements in Markdown and ReqIF documents.

pub mod document;
pub mod language;
