//! From the definitions in force to a program's names and the schema of its world.

use super::fixed::{chooser, shape_parts, world};
use super::hints::nearest;
use super::listing::Current;
use super::scope::{Meaning, Scope, Signature};
use crate::data::Contents;
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::limits::{BREEDS, LINK_KINDS, SHAPES, VARIABLES, spelled};
use crate::scene::Shape;
use crate::syntax::{Definition, DefinitionKind as Kind, Family, Pane, SourceMap, Token, TokenKind};
use crate::turns::Turns;
use crate::value::{List, Value};
use crate::words::{self, Type, families::SUFFIXES, reserved};
use crate::world::variables::{LINK_VARIABLES, PATCH_VARIABLES, TURTLE_VARIABLES};
use crate::world::{Edges, LinkDeclaration, Origin, Schema, Setting, Topology, Variable, shapes};
use std::collections::HashSet;

const DEFAULT_SIDE: f64 = 51.0;

/// What a run's options put in place of a program's declarations.
#[derive(Clone, Copy, Default)]
pub struct Overrides {
    pub size: Option<Topology>,
    pub turns: Option<Turns>,
}

pub struct Declared {
    pub scope: Scope,
    pub schema: Schema,
    pub warnings: Vec<Diagnostic>,
    shapes: Vec<Shape>,
    /// How many have been declared.
    variables: usize,
    built_in: Scope,
    /// All that the program defines, also further down.
    own_names: HashSet<String>,
}

/// `earlier` is the schema of the living world, whose breeds, kinds of link and shapes keep their numbers.
pub fn declare(
    current: &[Current],
    sources: &SourceMap,
    earlier: Option<&Schema>,
    overrides: Overrides,
    errors: &mut Vec<Diagnostic>,
) -> Declared {
    let schema = Schema {
        topology: Topology::new(DEFAULT_SIDE, DEFAULT_SIDE, Edges::Wrap).expect("the default world is small"),
        globals: Vec::new(),
        settings: Vec::new(),
        turtle_variables: TURTLE_VARIABLES.map(String::from).into(),
        patch_variables: PATCH_VARIABLES.map(String::from).into(),
        link_variables: LINK_VARIABLES.map(|named| TURTLE_VARIABLES[usize::from(named)].to_owned()).into(),
        link_kinds: earlier.map_or(Vec::new(), |earlier| earlier.link_kinds.clone()),
        starts: Default::default(),
        owners: Default::default(),
        breeds: earlier.map_or(Vec::new(), |earlier| earlier.breeds.clone()),
        shapes: Default::default(),
        origins: Vec::new(),
    };
    let later = shapes::later();
    let shapes = earlier.map_or_else(shapes::built_in, |earlier| {
        earlier.shapes[..earlier.shapes.len() - later.len()].to_vec()
    });
    let mut declared = Declared {
        scope: Scope::default(),
        schema,
        warnings: Vec::new(),
        shapes,
        variables: 0,
        built_in: Scope::default(),
        own_names: (current.iter().map(|each| each.definition))
            .filter(|definition| definition.kind.names_a_word())
            .map(|definition| definition.name.clone())
            .collect(),
    };
    let is_links_breed = |each: &Current| {
        each.definition.name == "links" && matches!(each.definition.kind, Kind::Listed(Family::Breeds))
    };
    let has_links_breed = current.iter().any(is_links_breed);
    let breed_of = |definition| breed_of(definition, has_links_breed);
    for Current { definition, pane, .. } in current.iter().filter(|each| breed_of(each.definition).is_none())
    {
        errors.extend(
            declared.add(definition, *pane).and_then(|()| declared.read_data(definition, sources)).err(),
        );
    }
    // These need the breeds, which may be declared after them.
    for Current { definition, .. } in current {
        errors.extend(breed_of(definition).and_then(|breed| declared.give_to(breed, definition).err()));
    }
    declared.schema.owners = declared.scope.owners.clone();
    declared.scope.turns = overrides.turns.or(declared.scope.turns).map(Turns::canonical);
    let schema = &mut declared.schema;
    let resized = overrides.size.and_then(|size| schema.topology.resized(size.x.length, size.y.length).ok());
    schema.topology = resized.unwrap_or(schema.topology);
    if let Some(last) =
        current.iter().rfind(|each| matches!(each.definition.kind, Kind::Listed(Family::PatchesOwn)))
    {
        let room = schema.has_room_for(schema.topology);
        errors.extend(room.err().map(|message| message.at(last.definition.span)));
    }
    declared.schema.shapes = declared.shapes.drain(..).chain(later).collect();
    declared
}

/// The breed that a definition gives a variable to, and the word that names the breed.
fn breed_of(definition: &Definition, has_links_breed: bool) -> Option<(&str, Span)> {
    match &definition.kind {
        Kind::Listed(Family::BreedOwn(breed, word)) => Some((breed, *word)),
        Kind::Listed(Family::LinksOwn) if has_links_breed => Some(("links", definition.name_span)),
        _ => None,
    }
}

impl Declared {
    fn unknown_breed(&self, name: &str, word: Span) -> Diagnostic {
        let error = Diagnostic::new(word, format!("`{name}-own` needs a breed `{name}`, and there is none"));
        let owners =
            ["turtles", "patches", "links"].into_iter().chain(self.scope.breeds.keys().map(String::as_str));
        let meant = match name {
            "patch" => Some("patches"),
            _ if self.scope.link_kinds.contains_key(name) => Some("links"),
            _ => nearest(name, owners),
        };
        match meant.map(|owner| format!("{owner}-own")) {
            Some(meant) => error
                .hint(format!("write `{meant}`"))
                .mend(format!("Write {meant}"), [Edit::replace(word, meant)]),
            None => error
                .hint(format!("declare it with `breeds [{name}]`"))
                .mend("Declare the breed", [Edit::before(word, format!("breeds [{name}]\n"))]),
        }
    }

    fn give_to(&mut self, (breed, word): (&str, Span), definition: &Definition) -> Result<(), Diagnostic> {
        let Some(&breed) = self.scope.breeds.get(breed) else {
            // Knowing the name spares an error at each use of it.
            self.add(definition, Pane::Neither)?;
            return Err(self.unknown_breed(breed, word));
        };
        let is_new =
            self.scope.variables.get(&definition.name) == self.built_in.variables.get(&definition.name);
        if is_new {
            self.add(definition, Pane::Neither)?;
        }
        // A later file may have given the name to all turtles.
        let variable = self.scope.variables[&definition.name];
        if is_new || self.scope.owners.contains_key(&variable) {
            self.scope.owners.entry(variable).or_default().add(breed);
        }
        Ok(())
    }

    fn read_data(&mut self, definition: &Definition, sources: &SourceMap) -> Result<(), Diagnostic> {
        let Definition { name, span, kind: Kind::Data { gray, .. }, .. } = definition else { return Ok(()) };
        let data = sources.get(span.source).data_named(name).map_err(|message| message.at(*span))?;
        let Contents { rows, row_numbers } = data.contents(*gray).map_err(|message| message.at(*span))?;
        self.scope.data.insert(name.clone(), rows.clone());
        self.schema.origins.push(Origin { rows, file: data.file().to_owned(), row_numbers });
        Ok(())
    }

    fn add(&mut self, definition: &Definition, pane: Pane) -> Result<(), Diagnostic> {
        let (name, span) = (&definition.name, definition.name_span);
        let too_many = |most: usize, what: &str| {
            Diagnostic::new(span, format!("a program may declare at most {} {what}", spelled(most)))
        };
        match &definition.kind {
            Kind::Procedure { inputs, body, .. } => {
                let number = self.scope.signatures.len();
                let inputs = inputs.iter().filter_map(Token::word).map(String::from).collect();
                let reports = self.has_output(body);
                self.scope.signatures.push(Signature { name_span: span, inputs, reports });
                self.claim(definition)?;
                self.scope.procedures.entry(name.clone()).or_insert([number; 2])
                    [usize::from(pane == Pane::Turtle)] = number;
            }
            Kind::Listed(Family::Breeds) => {
                self.claim(definition)?;
                if name == "turtles" || name == "patches" {
                    return Err(Diagnostic::new(
                        span,
                        format!("`{name}` cannot be a breed, since it already names a set of agents"),
                    ));
                }
                let breeds = &mut self.schema.breeds;
                let place = breeds.iter().position(|breed| breed == name).unwrap_or(breeds.len());
                if place == BREEDS {
                    return Err(too_many(BREEDS, "breeds"));
                } else if place == breeds.len() {
                    breeds.push(name.clone());
                }
                self.scope.breeds.insert(name.clone(), place as u8 + 1);
            }
            &Kind::Listed(Family::Links { is_directed }) => {
                self.claim(definition)?;
                if ["turtles", "patches", "links"].contains(&name.as_str()) {
                    let message =
                        format!("`{name}` cannot be a kind of link, since it already names a set of agents");
                    return Err(Diagnostic::new(span, message));
                }
                let kinds = &mut self.schema.link_kinds;
                let place = kinds.iter().position(|kind| kind.name == *name).unwrap_or(kinds.len());
                if place == LINK_KINDS {
                    return Err(too_many(LINK_KINDS, "kinds of link"));
                }
                let declared = LinkDeclaration { name: name.clone(), is_directed };
                if place == kinds.len() {
                    kinds.push(declared)
                } else {
                    kinds[place] = declared
                }
                self.scope.link_kinds.insert(name.clone(), place as u8 + 1);
            }
            Kind::Listed(_)
            | Kind::Slider { .. }
            | Kind::Switch { .. }
            | Kind::Chooser { .. }
            | Kind::Input(_) => {
                self.claim(definition)?;
                self.variables += 1;
                if self.variables > VARIABLES {
                    return Err(too_many(VARIABLES, "variables"));
                }
                self.add_variable(definition);
                self.add_setting(&definition.kind)?;
            }
            &Kind::Shape { is_upright, ref parts } => {
                self.claim(definition)?;
                let place =
                    self.shapes.iter().position(|shape| shape.name == *name).unwrap_or(self.shapes.len());
                if place == usize::from(shapes::FIRST_LATER) {
                    return Err(too_many(SHAPES, "shapes"));
                }
                self.scope.shapes.insert(name.clone(), place as u16);
                let shape = Shape { name: name.clone(), parts: shape_parts(parts)?, is_upright };
                if place == self.shapes.len() { self.shapes.push(shape) } else { self.shapes[place] = shape }
            }
            Kind::Data { .. } => {
                self.claim(definition)?;
                // If its file fails, knowing the name still spares an error at each use of it.
                self.scope.data.insert(name.clone(), List::of(&[]).map_err(|message| message.at(span))?);
            }
            &Kind::World { width, height, edges, air } => {
                let topology = Topology::new(width, height, edges).and_then(|flat| flat.with_height(air));
                self.schema.topology = topology.map_err(|message| message.at(span))?;
            }
            Kind::WorldRanges(ranges, air) => {
                self.schema.topology =
                    world(ranges)?.with_height(*air).map_err(|message| message.at(span))?;
            }
            Kind::Turns(turns) => self.scope.turns = Some(*turns),
            Kind::Button { .. }
            | Kind::Key(_)
            | Kind::Monitor(..)
            | Kind::Chart(_)
            | Kind::Always(_)
            | Kind::Histogram { .. } => {}
        }
        Ok(())
    }

    fn claim(&self, Definition { name, name_span, .. }: &Definition) -> Result<(), Diagnostic> {
        let Some(role) = reserved::role_of(name) else { return Ok(()) };
        Err(Diagnostic::new(*name_span, format!("`{name}` is {role}, and cannot be defined again"))
            .hint("choose another name"))
    }

    /// Makes a setting of the last global, if that is declared as one.
    fn add_setting(&mut self, kind: &Kind) -> Result<(), Diagnostic> {
        let (first, choices) = match kind {
            Kind::Slider { first, .. } => (Value::Number(*first), Vec::new()),
            Kind::Switch { first } => (Value::Bool(*first), Vec::new()),
            Kind::Input(first) => (first.clone(), Vec::new()),
            Kind::Chooser { first, choices } => chooser(first, choices)?,
            _ => return Ok(()),
        };
        self.schema.settings.push(Setting { global: self.schema.globals.len() - 1, first, choices });
        Ok(())
    }

    fn add_variable(&mut self, Definition { name, name_span, kind, .. }: &Definition) {
        let (names, make): (_, fn(u16) -> Variable) = match kind {
            Kind::Listed(Family::TurtlesOwn | Family::BreedOwn(..)) => {
                (&mut self.schema.turtle_variables, Variable::Turtle)
            }
            Kind::Listed(Family::PatchesOwn) => (&mut self.schema.patch_variables, Variable::Patch),
            Kind::Listed(Family::LinksOwn) if self.scope.breeds.contains_key("links") => {
                (&mut self.schema.turtle_variables, Variable::Turtle)
            }
            Kind::Listed(Family::LinksOwn) => (&mut self.schema.link_variables, Variable::Link),
            _ => (&mut self.schema.globals, Variable::Global),
        };
        let number = names.len() as u16;
        names.push(name.clone());
        self.scope.variables.insert(name.clone(), make(number));

        let made = SUFFIXES.iter().filter(|suffix| suffix.id.callers(make(number), false).is_some());
        let mut made =
            made.flat_map(|suffix| ["", "set"].map(|set| format!("{set}{name}{}", suffix.spelling)));
        // Only StarLogo's words are ones that every program may be expected to use.
        let is_hidden = |word: &String| match self.built_in.meaning(word, false) {
            // A word that loses its second name can still be reached by its first.
            Some(Meaning::Word(entry)) => !entry.is_ours && entry.name() == word,
            Some(Meaning::Variable { variable, .. }) => {
                reserved::role_of(self.schema.name(variable)).is_some()
            }
            Some(Meaning::Query(query)) => !query.reads_links(),
            _ => false,
        };
        if let Some(hidden) = made.find(is_hidden) {
            let warning = Diagnostic::new(
                *name_span,
                format!("the variable `{name}` hides the built-in word `{hidden}`"),
            );
            self.warnings
                .push(warning.hint("if the program needs that word, give the variable another name"));
        }
    }

    /// Whether `output` stands among commands, and not just in a list such as `print [no output]`.
    fn has_output(&self, tokens: &[Token]) -> bool {
        let takes_list = |token: &Token| {
            let word = token.word().filter(|name| !self.own_names.contains(*name)).and_then(words::find);
            word.and_then(|word| word.inputs.first()).is_some_and(|input| input.kind != Type::Block)
        };
        tokens.iter().enumerate().any(|(place, token)| match &token.kind {
            TokenKind::Word(word) => word == "output",
            TokenKind::Block(inner) => {
                !tokens[..place].last().is_some_and(takes_list) && self.has_output(inner)
            }
            _ => false,
        })
    }
}
