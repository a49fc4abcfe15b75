//! The language server.

mod actions;
mod backend;
mod capabilities;
mod completion;
mod deferred;
mod diagnostics;
mod hints;
mod hover;
mod markup;
mod open_document;
mod requirements;
mod snapshot;
mod symbols;
mod transport;
mod workspace;

pub use transport::serve;
