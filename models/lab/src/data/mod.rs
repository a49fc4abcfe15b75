//! Labelled sentences, read from JSON Lines or CSV.

mod sheet;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub text: String,
    /// Empty where unknown.
    #[serde(default, deserialize_with = "name_or_number")]
    pub project: String,
    #[serde(default, deserialize_with = "name_or_number")]
    pub lang: String,
    #[serde(default)]
    pub labels: Vec<String>,
    /// Every other field or column.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

impl Row {
    /// Another field, where it holds a string.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name)?.as_str()
    }

    /// The strings of another field that holds a list.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.fields.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }
}

fn name_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(String::new()),
        Value::String(name) => Ok(name),
        Value::Number(number) => Ok(number.to_string()),
        other => Err(serde::de::Error::custom(format!("expected a name, found {other}"))),
    }
}

/// Reads JSON Lines if the file starts with `{`, and CSV otherwise.
pub fn load(path: impl AsRef<Path>) -> Result<Vec<Row>> {
    let path = path.as_ref();
    let read = || parse(&std::fs::read(path)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn parse(bytes: &[u8]) -> Result<Vec<Row>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        bail!("it is not UTF-8 text; save it as \"CSV UTF-8\" or as JSON Lines");
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = without_fence(&text);
    let rows = if text.trim_start().starts_with('{') { json_lines(text)? } else { sheet::parse(text)? };
    ensure!(!rows.is_empty(), "it has no rows");
    Ok(rows)
}

/// Rows that were copied with their Markdown code fence. Line numbers stay as they are.
fn without_fence(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    inside.map_or(text, |inside| inside.trim_start_matches(|letter| letter != '\n'))
}

fn json_lines(text: &str) -> Result<Vec<Row>> {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(number, line)| serde_json::from_str(line).with_context(|| format!("line {number}")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        format!("{:#}", parse(text.as_bytes()).unwrap_err())
    }

    #[test]
    fn json_lines_keep_their_other_fields() {
        let text =
            "\u{feff}{\"text\":\"a\",\"project\":3,\"kind\":\"none\",\"categories\":[\"audit\"]}\r\n\r\n";
        let rows = parse(text.as_bytes()).unwrap();
        assert_eq!((rows[0].project.as_str(), rows[0].field("kind")), ("3", Some("none")));
        assert_eq!(rows[0].list("categories").collect::<Vec<_>>(), ["audit"]);
    }

    #[test]
    fn sheets_read_the_same_however_they_are_saved() {
        let clean = parse(b"text,labels\n\"Log in, fast\",SE|PE\nPrint,F\n").unwrap();
        assert_eq!(clean[0].labels, ["SE", "PE"]);
        for saved in [
            "\u{feff}Text;Labels\r\nLog in, fast;\"SE; PE\"\r\n;\r\nPrint;F",
            "Our requirements\t\r\r TEXT \tLabel\rLog in, fast\tSE, PE\rPrint\tF\r",
            "```csv\ntext,labels\n\"Log in, fast\",SE|PE\nPrint,F\n```\n",
            "sep=;\nRequirement Text;class;\nLog in, fast;SE|PE;\nPrint;F;\n",
        ] {
            assert_eq!(parse(saved.as_bytes()).unwrap(), clean, "{saved:?}");
        }
    }

    #[test]
    fn a_bad_row_is_named() {
        assert!(error("{\"text\":\"a\"}\n{\"labels\":[]}").contains("line 2: missing field `text`"));
        assert!(error("text,labels\na,F\nb, c,F\n").contains("line 3 has 3 cells"));
        assert!(error("text,labels\n,F\n").contains("line 2 has no text"));
        assert!(error("a,b\n1,2\n").contains("no header"));
    }
}
