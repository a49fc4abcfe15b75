//! All the findings of a job.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::findings::Located;
use super::job::{Analysed, Job};
use crate::files;
use crate::positions::Unit;
use crate::project::{Indexed, Project, Scan, files_of, root_above};
use crate::review::{Baseline, Finding, MOST_FINDINGS, Review, compares_files};
use crate::settings::SettingsStore;

/// What a command line adds to the settings.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Demands {
    /// Report each requirement that has no tag
    #[arg(long)]
    pub require_tags: bool,
    /// Report the findings that the baseline accepts too
    #[arg(long)]
    pub no_baseline: bool,
}

/// What `check` reports, in the order of the documents.
pub struct Reviews<'a>(Vec<(&'a Analysed<'a>, Vec<Finding>)>);

impl Reviews<'_> {
    pub fn located(&self) -> Vec<Located<'_>> {
        let mut located = Vec::with_capacity(self.0.iter().map(|(_, findings)| findings.len()).sum());
        for (document, findings) in &self.0 {
            located.extend(findings.iter().map(|finding| Located { document, finding }));
        }
        located
    }
}

pub fn run<'a>(job: &Job, analysed: &'a [Analysed<'a>], demands: Demands) -> Result<Reviews<'a>> {
    let documents = analysed.par_iter().filter(|document| !document.items.is_empty()).map(|document| {
        let indexed =
            Indexed::new(document.origin()?, document.lines().clone(), document.requirements(), None);
        Ok((document, Arc::new(indexed)))
    });
    let documents: Vec<_> = documents.collect::<Result<_>>()?;

    let roots: Vec<_> = documents.iter().map(|(_, indexed)| root_above(indexed.origin.folder())).collect();
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for ((document, indexed), root) in documents.iter().zip(&roots) {
        let members = members.entry(*root).or_default();
        members.extend(compares_files(&document.file.settings).then(|| Arc::clone(indexed)));
    }
    let read = job.found.iter().flat_map(|path| files::absolute(path)).collect();
    let projects: BTreeMap<_, _> =
        members.into_iter().map(|(root, own)| (root, project(&read, root, own))).collect();

    let baseline_of = |indexed: &Indexed| {
        Baseline::above(indexed.origin.folder()).filter(|_| !demands.no_baseline).map(Path::to_owned)
    };
    let folders: Vec<_> = documents.iter().map(|(_, indexed)| baseline_of(indexed)).collect();
    let distinct: FxHashSet<_> = folders.iter().flatten().collect();
    let baselines = distinct.into_iter().map(|folder| Ok((folder, Baseline::read(folder)?)));
    let baselines: BTreeMap<_, _> = baselines.collect::<Result<_>>()?;

    let findings =
        (&documents, &roots, &folders).into_par_iter().map(|((document, indexed), root, folder)| {
            let review = Review {
                source: &document.part.text,
                items: &document.items,
                indexed,
                project: &projects[root],
                settings: &document.file.settings,
                accepted: folder.as_ref().and_then(|folder| baselines[folder].of(&indexed.origin)),
                require_tags: demands.require_tags,
            };
            let findings = review.findings();
            ensure!(
                !findings.is_cut,
                "{}: more than the limit of {MOST_FINDINGS} findings; turn a rule off in reqlens.toml",
                document.name()
            );
            Ok((*document, findings.list))
        });
    Ok(Reviews(findings.collect::<Result<_>>()?))
}

/// The job's own documents, and those of their project that it has not read. Without a root they stay among themselves.
fn project(read: &FxHashSet<PathBuf>, root: Option<&Path>, mut documents: Vec<Arc<Indexed>>) -> Project {
    if let Some(root) = root.filter(|_| !documents.is_empty()) {
        let mut others = files_of(root, &SettingsStore::default());
        others.retain(|(path, _)| !read.contains(path));
        let mut scan = Scan::default();
        scan.refresh(others, Unit::Character);
        // A file may have been named through a link.
        let own: FxHashSet<_> = documents.iter().map(|document| document.origin.real.clone()).collect();
        documents.extend(scan.documents().filter(|other| !own.contains(&other.origin.real)).cloned());
    }
    Project::new(documents)
}
