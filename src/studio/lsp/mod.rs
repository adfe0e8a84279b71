//! `wetpaint lsp`, which serves [`crate::language`] to other editors by the Language Server Protocol.
//!
//! - Questions are answered in turn on the main thread, since none of them compiles anything.
//! - Errors are found on a thread of their own, which skips to the newest text, so typing never waits for them.
//! - The protocol's lines and UTF-16 columns become bytes in [`convert`], and nothing else sees them.

mod answers;
mod checking;
mod convert;
mod documents;

use gen_lsp_types as lsp;
use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::base::diagnostic::Diagnostic;
use crate::project::load::Request;
use crate::project::sketch::could_matter;
use checking::{Change, Checking};
use documents::Documents;

/// Serves on standard input and output until the editor says to stop. Every sketch is read as `template` says.
pub fn serve(template: Request) -> Result<(), Diagnostic> {
    let (connection, threads) = Connection::stdio();
    let ending =
        run(&connection, template).map_err(|cause| Diagnostic::error(format!("the editor broke off: {cause}")));
    drop(connection);
    ending?;
    threads.join().map_err(|cause| Diagnostic::error(format!("the editor broke off: {cause}")))
}

fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full, "save": true },
        "completionProvider": { "triggerCharacters": [".", "\"", "@", "#"] },
        "hoverProvider": true,
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QuickFix] },
        "colorProvider": true,
    })
}

fn run(connection: &Connection, template: Request) -> Result<(), Box<dyn std::error::Error>> {
    let (id, client) = connection.initialize_start()?;
    let about = json!({ "name": "wetpaint", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": about }))?;
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        connection.sender.send(request_to_watch().into())?;
    }

    let sender = connection.sender.clone();
    let checking = Checking::start(move |notification| _ = sender.send(notification.into()))?;
    let mut documents = Documents::new(template);
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => {
                let response = match answers::answer(&request.method, request.params, &mut documents, &checking) {
                    Ok(result) => Response::new_ok(request.id, result),
                    Err(refusal) => Response::new_err(request.id, refusal.code as i32, refusal.message),
                };
                connection.sender.send(response.into())?;
            }
            Message::Notification(notification) if notification.method == "exit" => break,
            // A notification cannot be refused, so one that makes no sense is passed over.
            Message::Notification(notification) => {
                if let Some(change) = follow(notification, &mut documents) {
                    checking.check(documents.snapshot(), change);
                }
            }
            Message::Response(_) => {}
        }
    }
    Ok(())
}

/// The window saves values to `sketch.toml`, and pictures come and go, while the editor is open.
fn request_to_watch() -> lsp_server::Request {
    let watchers = json!({ "watchers": [{ "globPattern": "**/*.*" }] });
    let registration =
        json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": watchers });
    lsp_server::Request::new(0.into(), "client/registerCapability".into(), json!({ "registrations": [registration] }))
}

/// Keeps `documents` as the editor has them, and returns what has changed.
fn follow(notification: Notification, documents: &mut Documents) -> Option<Change> {
    let Notification { method, params } = notification;
    match method.as_str() {
        "textDocument/didOpen" => {
            let item = parse::<lsp::DidOpenTextDocumentParams>(params).ok()?.text_document;
            documents.write(item.uri, item.version, &item.text)?;
        }
        "textDocument/didChange" => {
            let text = params["contentChanges"].as_array()?.last()?["text"].as_str()?;
            let document = &params["textDocument"];
            let version = parse(document["version"].clone()).ok()?;
            return documents.write(parse(document["uri"].clone()).ok()?, version, text).map(Change::Text);
        }
        "textDocument/didClose" => {
            documents.close(&parse::<lsp::DidCloseTextDocumentParams>(params).ok()?.text_document.uri)
        }
        "textDocument/didSave" => {}
        "workspace/didChangeWatchedFiles" => {
            let events = parse::<lsp::DidChangeWatchedFilesParams>(params).ok()?.changes;
            events.iter().filter_map(|event| convert::path_of(&event.uri)).find(|path| could_matter(path))?;
        }
        _ => return None,
    }
    documents.find_sketches();
    Some(Change::Anything)
}

/// Why a request has no answer.
struct Refusal {
    code: ErrorCode,
    message: String,
}

impl From<Diagnostic> for Refusal {
    fn from(fault: Diagnostic) -> Self {
        Self { code: ErrorCode::RequestFailed, message: fault.message }
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params)
        .map_err(|cause| Refusal { code: ErrorCode::InvalidParams, message: cause.to_string() })
}
