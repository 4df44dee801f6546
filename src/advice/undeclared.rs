//! One error for all the names that a program uses and does not declare, with declarations to paste.
//!
//! Printed StarLogo programs never include their declarations, which lived in the interface. The reader gives up on
//! a line at its first unknown word, so the names are declared on trial until no more turn up. Who then uses each
//! name tells whose variable it is.

use super::tour::{self, Stops};
use super::tree;
use crate::bundled::MODELS;
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::program::{Asked, CommandKind, Expr, ExprKind, Procedure, Reference};
use crate::resolve::{Compiled, Listing, Overrides, Part, UNKNOWN_WORD};
use crate::syntax::{self, DefinitionKind, PieceKind, Source, SourceMap, normal_name};
use crate::words::families::{SUFFIXES, Suffix};
use crate::words::{self, Tag, Type};
use crate::world::{Kind, Schema};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Each trial reads the whole program again, so all of them together may read this many bytes.
const TRIAL_BYTES: usize = 1_000_000;
const MOST_TRIALS: usize = 30;

/// The message lists so many names. The declarations hold all.
const MOST_NAMED: usize = 8;

/// Resolves a program as [`Compiled::new`] does, and gathers the errors about undeclared names into one.
pub fn compile(
    listing: &mut Listing,
    sources: &SourceMap,
    earlier: Option<&Schema>,
    overrides: Overrides,
) -> Result<Compiled, Vec<Diagnostic>> {
    Compiled::new(listing, sources, earlier, overrides)
        .map_err(|errors| Program { listing, sources }.gathered(errors))
}

#[derive(Clone, Copy)]
struct Program<'a> {
    listing: &'a Listing,
    sources: &'a SourceMap,
}

/// An undeclared name, by its first use that an error points at.
type Names = BTreeMap<String, Span>;

/// How the program uses a name.
#[derive(Default)]
struct Usage {
    /// Those who use its bare name.
    users: BTreeSet<Kind>,
    is_set: bool,
    is_test: bool,
    counts_turtles: bool,
}

impl Program<'_> {
    fn files(self) -> impl Iterator<Item = u32> {
        self.listing.parts.iter().filter(|part| !part.is_typed).map(|part| part.file.source)
    }

    /// The program with one more file, before its own, and the errors that are left.
    fn under(self, text: &str) -> Option<(Compiled, Vec<Diagnostic>)> {
        let (mut listing, mut sources) = (self.listing.clone(), self.sources.clone());
        let file = syntax::parse(sources.add(Source::new("", text)), text).ok()?;
        listing.parts.insert(0, Part { file: Arc::new(file), is_typed: false });
        let (compiled, findings) =
            Compiled::in_spite_of_errors(&mut listing, &sources, None, Overrides::default());
        Some((compiled, findings.verdict(&sources).err().unwrap_or_default()))
    }

    /// The owner that the text proves for each name that has a suffix somewhere, or is given to `diffuse` or its like.
    fn proven_owners(self) -> BTreeMap<String, Kind> {
        let mut owners = BTreeMap::new();
        for text in self.files().map(|source| self.sources.get(source).text()) {
            let pieces = syntax::pieces(text).into_iter().filter(|piece| piece.kind == PieceKind::Word);
            let all: Vec<String> = pieces.map(|piece| normal_name(&text[piece.range])).collect();
            for (place, word) in all.iter().enumerate() {
                let inputs = words::find(word).map_or(&[][..], |entry| entry.inputs).iter();
                let named =
                    inputs.take_while(|input| input.kind == Type::PatchVariable).zip(&all[place + 1..]);
                owners.extend(named.map(|(_, name)| (name.clone(), Kind::Patch)));
                for suffix in &SUFFIXES[1..] {
                    let Some(stem) = word.strip_suffix(suffix.spelling) else { continue };
                    let owner = if suffix.id == Suffix::Of { Kind::Turtle } else { Kind::Patch };
                    for name in [stem, stem.strip_prefix("set").unwrap_or(stem)] {
                        owners.entry(name.to_owned()).or_insert(owner);
                    }
                }
            }
        }
        owners
    }

    fn gathered(self, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        // A definition that is typed at the prompt waits for its words instead.
        let is_in_file = |error: &&Diagnostic| self.files().any(|source| source == error.span.source);
        let add_names = |names: &mut Names, errors: &[Diagnostic]| {
            let before = names.len();
            for error in errors.iter().filter(is_in_file) {
                let first = error.undeclared.clone().map(|name| names.entry(name).or_insert(error.span));
                first.into_iter().for_each(|first| *first = error.span.min(*first));
            }
            names.len() > before
        };
        let mut names = Names::new();
        if !add_names(&mut names, &errors) {
            return errors;
        }
        let owners = self.proven_owners();
        let bytes: usize = self.files().map(|source| self.sources.get(source).text().len()).sum();
        let mut trials = (0..MOST_TRIALS.min(TRIAL_BYTES / bytes.max(1))).map(|_| {
            let lists = declared_lists(
                names.keys().map(|name| (name, owners.get(name).copied().unwrap_or(Kind::Observer))),
            );
            self.under(&lists.join("\n")).filter(|(_, left)| !add_names(&mut names, left))
        });
        let Some((trial, left)) = trials.find_map(|trial| trial) else { return errors };

        let stops = tour::stops(&trial);
        let mut usages = usages(&trial, &stops);
        // A word with a leftover value after it is more likely a reporter that is missing.
        let line = |span: Span| (span.source, self.sources.get(span.source).line_of(span.start).0);
        let faulty: BTreeSet<_> = left.iter().filter(is_in_file).map(|error| line(error.span)).collect();
        names.retain(|name, first| {
            usages.get(name).is_some_and(|usage| usage.is_set)
                || owners.contains_key(name)
                || !faulty.contains(&line(*first))
        });
        let Some(&first) = names.values().min() else { return errors };
        let mut lists = Vec::new();
        let mut controls = Vec::new();
        for name in names.keys() {
            let usage = usages.remove(name).unwrap_or_default();
            match owners.get(name) {
                None if !usage.is_set => controls.push(usage.control(name)),
                proven => lists.push((name, usage.owner(proven.copied()))),
            }
        }
        let lines = [declared_lists(lists), controls, run_button(&trial).into_iter().collect()].concat();

        // The errors that the declarations would put right say nothing more.
        errors.retain(|error| match &error.undeclared {
            Some(name) => !names.contains_key(name),
            None => left.iter().any(|other| other.span == error.span),
        });
        let mut error = Diagnostic::new(first, self.message(&names))
            .hint(format!("the program seems to need this at its top:\n{}", lines.join("\n")))
            .mend(
                "Add the declarations",
                [Edit::before(self.sources.after_head(first.source), lines.join("\n") + "\n\n")],
            );
        error.notes.extend(self.bundled_head(&names).map(|note| (note, None)));
        errors.push(error);
        errors
    }

    fn message(self, names: &Names) -> String {
        let mut listed: Vec<_> = names.iter().collect();
        listed.sort_by_key(|(_, first)| **first);
        let mut shown: Vec<String> =
            listed.iter().take(MOST_NAMED).map(|(name, _)| format!("`{name}`")).collect();
        let last = if listed.len() > MOST_NAMED {
            Some(format!("{} more", listed.len() - MOST_NAMED))
        } else {
            shown.pop()
        };
        match last.unwrap_or_default() {
            only if shown.is_empty() => format!("{UNKNOWN_WORD} {only}, which is not declared"),
            last => format!("{UNKNOWN_WORD}s {} and {last}, which are not declared", shown.join(", ")),
        }
    }

    /// Tells how to run the program on top of a bundled model, if that has a namesake of each procedure and all the names.
    fn bundled_head(self, names: &Names) -> Option<String> {
        let definitions = self.listing.parts.iter().flat_map(|part| &part.file.definitions);
        let procedures = definitions.filter(|each| matches!(each.kind, DefinitionKind::Procedure { .. }));
        let wanted: Vec<&String> = procedures.map(|each| &each.name).chain(names.keys()).collect();
        let has_all = |text: &str| {
            wanted.len() > names.len()
                && wanted.iter().all(|name| text.contains(name.as_str()))
                && syntax::parse(0, text).is_ok_and(|file| {
                    wanted.iter().all(|name| file.definitions.iter().any(|each| each.name == **name))
                })
        };
        let runs_under = |text: &str| self.under(text).is_some_and(|(_, errors)| errors.is_empty());
        let model = MODELS.iter().find(|model| has_all(model.text) && runs_under(model.text))?.name;
        let files = shlex::try_join(self.files().map(|source| self.sources.get(source).name())).ok()?;
        Some(format!(
            "the bundled model `{model}` has all of this; to run your procedures on top of it, write `starling run {model} {files}`"
        ))
    }
}

/// A `globals`, `turtles-own`, `patches-own` or `links-own` line for each owner that has any names.
fn declared_lists<'a>(names: impl IntoIterator<Item = (&'a String, Kind)>) -> Vec<String> {
    let mut lists: BTreeMap<Kind, Vec<&str>> = BTreeMap::new();
    names.into_iter().for_each(|(name, owner)| lists.entry(owner).or_default().push(name));
    let line = |(owner, names): (Kind, Vec<&str>)| {
        format!(
            "{} [{}]",
            ["globals", "turtles-own", "patches-own", "links-own"][owner as usize],
            names.join(" ")
        )
    };
    lists.into_iter().map(line).collect()
}

/// A button for the turtles' procedures that nothing calls, if there is no other way to run them.
fn run_button(trial: &Compiled) -> Option<String> {
    let called: BTreeSet<usize> = (tree::all_commands(trial).into_iter())
        .filter_map(
            |command| if let CommandKind::Call(call) = &command.kind { Some(call.procedure.0) } else { None },
        )
        .collect();
    let is_idle = |&(number, procedure): &(usize, &Procedure)| {
        let callers = trial.summaries[number].callers();
        let is_turtles = callers.allow(Kind::Turtle) && !callers.allow(Kind::Observer);
        is_turtles
            && !procedure.reports
            && procedure.inputs.is_empty()
            && procedure.name != "setup"
            && !called.contains(&number)
    };
    let idle = trial.program.procedures.iter().enumerate().filter(is_idle);
    let names: Vec<&str> = idle.map(|(_, procedure)| procedure.name.as_str()).collect();
    (trial.run_button.is_none() && !names.is_empty())
        .then(|| format!("button \"go\" forever turtles [{}]", names.join(" ")))
}

fn usages(trial: &Compiled, stops: &Stops) -> BTreeMap<String, Usage> {
    let mut usages: BTreeMap<String, Usage> = BTreeMap::new();
    let mut note = |access: &Reference, change: &dyn Fn(&mut Usage)| {
        change(usages.entry(trial.schema.name(access.variable).to_owned()).or_default())
    };
    fn access_of(expr: &Expr) -> Option<&Reference> {
        if let ExprKind::Get(access) = &expr.kind { Some(access) } else { None }
    }
    for &(access, kind) in stops.accesses.iter().filter(|(access, _)| access.suffix == Suffix::Own) {
        note(access, &|usage| _ = usage.users.insert(kind));
    }
    for command in tree::all_commands(trial) {
        match &command.kind {
            CommandKind::Set { access, .. } => note(access, &|usage| usage.is_set = true),
            CommandKind::If { test, .. } if let Some(access) = access_of(test) => {
                note(access, &|usage| usage.is_test = true)
            }
            CommandKind::Ask { asked: Asked::New { count, .. }, .. }
                if let Some(access) = access_of(count) =>
            {
                note(access, &|usage| usage.counts_turtles = true)
            }
            _ => {}
        }
    }
    let is_logic = |expr: &&Expr| matches!(expr.kind, ExprKind::Logic { .. }) || expr.tag() == Some(Tag::Not);
    for test in tree::all_exprs(trial).into_iter().filter(is_logic).flat_map(|expr| expr.kind.inputs()) {
        access_of(test).into_iter().for_each(|access| note(access, &|usage| usage.is_test = true));
    }
    usages
}

impl Usage {
    /// A turtle can use the variables of its patch, and everyone the globals.
    fn owner(&self, proven: Option<Kind>) -> Kind {
        let user = [Kind::Observer, Kind::Patch, Kind::Link, Kind::Turtle]
            .into_iter()
            .find(|kind| self.users.contains(kind));
        match (proven, user) {
            (Some(_), Some(Kind::Patch)) => Kind::Patch,
            _ => proven.or(user).unwrap_or(Kind::Observer),
        }
    }

    /// The control for a name that is read and never set.
    fn control(&self, name: &str) -> String {
        match self {
            _ if self.is_test || name.ends_with('?') => format!("switch {name} true"),
            Usage { counts_turtles: true, .. } => format!("slider {name} 50 [1 500 1]"),
            _ => format!("slider {name} 1 [0 10 0.1]"),
        }
    }
}
