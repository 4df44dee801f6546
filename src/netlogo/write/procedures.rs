//! The program as a whole: its declarations and procedures in the author's order, with the comments between them.

use super::code::*;
use super::facts::{Fact, Holder, Routine};
use super::types::*;
use super::{Local, Runner, Writer, finish::legal_name};
use crate::diagnostic::Span;
use crate::netlogo::names::{Item, Names};
use crate::netlogo::tree::{Kind, Node};
use std::collections::BTreeSet;

/// A list of names that is longer than this gets a line for each few.
const NAMES_WIDTH: usize = 100;

pub fn words_of(names: &Names) -> BTreeSet<String> {
    let mut words: BTreeSet<String> = names.meanings.keys().map(|name| legal_name(name)).collect();
    for procedure in &names.procedures {
        words.extend(procedure.inputs.iter().map(|input| format!(":{}", legal_name(input))));
        for part in procedure.body.parts() {
            match &part.kind {
                Kind::Local(name) => words.extend([format!(":{}", legal_name(name))]),
                Kind::Lambda(inputs) => {
                    words.extend(inputs.iter().map(|input| format!(":{}", legal_name(input))))
                }
                _ => {}
            }
        }
    }
    words
}

impl Writer<'_> {
    pub fn program(&mut self) -> String {
        let widgets = self.widgets();
        let mut code = Vec::new();
        for &source in &self.model.code {
            let mut before = Span { source, start: 0, end: 0 };
            for (span, item) in self.names.items.iter().filter(|item| item.0.source == source) {
                code.extend(self.comments_before(&mut before, span.start));
                code.extend(
                    (self.has_gap(before, span.start)
                        || matches!(item, Item::Procedure(_))
                            && code.last().is_some_and(|last: &String| !last.starts_with(';')))
                    .then(String::new),
                );
                let text = self.item(*span, item) + &self.comment_after(*span);
                code.push(text);
                code.extend(
                    std::mem::take(&mut self.pass.lifted).into_iter().map(|lifted| format!("\n{lifted}")),
                );
                before = *span;
            }
            code.extend(self.comments_before(&mut before, u32::MAX));
            code.push(String::new());
        }
        let plots = self.plots_and_clock();
        let links = self.plain_link_kinds();
        let extras = std::mem::take(&mut self.pass.extras).into_values().collect::<Vec<_>>().join("\n\n");
        [widgets, links, code.join("\n"), plots, extras, self.shapes()].join("\n\n")
    }

    fn item(&mut self, span: Span, item: &Item) -> String {
        match item {
            Item::Procedure(number) => self.procedure(*number),
            Item::Breed(number) => {
                let breed = &self.names.breeds[*number];
                let word = match (Kinds::from(breed.kind), breed.is_directed) {
                    (TURTLE, _) => "breeds",
                    (_, true) => "directed-links",
                    _ => "links",
                };
                from(span, &format!("{word} [{}]", authors(&breed.name)))
            }
            Item::Variables { word, breed, names } => {
                let breed = breed.map(|breed| &self.names.breeds[breed]);
                let is_links = breed.is_some_and(|breed| Kinds::from(breed.kind) == LINK);
                let word = match breed {
                    _ if is_links => "links-own".into(),
                    Some(breed) => authors(&breed.name) + "-own",
                    None => word.clone(),
                };
                // All kinds of link share their variables, so each is declared once.
                let is_new = |variable: &&(usize, Span)| {
                    !is_links || self.pass.new_names.insert(format!("links-own {}", variable.0))
                };
                let names: Vec<_> = names.iter().filter(is_new).copied().collect();
                self.list_of_names(span, &word, &names)
            }
        }
    }

    fn list_of_names(&mut self, span: Span, word: &str, names: &[(usize, Span)]) -> String {
        let has_comments = self
            .pass
            .comments
            .range(Span { end: 0, ..span }..Span { start: span.end, end: 0, ..span })
            .next()
            .is_some();
        let (mut listed, mut before) = (Vec::new(), Span { end: span.start, ..span });
        for (place, &(variable, name)) in names.iter().enumerate() {
            listed.extend(self.comments_before(&mut before, name.start));
            let is_last_on_line =
                names.get(place + 1).is_none_or(|next| self.between(name, next.1.start).contains('\n'));
            let comment = if is_last_on_line { self.comment_after(name) } else { String::new() };
            listed.push(from(name, &authors(&self.names.variables[variable].name)) + &comment);
            before = name;
        }
        listed.extend(self.comments_before(&mut before, span.end));
        if listed.is_empty() {
            String::new()
        } else if has_comments || visible(&listed.join(" ")).len() > NAMES_WIDTH {
            format!("{word} [\n{}\n]", listed.join(if has_comments { "\n" } else { " " }))
        } else {
            format!("{word} [{}]", listed.join(" "))
        }
    }

    fn procedure(&mut self, number: usize) -> String {
        let (procedure, routine) = (&self.names.procedures[number], Routine::Named(number));
        self.begin(routine, &procedure.name);
        let mut title = format!("to {}", authors(&procedure.name));
        for (place, input) in procedure.inputs.iter().enumerate() {
            title = title + " " + &self.add_local(input, Holder::Input(routine, place));
        }
        let head = Span { end: procedure.body.span.start, ..procedure.body.span };
        title += &self.comment_after(head);
        if procedure.reports {
            self.facts.learn(Fact::ServesReporter(routine));
        }
        let body = self.body(routine, &procedure.body, procedure.reports);
        lines([&from(head, &title), &body, "end"])
    }

    /// Starts on a routine, as the agents who are known to run it.
    pub fn begin(&mut self, routine: Routine, stem: &str) {
        let agent = match routine {
            Routine::Run | Routine::Buttons => OBSERVER.into(),
            _ => self.facts.read(Holder::Runner(routine)),
        };
        self.pass.runner =
            Runner { agent, asker: self.facts.read(Holder::Asker(routine)), ..Runner::default() };
        (self.pass.routine, self.pass.stem, self.pass.changes) = (Some(routine), legal_name(stem), false);
        self.pass.locals.clear();
        self.pass.reassigned.clear();
    }

    /// The commands of the routine that has been begun. Nothing is learnt from one that nobody runs yet.
    pub fn body(&mut self, routine: Routine, body: &Node, reports: bool) -> String {
        if self.pass.runner.agent.kinds == 0 {
            return String::new();
        }
        self.pass.reassigned = super::lambdas::reassigned_in(body);
        let text = self.commands_on_lines(body);
        if self.pass.changes {
            self.facts.learn(Fact::Changes(routine));
        }
        // Starling knows a reporter by its `output`.
        if reports && !mentions(&text, "output") { lines([&text, "output 0"]) } else { text }
    }

    /// Finds a runner for a routine that nothing calls, or else allows other guesses. It tells whether that is news.
    pub fn guess_more(&mut self) -> bool {
        let named =
            self.callers.iter().enumerate().map(|(number, &callers)| (Routine::Named(number), callers));
        let anonymous =
            self.facts.lambdas.iter().map(|(&span, lambda)| (Routine::Anonymous(span), lambda.callers));
        let idle: Vec<_> = named
            .chain(anonymous)
            .filter(|each| self.facts.read(Holder::Runner(each.0)).kinds == 0)
            .collect();
        if !std::mem::replace(&mut self.may_guess, true) {
            return true;
        }
        // Those that other idle ones call will get their runners from them.
        let body = |routine: Routine| {
            if let Routine::Named(number) = routine {
                Some(&self.names.procedures[number].body)
            } else {
                None
            }
        };
        let parts = idle.iter().filter_map(|each| body(each.0)).flat_map(Node::parts);
        let called: BTreeSet<_> = parts
            .filter_map(
                |part| if let Kind::Call(callee) = part.kind { Some(Routine::Named(callee)) } else { None },
            )
            .collect();
        let roots: Vec<_> = idle.iter().filter(|each| !called.contains(&each.0)).collect();
        for &&(routine, callers) in roots.iter().chain(&idle.first().filter(|_| roots.is_empty())) {
            let kind = 1 << callers.trailing_zeros().min(3);
            self.facts.store(Holder::Runner(routine), &Type::agents(kind, self.breeds_of_kind(kind)));
        }
        !idle.is_empty()
    }

    /// Records a call by the agent at hand, and gives the inputs as the callee takes them.
    pub fn enter(&mut self, callee: Routine, callers: u8, inputs: Vec<Code>) -> Vec<Code> {
        let Runner { agent, asker, .. } = self.pass.runner.clone();
        let kinds =
            Some(agent.kinds & Kinds::from(callers)).filter(|&kinds| kinds != 0).unwrap_or(agent.kinds);
        self.facts.store(Holder::Runner(callee), &Type { kinds, ..agent });
        self.facts.store(Holder::Asker(callee), &asker);
        self.facts.learn(Fact::Calls(self.routine(), callee));
        if self.facts.holds(Fact::ServesReporter(self.routine())) {
            self.facts.learn(Fact::ServesReporter(callee));
        }
        self.pass.changes |= self.facts.holds(Fact::Changes(callee));
        inputs
            .into_iter()
            .enumerate()
            .map(|(place, input)| self.stored(Holder::Input(callee, place), input))
            .collect()
    }

    /// Records a value for a holder. Beside agents a 0 becomes `nobody`, since 0 is a turtle in Starling.
    pub fn stored(&mut self, holder: Holder, value: Code) -> Code {
        self.facts.store(holder, &value.value_type);
        let is_unset = value.number == Some(0.0) && self.facts.read(holder).is_agent_or_unset();
        if is_unset { Code::atom("nobody", ZERO) } else { value }
    }

    /// Brings one of the author's locals into sight, and gives its Starling name.
    pub fn add_local(&mut self, name: &str, holder: Holder) -> String {
        let mut text = match name.strip_prefix('?') {
            Some(number) if number.bytes().all(|digit| digit.is_ascii_digit()) => {
                format!(":x{}", number.trim_start_matches('1'))
            }
            _ => format!(":{}", legal_name(name)),
        };
        let is_invented = text[1..] != *name;
        while self.pass.locals.iter().any(|local| local.text == text)
            || (is_invented && name.starts_with('?') && self.taken.contains(&text))
        {
            text.push('_');
        }
        self.pass.locals.push(Local {
            name: name.into(),
            text: text.clone(),
            holder: Some(holder),
            value_type: Type::default(),
        });
        text
    }

    /// Brings a local of the translator's own into sight.
    pub fn new_local(&mut self, stem: &str, value_type: Type) -> Code {
        let is_free = |text: &String| {
            !self.taken.contains(text) && self.pass.locals.iter().all(|local| local.text != *text)
        };
        let text = numbered(&format!(":{stem}")).find(is_free).unwrap_or_default();
        self.pass.locals.push(Local {
            name: String::new(),
            text: text.clone(),
            holder: None,
            value_type: value_type.clone(),
        });
        Code::atom(text, value_type)
    }

    /// Runs some work, and takes the locals that it made out of sight.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let in_sight = self.pass.locals.len();
        let result = work(self);
        self.pass.locals.truncate(in_sight);
        result
    }

    /// A name for a procedure or variable that serves the routine at hand.
    pub fn new_name(&mut self, purpose: &str) -> String {
        let stem = format!("{}-{purpose}", self.pass.stem.trim_end_matches('?'));
        let name =
            numbered(&stem).find(|name| !self.taken.contains(name) && !self.pass.new_names.contains(name));
        name.inspect(|name| _ = self.pass.new_names.insert(name.clone())).unwrap_or_default()
    }

    /// Makes a procedure of some commands, and gives a call of it. That is how commands get into an expression.
    /// It takes the `given` values, each under its local's name, and then the locals in sight that it mentions.
    pub fn lift(
        &mut self,
        purpose: &str,
        given: &[(&Code, &Code)],
        body: &str,
        value_type: impl Into<Type>,
    ) -> Code {
        let shown = visible(body);
        let mentioned: BTreeSet<&str> = shown.split([' ', '\n', '[', ']', '(', ')']).collect();
        let captured =
            self.pass.locals.iter().map(|local| &local.text).filter(|text| mentioned.contains(text.as_str()));
        let captured: Vec<Code> = captured.map(|text| Code::atom(text, 0)).collect();
        let pairs = || given.iter().copied().chain(captured.iter().map(|local| (local, local)));
        let name = self.new_name(purpose);
        let title = pairs().fold(format!("to {name}"), |title, (local, _)| title + " " + &local.text);
        self.pass.lifted.push(lines([&title, body, "end"]));
        Code::call(&name, &pairs().map(|(_, value)| value.clone()).collect::<Vec<_>>(), value_type)
    }

    pub fn between(&self, before: Span, start: u32) -> &str {
        self.model.text(before.source).get(before.end as usize..start as usize).unwrap_or_default()
    }

    /// Whether the author left a line empty between some code and what starts at a byte.
    pub fn has_gap(&self, before: Span, start: u32) -> bool {
        let between = self.between(before, start).split('\n').skip(1).collect::<Vec<_>>();
        between.split_last().is_some_and(|(_, whole)| whole.iter().any(|line| line.trim().is_empty()))
    }

    fn comment(&self, span: Span) -> String {
        let text = printable(self.model.sources.text(span).trim_end());
        match text.strip_prefix(";;") {
            Some(rest) if !rest.starts_with(';') => format!(";{rest}"),
            _ => text,
        }
    }

    /// Takes the comments from the end of some code up to a byte, each as a line, and moves `before` past them.
    pub fn comments_before(&mut self, before: &mut Span, start: u32) -> Vec<String> {
        let at = |start| Span { source: before.source, start, end: 0 };
        let found: Vec<Span> =
            self.pass.comments.extract_if(at(before.end.min(start))..at(start), |_| true).collect();
        let mut written = Vec::new();
        for comment in found {
            written.extend(self.has_gap(*before, comment.start).then(String::new));
            written.push(self.comment(comment));
            *before = comment;
        }
        written
    }

    /// Takes the next comment after some code, if what lies between them passes a test.
    fn next_comment(&mut self, code: Span, fits: impl Fn(&str) -> bool) -> Option<Span> {
        let next = *self.pass.comments.range(Span { start: code.end, end: 0, ..code }..).next()?;
        (next.source == code.source && fits(self.between(code, next.start)))
            .then(|| self.pass.comments.take(&next))?
    }

    /// Takes the comment that follows some code on its line, with those that go on from it in the same column.
    pub fn comment_after(&mut self, code: Span) -> String {
        let is_blank = |text: &str| text.trim_matches([' ', '\t']).is_empty();
        let Some(mut comment) = self.next_comment(code, is_blank) else { return String::new() };
        let column = self
            .between(Span { end: 0, ..code }, comment.start)
            .chars()
            .rev()
            .take_while(|&letter| letter != '\n')
            .count();
        let is_below = |between: &str| {
            between.split_once('\n').is_some_and(|(_, margin)| margin.len() == column && is_blank(margin))
        };
        let mut written = format!("  {}", self.comment(comment));
        while let Some(below) = self.next_comment(comment, is_below) {
            written += &format!("\n{BELOW}{}", self.comment(below));
            comment = below;
        }
        written
    }

    pub fn begins_line(&self, code: Span) -> bool {
        self.between(Span { end: 0, ..code }, code.start).trim_end_matches([' ', '\t']).ends_with('\n')
    }
}

fn numbered(stem: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { stem.to_owned() } else { format!("{stem}-{number}") })
}
