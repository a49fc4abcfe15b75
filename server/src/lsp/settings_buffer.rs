//! An open `reqlens.toml`: its first error, and completion and hovers from its schema.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;
use tower_lsp_server::ls_types::*;

use super::capabilities::Abilities;
use super::diagnostics::diagnostic;
use super::markup;
use super::snapshot::{position, range};
use crate::document::Span;
use crate::positions::Lines;
use crate::review::Severity;
use crate::settings::{self, Settings};

static SCHEMA: LazyLock<Value> = LazyLock::new(settings::schema);

/// The word at the cursor.
struct Place<'a> {
    word: Span,
    /// Its line, up to the word.
    before: &'a str,
    /// The schema of the table that it is in or, in a header, of the table named so far.
    table: &'static Value,
}

pub fn diagnostics(lines: &Lines) -> Vec<Diagnostic> {
    let text = String::from(&lines.rope);
    let Err(error) = Settings::parse(&text, Path::new("")) else { return Vec::new() };
    let (span, message) = match error.downcast_ref::<toml::de::Error>() {
        Some(error) => (error.span(), error.message().to_owned()),
        None => (quoted_in(&text, &error.to_string()), format!("{error:#}")),
    };
    vec![diagnostic(range(lines, &span.unwrap_or_default()), Severity::Error, "settings", &message)]
}

/// Where the text has a word that the message quotes.
fn quoted_in(text: &str, message: &str) -> Option<Span> {
    let mut quoted = message.split('`').skip(1).step_by(2);
    quoted.find_map(|word| text.rfind(word).map(|start| start..start + word.len()))
}

pub fn completion(lines: &Lines, at: Position) -> Option<CompletionResponse> {
    let text = String::from(&lines.rope);
    let Place { word, before, table } = Place::at(&text, lines.offset(position(at)))?;
    let item = |label: &str, inserted: String, node: &'static Value| CompletionItem {
        label: label.into(),
        kind: Some(CompletionItemKind::PROPERTY),
        documentation: description(node).map(|text| Documentation::String(text.into())),
        text_edit: Some(TextEdit::new(range(lines, &word), inserted).into()),
        ..Default::default()
    };
    let items = match before.split_once('=') {
        Some((key, typed)) if ["", "\""].contains(&typed.trim()) => {
            let values = values(resolved(&table["properties"][key.trim()])).into_iter();
            let items = values.map(|(value, node)| {
                let written = value.to_string();
                let bare = written.trim_matches('"');
                item(bare, if typed.ends_with('"') { bare.into() } else { written.clone() }, node)
            });
            items.collect()
        }
        None if before.trim().is_empty() || is_header(before) => {
            let keys = table["properties"].as_object()?.iter();
            let fitting = keys.filter(|(_, node)| (resolved(node)["type"] == "object") == is_header(before));
            fitting.map(|(key, node)| item(key, key.clone(), node)).collect()
        }
        _ => return None,
    };
    Some(CompletionResponse::Array(items))
}

pub fn hover(lines: &Lines, at: Position, abilities: Abilities) -> Option<Hover> {
    let text = String::from(&lines.rope);
    let place =
        Place::at(&text, lines.offset(position(at))).filter(|place| !place.before.contains(['=', '#']))?;
    let description = description(&place.table["properties"][&text[place.word.clone()]])?;
    Some(markup::hover(description.into(), range(lines, &place.word), abilities))
}

impl<'a> Place<'a> {
    /// Goes by lines, as a file that is being typed does not parse.
    fn at(text: &'a str, offset: usize) -> Option<Self> {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '-';
        let head = text[..offset].trim_end_matches(is_word);
        let word = head.len()..text.len() - text[offset..].trim_start_matches(is_word).len();
        let mut upwards = head.trim_start_matches('\u{feff}').rsplit(['\n', '\r']);
        let before = upwards.clone().next()?;
        let header = upwards.find(|line| is_header(line)).and_then(|line| line.split(']').next());
        let names =
            header.unwrap_or_default().split(|letter| !is_word(letter)).filter(|name| !name.is_empty());
        let table = names.fold(&*SCHEMA, |table, name| resolved(&table["properties"][name]));
        Some(Self { word, before, table })
    }
}

fn is_header(line: &str) -> bool {
    line.trim_start().starts_with('[')
}

/// Past references and, for a list, to what it holds.
fn resolved(node: &'static Value) -> &'static Value {
    let referred = node["$ref"].as_str().and_then(|path| SCHEMA.pointer(path.trim_start_matches('#')));
    referred.or(node.pointer("/allOf/0")).or(node.get("items")).map_or(node, resolved)
}

fn description(node: &'static Value) -> Option<&'static str> {
    node["description"].as_str().or(resolved(node)["description"].as_str())
}

/// Each value that a setting can take, with the schema that describes it.
fn values(setting: &'static Value) -> Vec<(&'static Value, &'static Value)> {
    let listed = |name| setting[name].as_array().into_iter().flatten();
    let flags =
        [&Value::Bool(true), &Value::Bool(false)].into_iter().filter(|_| setting["type"] == "boolean");
    let bare = listed("enum").chain(flags).map(|value| (value, &Value::Null));
    bare.chain(listed("oneOf").map(|variant| (&variant["const"], variant))).collect()
}
