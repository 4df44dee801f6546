//! What a name means in a program.

use crate::diagnostic::Span;
use crate::scene::Shape;
use crate::turns::Turns;
use crate::value::List;
use crate::words::families::{PLACES, QueryName, SHORT_SETTERS, SUFFIXES, Set, Suffix, VERBS};
use crate::words::{self, Word, reserved};
use crate::world::variables::{PATCH_VARIABLES, TURTLE_VARIABLES};
use crate::world::{Breed, EVERY_BREED, EVERY_KIND, LinkKind, Owners, Variable, shapes};
use std::{collections::BTreeMap, sync::OnceLock};

#[derive(Clone)]
pub struct Scope {
    /// The procedure for the observer's side and for the turtles'. They differ where both panes have one.
    pub procedures: BTreeMap<String, [usize; 2]>,
    pub signatures: Vec<Signature>,
    /// Built-in ones too, and so for shapes.
    pub variables: BTreeMap<String, Variable>,
    pub owners: BTreeMap<Variable, Owners>,
    pub breeds: BTreeMap<String, Breed>,
    pub link_kinds: BTreeMap<String, LinkKind>,
    pub shapes: BTreeMap<String, u16>,
    pub data: BTreeMap<String, List>,
    /// None if neither the program nor the run names an order.
    pub turns: Option<Turns>,
    /// Listed when first wanted, which is after all declarations.
    names: OnceLock<Vec<String>>,
}

#[derive(Clone)]
pub struct Signature {
    pub name_span: Span,
    pub inputs: Vec<String>,
    pub reports: bool,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Procedure(usize),
    Word(&'static Word),
    Variable { variable: Variable, suffix: Suffix, sets: bool },
    Breed(Breed),
    LinkKind(LinkKind),
    Shape(u16),
    Data,
    Query(QueryName),
    Create { breed: Breed, and_do: bool },
    CreateFrom(Breed),
}

impl Default for Scope {
    /// The scope of an empty program.
    fn default() -> Scope {
        let turtles =
            (0..).zip(TURTLE_VARIABLES).map(|(number, name)| (name.to_owned(), Variable::Turtle(number)));
        let patches =
            (0..).zip(PATCH_VARIABLES).map(|(number, name)| (name.to_owned(), Variable::Patch(number)));
        let names = |shapes: Vec<Shape>| shapes.into_iter().map(|shape| shape.name);
        Scope {
            procedures: BTreeMap::new(),
            signatures: Vec::new(),
            variables: turtles.chain(patches).collect(),
            owners: BTreeMap::new(),
            breeds: BTreeMap::new(),
            link_kinds: BTreeMap::new(),
            data: BTreeMap::new(),
            turns: None,
            names: OnceLock::new(),
            shapes: names(shapes::built_in())
                .zip(0..)
                .chain(names(shapes::later()).zip(shapes::FIRST_LATER..))
                .collect(),
        }
    }
}

impl Scope {
    /// A program's own names come first, then the words made from them, and then all that is built in.
    pub fn meaning(&self, name: &str, on_turtle_side: bool) -> Option<Meaning> {
        if let Some(sides) = self.procedures.get(name) {
            return Some(Meaning::Procedure(sides[usize::from(on_turtle_side)]));
        }
        let variable = |name: &str, _| self.variables.get(name).copied();
        let declared = |name: &str, _| self.variables.get(name).copied().filter(|own| own.is_declared());
        (self.breeds.get(name).copied().map(Meaning::Breed))
            .or_else(|| self.link_kinds.get(name).copied().map(Meaning::LinkKind))
            .or_else(|| self.data.contains_key(name).then_some(Meaning::Data))
            .or_else(|| self.variable_word(name, declared))
            .or_else(|| self.shapes.get(name).copied().map(Meaning::Shape))
            .or_else(|| self.word_of_set(name).filter(|_| !reserved::is_kept_from_breeds(name)))
            .or_else(|| words::find(name).map(Meaning::Word))
            .or_else(|| self.variable_word(name, variable))
            .or_else(|| self.variable_word(name, short_setter))
    }

    /// A query, or a word that creates turtles of a breed.
    fn word_of_set(&self, name: &str) -> Option<Meaning> {
        let query = QueryName::read(name, |set| self.set(set)).map(Meaning::Query);
        query.or_else(|| self.creation(name)).or_else(|| self.creation_from(name))
    }

    fn variable_word(&self, name: &str, find: impl Fn(&str, bool) -> Option<Variable>) -> Option<Meaning> {
        [(Some(name), false), (name.strip_prefix("set"), true)].into_iter().find_map(|(rest, sets)| {
            SUFFIXES.iter().find_map(|suffix| {
                let variable = find(rest?.strip_suffix(suffix.spelling)?, sets)?;
                suffix.id.callers(variable, sets).map(|_| Meaning::Variable {
                    variable,
                    suffix: suffix.id,
                    sets,
                })
            })
        })
    }

    fn set(&self, name: &str) -> Option<Set> {
        match name {
            "turtles" => Some(Set::Turtles(EVERY_BREED)),
            "patches" => Some(Set::Patches),
            _ if let Some(&breed) = self.breeds.get(name) => Some(Set::Turtles(breed)),
            "links" => Some(Set::Links(EVERY_KIND)),
            kind => self.link_kinds.get(kind).copied().map(Set::Links),
        }
    }

    fn creation(&self, name: &str) -> Option<Meaning> {
        let rest = name.strip_prefix("create-")?;
        let breed = rest.strip_suffix("-and-do").unwrap_or(rest);
        Some(Meaning::Create { breed: *self.breeds.get(breed)?, and_do: breed != rest })
    }

    fn creation_from(&self, name: &str) -> Option<Meaning> {
        self.breeds
            .get(name.strip_prefix("create-")?.strip_suffix("-from")?)
            .copied()
            .map(Meaning::CreateFrom)
    }

    /// Whether a word with this meaning gives a value, and is not a command.
    pub fn reports(&self, meaning: Meaning) -> bool {
        match meaning {
            Meaning::Procedure(procedure) => self.signatures[procedure].reports,
            Meaning::Word(word) => word.reports(),
            Meaning::Variable { sets, .. } => !sets,
            Meaning::Breed(_) | Meaning::LinkKind(_) | Meaning::Shape(_) | Meaning::Data => true,
            Meaning::Query(query) => query.verb != words::families::Verb::Ask,
            Meaning::Create { .. } | Meaning::CreateFrom(_) => false,
        }
    }

    /// The inputs of a word with this meaning, as its form shows them.
    pub fn inputs(&self, meaning: Meaning) -> Vec<String> {
        let inputs = match meaning {
            Meaning::Procedure(procedure) => return self.signatures[procedure].inputs.clone(),
            Meaning::Word(word) => word.inputs.to_vec(),
            Meaning::Variable { variable, suffix, sets } => suffix
                .inputs(variable, sets)
                .iter()
                .copied()
                .chain(sets.then_some(words::any("value")))
                .collect(),
            Meaning::Breed(_) | Meaning::LinkKind(_) | Meaning::Shape(_) | Meaning::Data => Vec::new(),
            Meaning::CreateFrom(_) => vec![words::list("table"), words::block("commands")],
            Meaning::Query(query) => query.inputs(),
            Meaning::Create { and_do, .. } => [words::number("count")]
                .into_iter()
                .chain(and_do.then_some(words::block("commands")))
                .collect(),
        };
        let shown = |input: &words::Parameter| {
            if input.kind == words::Type::Block { format!("[{}]", input.name) } else { input.name.to_owned() }
        };
        inputs.iter().map(shown).collect()
    }

    /// How a word is written with its inputs: `setxy x y`.
    pub fn form(&self, name: &str, meaning: Meaning) -> String {
        let mut parts = self.inputs(meaning);
        parts.insert(
            usize::from(matches!(meaning, Meaning::Word(word) if word.infix.is_some())),
            name.to_owned(),
        );
        parts.join(" ")
    }

    /// Every name that has a meaning, the program's own first. Some come twice.
    pub fn names(&self) -> &[String] {
        self.names.get_or_init(|| self.list_names())
    }

    fn list_names(&self) -> Vec<String> {
        let sets = || self.breeds.keys().chain(self.link_kinds.keys());
        let mut names: Vec<String> = self
            .procedures
            .keys()
            .chain(sets())
            .chain(self.data.keys())
            .chain(self.variables.keys())
            .cloned()
            .collect();
        names.extend(
            words::all()
                .flat_map(|word| word.names)
                .map(|name| (*name).to_owned())
                .chain(self.shapes.keys().cloned()),
        );
        for variable in self.variables.keys().map(String::as_str).chain(SHORT_SETTERS.map(|short| short.0)) {
            names.extend(["", "set"].iter().flat_map(|set| {
                SUFFIXES.iter().map(move |suffix| format!("{set}{variable}{}", suffix.spelling))
            }));
        }
        for set in ["turtles", "patches", "links"].into_iter().chain(sets().map(String::as_str)) {
            names.extend(["", "-and-do", "-from"].map(|ending| format!("create-{set}{ending}")));
            for (verb, place) in VERBS.iter().flat_map(|verb| PLACES.iter().map(move |place| (verb, place))) {
                names.extend(
                    ["", "-with"].map(|with| format!("{}{set}{}{with}", verb.spelling, place.spelling)),
                );
            }
        }
        names.retain(|name| self.meaning(name, false).is_some());
        names
    }
}

pub fn short_setter(name: &str, sets: bool) -> Option<Variable> {
    SHORT_SETTERS.iter().find(|short| sets && short.0 == name).map(|short| Variable::Turtle(short.1))
}
