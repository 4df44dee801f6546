//! Keys, clicks and the wheel, with the modifiers that were held at that moment.
//!
//! egui's own account of them is replaced. It is not told of function keys or dead keys. On X11 its record of Ctrl
//! and Shift is one key behind, so that Ctrl-S would type an s. And Windows reports AltGr as Ctrl and Alt, which it
//! takes for a shortcut: it drops the `[` of a German keyboard. So Ctrl with Alt types here, on every system.

use std::collections::VecDeque;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{KeyCode, MouseButton, is_key_down};
use macroquad::miniquad::{EventHandler, KeyMods};

use super::accents::Accent;
use super::egui::{Context, Event, Id, Key, Modifiers, Vec2, vec2};

const SHIFTS: [KeyCode; 2] = [KeyCode::LeftShift, KeyCode::RightShift];

/// Points of scrolling for each unit of the wheel. Only X11 reports a notch as 1.
const WHEEL: f32 = if cfg!(target_os = "linux") { 40.0 } else { 40.0 / 90.0 };

pub(super) struct Keyboard {
    subscriber: usize,
    /// What egui has yet to be given.
    events: VecDeque<Event>,
    /// What had the keyboard when the last frame ended.
    pub focus: Option<Id>,
    unscrolled: Vec2,
    #[cfg(target_os = "linux")]
    dead_keys: Option<super::x11::DeadKeys>,
    /// That of a dead key which waits for its letter.
    accent: Option<Accent>,
    /// X11 reports a key's character just before the key.
    has_character: bool,
    /// The last event, if it is a shortcut that is known only by its key's place: its modifiers, and whether it repeats.
    placed: Option<(Modifiers, bool)>,
    is_shift_down: bool,
    /// Whether Shift was down when a mouse button was last pressed.
    pub is_shift_click: bool,
}

impl Default for Keyboard {
    fn default() -> Keyboard {
        Keyboard {
            subscriber: register_input_subscriber(),
            events: VecDeque::new(),
            focus: None,
            unscrolled: Vec2::ZERO,
            #[cfg(target_os = "linux")]
            dead_keys: super::x11::DeadKeys::new(),
            accent: None,
            has_character: false,
            placed: None,
            is_shift_down: false,
            is_shift_click: false,
        }
    }
}

impl Keyboard {
    /// Gives egui the keys that have come. A shortcut, or one of `own`, gets a frame to itself, so that it acts on
    /// what was typed before it and on nothing after.
    pub(super) fn deliver(&mut self, context: &Context, own: &[Key]) {
        repeat_all_miniquad_input(self, self.subscriber);
        self.placed = None;
        // A key that is let go in another window sends no event here.
        self.is_shift_down = SHIFTS.into_iter().any(is_key_down);
        // macroquad queues typed characters until someone takes them.
        macroquad::input::clear_input_queue();
        let stands_alone = |event: &Event| match event {
            Event::Key { key, modifiers, .. } => {
                modifiers.command || own.contains(key) || (Key::F1..=Key::F12).contains(key)
            }
            _ => false,
        };
        let due = self.events.iter().position(stands_alone).map_or(self.events.len(), |place| place.max(1));
        let scrolled = if self.unscrolled.length() < 2.0 { self.unscrolled } else { self.unscrolled / 2.0 };
        self.unscrolled -= scrolled;
        context.input_mut(|input| {
            input.events.retain(|event| {
                !matches!(event, Event::Key { .. } | Event::Text(_) | Event::Cut | Event::Copy)
            });
            input.events.extend(self.events.drain(..due));
            input.modifiers = Modifiers { shift: self.is_shift_down, ..Modifiers::NONE };
            input.smooth_scroll_delta = scrolled;
        });
        // egui takes the focus away as soon as it hears of Esc, though what was typed before may still be waiting.
        if let Some(focus) = self.focus.filter(|_| self.events.iter().any(is_escape)) {
            context.memory_mut(|memory| memory.request_focus(focus));
        }
    }

    /// An Esc that nothing has taken leaves the field.
    pub(super) fn end_frame(&mut self, context: &Context) {
        if context.input(|input| input.events.iter().any(is_escape)) {
            context.memory_mut(|memory| memory.stop_text_input());
        }
        self.focus = context.memory(|memory| memory.focused());
    }

    /// Only X11 leaves dead keys to the program, and macroquad reports them there as keys with no character.
    #[cfg(target_os = "linux")]
    fn take_dead_key(&mut self, key: KeyCode) {
        let Some(dead_keys) = &mut self.dead_keys else { return };
        dead_keys.listen();
        let could_type = key == KeyCode::Unknown || (key as u16) < 0x100;
        if let Some(new) = (could_type && !self.has_character).then(|| dead_keys.next()).flatten()
            && self.accent.replace(new) == Some(new)
        {
            // Pressed twice, it types the accent alone.
            self.char_event(' ', KeyMods::default(), false);
        }
    }
}

fn is_escape(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::Escape, .. })
}

/// Ctrl, or the Command key of a Mac, but not AltGr.
fn is_shortcut(held: KeyMods) -> bool {
    held.logo || (held.ctrl && !held.alt)
}

fn key_of(code: KeyCode) -> Option<Key> {
    match code {
        KeyCode::KpEnter => Some(Key::Enter),
        KeyCode::KpAdd => Some(Key::Plus),
        KeyCode::KpSubtract => Some(Key::Minus),
        _ => Key::from_name(&format!("{code:?}")),
    }
}

/// The key that gave a character while Ctrl or Command was held. Windows gives Ctrl-A as 1, and so on.
fn shortcut_key(character: char) -> Option<Key> {
    let letter = if let 1..=26 = character as u32 { char::from(b'@' + character as u8) } else { character };
    Key::from_name(letter.encode_utf8(&mut [0; 4]))
}

fn event_of(key: Key, modifiers: Modifiers, repeat: bool) -> Event {
    match key {
        Key::X if modifiers.command => Event::Cut,
        Key::C if modifiers.command => Event::Copy,
        Key::V if modifiers.command => {
            Event::Paste(super::system::clipboard().unwrap_or_default().replace("\r\n", "\n"))
        }
        key => Event::Key { key, physical_key: None, pressed: true, repeat, modifiers },
    }
}

impl EventHandler for Keyboard {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, code: KeyCode, held: KeyMods, repeat: bool) {
        self.is_shift_down |= SHIFTS.contains(&code);
        #[cfg(target_os = "linux")]
        self.take_dead_key(code);
        self.has_character = false;
        let command = is_shortcut(held);
        let modifiers = Modifiers {
            alt: held.alt && !held.ctrl,
            ctrl: held.ctrl && command,
            shift: held.shift,
            mac_cmd: held.logo && cfg!(target_os = "macos"),
            command,
        };
        // Windows and macOS name a key by its place on a US keyboard. Its character follows, and corrects that.
        let is_placed = command && !cfg!(target_os = "linux") && (code as u16) < 0x100;
        self.placed = is_placed.then_some((modifiers, repeat));
        let key = key_of(code).or(is_placed.then_some(Key::Space));
        self.events.extend(key.map(|key| event_of(key, modifiers, repeat)));
    }

    fn char_event(&mut self, character: char, held: KeyMods, _: bool) {
        self.has_character = true;
        if let Some(((modifiers, repeat), key)) = self.placed.take().zip(shortcut_key(character)) {
            self.events.pop_back();
            self.events.push_back(event_of(key, modifiers, repeat));
        }
        let accent = self.accent.take();
        // Some systems give keys such as F1 a character of the private use area.
        let is_text = !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character);
        if is_text && !is_shortcut(held) {
            self.events
                .push_back(Event::Text(accent.map_or(character.into(), |accent| accent.on(character))));
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.is_shift_down &= !SHIFTS.contains(&key);
    }

    fn mouse_button_down_event(&mut self, _: MouseButton, _: f32, _: f32) {
        self.is_shift_click = self.is_shift_down;
    }

    fn mouse_wheel_event(&mut self, across: f32, up: f32) {
        self.unscrolled += vec2(across, up) * WHEEL;
    }
}

#[test]
fn a_shortcut_is_named_by_its_character() {
    let keys = ['\u{1}', 'a', '\u{1a}', 'S', '+', 'ф'].map(shortcut_key);
    assert_eq!(keys, [Some(Key::A), Some(Key::A), Some(Key::Z), Some(Key::S), Some(Key::Plus), None]);
}
