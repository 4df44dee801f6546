//! The question that the window has put, and keeping its answer up with the run.

use super::{Asked, Inspected, Runner};
use crate::diagnostic::Error;
use crate::simulation::{Explanation, Question, Subject};
use std::sync::Arc;

impl Runner {
    /// The answer comes with [`Runner::explain`]. `None` takes the question back.
    pub(in crate::live) fn ask(&mut self, question: Option<Question>) {
        self.asked = question.map(|question| Asked { question, answer: None, is_stale: true });
    }

    /// Inspects what was clicked, and asks about its last step.
    pub(in crate::live) fn pick(&mut self, subject: Option<Subject>) {
        self.inspect(subject);
        self.ask(subject.map(|subject| Question { subject, variable: None }));
    }

    /// Answers at once, and in the window too.
    pub(in crate::live) fn answer(&mut self, question: Question) -> Result<Arc<Explanation>, Error> {
        let answer = Arc::new(self.simulation.why(&question)?);
        self.inspect(Some(question.subject));
        self.asked = Some(Asked { question, answer: Some(answer.clone()), is_stale: false });
        Ok(answer)
    }

    pub(super) fn outdate_answer(&mut self) {
        self.asked.iter_mut().for_each(|asked| asked.is_stale = true);
    }

    /// A turtle that has died ran nothing in the last step, and its death is what one wants explained.
    fn ask_about_death(&mut self) {
        let Some(Inspected { subject: Subject::Turtle(who), is_dead, .. }) = &mut self.inspected else {
            return;
        };
        let was_dead = std::mem::replace(is_dead, self.simulation.has_died(*who));
        let asks_of_step =
            self.asked.as_ref().is_some_and(|it| it.question.variable.is_none() && it.is_stale);
        if *is_dead && (!was_dead || asks_of_step) {
            let question = Question { subject: Subject::Turtle(*who), variable: Some("alive?".into()) };
            self.ask(Some(question));
        }
    }

    /// An answer stays while the run goes on, since nobody could read one for every step. Tells whether
    /// there is a new one.
    pub(in crate::live) fn explain(&mut self) -> bool {
        self.ask_about_death();
        let is_still = !self.all_jobs_run() && self.work.one_shots.is_empty();
        let is_due = |asked: &&mut Asked| asked.answer.is_none() || (asked.is_stale && is_still);
        let Some(asked) = self.asked.as_mut().filter(is_due) else { return false };
        let answer = self.simulation.why(&asked.question);
        self.is_halt_spent |= answer.as_ref().is_err_and(Error::is_halt);
        let failed = |error: Error| Explanation {
            title: error.summary(),
            moment: self.simulation.timeline().present,
            ..Explanation::default()
        };
        asked.answer = Some(Arc::new(answer.unwrap_or_else(failed)));
        asked.is_stale = false;
        true
    }
}
