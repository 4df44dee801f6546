//! The state that keys change, and the card that lists them.

use super::egui::{self, Context};
use super::keyboard::Keyboard;
use super::theme;

const RUNNING: [(&str, &str); 14] = [
    ("Space", "pause or resume"),
    ("F10, F9", "one step on, or back"),
    ("End", "go to the latest step"),
    ("F8", "stop every job"),
    ("F5", "run this seed again"),
    ("Enter", "go to the command line"),
    ("Esc", "close what is open"),
    ("Click", "inspect the nearest turtle"),
    ("Shift-click", "inspect the patch"),
    ("Drag, wheel", "pan, zoom"),
    ("Right button", "the same, while drawing"),
    ("Home", "show the whole world"),
    ("F12", "save the view as a PNG"),
    ("Ctrl Q", "quit"),
];

const WORKING: [(&str, &str); 14] = [
    ("F2, F3", "the Rules pane, the About pane"),
    ("Ctrl Enter", "apply the rules"),
    ("Ctrl S", "save; with Shift, save as"),
    ("Ctrl F", "find in the rules"),
    ("Ctrl Z, Ctrl Y", "undo, redo"),
    ("Tab", "finish a word, or indent"),
    ("Ctrl G", "the gallery"),
    ("Ctrl O", "open a file"),
    ("Ctrl N", "a new model"),
    ("F4", "hide the panels"),
    ("F6", "light or dark"),
    ("F11", "fill the screen"),
    ("Ctrl +, Ctrl -", "larger or smaller type"),
    ("F1", "this list"),
];

pub(super) struct Keys {
    pub magnification: f32,
    pub keyboard: Keyboard,
    pub fills_screen: bool,
}

impl Default for Keys {
    fn default() -> Keys {
        Keys { magnification: 1.0, keyboard: Keyboard::default(), fills_screen: false }
    }
}

impl Keys {
    pub(super) fn show_help(&mut self, context: &Context, is_open: &mut bool) {
        let window =
            egui::Window::new("Keys and mouse").frame(theme::card()).collapsible(false).resizable(false);
        window.anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).open(is_open).show(context, |ui| {
            ui.spacing_mut().interact_size.y = 22.0;
            egui::Grid::new("keys").min_col_width(95.0).spacing([24.0, 0.0]).show(ui, |ui| {
                for row in RUNNING.into_iter().zip(WORKING) {
                    for (key, purpose) in <[_; 2]>::from(row) {
                        ui.label(key);
                        ui.label(theme::quiet(purpose));
                    }
                    ui.end_row();
                }
            });
        });
    }
}
