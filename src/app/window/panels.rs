//! Which parts of the window are open.

use crate::app::live::Live;
use crate::live::Request;
use crate::live::board::Board;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pane {
    Rules,
    About,
}

/// What is in sight.
#[derive(Default)]
pub(super) struct Panels {
    pub pane: Option<Pane>,
    pub shows_gallery: bool,
    pub shows_help: bool,
    /// All but an enlarged chart and an error.
    pub are_hidden: bool,
    /// The place of a chart among the widgets.
    pub enlarged: Option<usize>,
    /// Whether the controls are wanted even where the rules leave little room.
    pub keeps_controls: bool,
}

impl Panels {
    pub(super) fn open(&mut self, pane: Pane) {
        self.pane = Some(pane);
        self.are_hidden = false;
        self.shows_gallery = false;
    }

    /// The inspector takes the About pane's place.
    pub(super) fn shows(&self, pane: Pane, board: &Board) -> bool {
        let is_covered =
            self.are_hidden || self.shows_gallery || (pane == Pane::About && board.inspection.is_some());
        self.pane == Some(pane) && !is_covered
    }

    pub(super) fn toggle(&mut self, pane: Pane, board: &Board, live: &Live) {
        if self.shows(pane, board) {
            self.pane = None;
        } else {
            self.open(pane);
            if !self.shows(pane, board) {
                live.send(Request::Inspect(None));
            }
        }
    }
}
