//! What every command does first: find the files, read them, and classify what they hold.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::progress::Progress;
use super::{Outcome, say};
use crate::analysis::{Classified, Predictions};
use crate::document::{Document, Edit, Options, Reader, Requirement, Retag, Unreadable};
use crate::files::{self, Found, Part, SourceFile};
use crate::positions::{FixedLines, Positions, Unit};
use crate::project::Origin;
use crate::settings::{Settings, SettingsStore};

#[derive(clap::Args)]
pub struct Paths {
    /// Files, or folders to walk as git would
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
}

pub struct Job {
    /// Those that hold requirements, or were named.
    pub files: Vec<ReadFile>,
    /// Every file that was looked at, with requirements or without.
    pub found: Vec<PathBuf>,
    pub outcome: Outcome,
    /// The named files that the settings exclude.
    excluded: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Reading,
    Editing,
}

enum Reading {
    Kept(Box<ReadFile>),
    Excluded(String),
    PassedOver,
}

pub struct ReadFile {
    /// The path as the user would type it.
    pub name: String,
    pub named: bool,
    pub source: SourceFile,
    pub settings: Arc<Settings>,
    pub options: Options,
    /// One for each part of the source.
    documents: Vec<ReadDocument>,
}

struct ReadDocument {
    /// Kept only for editing, as it takes more memory than the requirements do.
    reader: Option<Box<dyn Reader>>,
    document: Document,
    lines: OnceLock<FixedLines>,
}

/// One document with its classes.
pub struct Analysed<'a> {
    pub file: &'a ReadFile,
    pub part: &'a Part,
    read: &'a ReadDocument,
    pub items: Vec<Classified<'a>>,
}

impl Job {
    /// Names each file that cannot be read, and goes on with the rest.
    pub fn read(paths: &[PathBuf], purpose: Purpose) -> Self {
        let store = SettingsStore::default();
        let listed = files::find(paths);
        let found = listed.iter().flatten().map(|found| found.path.clone()).collect();
        let results: Vec<_> =
            listed.into_par_iter().map(|found| Reading::of(found?, &store, purpose)).collect();
        let mut job = Self { files: Vec::new(), found, outcome: Outcome::Clean, excluded: Vec::new() };
        let mut errors = FxHashSet::default();
        for result in results {
            match result.map_err(|error| format!("error: {error:#}")) {
                Ok(Reading::Kept(file)) => job.files.push(*file),
                Ok(Reading::Excluded(name)) => job.excluded.push(name),
                Ok(Reading::PassedOver) => {}
                // Faulty settings fail each file below them in the same words.
                Err(error) if errors.contains(&error) => {}
                Err(error) => {
                    say(&error);
                    errors.insert(error);
                    job.outcome = Outcome::Failed;
                }
            }
        }
        job
    }

    /// The documents of all files, in order. Those with the same model are classified together, so that
    /// small files fill every core, and a text that they share is read once.
    pub fn classify(&self) -> Vec<Analysed<'_>> {
        let progress = Progress::new(self.files.iter().flat_map(ReadFile::requirements).count());
        let mut analysed = self.unclassified();
        for documents in
            analysed.chunk_by_mut(|a, b| a.file.settings.classifier == b.file.settings.classifier)
        {
            let predictions = Predictions::new(documents[0].file.settings.classifier.clone());
            let requirements: Vec<_> = documents.iter().flat_map(Analysed::requirements).collect();
            let items = progress.in_steps(&requirements, |step| predictions.classify(step.iter().copied()));
            let mut items = items.peekable();
            for document in documents {
                let own = document.requirements().as_ptr_range();
                let is_own = |item: &Classified| own.contains(&std::ptr::from_ref(item.requirement));
                document.items = std::iter::from_fn(|| items.next_if(is_own)).collect();
            }
        }
        analysed
    }

    /// The same documents without items, for work that needs no model.
    pub fn unclassified(&self) -> Vec<Analysed<'_>> {
        let documents = self.files.iter().flat_map(|file| {
            let parts = file.source.parts.iter().zip(&file.documents);
            parts.map(move |(part, read)| Analysed { file, part, read, items: Vec::new() })
        });
        documents.collect()
    }

    /// Says why nothing was found in a file that the user named.
    pub fn explain_silence(&self, analysed: &[Analysed]) {
        for name in &self.excluded {
            say(&format!("{name}: excluded by the settings"));
        }
        for document in analysed.iter().filter(|document| document.file.named) {
            let has_certain = document.requirements().iter().any(|requirement| requirement.certain);
            let nothing = (document.items.is_empty() && !has_certain).then_some("no requirement was found");
            if let Some(remark) = document.read.document.remark.as_deref().or(nothing) {
                say(&format!("{}: {remark}", document.name()));
            }
        }
        if self.files.is_empty() && self.excluded.is_empty() && self.outcome == Outcome::Clean {
            say(
                "No specification was found. `include` in reqlens.toml, or `<!-- reqlens: on -->` in a file, marks one.",
            );
        }
    }
}

impl Reading {
    fn of(Found { path, named }: Found, store: &SettingsStore, purpose: Purpose) -> Result<Self> {
        let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let absolute = files::absolute(&path).with_context(|| name.clone())?;
        let settings = store.for_file(&absolute)?;
        let Some(options) = settings.options(Some(&absolute)) else {
            return Ok(if named { Self::Excluded(name) } else { Self::PassedOver });
        };
        let source = SourceFile::read(&path).with_context(|| name.clone())?;
        let documents = source.parts.iter().map(|part| {
            let mut reader = source.format.reader();
            let document = reader.read(&part.text, &options).map_err(|Unreadable { offset, cause }| {
                let (line, column) = FixedLines::new(Arc::clone(&part.text), Unit::Character).shown(offset);
                anyhow!("{}: line {line}, column {column}: {cause}", part_name(&name, part))
            })?;
            let reader = (purpose == Purpose::Editing).then_some(reader);
            Ok(ReadDocument { reader, document, lines: OnceLock::new() })
        });
        let documents = documents.collect::<Result<_>>()?;
        let file = ReadFile { name, named, source, settings, options, documents };
        Ok(if named || file.requirements().next().is_some() {
            Self::Kept(Box::new(file))
        } else {
            Self::PassedOver
        })
    }
}

impl ReadFile {
    fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.documents.iter().flat_map(|read| &read.document.requirements)
    }
}

impl<'a> Analysed<'a> {
    pub fn requirements(&self) -> &'a [Requirement] {
        &self.read.document.requirements
    }

    pub fn name(&self) -> String {
        part_name(&self.file.name, self.part)
    }

    pub fn origin(&self) -> Result<Origin> {
        Ok(Origin::new(files::absolute(&self.file.source.path)?, self.part.entry.clone()))
    }

    pub fn edits(&self, changes: &[Retag]) -> Vec<Edit> {
        let reader = self.read.reader.as_ref().expect("the job was read for editing");
        reader.retag(&self.part.text, changes, &self.file.options)
    }

    /// False where the tag is as asked already, or cannot be written.
    pub fn is_changed_by(&self, change: &Retag) -> bool {
        !self.edits(std::slice::from_ref(change)).is_empty()
    }

    pub fn lines(&self) -> &FixedLines {
        self.read.lines.get_or_init(|| FixedLines::new(Arc::clone(&self.part.text), Unit::Character))
    }
}

fn part_name(file: &str, part: &Part) -> String {
    part.entry.as_ref().map_or_else(|| file.to_owned(), |entry| format!("{file}!{entry}"))
}
