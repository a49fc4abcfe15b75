mod examples;
mod table;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use reqlens_learning::learn;

use super::{Outcome, print, say};
use crate::files::{ensure_no_input, write_text};
use crate::plural::counted;

/// With fewer, cross-validation says nothing.
const FEWEST_EXAMPLES: usize = 10;
/// Each is held with its features, and with a trial of every strength for every class.
const MOST_EXAMPLES: usize = 100_000;

/// Fits the model to your confirmed tags or to a sheet; `--model` or the settings then use it
#[derive(clap::Args)]
pub struct Learn {
    /// Documents, folders, CSV sheets, or an earlier model for its examples
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// The model to write, such as reqlens-model.json. It holds the text of the examples
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Learn {
    pub fn run(self) -> Result<Outcome> {
        let target = self.output.display();
        ensure_no_input(&self.output)?;
        // A model of only some examples would replace a better one unnoticed.
        let examples = examples::gather(&self.paths).with_context(|| format!("{target} was not written"))?;
        let count = examples.len();
        ensure!(
            count >= FEWEST_EXAMPLES,
            "found {}, and learning needs at least {FEWEST_EXAMPLES}. An example is a row of a sheet, or a \
             requirement with a confirmed tag such as `[NFR: security]`; a suggested tag, with `?`, is none",
            counted(count, "example")
        );
        ensure!(count <= MOST_EXAMPLES, "found {count} examples, more than the limit of {MOST_EXAMPLES}");
        let (learned, trial) = learn(examples);
        print(|out| table::write(out, &trial))?;
        if let Some(objection) = trial.objection() {
            bail!(
                "the learned model {objection}, so {target} was not written. Add examples, or look for similar \
                 sentences with different classes"
            );
        }
        for category in trial.after.categories.keys() {
            if category.index().is_none() && !learned.own_categories().any(|known| known == category) {
                say(&format!(
                    "`{}` was not learned: give more examples with it and without it",
                    category.name()
                ));
            }
        }
        write_text(&self.output, &learned.to_json()?).with_context(|| format!("cannot write {target}"))?;
        let is_no_better = trial.after.mistakes() == trial.before.mistakes();
        say(&format!(
            "{target}: written{}. It holds the text of its examples. Use it with --model, or `model` in reqlens.toml.",
            if is_no_better { ", though it scores no better than the shipped model" } else { "" }
        ));
        Ok(Outcome::Clean)
    }
}
