//! From the writer's marked text to a program: the library's procedures, names that do not clash, indentation, lines
//! of a readable length, and the map back to the NetLogo source.

use super::code::{BELOW, BESIDE, NAME_END, NAME_START, ORIGIN_END, ORIGIN_START};
use super::library;
use crate::diagnostic::Span;
use crate::netlogo::names::Names;
use crate::syntax::{is_name, normal_name};
use crate::words::reserved;
use std::collections::{BTreeMap, BTreeSet};

const WIDTH: usize = 116;

/// The words that begin a declaration. Outside procedures they do so whatever the program defines.
const DECLARING: &str = "world turns slider switch chooser input button key monitor shape data globals breeds links directed-links \
    turtles-own patches-own links-own forever upright wrap box line circle ring";

#[derive(Default)]
pub struct Finished {
    pub text: String,
    /// For each byte at which a piece of the text begins, where that comes from. None follows the end of a line.
    pub origins: Vec<(u32, Option<Span>)>,
    /// The author's names that had to change, each by the name that it would have had.
    pub renamed: BTreeMap<String, String>,
    last_comment_column: usize,
}

/// A NetLogo name in the letters that Starling allows.
pub fn legal_name(name: &str) -> String {
    let mut legal = String::new();
    for letter in normal_name(name).chars() {
        let word = match letter {
            '%' => "percent",
            '#' => "number",
            '/' => "per",
            '+' => "plus",
            '*' => "times",
            '=' => "equals",
            '<' => "below",
            '>' => "above",
            '\'' => "prime",
            '$' => "dollars",
            '&' => "and",
            '^' => "power",
            '-' | '_' => "",
            _ if is_name(letter.encode_utf8(&mut [0; 4])) => "",
            _ => "_",
        };
        legal += &if word.len() > 1 {
            format!("\u{5}{word}\u{5}")
        } else if word.is_empty() {
            letter.into()
        } else {
            word.into()
        };
    }
    // A spelled-out sign is set off by one hyphen on each side that has letters.
    let parts: Vec<&str> = legal
        .split('\u{5}')
        .map(|part| if legal.contains('\u{5}') { part.trim_matches('-') } else { part })
        .collect();
    let legal =
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-").replace("-?", "?");
    if legal.is_empty() || legal == "-" || legal.parse::<f64>().is_ok_and(f64::is_finite) {
        format!("_{legal}")
    } else {
        legal
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Word,
    Open,
    Close,
    Space,
    /// A string or a comment.
    Text,
    Origin,
}

fn pieces(line: &str) -> impl Iterator<Item = (Kind, &str)> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let (kind, length) = match rest.chars().next()? {
            '[' | '(' => (Kind::Open, 1),
            ']' | ')' => (Kind::Close, 1),
            ' ' => (Kind::Space, rest.len() - rest.trim_start_matches(' ').len()),
            ';' => (Kind::Text, rest.len()),
            ORIGIN_START => (Kind::Origin, rest.find(ORIGIN_END).map_or(rest.len(), |end| end + 1)),
            '"' => {
                let mut is_escaped = true;
                let mut is_end = |letter| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = letter == '\\';
                        letter == '"'
                    }
                };
                (Kind::Text, rest.find(&mut is_end).map_or(rest.len(), |end| end + 1))
            }
            _ => (Kind::Word, rest.find([' ', '[', ']', '(', ')', ORIGIN_START]).unwrap_or(rest.len())),
        };
        let (piece, after) = rest.split_at(length);
        rest = after;
        Some((kind, piece))
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .flat_map(pieces)
        .filter(|piece| piece.0 == Kind::Word && !piece.1.starts_with(':'))
        .map(|piece| piece.1)
}

/// A word with each of the author's names in it replaced.
fn with_names(word: &str, replace: impl Fn(&str) -> String) -> String {
    let part = |part: &str| {
        part.split_once(NAME_END).map_or_else(|| part.to_owned(), |(name, after)| replace(name) + after)
    };
    word.split(NAME_START).map(part).collect()
}

/// The author's names stay, unless Starling reserves one or the translation needs the word that it would hide. A word
/// of the library gives way to the author's.
struct Naming {
    authors: BTreeMap<String, String>,
    library: BTreeMap<String, String>,
}

impl Naming {
    fn new(text: &str, names: &Names) -> Naming {
        let all: BTreeSet<&str> = words(text).collect();
        let marked = all
            .iter()
            .flat_map(|word| word.split(NAME_START).filter_map(|part| Some(part.split_once(NAME_END)?.0)));
        let mut marked: Vec<&str> = marked.collect::<BTreeSet<_>>().into_iter().collect();
        // Of two names that come out alike, the one that needed no change keeps it.
        marked.sort_by_key(|name| legal_name(name) != *name);
        let is_bare_name = |word: &str| {
            word.strip_prefix(NAME_START).is_some_and(|rest| rest.find(NAME_END) == Some(rest.len() - 1))
        };
        let ours: BTreeMap<String, &str> = all
            .iter()
            .filter(|word| !is_bare_name(word))
            .map(|word| (with_names(word, legal_name), *word))
            .collect();
        let (mut authors, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for name in marked {
            let hides = |word: &str| {
                let is_needed =
                    ours.get(word).is_some_and(|written| !written.contains(&super::code::authors(name)));
                is_needed
                    && !library::defines(word)
                    && !DECLARING.split_whitespace().any(|declaring| declaring == word)
            };
            let is_variable = names.variable_named(name).is_some();
            let clashes = |new: &str| {
                let made = ["", "set"].into_iter().flat_map(|set| {
                    ["", "-of", "-at", "-towards"].map(|suffix| format!("{set}{new}{suffix}"))
                });
                reserved::role_of(new).is_some()
                    || made.take(if is_variable { usize::MAX } else { 1 }).any(|word| hides(&word))
            };
            let mut new = legal_name(name);
            while clashes(&new) || taken.contains(&new) {
                new.insert_str(0, "my-");
            }
            taken.insert(new.clone());
            authors.insert(name.to_owned(), new);
        }
        let hidden = taken.iter().filter(|name| library::defines(name));
        Naming { authors, library: hidden.map(|name| (name.clone(), format!("netlogo-{name}"))).collect() }
    }

    fn spelling(&self, word: &str) -> String {
        self.library.get(word).cloned().unwrap_or_else(|| with_names(word, |name| self.authors[name].clone()))
    }
}

/// A piece of a line as it will stand, with how deep in brackets it is.
struct Placed {
    kind: Kind,
    text: String,
    depth: usize,
    origin: Option<Span>,
}

/// Where to break a line that is too long: as far outside all brackets as can be, and best before `and` or `or`.
fn break_in(line: &[Placed], indent: usize) -> Option<usize> {
    let mut column = indent;
    let mut best = None;
    for (place, piece) in line.iter().enumerate() {
        let next = line.get(place + 1).map_or(";", |next| next.text.as_str());
        if piece.kind == Kind::Space && !next.starts_with(';') && (column > indent + 30 || best.is_none()) {
            let awkwardness = match next {
                "and" | "or" => 0,
                "[" if place + 2 == line.len() => 100,
                "[" | "(" | "+" | "-" => 3,
                _ if piece.text.len() > 1 => 1,
                _ => 5,
            };
            let cost = 4 * piece.depth + awkwardness + if column > indent + 30 { 0 } else { 200 };
            best = best.filter(|&(least, _)| least < cost).or(Some((cost, place)));
        }
        column += piece.text.chars().count();
        if column > WIDTH && !piece.text.starts_with(';') && piece.kind != Kind::Space && best.is_some() {
            return best.map(|(_, place)| place);
        }
    }
    None
}

impl Finished {
    fn add_line(&mut self, mut line: &[Placed], indent: usize) {
        let mut margin = indent;
        loop {
            let end = break_in(line, margin);
            self.text.extend(std::iter::repeat_n(' ', margin));
            for piece in &line[..end.unwrap_or(line.len())] {
                self.origins.extend(piece.origin.map(|span| (self.text.len() as u32, Some(span))));
                if piece.text.starts_with(';') {
                    self.last_comment_column =
                        self.text.chars().rev().take_while(|&letter| letter != '\n').count();
                }
                self.text += &piece.text;
            }
            self.text.push('\n');
            let Some(end) = end else { return };
            (line, margin) = (&line[end + 1..], indent + 4);
        }
    }
}

fn origin(mark: &str) -> Option<Span> {
    let mut numbers =
        mark.trim_matches([ORIGIN_START, ORIGIN_END]).split(',').map(|number| number.parse().ok());
    Some(Span { source: numbers.next()??, start: numbers.next()??, end: numbers.next()?? })
}

pub fn finish(written: &str, names: &Names) -> Finished {
    let library = library::needed_by(words(written));
    let heading =
        if library.is_empty() { "" } else { "; What follows does the work of NetLogo's own words." };
    let text = format!("{written}\n\n{heading}\n\n{library}")
        .replace(&format!("[\n{BESIDE}"), "[")
        .replace(BESIDE, "");
    let naming = Naming::new(&text, names);
    let mut finished = Finished::default();
    let (mut depth, mut is_in_procedure, mut wants_gap) = (0_usize, false, false);
    for line in text.lines().map(str::trim) {
        if line.is_empty() {
            wants_gap = !finished.text.is_empty() && !finished.text.ends_with("[\n");
            continue;
        }
        if let Some(comment) = line.strip_prefix(BELOW) {
            finished.text += &format!("{}{comment}\n", " ".repeat(finished.last_comment_column));
            continue;
        }
        let closes = line.chars().take_while(|&letter| letter == ']').count();
        let outer = depth.saturating_sub(closes);
        let (mut placed, mut due) = (Vec::new(), None);
        for (kind, piece) in pieces(line) {
            depth = depth.saturating_sub(usize::from(kind == Kind::Close));
            match kind {
                Kind::Origin => due = due.or(origin(piece)),
                Kind::Word => {
                    placed.push(Placed { kind, text: naming.spelling(piece), depth, origin: due.take() })
                }
                _ => placed.push(Placed { kind, text: piece.into(), depth, origin: due.take() }),
            }
            depth += usize::from(kind == Kind::Open);
        }
        let first = placed.first().filter(|_| outer == 0).map_or("", |first| first.text.as_str());
        is_in_procedure &= first != "end";
        if std::mem::take(&mut wants_gap) && closes == 0 && first != "end" {
            finished.text.push('\n');
        }
        if !is_in_procedure && outer == 0 {
            finished.origins.push((finished.text.len() as u32, None));
        }
        let indent = 2 * (outer + usize::from(is_in_procedure));
        is_in_procedure |= first == "to";
        finished.add_line(&placed, indent);
    }
    let changed = naming.authors.into_iter().map(|(name, new)| (legal_name(&name), new));
    finished.renamed = changed.filter(|(name, new)| name != new).collect();
    finished
}
