//! A program's interface: sliders, buttons and the rest, and what a run does first.

use super::lines::{LineKind, PLAIN_BUTTON};
use super::listing::Current;
use super::{Compiled, Findings};
use crate::diagnostic::Diagnostic;
use crate::limits::HISTOGRAM_BARS;
use crate::program::{Control, Line, Probe};
use crate::syntax::{Definition, DefinitionKind as Kind, Pane, SourceMap, Token, TokenKind};

impl Compiled {
    pub(super) fn add_controls(&mut self, current: &[Current], sources: &SourceMap, findings: &mut Findings) {
        let captioned = |Current { definition, .. }: &Current| {
            Some((
                self.control(definition, sources, findings)?,
                sources.comment_after(definition.span).to_owned(),
            ))
        };
        let (declared, captions): (Vec<_>, Vec<_>) = current.iter().filter_map(captioned).unzip();
        let button = |controls: &[Control], name: &str| {
            controls.iter().position(|control| matches!(control, Control::Button { label, .. } if label.eq_ignore_ascii_case(name)))
        };
        let mut call = |name: &str, forever: bool| self.bare_call(current, name, forever, sources, findings);
        let (startup, setup) = (call("startup", false), call("setup", false));
        let has_run_button = button(&declared, "go").or(button(&declared, "start")).is_some();
        let go = if has_run_button { None } else { call("go", true) };

        // A program with no buttons of its own for these still gets them.
        let setup_button = setup.clone().filter(|_| button(&declared, "setup").is_none());
        let implied = [("setup", false, setup_button), ("go", true, go)];
        let implied = implied.into_iter().filter_map(|(label, forever, line)| {
            Some(Control::Button { label: label.into(), forever, line: line? })
        });
        self.controls = implied.chain(declared).collect();
        self.captions = [vec![String::new(); self.controls.len() - captions.len()], captions].concat();
        self.run_button = button(&self.controls, "go").or(button(&self.controls, "start"));
        self.opening = startup.into_iter().chain(setup).collect();
    }

    /// A line that calls the command of this name, if there is one with no inputs.
    fn bare_call(
        &self,
        current: &[Current],
        name: &str,
        forever: bool,
        sources: &SourceMap,
        findings: &mut Findings,
    ) -> Option<Line> {
        let signature = &self.scope.signatures[self.scope.procedures.get(name)?[0]];
        let is_turtles = current
            .iter()
            .any(|each| each.definition.name_span == signature.name_span && each.pane == Pane::Turtle);
        if signature.reports || !signature.inputs.is_empty() || (is_turtles && !forever) {
            return None;
        }
        let call = Token { span: signature.name_span, kind: TokenKind::Word(name.into()) };
        Some(self.line(&[call], None, LineKind::Button { forever, turtles: is_turtles }, sources, findings))
    }

    fn control(
        &self,
        definition: &Definition,
        sources: &SourceMap,
        findings: &mut Findings,
    ) -> Option<Control> {
        let name = definition.name.clone();
        let mut line = |block: &Token, line_kind| {
            self.line(block.block().unwrap_or_default(), Some(block.span), line_kind, sources, findings)
        };
        Some(match &definition.kind {
            Kind::Slider { first, range } => {
                let [least, most, step] =
                    slider_range(range).map_err(|error| findings.errors.push(error)).ok()?;
                Control::Slider { name, first: *first, least, most, step }
            }
            Kind::Switch { first } => Control::Switch { name, first: *first },
            Kind::Chooser { .. } => {
                Control::Chooser { choices: self.schema.setting(&name)?.choices.clone(), name }
            }
            Kind::Button { forever, turtles, block } => Control::Button {
                label: name,
                forever: *forever,
                line: line(block, LineKind::Button { forever: *forever, turtles: *turtles }),
            },
            Kind::Key(block) => {
                let words: Vec<_> = sources.text(block.span).split_whitespace().collect();
                Control::Key { key: name, code: words.join(" "), line: line(block, PLAIN_BUTTON) }
            }
            Kind::Input(_) => Control::Input { name },
            Kind::Monitor(block, otherwise) => {
                let Probe(value, _) = self.probe(block.block()?, block.span, sources, findings)?;
                Control::Monitor { label: name, probe: Probe(value, otherwise.clone()) }
            }
            Kind::Chart(block) => {
                Control::Chart { series: self.series(block, sources, findings)?, label: name }
            }
            Kind::Histogram { bars, block } => Control::Histogram {
                label: name,
                bars: bar_count(bars).map_err(|error| findings.errors.push(error)).ok()?,
                probe: self.probe(block.block()?, block.span, sources, findings)?,
            },
            Kind::Procedure { .. }
            | Kind::Listed(_)
            | Kind::World { .. }
            | Kind::Turns(_)
            | Kind::Always(_)
            | Kind::Data { .. }
            | Kind::WorldRanges(..)
            | Kind::Shape { .. } => return None,
        })
    }

    fn series(
        &self,
        block: &Token,
        sources: &SourceMap,
        findings: &mut Findings,
    ) -> Option<Vec<(String, Probe)>> {
        let one = |pair: &[Token]| {
            if let [
                Token { kind: TokenKind::Text(label), .. },
                Token { kind: TokenKind::Block(value), span },
            ] = pair
            {
                return Some((label.clone(), self.probe(value, *span, sources, findings)?));
            }
            let error = Diagnostic::new(
                pair[0].span,
                "each line of a chart is a label in quotes and a value in brackets",
            );
            findings.errors.push(error.hint("write `chart \"population\" [\"all\" [count-turtles]]`"));
            None
        };
        block.block()?.chunks(2).map(one).collect()
    }
}

fn bar_count(bars: &Token) -> Result<usize, Diagnostic> {
    let count = (1..=HISTOGRAM_BARS).find(|&count| bars.number() == Some(count as f64));
    count.ok_or_else(|| {
        Diagnostic::new(
            bars.span,
            format!("a histogram has a whole number of bars, from 1 to {HISTOGRAM_BARS}"),
        )
    })
}

fn slider_range(range: &Token) -> Result<[f64; 3], Diagnostic> {
    let numbers: Option<Vec<_>> = range.block().and_then(|tokens| tokens.iter().map(Token::number).collect());
    let message = match numbers.as_deref() {
        Some(&[least, most, _]) if least > most => "a slider's minimum is larger than its maximum",
        Some(&[_, _, step]) if step <= 0.0 => "a slider's step must be above 0",
        Some(&[least, most, step]) => return Ok([least, most, step]),
        _ => "a slider's range is three numbers",
    };
    Err(Diagnostic::new(range.span, message).hint("its form is `slider name start [minimum maximum step]`"))
}
