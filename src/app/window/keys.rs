//! The keyboard. Letters are left to the program's own keys.

use macroquad::input::KeyCode;

use super::console::Console;
use super::egui::{self, Context, Event, Key};
use super::keyboard::{KeyPress, Keyboard};
use super::theme;
use super::toolbar::Toolbar;
use super::world_panel::WorldPanel;
use crate::app::live::Live;
use crate::live::board::{Board, Widget};
use crate::live::{Destination, Request};

const HELP: [(&str, &str); 17] = [
    ("Space", "pause or resume"),
    ("F10", "make one step"),
    ("F9", "go back one step"),
    ("End", "go to the latest step"),
    ("F8", "stop every job"),
    ("F5", "run this seed again"),
    ("Enter", "go to the command line"),
    ("Esc", "close what is open"),
    ("Click", "inspect the nearest turtle"),
    ("Shift-click", "inspect the patch"),
    ("Drag, wheel", "pan, zoom"),
    ("Right button", "click and drag, if the program has the left"),
    ("Home", "show the whole world"),
    ("F12", "save the view as a PNG"),
    ("F11", "fill the screen"),
    ("Ctrl +  Ctrl -", "larger or smaller type"),
    ("Ctrl Q", "quit"),
];

pub(super) struct Keys {
    pub shows_help: bool,
    pub magnification: f32,
    pub keyboard: Keyboard,
    fills_screen: bool,
    /// Esc takes the focus from a field before this module hears of it.
    was_typing: bool,
}

impl Default for Keys {
    fn default() -> Keys {
        Keys {
            shows_help: false,
            magnification: 1.0,
            keyboard: Keyboard::default(),
            fills_screen: false,
            was_typing: false,
        }
    }
}

impl Keys {
    pub(super) fn show_help(&mut self, context: &Context) {
        self.was_typing = context.wants_keyboard_input();
        let window =
            egui::Window::new("Keys and mouse").frame(theme::card()).collapsible(false).resizable(false);
        window.anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).open(&mut self.shows_help).show(context, |ui| {
            ui.spacing_mut().interact_size.y = 22.0;
            egui::Grid::new("keys").spacing([20.0, 0.0]).show(ui, |ui| {
                for (key, purpose) in HELP {
                    ui.label(key);
                    ui.label(theme::quiet(purpose));
                    ui.end_row();
                }
            });
            ui.separator();
            ui.label("Save the program's file in any editor, and its rules change here.");
        });
    }
}

/// The name by which a program would declare the key of an event.
fn key_name(event: &Event) -> Option<&str> {
    match event {
        Event::Text(text) if text == " " => Some("space"),
        Event::Text(text) => Some(text),
        Event::Key { key: Key::ArrowUp, pressed: true, .. } => Some("up"),
        Event::Key { key: Key::ArrowDown, pressed: true, .. } => Some("down"),
        Event::Key { key: Key::ArrowLeft, pressed: true, .. } => Some("left"),
        Event::Key { key: Key::ArrowRight, pressed: true, .. } => Some("right"),
        _ => None,
    }
}

fn declared<'a>(board: &'a Board, name: &str) -> Option<&'a String> {
    let keys = board.widgets.iter().filter_map(|widget| match widget {
        Widget::Key { key, .. } => Some(key),
        _ => None,
    });
    let is_alike =
        |key: &&String| key.to_lowercase() == name.to_lowercase() || (*key == " " && name == "space");
    keys.clone().find(|key| *key == name).or_else(|| keys.clone().find(is_alike))
}

/// What keys act on.
pub(super) struct Targets<'a> {
    pub live: &'a Live,
    pub toolbar: &'a mut Toolbar,
    pub world: &'a mut WorldPanel,
    pub console: &'a mut Console,
}

impl Keys {
    pub(super) fn take(&mut self, context: &Context, board: &Board, targets: Targets) {
        let Targets { live, toolbar, world, console } = targets;
        self.take_shortcuts(context, board, live, world);
        if self.was_typing {
            return;
        }
        for event in context.input(|input| input.events.clone()) {
            if let Some(key) = key_name(&event).and_then(|name| declared(board, name)) {
                live.send(Request::Key(key.clone()));
            } else if key_name(&event) == Some("space") {
                toolbar.toggle_pause(board, live);
            } else if let Event::Key { key, pressed: true, .. } = event {
                match key {
                    Key::Enter => console.wants_focus = true,
                    Key::End => drop(live.send(Request::GoTo(Destination::LATEST))),
                    Key::Home => world.camera.fit(),
                    Key::Escape if self.shows_help => self.shows_help = false,
                    Key::Escape if board.alert.is_some() => drop(live.send(Request::DismissAlert)),
                    Key::Escape => drop(live.send(Request::Inspect(None))),
                    _ => {}
                }
            }
        }
    }

    /// The keys that also work while typing.
    fn take_shortcuts(&mut self, context: &Context, board: &Board, live: &Live, world: &WorldPanel) {
        use KeyCode::*;
        for KeyPress { key, has_control } in self.keyboard.take(context) {
            match key {
                F1 => self.shows_help ^= true,
                F5 => drop(live.send(Request::Restart(board.seed))),
                F8 => drop(live.send(Request::StopAll)),
                F9 => drop(live.send(Request::GoTo(Destination::Back(1)))),
                F10 => drop(live.send(Request::Step)),
                F11 => {
                    self.fills_screen ^= true;
                    macroquad::window::set_fullscreen(self.fills_screen);
                }
                F12 => world.save_picture(),
                Q if has_control => drop(live.send(Request::Quit)),
                Equal | KpAdd if has_control => self.magnification = (self.magnification + 0.125).min(2.5),
                Minus | KpSubtract if has_control => {
                    self.magnification = (self.magnification - 0.125).max(0.625);
                }
                _ => {}
            }
        }
    }
}
