//! What each key does. Letters are left to the program's own keys.

use super::app::App;
use super::desk::Leaving;
use super::egui::{Context, Event, Key, Modifiers};
use super::panels::Pane;
use super::theme;
use crate::live::board::Board;
use crate::live::view::Widget;
use crate::live::{Destination, Model, Request};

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
    let keys = board.controls.iter().filter(|it| matches!(it.widget, Widget::Key { .. })).map(|it| &it.label);
    let is_alike =
        |key: &&String| key.to_lowercase() == name.to_lowercase() || (*key == " " && name == "space");
    keys.clone().find(|key| *key == name).or_else(|| keys.clone().find(is_alike))
}

impl App {
    pub(super) fn take_keys(&mut self, context: &Context, board: &Board) {
        let own = [Key::Enter, Key::Tab, Key::Escape, Key::ArrowUp, Key::ArrowDown];
        // Elsewhere an arrow that is held down would pile up behind slow frames.
        let chooses = self.rules.is_offering() || self.console.has_focus(context);
        self.keys.keyboard.deliver(context, if chooses { &own } else { &own[..3] });
        for event in context.input(|input| input.events.clone()) {
            if let Event::Key { key, modifiers, repeat: false, .. } = event {
                self.take_function_key(context, board, key, modifiers.command);
            }
        }
        if !self.desk.is_asking() {
            self.take_file_keys(context);
            if self.keys.keyboard.focus.is_none() {
                context
                    .input(|input| input.events.clone())
                    .iter()
                    .for_each(|event| self.take_key(board, event));
            }
        }
    }

    fn take_key(&mut self, board: &Board, event: &Event) {
        let App { live, panels, .. } = self;
        if let Event::Key { key: Key::Escape, pressed: true, .. } = event {
            return self.close_something(board);
        } else if panels.shows_gallery {
            return;
        }
        if let Some(key) = key_name(event).and_then(|name| declared(board, name)) {
            live.send(Request::Key(key.clone()));
        } else if key_name(event) == Some("space") {
            self.toolbar.toggle_pause(board, live);
        } else if let Event::Key { key, pressed: true, .. } = event {
            match key {
                Key::Enter => (self.console.wants_focus, panels.are_hidden) = (true, false),
                Key::End => drop(live.send(Request::GoTo(Destination::LATEST))),
                Key::Home => self.world.camera.fit(),
                _ => {}
            }
        }
    }

    fn close_something(&mut self, board: &Board) {
        let panels = &mut self.panels;
        if panels.shows_help {
            panels.shows_help = false;
        } else if board.alert.is_some() {
            self.live.send(Request::DismissAlert);
        } else if panels.shows_gallery {
            panels.shows_gallery = false;
        } else if board.inspection.is_some() {
            self.live.send(Request::Inspect(None));
        } else if panels.enlarged.take().is_none() {
            panels.are_hidden = false;
        }
    }

    fn take_file_keys(&mut self, context: &Context) {
        let pressed_with = |held, key| context.input_mut(|input| input.consume_key(held, key));
        let pressed = |key| pressed_with(Modifiers::COMMAND, key);
        if pressed_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S) {
            self.desk.save_as();
        } else if pressed(Key::S) {
            self.desk.save();
        } else if pressed(Key::Enter) {
            self.rules.apply(&self.desk);
        } else if pressed(Key::F) {
            self.panels.open(Pane::Rules);
            self.rules.find();
        } else if pressed(Key::G) {
            self.panels.shows_gallery ^= true;
        } else if pressed(Key::O) {
            self.desk.browse();
        } else if pressed(Key::N) {
            self.desk.leave(Leaving::For(Model::New));
        }
    }

    /// These also work while typing, and under a dialog.
    fn take_function_key(&mut self, context: &Context, board: &Board, key: Key, has_control: bool) {
        use Key::*;
        let App { live, keys, panels, .. } = self;
        match key {
            F1 => panels.shows_help ^= true,
            F2 => {
                panels.toggle(Pane::Rules, board, live);
                self.rules.focus(&self.desk);
            }
            F3 => panels.toggle(Pane::About, board, live),
            F4 => panels.are_hidden ^= true,
            F5 => drop(live.send(Request::Restart(board.seed))),
            F6 => theme::toggle(context),
            F8 => drop(live.send(Request::StopAll)),
            F9 => drop(live.send(Request::GoTo(Destination::Back(1)))),
            F10 => drop(live.send(Request::Step)),
            F11 => {
                keys.fills_screen ^= true;
                macroquad::window::set_fullscreen(keys.fills_screen);
            }
            F12 if !panels.shows_gallery => self.world.save_picture(self.desk.title()),
            Q if has_control => self.desk.leave(Leaving::ForGood),
            Equals | Plus if has_control => keys.magnification = (keys.magnification + 0.125).min(2.5),
            Minus if has_control => keys.magnification = (keys.magnification - 0.125).max(0.625),
            _ => {}
        }
    }
}
