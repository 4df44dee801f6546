//! Help and completion for the words of a program, and the reference to those that are built in.

use super::examples::query_example;
use crate::resolve::{Compiled, Meaning, Scope, nearest};
use crate::syntax::normal_name;
use crate::words::declarations::DECLARATIONS;
use crate::words::families::{PLACES, Place, QueryName, SUFFIXES, Set, Suffix, VARIABLE_HELP, VERBS};
use crate::words::{AREAS, Callers, Code, Type, Word, colors};
use crate::world::variables::{COLOR, PATCH_VARIABLES, PC, SHAPE, TURTLE_VARIABLES};
use crate::world::{EVERY_BREED, EVERY_KIND, Variable};
use std::{fmt::Write, sync::Arc};

/// The words of one program. The default has only those that are built in.
#[derive(Clone, Default)]
pub struct Vocabulary(pub(super) Arc<Scope>);

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

impl Vocabulary {
    pub fn of(compiled: &Compiled) -> Vocabulary {
        Vocabulary(compiled.scope.clone())
    }

    /// The words that begin with a prefix, in order.
    pub fn completions(&self, prefix: &str) -> Vec<String> {
        let prefix = normal_name(prefix);
        let mut names = self.0.names().to_vec();
        names
            .extend(DECLARATIONS.iter().map(|declaration| declaration.name).chain(["end"]).map(String::from));
        names.retain(|name| name.starts_with(&prefix));
        names.sort();
        names.dedup();
        names
    }

    pub fn nearest(&self, name: &str) -> Option<String> {
        nearest(&normal_name(name), self.completions("").iter().map(String::as_str)).map(String::from)
    }

    /// The whole page on a word, as plain text.
    pub fn describe(&self, name: &str) -> Option<String> {
        let name = normal_name(name);
        let declaration = DECLARATIONS
            .iter()
            .find(|declaration| declaration.name == name || (name == "end" && declaration.name == "to"));
        let declared =
            declaration.map(|declaration| format!("{}\n\n{}\n", declaration.example, declaration.help));
        let Some(meaning) = self.0.meaning(&name, false) else { return declared };
        let (form, example) = (self.0.form(&name, meaning), self.example(&name, meaning));
        let mut text = format!("{form}\n\n{}\n", self.explanation(meaning));
        text.extend(self.choices(meaning).map(|choices| format!("\n{choices}\n")));
        if let Some((program, output)) = &example {
            text += &format!("\nExample:\n{}", indented(program));
            if !output.is_empty() {
                text += &format!("prints:\n{}", indented(output));
            }
        }
        text.extend(declared.map(|declared| format!("\nAs a declaration:\n{declared}")));
        Some(text)
    }

    /// The names that a word for a shape or a colour takes.
    fn choices(&self, meaning: Meaning) -> Option<String> {
        let Meaning::Variable { variable, .. } = meaning else { return None };
        let is_number = |word: &&Word| matches!(word.code, Code::Number(_));
        let (what, names): (&str, Vec<&str>) = match variable {
            Variable::Turtle(SHAPE) => ("shapes", self.0.shapes.keys().map(String::as_str).collect()),
            Variable::Turtle(COLOR) | Variable::Patch(PC) => {
                ("colours", colors::WORDS.iter().filter(is_number).map(Word::name).collect())
            }
            _ => return None,
        };
        let lines: Vec<String> = names.chunks(6).map(|names| names.join(" ")).collect();
        Some(format!("The {what} are:\n{}", indented(&lines.join("\n")).trim_end()))
    }

    pub(super) fn explanation(&self, meaning: Meaning) -> String {
        match meaning {
            Meaning::Procedure(procedure) if self.0.signatures[procedure].reports => {
                "A reporter that this program defines.".into()
            }
            Meaning::Procedure(_) => "A command that this program defines.".into(),
            Meaning::Word(word) => word_help(word),
            Meaning::Variable { variable, suffix, sets } => {
                let name =
                    self.0.variables.iter().find(|named| *named.1 == variable).map_or("", |named| named.0);
                let what = match variable {
                    _ if let Some((help, _)) = built_in_help(variable) => help,
                    Variable::Global(_) => "It is a global variable that this program declares.",
                    _ if self.0.owners.contains_key(&variable) => {
                        "This program declares it for some breeds only."
                    }
                    Variable::Turtle(_) => "This program declares it for every turtle.",
                    Variable::Patch(_) => "This program declares it for every patch.",
                    Variable::Link(_) => "This program declares it for every link.",
                };
                let whose = match (variable, suffix, sets) {
                    (Variable::Turtle(_), Suffix::At | Suffix::Towards, true) => " of all turtles",
                    (Variable::Turtle(_), Suffix::At | Suffix::Towards, false) => {
                        " of the turtle with the lowest who"
                    }
                    _ => "",
                };
                format!(
                    "{} `{name}`{whose}{}.\n{what}",
                    if sets { "Sets" } else { "Reports" },
                    suffix.affix().help
                )
            }
            Meaning::Breed(_) => {
                "A breed that this program declares. Use it with `setbreed`, or compare it with `breed`."
                    .into()
            }
            Meaning::LinkKind(_) => {
                "A kind of link that this program declares. Use it with `link` and the `-linked` queries."
                    .into()
            }
            Meaning::Data => "The rows of a file that this program declares with `data`.".into(),
            Meaning::CreateFrom(_) => {
                "Makes a turtle of this breed for each row, as `create-from` does.".into()
            }
            Meaning::Shape(_) => "A turtle shape. Use it with `setshape`, or compare it with `shape`.".into(),
            Meaning::Query(query) => {
                let set = match query.set {
                    Set::Patches => "patches",
                    Set::Links(kind) => self
                        .0
                        .link_kinds
                        .iter()
                        .find(|named| *named.1 == kind)
                        .map_or("links", |named| named.0),
                    Set::Turtles(breed) => self
                        .0
                        .breeds
                        .iter()
                        .find(|named| *named.1 == breed)
                        .map_or("turtles", |named| named.0),
                };
                let test = if query.has_test { " that pass the test" } else { "" };
                let place = match (query.set, query.place) {
                    (Set::Links(_), Place::Here) => " that have the caller at an end",
                    (_, place) => place.affix().help,
                };
                query.verb.affix().help.replace("{}", &format!("the {set}{place}{test}"))
            }
            Meaning::Create { and_do: false, .. } => "Makes turtles of this breed, as `crt` does.".into(),
            Meaning::Create { and_do: true, .. } => {
                "Makes turtles of this breed, and tells them to run the commands.".into()
            }
        }
    }

    /// A whole program that uses a word, and what it prints.
    pub(super) fn example(&self, name: &str, meaning: Meaning) -> Option<(String, String)> {
        match meaning {
            Meaning::Word(word) => Some((word.example.0.into(), word.example.1.into())),
            Meaning::Variable { variable, suffix, sets } => {
                let stem = self.0.variables.iter().find(|named| *named.1 == variable)?.0;
                let value = built_in_help(variable)?.1;
                let whose = match (suffix, variable) {
                    (Suffix::Own, _) => "",
                    (Suffix::Of, Variable::Patch(_)) => " [0 0]",
                    (Suffix::Of, _) => " 0",
                    (Suffix::At | Suffix::Towards, _) => " 0 0",
                };
                let code = match suffix.callers(variable, true) {
                    _ if sets => format!("{name}{whose} {value} print {stem}"),
                    Some(_) => format!("set{stem} {value} print {name}{whose}"),
                    None => format!("print {name}{whose}"),
                };
                Some((format!("crt 1\nask-turtles [{code}]"), value.into()))
            }
            Meaning::Query(
                query @ QueryName {
                    set: Set::Patches | Set::Turtles(EVERY_BREED) | Set::Links(EVERY_KIND),
                    ..
                },
            ) => Some(query_example(name, query)),
            _ => None,
        }
    }

    /// The built-in words as Markdown.
    pub fn reference() -> String {
        let mut page = String::from(include_str!("reference-head.md"));
        let cell = |text: &str| text.replace('\n', " ");
        let inputs = |inputs: &[crate::words::Parameter]| {
            let shown = inputs.iter().map(|input| {
                if input.kind == Type::Block {
                    format!(" [{}]", input.name)
                } else {
                    format!(" {}", input.name)
                }
            });
            shown.collect::<String>()
        };
        let mut table = |title: &str, heads: &str, rows: Vec<String>| {
            let rule = "| --- ".repeat(heads.split('|').count());
            let _ = write!(page, "\n## {title}\n\n| {heads} |\n{rule}|\n");
            page.extend(rows.iter().map(|row| format!("| {row} |\n")));
        };
        let scope = Scope::default();
        table(
            "Declarations",
            "example | meaning",
            DECLARATIONS.iter().map(|each| format!("`{}` | {}", each.example, each.help)).collect(),
        );
        let variables = TURTLE_VARIABLES.iter().chain(&PATCH_VARIABLES).zip(VARIABLE_HELP);
        table(
            "Built-in variables",
            "name | meaning",
            variables.map(|(name, help)| format!("`{name}` | {}", help.0)).collect(),
        );
        let suffixes = SUFFIXES.iter().map(|each| {
            format!("`v{0}{1}` | `setv{0}{1} value` | `v`{2}", each.spelling, inputs(each.inputs), each.help)
        });
        table("The words of a variable `v`", "read | set | what", suffixes.collect());
        let verbs = VERBS.iter().map(|verb| {
            format!(
                "`{}SET{}` | {}",
                verb.spelling,
                inputs(verb.inputs),
                verb.help.replace("{}", "the members")
            )
        });
        table("Query verbs", "form | meaning", verbs.collect());
        table(
            "Query places",
            "ending | members",
            PLACES[1..]
                .iter()
                .map(|place| format!("`{}{}` | those{}", place.spelling, inputs(place.inputs), place.help))
                .collect(),
        );
        for (area, words) in AREAS {
            let row = |word: &'static Word| {
                let output = if word.example.1.is_empty() {
                    String::new()
                } else {
                    format!(" prints `{}`", word.example.1.replace('\n', "`, `"))
                };
                format!(
                    "`{}` | {} | `{}`{output}",
                    scope.form(word.name(), Meaning::Word(word)),
                    cell(&word_help(word)),
                    cell(word.example.0)
                )
            };
            table(area, "form | meaning | example", words.iter().map(row).collect());
        }
        table("Shapes", "name", scope.shapes.keys().map(|name| format!("`{name}`")).collect());
        page
    }
}

fn built_in_help(variable: Variable) -> Option<(&'static str, &'static str)> {
    variable.place_among_named().map(|place| VARIABLE_HELP[place])
}

fn word_help(word: &Word) -> String {
    let mut facts = Vec::new();
    facts.extend((word.callers != Callers::ANY).then(|| format!("For {}.", word.callers.described())));
    facts.extend((word.names.len() > 1).then(|| format!("Spelled `{}`.", word.names.join("` or `"))));
    facts.extend(word.is_ours.then(|| "Starling's own.".to_owned()));
    format!("{}\n{}", word.help, facts.join(" ")).trim_end().to_owned()
}
