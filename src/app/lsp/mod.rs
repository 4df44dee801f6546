//! `starling lsp`: a language server on standard input and output. It only translates: every answer comes from
//! [`Document`](crate::advice::Document). Each file is taken as a whole program.

mod answers;
mod file;
mod uri;

use std::collections::BTreeMap;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notices, Notification as _};
use lsp_types::request::{self as requests, Request as _};
use serde_json::{Value, json};

use crate::diagnostic::Error;
use file::OpenFile;

/// Serves until the editor says goodbye or goes away.
pub fn serve() -> Result<(), Error> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::plain(format!("cannot talk to the editor: {cause}"))
            .with_hint("`starling lsp` is for an editor to start; the manual's page on editors tells how")
    };
    let (connection, threads) = Connection::stdio();
    let outcome = converse(&connection);
    drop(connection);
    let was_shut_down = outcome.map_err(|error| failed(&error))?;
    threads.join().map_err(|error| failed(&error))?;
    if was_shut_down { Ok(()) } else { Err(Error::plain("the editor left without asking for a shutdown")) }
}

/// Tells whether the editor asked for a shutdown. Without one the protocol wants the exit status 1.
fn converse(connection: &Connection) -> Result<bool, Box<dyn std::error::Error>> {
    let (id, _) = connection.initialize_start()?;
    let about = json!({ "name": "starling", "version": env!("CARGO_PKG_VERSION") });
    connection
        .initialize_finish(id, json!({ "capabilities": answers::capabilities(), "serverInfo": about }))?;
    let mut server = Server::default();
    for message in &connection.receiver {
        let reply: Option<Message> = match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(true),
            Message::Request(request) => Some(server.answer(request).into()),
            Message::Notification(notice) => server.notice(notice).map(|problems| {
                Notification::new(notices::PublishDiagnostics::METHOD.into(), problems).into()
            }),
            Message::Response(_) => None,
        };
        reply.into_iter().try_for_each(|reply| connection.sender.send(reply))?;
    }
    Ok(false)
}

#[derive(Default)]
struct Server {
    files: BTreeMap<String, OpenFile>,
}

type Refusal = (ErrorCode, String);

fn parsed<Params: serde::de::DeserializeOwned>(params: &Value) -> Result<Params, Refusal> {
    Params::deserialize(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

impl Server {
    /// Reports the problems of the file that has changed.
    fn notice(&mut self, Notification { method, params }: Notification) -> Option<Value> {
        let key = params["textDocument"]["uri"].as_str()?.to_owned();
        match method.as_str() {
            notices::DidOpenTextDocument::METHOD => {
                self.files.insert(key.clone(), OpenFile::new(&key, params["textDocument"]["text"].as_str()?));
            }
            notices::DidChangeTextDocument::METHOD => {
                self.files
                    .get_mut(&key)?
                    .change(params["contentChanges"].as_array()?.last()?["text"].as_str()?);
            }
            notices::DidSaveTextDocument::METHOD => self.files.get_mut(&key)?.read_data_again(),
            notices::DidCloseTextDocument::METHOD => drop(self.files.remove(&key)),
            _ => return None,
        }
        let diagnostics = self.files.get(&key).map(OpenFile::diagnostics).unwrap_or_default();
        let mut problems = json!({ "uri": key, "diagnostics": diagnostics });
        if let Some(version) = params["textDocument"]["version"].as_i64() {
            problems["version"] = version.into();
        }
        Some(problems)
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        match self.result(&method, &params) {
            Ok(mut result) => {
                let theirs = params["textDocument"]["uri"].as_str().unwrap_or_default();
                let ours = uri::well_formed(theirs);
                if ours.as_str() != theirs {
                    uri::respell(&mut result, ours.as_str(), theirs);
                }
                Response::new_ok(id, result)
            }
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn result(&self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let file = || {
            let file = params["textDocument"]["uri"].as_str().and_then(|uri| self.files.get(uri));
            file.ok_or((ErrorCode::InvalidParams, "that file is not open".to_owned()))
        };
        let at = || Ok(file()?.offset(parsed(&params["position"])?));
        let refused = |cause| (ErrorCode::RequestFailed, cause);
        Ok(match method {
            requests::Completion::METHOD => json!(file()?.completions(at()?)),
            requests::CodeActionRequest::METHOD => json!(file()?.quick_fixes(parsed(&params["range"])?)),
            requests::HoverRequest::METHOD => json!(file()?.hover(at()?)),
            requests::SignatureHelpRequest::METHOD => json!(file()?.signature(at()?)),
            requests::GotoDefinition::METHOD => json!(file()?.definitions(at()?)),
            requests::References::METHOD => json!(file()?.references(at()?)),
            requests::PrepareRenameRequest::METHOD => json!(file()?.renamable(at()?).map_err(refused)?),
            requests::Rename::METHOD => {
                json!(file()?.rename(at()?, &parsed::<String>(&params["newName"])?).map_err(refused)?)
            }
            requests::DocumentSymbolRequest::METHOD => json!(file()?.outline()),
            requests::SemanticTokensFullRequest::METHOD => json!(file()?.colors()),
            requests::OnTypeFormatting::METHOD => json!(file()?.indentation(at()?)),
            _ => return Err((ErrorCode::MethodNotFound, format!("Starling does not answer {method}"))),
        })
    }
}
