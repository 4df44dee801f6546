//! `for` and `repcount`, which are read as a `dolist` and as the local of a `dotimes`.

use super::expressions::{Reach, built_in};
use super::reader::{Cursor, Read, Reader, Use};
use super::scope::Meaning;
use crate::diagnostic::Diagnostic;
use crate::program::{Expr, ExprKind, LocalId};
use crate::syntax::{Token, TokenKind, is_name};
use crate::words::{self, COUNTED, Code, Form, Tag, Word};

/// The local that counts a `repeat`'s passes from 0. No program can spell it, since it has no colon.
pub const PASSES: &str = "(passes)";

impl Reader<'_> {
    /// Only a `repeat` whose block needs it gets that local, so the others keep the places of theirs in saved runs.
    pub fn mentions_repcount(&self, token: &Token) -> bool {
        match &token.kind {
            TokenKind::Block(inner) | TokenKind::Group(inner) => {
                inner.iter().any(|token| self.mentions_repcount(token))
            }
            _ => matches!(
                self.word_use(token).map(|word| word.meaning),
                Some(Meaning::Word(Word { code: Code::Form(Form::RepCount), .. }))
            ),
        }
    }

    pub fn repcount(&mut self, word: Use) -> Read<ExprKind> {
        let Some(place) = self.locals.iter().rposition(|local| local == PASSES) else {
            let error =
                Diagnostic::new(word.span, "`repcount` must be written inside the block of a `repeat`");
            return Err(error
                .hint("hand it to a procedure as an input, as in `repeat 4 [square repcount]`")
                .into());
        };
        let local = LocalId(place as u16);
        self.used.push(local);
        let parts = [ExprKind::Local(local), ExprKind::Constant(1.0.into())];
        let add = words::tagged(Tag::Add).expect("the table has addition");
        Ok(built_in(add, parts.map(|kind| Expr::new(word.span, kind)).into()))
    }

    /// Reads `[:name from to]`, or the same with a step, as the name and the list of its values. Other Logos leave out
    /// the colon here.
    pub fn for_header(&mut self, cursor: &mut Cursor, word: Use) -> Read<(String, Expr)> {
        let (tokens, span) = self.brackets(cursor, word)?;
        let mut header = Cursor(tokens);
        let name = match header.next() {
            Some(token) if let Some(bare) = token.word().filter(|name| is_name(name)) => format!(":{bare}"),
            Some(token) => self.local_name(token)?.to_owned(),
            None => return Err(self.too_few_inputs(word).into()),
        };
        let mut inputs = self.inputs(&mut header, word, &COUNTED.inputs[..2], Reach::COMMAND)?;
        if header.peek().is_some() {
            inputs.push(self.input(&mut header, word, COUNTED.inputs[2], Reach::COMMAND)?);
        }
        if let Some(extra) = header.peek() {
            return Err(self
                .leftover(extra, "only a local and two or three numbers belong in these brackets")
                .into());
        }
        Ok((name, self.node(span, built_in(&COUNTED, inputs))?))
    }
}
