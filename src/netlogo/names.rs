//! A model's declarations: its breeds, variables and procedures, and what each word means.

use super::model::{Model, WidgetKind};
use super::primitives::*;
use super::tokens::tokenize;
use super::{Files, tree::Node};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{NETLOGO_BREEDS, NETLOGO_INCLUDES};
use crate::syntax::Source;
use crate::syntax::Token;
use std::collections::{BTreeSet, HashMap};

/// The first three breeds are those of the agents that have none.
pub const PLAIN_TURTLES: usize = 0;
pub const PLAIN_LINKS: usize = 1;
pub const PLAIN_ARROWS: usize = 2;

pub struct Breed {
    pub name: String,
    /// [`TURTLE`] or [`LINK`].
    pub kind: Callers,
    pub is_directed: bool,
}

pub struct Variable {
    pub name: String,
    /// The kinds of agent that have it, which is the observer for a global.
    pub owners: Callers,
    /// The breeds that have it, if not all do.
    pub breeds: Vec<usize>,
    pub is_built_in: bool,
}

pub struct Procedure {
    pub name: String,
    pub inputs: Vec<String>,
    pub reports: bool,
    pub body: Node,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Primitive(&'static Primitive, Option<usize>),
    Variable(usize),
    Procedure(usize),
}

/// A part of the code that the translation keeps in its place.
pub enum Item {
    /// A list of names, with the word before it and the breed that this names.
    Variables {
        word: String,
        breed: Option<usize>,
        names: Vec<(usize, Span)>,
    },
    Breed(usize),
    Procedure(usize),
}

#[derive(Default)]
pub struct Names {
    pub breeds: Vec<Breed>,
    pub variables: Vec<Variable>,
    pub procedures: Vec<Procedure>,
    pub meanings: HashMap<String, Meaning>,
    pub items: Vec<(Span, Item)>,
    pub comments: BTreeSet<Span>,
    pub errors: Vec<Diagnostic>,
    /// The tokens of each procedure's body, until all names are known.
    pub(super) bodies: Vec<Vec<Token>>,
}

const BUILT_IN: [(&str, Callers); 4] = [
    ("who heading xcor ycor size pen-size pen-mode", TURTLE),
    ("color label label-color shape breed hidden?", TURTLE | LINK),
    ("pxcor pycor pcolor plabel plabel-color", PATCH),
    ("end1 end2 thickness tie-mode", LINK),
];

impl Variable {
    pub fn callers(&self) -> Callers {
        match self.owners {
            OBSERVER => ANYONE,
            PATCH => TURTLE | PATCH,
            owners => owners,
        }
    }
}

impl Names {
    /// Reads the model's code and the files that it includes.
    pub fn declared_in(model: &mut Model, files: Files) -> Names {
        let mut names = Names::built_in();
        for widget in &model.widgets {
            if !matches!(
                widget.kind,
                WidgetKind::Button { .. } | WidgetKind::Monitor(_) | WidgetKind::Plot(_) | WidgetKind::Note
            ) {
                names.add_variable(
                    &model.text(widget.name).to_lowercase(),
                    model.span_of(widget.name),
                    OBSERVER,
                    None,
                );
            }
        }
        let mut included = Vec::new();
        let mut place = 0;
        while let Some(&excerpt) = model.code.get(place) {
            place += 1;
            let read = tokenize(excerpt, model.text(excerpt))
                .map_err(|error| names.errors.push(*error))
                .unwrap_or_default();
            names.comments.extend(read.comments);
            for (file, span) in names.declarations(&read.tokens) {
                if included.contains(&file) {
                    continue;
                }
                let too_many = || format!("a model may include at most {NETLOGO_INCLUDES} files");
                match if included.len() < NETLOGO_INCLUDES { files(&file) } else { Err(too_many()) } {
                    Ok(text) => model.code.push(model.sources.add(Source::new(&file, &text))),
                    Err(cause) => names.errors.push(Diagnostic::new(span, cause)),
                }
                included.push(file);
            }
        }
        names
    }

    fn built_in() -> Names {
        let mut names = Names::default();
        for primitive in PRIMITIVES.iter() {
            names.meanings.extend(
                primitive.names.iter().map(|&name| (name.into(), Meaning::Primitive(primitive, None))),
            );
        }
        for (name, owners) in
            BUILT_IN.iter().flat_map(|&(names, owners)| names.split(' ').map(move |name| (name, owners)))
        {
            names.meanings.insert(name.into(), Meaning::Variable(names.variables.len()));
            names.variables.push(Variable {
                name: name.into(),
                owners,
                breeds: Vec::new(),
                is_built_in: true,
            });
        }
        let plain = [("turtles", TURTLE, false), ("edges", LINK, false), ("arrows", LINK, true)];
        names.breeds =
            plain.map(|(name, kind, is_directed)| Breed { name: name.into(), kind, is_directed }).into();
        names
    }

    pub fn variable_named(&self, name: &str) -> Option<usize> {
        if let Some(&Meaning::Variable(variable)) = self.meanings.get(name) { Some(variable) } else { None }
    }

    pub fn procedure_named(&self, name: &str) -> Option<usize> {
        if let Some(&Meaning::Procedure(procedure)) = self.meanings.get(name) {
            Some(procedure)
        } else {
            None
        }
    }

    /// Gives a name its meaning. It may take that of a primitive, which is newer than some models that use the name.
    fn define(&mut self, name: &str, span: Span, meaning: Meaning) {
        let earlier = self.meanings.insert(name.into(), meaning);
        if matches!(earlier, Some(Meaning::Variable(_) | Meaning::Procedure(_))) {
            self.errors.push(Diagnostic::new(span, format!("`{name}` is defined twice")));
        }
    }

    fn add_variable(&mut self, name: &str, span: Span, owners: Callers, breed: Option<usize>) -> usize {
        let shared = self.variable_named(name).filter(|&known| {
            breed.is_some()
                && !self.variables[known].breeds.is_empty()
                && self.variables[known].owners == owners
        });
        let variable = shared.unwrap_or_else(|| {
            self.define(name, span, Meaning::Variable(self.variables.len()));
            self.variables.push(Variable {
                name: name.into(),
                owners,
                breeds: Vec::new(),
                is_built_in: false,
            });
            self.variables.len() - 1
        });
        self.variables[variable].breeds.extend(breed);
        variable
    }

    fn add_breed(&mut self, word: &str, span: Span, listed: &[Token]) {
        let Some(plural) =
            listed.first().and_then(Token::word).filter(|_| self.breeds.len() < NETLOGO_BREEDS + 3)
        else {
            let message =
                format!("a breed needs a name, and a model may have at most {NETLOGO_BREEDS} breeds");
            return self.errors.push(Diagnostic::new(span, message));
        };
        let (kind, stand_in) = if word == "breed" { (TURTLE, "turtle") } else { (LINK, "link") };
        let breed = self.breeds.len();
        self.breeds.push(Breed { name: plural.into(), kind, is_directed: word == "directed-link-breed" });
        self.items.push((span, Item::Breed(breed)));
        let singular =
            listed.get(1).and_then(Token::word).map(|singular| (format!("<{stand_in}>"), singular));
        for (gap, name) in singular.into_iter().chain([(format!("<{stand_in}s>"), plural)]) {
            for primitive in PRIMITIVES.iter() {
                let made = primitive.names.iter().filter(|pattern| pattern.contains(&gap));
                self.meanings.extend(made.map(|pattern| {
                    (pattern.replace(&gap, name), Meaning::Primitive(primitive, Some(breed)))
                }));
            }
        }
    }

    /// Reads all that stands outside procedures, and gives the files that it includes.
    fn declarations(&mut self, mut tokens: &[Token]) -> Vec<(String, Span)> {
        let (mut includes, mut owned) = (Vec::new(), Vec::new());
        while let [first, rest @ ..] = tokens {
            let word = first.word().unwrap_or_default();
            if matches!(word, "to" | "to-report") {
                tokens = self.procedure(first, rest);
                continue;
            }
            let Some((listed, span)) =
                rest.first().and_then(|next| Some((next.block()?, first.span.to(next.span))))
            else {
                self.errors.push(Diagnostic::new(first.span, "a declaration or a procedure is needed here"));
                tokens = &rest[rest
                    .iter()
                    .position(|token| matches!(token.word(), Some("to" | "to-report")))
                    .unwrap_or(rest.len())..];
                continue;
            };
            tokens = &rest[1..];
            match word {
                "breed" | "directed-link-breed" | "undirected-link-breed" => {
                    self.add_breed(word, span, listed)
                }
                "__includes" => includes
                    .extend(listed.iter().filter_map(|file| Some((file.text()?.to_owned(), file.span)))),
                "extensions" => listed.iter().for_each(|extension| self.check_extension(extension)),
                // A breed may be declared after its variables.
                _ => owned.push((word, span, listed)),
            }
        }
        owned.into_iter().for_each(|(word, span, listed)| self.add_variables(word, span, listed));
        self.items.sort_by_key(|item| item.0);
        includes
    }

    fn check_extension(&mut self, extension: &Token) {
        if let Some(name) = extension.word().filter(|name| !EXTENSIONS.contains(name)) {
            self.errors.push(Diagnostic::new(
                extension.span,
                format!("Starling cannot translate {}", purpose_of(name)),
            ));
        }
    }

    fn add_variables(&mut self, word: &str, span: Span, listed: &[Token]) {
        let breed = (PLAIN_ARROWS + 1..self.breeds.len())
            .find(|&breed| word.strip_suffix("-own") == Some(&self.breeds[breed].name));
        let owners = match (word, breed) {
            ("globals", _) => OBSERVER,
            ("turtles-own", _) => TURTLE,
            ("patches-own", _) => PATCH,
            ("links-own", _) => LINK,
            (_, Some(breed)) => self.breeds[breed].kind,
            _ => return self.errors.push(Diagnostic::new(span, "this is no declaration that NetLogo has")),
        };
        let named = listed.iter().filter_map(|token| Some((token.word()?, token.span)));
        let names = named.map(|(name, span)| (self.add_variable(name, span, owners, breed), span)).collect();
        self.items.push((span, Item::Variables { word: word.into(), breed, names }));
    }

    /// Gives the tokens that follow the procedure.
    fn procedure<'t>(&mut self, to: &Token, tokens: &'t [Token]) -> &'t [Token] {
        let length = tokens.iter().position(|token| matches!(token.word(), Some("end" | "to" | "to-report")));
        let (inside, rest) = tokens.split_at(length.unwrap_or(tokens.len()));
        let (Some(name), Some(end)) =
            (inside.first().and_then(Token::word), rest.first().filter(|end| end.word() == Some("end")))
        else {
            self.errors.push(Diagnostic::new(to.span, "a procedure needs a name and an `end`"));
            return rest;
        };
        let listed = inside.get(1).and_then(Token::block);
        let inputs = listed.unwrap_or_default().iter().filter_map(Token::word).map(String::from).collect();
        let head = &inside[usize::from(listed.is_some())];
        self.define(name, inside[0].span, Meaning::Procedure(self.procedures.len()));
        self.items.push((to.span.to(end.span), Item::Procedure(self.procedures.len())));
        self.bodies.push(inside[1 + usize::from(listed.is_some())..].to_vec());
        let body =
            Node::new(Span { start: head.span.end, ..end.span }, super::tree::Kind::Commands, Vec::new());
        self.procedures.push(Procedure {
            name: name.into(),
            inputs,
            reports: to.word() == Some("to-report"),
            body,
        });
        &rest[1..]
    }
}
