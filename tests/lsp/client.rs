//! A minimal editor.

use std::fs;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    folder: TempDir,
    server: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    /// Numbers both the requests and the versions of documents.
    counter: i32,
}

impl Editor {
    pub fn start() -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_capslc"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?).try_for_each(|it| sender.send(it))
        });
        let mut editor = Editor { folder: TempDir::new().unwrap(), server, input, messages, counter: 0 };
        let options = json!({ "importPaths": ["lib"] });
        let params = json!({ "capabilities": {}, "rootUri": editor.uri(""), "initializationOptions": options });
        editor.call("initialize", params).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}/{}", self.folder.path().display(), name.replace('é', "%C3%A9").replace(' ', "%20"))
    }

    pub fn save(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    /// The result, or the message of the error.
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.counter += 1;
        Message::from(Request::new(self.counter.into(), method.into(), params)).write(&mut self.input).unwrap();
        loop {
            if let Message::Response(response) = self.messages.recv_timeout(PATIENCE).unwrap() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// A request about a document.
    pub fn ask(&mut self, method: &str, name: &str, mut params: Value) -> Result<Value, String> {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.call(&format!("textDocument/{method}"), params)
    }

    /// Opens a document, and returns its first diagnostics.
    pub fn open(&mut self, name: &str, text: &str) -> Vec<Value> {
        let document = json!({ "uri": self.uri(name), "languageId": "capsl", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(name, |_| true)
    }

    /// Replaces a document's text, and returns the first diagnostics on the new text.
    pub fn edit(&mut self, name: &str, text: &str) -> Vec<Value> {
        self.counter += 1;
        let version = self.counter;
        let document = json!({ "uri": self.uri(name), "version": version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.diagnostics(name, |published| published["version"] == version)
    }

    /// Waits for a publication about a document that passes a test.
    pub fn diagnostics(&mut self, name: &str, wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        loop {
            if let Message::Notification(Notification { params, .. }) = self.messages.recv_timeout(PATIENCE).unwrap()
                && params["uri"] == self.uri(name)
                && wanted(&params)
            {
                return params["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    /// Tells the server to exit, and returns its status.
    pub fn leave(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// The position at which `part` last starts in `text`.
pub fn position(text: &str, part: &str) -> Value {
    let before = &text[..text.rfind(part).unwrap()];
    json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count() })
}

/// The parameters of a request at the place where `part` last starts.
pub fn at(text: &str, part: &str) -> Value {
    json!({ "position": position(text, part) })
}

pub fn whole_document() -> Value {
    json!({ "range": { "start": { "line": 0, "character": 0 }, "end": { "line": 9999, "character": 0 } } })
}

/// The text after a list of edits.
pub fn apply(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        let before = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        before.map(|line| line.encode_utf16().count()).sum::<usize>() + position["character"].as_u64().unwrap() as usize
    };
    let mut edits: Vec<_> = edits.as_array().unwrap().iter().collect();
    edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
    let mut units: Vec<u16> = text.encode_utf16().collect();
    for edit in edits.into_iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}
