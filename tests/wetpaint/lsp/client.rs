//! The editor's side of `wetpaint lsp`, with one sketch open.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::Folder;

/// A server that says nothing for this long has hung.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub folder: Folder,
    server: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    /// Requests and versions are numbered from this one count.
    count: i32,
    /// These are the newest diagnostics of each URI.
    published: HashMap<String, Value>,
}

impl Client {
    pub fn start(files: &[(&str, &str)]) -> Self {
        let folder = Folder::new(files);
        let mut server = folder.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = server.stdin.take().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let mut client = Self { folder, server, input, messages, count: 0, published: HashMap::new() };
        client.request("initialize", json!({ "capabilities": {} })).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        Uri::from_file_path(self.folder.path(name)).unwrap().into()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    /// Returns the result, or the message of the refusal.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.count += 1;
        Message::from(Request::new(self.count.into(), method.into(), params)).write(&mut self.input).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|refusal| refusal.message);
            }
        }
    }

    fn receive(&mut self) -> Message {
        let message = self.messages.recv_timeout(PATIENCE).expect("the server answers");
        if let Message::Notification(Notification { params, .. }) = &message {
            self.published.insert(params["uri"].as_str().unwrap().into(), params.clone());
        }
        message
    }

    /// Opens the file with `text` in it, and returns its diagnostics.
    pub fn open(&mut self, name: &str, text: &str) -> Vec<Value> {
        self.count += 1;
        let item = json!({ "uri": self.uri(name), "languageId": "", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.diagnostics_of_version(name, self.count)
    }

    /// Replaces the text of an open file, and returns its version.
    pub fn change(&mut self, name: &str, text: &str) -> i32 {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.count
    }

    pub fn diagnostics_of_version(&mut self, name: &str, version: i32) -> Vec<Value> {
        self.diagnostics_once(name, |list| list["version"] == version)
    }

    /// Waits until the file's published list `is_awaited`.
    pub fn diagnostics_once(&mut self, name: &str, is_awaited: impl Fn(&Value) -> bool) -> Vec<Value> {
        let uri = self.uri(name);
        while !self.published.get(&uri).is_some_and(&is_awaited) {
            self.receive();
        }
        self.published[&uri]["diagnostics"].as_array().unwrap().clone()
    }

    /// Asks about a line and a column of a file, both counted from 0. `more` has any further parameters.
    pub fn ask(
        &mut self,
        question: &str,
        name: &str,
        [line, column]: [usize; 2],
        mut more: Value,
    ) -> Result<Value, String> {
        let position = json!({ "line": line, "character": column });
        more["textDocument"] = json!({ "uri": self.uri(name) });
        more["range"] = json!({ "start": position, "end": position });
        more["position"] = position;
        self.request(&format!("textDocument/{question}"), more)
    }

    /// Ends the session as an editor does, and returns whether the server then ended well.
    pub fn quit(&mut self) -> bool {
        self.request("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().success()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
