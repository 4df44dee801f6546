//! Moving reporters that change things out of a command's inputs.
//!
//! `fd 1 + deal who` becomes `let [:t deal who]  fd 1 + :t`, and so does all that is worked out before the call,
//! since the call may change it. What is left of the command changes nothing until it acts, so it can decline.

use crate::program::{Command, CommandKind, Expr, ExprKind, LocalId};
use crate::world::PerKind;

pub struct Hoisted {
    pub commands: Vec<Command>,
    /// The places on the stack that they use.
    pub top: usize,
}

/// None where a `while` has such a test, an expression with blocks has such an input, or
/// there are more inputs than locals can be.
pub fn hoist(command: &Command, top: usize) -> Option<Hoisted> {
    if matches!(command.kind, CommandKind::Loop { .. }) {
        return None;
    }
    let mut command = command.clone();
    let mut hoisted = Hoisted { commands: Vec::new(), top };
    command.kind.inputs_mut().try_for_each(|input| hoisted.move_out(input))?;
    hoisted.commands.push(command);
    Some(hoisted)
}

fn logic(goes_on_if: bool, left: Expr, right: Expr) -> Expr {
    Expr::new(left.span, ExprKind::Logic { goes_on_if, sides: vec![left, right] })
}

impl Hoisted {
    fn push(&mut self, span: crate::diagnostic::Span, kind: CommandKind) {
        self.commands.push(Command::new(span, self.top as u16, kind));
    }

    /// Replaces an expression by a new local, and adds the commands that set that.
    fn move_out(&mut self, expr: &mut Expr) -> Option<()> {
        if matches!(expr.kind, ExprKind::Constant(_)) {
            return Some(());
        }
        let span = expr.span;
        let local = LocalId(u16::try_from(self.top + 1).ok()? - 1);
        self.top += 1;
        let mut value = std::mem::replace(expr, Expr::new(span, ExprKind::Local(local)));
        match &mut value.kind {
            ExprKind::Logic { goes_on_if, sides } if value.changes => {
                // Each side is joined to a constant, so that the word still checks that it is true or false.
                let neutral = Expr::new(span, ExprKind::Constant((*goes_on_if).into()));
                let set = |side: &Expr| CommandKind::SetLocal {
                    local,
                    value: logic(*goes_on_if, side.clone(), neutral.clone()),
                };
                self.move_out(&mut sides[0])?;
                self.push(span, set(&sides[0]));
                let first = self.commands.len();
                self.move_out(&mut sides[1])?;
                self.push(span, set(&sides[1]));
                let mut blocks = [self.commands.split_off(first), Vec::new()];
                blocks.rotate_left(usize::from(!*goes_on_if));
                self.push(
                    span,
                    CommandKind::If { test: expr.clone(), blocks, only_sets: PerKind::default() },
                );
                return Some(());
            }
            kind if value.changes && kind.is_lazy() => return None,
            kind if value.changes => {
                kind.inputs_mut().iter_mut().try_for_each(|input| self.move_out(input))?;
                value.changes = matches!(kind, ExprKind::Call(_));
            }
            _ => {}
        }
        self.push(span, CommandKind::SetLocal { local, value });
        Some(())
    }
}
