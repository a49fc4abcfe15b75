//! The language server.

mod actions;
mod backend;
mod capabilities;
mod commands;
mod completion;
mod deferred;
mod diagnostics;
mod editor_process;
mod fixes;
mod hints;
mod hover;
mod index;
mod markup;
mod navigation;
mod open_document;
mod requirements;
mod reviews;
mod snapshot;
mod symbols;
mod transport;
mod workspace;

pub use editor_process::exit_after;
pub use transport::serve;
