//! All the findings of a job.

use anyhow::Result;
use rayon::prelude::*;

use super::findings::Located;
use super::job::{Analysed, Job};
use crate::review::Review;

/// What a command line adds to the settings.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Demands {
    /// Report each requirement that has no tag
    #[arg(long)]
    pub require_tags: bool,
}

/// What `check` reports, in the order of the documents.
pub fn findings<'a>(_job: &Job, analysed: &'a [Analysed<'a>], demands: Demands) -> Result<Vec<Located<'a>>> {
    let findings = analysed.par_iter().flat_map_iter(|document| {
        let review = Review {
            items: &document.items,
            settings: &document.file.settings,
            require_tags: demands.require_tags,
            line_of: &|offset| document.lines().shown(offset).0,
        };
        review.findings().into_iter().map(move |finding| Located { document, finding })
    });
    Ok(findings.collect())
}
