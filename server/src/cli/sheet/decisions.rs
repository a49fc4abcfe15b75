//! The confirmed tags that a reviewed sheet asks for.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use reqlens_runtime::Class;

use super::matching::{Candidate, Scope};
use super::places::Places;
use super::reviewed::{ReviewedRow, rows};
use crate::cli::job::Analysed;
use crate::document::{Requirement, Retag};

pub struct Decisions<'a> {
    /// For each document.
    pub changes: Vec<Vec<Retag<'a>>>,
    /// Each row that was left out, by its line in the sheet.
    pub faults: BTreeMap<usize, String>,
}

impl<'a> Decisions<'a> {
    pub fn read(sheet: &Path, documents: &[Analysed<'a>]) -> Result<Self> {
        let rows = rows(sheet)?;
        ensure!(!rows.is_empty(), "no row below the header states a class");
        let mut by_place: BTreeMap<(&str, &str), Vec<&ReviewedRow>> = BTreeMap::new();
        for row in &rows {
            by_place.entry((&row.file, &row.entry)).or_default().push(row);
        }
        // A sheet about one file may be used on one file of any name, if its texts must match.
        let may_move = rows.iter().all(|row| row.file == rows[0].file && !row.text.is_empty())
            && documents
                .iter()
                .all(|document| document.file.named && std::ptr::eq(document.file, documents[0].file));
        let places = Places::new(documents)?;
        let mut faults = BTreeMap::new();
        let mut wishes: BTreeMap<_, (&Requirement, Vec<(&ReviewedRow, Class)>)> = BTreeMap::new();
        for ((file, entry), rows) in by_place {
            let meant = places.find(if may_move { "" } else { file }, entry);
            if meant.is_empty() {
                let name = if entry.is_empty() { file.to_owned() } else { format!("{file}!{entry}") };
                let fault =
                    format!("`{name}` is not among the files being tagged; rows left out: {}", rows.len());
                faults.insert(rows[0].sheet_line, fault);
                continue;
            }
            let scope = Scope::new(&meant, documents);
            for (row, found) in rows.iter().zip(scope.find_all(&rows, documents)) {
                match found.and_then(|found| Ok((found, row.class(&documents[found.document].file.options)?)))
                {
                    Ok((Candidate { document, requirement }, class)) => {
                        let place = (*document, requirement.span.start);
                        wishes.entry(place).or_insert((requirement, Vec::new())).1.push((row, class));
                    }
                    Err(fault) => drop(faults.insert(row.sheet_line, format!("{}: {fault}", row.name()))),
                }
            }
        }
        let mut changes = vec![Vec::new(); documents.len()];
        for ((document, _), (requirement, wished)) in wishes {
            let (row, class) = &wished[0];
            let change = Retag { requirement, class: Some(class.clone()), confirmed: true };
            let fault = match wished.iter().find(|(_, other)| other != class) {
                Some((other, _)) => format!("line {} gives it another class", other.sheet_line),
                None if documents[document].is_changed_by(&change) => {
                    changes[document].push(change);
                    continue;
                }
                None if states(requirement, class) => continue,
                None => "the file has no free place for this class".into(),
            };
            faults.insert(row.sheet_line, format!("{}: {fault}", row.name()));
        }
        Ok(Self { changes, faults })
    }
}

/// Whether the document says this already. A company's own enumeration may say it in less detail.
fn states(requirement: &Requirement, class: &Class) -> bool {
    let tagged = requirement.tag.as_ref().filter(|tag| tag.confirmed).map(|tag| &tag.class);
    let stated = tagged.or(requirement.declared.as_ref().map(|declared| &declared.class));
    stated.is_some_and(|stated| {
        stated.kind == class.kind && stated.details().all(|detail| class.details().any(|word| word == detail))
    })
}
