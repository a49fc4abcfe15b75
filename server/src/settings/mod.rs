//! `reqlens.toml`: the nearest one above a file decides, for the editor and the command line alike.

mod file;
mod store;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
pub use file::{Level, SettingsFile};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use reqlens_runtime::{Category, Kind, Subtype};
pub use store::{FILE_NAME, SettingsStore};

use crate::document::{Gate, Options};
use crate::review::{RULES, Rule};

/// The gate looks at a file's name and at this many folders above it.
const NAMED_FOLDERS: usize = 3;

pub struct Settings {
    /// The folder that holds the settings file, which its paths count from.
    pub root: PathBuf,
    pub file: SettingsFile,
    include: Gitignore,
    exclude: Gitignore,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            root: PathBuf::new(),
            file: SettingsFile::default(),
            include: Gitignore::empty(),
            exclude: Gitignore::empty(),
        }
    }
}

impl Settings {
    pub fn parse(text: &str, root: &Path) -> Result<Self> {
        let file: SettingsFile = toml::from_str(text)?;
        if let Some(unknown) = file.rules.keys().find(|name| Rule::named(name).is_none()) {
            let known: Vec<&str> = RULES.iter().map(|rule| rule.name).collect();
            bail!("there is no rule `{unknown}`; the rules are {}", known.join(", "));
        }
        for name in file.categories.keys() {
            let is_word = !name.is_empty()
                && name.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
                && !name.contains("--");
            ensure!(
                is_word,
                "the category `{name}` must be letters and digits, with single hyphens between words"
            );
            let taken = Category::from_name(name).is_some()
                || Subtype::from_name(name).is_some()
                || Kind::from_name(name).is_some();
            ensure!(!taken, "the category `{name}` is a built-in class already");
        }
        let categories = file.categories.keys().map(|name| Category::custom(name)).collect();
        let classes = Options { categories, ..Options::default() };
        for name in file.reqif.mapping.iter().flat_map(|mapping| mapping.values.keys()) {
            ensure!(
                classes.class_named(name).is_some(),
                "`[[reqif.mapping]]` names `{name}`, which is no class"
            );
        }
        Ok(Self {
            include: patterns(&file.include)?,
            exclude: patterns(&file.exclude)?,
            root: root.to_owned(),
            file,
        })
    }

    /// How to read the file at an absolute path, or an unsaved buffer. `None` if it is excluded.
    pub fn options(&self, path: Option<&Path>) -> Option<Options> {
        let inside =
            path.and_then(|path| path.strip_prefix(&self.root).ok()).filter(|inside| inside.is_relative());
        let matches = |patterns: &Gitignore| {
            inside.is_some_and(|path| patterns.matched_path_or_any_parents(path, false).is_ignore())
        };
        let names: Vec<_> = path.into_iter().flatten().map(|name| name.to_string_lossy()).collect();
        (!matches(&self.exclude)).then(|| Options {
            name: names[names.len().saturating_sub(NAMED_FOLDERS + 1)..].join("/"),
            gate: if matches(&self.include) { Gate::Open } else { Gate::Detect },
            tag_style: self.file.tag_style,
            categories: self.own_categories().collect(),
            reqif: self.file.reqif.clone(),
        })
    }

    pub fn own_categories(&self) -> impl Iterator<Item = Category> {
        self.file.categories.keys().map(|name| Category::custom(name))
    }

    pub fn meaning(&self, category: &Category) -> Option<&str> {
        category.meaning().or_else(|| self.file.categories.get(category.name()).map(String::as_str))
    }
}

fn patterns(lines: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new("");
    for line in lines {
        builder
            .add_line(None, line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line))?;
    }
    Ok(builder.build()?)
}
