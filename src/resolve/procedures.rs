//! Reading a procedure: its inputs and its body.

use super::reader::{Read, Reader};
use crate::diagnostic::{Diagnostic, Edit};
use crate::program::{LocalId, Procedure};
use crate::syntax::{Definition, DefinitionKind, Token, TokenKind};

fn first_use<'t>(name: &str, tokens: &'t [Token]) -> Option<&'t Token> {
    tokens.iter().find_map(|token| match &token.kind {
        TokenKind::Block(inner) | TokenKind::Group(inner) => first_use(name, inner),
        _ => (token.word() == Some(name)).then_some(token),
    })
}

impl Reader<'_> {
    pub fn procedure(&mut self, definition: &Definition, reports: bool) -> Procedure {
        let Definition {
            name,
            name_span,
            span,
            kind: DefinitionKind::Procedure { inputs, body: tokens, .. },
            ..
        } = definition
        else {
            unreachable!("only procedures have bodies")
        };
        for input in inputs {
            if let Err(error) = self.add_input(input) {
                self.errors.push(*error);
            }
        }
        self.may_output = true;
        let body = self.body(tokens);
        self.explain_forgotten_colons(tokens);
        Procedure {
            name: name.clone(),
            inputs: inputs.iter().filter_map(Token::word).map(String::from).collect(),
            name_span: *name_span,
            span: *span,
            reports,
            body,
            is_endless: false,
            may_die: false,
            draws: false,
            uses_asker: false,
        }
    }

    fn add_input(&mut self, input: &Token) -> Read<LocalId> {
        let name = self.local_name(input)?;
        if self.locals.iter().any(|earlier| earlier == name) {
            return Err(
                Diagnostic::new(input.span, format!("this procedure already has an input `{name}`")).into()
            );
        }
        self.add_local(name, input.span)
    }

    fn explain_forgotten_colons(&mut self, tokens: &[Token]) {
        // `to square side`: an unknown word on the title line that comes again.
        if let [first, rest @ ..] = tokens
            && let Some(name) = first.word().filter(|name| !name.starts_with(':') && !self.is_known(name))
            && !self.sources.starts_line(first.span)
            && first_use(name, rest).or_else(|| first_use(&format!(":{name}"), rest)).is_some()
            && let Some(error) = self.errors.iter_mut().find(|error| error.span == first.span)
        {
            error.hint = Some(format!("an input has a colon, here and where it is used: `:{name}`"));
        }
        // `to square :size fd size` can be read, since `size` is a turtle's variable.
        for (local, input) in
            (0..).map(LocalId).zip(&self.locals).filter(|(local, _)| !self.used.contains(local))
        {
            let uses = self.colonless.iter().filter(|each| each.0 == local);
            let Some(&(_, first, _)) = uses.clone().next() else { continue };
            let mistake =
                Diagnostic::new(first, format!("this is not the input `{input}`, which is never used"));
            let colons: Vec<Edit> =
                uses.filter(|each| each.2).map(|each| Edit::before(each.1, ":")).collect();
            self.mistakes.push(if colons.is_empty() {
                mistake.hint(format!("use `{input}`, with its colon, or give the input another name"))
            } else {
                mistake
                    .hint(format!("for the input, write `{input}`, with its colon"))
                    .mend(format!("Write {input}"), colons)
            });
        }
    }
}
