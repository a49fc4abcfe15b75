use std::path::Path;

use super::Reader;
use super::markdown::MarkdownReader;
use super::reqif::ReqifReader;

const MEBIBYTE: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Reqif,
}

impl Format {
    /// Goes by the end of the file's name, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let ends = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
        (ends(&[".md", ".markdown", ".mdown", ".mkd"]).then_some(Self::Markdown)).or(ends(&[
            ".reqif",
            ".reqif.xml",
            ".reqifz",
        ])
        .then_some(Self::Reqif))
    }

    /// Goes by an editor's name for a buffer's language.
    pub fn of_language(language: &str) -> Option<Self> {
        let language = language.to_lowercase();
        (language.contains("markdown").then_some(Self::Markdown))
            .or((language == "reqif").then_some(Self::Reqif))
    }

    pub fn reader(self) -> Box<dyn Reader> {
        match self {
            Self::Markdown => Box::<MarkdownReader>::default(),
            Self::Reqif => Box::<ReqifReader>::default(),
        }
    }

    /// Refuses a source past the format's limit.
    pub fn admit(self, bytes: u64) -> Result<(), String> {
        let (name, limit) = match self {
            Self::Markdown => ("Markdown", 32),
            Self::Reqif => ("ReqIF", 512),
        };
        if bytes > limit * MEBIBYTE {
            Err(format!("larger than the limit of {limit} MiB for {name}"))
        } else {
            Ok(())
        }
    }
}
