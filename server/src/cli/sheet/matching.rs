//! Finds the requirement that each row means. A row that could mean another one is refused.

use std::hash::{BuildHasher, RandomState};

use super::reviewed::{ReviewedRow, plain};
use crate::cli::job::Analysed;
use crate::document::Requirement;
use crate::positions::Positions;

/// Bounds the work on a file that repeats one sentence without end.
const MOST_TWINS: usize = 100;

pub struct Candidate<'a> {
    pub document: usize,
    pub requirement: &'a Requirement,
}

/// The requirements of the documents that a row's `file` and `entry` may mean.
pub struct Scope<'a> {
    candidates: Vec<Candidate<'a>>,
    by_text: Lookup,
    by_id: Lookup,
}

/// Finds candidates by a string. It keeps only hashes, as a copy of each string would double a document.
struct Lookup {
    hasher: RandomState,
    /// Sorted.
    hashes: Vec<u64>,
    /// The candidate that has each hash.
    places: Vec<usize>,
}

impl Candidate<'_> {
    fn id(&self) -> String {
        self.requirement.id.as_ref().map(|id| plain(&id.name)).unwrap_or_default()
    }
}

impl Lookup {
    fn new(keys: impl Iterator<Item = String>) -> Self {
        let hasher = RandomState::new();
        let mut pairs: Vec<_> = keys.enumerate().map(|(place, key)| (hasher.hash_one(key), place)).collect();
        pairs.sort_unstable();
        let (hashes, places) = pairs.into_iter().unzip();
        Self { hasher, hashes, places }
    }

    fn get(&self, key: &str) -> &[usize] {
        let hash = self.hasher.hash_one(key);
        let start = self.hashes.partition_point(|other| *other < hash);
        &self.places[start..self.hashes.partition_point(|other| *other <= hash)]
    }
}

impl<'a> Scope<'a> {
    pub fn new(meant: &[usize], documents: &[Analysed<'a>]) -> Self {
        let candidates = meant.iter().flat_map(|&document| {
            documents[document]
                .requirements()
                .iter()
                .map(move |requirement| Candidate { document, requirement })
        });
        let candidates: Vec<_> = candidates.collect();
        Self {
            by_text: Lookup::new(candidates.iter().map(|candidate| plain(&candidate.requirement.text.plain))),
            by_id: Lookup::new(candidates.iter().map(|candidate| comparable(&candidate.id()))),
            candidates,
        }
    }

    pub fn find_all(
        &self,
        rows: &[&ReviewedRow],
        documents: &[Analysed],
    ) -> Vec<Result<&Candidate<'a>, String>> {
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
                _ => Err(ambiguous(count)),
            }
        });
        found.collect()
    }

    /// One or more. The text decides, since spreadsheets leave it alone while they rewrite ids.
    fn fitting(&self, row: &ReviewedRow) -> Result<Vec<&Candidate<'a>>, String> {
        let (text, id) = (&row.text, comparable(&row.id));
        let with_text = self.by_text.get(text);
        let with_id = if id.is_empty() { &[] } else { self.by_id.get(&id) };
        let mut fitting =
            if text.is_empty() { twins(with_id)?.collect() } else { in_both(with_id, with_text)? };
        if fitting.is_empty() && with_id.is_empty() {
            let may_fit = |index: &usize| id.is_empty() || may_be_rewritten(&self.candidates[*index].id());
            fitting.extend(twins(with_text)?.filter(may_fit));
        }
        match (fitting.len(), with_id, with_text) {
            (1.., ..) => Ok(fitting.into_iter().map(|index| &self.candidates[index]).collect()),
            (_, _, [index, ..]) => {
                Err(format!("this text has the id `{}` in the document", self.candidates[*index].id()))
            }
            (_, [_, ..], _) => Err("its text differs from the document's".into()),
            _ => Err("no requirement has this id or text".into()),
        }
    }
}

fn ambiguous(count: usize) -> String {
    format!("it fits {count} requirements, and nothing tells them apart")
}

/// The places in both sorted lists.
fn in_both(a: &[usize], b: &[usize]) -> Result<Vec<usize>, String> {
    let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
    Ok(twins(few)?.filter(|index| many.binary_search(index).is_ok()).collect())
}

fn twins(places: &[usize]) -> Result<impl Iterator<Item = usize>, String> {
    if places.len() <= MOST_TWINS { Ok(places.iter().copied()) } else { Err(ambiguous(places.len())) }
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
