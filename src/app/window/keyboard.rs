//! Keys and clicks with the modifiers that were held at that moment.
//!
//! A slow world can hold a whole Ctrl-Q or Shift-click, so what is down at its end says nothing. egui is no
//! help: it is not told of function keys, and on X11 its record of Shift is one key behind.
//!
//! Windows reports AltGr as Ctrl and Alt, and egui takes that for a shortcut: it drops the `[` of a German
//! keyboard, and pastes for the `@` of a Czech one. So Ctrl with Alt types here, on every system.

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{KeyCode, MouseButton, is_key_down};
use macroquad::miniquad::{EventHandler, KeyMods};

use super::egui::{Context, Event};

const SHIFTS: [KeyCode; 2] = [KeyCode::LeftShift, KeyCode::RightShift];

pub(super) struct KeyPress {
    pub key: KeyCode,
    /// Ctrl, or the Command key of a Mac.
    pub has_control: bool,
}

pub(super) struct Keyboard {
    subscriber: usize,
    pressed: Vec<KeyPress>,
    /// The text of this frame, and whether AltGr had a part in it.
    typed: String,
    has_alt_gr: bool,
    is_shift_down: bool,
    /// Whether Shift was down when a mouse button was last pressed.
    pub is_shift_click: bool,
}

impl Default for Keyboard {
    fn default() -> Keyboard {
        let subscriber = register_input_subscriber();
        Keyboard {
            subscriber,
            pressed: Vec::new(),
            typed: String::new(),
            has_alt_gr: false,
            is_shift_down: false,
            is_shift_click: false,
        }
    }
}

impl Keyboard {
    /// The keys pressed since the last world, in order.
    pub(super) fn take(&mut self, context: &Context) -> Vec<KeyPress> {
        repeat_all_miniquad_input(self, self.subscriber);
        // A key that is let go in another window sends no event here.
        self.is_shift_down = SHIFTS.into_iter().any(is_key_down);
        // macroquad queues typed characters until someone takes them.
        macroquad::input::clear_input_queue();
        let typed = std::mem::take(&mut self.typed);
        if std::mem::take(&mut self.has_alt_gr) {
            context.input_mut(|input| retype(&mut input.events, &typed));
        }
        std::mem::take(&mut self.pressed)
    }
}

fn is_alt_gr(held: KeyMods) -> bool {
    held.ctrl && held.alt
}

/// Replaces what egui made of a frame's keys by the text that they typed.
fn retype(events: &mut Vec<Event>, typed: &str) {
    events.retain(|event| match event {
        Event::Text(_) | Event::Cut | Event::Copy => false,
        Event::Key { modifiers, pressed, .. } => !(*pressed && modifiers.ctrl && modifiers.alt),
        _ => true,
    });
    events.splice(..0, typed.chars().map(|character| Event::Text(character.into())));
}

impl EventHandler for Keyboard {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, held: KeyMods, is_repeat: bool) {
        self.is_shift_down |= SHIFTS.contains(&key);
        self.has_alt_gr |= is_alt_gr(held);
        if !is_repeat {
            self.pressed.push(KeyPress { key, has_control: (held.ctrl || held.logo) && !is_alt_gr(held) });
        }
    }

    fn char_event(&mut self, character: char, held: KeyMods, _: bool) {
        // Some systems give keys such as F1 a character of the private use area.
        let is_text = !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character);
        if is_text && (is_alt_gr(held) || !(held.ctrl || held.logo)) {
            self.typed.push(character);
            self.has_alt_gr |= is_alt_gr(held);
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.is_shift_down &= !SHIFTS.contains(&key);
    }

    fn mouse_button_down_event(&mut self, _: MouseButton, _: f32, _: f32) {
        self.is_shift_click = self.is_shift_down;
    }
}
