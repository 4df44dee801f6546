//! The language server, as an editor speaks to it.

use crate::common::{Ran, starling};
use serde_json::{Value, json};
use std::io::Write;
use std::process::Stdio;

/// What the server does with these messages, after the greeting.
fn served(messages: &[Value]) -> Ran {
    let mut command = starling();
    command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let greeting = [
        json!({"id": 0, "method": "initialize", "params": {"capabilities": {}}}),
        json!({"method": "initialized", "params": {}}),
    ];
    let mut input = server.stdin.take().unwrap();
    for message in greeting.iter().chain(messages).map(Value::to_string) {
        write!(input, "Content-Length: {}\r\n\r\n{message}", message.len()).unwrap();
    }
    drop(input);
    server.wait_with_output().unwrap().into()
}

#[test]
fn the_exit_status_tells_whether_a_shutdown_came_first() {
    let [shutdown, exit] = [json!({"id": 1, "method": "shutdown"}), json!({"method": "exit"})];
    assert_eq!(served(&[shutdown, exit.clone()]).status, Some(0));
    assert_eq!(served(&[exit]).status, Some(1));
    assert_eq!(served(&[]).status, Some(1));
}

#[test]
fn an_unescaped_uri_is_served_under_its_own_spelling() {
    let uri = "file:///my models/été.logo";
    let at = json!({"textDocument": {"uri": uri}, "position": {"line": 0, "character": 4}, "newName": "b"});
    let opened = json!({"textDocument": {"uri": uri, "version": 1, "text": "to hop fd 1 end"}});
    let ran = served(&[
        json!({"method": "textDocument/didOpen", "params": opened}),
        json!({"id": 1, "method": "textDocument/definition", "params": at}),
        json!({"id": 2, "method": "textDocument/rename", "params": at}),
    ]);
    assert_eq!(ran.out.matches(uri).count(), 3, "{}", ran.out);
}
