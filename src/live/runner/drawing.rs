//! Drawing with the mouse. A forever button that looks at the mouse gets a pass at every patch that it is dragged
//! over, so that a line has no gaps however slow the run is, and also in a pause.

use super::Runner;
use crate::live::outlet::lock;
use crate::simulation::Input;

impl Runner {
    /// Tells the pointer whether anyone wants its trail.
    pub(in crate::live) fn offer_mouse(&self) {
        let is_down = |&button: &usize| self.simulation.is_pressed(button);
        lock(&self.outlet.pointer).draws = self.drawing_buttons.iter().any(is_down);
    }

    pub(in crate::live) fn draw(&mut self) {
        let trail = lock(&self.outlet.pointer).take_trail();
        let were_down = self.simulation.lasting_buttons_down();
        let jobs: Vec<_> =
            self.drawing_buttons.iter().filter_map(|&button| self.simulation.job_of(button)).collect();
        for mouse in trail.into_iter().filter(|_| !jobs.is_empty()) {
            self.outdate_answer();
            self.simulation.tell(Input::Mouse(mouse));
            if let Err(error) =
                jobs.iter().try_for_each(|&job| self.simulation.apply(Input::Advance(job)).map(drop))
            {
                return self.fail(&error, &were_down);
            }
        }
    }
}
