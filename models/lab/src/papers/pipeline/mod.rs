//! Pipelines as they are named: parts joined by `+`.

mod catalogue;
mod part;

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, bail, ensure};

pub use catalogue::{CATALOGUE, Role};
pub use part::{Kind, Part, Range};

use super::adapted::FitAdapted;
use super::classifier::FitClassifier;
use super::ensemble::Vote;
use super::representation::Source;
use super::selection::Select;
use super::transformation::Transformation;

/// The members of a vote that names none: those of Rahimi et al.
const USUAL_VOTERS: [&str; 4] = ["lstm", "bilstm", "gru", "cnn"];

#[derive(Clone, Hash)]
pub struct Pipeline {
    pub parts: Vec<Part>,
}

/// A pipeline's parts, put in their places.
#[derive(Clone, Default)]
pub struct Plan<'a> {
    pub two_phase: Option<&'a Part>,
    pub vote: Option<Vote>,
    pub oversample: bool,
    pub members: Vec<Member<'a>>,
}

#[derive(Clone, Copy)]
pub enum Member<'a> {
    Features { source: (Source, &'a Part), selection: Option<Select>, learner: Learner, part: &'a Part },
    Network { vectors: Option<&'a Part>, part: &'a Part },
    FineTuned(&'a Part),
    Recipe(&'a Part),
}

#[derive(Clone, Copy)]
pub enum Learner {
    Transformed(Transformation, FitClassifier),
    Adapted(FitAdapted),
}

impl Pipeline {
    pub fn plan(&self) -> Result<Plan<'_>> {
        let (mut plan, mut chain) = (Plan::default(), Vec::new());
        for part in &self.parts {
            match part.role() {
                Role::TwoPhase => plan.two_phase = Some(part),
                Role::Oversample => plan.oversample = true,
                Role::Vote(vote) => ensure!(plan.vote.replace(vote).is_none(), "a pipeline has one vote"),
                _ => chain.push(part),
            }
        }
        let mut rest = &chain[..];
        while !rest.is_empty() {
            plan.members.push(next_member(&mut rest)?);
        }
        ensure!(
            plan.vote.is_some() || plan.members.len() == 1,
            "a pipeline has one learner, or several and a vote such as `mean`"
        );
        Ok(plan)
    }
}

/// Takes the next part if `read` accepts its role.
fn take<'a, T>(rest: &mut &[&'a Part], read: impl Fn(Role) -> Option<T>) -> Option<(T, &'a Part)> {
    let found = read(rest.first()?.role())?;
    Some((found, rest.split_off_first()?))
}

fn next_member<'a>(rest: &mut &[&'a Part]) -> Result<Member<'a>> {
    let first = rest[0];
    let source = take(rest, |role| if let Role::Source(source) = role { Some(source) } else { None });
    let selection = take(rest, |role| if let Role::Selection(select) = role { Some(select) } else { None });
    let transformation = take(rest, |role| if let Role::Transformation(it) = role { Some(it) } else { None });
    let (selection, transformation) = (selection.map(|it| it.0), transformation.map(|it| it.0));
    let bare = selection.is_none() && transformation.is_none();
    let next = rest.first().map(|&part| (part.role(), part));
    let member = match (source, next) {
        (Some(source), Some((Role::Classifier(fit), part))) => {
            let learner = Learner::Transformed(transformation.unwrap_or(Transformation::Powerset), fit);
            Member::Features { source, selection, learner, part }
        }
        (Some(source), Some((Role::Adapted(fit), part))) if transformation.is_none() => {
            Member::Features { source, selection, learner: Learner::Adapted(fit), part }
        }
        (Some((Source::Encoder, part)), _) if bare => return Ok(Member::FineTuned(part)),
        (None | Some((Source::Words(_), _)), Some((Role::Network(_), part))) if bare => {
            Member::Network { vectors: source.map(|it| it.1), part }
        }
        (None, Some((Role::Recipe, part))) if bare => Member::Recipe(part),
        _ => bail!(
            "the parts from `{first}` on do not fit together. Write REPRESENTATION[+SELECTION][+TRANSFORMATION]\
             +CLASSIFIER, REPRESENTATION[+SELECTION]+ADAPTED, [WORD-VECTORS+]NETWORK, or an ENCODER"
        ),
    };
    rest.split_off_first();
    Ok(member)
}

impl FromStr for Pipeline {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut in_brackets = false;
        let names = text.split(|letter| {
            in_brackets = letter == '(' || in_brackets && letter != ')';
            letter == '+' && !in_brackets
        });
        let mut pipeline = Self { parts: names.map(str::parse).collect::<Result<_>>()? };
        if pipeline.plan()?.members.is_empty() {
            let voters = USUAL_VOTERS.map(str::parse).into_iter().collect::<Result<Vec<Part>>>()?;
            pipeline.parts.splice(..0, voters);
        }
        Ok(pipeline)
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&Vec::from_iter(self.parts.iter().map(Part::to_string)).join("+"))
    }
}
