//! Finds the requirement that each row means. A row that could mean another one is refused.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Result, ensure};
use reqlens_runtime::Class;
use rustc_hash::FxHashMap;

use super::reviewed::{ReviewedRow, plain, rows};
use crate::cli::job::Analysed;
use crate::document::{Requirement, Retag};
use crate::files::{absolute, read_text};

/// Bounds the work on a file that repeats one sentence without end.
const MOST_TWINS: usize = 100;

/// The documents under each file name.
type ByName<'a> = FxHashMap<Option<&'a OsStr>, Vec<usize>>;

pub struct Decisions<'a> {
    /// For each document.
    pub changes: Vec<Vec<Retag<'a>>>,
    /// Each row that was left out, by its line in the sheet.
    pub faults: BTreeMap<usize, String>,
}

struct Candidate<'a> {
    document: usize,
    requirement: &'a Requirement,
    id: String,
}

/// The requirements of the documents that a row's `file` and `entry` may mean.
struct Scope<'a> {
    candidates: Vec<Candidate<'a>>,
    by_text: FxHashMap<String, Vec<usize>>,
    by_id: FxHashMap<String, Vec<usize>>,
}

impl<'a> Decisions<'a> {
    pub fn read(sheet: &Path, documents: &[Analysed<'a>]) -> Result<Self> {
        let rows = rows(&read_text(sheet)?)?;
        ensure!(!rows.is_empty(), "no row below the header states a class");
        let mut by_place: BTreeMap<(&str, &str), Vec<&ReviewedRow>> = BTreeMap::new();
        for row in &rows {
            by_place.entry((&row.file, &row.entry)).or_default().push(row);
        }
        let names_one_file = rows.iter().all(|row| row.file == rows[0].file);
        let mut by_name = ByName::default();
        for (index, document) in documents.iter().enumerate() {
            by_name.entry(document.file.source.path.file_name()).or_default().push(index);
        }
        let mut faults = BTreeMap::new();
        let mut wishes: BTreeMap<_, (&Requirement, Vec<(&ReviewedRow, Class)>)> = BTreeMap::new();
        for ((file, entry), rows) in by_place {
            let may_move = names_one_file && rows.iter().all(|row| !row.text.is_empty());
            let mut meant = documents_of(file, documents, &by_name, may_move);
            meant.retain(|index| {
                entry.is_empty()
                    || documents[*index].part.entry.as_deref().map(plain).as_deref() == Some(entry)
            });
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
                    Ok((Candidate { document, requirement, .. }, class)) => {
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

/// The file at that path. If there is none, as when the sheet was made in another folder, those of that
/// name. A sheet about one file `may_move` to one file of any name, since its texts must still match.
fn documents_of(file: &str, documents: &[Analysed], by_name: &ByName, may_move: bool) -> Vec<usize> {
    let path = file.replace('\\', "/");
    let (path, whole_path) = (Path::new(&path), absolute(Path::new(&path)).ok());
    let namesakes = by_name.get(&path.file_name()).map_or(&[][..], Vec::as_slice);
    let those = |wanted: &dyn Fn(&Path) -> bool| -> Vec<usize> {
        namesakes.iter().copied().filter(|index| wanted(&documents[*index].file.source.path)).collect()
    };
    let is_one_file = documents.iter().all(|document| std::ptr::eq(document.file, documents[0].file));
    if file.is_empty() || may_move && is_one_file && documents.first().is_some_and(|first| first.file.named) {
        return (0..documents.len()).collect();
    }
    let exact = those(&|other| absolute(other).ok() == whole_path);
    if exact.is_empty() && !path.exists() {
        those(&|other| other.ends_with(path) || path.ends_with(other))
    } else {
        exact
    }
}

impl<'a> Scope<'a> {
    fn new(meant: &[usize], documents: &[Analysed<'a>]) -> Self {
        let mut scope =
            Self { candidates: Vec::new(), by_text: FxHashMap::default(), by_id: FxHashMap::default() };
        for &document in meant {
            for requirement in documents[document].requirements() {
                let id = requirement.id.as_ref().map(|id| plain(&id.name)).unwrap_or_default();
                scope.by_text.entry(plain(&requirement.text.plain)).or_default().push(scope.candidates.len());
                scope.by_id.entry(comparable(&id)).or_default().push(scope.candidates.len());
                scope.candidates.push(Candidate { document, requirement, id });
            }
        }
        scope
    }

    fn find_all(&self, rows: &[&ReviewedRow], documents: &[Analysed]) -> Vec<Result<&Candidate<'a>, String>> {
        let is_on_its_line = |row: &ReviewedRow, candidate: &Candidate| {
            row.line == Some(documents[candidate.document].lines().shown(candidate.requirement.span.start).0)
        };
        let fitting: Vec<_> = rows.iter().map(|row| self.fitting(row)).collect();
        // Lines tell twins apart only while no requirement has moved since the sheet was made.
        let lines_hold = rows.iter().zip(&fitting).all(|(row, fitting)| {
            fitting
                .as_ref()
                .map_or(true, |fitting| fitting.iter().any(|candidate| is_on_its_line(row, candidate)))
        });
        let found = rows.iter().zip(fitting).map(|(row, fitting)| {
            let mut fitting = fitting?;
            let count = fitting.len();
            fitting.retain(|candidate| count == 1 || lines_hold && is_on_its_line(row, candidate));
            match fitting[..] {
                [only] => Ok(only),
                _ => Err(format!("it fits {count} requirements, and nothing tells them apart")),
            }
        });
        found.collect()
    }

    /// One or more. The text decides, since spreadsheets leave it alone while they rewrite ids.
    fn fitting(&self, row: &ReviewedRow) -> Result<Vec<&Candidate<'a>>, String> {
        let (text, id) = (&row.text, comparable(&row.id));
        let with_text = self.by_text.get(text).map_or(&[][..], Vec::as_slice);
        let with_id = self.by_id.get(&id).filter(|_| !id.is_empty()).map_or(&[][..], Vec::as_slice);
        let fitting: Vec<usize> = if text.is_empty() {
            with_id.into()
        } else {
            let (few, many) =
                if with_id.len() < with_text.len() { (with_id, with_text) } else { (with_text, with_id) };
            let with_both: Vec<_> = few
                .iter()
                .copied()
                .filter(|index| many.binary_search(index).is_ok())
                .take(MOST_TWINS)
                .collect();
            let is_rewritten =
                |index: &usize| with_id.is_empty() && may_be_rewritten(&self.candidates[*index].id);
            if with_both.is_empty() {
                with_text
                    .iter()
                    .copied()
                    .filter(|index| id.is_empty() || is_rewritten(index))
                    .take(MOST_TWINS)
                    .collect()
            } else {
                with_both
            }
        };
        match (fitting.len(), with_id, with_text) {
            (1.., ..) => {
                Ok(fitting.into_iter().take(MOST_TWINS).map(|index| &self.candidates[index]).collect())
            }
            (_, _, [index, ..]) => {
                Err(format!("this text has the id `{}` in the document", self.candidates[*index].id))
            }
            (_, [_, ..], _) => Err("its text differs from the document's".into()),
            _ => Err("no requirement has this id or text".into()),
        }
    }
}

/// An id as it survives a spreadsheet: `007` comes back as `7`, and `3.10` as `3.1` or `3,1`.
fn comparable(id: &str) -> String {
    let number = id.replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
    number.map_or_else(|| id.to_lowercase(), |number| number.to_string())
}

/// Whether a spreadsheet may have taken the id for a date or a long number, and changed it past knowing.
fn may_be_rewritten(id: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let letters = id.replace(|letter: char| !letter.is_alphabetic(), "").to_lowercase();
    let is_safe_number = id.len() <= 11 && id.bytes().all(|byte| byte.is_ascii_digit());
    !is_safe_number && (letters.is_empty() || MONTHS.contains(&&*letters))
}
