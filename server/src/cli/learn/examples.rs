//! The examples in the documents, sheets and earlier models that `learn` is given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use reqlens_learning::Example;

use crate::cli::job::{Job, Purpose};
use crate::cli::{Outcome, say, sheet};
use crate::document::{Format, Options};
use crate::files::is_sheet;
use crate::plural::counted;
use crate::positions::Positions;
use crate::settings::{FILE_NAME, SettingsStore, read_model};

/// One wrong label in a sheet is usually wrong in many rows.
const FAULTS_SHOWN: usize = 10;

/// Each text once, as repeats would leak from fold to fold. Later ones win: documents, over sheets, over models.
pub fn gather(paths: &[PathBuf]) -> Result<Vec<Example>> {
    let (documents, others): (Vec<_>, Vec<_>) =
        paths.iter().cloned().partition(|path| path.is_dir() || Format::of(path).is_some());
    let (sheets, models): (Vec<_>, Vec<_>) = others.into_iter().partition(|path| is_sheet(path));
    let mut found = Vec::new();
    for path in models {
        let context =
            || format!("{}, not being named as a document or .csv, was read as a model", path.display());
        found.extend(read_model(&path).with_context(context)?.examples.into_iter().map(Ok));
    }
    for path in sheets {
        found.extend(in_sheet(&path).with_context(|| path.display().to_string())?);
    }
    found.extend(in_documents(&documents)?);

    let faults: Vec<&String> = found.iter().filter_map(|example| example.as_ref().err()).collect();
    faults.iter().take(FAULTS_SHOWN).for_each(|fault| say(&format!("error: {fault}")));
    if !faults.is_empty() {
        bail!(
            "{} cannot be used; a category of your own must be declared under `[categories]` in reqlens.toml",
            counted(faults.len(), "example")
        );
    }
    Ok(distinct(found.into_iter().flatten()))
}

fn in_sheet(path: &Path) -> Result<Vec<Result<Example, String>>> {
    // A sheet is often saved outside the project, so the current folder's categories count too.
    let mut options = Options::default();
    for file in [path, Path::new(FILE_NAME)] {
        options.categories.extend(SettingsStore::default().for_file(file)?.own_categories());
    }
    let rows = sheet::rows(path)?;
    ensure!(rows.is_empty() || rows.iter().any(|row| !row.text.is_empty()), "there is no column `text`");
    let examples = rows.iter().map(|row| {
        let example = if row.text.is_empty() { Err("it has no text".into()) } else { row.example(&options) };
        example.map_err(|fault| format!("{}: line {}: {fault}", path.display(), row.sheet_line))
    });
    Ok(examples.collect())
}

fn in_documents(paths: &[PathBuf]) -> Result<Vec<Result<Example, String>>> {
    let job = Job::read(paths, Purpose::Reading);
    ensure!(job.outcome == Outcome::Clean, "some files could not be read");
    let mut examples = Vec::new();
    for document in job.unclassified() {
        for requirement in document.requirements() {
            let Some(tag) = requirement.tag.as_ref().filter(|tag| tag.confirmed) else { continue };
            examples.push(match &requirement.unknown_tag {
                None => Ok(Example::tagged(&requirement.text.plain, &tag.class)),
                Some(unknown) => {
                    let line = document.lines().shown(unknown.span.start).0;
                    Err(format!("{}: line {line}: there is no class `{}`", document.name(), unknown.word))
                }
            });
        }
    }
    Ok(examples)
}

fn distinct(examples: impl Iterator<Item = Example>) -> Vec<Example> {
    let (mut by_text, mut overruled) = (BTreeMap::new(), 0);
    for example in examples {
        let words =
            example.text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let key = words.collect::<Vec<_>>().join(" ").to_lowercase();
        let labels = |example: &Example| (example.kind, example.categories.clone(), example.subtype);
        let later = labels(&example);
        overruled +=
            usize::from(by_text.insert(key, example).is_some_and(|earlier| labels(&earlier) != later));
    }
    if overruled > 0 {
        say(&format!(
            "{} gave way to a later one with the same text and another class",
            counted(overruled, "example")
        ));
    }
    by_text.into_values().collect()
}
