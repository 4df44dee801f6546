//! Following calls and locals piece by piece, by the number of inputs that each word takes.
//!
//! The resolver does that exactly, and gives up at a mistake. This never gives up: a command ends whatever came
//! before it, and a stray bracket is passed over.

use crate::resolve::{Meaning, Scope};
use crate::syntax::{DefinitionKind, File, Piece, PieceKind, normal_name};
use crate::words::declarations::DECLARATIONS;
use crate::words::families::Set;
use crate::words::{Code, Form, reserved};
use std::collections::HashSet;
use std::ops::Range;

/// What a piece of text is, as its colour tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Comment,
    /// A string, or a word in a list.
    Text,
    Number,
    Bracket,
    /// A declaration's own word, or one that steers, such as `if`.
    Keyword,
    Operator,
    /// A built-in word, or one that is made from a breed.
    BuiltIn,
    /// A colour, shape, breed, kind of link, table or truth value.
    Constant,
    Procedure,
    Variable,
    Local,
    Unknown,
}

/// A word whose inputs are not all there.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: String,
    pub inputs: Vec<String>,
    /// The place of the next among `inputs`.
    pub due: usize,
    /// The byte at which it begins.
    pub start: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Name(String),
    /// By the byte at which it is made.
    Local(usize),
}

/// A name in the text. It may be part of a word, as `energy` is of `setenergy-of`.
#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub symbol: Symbol,
    pub word: Range<usize>,
    pub name: Range<usize>,
}

/// What parsing has found out, by the bytes at which things begin.
#[derive(Default)]
pub(super) struct Landmarks {
    names: HashSet<usize>,
    /// The tokens outside all definitions. None for a line that was not parsed.
    commands: Option<HashSet<usize>>,
    /// Where a stretch with open brackets has ended.
    fresh_starts: HashSet<usize>,
}

impl Landmarks {
    pub fn of(file: &File, damaged: &[Range<usize>]) -> Landmarks {
        let named = file.definitions.iter().filter(|definition| definition.kind.names_a_word());
        let named = named.filter(|definition| !matches!(definition.kind, DefinitionKind::Procedure { .. }));
        Landmarks {
            names: named.map(|definition| definition.name_span.start as usize).collect(),
            commands: Some(file.commands.iter().map(|token| token.span.start as usize).collect()),
            fresh_starts: damaged.iter().map(|range| range.end).collect(),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Contents {
    #[default]
    Code,
    Group,
    List,
    /// The pairs of a `let`.
    Locals,
    /// The `[:name value]` of `dolist` and its like.
    Header,
}

type Local = (String, usize);

/// What is under way inside one pair of brackets, or outside all.
#[derive(Default)]
struct Level {
    contents: Contents,
    opener: usize,
    calls: Vec<Call>,
    locals: Vec<Local>,
    /// One whose value is being read, and so is not yet in sight.
    newest: Option<Local>,
    /// That of a header, which is in sight in the next block.
    for_block: Option<Local>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Outside,
    Name,
    Inputs,
    Body,
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    scope: &'a Scope,
    landmarks: &'a Landmarks,
    /// Never empty.
    levels: Vec<Level>,
    stage: Stage,
    title: usize,
    is_on_turtle_side: bool,
    /// A value is handed over only when it is clear that no operator takes it first.
    has_value: bool,
    follows_operator: bool,
    is_in_chooser: bool,
    pub mentions: Vec<Mention>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, scope: &'a Scope, landmarks: &'a Landmarks) -> Scanner<'a> {
        Scanner {
            text,
            scope,
            landmarks,
            levels: vec![Level::default()],
            stage: Stage::Outside,
            title: 0,
            is_on_turtle_side: false,
            has_value: false,
            follows_operator: false,
            is_in_chooser: false,
            mentions: Vec::new(),
        }
    }

    /// The innermost call that lacks an input, if no operator comes next.
    pub fn call(mut self) -> Option<Call> {
        self.hand_over();
        self.level().calls.pop()
    }

    /// The call that a piece begins, or else the one that it is an input of.
    pub fn call_for(mut self, piece: &Piece) -> Option<Call> {
        self.take(piece);
        self.level().calls.pop()
    }

    pub fn locals(&self) -> impl Iterator<Item = &str> {
        self.levels.iter().flat_map(|level| &level.locals).map(|local| local.0.as_str())
    }

    /// Where the innermost open bracket is, or else the `to` of an open procedure.
    pub fn opener(&self) -> Option<usize> {
        let bracket = self.levels[1..].last().map(|level| level.opener);
        bracket.or(self.title())
    }

    pub fn title(&self) -> Option<usize> {
        (self.stage != Stage::Outside).then_some(self.title)
    }

    fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("the outermost level stays")
    }

    fn start_afresh(&mut self, stage: Stage) {
        self.levels = vec![Level::default()];
        self.has_value = false;
        self.stage = stage;
    }

    fn hand_over(&mut self) {
        if std::mem::take(&mut self.has_value) {
            let calls = &mut self.level().calls;
            while calls.pop_if(|call| call.due + 1 == call.inputs.len()).is_some() {}
            calls.last_mut().into_iter().for_each(|call| call.due += 1);
        }
    }

    pub fn take(&mut self, piece: &Piece) -> Role {
        if self.landmarks.fresh_starts.contains(&piece.range.start) {
            self.start_afresh(Stage::Outside);
        }
        let role = match piece.kind {
            PieceKind::Comment => return Role::Comment,
            PieceKind::Word => self.word(piece),
            PieceKind::Number => self.value(Role::Number),
            PieceKind::Text | PieceKind::CutText => self.value(Role::Text),
            PieceKind::Open { is_block } => self.open(piece.range.start, is_block),
            PieceKind::Close { .. } => self.close(),
        };
        self.follows_operator = role == Role::Operator;
        role
    }

    fn value(&mut self, role: Role) -> Role {
        self.hand_over();
        self.has_value = true;
        role
    }

    fn open(&mut self, opener: usize, is_block: bool) -> Role {
        self.hand_over();
        let is_list = std::mem::take(&mut self.is_in_chooser) || self.follows_operator;
        let scope = self.scope;
        let is_let = |call: &Call| matches!(scope.meaning(&call.name, false), Some(Meaning::Word(word)) if matches!(word.code, Code::Form(Form::Let)));
        let outer = self.level();
        let contents = match outer.calls.last() {
            _ if outer.contents == Contents::List => Contents::List,
            _ if !is_block => Contents::Group,
            _ if is_list => Contents::List,
            Some(call) if is_let(call) => Contents::Locals,
            Some(call) if call.inputs[call.due].starts_with("[:") => Contents::Header,
            Some(call) if call.inputs[call.due].starts_with('[') => Contents::Code,
            None if outer.contents == Contents::Code => Contents::Code,
            _ => Contents::List,
        };
        let locals = outer.for_block.take().into_iter().collect();
        self.levels.push(Level { contents, opener, locals, ..Level::default() });
        Role::Bracket
    }

    fn close(&mut self) -> Role {
        let has_outer = self.levels.len() > 1;
        if let Some(inner) = self.levels.pop_if(|_| has_outer) {
            let outer = self.level();
            match inner.contents {
                Contents::Locals => outer.locals.extend(inner.locals.into_iter().chain(inner.newest)),
                Contents::Header => outer.for_block = inner.newest,
                _ => {}
            }
            self.has_value = true;
        }
        Role::Bracket
    }

    fn word(&mut self, piece: &Piece) -> Role {
        let name = normal_name(&self.text[piece.range.clone()]);
        let start = piece.range.start;
        let is_outermost = self.levels.len() == 1;
        let is_in_list = self.level().contents == Contents::List;
        let is_structure = is_outermost || (!is_in_list && piece.starts_line(self.text));
        let meaning = self.scope.meaning(&name, self.is_on_turtle_side);
        if is_structure && (name == "to" || name == "end") {
            self.start_afresh(if name == "to" { Stage::Name } else { Stage::Outside });
            self.title = start;
            return Role::Keyword;
        } else if self.stage == Stage::Name {
            self.stage = Stage::Inputs;
            self.mention(Symbol::Name(name), piece, [0, 0]);
            return Role::Procedure;
        } else if self.stage == Stage::Inputs && name.starts_with(':') {
            self.mention(Symbol::Local(start), piece, [1, 0]);
            self.level().locals.push((name, start));
            return Role::Local;
        } else if self.stage == Stage::Inputs {
            self.stage = Stage::Body;
        }
        if self.landmarks.names.contains(&start) {
            self.mention(Symbol::Name(name), piece, [0, 0]);
            return meaning.map_or(Role::Unknown, role_of);
        }
        let is_declared = self.landmarks.commands.as_ref().is_some_and(|commands| !commands.contains(&start));
        let begins_declaration = || meaning.is_none() && DECLARATIONS.iter().any(|each| each.name == name);
        if is_outermost && self.stage == Stage::Outside && (is_declared || begins_declaration()) {
            self.declaration_word(&name, piece)
        } else if is_in_list {
            Role::Text
        } else if name.starts_with(':') {
            self.local(name, piece)
        } else if let Some(meaning) = meaning {
            self.known_word(name, meaning, piece)
        } else {
            self.value(Role::Unknown)
        }
    }

    fn declaration_word(&mut self, name: &str, piece: &Piece) -> Role {
        self.has_value = false;
        self.level().calls.clear();
        self.is_in_chooser |= name == "chooser";
        if let Some(side) = name.strip_suffix("-procedures") {
            self.is_on_turtle_side = side == "turtle";
        }
        if let Some(breed) = name.strip_suffix("-own").filter(|breed| self.scope.breeds.contains_key(*breed))
        {
            self.mention(Symbol::Name(breed.into()), piece, [0, "-own".len()]);
        }
        if name == "true" || name == "false" { Role::Constant } else { Role::Keyword }
    }

    fn local(&mut self, name: String, piece: &Piece) -> Role {
        self.hand_over();
        let start = piece.range.start;
        let level = self.level();
        let is_new = match level.contents {
            Contents::Locals => level.calls.is_empty(),
            Contents::Header => level.newest.is_none(),
            _ => false,
        };
        if is_new {
            level.locals.extend(level.newest.replace((name.clone(), start)));
            level.calls.push(Call { name, inputs: vec!["value".into()], due: 0, start });
            self.mention(Symbol::Local(start), piece, [1, 0]);
            return Role::Local;
        }
        let made = self.levels.iter().flat_map(|level| &level.locals).rfind(|local| local.0 == name);
        if let Some(&(_, made)) = made {
            self.mention(Symbol::Local(made), piece, [1, 0]);
        }
        self.value(Role::Local)
    }

    fn known_word(&mut self, name: String, meaning: Meaning, piece: &Piece) -> Role {
        if let Some((stem, before)) = stem(self.scope, &name, meaning) {
            let after = name.len() - before - stem.len();
            self.mention(Symbol::Name(stem.into()), piece, [before, after]);
        }
        if matches!(meaning, Meaning::Word(word) if word.infix.is_some()) {
            self.has_value = false;
            return Role::Operator;
        }
        self.hand_over();
        let inputs = self.scope.inputs(meaning);
        let reports = self.scope.reports(meaning);
        if !reports {
            self.level().calls.clear();
        }
        self.has_value = reports && inputs.is_empty();
        if !inputs.is_empty() {
            self.level().calls.push(Call { name, inputs, due: 0, start: piece.range.start });
        }
        role_of(meaning)
    }

    /// The name is the word without so many characters at its two ends.
    fn mention(&mut self, symbol: Symbol, piece: &Piece, [before, after]: [usize; 2]) {
        let word = &self.text[piece.range.clone()];
        let head: usize = word.chars().take(before).map(char::len_utf8).sum();
        let tail: usize = word[head..].chars().rev().take(after).map(char::len_utf8).sum();
        let name = piece.range.start + head..piece.range.end - tail;
        self.mentions.push(Mention { symbol, word: piece.range.clone(), name });
    }
}

pub(super) fn role_of(meaning: Meaning) -> Role {
    match meaning {
        Meaning::Procedure(_) => Role::Procedure,
        Meaning::Variable { .. } => Role::Variable,
        Meaning::Breed(_) | Meaning::LinkKind(_) | Meaning::Shape(_) | Meaning::Data => Role::Constant,
        Meaning::Word(word) if matches!(word.code, Code::Number(_) | Code::Truth(_)) => Role::Constant,
        Meaning::Word(word) if word.infix.is_some() => Role::Operator,
        Meaning::Word(word) if word.is_control() || reserved::role_of(word.name()).is_some() => Role::Keyword,
        Meaning::Word(_) | Meaning::Query(_) | Meaning::Create { .. } | Meaning::CreateFrom(_) => {
            Role::BuiltIn
        }
    }
}

/// The name that a word is or is made from, and how many bytes come before it.
pub(super) fn stem<'a>(scope: &'a Scope, word: &'a str, meaning: Meaning) -> Option<(&'a str, usize)> {
    let breed = |breed| scope.breeds.iter().find(|named| *named.1 == breed).map(|named| named.0);
    let (stem, before) = match meaning {
        Meaning::Word(_) => return None,
        Meaning::Procedure(_)
        | Meaning::Breed(_)
        | Meaning::LinkKind(_)
        | Meaning::Shape(_)
        | Meaning::Data => {
            return Some((word, 0));
        }
        Meaning::Variable { variable, sets, .. } => {
            (scope.variables.iter().find(|named| *named.1 == variable)?.0, if sets { "set" } else { "" })
        }
        Meaning::Create { breed: made, .. } | Meaning::CreateFrom(made) => (breed(made)?, "create-"),
        Meaning::Query(query) => match query.set {
            Set::Turtles(members) => (breed(members)?, query.verb.affix().spelling),
            Set::Links(kind) => {
                (scope.link_kinds.iter().find(|named| *named.1 == kind)?.0, query.verb.affix().spelling)
            }
            Set::Patches => return None,
        },
    };
    // A short setter such as `seth` does not spell its variable out.
    word[before.len()..].starts_with(stem.as_str()).then_some((stem, before.len()))
}
