use std::path::Path;

use super::Reader;
use super::markdown::MarkdownReader;

const MEBIBYTE: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
}

impl Format {
    /// Goes by the end of the file's name, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        [".md", ".markdown", ".mdown", ".mkd"].iter().any(|end| name.ends_with(end)).then_some(Self::Markdown)
    }

    /// Goes by an editor's name for a buffer's language.
    pub fn of_language(language: &str) -> Option<Self> {
        language.to_lowercase().contains("markdown").then_some(Self::Markdown)
    }

    pub fn reader(self) -> Box<dyn Reader> {
        match self {
            Self::Markdown => Box::<MarkdownReader>::default(),
        }
    }

    /// Refuses a source past the format's limit.
    pub fn admit(self, bytes: u64) -> Result<(), String> {
        let (name, limit) = match self {
            Self::Markdown => ("Markdown", 32),
        };
        if bytes > limit * MEBIBYTE {
            Err(format!("larger than the limit of {limit} MiB for {name}"))
        } else {
            Ok(())
        }
    }
}
