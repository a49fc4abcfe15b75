//! A fitted pipeline.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::adapted::Adapted;
use super::ensemble::Ensemble;
use super::network::Network;
use super::pipeline::{Learner, Member, Pipeline, Plan};
use super::recipe::Recipe;
use super::representation::{Representation, Source};
use super::sampling::oversampled;
use super::selection::Selection;
use super::store::Store;
use super::task::{Example, Prediction, Task, Training};
use super::transformation::Transformed;
use super::transformer::{self, FineTuned};
use super::two_phase::TwoPhase;

#[derive(Serialize, Deserialize)]
pub struct Model {
    pub task: Task,
    fitted: Fitted,
}

#[derive(Serialize, Deserialize)]
enum Fitted {
    Features(Representation, Option<Selection>, Head),
    Network(Network),
    FineTuned(FineTuned),
    Recipe(Recipe),
    Ensemble(Ensemble),
    TwoPhase(Box<TwoPhase>),
}

#[derive(Serialize, Deserialize)]
enum Head {
    Transformed(Transformed),
    Adapted(Adapted),
}

impl Model {
    pub fn fit(plan: &Plan, training: Training) -> Result<Self> {
        ensure!(!training.rows.is_empty(), "there are no rows to train on");
        let fitted = if let Some(part) = plan.two_phase {
            let phase = Plan { two_phase: None, ..plan.clone() };
            Fitted::TwoPhase(Box::new(TwoPhase::fit(part, &phase, training)?))
        } else if let Some(vote) = plan.vote {
            Fitted::Ensemble(Ensemble::fit(vote, plan, training)?)
        } else if plan.oversample {
            let rows = oversampled(training.rows, training.seed);
            fit_member(plan.members[0], Training { rows: &rows, ..training })?
        } else {
            fit_member(plan.members[0], training)?
        };
        Ok(Self { task: training.task.clone(), fitted })
    }

    pub fn predict(&self, rows: &[Example], store: &Store) -> Result<Vec<Prediction>> {
        let scores = match &self.fitted {
            Fitted::Features(representation, selection, head) => {
                let x = representation.apply(rows, store)?;
                let x = selection.as_ref().map(|selection| selection.apply(&x)).unwrap_or(x);
                return match head {
                    Head::Transformed(head) => head.predict(&x, &self.task),
                    Head::Adapted(head) => Ok(x.rows().map(|row| head.predict(row, &self.task)).collect()),
                };
            }
            Fitted::TwoPhase(phases) => return phases.predict(rows, store),
            Fitted::Network(network) => network.scores(rows, &self.task)?,
            Fitted::FineTuned(encoder) => encoder.scores(rows, &self.task)?,
            Fitted::Recipe(recipe) => recipe.scores(rows, &self.task, store)?,
            Fitted::Ensemble(ensemble) => ensemble.scores(rows, store)?,
        };
        Ok(scores.into_iter().map(|scores| self.task.decide(scores)).collect())
    }
}

fn fit_member(member: Member, training: Training) -> Result<Fitted> {
    Ok(match member {
        Member::Features { source, selection, learner, part } => {
            let (representation, x) = Representation::fit(source, training)?;
            let selection = selection.map(|select| Selection::fit(select, &x, training));
            let x = selection.as_ref().map(|selection| selection.apply(&x)).unwrap_or(x);
            let head = match learner {
                Learner::Transformed(how, fit) => {
                    Head::Transformed(Transformed::fit(how, fit, part, x, training)?)
                }
                Learner::Adapted(fit) => Head::Adapted(fit(part, &x, training)),
            };
            Fitted::Features(representation, selection, head)
        }
        Member::Network { vectors, part } => {
            // The three votes of one experiment share their members.
            let key = (vectors, part, training.task, training.rows, training.seed);
            let fit = || Network::fit(part, vectors, training);
            Fitted::Network(training.store.once(&format!("network-{}", part.entry.name), key, fit)?)
        }
        Member::FineTuned(part) => Fitted::FineTuned(FineTuned::fit(part, training)?),
        Member::Recipe(part) => Fitted::Recipe(Recipe::fit(part, training)?),
    })
}

/// Runs the frozen encoders over all rows once, ahead of the folds that share them.
pub fn embed_ahead(pipeline: &Pipeline, rows: &[Example], store: &Store) -> Result<()> {
    pipeline.plan()?.members.iter().try_for_each(|member| match member {
        Member::Features { source: (Source::Encoder, part), .. } => {
            transformer::frozen(&part.text("model"), rows, store).map(drop)
        }
        Member::Recipe(_) => super::recipe::readings(rows, store).map(drop),
        _ => Ok(()),
    })
}
