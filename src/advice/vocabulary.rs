//! Help and completion for the words of a program, and the reference to those that are built in.

use crate::resolve::{Compiled, Meaning, Scope, nearest};
use crate::syntax::normal_name;
use crate::words::declarations::DECLARATIONS;
use crate::words::families::{PLACES, Place, QueryName, SUFFIXES, Set, Suffix, VARIABLE_HELP, VERBS, Verb};
use crate::words::{AREAS, Callers, Type, Word};
use crate::world::variables::TURTLE_VARIABLES;
use crate::world::{EVERY_BREED, Variable};
use std::{fmt::Write, sync::Arc};

/// All that there is to say of one word.
pub struct Help {
    pub inputs: Vec<String>,
    /// The whole page, as plain text.
    pub text: String,
}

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

    pub fn describe(&self, name: &str) -> Option<Help> {
        let name = normal_name(name);
        let declaration = DECLARATIONS
            .iter()
            .find(|declaration| declaration.name == name || (name == "end" && declaration.name == "to"));
        let declared =
            declaration.map(|declaration| format!("{}\n\n{}\n", declaration.example, declaration.help));
        let Some(meaning) = self.0.meaning(&name, false) else {
            return Some(Help { inputs: Vec::new(), text: declared? });
        };
        let (form, example) = (self.0.form(&name, meaning), self.example(&name, meaning));
        let mut text = format!("{form}\n\n{}\n", self.explanation(meaning));
        if let Some((program, output)) = &example {
            text += &format!("\nExample:\n{}", indented(program));
            if !output.is_empty() {
                text += &format!("prints:\n{}", indented(output));
            }
        }
        text.extend(declared.map(|declared| format!("\nAs a declaration:\n{declared}")));
        Some(Help { inputs: self.0.inputs(meaning), text })
    }

    fn explanation(&self, meaning: Meaning) -> String {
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
                    _ if variable.is_built_in() => built_in_help(variable).0,
                    Variable::Global(_) => "It is a global of this program.",
                    Variable::Turtle(_) => "Each turtle of this program has one.",
                    Variable::Patch(_) => "Each patch of this program has one.",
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
                "A breed of this program, as `breed` reports it and `setbreed` takes it.".into()
            }
            Meaning::Shape(_) => "A shape, as `shape` reports it and `setshape` takes it.".into(),
            Meaning::Query(query) => {
                let set = match query.set {
                    Set::Patches => "patches",
                    Set::Turtles(breed) => self
                        .0
                        .breeds
                        .iter()
                        .find(|named| *named.1 == breed)
                        .map_or("turtles", |named| named.0),
                };
                let test = if query.has_test { " that pass the test" } else { "" };
                query.verb.affix().help.replace("{}", &format!("the {set}{}{test}", query.place.affix().help))
            }
            Meaning::Create { and_do: false, .. } => "Makes turtles of this breed, as `crt` does.".into(),
            Meaning::Create { and_do: true, .. } => {
                "Makes turtles of this breed, and has them run the commands.".into()
            }
        }
    }

    /// A whole program that uses a word, and what it prints.
    pub(super) fn example(&self, name: &str, meaning: Meaning) -> Option<(String, String)> {
        match meaning {
            Meaning::Word(word) => Some((word.example.0.into(), word.example.1.into())),
            Meaning::Variable { variable, suffix, sets } if variable.is_built_in() => {
                let stem = self.0.variables.iter().find(|named| *named.1 == variable)?.0;
                let (whose, value) = (["", " 0", " 0 0", " 0 0"][suffix as usize], built_in_help(variable).1);
                let code = match suffix.callers(variable, true) {
                    _ if sets => format!("{name}{whose} {value} print {stem}"),
                    Some(_) => format!("set{stem} {value} print {name}{whose}"),
                    None => format!("print {name}{whose}"),
                };
                Some((format!("crt 1\nask-turtles [{code}]"), value.into()))
            }
            Meaning::Query(query @ QueryName { set: Set::Patches | Set::Turtles(EVERY_BREED), .. }) => {
                Some(query_example(name, query))
            }
            _ => None,
        }
    }

    /// The built-in words as Markdown.
    pub fn reference() -> String {
        let mut page = String::from(include_str!("reference-head.md"));
        let cell = |text: &str| text.replace('\n', " ");
        let inputs = |inputs: &[crate::words::Input]| {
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
        let variables = TURTLE_VARIABLES.iter().chain(&["pc"]).zip(VARIABLE_HELP);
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
        for (area, words) in &AREAS {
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

fn built_in_help(variable: Variable) -> (&'static str, &'static str) {
    VARIABLE_HELP
        [if let Variable::Turtle(number) = variable { usize::from(number) } else { TURTLE_VARIABLES.len() }]
}

fn word_help(word: &Word) -> String {
    let mut facts = Vec::new();
    facts.extend((word.callers != Callers::ANY).then(|| format!("For {}.", word.callers.described())));
    facts.extend((word.names.len() > 1).then(|| format!("Spelled `{}`.", word.names.join("` or `"))));
    facts.extend(word.is_ours.then(|| "Starling's own.".to_owned()));
    format!("{}\n{}", word.help, facts.join(" ")).trim_end().to_owned()
}

/// Three turtles on the one patch of a world, so that every place finds them all.
fn query_example(name: &str, query: QueryName) -> (String, String) {
    let place = match query.place {
        Place::Anywhere | Place::Here => "",
        Place::At | Place::Towards => " 0 0",
        Place::Within => " 1",
        Place::Cone => " 1 360",
    };
    let (world, test, value) = match query.set {
        // Patches cannot share a place, so one has to do, and a spread needs two.
        Set::Patches => ("world 1 1\nask-patches [setpc red]", " [pc = red]", "pc"),
        Set::Turtles(_) => ("crt 3", " [shown?]", "who"),
    };
    let use_of_it = format!("{name}{place}{}", if query.has_test { test } else { "" });
    let (code, outputs) = match query.verb {
        Verb::Count => (format!("print {use_of_it}"), ["3", "1"]),
        Verb::OneOf => (format!("print alive?-of {use_of_it}"), ["true", ""]),
        Verb::ListOf => (format!("print {use_of_it}"), ["[0 1 2]", ""]),
        Verb::Ask => (format!("{use_of_it} [print {value}]"), ["0\n1\n2", "15"]),
        Verb::Deviation | Verb::Variance if query.set == Set::Patches => {
            let is_one_patch = matches!(query.place, Place::Here | Place::At | Place::Towards);
            let code = if is_one_patch {
                format!("if count-patches-here > 1 [print {use_of_it} [xcor]]")
            } else {
                format!("print {use_of_it} [xcor]")
            };
            return (
                format!("world 3 1\nask-patches [setpc red]\n{code}"),
                if is_one_patch { "" } else { "1" }.into(),
            );
        }
        verb => {
            let outputs = match verb {
                Verb::Sum => ["3", "15"],
                Verb::Min => ["0", "15"],
                Verb::Max => ["2", "15"],
                Verb::WhoMin => ["[0 0]", ""],
                Verb::WhoMax => ["[2 2]", ""],
                Verb::Values => ["[0 1 2]", "[15]"],
                _ => ["1", "15"],
            };
            (format!("print {use_of_it} [{value}]"), outputs)
        }
    };
    (format!("{world}\n{code}"), outputs[usize::from(query.set == Set::Patches)].into())
}
