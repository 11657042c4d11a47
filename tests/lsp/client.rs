//! A small editor: it keeps buffers, sends requests, and applies the edits that come back.
//!
//! A place is given as text with a `^` where the cursor is, such as `"^parent(X"`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::common::{folder_with, hornbook};

pub struct Client {
    pub folder: tempfile::TempDir,
    pub server: Child,
    output: BufReader<ChildStdout>,
    /// By name, for files that are open and those that are not.
    pub texts: BTreeMap<String, String>,
    /// The latest for each URI.
    pub published: BTreeMap<String, Value>,
    pub capabilities: Value,
    count: i32,
}

pub fn position(text: &str, offset: usize) -> Value {
    let (line, start) = text[..offset].split('\n').enumerate().last().unwrap();
    json!({ "line": line, "character": start.encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let units = Vec::from_iter(text[start..].encode_utf16().take(number("character")));
    start + String::from_utf16(&units).unwrap().len()
}

impl Client {
    /// A server that has been told nothing yet, beside a folder with these files.
    pub fn start(files: &[(&str, &str)]) -> Client {
        let mut command = hornbook();
        command.arg("--lsp").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let texts = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        let (folder, (published, capabilities, count)) = (folder_with(files), Default::default());
        Client { folder, server, output, texts, published, capabilities, count }
    }

    pub fn initialize(&mut self, capabilities: Value) {
        let params = json!({ "rootUri": self.uri(""), "capabilities": capabilities });
        self.capabilities = self.ask("initialize", params)["result"]["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    /// The first of the files is open.
    pub fn with(files: &[(&str, &str)]) -> Client {
        let mut client = Client::start(files);
        client.initialize(json!({ "textDocument": {
            "hover": { "contentFormat": ["markdown"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        }}));
        files.iter().take(1).for_each(|(name, text)| client.open(name, text));
        client
    }

    /// A name with a colon in it is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            return name.to_owned();
        }
        const ESCAPED: &percent_encoding::AsciiSet =
            &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');
        let path = format!("{}/{name}", self.folder.path().display()).replace('\\', "/");
        format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
    }

    fn name(&self, uri: &str) -> String {
        let inside = uri.strip_prefix(&self.uri(""));
        inside.map_or(uri.into(), |it| percent_decode_str(it).decode_utf8().unwrap().into())
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &[u8]) {
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        self.send(message.to_string().as_bytes());
    }

    /// The next reply. Anything on standard output but a message fails the test.
    pub fn reply(&mut self) -> Value {
        loop {
            let mut header = String::new();
            (0..2).for_each(|_| assert!(self.output.read_line(&mut header).unwrap() > 0));
            let length = header.strip_prefix("Content-Length: ").expect(&header);
            let mut body = vec![0; length.trim().parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            let mut message: Value = serde_json::from_slice(&body).unwrap();
            assert_eq!(message["jsonrpc"], "2.0");
            if message["method"] == "textDocument/publishDiagnostics" {
                let uri = message["params"]["uri"].as_str().unwrap().to_owned();
                self.published.insert(uri, message["params"].take());
            } else if message["method"].is_null() {
                return message;
            }
        }
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        let message = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.send(message.to_string().as_bytes());
        let reply = self.reply();
        assert_eq!(reply["id"], id);
        reply
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let document =
            json!({ "uri": self.uri(name), "languageId": "prolog", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Replaces the first `old` in a buffer, and tells the server only of that.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = self.texts.get_mut(name).unwrap();
        let start = text.find(old).expect(old);
        let range =
            json!({ "start": position(text, start), "end": position(text, start + old.len()) });
        *text = text.replacen(old, new, 1);
        self.change(name, json!([{ "range": range, "text": new }]));
    }

    pub fn change(&mut self, name: &str, changes: Value) {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// The server sends what it has found before it answers any request.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.ask("$/nothing", Value::Null);
        let latest = self.published.get(&self.uri(name));
        latest.map(|it| it["diagnostics"].as_array().unwrap().clone()).unwrap_or_default()
    }

    /// `line text` for a range, with lines counted from 1.
    pub fn shown(&self, name: &str, range: &Value) -> String {
        let text = &self.texts[name];
        let inside = &text[offset(text, &range["start"])..offset(text, &range["end"])];
        format!("{} {inside}", range["start"]["line"].as_u64().unwrap() + 1)
    }

    /// `code line text` for each finding.
    pub fn findings(&mut self, name: &str) -> Vec<String> {
        let all = self.diagnostics(name);
        let shown = |it: &Value| {
            format!("{} {}", it["code"].as_str().unwrap(), self.shown(name, &it["range"]))
        };
        all.iter().map(shown).collect()
    }

    /// The whole reply to `textDocument/{request}` at a place, with `more` parameters.
    pub fn at(&mut self, request: &str, name: &str, place: &str, mut more: Value) -> Value {
        let text = &self.texts[name];
        let start = text.find(&place.replace('^', "")).expect(place);
        more["position"] = position(text, start + place.find('^').unwrap());
        more["textDocument"] = json!({ "uri": self.uri(name) });
        self.ask(&format!("textDocument/{request}"), more)
    }

    /// `file:line text` for each location.
    fn locations(&self, reply: &Value) -> Vec<String> {
        assert!(reply["error"].is_null(), "{reply}");
        let shown = |it: &Value| {
            let name = self.name(it["uri"].as_str().unwrap());
            format!("{name}:{}", self.shown(&name, &it["range"]))
        };
        reply["result"].as_array().into_iter().flatten().map(shown).collect()
    }

    pub fn definition(&mut self, name: &str, place: &str) -> Vec<String> {
        let reply = self.at("definition", name, place, json!({}));
        self.locations(&reply)
    }

    pub fn references(&mut self, name: &str, place: &str, with_heads: bool) -> Vec<String> {
        let context = json!({ "context": { "includeDeclaration": with_heads } });
        let reply = self.at("references", name, place, context);
        self.locations(&reply)
    }

    /// The text after these edits.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let (old, mut edits) = (&self.texts[name], Vec::from_iter(edits.as_array().unwrap()));
        edits.sort_by_key(|edit| offset(old, &edit["range"]["start"]));
        edits.iter().rfold(old.clone(), |mut text, edit| {
            let [start, end] = ["start", "end"].map(|key| offset(old, &edit["range"][key]));
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
            text
        })
    }

    /// The new text of each file that a workspace edit changes.
    pub fn applied(&self, edit: &Value) -> BTreeMap<String, String> {
        let one =
            |(uri, edits): (&String, _)| (self.name(uri), self.edited(&self.name(uri), edits));
        edit["changes"].as_object().unwrap().iter().map(one).collect()
    }

    pub fn rename(
        &mut self,
        name: &str,
        place: &str,
        new: &str,
    ) -> Result<BTreeMap<String, String>, String> {
        let reply = self.at("rename", name, place, json!({ "newName": new }));
        match reply["error"]["message"].as_str() {
            Some(reason) => Err(reason.to_owned()),
            None => Ok(self.applied(&reply["result"])),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
