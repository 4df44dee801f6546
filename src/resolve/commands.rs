//! Reading commands.

use super::counting::PASSES;
use super::expressions::{Reach, built_in};
use super::order::misplaced_together;
use super::reader::{Cursor, Read, Reader, Use};
use super::scope::Meaning;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Asked, Body, Command, CommandKind as Kind, Counting, Expr, ExprKind, Memo};
use crate::syntax::Token;
use crate::turns::Turns;
use crate::value::Value;
use crate::words::families::{Place, QueryName, Set, Suffix, Verb};
use crate::words::{self, Callers, Code, Form, Parameter, Word};
use crate::world::{Breed, EVERY_BREED, PerKind, Variable, variables::PC};
use std::sync::Arc;

impl Reader<'_> {
    /// Reads commands that run in a frame of their own, given the locals now in sight.
    pub fn body(&mut self, tokens: &[Token]) -> Body {
        let given = self.in_sight();
        let outer = std::mem::replace(&mut self.most_locals, given);
        let commands = self.commands(tokens);
        let locals = std::mem::replace(&mut self.most_locals, outer);
        Body { commands, given, locals, turns: self.scope.turns.unwrap_or_default(), ..Body::default() }
    }

    /// Reads a block. After a mistake it goes on at the next line that may start a command.
    fn commands(&mut self, tokens: &[Token]) -> Vec<Command> {
        let (mut cursor, mut commands, in_sight) = (Cursor(tokens), Vec::new(), self.locals.len());
        let mut previous = None;
        while let Some(token) = cursor.next() {
            self.sites = 0;
            let read = match self.word_use(token).filter(|word| !self.scope.reports(word.meaning)) {
                Some(word) => self.command(*previous.insert(word), &mut cursor, &mut commands),
                None => Err(self.not_a_command(token, previous).into()),
            };
            if let Err(error) = read {
                self.errors.push(*error);
                while cursor.peek().is_some_and(|next| !self.may_start_command(next)) {
                    cursor.next();
                }
            }
        }
        self.locals.truncate(in_sight);
        commands
    }

    fn may_start_command(&self, token: &Token) -> bool {
        let is_unknown =
            |name: &str| !name.starts_with(':') && name != "end" && self.word_use(token).is_none();
        (self.is_command(token) || token.word().is_some_and(is_unknown))
            && self.sources.starts_line(token.span)
    }

    fn block(&mut self, cursor: &mut Cursor, word: Use) -> Read<Vec<Command>> {
        let (tokens, _) = self.brackets(cursor, word)?;
        Ok(self.commands(tokens))
    }

    /// The word `together` and its block, if those are all the tokens.
    pub fn whole_together<'t>(&self, tokens: &'t [Token]) -> Option<([Span; 2], &'t [Token])> {
        let [word, block] = tokens else { return None };
        let is_together = matches!(
            self.word_use(word)?.meaning,
            Meaning::Word(Word { code: Code::Form(Form::Together), .. })
        );
        block.block().filter(|_| is_together).map(|inner| ([word.span, block.span], inner))
    }

    /// Reads the block of an ask.
    fn block_for_others(&mut self, cursor: &mut Cursor, word: Use) -> Read<Arc<Body>> {
        let (tokens, brackets) = self.brackets(cursor, word)?;
        let outer = self.asked_block.replace(brackets);
        let body = self.for_others(|reader| match reader.whole_together(tokens) {
            Some((_, inner)) => Body { turns: Turns::Together, ..reader.body(inner) },
            None => reader.body(tokens),
        });
        self.asked_block = outer;
        Ok(Arc::new(Body { brackets: Some(brackets), ..body }))
    }

    fn block_for_child(&mut self, cursor: &mut Cursor, word: Use) -> Read<Arc<Body>> {
        let (tokens, _) = self.brackets(cursor, word)?;
        let outer = self.asked_block.take();
        let body = self.for_others(|reader| reader.body(tokens));
        self.asked_block = outer;
        Ok(Arc::new(body))
    }

    fn value(&mut self, cursor: &mut Cursor, word: Use, input: Parameter) -> Read<Expr> {
        self.input(cursor, word, input, Reach::COMMAND)
    }

    fn command(&mut self, word: Use, cursor: &mut Cursor, commands: &mut Vec<Command>) -> Read<()> {
        self.note_colonless(word);
        let kind = match word.meaning {
            Meaning::Procedure(procedure) => {
                Kind::Call(self.call(cursor, word, procedure, Reach::COMMAND)?)
            }
            Meaning::Variable { variable, suffix, .. } => self.assignment(cursor, word, variable, suffix)?,
            Meaning::Query(name) => self.ask(cursor, word, name)?,
            Meaning::Create { breed, and_do } => self.create(cursor, word, breed, and_do)?,
            Meaning::CreateFrom(breed) => self.create_from(cursor, word, breed)?,
            Meaning::Word(Word { code: Code::Form(Form::Let), .. }) => {
                return self.locals(cursor, word, commands);
            }
            Meaning::Word(Word { code: Code::Form(Form::Together), .. }) => {
                let (tokens, brackets) = self.brackets(cursor, word)?;
                let inner = self.commands(tokens);
                self.errors.push(misplaced_together(
                    self.sources,
                    [word.span, brackets],
                    &inner,
                    self.asked_block,
                ));
                commands.extend(inner);
                return Ok(());
            }
            Meaning::Word(entry @ Word { code: Code::Form(form), .. }) => {
                self.form(cursor, word, *form, entry.inputs)?
            }
            Meaning::Word(entry @ Word { code: Code::Action(action), .. }) => Kind::Act {
                word: entry,
                action: *action,
                inputs: self.inputs(cursor, word, entry.inputs, Reach::COMMAND)?,
            },
            Meaning::Word(_)
            | Meaning::Breed(_)
            | Meaning::LinkKind(_)
            | Meaning::Shape(_)
            | Meaning::Data => {
                unreachable!("`{}` is a reporter", word.name)
            }
        };
        let callers = if let Meaning::Word(entry) = word.meaning { entry.callers } else { Callers::ANY };
        commands.push(Command { callers, ..Command::new(word.span, self.in_sight(), kind) });
        Ok(())
    }

    fn form(&mut self, cursor: &mut Cursor, word: Use, form: Form, inputs: &[Parameter]) -> Read<Kind> {
        Ok(match form {
            Form::If | Form::IfElse => {
                let (test, first) = (self.value(cursor, word, inputs[0])?, self.block(cursor, word)?);
                let second = if form == Form::IfElse { self.block(cursor, word)? } else { Vec::new() };
                Kind::If { test, blocks: [first, second], only_sets: PerKind::default() }
            }
            Form::Case => self.case(cursor, word)?,
            Form::Repeat | Form::DoTimes | Form::DoList | Form::For => {
                let in_sight = self.locals.len();
                let counted = self.counted(cursor, word, form);
                self.locals.truncate(in_sight);
                counted?
            }
            Form::Loop => Kind::Loop { test: None, block: self.block(cursor, word)? },
            Form::While => Kind::Loop {
                test: Some(self.block_expression(cursor, word, words::truth("test"))?),
                block: self.block(cursor, word)?,
            },
            Form::Every => {
                let (seconds, mut block) = (self.value(cursor, word, inputs[0])?, self.block(cursor, word)?);
                block.push(Command::new(word.span, self.in_sight(), Kind::Wait(seconds)));
                Kind::Loop { test: None, block }
            }
            Form::Wait => Kind::Wait(self.value(cursor, word, inputs[0])?),
            Form::WaitUntil => Kind::WaitUntil(self.block_expression(cursor, word, words::truth("test"))?),
            Form::OneByOne => Kind::OneByOne(self.block(cursor, word)?, Memo::default()),
            Form::Stop => Kind::Stop,
            Form::StopAll => Kind::StopAll,
            Form::Output if !self.may_output => {
                let error = Diagnostic::new(word.span, "`output` only works directly inside a procedure");
                return Err(error.hint("to leave a block that an agent was asked to run, use `stop`").into());
            }
            Form::Output => Kind::Output(self.value(cursor, word, inputs[0])?),
            Form::Ignore => Kind::Ignore(self.value(cursor, word, inputs[0])?),
            Form::Error => {
                let message = self.value(cursor, word, inputs[0])?;
                Kind::Ignore(self.node(word.span, built_in(&words::FAIL, vec![message]))?)
            }
            Form::Set => self.set(cursor, word)?,
            Form::Stamp(suffix) => self.assignment(cursor, word, Variable::Patch(PC), suffix)?,
            Form::Hatch | Form::Sprout => Kind::Birth(self.block_for_child(cursor, word)?),
            Form::AskTurtle => Kind::Ask {
                asked: Asked::Turtle(self.value(cursor, word, inputs[0])?),
                body: self.block_for_others(cursor, word)?,
            },
            Form::AskList => Kind::Ask {
                asked: Asked::List(self.value(cursor, word, inputs[0])?),
                body: self.block_for_others(cursor, word)?,
            },
            Form::AskPatch | Form::AskPatchAt => {
                let place = if form == Form::AskPatch { Place::On } else { Place::At };
                self.ask(
                    cursor,
                    word,
                    QueryName { verb: Verb::Ask, set: Set::Patches, place, has_test: false },
                )?
            }
            Form::LinkAndDo => Kind::Ask {
                asked: Asked::Link(self.inputs(cursor, word, &inputs[..2], Reach::COMMAND)?),
                body: self.block_for_others(cursor, word)?,
            },
            Form::Grab => {
                Kind::Grab { partner: self.value(cursor, word, inputs[0])?, block: self.block(cursor, word)? }
            }
            Form::Create | Form::CreateAndDo => {
                self.create(cursor, word, EVERY_BREED, form == Form::CreateAndDo)?
            }
            Form::CreateFrom => self.create_from(cursor, word, EVERY_BREED)?,
            _ => unreachable!("`{}` is read elsewhere", word.name),
        })
    }

    fn assignment(
        &mut self,
        cursor: &mut Cursor,
        word: Use,
        variable: Variable,
        suffix: Suffix,
    ) -> Read<Kind> {
        let access = self.access(cursor, word, variable, suffix, true)?;
        let is_numeric = variable.is_built_in() && !variable.holds_truth();
        let input = if is_numeric { words::number("value") } else { words::any("value") };
        let value = self.value(cursor, word, input)?;
        Ok(Kind::Set { value: self.guarded(&access, word.span, value), access })
    }

    fn set(&mut self, cursor: &mut Cursor, word: Use) -> Read<Kind> {
        let target = cursor.next().ok_or_else(|| self.too_few_inputs(word))?;
        match (target.word(), target.word().and_then(|name| self.scope.variables.get(name))) {
            (Some(name), _) if name.starts_with(':') => Ok(Kind::SetLocal {
                local: self.local(name, target.span)?,
                value: self.value(cursor, word, words::any("value"))?,
            }),
            (_, Some(&variable)) if Suffix::Own.callers(variable, true).is_some() => {
                self.assignment(cursor, word, variable, Suffix::Own)
            }
            _ => Err(self.not_settable(target).into()),
        }
    }

    fn locals(&mut self, cursor: &mut Cursor, word: Use, commands: &mut Vec<Command>) -> Read<()> {
        if let Some(next) = cursor.peek()
            && let Some(name) = next.word().map(|name| name.trim_start_matches(':'))
        {
            // Knowing the name spares a second error at each use of it.
            self.add_local(&format!(":{name}"), next.span)?;
            return Err(Diagnostic::new(
                word.span.to(next.span),
                "`let` takes its names and values in brackets",
            )
            .hint(format!("write `let [:{name} 1]`, and then `:{name}` for its value"))
            .into());
        }
        let mut pairs = Cursor(self.brackets(cursor, word)?.0);
        while let Some(token) = pairs.next() {
            let name = self.local_name(token)?;
            self.sites = 0;
            let missing = || {
                Err(Diagnostic::new(token.span, format!("`{name}` needs a value"))
                    .hint(format!("write `let [{name} 1]`"))
                    .into())
            };
            let value = if pairs.peek().is_some() {
                self.value(&mut pairs, word, words::any("value"))
            } else {
                missing()
            };
            let local = self.add_local(name, token.span)?;
            if value.is_err() {
                for later in pairs.0.iter().filter_map(Token::word).filter(|later| later.starts_with(':')) {
                    self.add_local(later, token.span)?;
                }
            }
            commands.push(Command::new(token.span, local.0, Kind::SetLocal { local, value: value? }));
        }
        Ok(())
    }

    fn counted(&mut self, cursor: &mut Cursor, word: Use, form: Form) -> Read<Kind> {
        let (input, name) = if form == Form::Repeat {
            let times = self.value(cursor, word, words::number("times"))?;
            (times, cursor.peek().filter(|block| self.mentions_repcount(block)).map(|_| PASSES.to_owned()))
        } else if form == Form::For {
            let (name, values) = self.for_header(cursor, word)?;
            (values, Some(name))
        } else {
            let wanted = if form == Form::DoList { words::list("list") } else { words::number("times") };
            let (name, input) = self.header(cursor, word, wanted)?;
            (input, Some(name.to_owned()))
        };
        let state = [self.add_local("", word.span)?, self.add_local("", word.span)?];
        let counting = match name.as_deref() {
            None => Counting::Repeat,
            Some(name) if matches!(form, Form::DoList | Form::For) => {
                Counting::Items(self.add_local(name, word.span)?)
            }
            Some(name) => Counting::Times(self.add_local(name, word.span)?),
        };
        Ok(Kind::Count { counting, input, state, block: self.block(cursor, word)? })
    }

    /// Reads `[:name value]`.
    pub fn header<'t>(
        &mut self,
        cursor: &mut Cursor<'t>,
        word: Use,
        wanted: Parameter,
    ) -> Read<(&'t str, Expr)> {
        let (tokens, span) = self.brackets(cursor, word)?;
        let mut header = Cursor(tokens);
        let name = self.local_name(header.next().ok_or_else(|| {
            Diagnostic::new(span, "a local and a value are needed in here").hint(self.form_hint(word))
        })?);
        let name = name.map_err(|error| match word.meaning {
            Meaning::Word(Word { code: Code::Form(Form::Over(_)), .. }) => {
                error.hint(self.form_hint(word)).into()
            }
            _ => error,
        })?;
        let input = self.value(&mut header, word, wanted)?;
        header.peek().map_or(Ok((name, input)), |extra| {
            Err(self.leftover(extra, "only a local and one value belong in these brackets").into())
        })
    }

    fn case(&mut self, cursor: &mut Cursor, word: Use) -> Read<Kind> {
        let value = self.value(cursor, word, words::any("value"))?;
        let mut pairs = Cursor(self.brackets(cursor, word)?.0);
        let (mut choices, mut choice_spans, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(token) = pairs.next() {
            choices.push(self.choice(token)?);
            choice_spans.push(token.span);
            blocks.push(self.block(&mut pairs, word)?);
        }
        Ok(Kind::Case { value, choices, choice_spans, blocks })
    }

    fn choice(&mut self, token: &Token) -> Read<Value> {
        match self.whole_expression(std::slice::from_ref(token), token.span)?.kind {
            ExprKind::Constant(value) => Ok(value),
            _ => Err(Diagnostic::new(
                token.span,
                "a choice in `case` must be a fixed value, not a calculation",
            )
            .hint("use a number, a string, or a name such as `red`; for anything else use `ifelse`")
            .into()),
        }
    }

    fn ask(&mut self, cursor: &mut Cursor, word: Use, name: QueryName) -> Read<Kind> {
        Ok(Kind::Ask {
            asked: Asked::Members(self.query(cursor, word, name)?),
            body: self.block_for_others(cursor, word)?,
        })
    }

    fn create_from(&mut self, cursor: &mut Cursor, word: Use, breed: Breed) -> Read<Kind> {
        let asked = Asked::Rows { breed, table: self.value(cursor, word, words::list("table"))? };
        Ok(Kind::Ask { asked, body: self.block_for_others(cursor, word)? })
    }

    fn create(&mut self, cursor: &mut Cursor, word: Use, breed: Breed, and_do: bool) -> Read<Kind> {
        let asked = Asked::New { breed, count: self.value(cursor, word, words::number("count"))? };
        Ok(Kind::Ask {
            asked,
            body: if and_do { self.block_for_others(cursor, word)? } else { Arc::default() },
        })
    }
}
