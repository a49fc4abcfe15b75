//! One part of a pipeline with its settings, as in `bm25(k=1.2,b=0.75)`.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

use super::catalogue::{CATALOGUE, Entry, Role};

#[derive(Clone, Copy)]
pub struct Setting {
    pub name: &'static str,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Text(&'static str),
    Number(Range),
}

/// The values that a number may take, which are also those that `tune` searches.
#[derive(Clone, Copy)]
pub struct Range {
    pub default: f64,
    pub low: f64,
    pub high: f64,
    pub whole: bool,
}

impl Setting {
    pub const fn text(name: &'static str, default: &'static str) -> Self {
        Self { name, kind: Kind::Text(default) }
    }

    pub const fn real(name: &'static str, default: f64, low: f64, high: f64) -> Self {
        Self { name, kind: Kind::Number(Range { default, low, high, whole: false }) }
    }

    pub const fn whole(name: &'static str, default: u32, low: u32, high: u32) -> Self {
        let range = Range { default: default as f64, low: low as f64, high: high as f64, whole: true };
        Self { name, kind: Kind::Number(range) }
    }

    pub fn default(&self) -> String {
        match self.kind {
            Kind::Text(text) => text.to_owned(),
            Kind::Number(range) => range.default.to_string(),
        }
    }

    fn check(&self, value: &str) -> Result<()> {
        let Kind::Number(Range { low, high, whole, .. }) = self.kind else { return Ok(()) };
        let fits = |number: f64| (low..=high).contains(&number) && (!whole || number.fract() == 0.0);
        let kind = if whole { "whole number" } else { "number" };
        ensure!(
            value.parse().is_ok_and(fits),
            "`{}` is a {kind} from {low} to {high}, not `{value}`",
            self.name
        );
        Ok(())
    }
}

#[derive(Clone)]
pub struct Part {
    pub entry: &'static Entry,
    pub given: BTreeMap<&'static str, String>,
}

impl Part {
    pub fn role(&self) -> Role {
        self.entry.role
    }

    pub fn text(&self, name: &str) -> String {
        let setting = self.entry.settings.iter().find(|setting| setting.name == name);
        self.given.get(name).cloned().or(setting.map(Setting::default)).expect("the catalogue lists it")
    }

    pub fn real(&self, name: &str) -> f32 {
        self.text(name).parse().expect("numbers are checked when they are read")
    }

    pub fn whole(&self, name: &str) -> usize {
        self.real(name) as usize
    }
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, settings) = text.split_once('(').unwrap_or((text, ")"));
        let entry = CATALOGUE.iter().find(|entry| entry.name.eq_ignore_ascii_case(name.trim()));
        let entry = entry.with_context(|| format!("no part is named `{name}`; see `reqlens-lab list`"))?;
        let settings =
            settings.trim_end().strip_suffix(')').with_context(|| format!("`{text}` lacks a `)`"))?;
        let mut given = BTreeMap::new();
        for pair in settings.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (key, value) =
                pair.split_once('=').with_context(|| format!("write `{pair}` as NAME=VALUE"))?;
            let setting = entry.settings.iter().find(|setting| setting.name == key.trim());
            let setting = setting.with_context(|| format!("`{key}` is no setting of {entry}"))?;
            setting.check(value.trim())?;
            given.insert(setting.name, value.trim().to_owned());
        }
        Ok(Self { entry, given })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_call(formatter, self.entry.name, self.given.iter().map(|(key, value)| format!("{key}={value}")))
    }
}

/// Shows every setting with its default.
impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.settings.iter().map(|setting| format!("{}={}", setting.name, setting.default()));
        write_call(formatter, self.name, pairs)
    }
}

fn write_call(out: &mut fmt::Formatter<'_>, name: &str, pairs: impl Iterator<Item = String>) -> fmt::Result {
    let pairs = Vec::from_iter(pairs).join(",");
    if pairs.is_empty() { write!(out, "{name}") } else { write!(out, "{name}({pairs})") }
}

/// Covers the defaults too, and the age of any file that a setting names, so that stale work is not reused.
impl Hash for Part {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.entry.name.hash(state);
        for setting in self.entry.settings {
            let value = self.text(setting.name);
            (std::fs::metadata(&value).and_then(|file| file.modified()).ok(), value).hash(state);
        }
    }
}
