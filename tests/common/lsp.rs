//! A client that speaks framed JSON-RPC to the real server process.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Only ends a test that hangs.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    pub input: Option<ChildStdin>,
    pub capabilities: Value,
    messages: Receiver<Value>,
    pub unread: VecDeque<Value>,
    last_id: u64,
}

impl Client {
    pub fn start() -> Self {
        Self::with(json!({}), None)
    }

    pub fn with(capabilities: Value, folder: Option<&Path>) -> Self {
        let mut client = Self::uninitialised();
        let root = folder.and_then(tower_lsp_server::ls_types::Uri::from_file_path);
        client.capabilities = client
            .request("initialize", json!({"capabilities": capabilities, "rootUri": root}))["capabilities"]
            .take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uninitialised() -> Self {
        Self::with_arguments(&["--stdio"])
    }

    pub fn with_arguments(arguments: &[&str]) -> Self {
        let mut server = Command::new(super::REQLENS)
            .arg("server")
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).is_ok_and(|read| read > 0) {
                let length: usize = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
                let mut body = vec![0; "\r\n".len() + length];
                if output.read_exact(&mut body).is_err()
                    || sender.send(serde_json::from_slice(&body).unwrap()).is_err()
                {
                    break;
                }
                header.clear();
            }
        });
        Self {
            input: server.stdin.take(),
            server,
            capabilities: Value::Null,
            messages,
            unread: VecDeque::new(),
            last_id: 0,
        }
    }

    pub fn send(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.input.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// The whole response, which may be an error.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string());
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.call(method, params);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&wanted) {
                return self.unread.remove(at).unwrap();
            }
            let message = self.messages.recv_timeout(PATIENCE).expect("the server says nothing more");
            if message["method"].is_string() && !message["id"].is_null() {
                self.send(&json!({"jsonrpc": "2.0", "id": message["id"], "result": null}).to_string());
            }
            self.unread.push_back(message);
        }
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let language = if uri.contains(".reqif") { "xml" } else { "markdown" };
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": language, "version": 1, "text": text}}),
        );
    }

    pub fn change(&mut self, uri: &str, version: usize, range: Value, text: &str) {
        let change = json!({"range": range, "text": text});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}),
        );
    }

    pub fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    /// The next diagnostics that are published for a document.
    pub fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        list(self.wait_for(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].take())
    }

    pub fn diagnostics_of_version(&mut self, uri: &str, version: usize) -> Vec<Value> {
        let published =
            |message: &Value| message["params"]["uri"] == uri && message["params"]["version"] == version;
        list(self.wait_for(published)["params"]["diagnostics"].take())
    }

    pub fn hints(&mut self, uri: &str) -> Vec<Value> {
        self.hints_in(uri, range(0, 0, 1 << 30, 0))
    }

    pub fn hints_in(&mut self, uri: &str, range: Value) -> Vec<Value> {
        list(self.request("textDocument/inlayHint", json!({"textDocument": {"uri": uri}, "range": range})))
    }

    pub fn hover(&mut self, uri: &str, line: usize, character: usize) -> Value {
        self.request(
            "textDocument/hover",
            json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}),
        )
    }

    pub fn actions(&mut self, uri: &str, range: Value) -> Vec<Value> {
        list(self.request(
            "textDocument/codeAction",
            json!({"textDocument": {"uri": uri}, "range": range, "context": {"diagnostics": []}}),
        ))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn list(value: Value) -> Vec<Value> {
    serde_json::from_value::<Option<_>>(value).unwrap().unwrap_or_default()
}

pub fn range(line: usize, character: usize, end_line: usize, end_character: usize) -> Value {
    json!({"start": {"line": line, "character": character}, "end": {"line": end_line, "character": end_character}})
}

pub fn caret(line: usize, character: usize) -> Value {
    range(line, character, line, character)
}

/// The parameters of a request at the `‸` in a text.
pub fn at(uri: &str, marked: &str) -> Value {
    let before = &marked[..marked.find('‸').unwrap()];
    let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
    json!({"textDocument": {"uri": uri}, "position": {"line": before.matches('\n').count(), "character": character}})
}

/// The text after the action whose title starts so.
pub fn apply_action(text: &str, actions: &[Value], title: &str) -> String {
    let action = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
    let action = action.unwrap_or_else(|| panic!("no `{title}` in {}", super::column(actions, "/title")));
    apply_edits(text, action["edit"]["changes"].as_object().unwrap().values().next().unwrap())
}

/// Counts in UTF-16 as an editor does, with none of the server's code.
pub fn apply_edits(text: &str, edits: &Value) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    let (feed, carriage) = (u16::from(b'\n'), u16::from(b'\r'));
    let ends = (0..units.len())
        .filter(|&at| units[at] == feed || (units[at] == carriage && units.get(at + 1) != Some(&feed)));
    let starts: Vec<usize> = [0].into_iter().chain(ends.map(|end| end + 1)).collect();
    let offset = |position: &Value| {
        starts[position["line"].as_u64().unwrap() as usize] + position["character"].as_u64().unwrap() as usize
    };
    for edit in edits.as_array().unwrap().iter().rev() {
        units.splice(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap().encode_utf16(),
        );
    }
    String::from_utf16(&units).unwrap()
}
