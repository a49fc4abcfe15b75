//! The language server.

mod actions;
mod backend;
mod capabilities;
mod deferred;
mod diagnostics;
mod hints;
mod hover;
mod markup;
mod open_document;
mod snapshot;
mod symbols;
mod transport;
mod workspace;

pub use transport::serve;
