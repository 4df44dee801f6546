//! Keys and clicks with the modifiers that were held at that moment.
//!
//! A slow world can hold a whole Ctrl-Q or Shift-click, so what is down at its end says nothing. egui is no
//! help: it is not told of function keys, and on X11 its record of Shift is one key behind.

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{KeyCode, MouseButton, is_key_down};
use macroquad::miniquad::{EventHandler, KeyMods};

const SHIFTS: [KeyCode; 2] = [KeyCode::LeftShift, KeyCode::RightShift];

pub(super) struct KeyPress {
    pub key: KeyCode,
    /// Ctrl, or the Command key of a Mac.
    pub has_control: bool,
}

pub(super) struct Keyboard {
    subscriber: usize,
    pressed: Vec<KeyPress>,
    is_shift_down: bool,
    /// Whether Shift was down when a mouse button was last pressed.
    pub is_shift_click: bool,
}

impl Default for Keyboard {
    fn default() -> Keyboard {
        let subscriber = register_input_subscriber();
        Keyboard { subscriber, pressed: Vec::new(), is_shift_down: false, is_shift_click: false }
    }
}

impl Keyboard {
    /// The keys pressed since the last world, in order.
    pub(super) fn take(&mut self) -> Vec<KeyPress> {
        repeat_all_miniquad_input(self, self.subscriber);
        // A key that is let go in another window sends no event here.
        self.is_shift_down = SHIFTS.into_iter().any(is_key_down);
        // macroquad queues typed characters until someone takes them.
        macroquad::input::clear_input_queue();
        std::mem::take(&mut self.pressed)
    }
}

impl EventHandler for Keyboard {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, held: KeyMods, is_repeat: bool) {
        self.is_shift_down |= SHIFTS.contains(&key);
        if !is_repeat {
            self.pressed.push(KeyPress { key, has_control: held.ctrl || held.logo });
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.is_shift_down &= !SHIFTS.contains(&key);
    }

    fn mouse_button_down_event(&mut self, _: MouseButton, _: f32, _: f32) {
        self.is_shift_click = self.is_shift_down;
    }
}
