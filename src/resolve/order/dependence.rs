//! Works out on which variables, and whose, each assignment depends.
//!
//! A value depends on all that its expression reads, and on the tests that lead to it. Dependence passes through
//! locals, inputs, outputs, globals and the agent's own variables, but not through position and heading. Each
//! procedure has a summary in terms of its own agent, which a call translates into the caller's terms.

use crate::diagnostic::Span;
use crate::program::{
    Asked, AskerPart, Body, Breeds, Call, Command, CommandKind, Counting, Expr, ExprKind, LocalId, Procedure,
    Query, Reference, tree,
};
use crate::resolve::calls::until_settled;
use crate::words::families::{Place, Suffix};
use crate::words::{Effect, State, Tag};
use crate::world::variables::WHO;
use crate::world::{Kind, Variable};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Whose variable it is, as the agent that runs a procedure or an asked block sees it. Globals count as its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Whose {
    Own,
    Asker,
    Others(Kind, Breeds),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Variable(Variable, Whose),
    Input(u16),
}

/// Each with a word that reads it.
type Causes = BTreeMap<Cause, Span>;

#[derive(Clone, Default)]
struct Summary {
    output: Causes,
    /// For each variable that is set: a word that sets it, and what its values depend on.
    sets: BTreeMap<(Variable, Whose), (Span, Causes)>,
}

/// Who runs the code at hand, and who asked for it.
#[derive(Clone, Copy)]
struct View {
    runner: Whose,
    asker: Whose,
}

/// An agent sets its variable from the same variable of others.
pub struct Copying {
    pub variable: Variable,
    pub set: Span,
    pub read: Span,
}

/// The summary of each procedure.
pub struct Dependences(Vec<Summary>);

struct Trace<'a> {
    summaries: &'a [Summary],
    summary: Summary,
    /// What each local depends on, by the word that makes it, and that word for each local in sight.
    held: HashMap<Span, Causes>,
    locals: Vec<Option<Span>>,
    /// How many of the locals are inputs.
    inputs: u16,
    /// What decides whether the agent comes here.
    tests: Causes,
    view: View,
    /// Whether this is inside `one-by-one`.
    is_in_turn: bool,
}

fn both(mut causes: Causes, more: &Causes) -> Causes {
    add(&mut causes, more);
    causes
}

fn add(causes: &mut Causes, more: &Causes) {
    more.iter().for_each(|(cause, word)| _ = causes.entry(*cause).or_insert(*word));
}

impl Summary {
    fn size(&self) -> usize {
        self.output.len() + self.sets.values().map(|(_, causes)| 1 + causes.len()).sum::<usize>()
    }
}

impl View {
    const OWN: View = View { runner: Whose::Own, asker: Whose::Asker };

    /// Translates from the terms of the agent that runs the code at hand.
    fn seen(self, variable: Variable, whose: Whose) -> Whose {
        let whose = match whose {
            Whose::Own => self.runner,
            Whose::Asker => self.asker,
            others => others,
        };
        match (variable, whose) {
            (Variable::Global(_), _) => Whose::Own,
            // A turtle uses the variables of the patch under it, and of the link that led to it.
            (Variable::Patch(_), Whose::Others(..)) => Whose::Others(Kind::Patch, Breeds::ALL),
            (Variable::Link(_), Whose::Others(Kind::Turtle, _)) => Whose::Others(Kind::Link, Breeds::ALL),
            _ => whose,
        }
    }

    fn asking(self, members: Whose) -> View {
        View { runner: members, asker: self.runner }
    }
}

impl Dependences {
    /// `callees` lists the procedures that each names.
    pub fn of(procedures: &[Procedure], callees: &[Vec<usize>]) -> Dependences {
        let mut summaries = vec![Summary::default(); procedures.len()];
        until_settled(callees, |number| {
            let body = &procedures[number].body;
            let summary = summarise(&summaries, body, body.given);
            summary.size() > std::mem::replace(&mut summaries[number], summary).size()
        });
        Dependences(summaries)
    }

    /// A variable that agents who run a block copy from each other, unless they also set it for each other.
    pub fn copying(&self, body: &Body, kind: Kind, asked: Breeds) -> Option<Copying> {
        let Summary { sets, .. } = summarise(&self.0, body, 0);
        let are_asked = |whose: Whose| matches!(whose, Whose::Others(theirs, breeds) if theirs == kind && breeds.meets(asked));
        let mut own = sets.iter().filter(|((variable, whose), _)| {
            *whose == Whose::Own && !sets.keys().any(|other| other.0 == *variable && are_asked(other.1))
        });
        own.find_map(|(&(variable, _), (set, causes))| {
            let (mut due, mut seen) = (vec![causes], BTreeSet::from([variable]));
            while let Some(causes) = due.pop() {
                for (&cause, &read) in causes {
                    match cause {
                        Cause::Variable(read_one, whose) if read_one == variable && are_asked(whose) => {
                            return Some(Copying { variable, set: *set, read });
                        }
                        Cause::Variable(carrier, Whose::Own) if seen.insert(carrier) => {
                            due.extend(sets.get(&(carrier, Whose::Own)).map(|(_, causes)| causes))
                        }
                        _ => {}
                    }
                }
            }
            None
        })
    }
}

/// A loop can carry dependence backwards, so the body is gone through until nothing grows.
fn summarise(summaries: &[Summary], body: &Body, inputs: u16) -> Summary {
    let (summary, held, locals, tests) = Default::default();
    let mut trace =
        Trace { summaries, summary, held, locals, inputs, tests, view: View::OWN, is_in_turn: false };
    let mut size = None;
    loop {
        trace.tests.clear();
        trace.locals.clear();
        trace.block(&body.commands);
        let now = Some(trace.held.values().map(Causes::len).sum::<usize>());
        if std::mem::replace(&mut size, now) == now {
            return trace.summary;
        }
    }
}

impl Trace<'_> {
    /// An input, or a local from outside an asked block, has no word here, and goes by its number.
    fn word_of(&self, local: LocalId) -> Span {
        let unnamed = Span { source: u32::MAX, start: local.0.into(), end: 0 };
        self.locals.get(local.index()).copied().flatten().unwrap_or(unnamed)
    }

    fn bind(&mut self, local: LocalId, word: Span, causes: &Causes) {
        self.locals.resize(local.index() + 1, None);
        self.locals[local.index()] = Some(word);
        add(self.held.entry(word).or_default(), causes);
    }

    fn set(&mut self, variable: Variable, whose: Whose, word: Span, causes: &Causes) {
        let whose = self.view.seen(variable, whose);
        if variable.is_state() && !(self.is_in_turn && whose == Whose::Own) {
            let (_, all) = self.summary.sets.entry((variable, whose)).or_insert((word, Causes::new()));
            add(all, causes);
            add(all, &self.tests);
        }
    }

    fn read(&self, variable: Variable, whose: Whose, word: Span) -> Causes {
        let cause = Cause::Variable(variable, self.view.seen(variable, whose));
        variable.is_state().then_some((cause, word)).into_iter().collect()
    }

    fn block(&mut self, commands: &[Command]) {
        commands.iter().for_each(|command| self.command(command));
    }

    fn command(&mut self, command: &Command) {
        let inputs: Vec<Causes> = command.kind.inputs().map(|input| self.expr(input)).collect();
        let all = inputs.iter().fold(Causes::new(), both);
        match &command.kind {
            CommandKind::Set { access, .. } => self.set(access.variable, whose(access), command.span, &all),
            CommandKind::Act { word, .. } => {
                for effect in word.effects {
                    if let Effect::ChangesOwn(variable) = effect {
                        self.set(*variable, Whose::Own, command.span, &all);
                    }
                }
            }
            CommandKind::SetLocal { local, .. } if command.new_local().is_some() => {
                self.bind(*local, command.span, &all)
            }
            CommandKind::SetLocal { local, .. } => {
                let causes = both(all, &self.tests);
                add(self.held.entry(self.word_of(*local)).or_default(), &causes)
            }
            CommandKind::Call(call) => _ = self.call(call, &inputs),
            CommandKind::TailCall(call) => {
                let output = both(self.call(call, &inputs), &self.tests);
                add(&mut self.summary.output, &output)
            }
            CommandKind::Output(_) => add(&mut self.summary.output, &both(all, &self.tests)),
            CommandKind::Ask { asked, body } => self.ask(asked, body, all),
            CommandKind::OneByOne(block, _) => {
                let was_in_turn = std::mem::replace(&mut self.is_in_turn, true);
                self.block(block);
                self.is_in_turn = was_in_turn;
            }
            kind => {
                if let CommandKind::Count {
                    counting: Counting::Times(local) | Counting::Items(local), ..
                } = kind
                {
                    self.bind(*local, command.span, &all);
                }
                let outer = self.tests.clone();
                add(&mut self.tests, &all);
                kind.blocks().iter().for_each(|block| self.block(block));
                // A test that may make the agent leave decides all that follows too.
                let leaves = |inner: &Command| {
                    matches!(
                        inner.kind,
                        CommandKind::Stop | CommandKind::Output(_) | CommandKind::TailCall(_)
                    )
                };
                if !kind.blocks().iter().flat_map(|block| tree::own(block)).any(leaves) {
                    self.tests = outer;
                }
            }
        }
    }

    fn ask(&mut self, asked: &Asked, body: &Body, mut chosen: Causes) {
        let members = match asked {
            Asked::Members(query) => {
                add(&mut chosen, &self.query(query));
                members(query)
            }
            Asked::Turtle(who) => turtle(who),
            _ => Whose::Others(asked.kind(), asked.breeds()),
        };
        let (view, tests) = (self.view, self.tests.clone());
        self.view = view.asking(view.seen(Variable::Turtle(WHO), members));
        add(&mut self.tests, &chosen);
        self.block(&body.commands);
        (self.view, self.tests) = (view, tests);
    }

    fn call(&mut self, call: &Call, inputs: &[Causes]) -> Causes {
        let (callee, view) = (&self.summaries[call.procedure.0], self.view);
        let translated = |causes: &Causes| {
            causes.iter().fold(Causes::new(), |all, (&cause, &word)| match cause {
                Cause::Input(input) => both(all, &inputs[usize::from(input)]),
                Cause::Variable(variable, whose) => {
                    both(all, &Causes::from([(Cause::Variable(variable, view.seen(variable, whose)), word)]))
                }
            })
        };
        for (&(variable, whose), (word, causes)) in &callee.sets {
            self.set(variable, whose, *word, &translated(causes));
        }
        translated(&callee.output)
    }

    fn query(&mut self, query: &Query) -> Causes {
        let view = self.view;
        self.view = view.asking(view.seen(Variable::Turtle(WHO), members(query)));
        let causes = tree::blocks(query).fold(Causes::new(), |all, block| both(all, &self.expr(block)));
        self.view = view;
        causes
    }

    fn expr(&mut self, expr: &Expr) -> Causes {
        if let ExprKind::Each(each) = &expr.kind {
            let items = self.expr(&each.parts[0]);
            self.bind(each.item, expr.span, &items);
            return both(self.expr(&each.parts[1]), &items);
        }
        let inputs: Vec<Causes> = expr.kind.inputs().iter().map(|input| self.expr(input)).collect();
        let own = match &expr.kind {
            ExprKind::Call(call) => return self.call(call, &inputs),
            ExprKind::Local(local) => {
                let input = (local.0 < self.inputs).then_some((Cause::Input(local.0), expr.span));
                self.held
                    .get(&self.word_of(*local))
                    .cloned()
                    .unwrap_or_default()
                    .into_iter()
                    .chain(input)
                    .collect()
            }
            ExprKind::Get(access) => self.read(access.variable, whose(access), expr.span),
            ExprKind::Query(query) => self.query(query),
            // Such a word counts colours, or looks ahead.
            ExprKind::Apply { word, .. } => {
                word.effects.iter().fold(Causes::new(), |all, effect| match *effect {
                    Effect::Reads(State::Variable(variable)) => {
                        both(all, &self.read(variable, Whose::Others(Kind::Turtle, Breeds::ALL), expr.span))
                    }
                    _ => all,
                })
            }
            _ => Causes::new(),
        };
        inputs.iter().fold(own, both)
    }
}

/// Whether the inputs of `-at`, or the input that names a patch, mean the caller's own patch.
fn is_here(inputs: &[Expr]) -> bool {
    inputs.iter().all(|input| tree::number(input) == Some(0.0) || input.tag() == Some(Tag::PatchHere))
}

fn members(query: &Query) -> Whose {
    let is_own_patch =
        matches!(query.name.place, Place::Here | Place::At | Place::On) && is_here(&query.place_inputs);
    match query.member_kind() {
        Kind::Patch if is_own_patch => Whose::Own,
        kind => Whose::Others(kind, query.breeds()),
    }
}

fn turtle(who: &Expr) -> Whose {
    match &who.kind {
        ExprKind::Asker(AskerPart::Who) => Whose::Asker,
        ExprKind::Get(Reference { variable: Variable::Turtle(WHO), suffix: Suffix::Own, .. }) => Whose::Own,
        _ => Whose::Others(Kind::Turtle, who.value_type.breeds()),
    }
}

fn whose(access: &Reference) -> Whose {
    match (access.variable, access.suffix) {
        (_, Suffix::Own) => Whose::Own,
        (Variable::Turtle(_), Suffix::Of) => turtle(&access.inputs[0]),
        (Variable::Turtle(_), _) => Whose::Others(Kind::Turtle, Breeds::ALL),
        (_, Suffix::Of | Suffix::At) if is_here(&access.inputs) => Whose::Own,
        _ => Whose::Others(Kind::Patch, Breeds::ALL),
    }
}
