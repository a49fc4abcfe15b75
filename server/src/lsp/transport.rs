//! Framed messages on standard input and output. The library's own loop ends at the first message that it
//! cannot decode, which half an emoji in an edit is enough to cause.

use std::io::{BufRead, Read, Write};
use std::panic::AssertUnwindSafe;
use std::sync::LazyLock;

use futures::{FutureExt, SinkExt, StreamExt};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::{Captures, Regex};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::{ExitedError, LspService};
use tower_service::Service;

use super::backend::Backend;
use super::requirements;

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

enum Message {
    Call(Request),
    Reply(Response),
    Undecodable(Error),
}

/// Serves until the client leaves. The exit code is 0 only if it asked for a shutdown first.
pub fn serve() -> anyhow::Result<u8> {
    let (sender, messages) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        std::iter::from_fn(|| read_frame(&mut input)).try_for_each(|body| sender.send(decode(&body)).ok())
    });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let shut_down = runtime.block_on(dispatch(messages));
    runtime.shutdown_background();
    Ok(u8::from(!shut_down))
}

/// Tasks first run in the order in which they were spawned, on this one thread, so edits keep their order.
async fn dispatch(mut messages: mpsc::UnboundedReceiver<Message>) -> bool {
    let (mut service, socket) =
        LspService::build(Backend::new).custom_method(requirements::METHOD, Backend::requirements).finish();
    let (calls_to_client, mut replies) = socket.split();
    tokio::spawn(calls_to_client.for_each(async |call| write_frame(&call)));
    let mut shut_down = false;
    let mut answers = tokio::task::JoinSet::new();
    while let Some(message) = messages.recv().await {
        match message {
            Message::Call(call) if call.method() == "exit" => break,
            Message::Call(call) => {
                shut_down |= call.method() == "shutdown";
                if std::future::poll_fn(|context| service.poll_ready(context)).await.is_err() {
                    break;
                }
                let (id, is_initialize) = (call.id().cloned(), call.method() == "initialize");
                let answer = respond(id, service.call(call));
                // The library drops all that comes before this answer is out.
                if is_initialize {
                    answer.await;
                } else {
                    answers.spawn(answer);
                }
                while answers.try_join_next().is_some() {}
            }
            Message::Reply(reply) => drop(replies.send(reply).await),
            Message::Undecodable(error) => write_frame(&Response::from_error(Id::Null, error)),
        }
    }
    // A client may send all its requests, close its end, and then read.
    while answers.join_next().await.is_some() {}
    shut_down
}

/// Every request gets a response, also one that panics or starts with `$/`, where the library would give none.
async fn respond(id: Option<Id>, answer: impl Future<Output = Result<Option<Response>, ExitedError>>) {
    let error = match AssertUnwindSafe(answer).catch_unwind().await {
        Ok(Ok(Some(response))) => return write_frame(&response),
        Ok(_) => Error::method_not_found(),
        Err(_) => Error::internal_error(),
    };
    id.into_iter().for_each(|id| write_frame(&Response::from_error(id, error.clone())));
}

/// `None` at the end of the input.
fn read_frame(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let line = input.lines().next()?.ok()?;
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse().ok()
            }
            None if length.is_some() => break,
            _ => {}
        }
    }
    let mut body = Vec::new();
    (input.take(length?).read_to_end(&mut body).ok()? as u64 == length?).then_some(body)
}

/// If the client has gone, the input ends too.
fn write_frame(message: &impl Serialize) {
    let body = serde_json::to_vec(message).expect("a message is JSON");
    let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes(), body].concat();
    let mut output = std::io::stdout().lock();
    let _ = output.write_all(&frame).and_then(|()| output.flush());
}

fn decode(body: &[u8]) -> Message {
    let parsed = serde_json::from_slice(body).or_else(|_| serde_json::from_str(&whole_characters(body)));
    let Ok::<Value, _>(mut message) = parsed else { return Message::Undecodable(Error::parse_error()) };
    escape_uris(&mut message);
    // The library refuses a client for one value that it does not know, which the protocol forbids.
    if message["method"] == "initialize" {
        message["params"] = json!({"capabilities": {}, "initializationOptions": message["params"]});
    }
    if let Some(fields) = message.as_object_mut() {
        fields.retain(|name, value| name != "params" || !value.is_null());
    }
    let decoded = match message.get("method") {
        Some(_) => serde_json::from_value(message).map(Message::Call),
        None => serde_json::from_value(message).map(Message::Reply),
    };
    decoded.unwrap_or(Message::Undecodable(Error::invalid_request()))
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
