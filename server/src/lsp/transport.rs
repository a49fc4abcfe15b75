//! Standard input and output, and what the protocol library leaves to us: odd URIs and the exit code.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;
use tower_lsp_server::jsonrpc::Request;
use tower_lsp_server::{LspService, Server};
use tower_service::Service;

use super::backend::Backend;

/// Slow requests must not fill all the places, or edits would wait behind them.
const CONCURRENT_MESSAGES: usize = 64;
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

/// Serves until the client leaves. The exit code is 0 only if it asked for a shutdown first.
pub fn serve() -> anyhow::Result<u8> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (service, socket) = LspService::new(Backend::new);
    let shut_down = Arc::new(AtomicBool::new(false));
    let server =
        Server::new(tokio::io::stdin(), tokio::io::stdout(), socket).concurrency_level(CONCURRENT_MESSAGES);
    runtime.block_on(server.serve(Doorway { service, shut_down: Arc::clone(&shut_down) }));
    // A read of standard input may still be blocked.
    runtime.shutdown_background();
    Ok(u8::from(!shut_down.load(Ordering::Relaxed)))
}

struct Doorway {
    service: LspService<Backend>,
    shut_down: Arc<AtomicBool>,
}

impl Service<Request> for Doorway {
    type Response = <LspService<Backend> as Service<Request>>::Response;
    type Error = <LspService<Backend> as Service<Request>>::Error;
    type Future = <LspService<Backend> as Service<Request>>::Future;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.service.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let (method, id, params) = request.into_parts();
        self.shut_down.fetch_or(method == "shutdown", Ordering::Relaxed);
        let mut request = Request::build(method);
        if let Some(id) = id {
            request = request.id(id);
        }
        if let Some(mut params) = params.filter(|params| !params.is_null()) {
            escape_uris(&mut params);
            request = request.params(params);
        }
        self.service.call(request.finish())
    }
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
