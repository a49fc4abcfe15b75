//! `reqlens.toml`: the nearest one above a file decides, for the editor and the command line alike.

mod file;
mod model;
mod schema;
mod store;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
pub use file::{Level, SettingsFile};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
pub use model::{MODEL_FILE_NAME, choose_model, read_model};
use reqlens_learning::own_category;
use reqlens_runtime::Category;
pub use schema::schema;
pub use store::{FILE_NAME, SettingsStore};

use crate::analysis::Classifier;
use crate::document::{Gate, Options};
use crate::review::{RULES, Rule};

/// The gate looks at a file's name and at this many folders above it.
const NAMED_FOLDERS: usize = 3;

pub struct Settings {
    /// The folder that holds the settings file, which its paths count from.
    pub root: PathBuf,
    pub file: SettingsFile,
    /// The store puts a learned model here, as it alone reads files.
    pub classifier: Classifier,
    include: Gitignore,
    exclude: Gitignore,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            root: PathBuf::new(),
            file: SettingsFile::default(),
            classifier: Classifier::default(),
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
        let categories = file.categories.keys().map(|name| own_category(name)).collect::<Result<_>>()?;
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
            classifier: Classifier::default(),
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

    /// Those that are declared, and those that the model predicts, so that a tag that it suggests is valid.
    pub fn own_categories(&self) -> impl Iterator<Item = Category> {
        let learned =
            self.classifier.own_categories().filter(|own| !self.file.categories.contains_key(own.name()));
        self.file.categories.keys().map(|name| Category::custom(name)).chain(learned.cloned())
    }

    pub fn meaning(&self, category: &Category) -> Option<&str> {
        category.meaning().or_else(|| self.file.categories.get(category.name()).map(String::as_str))
    }
}

fn patterns(lines: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new("");
    for line in lines {
        // It would pass as an escape, and match nothing.
        let is_separator = |rest: &str| rest.starts_with(|next: char| next.is_alphanumeric() || next == '*');
        ensure!(!line.split('\\').skip(1).any(is_separator), "in `{line}`, write `/` between folders");
        builder
            .add_line(None, line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line))?;
    }
    Ok(builder.build()?)
}
