//! Decodes a message, and first mends what real editors send and the library would refuse.

use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

use super::frames::Frame;

/// Some editors leave these raw in a path, and the library would drop the message.
const FORBIDDEN_IN_URIS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub enum Message {
    Call(Request),
    Reply(Response),
    /// It cannot be decoded, and this is the answer.
    Refused(Response),
}

pub fn decode(Frame { body, is_utf8 }: Frame) -> Message {
    let parsed = serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&whole_characters(&body)));
    let Ok::<Value, _>(mut message) = parsed else {
        return Message::Refused(Response::from_error(Id::Null, Error::parse_error()));
    };
    escape_uris(&mut message);
    // The library refuses a client for one value that it does not know, which the protocol forbids.
    if message["method"] == "initialize" {
        message["params"] = json!({"capabilities": {}, "initializationOptions": message["params"]});
    }
    if let Some(fields) = message.as_object_mut() {
        fields.retain(|name, value| name != "params" || !value.is_null());
    }
    // A reply's id is one of the server's own, which means another request to the client.
    let id = message.get("method").and_then(|_| Id::deserialize(&message["id"]).ok()).unwrap_or(Id::Null);
    let decoded = match message.get("method") {
        Some(_) => serde_json::from_value(message).map(Message::Call),
        None => serde_json::from_value(message).map(Message::Reply),
    };
    let refusal = || Message::Refused(Response::from_error(id, Error::invalid_request()));
    decoded.ok().filter(|_| is_utf8).unwrap_or_else(refusal)
}

/// An editor's buffer may hold half a surrogate pair, or stray bytes. Each becomes U+FFFD.
fn whole_characters(body: &[u8]) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\\\")
            .expect("valid")
    });
    let mended = |escape: &Captures| escape.get(1).map_or(&escape[0], |_| "\u{fffd}").to_owned();
    ESCAPE.replace_all(&String::from_utf8_lossy(body), mended).into_owned()
}

fn escape_uris(value: &mut Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(escape_uris),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::String(uri) if name == "uri" || name == "rootUri" => {
                        *uri = utf8_percent_encode(uri, FORBIDDEN_IN_URIS).to_string()
                    }
                    _ => escape_uris(field),
                }
            }
        }
        _ => {}
    }
}
