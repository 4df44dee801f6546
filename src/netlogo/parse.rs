//! Reads NetLogo's commands and reporters, by the number of each word's inputs and the precedence of operators.

use super::names::{Meaning, Names};
use super::primitives::{EXTENSIONS, PREFIX, Primitive, purpose_of};
use super::tree::{Kind, Node};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::NETLOGO_DEPTH;
use crate::syntax::{Token, TokenKind};

type Read<T> = Result<T, Box<Diagnostic>>;

pub struct Parser<'a> {
    names: &'a Names,
    /// The inputs and locals in sight.
    locals: Vec<String>,
    depth: usize,
}

fn mistake<T>(span: Span, message: impl Into<String>) -> Read<T> {
    Err(Diagnostic::new(span, message).into())
}

fn primitive(name: &str) -> Kind {
    Kind::Primitive(Primitive::named(name), None)
}

fn height(node: &Node) -> usize {
    1 + node.inputs.iter().map(height).max().unwrap_or(0)
}

/// The inputs of a task in NetLogo 5, which are called `?` or `?1`, and then `?2` and so on.
fn numbered_inputs(tokens: &[Token]) -> usize {
    let count = |token: &Token| match &token.kind {
        TokenKind::Word(word) if word == "?" => 1,
        TokenKind::Word(word) => {
            word.strip_prefix('?').and_then(|digit| digit.parse::<u8>().ok()).unwrap_or(0).into()
        }
        TokenKind::Block(inner) | TokenKind::Group(inner) => numbered_inputs(inner),
        _ => 0,
    };
    tokens.iter().map(count).max().unwrap_or(0)
}

impl Names {
    /// Reads the body of every procedure, now that all names are known.
    pub fn parse_bodies(&mut self) {
        for (number, tokens) in std::mem::take(&mut self.bodies).into_iter().enumerate() {
            let mut parser = Parser::new(self, self.procedures[number].inputs.clone());
            self.procedures[number].body.inputs = parser.commands(&tokens);
        }
    }
}

impl<'a> Parser<'a> {
    pub fn new(names: &'a Names, locals: Vec<String>) -> Parser<'a> {
        Parser { names, locals, depth: 0 }
    }

    fn meaning(&self, token: &Token) -> Option<Meaning> {
        self.names
            .meanings
            .get(token.word().filter(|word| !self.locals.iter().any(|local| local == word))?)
            .copied()
    }

    fn is_command(&self, token: &Token) -> bool {
        match self.meaning(token) {
            Some(Meaning::Primitive(primitive, _)) => !primitive.reports(),
            Some(Meaning::Procedure(procedure)) => !self.names.procedures[procedure].reports,
            _ => {
                matches!(&token.kind, TokenKind::Group(inner) if inner.first().is_some_and(|first| self.is_command(first)))
            }
        }
    }

    /// A command that cannot be read becomes a refusal, and reading goes on at the next word that is a command.
    pub fn commands(&mut self, mut tokens: &[Token]) -> Vec<Node> {
        let (in_sight, mut commands) = (self.locals.len(), Vec::new());
        while let [first, rest @ ..] = tokens {
            tokens = rest;
            if let Err(error) = self.command(first, &mut tokens, &mut commands) {
                let mut refused = Node::new(error.span, Kind::Refused(error.message), Vec::new());
                let skipped = tokens.iter().position(|token| self.is_command(token)).unwrap_or(tokens.len());
                // The commands in a skipped block may have causes of their own.
                for block in tokens[..skipped].iter().filter_map(Token::block) {
                    if block.first().is_some_and(|first| self.is_command(first)) {
                        refused.inputs.extend(self.commands(block));
                    }
                }
                commands.push(refused);
                tokens = &tokens[skipped..];
            }
        }
        self.locals.truncate(in_sight);
        commands
    }

    fn command(&mut self, first: &Token, tokens: &mut &[Token], commands: &mut Vec<Node>) -> Read<()> {
        let command = match (&first.kind, self.meaning(first)) {
            (TokenKind::Group(inner), _) if self.is_command(first) => {
                Node { span: first.span, ..self.grouped(inner)? }
            }
            (_, Some(Meaning::Primitive(word, _))) if word.name() == "let" => {
                return self.binding(first, tokens, commands);
            }
            (_, Some(meaning)) if self.is_command(first) => self.call(first, meaning, tokens)?,
            (TokenKind::Word(word), None) if !self.locals.contains(word) => {
                return Err(unknown(word, first.span));
            }
            _ => return mistake(first.span, "a command is needed here"),
        };
        commands.push(command);
        Ok(())
    }

    /// Reads a `let`. One that takes a list apart becomes a `let` for the list and one for each name.
    fn binding(&mut self, word: &Token, tokens: &mut &[Token], commands: &mut Vec<Node>) -> Read<()> {
        let Some(target) = tokens.split_off_first() else { return mistake(word.span, "`let` needs a name") };
        let value = self.input(word, tokens, 0);
        let name = target.word().unwrap_or("listed-values");
        let local = |name: &str, span| Node::new(span, Kind::Local(name.into()), Vec::new());
        self.locals.push(name.into());
        // The name is still made, so that its uses are no further mistakes.
        let value = value.unwrap_or_else(|error| {
            *tokens =
                &tokens[tokens.iter().position(|token| self.is_command(token)).unwrap_or(tokens.len())..];
            Node::new(error.span, Kind::Refused(error.message), Vec::new())
        });
        commands.push(Node::new(word.span, primitive("let"), vec![local(name, target.span), value]));
        for (place, part) in (0..).zip(target.block().unwrap_or_default()) {
            let Some(part_name) = part.word() else { return mistake(part.span, "a name is needed here") };
            let inputs = vec![
                Node::new(part.span, Kind::Number(f64::from(place)), Vec::new()),
                local(name, part.span),
            ];
            let item = Node::new(part.span, primitive("item"), inputs);
            commands.push(Node::new(part.span, primitive("let"), vec![local(part_name, part.span), item]));
            self.locals.push(part_name.into());
        }
        Ok(())
    }

    /// Reads all of some tokens as one reporter.
    pub fn whole_reporter(&mut self, mut tokens: &[Token], span: Span) -> Read<Node> {
        let Some(first) = tokens.split_off_first() else { return mistake(span, "a reporter is needed here") };
        let reporter = self.expression(first, &mut tokens, 0)?;
        tokens.first().map_or(Ok(reporter), |extra| mistake(extra.span, "only one reporter belongs here"))
    }

    fn input(&mut self, word: &Token, tokens: &mut &[Token], above: u8) -> Read<Node> {
        match tokens.first().filter(|next| !self.is_command(next)) {
            Some(first) => {
                *tokens = &tokens[1..];
                self.expression(first, tokens, above)
            }
            None => mistake(word.span, format!("`{}` needs more inputs", word.word().unwrap_or_default())),
        }
    }

    /// Reads an expression with the operators whose precedence is above a number.
    fn expression(&mut self, first: &Token, tokens: &mut &[Token], above: u8) -> Read<Node> {
        if self.depth == NETLOGO_DEPTH {
            return Err(too_deep(first.span));
        }
        self.depth += 1;
        let read = self.operand(first, tokens).and_then(|left| self.operators(left, tokens, above));
        self.depth -= 1;
        read
    }

    fn operators(&mut self, mut left: Node, tokens: &mut &[Token], above: u8) -> Read<Node> {
        while let Some(token) = tokens.first()
            && let Some(Meaning::Primitive(operator, _)) = self.meaning(token)
            && let Some(precedence) = operator.precedence().filter(|&precedence| precedence > above)
        {
            if operator.name() == "of" {
                return mistake(token.span, "`of` needs a reporter in brackets before it");
            } else if self.depth + height(&left) > NETLOGO_DEPTH {
                return Err(too_deep(token.span));
            }
            *tokens = &tokens[1..];
            let mut inputs = vec![left];
            for letter in &operator.inputs[1..] {
                inputs.push(self.lettered(token, letter, tokens, precedence)?);
            }
            left = Node::new(token.span, Kind::Primitive(operator, None), inputs);
        }
        Ok(left)
    }

    fn operand(&mut self, token: &Token, tokens: &mut &[Token]) -> Read<Node> {
        let kind = match (&token.kind, self.meaning(token)) {
            (TokenKind::Group(inner), _) if inner.is_empty() => {
                return mistake(token.span, "a reporter is needed here");
            }
            (TokenKind::Group(inner), _) => return Ok(Node { span: token.span, ..self.grouped(inner)? }),
            (TokenKind::Block(_), _)
                if let [of, rest @ ..] = *tokens
                    && of.word() == Some("of") =>
            {
                *tokens = rest;
                let inputs = vec![self.block(token, false)?, self.input(of, tokens, PREFIX)?];
                return Ok(Node::new(of.span, primitive("of"), inputs));
            }
            (TokenKind::Block(inner), _) if inner.iter().take(2).any(|token| token.word() == Some("->")) => {
                return self.lambda(token, inner, None);
            }
            (TokenKind::Word(_), Some(Meaning::Variable(variable))) => Kind::Variable(variable),
            (TokenKind::Word(word), Some(Meaning::Primitive(operator, _)))
                if operator.precedence().is_some() =>
            {
                return mistake(token.span, format!("`{word}` needs an input before it"));
            }
            (TokenKind::Word(_), Some(_)) if self.is_command(token) => {
                return mistake(token.span, "a reporter is needed here");
            }
            (TokenKind::Word(_), Some(meaning)) => return self.call(token, meaning, tokens),
            (TokenKind::Word(word), None) if self.locals.contains(word) => Kind::Local(word.clone()),
            (TokenKind::Word(word), None) if word == "?" && self.locals.iter().any(|local| local == "?1") => {
                Kind::Local("?1".into())
            }
            (TokenKind::Word(word), None) => return Err(unknown(word, token.span)),
            _ => return self.literal(token),
        };
        Ok(Node::new(token.span, kind, Vec::new()))
    }

    /// A value as it stands in a list that is written out.
    pub fn literal(&self, token: &Token) -> Read<Node> {
        let (kind, items) = match (&token.kind, self.meaning(token)) {
            (TokenKind::Number(number), _) => (Kind::Number(*number), Vec::new()),
            (TokenKind::Text(text), _) => (Kind::Text(text.clone()), Vec::new()),
            (TokenKind::Group(inner), _) if let [only] = &inner[..] => return self.literal(only),
            (TokenKind::Block(items), _) => {
                (Kind::List, items.iter().map(|item| self.literal(item)).collect::<Read<_>>()?)
            }
            (_, Some(Meaning::Primitive(constant, None)))
                if constant.inputs.is_empty() && constant.reports() =>
            {
                (Kind::Primitive(constant, None), Vec::new())
            }
            _ => {
                return mistake(
                    token.span,
                    "only numbers, strings, lists and constants can stand in this list",
                );
            }
        };
        Ok(Node::new(token.span, kind, items))
    }

    /// Reads what stands in parentheses, where some words take any number of inputs and a `-` negates.
    fn grouped(&mut self, inner: &[Token]) -> Read<Node> {
        let (first, mut rest) = (&inner[0], &inner[1..]);
        let read = match self.meaning(first) {
            Some(Meaning::Primitive(minus, _)) if minus.name() == "-" => {
                Node::new(first.span, primitive("__negate"), vec![self.input(first, &mut rest, PREFIX)?])
            }
            Some(Meaning::Primitive(word, _)) if word.is_variadic() => {
                let inputs = self.any_number_of_inputs(first, word, &mut rest)?;
                Node::new(first.span, Kind::Primitive(word, None), inputs)
            }
            Some(meaning) if self.is_command(first) => self.call(first, meaning, &mut rest)?,
            None if self.is_command(first)
                && let TokenKind::Group(inner) = &first.kind =>
            {
                self.grouped(inner)?
            }
            _ => return self.whole_reporter(inner, first.span),
        };
        let read = if self.is_command(first) { read } else { self.operators(read, &mut rest, 0)? };
        rest.first().map_or(Ok(read), |extra| mistake(extra.span, "a closing parenthesis is needed here"))
    }

    fn any_number_of_inputs(
        &mut self,
        word: &Token,
        primitive: &Primitive,
        tokens: &mut &[Token],
    ) -> Read<Vec<Node>> {
        let mut inputs = Vec::new();
        let is_branching = primitive.name().starts_with("ifelse");
        while let Some(next) = tokens.first() {
            let is_operator = matches!(self.meaning(next), Some(Meaning::Primitive(next, _)) if next.precedence().is_some());
            let letter = match (primitive.name(), inputs.len(), tokens.len()) {
                ("foreach", _, 1) => "g",
                ("map" | "run" | "runresult", 0, _) => primitive.inputs[0],
                _ if is_operator => break,
                // Tests and blocks alternate, and a last block may have no test.
                (_, read, left)
                    if is_branching && (read % 2 == 1 || (left == 1 && next.block().is_some())) =>
                {
                    primitive.inputs[1]
                }
                _ => "v",
            };
            let above = if primitive.reports() && !is_branching { PREFIX } else { 0 };
            inputs.push(self.lettered(word, letter, tokens, above)?);
        }
        let fewest =
            primitive.inputs.iter().filter(|input| !input.contains('?')).count() - usize::from(is_branching);
        if inputs.len() < fewest
            || (is_branching
                && inputs.len() % 2 == 1
                && !matches!(inputs[inputs.len() - 1].kind, Kind::Commands | Kind::Reporter))
        {
            return mistake(word.span, format!("`{}` needs more inputs", primitive.name()));
        }
        self.fit_short_lambdas(word, primitive, &mut inputs);
        Ok(inputs)
    }

    fn call(&mut self, word: &Token, meaning: Meaning, tokens: &mut &[Token]) -> Read<Node> {
        let above = if self.is_command(word) || word.word() == Some("ifelse-value") { 0 } else { PREFIX };
        let mut inputs = Vec::new();
        let kind = match meaning {
            Meaning::Procedure(procedure) => {
                for _ in &self.names.procedures[procedure].inputs {
                    inputs.push(self.input(word, tokens, above)?);
                }
                Kind::Call(procedure)
            }
            Meaning::Primitive(primitive, breed) => {
                let count = if primitive.name().starts_with("run") { 1 } else { primitive.inputs.len() };
                for letter in &primitive.inputs[..count] {
                    inputs.push(self.lettered(word, letter, tokens, above)?);
                }
                self.fit_short_lambdas(word, primitive, &mut inputs);
                Kind::Primitive(primitive, breed)
            }
            Meaning::Variable(variable) => Kind::Variable(variable),
        };
        Ok(Node::new(word.span, kind, inputs))
    }

    /// Reads an input of the kind that a letter in the list of primitives names.
    fn lettered(&mut self, word: &Token, letter: &str, tokens: &mut &[Token], above: u8) -> Read<Node> {
        let letter = &letter[..1];
        let next = tokens.first().filter(|_| tokens.get(1).and_then(Token::word) != Some("of"));
        let block = next.filter(|next| next.block().is_some());
        let read = match (letter, block, next) {
            ("o", None, _) => return Ok(Node::new(word.span, Kind::Commands, Vec::new())),
            ("b" | "r" | "c" | "a" | "o", Some(block), _) => self.block(block, "cao".contains(letter)),
            ("b" | "r" | "c" | "a", None, _) => {
                return mistake(
                    word.span,
                    format!("`{}` needs a block in brackets", word.word().unwrap_or_default()),
                );
            }
            ("f" | "g", Some(block), _) => {
                let has_commands = Some(letter == "g").filter(|_| word.word() != Some("task"));
                self.lambda(block, block.block().unwrap_or_default(), has_commands)
            }
            ("f" | "g", _, Some(next))
                if let Some(lambda) = self.short_lambda(word, next, tokens.len() == 1) =>
            {
                Ok(lambda)
            }
            ("x", _, Some(next)) => match self.operand(next, &mut &[][..]) {
                Ok(named @ Node { kind: Kind::Variable(_) | Kind::Local(_) | Kind::Text(_), .. }) => {
                    Ok(named)
                }
                Ok(_) => mistake(next.span, "the name of a variable is needed here"),
                Err(error) => Err(error),
            },
            _ => return self.input(word, tokens, above),
        };
        *tokens = &tokens[1..];
        read
    }

    fn block(&mut self, brackets: &Token, has_commands: bool) -> Read<Node> {
        self.inside(brackets.span, brackets.block().unwrap_or_default(), has_commands)
    }

    fn inside(&mut self, span: Span, tokens: &[Token], has_commands: bool) -> Read<Node> {
        Ok(if has_commands {
            Node::new(span, Kind::Commands, self.commands(tokens))
        } else {
            Node::new(span, Kind::Reporter, vec![self.whole_reporter(tokens, span)?])
        })
    }

    fn lambda(&mut self, brackets: &Token, tokens: &[Token], has_commands: Option<bool>) -> Read<Node> {
        let arrow = tokens.iter().take(2).position(|token| token.word() == Some("->"));
        let (head, body) = tokens.split_at(arrow.map_or(0, |arrow| arrow + 1));
        let listed = head.first().and_then(Token::block).unwrap_or(&head[..head.len().saturating_sub(1)]);
        let mut inputs: Vec<String> = listed.iter().filter_map(Token::word).map(String::from).collect();
        if arrow.is_none() {
            inputs = (1..=numbered_inputs(body)).map(|number| format!("?{number}")).collect();
        }
        let in_sight = self.locals.len();
        self.locals.extend(inputs.iter().cloned());
        let has_commands =
            has_commands.unwrap_or_else(|| body.first().is_none_or(|first| self.is_command(first)));
        let body = self.inside(brackets.span, body, has_commands);
        self.locals.truncate(in_sight);
        Ok(Node::new(brackets.span, Kind::Lambda(inputs), vec![body?]))
    }

    /// The bare name of a word stands for an anonymous procedure that hands its inputs on, as in `map abs numbers`.
    fn short_lambda(&self, word: &Token, name: &Token, is_last: bool) -> Option<Node> {
        let (kind, count) = match self.meaning(name)? {
            Meaning::Primitive(primitive, _)
                if primitive.name().starts_with("run") && !word.word()?.starts_with("run") =>
            {
                (Kind::Primitive(primitive, None), 1)
            }
            Meaning::Primitive(primitive, breed)
                if primitive.inputs.iter().all(|input| input.starts_with('v')) =>
            {
                (Kind::Primitive(primitive, breed), primitive.inputs.len())
            }
            Meaning::Procedure(procedure) => {
                (Kind::Call(procedure), self.names.procedures[procedure].inputs.len())
            }
            _ => return None,
        };
        // What follows `run` or `foreach` may instead be a reporter that gives the procedure.
        let is_command = self.is_command(name);
        match word.word()? {
            "run" | "foreach" if !is_command => return None,
            "runresult" | "run-result" => return None,
            "task" | "n-values" | "run" | "foreach" => {}
            _ if count == 0 && !is_last => return None,
            _ => {}
        }
        let names: Vec<String> = (1..=count).map(|number| format!("?{number}")).collect();
        let inputs =
            names.iter().map(|local| Node::new(name.span, Kind::Local(local.clone()), Vec::new())).collect();
        let body = Node::new(
            name.span,
            if is_command { Kind::Commands } else { Kind::Reporter },
            vec![Node::new(name.span, kind, inputs)],
        );
        Some(Node::new(name.span, Kind::Lambda(names), vec![body]))
    }

    /// In `(map list as bs cs)`, the bare word takes as many inputs as there are lists.
    fn fit_short_lambdas(&self, word: &Token, primitive: &Primitive, inputs: &mut [Node]) {
        let lists = inputs.len().saturating_sub(1);
        if let ("map", [Node { kind: Kind::Lambda(names), inputs: body, word: name, .. }, ..]) =
            (primitive.name(), inputs)
            && let [call] = &mut body[0].inputs[..]
            && call.word == *name
            && matches!(call.name(), "list" | "sentence" | "word")
        {
            *names = (1..=lists).map(|number| format!("?{number}")).collect();
            call.inputs = names
                .iter()
                .map(|local| Node::new(word.span, Kind::Local(local.clone()), Vec::new()))
                .collect();
        }
    }
}

fn too_deep(span: Span) -> Box<Diagnostic> {
    Diagnostic::new(span, format!("an expression may stack up at most {NETLOGO_DEPTH} words and operators"))
        .into()
}

fn unknown(word: &str, span: Span) -> Box<Diagnostic> {
    let message = match word.split_once(':') {
        _ if word.contains("hubnet-") => "Starling cannot translate HubNet".into(),
        Some((extension, _)) if EXTENSIONS.contains(&extension) => {
            format!("Starling cannot translate `{word}`")
        }
        Some((extension, _)) => format!("Starling cannot translate {}", purpose_of(extension)),
        None => format!("nothing named `{word}` is defined, or known to the translator"),
    };
    Diagnostic::new(span, message).into()
}
