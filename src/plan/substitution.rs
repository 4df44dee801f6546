//! Puts a `list-of` query in the places where its list is used.
//!
//! After `let [:mates list-of-turtles-within 5]`, `sum-of-turtles-among :mates` is `sum-of-turtles-within 5` for as long as
//! nobody moves. That form has a kept search behind it. If all uses of a local can be rewritten, the list is never made,
//! and the local holds its length. That also serves any other list of which only the length is used.
//!
//! The rewritten block does just what the written one does, with the same errors. Its commands keep their places, so a
//! job that pauses in one can go on in the other.

use super::inlining::inlined;
use crate::program::{
    Asked, Command, CommandKind, Counting, Expr, ExprKind, Kinds, LocalId, Pace, Program, Query, Reference,
    tree,
};
use crate::words::blocks::Over;
use crate::words::families::{Place, QueryName, Suffix, Verb};
use crate::words::{Code, Reporter, Tag, Word, tagged};
use crate::world::{EVERY_BREED, Kind, PerKind, Set, Variable};

#[derive(Clone, Copy, PartialEq)]
enum Name {
    Local(LocalId),
    Variable(Variable),
}

impl Name {
    fn read_by(expr: &Expr) -> Option<Name> {
        match expr.kind {
            ExprKind::Local(local) => Some(Name::Local(local)),
            ExprKind::Get(Reference { variable, suffix: Suffix::Own, .. }) => Some(Name::Variable(variable)),
            _ => None,
        }
    }
}

struct Substitution<'c> {
    name: Name,
    /// The list and its query, if a search for it is quick or kept.
    search: Option<(&'c Expr, &'c Query)>,
    /// The names that its inputs read, and the list's own.
    reads: Vec<Name>,
    /// Whether several agents run the block, each command for all before the next.
    is_group: bool,
    /// Whether list words get the query too, and not only `-among` queries.
    takes_all: bool,
    /// Whether the query would still give the same list.
    is_current: bool,
    rewritten: usize,
}

/// What a command stores, if that is likely to be a list of agents or of their values.
pub fn stored_list(command: &Command) -> Option<&Expr> {
    let (CommandKind::SetLocal { value, .. } | CommandKind::Set { value, .. }) = &command.kind else {
        return None;
    };
    let is_made = matches!(value.kind, ExprKind::Query(_) | ExprKind::Each(_) | ExprKind::Call(_));
    (is_made && !value.changes && value.value_type.kinds().meets(Kinds::LIST)).then_some(value)
}

fn is_sure_to_be_a_list(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Query(query) => matches!(query.name.verb, Verb::ListOf | Verb::Values),
        ExprKind::Each(each) => matches!(each.over, Over::Filter | Over::Map),
        _ => false,
    }
}

/// The query of a list and the names that its inputs read, if searching again is quick and needs nothing else.
fn repeatable(list: &Expr) -> Option<(&Query, Vec<Name>)> {
    let ExprKind::Query(query) = &list.kind else { return None };
    let QueryName { verb: Verb::ListOf, has_test: false, place, .. } = query.name else { return None };
    let is_near =
        place.is_one_patch() || matches!(place, Place::Within | Place::Cone | Place::Around | Place::Beside);
    let parts = || query.place_inputs.iter().flat_map(tree::parts);
    let is_arithmetic = |part: &Expr| {
        matches!(
            part.kind,
            ExprKind::Constant(_)
                | ExprKind::Apply { reporter: Reporter::Unary { .. } | Reporter::Binary { .. }, .. }
        )
    };
    (is_near
        && !query.name.reads_links()
        && parts().all(|part| Name::read_by(part).is_some() || is_arithmetic(part)))
    .then(|| (&**query, parts().filter_map(Name::read_by).collect()))
}

/// Replaces a list by its length. An error in the list stays the same.
fn take_length(list: &mut Expr) {
    match (&mut list.kind, tagged(Tag::Length)) {
        (ExprKind::Query(query), _) if query.name.verb == Verb::ListOf => query.name.verb = Verb::Count,
        (_, Some(word @ &Word { code: Code::Reporter(reporter), .. })) => {
            *list = Expr::new(list.span, ExprKind::Apply { word, reporter, inputs: vec![list.clone()] })
        }
        _ => unreachable!("`length` is a reporter"),
    }
    list.value_type = Kinds::NUMBER.into();
}

/// Substitutes the lists that a block stores from some command on. None if nothing is rewritten.
pub fn substituted(
    program: &Program,
    block: &[Command],
    first: usize,
    is_group: bool,
) -> Option<Vec<Command>> {
    let mut result: Option<Vec<Command>> = None;
    for index in first..block.len() {
        if let Some(tail) = from_first(program, &result.as_deref().unwrap_or(block)[index..], is_group) {
            result.get_or_insert_with(|| block.to_vec()).splice(index.., tail);
        }
    }
    result
}

/// The same for a group that has come to a command. If that command's list stays, the later ones wait for their turn.
pub fn substituted_for_group(program: &Program, block: &[Command], first: usize) -> Option<Vec<Command>> {
    let planned = [&block[..first], &from_first(program, &block[first..], true)?].concat();
    Some(substituted(program, &planned, first + 1, true).unwrap_or(planned))
}

/// Substitutes the list that the first of some commands stores.
fn from_first(program: &Program, commands: &[Command], is_group: bool) -> Option<Vec<Command>> {
    let (first, rest) = commands.split_first()?;
    let list = Some(inlined(program, stored_list(first)?)).filter(|list| is_sure_to_be_a_list(list))?;
    let name = match &first.kind {
        CommandKind::SetLocal { local, .. } if first.new_local().is_some() => Name::Local(*local),
        CommandKind::Set { access, .. } if access.is_turtles_own() && access.variable.is_declared() => {
            Name::Variable(access.variable)
        }
        _ => return None,
    };
    let (query, mut reads) = repeatable(list).filter(|(_, reads)| !reads.contains(&name)).unzip();
    let (search, reads) = (query.map(|query| (list, query)), reads.get_or_insert_default());
    reads.push(name);
    let parts = || tree::nested(rest).flat_map(tree::exprs);
    let is_its_length =
        |part: &Expr| part.tag() == Some(Tag::Length) && Name::read_by(&part.kind.inputs()[0]) == Some(name);
    // An attempt copies the rest of the block.
    if search.is_none() && !parts().any(is_its_length) {
        return None;
    }
    let attempt = |takes_all| {
        let mut commands = commands.to_vec();
        let reads = reads.clone();
        let mut substitution =
            Substitution { name, search, reads, is_group, takes_all, is_current: true, rewritten: 0 };
        substitution.block(&mut commands[1..], false);
        (commands, substitution.rewritten)
    };
    let uses = parts().filter(|part| Name::read_by(part) == Some(name)).count();
    if let (Name::Local(_), (mut commands, rewritten)) = (name, attempt(true))
        && rewritten == uses
        && let CommandKind::SetLocal { value, .. } = &mut commands[0].kind
    {
        take_length(value);
        return Some(commands);
    }
    let (commands, rewritten) = attempt(false);
    (rewritten > 0).then_some(commands)
}

impl Substitution<'_> {
    /// Whether a command may change the query's result or the stored list, apart from the commands in its blocks.
    fn disturbs_itself(&self, command: &Command) -> bool {
        let disturbs = match &command.kind {
            CommandKind::SetLocal { local, .. } => self.reads.contains(&Name::Local(*local)),
            CommandKind::Set { access: Reference { variable, .. }, .. } => {
                variable.is_built_in() || self.reads.contains(&Name::Variable(*variable))
            }
            CommandKind::Act { word, .. } => word.tag != Some(Tag::Print),
            CommandKind::If { .. }
            | CommandKind::Case { .. }
            | CommandKind::Count { .. }
            | CommandKind::Output(_)
            | CommandKind::Ignore(_)
            | CommandKind::Stop
            | CommandKind::Ask { asked: Asked::Members(_) | Asked::Turtle(_) | Asked::List(_), .. } => false,
            _ => true,
        };
        disturbs || command.kind.inputs().any(|input| input.changes)
    }

    fn block(&mut self, commands: &mut [Command], is_in_loop: bool) {
        for command in commands {
            let disturbs = tree::nested([&*command]).any(|inner| self.disturbs_itself(inner));
            // Where a group takes turns, one agent acts before the next works out its inputs.
            let takes_turns = self.is_group
                && [Kind::Turtle, Kind::Patch].iter().any(|&kind| command.pace[kind] == Pace::InTurns);
            let repeats_inputs = matches!(command.kind, CommandKind::Loop { .. } | CommandKind::WaitUntil(_));
            let has_early_change = command.kind.inputs().any(|input| input.changes);
            self.is_current &= !(disturbs && (takes_turns || repeats_inputs || has_early_change));
            let before = self.rewritten;
            match &mut command.kind {
                CommandKind::Ask { asked: Asked::Members(query), .. } => self.among(query),
                CommandKind::Count { counting: Counting::Items(_), input, .. } => {
                    self.whole(input, is_in_loop)
                }
                _ => {}
            }
            command.kind.inputs_mut().for_each(|input| self.expr(input, is_in_loop));

            let is_branch = matches!(command.kind, CommandKind::If { .. } | CommandKind::Case { .. });
            self.is_current &= is_branch || !disturbs;
            command
                .kind
                .blocks_mut()
                .iter_mut()
                .for_each(|block| self.block(block, is_in_loop || !is_branch));
            if let CommandKind::If { only_sets, .. } = &mut command.kind
                && self.rewritten != before
            {
                *only_sets = PerKind::default();
            }
        }
    }

    fn is_the_list(&self, expr: &Expr) -> bool {
        self.is_current && Name::read_by(expr) == Some(self.name)
    }

    fn expr(&mut self, expr: &mut Expr, is_in_loop: bool) {
        let tag = expr.tag();
        match &mut expr.kind {
            ExprKind::Query(query) => self.among(query),
            // The block may run for many items, so only the list is looked into.
            ExprKind::Each(each) => {
                self.whole(&mut each.parts[0], is_in_loop);
                return self.expr(&mut each.parts[0], is_in_loop);
            }
            ExprKind::Apply { inputs, .. } => match (tag, &mut inputs[..], self.name) {
                (Some(Tag::Length), [list], Name::Local(local))
                    if self.takes_all && self.is_the_list(list) =>
                {
                    self.rewritten += 1;
                    return expr.kind = ExprKind::Local(local);
                }
                (Some(Tag::IsEmpty | Tag::Pick | Tag::First | Tag::Last | Tag::Item), [.., list], _) => {
                    self.whole(list, is_in_loop)
                }
                _ => {}
            },
            _ => {}
        }
        expr.kind.inputs_mut().iter_mut().for_each(|input| self.expr(input, is_in_loop));
        expr.is_simple &= expr.kind.inputs().iter().all(|input| input.is_simple);
    }

    /// In a loop, one item of a list is quicker had than a new search.
    fn whole(&mut self, list: &mut Expr, is_in_loop: bool) {
        if let Some((written, _)) =
            self.search.filter(|_| self.takes_all && !is_in_loop && self.is_the_list(list))
        {
            *list = written.clone();
            self.rewritten += 1;
        }
    }

    fn among(&mut self, query: &mut Query) {
        let Some((_, search)) = self.search else { return };
        let set = match (query.name.set, search.name.set) {
            (Set::Turtles(EVERY_BREED), set @ Set::Turtles(_))
            | (set @ Set::Turtles(_), Set::Turtles(EVERY_BREED)) => set,
            (wanted, listed) if wanted == listed => wanted,
            _ => return,
        };
        if query.name.place == Place::Among && self.is_the_list(&query.place_inputs[0]) {
            (query.name.set, query.name.place) = (set, search.name.place);
            query.place_inputs.clone_from(&search.place_inputs);
            self.rewritten += 1;
        }
    }
}
