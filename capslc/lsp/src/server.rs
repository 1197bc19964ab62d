//! The main loop: it takes in edits, answers requests, and publishes diagnostics and verdicts.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use capslc_compiler::sources::Loader;
use crossbeam_channel::select_biased;
use gen_lsp_types::{self as lsp, LspNotificationMethod as Event, Notification as _, Request as _};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::verdicts::{Batch, Verifier};
use crate::workspace::Workspace;
use crate::{diagnostics, requests, uri};

struct Server<'a> {
    connection: Connection,
    workspace: Workspace<'a>,
    verifier: Verifier,
    /// Can the editor be told to ask for inlay hints again?
    refreshes_hints: bool,
    requests_sent: i32,
}

/// Returns whether the editor asked for a shutdown before it left.
pub fn run(connection: Connection, disk: &dyn Loader) -> io::Result<bool> {
    let (id, editor) = connection.initialize_start().map_err(io::Error::other)?;
    let info = json!({ "name": "capslc", "version": env!("CARGO_PKG_VERSION") });
    let answer = json!({ "capabilities": requests::capabilities(), "serverInfo": info });
    connection.initialize_finish(id, answer).map_err(io::Error::other)?;
    let mut server = Server {
        connection,
        workspace: Workspace::new(disk, import_paths(&editor)),
        verifier: Verifier::spawn()?,
        refreshes_hints: editor["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true,
        requests_sent: 0,
    };
    server.run()
}

/// The setting `importPaths`. A relative one starts at the root of the workspace.
fn import_paths(editor: &Value) -> Vec<PathBuf> {
    let root = editor["rootUri"].as_str().map(|root| uri::to_path(&root.into())).unwrap_or_default();
    let paths = editor["initializationOptions"]["importPaths"].as_array().into_iter().flatten();
    paths.filter_map(Value::as_str).map(|path| root.join(path)).collect()
}

impl Server<'_> {
    fn run(&mut self) -> io::Result<bool> {
        loop {
            // Edits that have piled up are compiled once.
            if self.connection.receiver.is_empty() {
                self.catch_up();
            }
            select_biased! {
                recv(self.connection.receiver) -> message => match message {
                    Ok(Message::Request(request)) => {
                        if self.connection.handle_shutdown(&request).map_err(io::Error::other)? {
                            return Ok(true);
                        }
                        self.answer(request);
                    }
                    Ok(Message::Notification(notification)) => drop(self.take_in(notification)),
                    Ok(Message::Response(_)) => {}
                    Err(_) => return Ok(false),
                },
                recv(self.verifier.batches) -> batch => self.take_verdicts(batch.map_err(io::Error::other)?),
            }
        }
    }

    /// A notification that cannot be understood is ignored.
    fn take_in(&mut self, Notification { method, params }: Notification) -> Option<()> {
        fn read<T: DeserializeOwned>(params: Value) -> Option<T> {
            serde_json::from_value(params).ok()
        }
        match Event::from(method.as_str()) {
            Event::TextDocumentDidOpen => {
                let document = read::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.set(document.uri, document.version, document.text);
            }
            Event::TextDocumentDidChange => {
                use lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
                let lsp::DidChangeTextDocumentParams { text_document: document, mut content_changes } = read(params)?;
                let Whole(change) = content_changes.pop()? else { return None };
                self.workspace.set(document.text_document_identifier.uri, document.version, change.text);
            }
            Event::TextDocumentDidClose => {
                let uri = read::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.workspace.close(&uri);
                self.send_diagnostics(uri, None, Vec::new());
            }
            Event::WorkspaceDidChangeWatchedFiles => {
                for change in read::<lsp::DidChangeWatchedFilesParams>(params)?.changes {
                    self.workspace.file_changed(&self.workspace.key(&change.uri));
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Compiles each document that has changed, and starts the search on it.
    fn catch_up(&mut self) {
        let stale = self.workspace.documents.iter().filter(|(_, document)| document.analysis.is_none());
        for key in stale.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            let document = &self.workspace.documents[&key];
            let analyse = || self.workspace.analyse(&uri::to_path(&document.uri), document.text.clone());
            let Ok(analysis) = catch_unwind(AssertUnwindSafe(analyse)) else { continue };
            self.workspace.documents.entry(key.clone()).and_modify(|document| document.analysis = Some(analysis));
            self.publish(&key);
            let document = &self.workspace.documents[&key];
            document.analysis.iter().for_each(|it| self.verifier.submit(key.clone(), it, &document.verification));
        }
    }

    fn take_verdicts(&mut self, batch: Batch) {
        let key = batch.document.clone();
        if !self.workspace.documents.get_mut(&key).is_some_and(|document| document.verification.accept(batch)) {
            return;
        }
        self.publish(&key);
        if self.refreshes_hints {
            self.requests_sent += 1;
            self.send(Request::new(self.requests_sent.into(), lsp::InlayHintRefreshRequest::METHOD.to_string(), ()));
        }
    }

    fn publish(&self, key: &Path) {
        let document = &self.workspace.documents[key];
        let Some(analysis) = &document.analysis else { return };
        let mut found = diagnostics::diagnostics(&self.workspace, analysis);
        found.extend(document.verification.diagnostics(analysis));
        self.send_diagnostics(document.uri.clone(), Some(document.version), found);
    }

    fn send_diagnostics(&self, uri: lsp::Uri, version: Option<i32>, diagnostics: Vec<lsp::Diagnostic>) {
        let params = lsp::PublishDiagnosticsParams { uri, version, diagnostics };
        self.send(Notification::new(lsp::PublishDiagnosticsNotification::METHOD.to_string(), params));
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        self.catch_up();
        let answer = catch_unwind(AssertUnwindSafe(|| requests::answer(&self.workspace, &method, params)));
        self.send(match answer.unwrap_or_else(|_| Err((ErrorCode::InternalError, "internal error".into()))) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// If the editor has gone, the loop ends at its next turn.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }
}
