//! The comment at the head of a translation, which Starling shows as About: the Info tab, and the translator's notes.

use super::code::printable;
use crate::diagnostic::Diagnostic;
use crate::netlogo::model::Model;

const WIDTH: usize = 112;

/// A line of Markdown without its pictures, tags and emphasis. A link keeps its text and its address.
fn plain(markdown: &str) -> String {
    let (mut text, mut rest) = (String::new(), markdown);
    while let Some(start) = rest.find(['[', '<']) {
        let (before, marked) = rest.split_at(start);
        let link = marked
            .strip_prefix('[')
            .and_then(|link| link.split_once(']'))
            .and_then(|(shown, after)| Some((shown, after.strip_prefix('(')?.split_once(')')?)));
        let tag = marked.strip_prefix('<').and_then(|tag| tag.split_once('>')).filter(|(tag, _)| {
            tag.starts_with("!--")
                || ["sub", "sup", "i", "b", "br", "p", "em", "center", "img"]
                    .contains(&tag.trim_matches('/').split(' ').next().unwrap_or_default())
        });
        rest = match (link, tag, before.strip_suffix('!')) {
            (Some((_, (_, after))), _, Some(before)) => {
                text += before;
                after
            }
            (Some((shown, (address, after))), ..) => {
                text += &if shown == address {
                    format!("{before}{shown}")
                } else {
                    format!("{before}{shown} ({address})")
                };
                after
            }
            (_, Some((_, after)), _) => {
                text += before;
                after
            }
            _ => {
                text += &rest[..=start];
                &rest[start + 1..]
            }
        };
    }
    printable(&(text + rest))
        .replace("**", "")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&")
}

/// Some text as lines of a comment. An item's later lines are indented, so that About keeps them with it.
fn wrapped(text: &str, is_item: bool) -> String {
    let mut lines = vec![if is_item { ";  " } else { ";" }.to_owned()];
    for word in text.split_whitespace() {
        if lines.last().is_some_and(|line| line.len() + word.len() >= WIDTH && line.len() > 8) {
            lines.push(if is_item { ";    " } else { ";" }.to_owned());
        }
        lines.last_mut().into_iter().for_each(|line| line.extend([" ", word]));
    }
    lines.join("\n")
}

/// NetLogo's usual headings are in capitals.
fn heading(text: &str) -> String {
    let text = text.trim_matches(['#', ' ']);
    if text.chars().any(char::is_lowercase) {
        return text.to_owned();
    }
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .chain(letters.flat_map(char::to_lowercase))
        .collect::<String>()
        .replace("etlogo", "etLogo")
        .replace(" netL", " NetL")
}

pub fn head(model: &Model, notes: &[Diagnostic]) -> String {
    let file = printable(model.file.rsplit(['/', '\\']).next().unwrap_or_default());
    let title = file.rsplit_once('.').map_or(file.as_str(), |(stem, _)| stem);
    let mut lines =
        vec![wrapped(&format!("{title}, translated from the NetLogo model {file}."), false), ";".into()];
    let mut is_code = false;
    for line in model.info.lines() {
        let text = if is_code { printable(line) } else { plain(line) };
        let trimmed = text.trim();
        if trimmed.starts_with("```") {
            is_code = !is_code;
        } else if trimmed.starts_with('#') && !is_code {
            lines.extend([";".into(), wrapped(&heading(trimmed), false), ";".into()]);
        } else {
            let bullet = trimmed.strip_prefix(['*', '-']).filter(|rest| rest.starts_with(' '));
            let is_numbered =
                trimmed.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
            let is_item = !trimmed.is_empty()
                && (is_code || bullet.is_some() || is_numbered || text.starts_with("    "));
            lines.push(wrapped(bullet.unwrap_or(trimmed), is_item));
        }
    }
    if !notes.is_empty() {
        lines.extend([";", "; Where the translation differs", ";"].map(String::from));
        let note = |note: &Diagnostic| {
            wrapped(
                &printable(&format!("Line {}: {}.", model.sources.place(note.span).line, note.message)),
                true,
            )
        };
        lines.extend(notes.iter().map(note));
    }
    lines.dedup_by(|a, b| a == ";" && b == ";");
    lines.pop_if(|last| last == ";");
    lines.join("\n") + "\n\n"
}
