//! A program as the files and typed definitions that it is made of, and which of them replace which.

use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::{Definition, DefinitionKind as Kind, Family, File, Pane, SourceMap};
use std::{collections::HashMap, sync::Arc};

#[derive(Clone, Default)]
pub struct Listing {
    pub parts: Vec<Part>,
    /// Procedures outside any section that belong with the turtles', by their names' places.
    pub for_turtles: Vec<Span>,
}

#[derive(Clone)]
pub struct Part {
    pub file: Arc<File>,
    /// Whether it was typed at a prompt. Its commands are then no part of the program.
    pub is_typed: bool,
}

impl Part {
    fn is_comment(&self) -> bool {
        self.is_typed && self.file.definitions.is_empty()
    }
}

/// A definition in force.
pub struct Current<'a> {
    pub definition: &'a Definition,
    /// A procedure outside any section stays in the section of the one that it replaced.
    pub pane: Pane,
    /// Those that it replaced, the earliest first.
    replaced: Vec<&'a Definition>,
    pub is_typed: bool,
}

/// Definitions are namesakes only within one of these.
fn namespace(kind: &Kind) -> &'static str {
    match kind {
        Kind::Procedure { .. }
        | Kind::Listed(_)
        | Kind::Slider { .. }
        | Kind::Switch { .. }
        | Kind::Chooser { .. }
        | Kind::Input(_)
        | Kind::Data { .. }
        | Kind::Shape { .. } => "name",
        Kind::World { .. } | Kind::WorldRanges(..) => "world",
        Kind::Turns(_) => "turns",
        Kind::Button { .. } => "button",
        Kind::Key(_) => "key",
        Kind::Monitor(..) => "monitor",
        Kind::Always(_) => "always",
        Kind::Chart(_) => "chart",
        Kind::Histogram { .. } => "histogram",
    }
}

fn pane_of(definition: &Definition) -> Option<Pane> {
    if let Kind::Procedure { pane, .. } = definition.kind { Some(pane) } else { None }
}

/// Several breeds may each have a variable of one name.
fn are_of_two_breeds(a: &Definition, b: &Definition) -> bool {
    matches!((&a.kind, &b.kind), (Kind::Listed(Family::BreedOwn(a, _)), Kind::Listed(Family::BreedOwn(b, _))) if a != b)
}

impl Listing {
    /// Puts a file in the place of the one with its name, or at the end.
    pub fn put_file(&mut self, file: Arc<File>, sources: &SourceMap) {
        let name = sources.get(file.source).name();
        match self
            .parts
            .iter_mut()
            .find(|part| !part.is_typed && sources.get(part.file.source).name() == name)
        {
            Some(part) => part.file = file,
            None => self.parts.push(Part { file, is_typed: false }),
        }
    }

    /// The definitions in force, each in the place of the first of its name.
    pub fn current(&self, errors: &mut Vec<Diagnostic>) -> Vec<Current<'_>> {
        let mut current: Vec<Current> = Vec::new();
        let mut places: HashMap<_, Vec<usize>> = HashMap::new();
        for Part { file, is_typed } in &self.parts {
            for definition in &file.definitions {
                let namesakes =
                    places.entry((namespace(&definition.kind), definition.name.as_str())).or_default();
                let is_for_turtles = self.for_turtles.contains(&definition.name_span);
                let pane =
                    if is_for_turtles { Pane::Turtle } else { pane_of(definition).unwrap_or_default() };
                let same_side =
                    |place: &usize| (current[*place].pane == Pane::Turtle) == (pane == Pane::Turtle);
                // The two panes may each have a procedure of one name, unless one of them is outside both.
                let reaches_over = |place: &usize| {
                    let old = &current[*place];
                    let is_loose = pane == Pane::Neither || old.pane == Pane::Neither;
                    pane_of(definition).and(pane_of(old.definition)).is_none()
                        || (is_loose && old.definition.span.source != file.source)
                };
                let rivals = (namesakes.iter().copied())
                    .filter(|&place| !are_of_two_breeds(current[place].definition, definition));
                let Some(place) = rivals.clone().find(same_side).or(rivals.clone().find(reaches_over)) else {
                    namesakes.push(current.len());
                    current.push(Current { definition, pane, replaced: Vec::new(), is_typed: *is_typed });
                    continue;
                };
                let old = &mut current[place];
                if old.definition.span.source == file.source {
                    let error = Diagnostic::new(
                        definition.name_span,
                        format!("`{}` is defined twice", definition.name),
                    );
                    errors.push(
                        error
                            .note("the first is", old.definition.name_span)
                            .hint("remove or rename one of them"),
                    );
                } else if *is_typed && old.definition.span.source > file.source {
                    // The file was read again after this was typed.
                    old.replaced.push(definition);
                } else {
                    old.replaced.push(std::mem::replace(&mut old.definition, definition));
                    old.pane = if pane == Pane::Neither { old.pane } else { pane };
                    old.is_typed = *is_typed;
                }
            }
        }
        current
    }

    /// The program as one file. A replacement takes the place of what it replaced, among its comments.
    pub fn text(&self, sources: &SourceMap) -> String {
        let mut edits: Vec<(Span, &str)> = Vec::new();
        let mut has_own_text = vec![];
        let mut moved = vec![];
        for Current { definition, replaced, is_typed, .. } in self.current(&mut Vec::new()) {
            let stands_alone = |definition: &Definition| !matches!(definition.kind, Kind::Listed(_));
            let home = replaced.first().filter(|first| stands_alone(first) && stands_alone(definition));
            let home = home.filter(|home| !self.is_typed(home.span.source)).map(|home| home.span);
            if let Some(home) = home.filter(|_| is_typed) {
                for comment in self.comments_before(definition, sources) {
                    let place = Span { end: home.start, ..home };
                    edits.extend([(place, sources.text(comment)), (place, "\n")]);
                    moved.push(comment.source);
                }
            }
            let gone = replaced.iter().map(|old| old.span).chain(home.map(|_| definition.span));
            edits.extend(
                gone.map(|span| (span, if Some(span) == home { sources.text(definition.span) } else { "" })),
            );
            if is_typed && home.is_none() {
                has_own_text.push(definition.span.source);
            }
        }
        for part in self.parts.iter().filter(|part| part.is_typed) {
            edits.extend(part.file.commands.iter().map(|token| (token.span, "")));
        }
        edits.sort_by_key(|edit| edit.0);
        let comments = self.parts.iter().filter(|part| part.is_comment()).map(|part| part.file.source);
        has_own_text.extend(comments.filter(|comment| !moved.contains(comment)));

        let (mut whole, mut pane, mut follows_comment) = (String::new(), Pane::Neither, false);
        for part @ Part { file, .. } in
            self.parts.iter().filter(|part| !part.is_typed || has_own_text.contains(&part.file.source))
        {
            let (source, mut text, mut copied) = (sources.get(file.source).text(), String::new(), 0);
            for (span, new) in edits.iter().filter(|edit| edit.0.source == file.source) {
                text.extend([&source[copied..span.start as usize], new]);
                copied = span.end as usize;
            }
            text.push_str(&source[copied..]);
            let gap = if whole.is_empty() || follows_comment { "" } else { "\n" };
            let heading = if pane == Pane::Turtle { "observer-procedures\n\n" } else { "" };
            whole.extend([gap, heading, text.trim_end(), "\n"]);
            pane = file.last_pane;
            follows_comment = part.is_comment();
        }
        whole
    }

    /// The lines of comment that were typed just before a definition.
    fn comments_before(&self, definition: &Definition, sources: &SourceMap) -> Vec<Span> {
        let is_first =
            |part: &Part| part.file.definitions.first().is_some_and(|first| first.span == definition.span);
        let before = &self.parts[..self.parts.iter().position(is_first).unwrap_or(0)];
        let first = before.iter().rposition(|part| !part.is_comment()).map_or(0, |other| other + 1);
        let whole =
            |source| Span { source, start: 0, end: sources.get(source).text().trim_end().len() as u32 };
        before[first..].iter().map(|part| whole(part.file.source)).collect()
    }

    fn is_typed(&self, source: u32) -> bool {
        self.parts.iter().any(|part| part.is_typed && part.file.source == source)
    }
}
