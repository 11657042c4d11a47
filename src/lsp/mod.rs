//! `hornbook --lsp`: a language server, over standard input and output.
//!
//! This file follows the protocol's life cycle, and hands each message on. The [`workspace`] has
//! the open buffers, and makes a [`program`] of each by linting its main file, with the buffers in
//! place of the disk. Nothing is ever run.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod findings;
mod hints;
mod navigation;
mod overlay;
mod positions;
mod program;
mod survey;
mod transport;
mod uris;
mod workspace;

use std::io;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use findings::Published;
use positions::Encoding;
use transport::{Incoming, Transport};
use workspace::Workspace;

/// Why a request has no result.
struct Refusal(ErrorCode, String);

/// A sound request that cannot be met, with the reason for the user.
impl From<String> for Refusal {
    fn from(reason: String) -> Refusal {
        Refusal(ErrorCode::RequestFailed, reason)
    }
}

type Reply<T> = Result<T, Refusal>;

/// What the editor can show.
struct Client {
    has_markdown: bool,
    has_symbol_tree: bool,
}

struct Server {
    client: Client,
    workspace: Workspace,
    published: Published,
    is_shut_down: bool,
}

/// Serves until the client leaves. Gives the exit status: 0 if it asked for a shutdown first.
pub fn serve() -> i32 {
    let mut server = None;
    match converse(&mut Transport::open(), &mut server) {
        Ok(()) => i32::from(!server.is_some_and(|server| server.is_shut_down)),
        // Nobody is left to tell.
        Err(_) => 1,
    }
}

fn converse(transport: &mut Transport, server: &mut Option<Server>) -> io::Result<()> {
    loop {
        // Changes that have queued up are all applied before any is analysed.
        let waiting = transport.waiting();
        let is_change = matches!(&waiting, Some(Incoming::Message(Message::Notification(it))) if it.method != "exit");
        if let Some(server) = server.as_mut().filter(|it| !is_change && !it.is_shut_down) {
            server.published.update(&mut server.workspace, transport)?;
        }
        match waiting.or_else(|| transport.next()) {
            None => return Ok(()),
            Some(Incoming::Malformed { id, code, reason }) => transport.reject(id, code, reason)?,
            Some(Incoming::Message(Message::Response(_))) => {}
            Some(Incoming::Message(Message::Notification(Notification { method, params }))) => {
                if method == "exit" {
                    return Ok(());
                }
                let outcome = server.as_mut().map(|server| server.notice(&method, params));
                if let Some(Err(Refusal(_, reason))) = outcome {
                    let message = format!("{method}: {reason}");
                    transport
                        .notify("window/logMessage", json!({ "type": 1, "message": message }))?;
                }
            }
            Some(Incoming::Message(Message::Request(Request { id, method, params }))) => {
                let reply = match server {
                    Some(server) => server.answer(&method, params),
                    None if method == "initialize" => {
                        Server::new(&params).map(|new| server.insert(new).capabilities())
                    }
                    None => Err(Refusal(
                        ErrorCode::ServerNotInitialized,
                        "Send `initialize` first.".into(),
                    )),
                };
                transport.send(match reply {
                    Ok(result) => Response::new_ok(id, result),
                    Err(Refusal(code, reason)) => Response::new_err(id, code as i32, reason),
                })?;
            }
        }
    }
}

fn parsed<P: DeserializeOwned>(params: Value) -> Reply<P> {
    serde_json::from_value(params).map_err(|error| {
        Refusal(ErrorCode::InvalidParams, format!("The parameters are wrong: {error}."))
    })
}

impl Server {
    /// Only what matters is read, so that a client with an odd capability is still served.
    fn new(params: &Value) -> Reply<Server> {
        if !params.is_object() {
            return Err(Refusal(ErrorCode::InvalidParams, "The parameters are no object.".into()));
        }
        let list =
            |pointer| params.pointer(pointer).and_then(Value::as_array).into_iter().flatten();
        let mut encodings =
            list("/capabilities/general/positionEncodings").filter_map(Value::as_str);
        let mut workspace = Workspace::new(encodings.find_map(Encoding::named).unwrap_or_default());
        let folders = list("/workspaceFolders").map(|folder| &folder["uri"]);
        folders
            .chain([&params["rootUri"]])
            .filter_map(Value::as_str)
            .for_each(|it| workspace.add_root(it));
        let abilities = &params["capabilities"]["textDocument"];
        let client = Client {
            has_markdown: list("/capabilities/textDocument/hover/contentFormat")
                .any(|it| it == "markdown"),
            has_symbol_tree: abilities["documentSymbol"]["hierarchicalDocumentSymbolSupport"]
                == true,
        };
        Ok(Server { client, workspace, published: Published::default(), is_shut_down: false })
    }

    fn capabilities(&self) -> Value {
        let incremental = lsp_types::TextDocumentSyncKind::INCREMENTAL;
        json!({
            "serverInfo": { "name": "hornbook", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": self.workspace.encoding.name(),
                "textDocumentSync": { "openClose": true, "change": incremental, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": { "prepareProvider": true },
                "hoverProvider": true,
                "completionProvider": { "resolveProvider": true },
                "documentSymbolProvider": true,
                "documentOnTypeFormattingProvider": { "firstTriggerCharacter": "\n" },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn answer(&mut self, method: &str, params: Value) -> Reply<Value> {
        let invalid = |reason: &str| Err(Refusal(ErrorCode::InvalidRequest, reason.into()));
        match method {
            _ if self.is_shut_down => invalid("The server has been shut down."),
            "initialize" => invalid("The server has been initialized already."),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "textDocument/codeAction" => self.with(params, Server::quick_fixes),
            "textDocument/definition" => self.with(params, Server::definition),
            "textDocument/references" => self.with(params, Server::references),
            "textDocument/documentHighlight" => self.with(params, Server::highlights),
            "textDocument/prepareRename" => self.with(params, Server::prepare_rename),
            "textDocument/rename" => self.with(params, Server::rename),
            "textDocument/hover" => self.with(params, Server::hover),
            "textDocument/completion" => self.with(params, Server::completions),
            "completionItem/resolve" => self.with(params, Server::with_help),
            "textDocument/documentSymbol" => self.with(params, Server::outline),
            "textDocument/onTypeFormatting" => self.with(params, Server::indentation),
            _ => Err(Refusal(ErrorCode::MethodNotFound, format!("There is no method {method}."))),
        }
    }

    fn with<P: DeserializeOwned, R: Serialize>(
        &mut self,
        params: Value,
        handle: fn(&mut Server, P) -> Reply<R>,
    ) -> Reply<Value> {
        Ok(json!(handle(self, parsed(params)?)?))
    }

    fn notice(&mut self, method: &str, params: Value) -> Reply<()> {
        let workspace = &mut self.workspace;
        match method {
            "textDocument/didOpen" => {
                workspace.open(parsed::<DidOpenTextDocumentParams>(params)?.text_document)
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } =
                    parsed(params)?;
                workspace.change(&text_document, content_changes)?
            }
            "textDocument/didClose" => {
                workspace.close(&parsed::<DidCloseTextDocumentParams>(params)?.text_document.uri)
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => workspace.doubt_disk(),
            "workspace/didChangeWorkspaceFolders" => {
                let event = parsed::<DidChangeWorkspaceFoldersParams>(params)?.event;
                event.removed.iter().for_each(|it| workspace.remove_root(it.uri.as_str()));
                event.added.iter().for_each(|it| workspace.add_root(it.uri.as_str()));
            }
            _ => {}
        }
        Ok(())
    }
}
