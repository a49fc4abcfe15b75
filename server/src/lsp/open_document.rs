//! A document as the editor has it, and the work kept from one revision to the next.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use super::reviews::Published;
use super::snapshot::position;
use crate::analysis::Predictions;
use crate::document::{Document, Format, Options, Reader, Unreadable};
use crate::positions::{Lines, Unit};
use crate::project::Indexed;
use crate::review::Finding;
use crate::settings::Settings;

/// A clone is the document at that moment, and costs next to nothing.
#[derive(Clone)]
pub struct OpenDocument {
    pub uri: Uri,
    /// `None` for a buffer that is no file on disk.
    pub path: Option<PathBuf>,
    pub version: i32,
    pub lines: Lines,
    /// A fair lock, so that requests are answered in the order in which they came.
    pub memory: Arc<tokio::sync::Mutex<Memory>>,
    pub published: Arc<tokio::sync::Mutex<Published>>,
    pub last_indexed: Arc<Mutex<Option<Arc<Indexed>>>>,
    /// Clients may repeat a version, so the server counts changes itself.
    revision: u64,
    latest_revision: Arc<AtomicU64>,
}

pub struct Memory {
    pub reader: Box<dyn Reader>,
    pub format: Format,
    last: Option<Arc<Reading>>,
}

/// One revision, read under one set of settings.
pub struct Reading {
    pub source: String,
    pub document: Document,
    pub unreadable: Option<Unreadable>,
    pub options: Options,
    pub settings: Arc<Settings>,
    pub predictions: Arc<Predictions>,
    pub indexed: OnceLock<Arc<Indexed>>,
    /// Those that were last published, each with the start of its requirement.
    pub findings: Mutex<Option<Vec<(usize, Finding)>>>,
    revision: u64,
}

impl OpenDocument {
    /// `None` for a language that reqlens does not read.
    pub fn new(item: TextDocumentItem, unit: Unit) -> Option<Self> {
        let TextDocumentItem { uri, language_id, version, text } = item;
        let format = Format::of(uri.path().as_str().as_ref()).or(Format::of_language(&language_id))?;
        Some(Self {
            path: file_path(&uri),
            uri,
            version,
            lines: Lines::new(&text, unit),
            memory: Arc::new(Memory::new(format).into()),
            published: Arc::default(),
            last_indexed: Arc::default(),
            revision: 0,
            latest_revision: Arc::default(),
        })
    }

    pub fn change(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        apply_changes(&mut self.lines, changes);
        self.version = version;
        self.supersede();
    }

    /// Makes all earlier clones stale.
    pub fn supersede(&mut self) {
        self.revision += 1;
        self.latest_revision.store(self.revision, Ordering::Relaxed);
    }

    pub fn is_stale(&self) -> bool {
        self.latest_revision.load(Ordering::Relaxed) != self.revision
    }
}

impl Memory {
    pub fn new(format: Format) -> Self {
        Self { reader: format.reader(), format, last: None }
    }

    pub fn has_other_settings(&self, settings: &Arc<Settings>) -> bool {
        self.last.as_ref().is_some_and(|last| !Arc::ptr_eq(&last.settings, settings))
    }

    pub fn has_other_model(&self, settings: &Settings) -> bool {
        self.last.as_ref().is_some_and(|last| last.settings.classifier != settings.classifier)
    }

    pub fn read(&mut self, open: &OpenDocument, settings: Arc<Settings>) -> Arc<Reading> {
        let last = self.last.take().filter(|last| Arc::ptr_eq(&last.settings, &settings));
        let reading = match last {
            Some(last) if last.revision == open.revision => last,
            _ => {
                let predictions = last.map_or_else(
                    || Arc::new(Predictions::new(settings.classifier.clone())),
                    |last| Arc::clone(&last.predictions),
                );
                let (source, options) =
                    (String::from(&open.lines.rope), settings.options(open.path.as_deref()));
                let read = options.as_ref().map_or(Ok(Document::default()), |options| {
                    self.format
                        .admit(source.len() as u64)
                        .map_err(|cause| Unreadable { offset: 0, cause })?;
                    self.reader.read(&source, options)
                });
                let unreadable = read.as_ref().err().cloned();
                let (document, options) = (read.unwrap_or_default(), options.unwrap_or_default());
                if unreadable.is_none() {
                    predictions.trim_to(&document.requirements);
                }
                Arc::new(Reading {
                    source,
                    document,
                    unreadable,
                    options,
                    settings,
                    predictions,
                    indexed: OnceLock::new(),
                    findings: Mutex::default(),
                    revision: open.revision,
                })
            }
        };
        Arc::clone(self.last.insert(reading))
    }
}

pub fn apply_changes(lines: &mut Lines, changes: Vec<TextDocumentContentChangeEvent>) {
    for change in changes {
        match change.range {
            Some(range) => lines.replace(position(range.start), position(range.end), &change.text),
            None => lines.rope = change.text.into(),
        }
    }
}

/// The library would make a path of any URI.
pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    uri.scheme()
        .as_str()
        .eq_ignore_ascii_case("file")
        .then(|| uri.to_file_path())
        .flatten()
        .map(PathBuf::from)
}
