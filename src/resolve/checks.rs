//! The errors that follow from effects.

use super::analysis::Analysis;
use super::effects::{Effects, Occurrence};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::SourceMap;
use crate::words::{Callers, Effect};
use crate::world::Kind;

/// The word that a command or a reporter's span starts with.
pub fn word_at(sources: &SourceMap, span: Span) -> &str {
    let text = sources.text(span).trim_start_matches(|each: char| each == '(' || each.is_whitespace());
    text.split(|each: char| each.is_whitespace() || "[]();".contains(each)).next().unwrap_or(text)
}

impl Analysis<'_> {
    /// An error at a site. If that is a call, a note leads to the word inside that has the effect.
    fn refuse(&mut self, site: Occurrence, message: String, hint: String) {
        let mut error = Diagnostic::new(site.here, message).hint(hint);
        if site.origin != site.here {
            error = error
                .note(format!("that is because of `{}`", word_at(self.sources, site.origin)), site.origin);
        }
        self.errors.push(error);
    }

    pub fn require_caller(&mut self, kind: Kind, effects: &Effects) {
        if let Some((Effect::OnlyFor(callers), site)) =
            effects.first(|effect| matches!(effect, Effect::OnlyFor(callers) if !callers.allow(kind)))
        {
            let word = word_at(self.sources, site.here);
            let runner = kind.described();
            let callers = match callers {
                Callers::TURTLES_AND_LINKS
                    if effects.site(Effect::UsesLink).is_some_and(|uses| uses.origin == site.origin) =>
                {
                    Callers::LINKS
                }
                // Most programs have no links, and need not hear of them.
                Callers::TURTLES_AND_LINKS => Callers::TURTLES,
                others => others,
            };
            let hint = match callers {
                Callers::OBSERVER if word.starts_with("cr") => {
                    "a turtle makes another with `hatch [ … ]`, and a patch with `sprout [ … ]`".into()
                }
                Callers::OBSERVER => {
                    "move it out of the `ask`, into a procedure that only the observer runs".into()
                }
                _ if kind == Kind::Patch && word.ends_with("color") | (word == "setc") => {
                    "a patch's colour is `pc`, and `setpc` sets it".into()
                }
                Callers::LINKS => format!("have the links run it: `ask-links [{word} …]`"),
                _ if kind == Kind::Link && callers.allow(Kind::Turtle) => {
                    format!(
                        "have one of its ends run it: `ask-turtle end1 [{word} …]`; or read theirs, as in `xcor-of end1`"
                    )
                }
                Callers::TURTLES => format!("have the turtles run it: `ask-turtles [{word} …]`"),
                Callers::PATCHES => format!("have the patches run it: `ask-patches [{word} …]`"),
                _ => format!("have them run it: `ask-turtles [{word} …]` or `ask-patches [{word} …]`"),
            };
            self.refuse(
                site,
                format!("`{word}` is for {}, but {runner} runs this", callers.described()),
                hint,
            );
        }
        if kind == Kind::Link {
            [Effect::Waits, Effect::AsksToWait]
                .into_iter()
                .for_each(|pause| self.forbid(effects, pause, "a link's block"));
        } else if kind != Kind::Observer {
            self.forbid(effects, Effect::AsksToWait, "a block that a turtle or patch asks for");
        }
    }

    /// For code that agents run without having been found along a link.
    pub fn require_link(&mut self, kind: Kind, effects: &Effects) {
        if let Some(site) = effects.site(Effect::UsesLink).filter(|_| kind == Kind::Turtle) {
            let word = word_at(self.sources, site.here);
            self.refuse(
                site,
                format!("`{word}` is for links, but a turtle runs this"),
                format!("write `ask-links [{word} …]`, or `ask-turtles-linked KIND [{word} …]` for the link to each"),
            );
        }
    }

    /// Checks a procedure by itself, whether or not anything calls it.
    pub fn check_procedure(&mut self, reports: bool, effects: &Effects) {
        if effects.callers().are_none() {
            let is_of_one_kind = |effect| matches!(effect, Effect::OnlyFor(callers) if callers != Callers::TURTLES_AND_PATCHES);
            let (kind, reason) = match effects.first(is_of_one_kind) {
                _ if let reason @ Some(_) = effects.site(Effect::OnlyFor(Callers::OBSERVER)) => {
                    (Kind::Observer, reason)
                }
                Some((Effect::OnlyFor(Callers::PATCHES), reason)) => (Kind::Patch, Some(reason)),
                Some((Effect::OnlyFor(Callers::LINKS), reason)) => (Kind::Link, Some(reason)),
                first => (Kind::Turtle, first.map(|first| first.1)),
            };
            let before = self.errors.len();
            self.require_caller(kind, effects);
            if let Some((error, reason)) = self.errors.get_mut(before).zip(reason) {
                error.notes.push((
                    format!(
                        "the kind of agent that runs this procedure is decided by `{}`",
                        word_at(self.sources, reason.here)
                    ),
                    Some(reason.here),
                ));
            }
        }
        if reports {
            [Effect::Waits, Effect::AsksToWait]
                .into_iter()
                .for_each(|effect| self.forbid(effects, effect, "a reporter"));
        }
    }

    fn forbid(&mut self, effects: &Effects, pause: Effect, place: &str) {
        if let Some(site) = effects.site(pause) {
            let message = format!(
                "`{}` pauses, but {place} has to finish without pausing",
                word_at(self.sources, site.here)
            );
            self.refuse(
                site,
                message,
                "pause in a procedure that has no `output`, or in a block that the observer asks agents to run".into(),
            );
        }
    }

    pub fn require_no_change(&mut self, what: &str, effects: &Effects) {
        if let Some(site) = effects.first_change() {
            let message =
                format!("{what} may not change anything, but `{}` does", word_at(self.sources, site.here));
            self.refuse(
                site,
                message,
                "make the change in a command of its own, and only read the result here".into(),
            );
        }
    }
}
