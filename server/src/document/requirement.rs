use std::sync::Arc;

use reqlens_runtime::Class;
use serde::Serialize;

use super::{Span, Text, moved};

/// Copied whenever an edit moves it, so what is large is shared.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    /// The sentence alone: no id, class label, tag or markup.
    pub text: Text,
    /// From the first byte of the text to its last. For a stem with bullets, it takes them in.
    pub span: Span,
    /// Where the hint shows, and where a Markdown tag goes.
    pub anchor: usize,
    pub id: Option<Id>,
    /// The nearest heading.
    pub section: Option<Arc<str>>,
    /// What the column, label, id or heading says. A confirmed tag outranks it.
    pub declared: Option<Declared>,
    pub tag: Option<Tag>,
    /// The first word in its tag that names no class.
    pub unknown_tag: Option<UnknownTag>,
    /// False where structure leaves it open, so that the model may say it is no requirement.
    /// A tag never makes it false.
    pub certain: bool,
    pub silence: Silence,
    /// It is a sentence of running text, where a visible tag would intrude.
    pub in_prose: bool,
}

impl Requirement {
    /// Where its text, its id and its tag are.
    pub fn places(&self) -> impl Iterator<Item = &Span> {
        [Some(&self.span), self.id.as_ref().map(|id| &id.span), self.tag.as_ref().map(|tag| &tag.span)]
            .into_iter()
            .flatten()
    }

    pub fn moved(mut self, by: isize) -> Self {
        let spans = [
            Some(&mut self.span),
            self.id.as_mut().map(|id| &mut id.span),
            self.tag.as_mut().map(|tag| &mut tag.span),
            self.unknown_tag.as_mut().map(|unknown| &mut unknown.span),
        ];
        spans.into_iter().flatten().for_each(|span| *span = moved(span, by));
        self.anchor = self.anchor.wrapping_add_signed(by);
        self.text.origin = self.text.origin.wrapping_add_signed(by);
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Id {
    pub name: Arc<str>,
    pub span: Span,
    /// False where requirements share it by design: the sentences under one heading, a bare number that restarts.
    pub unique: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declared {
    pub class: Arc<Class>,
    /// What gave the kind. Categories may come from a weaker source that agrees with it.
    pub source: Source,
}

/// Where a person stated a class, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Tag,
    Column,
    Attribute,
    Label,
    Id,
    Heading,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Column => "column",
            Self::Attribute => "attribute",
            Self::Label => "label",
            Self::Id => "id",
            Self::Heading => "heading",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub class: Arc<Class>,
    /// A person typed or chose it. Otherwise it was written in bulk and declares nothing.
    pub confirmed: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTag {
    pub word: Arc<str>,
    pub span: Span,
}

/// The rules that the author has silenced for one requirement.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Silence {
    #[default]
    Nothing,
    Rules(Arc<[String]>),
    Everything,
}

impl Silence {
    pub fn covers(&self, rule: &str) -> bool {
        match self {
            Self::Nothing => false,
            Self::Rules(rules) => rules.iter().any(|name| name.eq_ignore_ascii_case(rule)),
            Self::Everything => true,
        }
    }
}
