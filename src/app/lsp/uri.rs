//! The names by which an editor knows its files. Some editors leave spaces and accents unescaped.

use lsp_types::Uri;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

/// The path of a file, which tells where its data lie.
pub(super) fn path_of(uri: &str) -> String {
    let (scheme, rest) = uri.split_once(':').unwrap_or(("file", uri));
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", rest),
    };
    let [host, path] = [host, path].map(|part| percent_decode_str(part).decode_utf8_lossy());
    // In other schemes the host is the editor's own name for the machine that the server runs on.
    if scheme.eq_ignore_ascii_case("file") && !host.is_empty() && !host.eq_ignore_ascii_case("localhost") {
        return format!("//{host}{path}");
    }
    if cfg!(windows) { path.trim_start_matches('/') } else { &path }.to_owned()
}

/// The URI itself if it is well formed, and otherwise one that stands in for it.
pub(super) fn well_formed(uri: &str) -> Uri {
    let escaped = || utf8_percent_encode(uri, NON_ALPHANUMERIC).to_string().parse();
    uri.parse().or_else(|_| escaped()).expect("letters, digits and escapes make a relative URI")
}

/// Puts the editor's own spelling of a URI back into an answer, since an editor may compare the two as text.
pub(super) fn respell(answer: &mut Value, ours: &str, theirs: &str) {
    match answer {
        Value::String(text) if text == ours => theirs.clone_into(text),
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, ours, theirs)),
        Value::Object(fields) => {
            if let Some(value) = fields.remove(ours) {
                fields.insert(theirs.to_owned(), value);
            }
            fields.values_mut().for_each(|value| respell(value, ours, theirs));
        }
        _ => {}
    }
}

#[test]
#[cfg(unix)]
fn a_path_keeps_its_host() {
    for (uri, path) in [
        ("file:///a%20b/c.logo", "/a b/c.logo"),
        ("file:///a b/é#1.logo", "/a b/é#1.logo"),
        ("file://localhost/a.logo", "/a.logo"),
        ("file://server/share/a.logo", "//server/share/a.logo"),
        ("untitled:Untitled-1", "Untitled-1"),
    ] {
        assert_eq!(path_of(uri), path);
    }
}
