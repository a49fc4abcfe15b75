//! The language server.

mod actions;
mod backend;
mod background;
mod capabilities;
mod commands;
mod completion;
mod deferred;
mod diagnostics;
mod editor_process;
mod fixes;
mod flat_text;
mod frames;
mod hints;
mod hover;
mod index;
mod locks;
mod markup;
mod message;
mod navigation;
mod open_document;
mod project_view;
mod ranking;
mod rename;
mod requirements;
mod reviews;
mod settings_buffer;
mod snapshot;
mod symbols;
mod transport;
mod watching;
mod workspace;

pub use editor_process::exit_after;
pub use transport::serve;
