//! Reading expressions.

use super::reader::{Cursor, Read, Reader, Use};
use super::scope::Meaning;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::CHAIN;
use crate::program::{
    AskerPart, Call, Each, Expr, ExprKind, Kinds, LocalId, Plan, ProcedureId, Query, Reference, ValueType,
};
use crate::syntax::{Token, TokenKind, is_name};
use crate::value::{Budget, List, Value};
use crate::words::blocks::Over;
use crate::words::families::{Place, QueryName, Set, Suffix, Verb};
use crate::words::{self, Code, Form, NEGATE, Parameter, Precedence, Reports, Tag, Type, Word};
use crate::world::{EVERY_BREED, EVERY_KIND, Kind, Variable, variables::PC};
use unicode_normalization::UnicodeNormalization;

/// The loosest operator that an expression takes in.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    From(Precedence),
    Above(Precedence),
}

impl Reach {
    pub const COMMAND: Reach = Reach::From(Precedence::Or);
    const REPORTER: Reach = Reach::From(Precedence::Sum);

    fn takes(self, operator: Precedence) -> bool {
        match self {
            Reach::From(loosest) => operator >= loosest,
            Reach::Above(excluded) => operator > excluded,
        }
    }
}

fn too_long(span: Span) -> Box<Diagnostic> {
    let error = Diagnostic::new(span, format!("an expression may nest at most {CHAIN} words and operators"));
    error.hint("calculate part of it first, with `let`").into()
}

impl Reader<'_> {
    pub fn node(&mut self, span: Span, kind: ExprKind) -> Read<Expr> {
        let may_draw = match &kind {
            ExprKind::Apply { word, .. } => word.draws(),
            other => matches!(other, ExprKind::Call(_) | ExprKind::Query(_) | ExprKind::Each(_)),
        };
        let expr = Expr { site: self.sites, ..Expr::new(span, kind) };
        self.sites += u32::from(may_draw);
        if usize::from(expr.height) > CHAIN { Err(too_long(span)) } else { Ok(expr) }
    }

    /// Reads a word's next input.
    pub fn input(&mut self, cursor: &mut Cursor, word: Use, input: Parameter, reach: Reach) -> Read<Expr> {
        let Some(token) = cursor.peek().filter(|token| !self.is_command(token)) else {
            let mut error = self.too_few_inputs(word);
            if let Some(next) = cursor.peek() {
                error.notes.push((
                    format!(
                        "what follows is the command `{}`, which reports nothing",
                        self.sources.text(next.span)
                    ),
                    None,
                ));
            }
            return Err(error.into());
        };
        if let Some(Meaning::Word(next)) = self.meaning_of(token)
            && next.infix.is_some()
            && next.tag != Some(Tag::Subtract)
            && word.with_one_input().is_some()
        {
            // As in `distance myself < 3`.
            return Err(self.too_few_inputs(word).into());
        }
        if matches!(input.kind, Type::PatchVariable | Type::TurtleVariable | Type::LinkVariable) {
            cursor.next();
            return self.variable_name(token, word, input.kind);
        }
        if input.kind == Type::LinkKind {
            return self.link_kind(token, cursor, word);
        } else if let (Type::Number | Type::Amount, Some(Meaning::LinkKind(_))) =
            (input.kind, self.meaning_of(token))
        {
            let error = Diagnostic::new(
                token.span,
                format!("`{}` needs a number here, not a kind of link", word.name),
            );
            return Err(error.hint(self.form_hint(word)).into());
        }
        let expr = self.expression(token, cursor, reach)?;
        check_constant(word.name, input, &expr)
            .map_err(|error| self.wrong_constant(*error, word, token, cursor.peek()))?;
        Ok(expr)
    }

    fn variable_name(&mut self, token: &Token, word: Use, kind: Type) -> Read<Expr> {
        let (whose, hint) = match (kind, token.word().and_then(|name| self.scope.variables.get(name))) {
            (Type::PatchVariable, Some(Variable::Patch(number)))
            | (Type::LinkVariable, Some(Variable::Link(number)))
            | (Type::TurtleVariable, Some(Variable::Turtle(number))) => {
                return self.node(token.span, ExprKind::Constant(f64::from(*number).into()));
            }
            (Type::PatchVariable, _) => ("patch", "declare one with `patches-own [heat]`"),
            (Type::LinkVariable, _) => {
                ("link", "declare one with `links-own [cost]`, and set it as each link is made")
            }
            _ => ("turtle", "write `who`, or declare one with `turtles-own [id]`"),
        };
        let message = format!("`{}` needs the name of a {whose} variable here", word.name);
        let undeclared = token.word().filter(|name| is_name(name) && !self.is_known(name)).map(String::from);
        Err(Diagnostic { undeclared, ..Diagnostic::new(token.span, message).hint(hint) }.into())
    }

    /// It takes in no arithmetic, so that `count-turtles-linked friends / 2` halves the count.
    fn link_kind(&mut self, token: &Token, cursor: &mut Cursor, word: Use) -> Read<Expr> {
        let is_local = token.word().is_some_and(|name| name.starts_with(':'));
        if is_local
            || matches!(
                self.meaning_of(token),
                Some(Meaning::LinkKind(_) | Meaning::Variable { suffix: Suffix::Own, .. })
            )
        {
            cursor.next();
            return self.operand(token, cursor, false);
        }
        let hint = match self.scope.link_kinds.keys().map(String::as_str).collect::<Vec<_>>().join("`, `") {
            kinds if kinds.is_empty() => "declare one first, with `links [friends]`".into(),
            kinds => format!("{}, and the kinds are `{kinds}`", self.form_hint(word)),
        };
        Err(Diagnostic::new(token.span, format!("`{}` needs a kind of link here", word.name))
            .hint(hint)
            .into())
    }

    fn meaning_of(&self, token: &Token) -> Option<Meaning> {
        self.word_use(token).map(|word| word.meaning)
    }

    pub fn inputs(
        &mut self,
        cursor: &mut Cursor,
        word: Use,
        inputs: &[Parameter],
        reach: Reach,
    ) -> Read<Vec<Expr>> {
        inputs.iter().map(|input| self.input(cursor, word, *input, reach)).collect()
    }

    /// Reads all that stands in a pair of brackets as one expression.
    pub fn whole_expression(&mut self, tokens: &[Token], span: Span) -> Read<Expr> {
        let mut cursor = Cursor(tokens);
        let first = cursor.peek().ok_or_else(|| Diagnostic::new(span, "a value is needed in here"))?;
        let expr = self.expression(first, &mut cursor, Reach::COMMAND)?;
        cursor.peek().map_or(Ok(expr), |extra| {
            Err(self.leftover(extra, "only one value belongs in these brackets").into())
        })
    }

    /// Reads a block that holds a test or a value.
    pub fn block_expression(&mut self, cursor: &mut Cursor, word: Use, input: Parameter) -> Read<Expr> {
        let (tokens, span) = self.brackets(cursor, word)?;
        let expr = self.whole_expression(tokens, span)?;
        check_constant(word.name, input, &expr)?;
        Ok(expr)
    }

    /// `first` is the token that the cursor is at.
    fn expression(&mut self, first: &Token, cursor: &mut Cursor, reach: Reach) -> Read<Expr> {
        if self.depth > CHAIN {
            return Err(too_long(first.span));
        }
        cursor.next();
        self.depth += 1;
        let expr = self.operand(first, cursor, false).and_then(|left| self.operators(left, cursor, reach));
        self.depth -= 1;
        expr
    }

    fn operators(&mut self, mut left: Expr, cursor: &mut Cursor, reach: Reach) -> Read<Expr> {
        while let Some(token) = cursor.peek()
            && let Some(word) = token.word().and_then(words::find)
            && let Some(precedence) = word.infix.filter(|precedence| reach.takes(*precedence))
        {
            cursor.next();
            let operator = Use {
                name: token.word().unwrap_or_default(),
                span: token.span,
                meaning: Meaning::Word(word),
            };
            check_constant(operator.name, word.inputs[0], &left)?;
            let right_reach = if precedence == Precedence::Power {
                Reach::From(precedence)
            } else {
                Reach::Above(precedence)
            };
            let right = self.input(cursor, operator, word.inputs[1], right_reach)?;
            left = self.node(left.span.to(right.span), built_in(word, vec![left, right]))?;
        }
        Ok(left)
    }

    /// `fills_group` tells that the token opens a pair of parentheses.
    fn operand(&mut self, token: &Token, cursor: &mut Cursor, fills_group: bool) -> Read<Expr> {
        let kind = match &token.kind {
            TokenKind::Group(tokens) => return self.group(tokens, token.span),
            TokenKind::Word(name) if name.starts_with(':') => {
                let local = self.local(name, token.span)?;
                self.used.push(local);
                ExprKind::Local(local)
            }
            TokenKind::Word(_) => {
                let word = self.word_use(token).ok_or_else(|| self.unknown_value(token))?;
                self.note_colonless(word);
                let before = cursor.0;
                let kind = self
                    .reporter(word, cursor, fills_group)
                    .map_err(|error| self.missing_colon(error, word))?;
                let span = before[..before.len() - cursor.0.len()]
                    .last()
                    .map_or(token.span, |last| token.span.to(last.span));
                if !fills_group && matches!(word.meaning, Meaning::Word(entry) if entry.is_variadic) {
                    self.last_variadic = Some(span);
                }
                let mut expr = self.node(span, kind)?;
                match word.meaning {
                    Meaning::Word(Word { reports: Reports::Nobody, .. }) => {
                        expr.value_type = Kinds::NOBODY.into()
                    }
                    // Another run may be given another table.
                    Meaning::Data => expr.value_type = ValueType::ANY.listed(),
                    _ if !fills_group => self.note_last_input(word, &expr),
                    _ => {}
                }
                return Ok(expr);
            }
            _ => {
                // Simulations share a program's constants, so none of them should come to pay for one.
                let value = self.literal(token)?;
                Budget::default().charge(&value);
                ExprKind::Constant(value)
            }
        };
        self.node(token.span, kind)
    }

    fn group(&mut self, tokens: &[Token], span: Span) -> Read<Expr> {
        let is_variadic = |token: &&Token| matches!(self.word_use(token), Some(Use { meaning: Meaning::Word(word), .. }) if word.is_variadic);
        let inner = match tokens.first().filter(is_variadic) {
            Some(first) => {
                let mut cursor = Cursor(&tokens[1..]);
                let list = self.operand(first, &mut cursor, true)?;
                let expr = self.operators(list, &mut cursor, Reach::COMMAND)?;
                cursor.peek().map_or(Ok(expr), |extra| {
                    Err(self.leftover(extra, "only one value belongs in these brackets"))
                })?
            }
            None => self.whole_expression(tokens, span)?,
        };
        Ok(Expr { span, ..inner })
    }

    /// A token as it stands in a list, where nothing is worked out.
    pub fn literal(&self, token: &Token) -> Read<Value> {
        Ok(match &token.kind {
            TokenKind::Number(number) => Value::Number(*number),
            TokenKind::Text(text) => text.as_str().into(),
            TokenKind::Word(_) => self.sources.text(token.span).nfc().collect::<String>().as_str().into(),
            TokenKind::Block(tokens) => {
                let items = tokens.iter().map(|token| self.literal(token)).collect::<Read<_>>()?;
                Value::List(List::new(items).map_err(|message| message.at(token.span))?)
            }
            TokenKind::Group(_) => {
                let error = Diagnostic::new(
                    token.span,
                    "a list in `[ … ]` is not calculated, so it cannot hold parentheses",
                );
                return Err(error
                    .hint("for a list of values write `(list a b c)`, and for text use \"quotes\"")
                    .into());
            }
        })
    }

    fn reporter(&mut self, word: Use, cursor: &mut Cursor, fills_group: bool) -> Read<ExprKind> {
        if !self.scope.reports(word.meaning) {
            let error = Diagnostic::new(
                word.span,
                format!("a value is needed here, but `{}` is a command and reports nothing", word.name),
            );
            return Err(error.into());
        }
        Ok(match word.meaning {
            Meaning::Procedure(procedure) => {
                ExprKind::Call(self.call(cursor, word, procedure, Reach::REPORTER)?)
            }
            Meaning::Variable { variable, suffix, .. } => {
                let access = self.access(cursor, word, variable, suffix, false)?;
                match suffix {
                    Suffix::Own => {
                        self.guarded(&access, word.span, Expr::new(word.span, ExprKind::Get(access.clone())))
                            .kind
                    }
                    _ => ExprKind::Get(access),
                }
            }
            Meaning::Breed(number) | Meaning::LinkKind(number) => {
                ExprKind::Constant(f64::from(number).into())
            }
            Meaning::Shape(shape) => ExprKind::Constant(f64::from(shape).into()),
            Meaning::Data => ExprKind::Constant(Value::List(self.scope.data[word.name].clone())),
            Meaning::Query(name) => ExprKind::Query(self.query(cursor, word, name)?),
            Meaning::Word(Word { tag: Some(Tag::Subtract), .. }) => {
                built_in(&NEGATE, self.inputs(cursor, word, NEGATE.inputs, Reach::From(Precedence::Power))?)
            }
            Meaning::Word(entry) if entry.infix.is_some() => {
                let hint = match entry.tag {
                    Some(Tag::Equal) => {
                        "it only compares; a variable is set without it, as in `setcolor red` or `set :a 5`"
                            .into()
                    }
                    _ => self.form_hint(word),
                };
                return Err(Diagnostic::new(word.span, format!("`{}` needs a value before it", word.name))
                    .hint(hint)
                    .into());
            }
            Meaning::Word(entry @ Word { code: Code::Form(Form::IfElseReport), .. }) => {
                let test = self.input(cursor, word, entry.inputs[0], Reach::COMMAND)?;
                let mut value = || self.block_expression(cursor, word, words::any("value"));
                ExprKind::Choice(Box::new([test, value()?, value()?]))
            }
            Meaning::Word(Word { code: Code::Form(Form::RepCount), .. }) => self.repcount(word)?,
            Meaning::Word(entry @ Word { code: Code::Form(Form::Over(over)), .. }) => {
                ExprKind::Each(self.each(cursor, word, entry, *over)?)
            }
            Meaning::Word(entry @ Word { code: Code::Form(Form::ValueOf(kind)), .. }) => {
                self.value_of(cursor, word, entry.inputs[0], *kind)?
            }
            Meaning::Word(entry) if fills_group => {
                let mut inputs = Vec::new();
                while let Some(next) = cursor.peek() {
                    // `(list 1 2 = :pair)` compares the list, as it would without the parentheses.
                    let is_operator =
                        next.word().and_then(words::find).is_some_and(|next| next.infix.is_some());
                    if is_operator && !inputs.is_empty() {
                        break;
                    }
                    inputs.push(self.input(cursor, word, entry.input(inputs.len()), Reach::REPORTER)?);
                }
                built_in(entry, inputs)
            }
            Meaning::Word(entry) => {
                let reach =
                    if entry.tag == Some(Tag::Not) { Reach::Above(Precedence::Not) } else { Reach::REPORTER };
                built_in(entry, self.inputs(cursor, word, entry.inputs, reach)?)
            }
            Meaning::Create { .. } | Meaning::CreateFrom(_) => unreachable!("creating reports nothing"),
        })
    }

    pub fn call(&mut self, cursor: &mut Cursor, word: Use, procedure: usize, reach: Reach) -> Read<Call> {
        let inputs = vec![words::any("input"); self.scope.signatures[procedure].inputs.len()];
        self.callees.push(procedure);
        Ok(Call {
            procedure: ProcedureId(procedure),
            inputs: self.inputs(cursor, word, &inputs, reach)?,
            inlined: Default::default(),
        })
    }

    pub fn access(
        &mut self,
        cursor: &mut Cursor,
        word: Use,
        variable: Variable,
        suffix: Suffix,
        sets: bool,
    ) -> Read<Reference> {
        let reach = if sets { Reach::COMMAND } else { Reach::REPORTER };
        let inputs = self.inputs(cursor, word, suffix.inputs(variable, sets), reach)?;
        let owners = self.scope.owners.get(&variable).filter(|_| suffix != Suffix::Own);
        Ok(Reference { variable, suffix, inputs, owners: owners.copied().map(Box::new) })
    }

    fn each(&mut self, cursor: &mut Cursor, word: Use, entry: &'static Word, over: Over) -> Read<Box<Each>> {
        let (name, list) = self.header(cursor, word, words::list("list"))?;
        let first_used = self.used.len();
        let item = self.add_local(name, word.span)?;
        let block = self.block_expression(cursor, word, over.block());
        self.locals.pop();
        // The item is nothing that a block round this one has to bring along.
        self.used.extract_if(first_used.., |local| *local == item).for_each(drop);
        let captures = self.used_since(first_used);
        Ok(Box::new(Each {
            word: entry,
            over,
            parts: [list, block?],
            item,
            captures,
            draws: false,
            reads: Vec::new(),
        }))
    }

    fn used_since(&self, first: usize) -> Vec<LocalId> {
        let mut locals = self.used[first..].to_vec();
        locals.sort_unstable();
        locals.dedup();
        locals
    }

    /// Reads all the inputs of a query, except the commands of an `ask`.
    pub fn query(&mut self, cursor: &mut Cursor, word: Use, name: QueryName) -> Read<Box<Query>> {
        let place_inputs = self.inputs(cursor, word, name.place.affix().inputs, Reach::REPORTER)?;
        self.query_blocks(cursor, word, name, place_inputs)
    }

    /// One agent's value is a query of the values among a list of that one.
    fn value_of(&mut self, cursor: &mut Cursor, word: Use, input: Parameter, kind: Kind) -> Read<ExprKind> {
        let agent = self.input(cursor, word, input, Reach::REPORTER)?;
        let list = words::tagged(Tag::List).expect("`list` has its tag");
        let agents = self.node(agent.span, built_in(list, vec![agent]))?;
        let set = match kind {
            Kind::Patch => Set::Patches,
            Kind::Link => Set::Links(EVERY_KIND),
            _ => Set::Turtles(EVERY_BREED),
        };
        let name = QueryName { verb: Verb::Values, set, place: Place::Among, has_test: false };
        let query = self.query_blocks(cursor, word, name, vec![agents])?;
        Ok(built_in(&words::ONLY_VALUE, vec![self.node(word.span, ExprKind::Query(query))?]))
    }

    fn query_blocks(
        &mut self,
        cursor: &mut Cursor,
        word: Use,
        name: QueryName,
        place_inputs: Vec<Expr>,
    ) -> Read<Box<Query>> {
        let first_used = self.used.len();
        let wanted = match name.verb {
            Verb::Count | Verb::OneOf | Verb::ListOf | Verb::Ask => None,
            Verb::Values => Some(words::any("value")),
            verb if verb.adds() => Some(words::amount("value")),
            _ => Some(words::number("value")),
        };
        let mut block = |input: Option<Parameter>| {
            let members = if let Set::Turtles(breed) = name.set { breed } else { EVERY_BREED };
            let askers = std::mem::replace(&mut self.breed, members);
            let block =
                input.map(|input| self.for_others(|reader| reader.block_expression(cursor, word, input)));
            self.breed = askers;
            block.transpose()
        };
        let (test, value) = (block(name.has_test.then_some(words::truth("test")))?, block(wanted)?);
        Ok(Box::new(Query {
            name,
            place_inputs,
            test,
            value,
            captures: self.used_since(first_used),
            draws: false,
            uses_asker: false,
            reads: Default::default(),
            plan: Plan::None,
        }))
    }
}

fn check_constant(word: &str, input: Parameter, expr: &Expr) -> Read<()> {
    match &expr.kind {
        ExprKind::Constant(value) if !input.kind.admits(value) => {
            Err(input.refusal(word, value).at(expr.span).into())
        }
        _ => Ok(()),
    }
}

pub fn built_in(word: &'static Word, inputs: Vec<Expr>) -> ExprKind {
    match word.code {
        Code::Number(number) => ExprKind::Constant(number.into()),
        Code::Truth(truth) => ExprKind::Constant(truth.into()),
        Code::Reporter(reporter) => ExprKind::Apply { word, reporter, inputs },
        Code::Form(form @ (Form::And | Form::Or)) => {
            ExprKind::Logic { goes_on_if: form == Form::And, sides: inputs }
        }
        Code::Form(Form::PatchColor) => {
            ExprKind::Get(Reference::new(Variable::Patch(PC), Suffix::Own, inputs))
        }
        Code::Form(Form::Myself) => ExprKind::Asker(AskerPart::Who),
        Code::Form(Form::OffsetX) => ExprKind::Asker(AskerPart::Offset(0)),
        Code::Form(Form::OffsetY) => ExprKind::Asker(AskerPart::Offset(1)),
        Code::Form(Form::OffsetZ) => ExprKind::Asker(AskerPart::Offset(2)),
        Code::Form(Form::Offset) => ExprKind::Asker(AskerPart::Vector),
        Code::Form(Form::OffsetLength) => ExprKind::Asker(AskerPart::Distance),
        Code::Form(_) | Code::Action(_) => unreachable!("`{}` reports nothing", word.name()),
    }
}
