//! Follows commands in the order in which they run, and shows each act to the checks.

use super::facts::{Fact, Facts, Guard, Role, Spot, Usage, Whose};
use super::lost_updates::Change;
use super::path::{Holder, Path};
use super::state::{Agents, Exits, FlowAnalysis};
use super::values::{is_here, union};
use crate::advice::tree;
use crate::diagnostic::Span;
use crate::program::{Asked, Body, Command, CommandKind, Counting, Expr, LocalId, Pace, Reference};
use crate::walk::with_room;
use crate::words::families::Set;
use crate::words::{Effect, MOVES_X, Tag, Word};
use crate::world::variables::{HEADING, XCOR, YCOR};
use crate::world::{EVERY_BREED, Kind, Variable};
use std::mem::{replace, take};

const DEEPEST_CALL: usize = 40;
const HEADING_HOLDER: Holder = Holder::Variable(Variable::Turtle(HEADING));

fn is_local(holder: Holder) -> bool {
    matches!(holder, Holder::Local(_))
}

fn is_turtles(holder: Holder) -> bool {
    matches!(holder, Holder::Variable(Variable::Turtle(_)))
}

impl FlowAnalysis<'_> {
    pub fn block(&mut self, commands: &[Command]) {
        for command in commands {
            if self.path.is_dead_end || !self.spend(1 + self.path.size()) {
                return;
            }
            let outer = (self.moment.clone(), self.agents);
            self.begin(command);
            self.command(command);
            (self.moment, self.agents) = outer;
        }
    }

    /// Begins a turn if the group goes through this command one at a time.
    fn begin(&mut self, command: &Command) {
        let id = self.fresh_id();
        let kind = self.agents.kind;
        self.moment.command = id;
        if let Some(group) = self.moment.groups.last_mut().filter(|group| group.turn.is_none())
            && (command.pace[kind] != Pace::Together || matches!(command.kind, CommandKind::OneByOne(..)))
        {
            group.turn = Some(id);
            let conflict = self.compiled.conflicts.get(&(command.span, kind));
            self.agents.turn_of = conflict
                .map(|conflict| [command.span, conflict.read.origin, conflict.write.origin])
                .or(self.agents.turn_of);
        }
    }

    fn command(&mut self, command: &Command) {
        let inputs: Vec<Facts> = command.kind.inputs().map(|input| self.value(input)).collect();
        let all = union(&inputs);
        match &command.kind {
            CommandKind::Act { word, .. } => self.act(command.span, word, &inputs),
            CommandKind::Set { access, value } => {
                self.set(command.span, access, value.unguarded(), &inputs[inputs.len() - 1])
            }
            CommandKind::SetLocal { local, value } => self.hold(Holder::Local(*local), value, &all),
            CommandKind::Call(call) | CommandKind::TailCall(call) => {
                let output = self.call(call.procedure.0, inputs);
                if matches!(command.kind, CommandKind::TailCall(_)) {
                    self.leave(&output);
                }
            }
            CommandKind::If { test, blocks, .. } => {
                self.note_comparison(test, &all);
                self.branch(&all, blocks, false);
            }
            CommandKind::Case { blocks, .. } => {
                self.branch(&all.recast(|role| (role == Role::Derived).then_some(role)), blocks, true)
            }
            CommandKind::Count { counting, block, .. } => {
                if let Counting::Times(local) | Counting::Items(local) = counting {
                    self.path.set(Holder::Local(*local), all);
                }
                self.branch(&Facts::default(), std::slice::from_ref(block), true);
            }
            CommandKind::Loop { test, block } => {
                self.branch(&all, std::slice::from_ref(block), true);
                let last_test = test.as_ref().map(|test| self.value(test)).unwrap_or_default();
                self.pass(&last_test, 1);
            }
            CommandKind::WaitUntil(_) => self.pass(&all, 0),
            CommandKind::OneByOne(block, ..) | CommandKind::Grab { block, .. } => self.block(block),
            CommandKind::Output(value) => self.leave(&self.decided(value, &all, None)),
            CommandKind::Stop => self.leave(&Facts::default()),
            CommandKind::StopAll => self.path = Path::dead_end(),
            CommandKind::Ask { asked, body } => self.ask(command.span, asked, body, all),
            CommandKind::Birth(body) => self.birth(command.span, body),
            CommandKind::Wait(_) | CommandKind::Ignore(_) => {}
        }
    }

    /// Follows each block, and with `may_skip` also the way past them all.
    fn branch(&mut self, test: &Facts, blocks: &[Vec<Command>], may_skip: bool) {
        let before = self.path.clone();
        let mut after = if may_skip { before.clone() } else { Path::dead_end() };
        for (number, block) in blocks.iter().enumerate() {
            self.spend(before.size());
            self.path = before.clone();
            self.pass(test, number);
            self.block(block);
            after.join(take(&mut self.path));
        }
        self.path = after;
    }

    fn pass(&mut self, test: &Facts, block: usize) {
        self.path.guards.extend(test.iter().map(|fact| Guard { fact, block }));
        self.mark_free_locals();
    }

    fn leave(&mut self, output: &Facts) {
        self.exits.output = self.exits.output.and(output);
        self.exits.path.join(replace(&mut self.path, Path::dead_end()));
    }

    /// Follows commands that `stop` leaves, and gives what they report.
    fn body(&mut self, body: &Body) -> Facts {
        let outer = take(&mut self.exits);
        with_room(|| self.block(&body.commands));
        let Exits { path, output } = replace(&mut self.exits, outer);
        self.path.join(path);
        output
    }

    pub fn call(&mut self, procedure: usize, inputs: Vec<Facts>) -> Facts {
        if self.calls.contains(&procedure) || self.calls.len() > DEEPEST_CALL {
            return Facts::default();
        }
        self.reached[procedure] = true;
        let locals = self.path.take(is_local);
        for (local, facts) in (0..).zip(inputs) {
            self.path.set(Holder::Local(LocalId(local)), facts);
        }
        self.calls.push(procedure);
        let output = self.body(&self.compiled.program.procedures[procedure].body);
        self.calls.pop();
        self.path.take(is_local);
        self.path.held.extend(locals);
        output
    }

    fn act(&mut self, span: Span, word: &Word, inputs: &[Facts]) {
        let all = union(inputs);
        self.use_causes(&all, Usage::Steers, None);
        if word.tag == Some(Tag::Die) {
            self.check_death();
            self.path = Path::dead_end();
        } else if word.effects.contains(&MOVES_X) {
            let is_leap = word.effects.iter().any(|effect| matches!(effect, Effect::ChangesShared(_)));
            // How far a car goes along its road is no choice of a place, so only a heading or a y counts.
            let goal = if word.tag == Some(Tag::Forward) {
                self.path.get(HEADING_HOLDER)
            } else {
                inputs.last().cloned().unwrap_or_default()
            };
            self.go(span, &goal, is_leap);
        } else if word.effects.contains(&Effect::ChangesOwn(Variable::Turtle(HEADING))) {
            let heading = all.and(&self.found_places()).and(&self.path.get(HEADING_HOLDER));
            self.path.set(HEADING_HOLDER, heading);
        }
    }

    fn set(&mut self, span: Span, access: &Reference, value: &Expr, facts: &Facts) {
        let variable = access.variable;
        let whose = self.whose(access);
        let change = Change::of(variable, value);
        let brought = facts.without(&self.path.get(Holder::Variable(variable)));
        let usage = match (variable, whose) {
            (Variable::Turtle(_), Whose::Own) if variable.is_built_in() => Usage::Steers,
            _ if change == Change::Adds => Usage::Gains,
            // A fixed cost that depends on the ground loses no update.
            (_, Whose::Own) if change == Change::Takes && brought.iter().next().is_none() => Usage::Steers,
            (_, Whose::Own) => Usage::Keeps,
            // It is no matter how many agents set something shared to the same value.
            _ => Usage::Unused,
        };
        self.use_causes(&brought, usage, Some(variable));
        if whose == Whose::Own {
            self.check_cascade(variable, span, facts);
        } else {
            self.check_passing_on(variable, span, value);
            self.check_lost_update(span, variable, whose, value, facts);
        }
        match (variable, whose) {
            (Variable::Turtle(XCOR), Whose::Own) => self.go(span, &Facts::default(), false),
            (Variable::Turtle(YCOR), Whose::Own) => self.go(span, facts, false),
            (_, Whose::Own) => self.hold(Holder::Variable(variable), value, facts),
            (_, Whose::Global) => self.hold(
                Holder::Variable(variable),
                value,
                &facts.recast(|role| (role != Role::Derived).then_some(role)),
            ),
            _ => {}
        }
    }

    fn hold(&mut self, holder: Holder, value: &Expr, facts: &Facts) {
        self.settle_if_struck_off(holder);
        let facts = self.decided(value, facts, Some(holder));
        self.path.set(holder, facts);
    }

    fn go(&mut self, span: Span, goal: &Facts, is_leap: bool) {
        if !is_leap {
            self.check_move(span, goal);
        }
        self.leave_patch(goal);
        self.path.has_leapt = is_leap;
        self.path.held.remove(&HEADING_HOLDER);
    }

    fn ask(&mut self, span: Span, asked: &Asked, body: &Body, mut chosen: Facts) {
        let is_nested = !self.moment.groups.is_empty();
        let mut agents = Agents::new(asked.kind(), if is_nested { Whose::Other } else { Whose::Own });
        agents.turn_of = self.agents.turn_of;
        match asked {
            Asked::New { breed, .. } | Asked::Rows { breed, .. } => agents.breed = *breed,
            Asked::Members(query) => {
                chosen = chosen.and(&self.query(query, span));
                match query.name.set {
                    Set::Turtles(breed) => agents.breed = breed,
                    Set::Patches if is_nested && is_here(query) && self.agents.kind == Kind::Turtle => {
                        agents.whose = Whose::Underfoot
                    }
                    Set::Patches | Set::Links(_) => {}
                }
            }
            Asked::Turtle(_) | Asked::List(_) | Asked::Link(_) => {}
        }
        let is_lone = agents.kind == Kind::Turtle && self.census.is_lone(agents.breed);
        if !tree::is_one(asked) && !is_lone {
            self.begin_group(body.turns);
        }
        self.agents = agents;

        let before = self.path.clone();
        // To ask a patch that was found free is as good as to have tested it.
        let room = chosen.readings(Role::Free).map(|reading| Fact { reading, role: Role::RoomIf(true) });
        self.pass(&room.collect(), 0);
        if let Asked::Members(query) = asked
            && let Some(test) = query.test.as_ref().filter(|_| !is_nested)
        {
            let facts = self.value(test);
            self.note_comparison(test, &facts);
            self.pass(&facts, 0);
        }
        self.body(body);
        let mut after = replace(&mut self.path, before);
        if is_nested {
            after.take(is_turtles);
        } else {
            self.path
                .open
                .extend(after.open.iter().filter(|reading| self.readings[**reading].usage == Usage::Gains));
        }
        for (holder, facts) in after.held {
            self.path.set(holder, facts.recast(|role| (is_nested || role != Role::Derived).then_some(role)));
        }
    }

    fn birth(&mut self, span: Span, body: &Body) {
        self.use_causes(&Facts::default(), Usage::Keeps, None);
        self.check_birth(span);
        self.check_spread();
        let parent = self.path.clone();
        // The birth has been checked. A look in the parent's turn still covers the child's first move.
        let fresh: Vec<usize> =
            self.rooms(&[Spot::Patch]).into_iter().filter(|room| !self.is_stale(*room)).collect();
        self.path.guards.retain(|guard| guard.found_room().is_none() || fresh.contains(&guard.fact.reading));
        if self.agents.kind == Kind::Patch {
            self.agents.breed = EVERY_BREED;
        }
        self.agents.kind = Kind::Turtle;
        self.agents.whose = Whose::Own;
        self.body(body);
        self.path = parent;
    }
}
