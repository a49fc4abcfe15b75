//! A document as the editor has it, and the work kept from one revision to the next.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use ropey::Rope;
use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use super::background::in_background;
use super::flat_text::FlatText;
use super::reviews::Published;
use super::snapshot::position;
use crate::analysis::Predictions;
use crate::document::{Format, Options, PagedDocument, Reader, Unreadable};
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
    /// The text of the last reading.
    pub source: FlatText,
    last: Option<Arc<Reading>>,
}

/// One revision, read under one set of settings.
pub struct Reading {
    pub document: PagedDocument,
    pub unreadable: Option<Unreadable>,
    pub options: Options,
    pub settings: Arc<Settings>,
    pub predictions: Arc<Predictions>,
    pub indexed: OnceLock<Arc<Indexed>>,
    /// Those that were last published, each with the start of its requirement.
    pub findings: Mutex<Option<Vec<(usize, Finding)>>>,
    revision: u64,
    rope: Rope,
    source: OnceLock<String>,
}

impl Reading {
    /// The first call copies the whole text. An `Editable` has it at hand.
    pub fn source(&self) -> &str {
        self.source.get_or_init(|| String::from(&self.rope))
    }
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
        Self { reader: format.reader(), format, source: FlatText::default(), last: None }
    }

    pub fn has_other_settings(&self, settings: &Arc<Settings>) -> bool {
        self.last.as_ref().is_some_and(|last| !Arc::ptr_eq(&last.settings, settings))
    }

    pub fn has_other_model(&self, settings: &Settings) -> bool {
        self.last.as_ref().is_some_and(|last| last.settings.classifier != settings.classifier)
    }

    pub fn read(&mut self, open: &OpenDocument, settings: Arc<Settings>) -> Arc<Reading> {
        let last = self.last.as_ref().filter(|last| Arc::ptr_eq(&last.settings, &settings));
        let predictions = match last {
            Some(last) if last.revision == open.revision => return Arc::clone(last),
            Some(last) => Arc::clone(&last.predictions),
            None => Arc::new(Predictions::new(settings.classifier.clone())),
        };
        let options = settings.options(open.path.as_deref());
        let (document, unreadable) = match self.read_text(open, options.as_ref()) {
            Ok(document) => {
                predictions.trim_to(&document);
                (document, None)
            }
            Err(unreadable) => (PagedDocument::default(), Some(unreadable)),
        };
        let reading = Arc::new(Reading {
            document,
            unreadable,
            options: options.unwrap_or_default(),
            settings,
            predictions,
            indexed: OnceLock::new(),
            findings: Mutex::default(),
            revision: open.revision,
            rope: open.lines.rope.clone(),
            source: OnceLock::new(),
        });
        // Freeing what a review has built takes time for each requirement.
        let last = self.last.replace(Arc::clone(&reading));
        in_background(move || drop(last));
        reading
    }

    /// Without options, the settings exclude the file.
    fn read_text(
        &mut self,
        open: &OpenDocument,
        options: Option<&Options>,
    ) -> Result<PagedDocument, Unreadable> {
        // A reader that misses a change is of no further use.
        let mut reader = std::mem::replace(&mut self.reader, self.format.reader());
        let change = self.source.follow(&open.lines.rope);
        let Some(options) = options else { return Ok(PagedDocument::default()) };
        self.format.admit(self.source.text.len() as u64).map_err(|cause| Unreadable { offset: 0, cause })?;
        let document = reader.reread(&self.source.text, &change, options);
        self.reader = reader;
        document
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
