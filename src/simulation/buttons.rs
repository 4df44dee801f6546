//! The buttons as a front end sees them, and the rules for the run button that all front ends share.

use super::{Applied, Control, Input, Simulation};
use crate::diagnostic::Error;

impl Simulation {
    pub(crate) fn run_button(&self) -> Option<usize> {
        self.compiled.run_button
    }

    /// The place among the controls of the button with a label.
    pub(crate) fn button(&self, wanted: &str) -> Option<usize> {
        self.controls()
            .iter()
            .position(|each| matches!(each, Control::Button { label, .. } if label == wanted))
    }

    pub(crate) fn label_of(&self, button: usize) -> Option<&str> {
        if let Control::Button { label, .. } = &self.controls()[button] { Some(label) } else { None }
    }

    pub(crate) fn is_pressed(&self, control: usize) -> bool {
        self.schedule.place_of_button(control).is_some()
    }

    pub(crate) fn is_run_pressed(&self) -> bool {
        self.run_button().is_some_and(|button| self.is_pressed(button))
    }

    /// Whether a button makes time pass. That is so of the run button and of forever buttons.
    pub(crate) fn is_lasting(&self, control: usize) -> bool {
        self.run_button() == Some(control) || self.is_forever(control)
    }

    fn is_forever(&self, control: usize) -> bool {
        matches!(self.controls()[control], Control::Button { forever: true, .. })
    }

    pub(crate) fn lasting_buttons_down(&self) -> Vec<usize> {
        (0..self.controls().len())
            .filter(|&control| self.is_lasting(control) && self.is_pressed(control))
            .collect()
    }

    /// Puts a button down or up, unless it is so already or there is none.
    pub(crate) fn set_pressed(&mut self, button: Option<usize>, is_down: bool) {
        if let Some(button) = button.filter(|&button| self.is_pressed(button) != is_down) {
            self.tell(Input::Press(button));
        }
    }

    pub(crate) fn set_run_pressed(&mut self, is_down: bool) {
        self.set_pressed(self.run_button(), is_down);
    }

    /// Fails for a program that has no run button.
    pub(crate) fn require_run_button(&self) -> Result<(), Error> {
        let hint = "define a procedure `go`, or a button labelled \"go\" or \"start\"";
        self.run_button().map(drop).ok_or_else(|| Error::plain("this program makes no steps").with_hint(hint))
    }

    /// Applies an input while the run is paused. A run that lives in its turtles' loops dies with them when the world
    /// is cleared, and would count one more step to find that out, so its button goes up.
    pub(crate) fn apply_in_pause(&mut self, input: Input) -> Result<Applied, Error> {
        let clearings = self.clearings();
        let applied = self.apply(input)?;
        if self.clearings() != clearings {
            self.set_pressed(self.run_button().filter(|&button| !self.is_forever(button)), false);
        }
        Ok(applied)
    }

    /// Does some work for a caller who has no button to press. If it clears the world or brings the first run
    /// button, a new run begins.
    pub(crate) fn keeping_run_pressed<T>(&mut self, work: impl FnOnce(&mut Simulation) -> T) -> T {
        let (clearings, had_no_button) = (self.clearings(), self.run_button().is_none());
        let result = work(self);
        if self.clearings() != clearings || had_no_button {
            self.set_run_pressed(false);
            self.set_run_pressed(true);
        }
        result
    }
}
