//! Blocks of commands, and the commands that steer a program.

use super::Writer;
use super::code::*;
use super::facts::{Fact, Holder, Routine};
use super::types::*;
use crate::diagnostic::Span;
use crate::netlogo::tree::{Kind, Node};

/// The commands that change nothing by themselves, whatever their blocks do.
const STEERING: [&str; 15] = [
    "if",
    "ifelse",
    "while",
    "loop",
    "repeat",
    "foreach",
    "stop",
    "report",
    "let",
    "set",
    "run",
    "carefully",
    "error",
    "__ignore",
    "without-interruption",
];

/// The commands that move or turn a turtle, and so all that is tied to it.
const MOVES: [&str; 14] = [
    "fd",
    "bk",
    "jump",
    "rt",
    "lt",
    "setxy",
    "home",
    "move-to",
    "face",
    "facexy",
    "uphill",
    "uphill4",
    "downhill",
    "downhill4",
];

/// Fills the `$1`, `$2` … of a text in the list of primitives.
pub fn filled(template: &str, inputs: &[Code]) -> String {
    let mut parts = template.split('$');
    let head = parts.next().unwrap_or_default().to_owned();
    parts
        .fold(head, |text, part| text + &inputs[usize::from(part.as_bytes()[0] - b'1')].closed() + &part[1..])
}

impl Writer<'_> {
    /// The commands of a block. Those that the author kept on one line stay there.
    pub fn commands(&mut self, block: &Node) -> String {
        let text = self.commands_on_lines(block);
        let is_one_line =
            !self.model.text(block.span.source).get(block.span.range()).unwrap_or_default().contains('\n');
        let is_simple = !text.contains([';']) && !text.contains("[\n");
        if is_one_line && is_simple && visible(&text).len() < 60 { text.replace('\n', "  ") } else { text }
    }

    pub fn commands_on_lines(&mut self, block: &Node) -> String {
        self.scoped(|writer| {
            let mut written = Vec::new();
            let mut before = Span { end: block.span.start, ..block.span };
            let is_last = std::mem::replace(&mut writer.pass.runner.is_at_end, false);
            let remark = writer.comment_after(Span { end: block.span.start + 1, ..block.span });
            for (place, command) in block.inputs.iter().enumerate() {
                if is_last && let Some(text) = writer.change_of_link_breed(block, place) {
                    written.push(text);
                    break;
                }
                written.extend(writer.comments_before(&mut before, command.span.start));
                written.extend(writer.has_gap(before, command.span.start).then(String::new));
                writer.pass.runner.is_at_end =
                    is_last && place + 1 == block.inputs.len() && command.name().starts_with("if");
                let text = writer.command(command);
                // These stood inside the command, where the translation may have no place for them.
                written.extend(writer.comments_before(
                    &mut Span { end: command.span.start, ..command.span },
                    command.span.end,
                ));
                let mut comment = writer.comment_after(command.span);
                // In `[ fd 1 ] ; why`, on a line of its own, the comment is about the command and not about what follows.
                if writer.between(command.span, block.span.end).trim_start_matches(' ') == "]"
                    && (writer.begins_line(block.span)
                        || writer.model.sources.text(block.span).contains('\n'))
                {
                    comment = writer.comment_after(block.span);
                }
                written.extend(Some(text + &comment).filter(|text| !text.is_empty()));
                before = command.span;
            }
            written.extend(writer.comments_before(&mut before, block.span.end));
            writer.pass.runner.is_at_end = is_last;
            let remark = if remark.is_empty() { remark } else { format!("{BESIDE}{remark}") };
            lines([&remark, written.join("\n").trim()])
        })
    }

    pub fn block(&mut self, commands: &Node) -> String {
        block(&self.commands(commands))
    }

    fn command(&mut self, node: &Node) -> String {
        self.work += 1;
        if self.is_exhausted() {
            return String::new();
        }
        let outer = self.pass.refusal.take();
        // Those whom a link asks know it by a local.
        let is_link = self.pass.runner.agent.kinds == LINK && node.name() == "ask";
        let in_sight = self.pass.locals.len();
        let link = is_link.then(|| self.new_local("this-link", self.pass.runner.agent.clone()).text);
        let earlier = std::mem::replace(&mut self.pass.runner.own_link, link.clone());
        let mut text = self.bare_command(node);
        self.pass.runner.own_link = earlier;
        if let Some(link) = link {
            self.pass.locals.truncate(in_sight);
            if mentions(&text, &link) {
                text = format!("let [{link} list end1 end2]\n{text}");
            }
        }
        if let Some(refusal) = std::mem::replace(&mut self.pass.refusal, outer) {
            let stand_in = self.pass.locals.get(in_sight).map(|local| format!("let [{} 0]", local.text));
            text = lines([format!("error {}", quoted(&refusal)), stand_in.unwrap_or_default()]);
        } else if self.uses("tie") && self.moves(node) {
            let pose = self.scoped(|writer| writer.new_local("pose", Type::default())).text;
            text = format!("let [{pose} (list xcor ycor heading)]  {text}  pull-tied {pose}");
        }
        if text.is_empty() { text } else { from(node.word, &text) }
    }

    fn moves(&self, node: &Node) -> bool {
        let variable = node
            .inputs
            .first()
            .and_then(Node::variable)
            .map(|variable| self.names.variables[variable].name.as_str());
        MOVES.contains(&node.name())
            || (node.name() == "set" && matches!(variable, Some("xcor" | "ycor" | "heading")))
    }

    fn bare_command(&mut self, node: &Node) -> String {
        let primitive = match &node.kind {
            Kind::Primitive(primitive, _) => *primitive,
            Kind::Call(procedure) => {
                let inputs = self.inputs_of_call(*procedure, node);
                return command(&authors(&self.names.procedures[*procedure].name), &inputs);
            }
            _ => return self.value(node).text,
        };
        self.facts.learn(Fact::Uses(primitive.name()));
        self.check_runner(node, primitive.callers);
        self.check_sharing(node);
        if let Some(feature) = primitive.starling.strip_prefix('~') {
            if !feature.is_empty() {
                self.leave_out(node.word, feature);
            }
            return String::new();
        }
        let text = match primitive.starling {
            "" => self.special_command(node),
            template if let Some(feature) = template.strip_prefix('!') => {
                self.cannot_translate(node, feature).text
            }
            template if template.contains('$') => filled(template, &self.values(&node.inputs)),
            word @ ("print" | "type") => command(word, &[self.printed(&node.inputs[0])]),
            word => command(word, &self.values(&node.inputs)),
        };
        self.pass.changes |=
            !STEERING.contains(&primitive.name()) && !primitive.name().contains(':') && !text.is_empty();
        text
    }

    /// Refuses a word that none of the agents at hand may run. NetLogo would fail there too.
    pub fn check_runner(&mut self, node: &Node, callers: u8) {
        if self.pass.runner.agent.callers() & callers == 0 {
            let word = self.model.text(node.word.source).get(node.word.range()).unwrap_or_default();
            self.refuse(node.word, format!("the agent that comes here cannot use `{}`", printable(word)));
        }
    }

    fn special_command(&mut self, node: &Node) -> String {
        match (node.name(), &node.inputs[..]) {
            ("if" | "ifelse", branches) => self.branches(branches),
            ("while", [test, commands]) => {
                format!("while [{}] {}", self.value(test).text, self.block(commands))
            }
            // Starling's own `loop` would let the other turtles go after each pass.
            ("loop", [commands]) => format!("while [true] {}", self.block(commands)),
            ("repeat", [count, commands]) => {
                format!("repeat {} {}", self.value(count).text, self.block(commands))
            }
            ("foreach", [lists @ .., lambda]) => self.foreach(lists, lambda),
            ("without-interruption", [commands]) => format!("repeat 1 {}", self.block(commands)),
            ("every", [period, commands]) => self.every(node, period, commands),
            ("wait", [seconds]) => self.wait(node, seconds),
            ("carefully", [tried, otherwise]) => self.carefully(node, tried, otherwise),
            ("report", [value]) => {
                let value = self.value(value);
                format!("output {}", self.stored(Holder::Output(self.routine()), value).text)
            }
            ("let", [name, value]) => {
                let (holder, code) = (Holder::Local(name.span, 0), self.value(value));
                self.check_copy(value, Some(super::facts::Place::Local(name.span)));
                let code = self.stored(holder, code);
                format!("let [{} {}]", self.add_local(name.local().unwrap_or_default(), holder), code.text)
            }
            ("set", [target, value]) => self.set(target, value),
            ("run", [task, inputs @ ..]) => {
                let inputs = self.values(inputs);
                self.run(task, inputs, false).text
            }
            ("stop", _) => self.stop().into(),
            ("ask", [agents, commands]) => self.ask(agents, commands),
            ("jump", [distance]) => {
                let word = if self.model.view.wraps == [true; 2] { "fd" } else { "jump-if-inside" };
                command(word, &[self.value(distance)])
            }
            ("uphill" | "uphill4" | "downhill" | "downhill4", [variable]) => {
                self.climb(node.name(), variable)
            }
            ("diffuse" | "diffuse4", [variable, share]) => {
                let name = self.patch_variable(variable);
                format!("{} {name} {}", node.name(), self.value(share).text)
            }
            ("clear-globals", _) => self.clear_globals(),
            ("reset-timer", _) if self.pass.runner.agent.kinds == OBSERVER || self.may_guess => {
                "resett".into()
            }
            ("stamp", _) if self.pass.runner.agent.kinds == TURTLE => "stamp-shape".into(),
            ("stamp", _) => {
                self.leave_out(node.word, "the stamps of links");
                String::new()
            }
            ("follow" | "watch", [agent]) => self.follow(node, Some(agent)),
            ("follow-me" | "watch-me", _) => self.follow(node, None),
            ("reset-perspective", _) => "reset-perspective".into(),
            _ => (self.birth(node))
                .or_else(|| self.link_command(node))
                .or_else(|| self.plot_command(node))
                .or_else(|| self.file_command(node))
                .or_else(|| self.extension_command(node))
                .unwrap_or_default(),
        }
    }

    /// Tests and blocks in turn, and perhaps a last block for when no test holds.
    fn branches(&mut self, branches: &[Node]) -> String {
        let [test, yes, rest @ ..] = branches else {
            return branches.first().map(|last| self.commands(last)).unwrap_or_default();
        };
        let (test, yes) = (self.value(test).text, self.commands(yes));
        if rest.is_empty() {
            return format!("if {test} {}", block(&yes));
        }
        // A comment between the blocks goes with the one that follows it.
        let mut between = Span { end: branches[1].span.end, ..branches[1].span };
        let no = lines(
            self.comments_before(&mut between, rest[0].span.start).into_iter().chain([self.branches(rest)]),
        );
        let one_line = format!("ifelse {test} {} {}", block(&yes), block(&no));
        if one_line.contains('\n') || visible(&one_line).len() > 100 {
            format!("ifelse {test} [\n{yes}\n] [\n{no}\n]")
        } else {
            one_line
        }
    }

    /// NetLogo's `every` goes by the clock. Counting the passes in its place keeps a run repeatable.
    fn every(&mut self, node: &Node, period: &Node, commands: &Node) -> String {
        self.note(
            node.word,
            "`every` counts 60 passes as a second, whatever the clock says, so that a seed repeats its run",
        );
        let family = match self.pass.runner.agent.kinds {
            TURTLE => "turtles-own",
            PATCH => "patches-own",
            LINK => "links-own",
            _ => "globals",
        };
        let left = self.new_name("countdown");
        self.pass.lifted.push(format!("{family} [{left}]"));
        let restart = format!("set {left} {}", Code::number(60.0).infix("*", &self.value(period)).text);
        format!("set {left} {left} - 1\nif {left} <= 0 {}", block(&lines([restart, self.commands(commands)])))
    }

    /// Only the observer can pause without letting others act, and only outside reporters.
    fn wait(&mut self, node: &Node, seconds: &Node) -> String {
        let is_in_reporter = self.facts.holds(Fact::ServesReporter(self.routine()))
            || matches!(self.routine(), Routine::Anonymous(_));
        if self.pass.runner.agent.kinds == OBSERVER && !is_in_reporter {
            return command("wait", &[self.value(seconds)]);
        }
        self.leave_out(node.word, "a `wait` of a turtle, a patch or a reporter");
        String::new()
    }

    fn climb(&mut self, word: &str, variable: &Node) -> String {
        let name = self.patch_variable(variable);
        let (verb, better) = if word.starts_with("up") { ("max", ">") } else { ("min", "<") };
        let place = if word.ends_with('4') { "beside" } else { "around 1" };
        let best = self.scoped(|writer| writer.new_local("best", Type::default())).text;
        format!(
            "move-to patch-here\nlet [{best} {verb}-one-of-patches-{place} [{name}]]\n\
             if {name}-of {best} {better} {name} [face {best}  move-to {best}]"
        )
    }

    fn follow(&mut self, node: &Node, agent: Option<&Node>) -> String {
        let own = Code::atom("who", self.pass.runner.agent.clone());
        let agent = agent.map_or(own, |agent| self.value(agent));
        if agent.value_type.may_be(PATCH | LINK) {
            self.leave_out(node.word, "watching a patch or a link");
            return String::new();
        }
        command(if node.name().starts_with("watch") { "watch" } else { "follow-subject" }, &[agent])
    }
}
