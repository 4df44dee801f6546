//! Whether the two sides of a comparison can ever be equal.

use crate::diagnostic::Span;
use crate::program::{Expr, Kinds};
use crate::value::{NOBODY, Value};
use crate::words::Tag;

pub(super) const NUMBERS: Kinds = Kinds::AMOUNTS.and(Kinds::TURTLE);
pub(super) const AGENTS: Kinds = Kinds::TURTLE.and(Kinds::PATCH).and(Kinds::LINK);

/// These may equal a list of any kind.
pub(super) const ANY_LIST: Kinds = Kinds::LIST.and(Kinds::VECTOR).and(Kinds::LIKELY_NUMBER);

/// One side of a comparison.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub span: Span,
    pub kinds: Kinds,
    pub constant: Option<&'a Value>,
    pub tag: Option<Tag>,
}

impl<'a> Side<'a> {
    pub fn of(expr: &'a Expr) -> Side<'a> {
        Side { span: expr.span, kinds: expr.value_type.kinds(), constant: expr.constant(), tag: expr.tag() }
    }

    /// `nobody` may be written as -1. Beside other agents it does not count, or a patch could equal a turtle.
    fn compared(self) -> Kinds {
        match self.kinds {
            _ if self.constant.and_then(Value::as_number) == Some(NOBODY) => Kinds::NOBODY,
            kinds if kinds.meets(AGENTS) => kinds.without(Kinds::NOBODY),
            kinds => kinds,
        }
    }

    pub fn may_equal(self, other: Side) -> bool {
        let [own, theirs] = [self, other].map(Side::compared);
        let equals = own
            | own.implies(NUMBERS, NUMBERS | Kinds::NOBODY)
            | own.implies(Kinds::NOBODY, NUMBERS | AGENTS)
            | own.implies(AGENTS, Kinds::NOBODY)
            | own.implies(Kinds::LISTS, ANY_LIST)
            | own.implies(ANY_LIST, Kinds::LISTS | ANY_LIST);
        own.is_empty() || theirs.is_empty() || equals.meets(theirs)
    }

    pub fn described(self) -> String {
        let names = [
            (Kinds::AMOUNTS, "a number"),
            (Kinds::TURTLE, "a turtle"),
            (Kinds::PATCH, "a patch"),
            (Kinds::LINK, "a link"),
            (Kinds::TRUTH, "a truth value"),
            (Kinds::TEXT, "a string"),
            (Kinds::RANKED, "a `[who value]` pair"),
            (Kinds::LIST, "a list"),
            (Kinds::VECTOR, "a vector"),
            (Kinds::NOBODY, "`nobody`"),
        ];
        let kinds = self.compared();
        let kinds = if kinds == Kinds::UNSET { kinds } else { kinds.without(Kinds::UNSET) };
        let named = names.into_iter().filter(|(kind, _)| kinds.meets(*kind)).map(|(_, name)| name);
        named.collect::<Vec<_>>().join(" or ")
    }
}
