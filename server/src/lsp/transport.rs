//! The message loop, on standard input and output. The library's own ends at the first message that it cannot
//! decode, which half an emoji in an edit is enough to cause.

use std::panic::AssertUnwindSafe;

use futures::{FutureExt, SinkExt, StreamExt};
use tokio::sync::mpsc;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Id, Response};
use tower_lsp_server::{ExitedError, LspService};
use tower_service::Service;

use super::backend::Backend;
use super::frames::{read_frame, write_frame};
use super::message::{Message, decode};
use super::requirements;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Uninitialised,
    Running,
    ShutDown,
}

/// Serves until the client leaves. The exit code is 0 only if it asked for a shutdown first.
pub fn serve() -> anyhow::Result<u8> {
    let (sender, messages) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        std::iter::from_fn(|| read_frame(&mut input)).try_for_each(|frame| sender.send(decode(frame)).ok())
    });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let phase = runtime.block_on(dispatch(messages));
    runtime.shutdown_background();
    // The process must not end in the middle of a review's frame.
    std::mem::forget(std::io::stdout().lock());
    Ok(u8::from(phase != Phase::ShutDown))
}

/// Tasks first run in the order in which they were spawned, on this one thread, so edits keep their order.
async fn dispatch(mut messages: mpsc::UnboundedReceiver<Message>) -> Phase {
    let (mut service, socket) =
        LspService::build(Backend::new).custom_method(requirements::METHOD, Backend::requirements).finish();
    let (calls_to_client, mut replies) = socket.split();
    tokio::spawn(calls_to_client.for_each(async |call| write_frame(&call)));
    let mut phase = Phase::Uninitialised;
    let mut answers = tokio::task::JoinSet::new();
    while let Some(message) = messages.recv().await {
        match message {
            Message::Call(call) if call.method() == "exit" => break,
            Message::Call(call) => {
                if std::future::poll_fn(|context| service.poll_ready(context)).await.is_err() {
                    break;
                }
                let (id, before) = (call.id().cloned(), phase);
                phase = match (phase, call.method()) {
                    (Phase::Uninitialised, "initialize") => Phase::Running,
                    (Phase::Running, "shutdown") => Phase::ShutDown,
                    _ => phase,
                };
                let answer = response(id, before, service.call(call))
                    .map(|response| response.iter().for_each(write_frame));
                // The library drops all that comes before the answer to `initialize` is out.
                if before == Phase::Uninitialised {
                    answer.await;
                } else {
                    answers.spawn(answer);
                }
                while answers.try_join_next().is_some() {}
            }
            Message::Reply(reply) => drop(replies.send(reply).await),
            Message::Refused(response) => write_frame(&response),
        }
    }
    // A client may send all its requests, close its end, and then read.
    while answers.join_next().await.is_some() {}
    phase
}

/// Every request gets a response, also one that panics or starts with `$/`, where the library would give none.
async fn response(
    id: Option<Id>,
    phase: Phase,
    answer: impl Future<Output = Result<Option<Response>, ExitedError>>,
) -> Option<Response> {
    let is_unknown =
        |response: &Response| response.error().is_some_and(|error| error.code == ErrorCode::MethodNotFound);
    let error = match (AssertUnwindSafe(answer).catch_unwind().await, phase) {
        (Ok(Ok(Some(response))), _) if !is_unknown(&response) => return Some(response),
        (Err(_), _) => Error::internal_error(),
        // The library looks at the phase only for the methods that it knows.
        (_, Phase::Uninitialised) => {
            Error { message: "Server not initialized".into(), ..Error::new(ErrorCode::ServerError(-32002)) }
        }
        (_, Phase::Running) => Error::method_not_found(),
        (_, Phase::ShutDown) => Error::invalid_request(),
    };
    Some(Response::from_error(id?, error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_that_panics_gets_an_error_and_a_notification_nothing() {
        let answer = |id| response(id, Phase::Running, async { panic!("a fault") }).now_or_never().unwrap();
        assert_eq!(answer(Some(7.into())), Some(Response::from_error(7.into(), Error::internal_error())));
        assert_eq!(answer(None), None);
    }
}
