//! Explaining a word that does not belong where it stands.

mod habits;
mod punctuation;
mod spelling;

pub use habits::with_one_input;
pub use spelling::nearest;

use super::reader::{Reader, Use};
use super::scope::Meaning;
use super::word_at;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::ERRORS;
use crate::syntax::{Token, TokenKind, is_name, normal_name};
use crate::words::declarations::DECLARATIONS;
use crate::words::families::{PLACES, SUFFIXES, Suffix, VERBS};
use crate::words::{self, Tag};
use crate::world::Variable;
use punctuation::punctuation;

/// How the error begins that a later definition could mend.
pub const UNKNOWN_WORD: &str = "I don't know the word";

impl Reader<'_> {
    /// For a word that stands where a value is due.
    pub fn unknown_value(&self, token: &Token) -> Diagnostic {
        self.unknown(token, true)
    }

    pub fn unknown_word(&self, token: &Token) -> Diagnostic {
        self.unknown(token, false)
    }

    fn unknown(&self, token: &Token, is_value: bool) -> Diagnostic {
        let name = token.word().unwrap_or_default();
        let shown = crate::value::Value::from(self.sources.text(token.span)).shortened(60);
        if let Some(declaration) =
            DECLARATIONS.iter().find(|declaration| declaration.name == name && name != "to")
        {
            let error = Diagnostic::new(
                token.span,
                format!("this `{shown}` declaration is incomplete, or is inside a procedure or brackets"),
            );
            return error.hint(format!("write, for instance, `{}`", declaration.example));
        }
        let mut error = Diagnostic::new(token.span, format!("{UNKNOWN_WORD} `{shown}`"));
        // Looking for a near word takes a while, and only the first errors are shown.
        if self.earlier_errors + self.errors.len() >= ERRORS {
            return error;
        } else if let Some(guess) = self.guess(name, token.span) {
            return error.hint(guess);
        }
        let rest = self.rest_of_line(token.span);
        let has_input = !(rest.is_empty() || rest.starts_with([']', ';']));
        let set = name
            .strip_prefix("set")
            .filter(|set| !(is_value || set.is_empty() || set.starts_with("up")) && has_input);
        let variable = set.or(is_value.then_some(name)).filter(|word| is_name(word));
        error.undeclared = variable.map(|word| {
            let stem = SUFFIXES[1..].iter().find_map(|suffix| word.strip_suffix(suffix.spelling));
            stem.filter(|stem| !stem.is_empty()).unwrap_or(word).to_owned()
        });
        error.hint(match set {
            Some(variable) => declaring(variable),
            None if is_value => format!(
                "declare it with `globals`, `turtles-own` or `patches-own`, or define it with `to {name} … output … end`"
            ),
            None => format!("define it with `to {name} … end`"),
        })
    }

    fn rest_of_line(&self, span: Span) -> &str {
        let rest = &self.sources.get(span.source).text()[span.end as usize..];
        rest.lines().next().unwrap_or_default().trim_start()
    }

    /// What an unknown word was likely meant to be, if it is not simply new.
    fn guess(&self, name: &str, span: Span) -> Option<String> {
        let before = self.words_before(span);
        let rest = self.rest_of_line(span);
        let ends_line = rest.is_empty() || rest.starts_with(';');
        let split_name = || match &before[..] {
            [to, first] if to == "to" && format!("{first}{name}") == "setup" => {
                Some("a name has no spaces: `to setup`".into())
            }
            [to, first] if to == "to" && ends_line => {
                Some(format!("a name has no spaces: `to {first}-{name}`; an input has a colon: `:{name}`"))
            }
            _ => None,
        };
        let text = || {
            let is_output =
                |word: &String| words::find(word).is_some_and(|word| word.tag == Some(Tag::Print));
            let has_input = rest.starts_with(|next: char| next.is_ascii_digit() || ":([\"".contains(next));
            let word = before.last().filter(|word| is_output(word) && !has_input)?;
            Some(format!("text needs quotes, as in `{word} \"{name}\"`; a variable has to be declared first"))
        };
        let colon = || {
            self.locals
                .iter()
                .find(|local| local.strip_prefix(':') == Some(name))
                .map(|local| format!("an input or local has a colon: `{local}`"))
        };
        let near = || {
            nearest(
                name,
                self.scope
                    .names()
                    .iter()
                    .map(String::as_str)
                    .chain(DECLARATIONS.iter().map(|each| each.name)),
            )
            .map(|near| format!("did you mean `{near}`?"))
        };
        let shape = || {
            Some(format!("{name}-shape"))
                .filter(|shape| self.is_known(shape))
                .map(|shape| format!("did you mean `{shape}`?"))
        };
        let shapes = || {
            let all = self.scope.shapes.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let is_wanted = name.ends_with("-shape") || before.last().is_some_and(|word| word == "setshape");
            is_wanted.then(|| format!("the shapes are {all}; `shape {name} [ … ]` declares another"))
        };
        colon()
            .or_else(split_name)
            .or_else(|| habits::habit(name))
            .or_else(|| self.scope.breeds.keys().find_map(|breed| habits::habit_with_breed(name, breed)))
            .or_else(|| habits::respellings(name).find_map(|ours| self.written_as(&ours)))
            .or_else(|| punctuation(name))
            .or_else(|| self.spaced(name))
            .or_else(|| self.family(name))
            .or_else(|| VERBS.iter().find_map(|verb| habits::habit(name.strip_prefix(verb.spelling)?)))
            .or_else(shape)
            .or_else(near)
            .or_else(shapes)
            .or_else(text)
    }

    fn written_as(&self, name: &str) -> Option<String> {
        Some(format!("write `{}`", self.scope.form(name, self.scope.meaning(name, self.on_turtle_side)?)))
    }

    /// The words on the line before a place, in their normal form.
    fn words_before(&self, span: Span) -> Vec<String> {
        let text = &self.sources.get(span.source).text()[..span.start as usize];
        let line = text.rsplit(['\n', '[']).next().unwrap_or(text);
        let mut words: Vec<String> = line.split_whitespace().rev().take(2).map(normal_name).collect();
        words.reverse();
        words
    }

    /// For a reporter whose inputs could not be read, where a local of its name was likely meant.
    pub fn missing_colon(&self, mut error: Box<Diagnostic>, word: Use) -> Box<Diagnostic> {
        let local = format!(":{}", word.name);
        if self.locals.contains(&local) {
            error.hint =
                Some(format!("`{}` is another word; the input or local has a colon: `{local}`", word.name));
        }
        error
    }

    pub fn is_known(&self, name: &str) -> bool {
        let is_number = name.starts_with(|first: char| first.is_ascii_digit() || first == '.')
            && name.parse::<f64>().is_ok();
        is_number
            || self.locals.iter().any(|local| local == name)
            || self.scope.meaning(name, self.on_turtle_side).is_some()
    }

    /// For `x-1`, `a+b` or `fd10`, the same with spaces.
    fn spaced(&self, name: &str) -> Option<String> {
        let is_operator = |letter: char| "+-*/^<>=".contains(letter);
        let (mut parts, mut rest) = (Vec::new(), name);
        while !rest.is_empty() && name.len() < 200 {
            let ends = (1..=rest.len()).rev().filter(|&end| rest.is_char_boundary(end));
            let is_border = |end: &usize| {
                let (before, after) = rest.split_at(*end);
                let digits_follow = parts.is_empty()
                    && after.parse::<u32>().is_ok()
                    && !before.ends_with(|last: char| last.is_ascii_digit());
                after.is_empty()
                    || before.ends_with(is_operator)
                    || after.starts_with(is_operator)
                    || after.starts_with("!=")
                    || digits_follow
            };
            let end = ends.filter(is_border).find(|&end| self.is_known(&rest[..end]))?;
            parts.push(&rest[..end]);
            rest = &rest[end..];
        }
        // Two words with a hyphen between them are more often a misspelt name, as `pen-down` is.
        let is_value =
            |part: &&str| self.scope.meaning(part, false).is_none_or(|meaning| self.scope.reports(meaning));
        let reads_well = parts.len() == 2 || parts.iter().all(is_value);
        (parts.len() > 1 && reads_well)
            .then(|| format!("put spaces between the parts: `{}`", parts.join(" ")))
    }

    /// For a name that is spelled like a member of a family that it cannot be in, the reason.
    fn family(&self, name: &str) -> Option<String> {
        if VERBS.iter().any(|verb| {
            verb.id.reports_whos()
                && name.strip_prefix(verb.spelling).is_some_and(|rest| rest.starts_with("patches"))
        }) {
            return Some(
                "patches have no who numbers; `min-one-of-patches [value]` and `max-one-of-patches` report a patch".into(),
            );
        }
        let mut kinds = self.scope.link_kinds.keys().map(String::as_str).chain(["links"]);
        if let Some(kind) = name.strip_suffix("-own").filter(|kind| self.scope.link_kinds.contains_key(*kind))
        {
            return Some(format!(
                "all links have the same variables, `{kind}` too: write `links-own [weight]`"
            ));
        } else if let Some(kind) = kinds.find(|kind| {
            let sets = VERBS.iter().filter_map(|verb| name.strip_prefix(verb.spelling)?.strip_prefix(kind));
            sets.into_iter()
                .any(|rest| PLACES[1..].iter().any(|place| rest.trim_end_matches("-with") == place.spelling))
        }) {
            return Some(format!(
                "links take no place but `-here` and `-among`; for the turtles at their ends, write `count-turtles-linked {}`",
                if kind == "links" { "KIND" } else { kind }
            ));
        }
        if let Some(breed) =
            name.strip_suffix("-own").filter(|breed| !matches!(*breed, "turtle" | "patch" | "links"))
        {
            return Some(if self.scope.breeds.contains_key(breed) {
                format!("write `{name} [energy]`, outside all procedures and brackets")
            } else {
                format!("it needs a breed of that name: `breeds [{breed}]`")
            });
        }
        let stem = name.strip_prefix("set").unwrap_or(name);
        let (stem, suffix) = SUFFIXES
            .iter()
            .rev()
            .find_map(|suffix| Some((stem.strip_suffix(suffix.spelling)?, suffix.id)))?;
        Some(match (self.scope.variables.get(stem)?, suffix) {
            (Variable::Global(_), _) => {
                format!("`{stem}` is a global, which all agents share, so leave off the ending")
            }
            (Variable::Link(_), _) => format!(
                "`{stem}` belongs to links; write `values-of-turtles-linked KIND [{stem}]`, or `sum-of-links-among (list LINK) [{stem}]`"
            ),
            (Variable::Patch(_), Suffix::Of) => {
                format!("`{stem}` belongs to patches, which have no who numbers; write `{stem}-at dx dy`")
            }
            _ => format!("`{stem}` cannot be set"),
        })
    }

    pub fn unknown_local(&self, name: &str, span: Span) -> Diagnostic {
        let bare = &name[1..];
        let hint =
            (self.scope.variables.contains_key(bare).then(|| format!("a variable has no colon: `{bare}`")))
                .or_else(|| punctuation(name))
                .or_else(|| self.spaced(name))
                .or_else(|| {
                    nearest(name, self.locals.iter().map(String::as_str))
                        .filter(|_| bare.len() > 1)
                        .map(|near| format!("did you mean `{near}`?"))
                })
                .unwrap_or_else(|| {
                    format!(
                        "`let [{name} 0]` makes one, which lasts to the end of the block that the `let` is in"
                    )
                });
        Diagnostic::new(span, format!("there is no input or local `{name}` here")).hint(hint)
    }

    pub fn not_settable(&self, target: &Token) -> Diagnostic {
        let Some(name) = target.word() else {
            return Diagnostic::new(target.span, "`set` needs the bare name of a variable here")
                .hint("write `set energy 5` or `set :a 5`");
        };
        if self.scope.variables.contains_key(name) || self.scope.data.contains_key(name) {
            return Diagnostic::new(target.span, format!("`{name}` cannot be set"));
        }
        let has_suffix = SUFFIXES[1..].iter().any(|suffix| name.ends_with(suffix.spelling));
        let error = Diagnostic::new(target.span, format!("there is no variable `{name}`"));
        let guess = match nearest(name, self.scope.variables.keys().map(String::as_str)) {
            _ if self.locals.contains(&format!(":{name}")) => {
                Some(format!("an input or local has a colon: `:{name}`"))
            }
            _ if name == "pcolor" => self.guess(name, target.span),
            _ if has_suffix && let Some(setter) = self.written_as(&format!("set{name}")) => {
                Some(format!("{setter}, with no space after `set`"))
            }
            near => near.map(|near| format!("did you mean `{near}`?")),
        };
        let undeclared = (guess.is_none() && is_name(name) && !self.is_known(name)).then(|| name.to_owned());
        Diagnostic { undeclared, ..error.hint(guess.unwrap_or_else(|| declaring(name))) }
    }

    /// Says what was likely meant by a constant that is of the wrong kind for a word's input.
    pub fn wrong_constant(
        &self,
        mut error: Diagnostic,
        word: Use,
        token: &Token,
        next: Option<&Token>,
    ) -> Diagnostic {
        if let Some(next) = next.filter(|next| !self.sources.starts_line(next.span))
            && next.word().is_some_and(|name| !name.starts_with(':') && !self.is_known(name))
        {
            // It may be a misspelt operator, which would have made another value of the constant.
            return self.unknown_word(next);
        }
        let meant = match &token.kind {
            TokenKind::Block(_) if word.name == "ask-turtle" => {
                Some("for all of them, write `ask-turtles [ … ]`".into())
            }
            TokenKind::Block(inner) if inner.iter().any(|each| self.is_command(each)) => {
                Some(self.form_hint(word))
            }
            TokenKind::Text(text) => [text.clone(), format!("{text}-shape")]
                .into_iter()
                .find(|name| self.is_known(name))
                .map(|name| format!("write `{name}`, without quotes")),
            _ => None,
        };
        error.hint = meant.or(error.hint);
        error
    }

    /// For a token that is one too many. If it is no word at all, that is the better thing to say.
    pub fn leftover(&self, token: &Token, message: &str) -> Diagnostic {
        match token.word() {
            Some(name) if name.starts_with(':') && self.local(name, token.span).is_err() => {
                self.unknown_local(name, token.span)
            }
            Some(name) if !self.is_known(name) => self.unknown_word(token),
            _ => {
                let mut error = Diagnostic::new(token.span, message);
                error.hint = self.missing_parentheses(token);
                if error.hint.is_none() && token.number().is_some_and(f64::is_sign_negative) {
                    let digits: String = self.sources.text(token.span).chars().skip(1).collect();
                    error.hint =
                        Some(format!("`-{digits}` is a negative number; to subtract, write `- {digits}`"));
                }
                error
            }
        }
    }

    /// For a value just after the inputs of a word such as `list`, on the same line.
    pub fn missing_parentheses(&self, token: &Token) -> Option<String> {
        let last =
            self.last_variadic.filter(|last| last.end <= token.span.start && !self.is_command(token))?;
        let gap = self.sources.text(Span { start: last.end, end: token.span.start, ..token.span });
        let word = word_at(self.sources, last);
        gap.trim_matches([' ', '\t'])
            .is_empty()
            .then(|| format!("`{word}` takes more than two inputs only in parentheses: `({word} a b c)`"))
    }

    pub fn not_a_command(&self, token: &Token, previous: Option<Use>) -> Diagnostic {
        let what = match &token.kind {
            TokenKind::Block(_) => "this block".to_owned(),
            TokenKind::Group(_) => "what is in these parentheses".to_owned(),
            _ => format!("`{}`", crate::value::Value::from(self.sources.text(token.span)).shortened(60)),
        };
        let mut error = self.leftover(token, &format!("you don't say what to do with {what}"));
        let previous = previous.filter(|_| token.block().is_some() || !self.sources.starts_line(token.span));
        let hint = match (previous, &token.kind, self.word_use(token).map(|word| word.meaning)) {
            (.., Some(Meaning::Variable { suffix: Suffix::Own, .. })) if token.word() == Some("breed") => {
                "breeds are declared as `breeds [wolves sheep]`".into()
            }
            (None, TokenKind::Word(name), Some(Meaning::Variable { .. })) => {
                format!("to change it, write `set{name} VALUE`; to see it, `print {name}`")
            }
            (Some(Use { name: "if", .. }), TokenKind::Block(_), _) => {
                "`if` takes one block; for two, write `ifelse`".into()
            }
            (Some(Use { name: "crt" | "create-turtles", .. }), TokenKind::Block(_), _) => {
                "to have new turtles run it, write `create-and-do 10 [ … ]`".into()
            }
            (
                Some(Use { name, meaning: Meaning::Create { and_do: false, .. }, .. }),
                TokenKind::Block(_),
                _,
            ) => format!("to have the new turtles run it, write `{name}-and-do`"),
            (Some(word), TokenKind::Block(_), _)
                if let before = self.sources.text(Span { end: token.span.start, ..word.span })
                    && let Some(set) = before
                        .split_whitespace()
                        .next_back()
                        .and_then(|last| last.strip_prefix("list-of-")) =>
            {
                format!("for a list of what each member works out, write `values-of-{set} [ … ]`")
            }
            (Some(word), ..) => {
                format!("`{}` already has all its inputs: {}", word.name, self.form_hint(word))
            }
            (None, TokenKind::Block(inner), _)
                if inner.iter().all(|each| each.word().is_some()) && self.may_output =>
            {
                "a procedure's inputs follow its name, with colons: `to square :side`".into()
            }
            (None, ..) => "a command is needed here, such as `print` or `ignore`".into(),
        };
        error.hint.get_or_insert(hint);
        error
    }
}

fn declaring(variable: &str) -> String {
    format!(
        "declare it first, with `globals [{variable}]`, `turtles-own [{variable}]` or `patches-own [{variable}]`"
    )
}
