//! NetLogo's code as a tree, with its names looked up.

use super::primitives::Primitive;
use crate::diagnostic::Span;

#[derive(Clone)]
pub struct Node {
    /// Its own word, and all of it with its inputs.
    pub word: Span,
    pub span: Span,
    pub kind: Kind,
    pub inputs: Vec<Node>,
}

#[derive(Clone)]
pub enum Kind {
    Number(f64),
    Text(String),
    /// A list that is written out. Its items are the inputs.
    List,
    /// With the breed that the word is made from, by its place among the breeds.
    Primitive(&'static Primitive, Option<usize>),
    Variable(usize),
    Local(String),
    Call(usize),
    /// Brackets round commands, or round one reporter. Those are the inputs.
    Commands,
    Reporter,
    /// An anonymous procedure, with the names of its inputs. Its one input is either of the two kinds above.
    Lambda(Vec<String>),
    /// Code that cannot be translated, and why.
    Refused(String),
}

impl Node {
    pub fn new(word: Span, kind: Kind, inputs: Vec<Node>) -> Node {
        let start = inputs.iter().map(|input| input.span.start).fold(word.start, u32::min);
        let end = inputs.iter().map(|input| input.span.end).fold(word.end, u32::max);
        Node { word, span: Span { start, end, ..word }, kind, inputs }
    }

    /// The name of its primitive, which is empty if it is none.
    pub fn name(&self) -> &'static str {
        if let Kind::Primitive(primitive, _) = self.kind { primitive.name() } else { "" }
    }

    pub fn breed(&self) -> Option<usize> {
        if let Kind::Primitive(_, breed) = self.kind { breed } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Kind::Number(number) = self.kind { Some(number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    pub fn variable(&self) -> Option<usize> {
        if let Kind::Variable(variable) = self.kind { Some(variable) } else { None }
    }

    pub fn local(&self) -> Option<&str> {
        if let Kind::Local(name) = &self.kind { Some(name) } else { None }
    }

    /// Itself and all that it holds.
    pub fn parts(&self) -> impl Iterator<Item = &Node> {
        let mut due = vec![self];
        std::iter::from_fn(move || due.pop().inspect(|node| due.extend(node.inputs.iter().rev())))
    }

    /// Its inputs that the same agent works out or runs.
    pub fn own_inputs(&self) -> impl Iterator<Item = &Node> {
        let is_for_others = move |place: usize| match self.kind {
            Kind::Primitive(primitive, _) => matches!(primitive.inputs.get(place), Some(&("r" | "a" | "o"))),
            _ => false,
        };
        self.inputs
            .iter()
            .enumerate()
            .filter(move |(place, _)| !is_for_others(*place))
            .map(|(_, input)| input)
    }
}
