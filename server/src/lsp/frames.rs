//! The base protocol: a header, an empty line and a body.

use std::io::{BufRead, Read, Write};

use serde::Serialize;

pub struct Frame {
    pub body: Vec<u8>,
    /// Its header names no other character set.
    pub is_utf8: bool,
}

/// `None` at the end of the input.
pub fn read_frame(input: &mut impl BufRead) -> Option<Frame> {
    let (mut length, mut is_utf8) = (None, true);
    loop {
        let line = input.split(b'\n').next()?.ok()?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        // What is left of a frame with a wrong length may stand before the next header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if let Some((_, charset)) = line.split_once("charset=") {
            is_utf8 = ["utf-8", "utf8"].iter().any(|name| charset.trim_matches('"').starts_with(name));
        } else if line.is_empty() && length.is_some() {
            break;
        }
    }
    let mut body = Vec::new();
    (input.take(length?).read_to_end(&mut body).ok()? as u64 == length?).then_some(Frame { body, is_utf8 })
}

pub fn write_frame(message: &impl Serialize) {
    write_frame_if(message, || true);
}

/// `is_wanted` is asked when no other frame can come between its answer and this one, and that answer is returned.
pub fn write_frame_if(message: &impl Serialize, is_wanted: impl FnOnce() -> bool) -> bool {
    let body = serde_json::to_vec(message).expect("a message is JSON");
    let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes(), body].concat();
    let mut output = std::io::stdout().lock();
    let is_wanted = is_wanted();
    if is_wanted {
        // If the client has gone, the input ends too.
        let _ = output.write_all(&frame).and_then(|()| output.flush());
    }
    is_wanted
}
