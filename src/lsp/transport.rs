//! Messages on standard input and output.
//!
//! lsp-server's own reader gives up at the first bad message, and does not say what was wrong with
//! it. So the frames are read here, and a bad one costs only itself.

use std::collections::HashMap;
use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, channel};

use lsp_server::{ErrorCode, Message, Notification};
use serde::Serialize;
use serde_json::{Value, json};

use super::uris;

pub enum Incoming {
    Message(Message),
    /// `id` is null if it cannot be told.
    Malformed {
        id: Value,
        code: ErrorCode,
        reason: String,
    },
}

pub struct Transport {
    frames: Receiver<Result<Value, String>>,
    /// How the client spelt each URI that had to be mended, such as one with a space in it.
    spellings: HashMap<String, String>,
}

/// The next message's JSON, or why it has none. `None` at the end of the input.
fn read_frame(input: &mut impl BufRead) -> Option<Result<Value, String>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        // The body of a message whose length was wrong may stand before it.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse::<u64>().ok();
        } else if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
    }
    let Some(length) = length else { return Some(Err("It has no Content-Length.".into())) };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    Some(serde_json::from_slice(&body).map_err(|error| format!("It is no JSON: {error}.")))
}

/// Replaces the URIs in a message for which `other` gives one. The parser bounds the depth.
fn respell(value: &mut Value, other: &mut impl FnMut(&str) -> Option<String>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, other)),
        Value::Object(fields) => {
            for (key, field) in fields {
                match (&**key, field) {
                    ("uri" | "rootUri", Value::String(uri)) => {
                        *uri = other(uri).unwrap_or_else(|| std::mem::take(uri))
                    }
                    ("changes", Value::Object(edits)) => {
                        let all = std::mem::take(edits).into_iter();
                        *edits = all.map(|(uri, it)| (other(&uri).unwrap_or(uri), it)).collect();
                    }
                    (_, field) => respell(field, other),
                }
            }
        }
        _ => {}
    }
}

fn write_frame(body: &Value) -> io::Result<()> {
    let (text, mut output) = (body.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| output.flush())
}

impl Transport {
    /// A thread reads ahead, so that the client can write while the server works.
    pub fn open() -> Transport {
        let (sender, frames) = channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while read_frame(&mut input).is_some_and(|frame| sender.send(frame).is_ok()) {}
        });
        Transport { frames, spellings: HashMap::new() }
    }

    /// Waits for a message. `None` once the client has gone.
    pub fn next(&mut self) -> Option<Incoming> {
        self.frames.recv().ok().map(|frame| self.understand(frame))
    }

    /// A message that has already come.
    pub fn waiting(&mut self) -> Option<Incoming> {
        self.frames.try_recv().ok().map(|frame| self.understand(frame))
    }

    fn understand(&mut self, frame: Result<Value, String>) -> Incoming {
        let mut value = match frame {
            Ok(value) => value,
            Err(reason) => {
                return Incoming::Malformed {
                    id: Value::Null,
                    code: ErrorCode::ParseError,
                    reason,
                };
            }
        };
        respell(&mut value, &mut |uri| {
            let mended = uris::mended(uri)?;
            self.spellings.insert(mended.clone(), uri.to_owned());
            Some(mended)
        });
        let id = value.get("id").filter(|id| id.is_number() || id.is_string()).cloned();
        let has = |key| value.get(key).is_some();
        let message = match (has("id"), has("method")) {
            (true, true) => serde_json::from_value(value).map(Message::Request),
            (true, false) if has("result") || has("error") => {
                // The server asks nothing, and a reply to a reply could go on for ever.
                Ok(Notification::new("$/reply".into(), ()).into())
            }
            _ => serde_json::from_value(value).map(Message::Notification),
        };
        message.map_or_else(
            |error| Incoming::Malformed {
                id: id.unwrap_or_default(),
                code: ErrorCode::InvalidRequest,
                reason: format!("It is no request and no notification: {error}."),
            },
            Incoming::Message,
        )
    }

    pub fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        let mut body = json!(message.into());
        body["jsonrpc"] = json!("2.0");
        if !self.spellings.is_empty() {
            respell(&mut body, &mut |uri| self.spellings.get(uri).cloned());
        }
        write_frame(&body)
    }

    pub fn notify(&mut self, method: &str, params: impl Serialize) -> io::Result<()> {
        self.send(Notification::new(method.into(), params))
    }

    pub fn reject(&mut self, id: Value, code: ErrorCode, reason: String) -> io::Result<()> {
        let error = json!({ "code": code as i32, "message": format!("A bad message. {reason}") });
        write_frame(&json!({ "jsonrpc": "2.0", "id": id, "error": error }))
    }
}
