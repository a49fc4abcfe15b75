//! Requirements in Markdown.
