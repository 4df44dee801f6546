//! What macroquad does not tell on X11, asked over a connection of our own: the screen's size, and dead keys.

use std::collections::VecDeque;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, KeyPressEvent};
use x11rb::rust_connection::RustConnection;

use super::accents::Accent;

/// In pixels.
pub(super) fn screen_size() -> Option<[i32; 2]> {
    let (connection, screen) = x11rb::connect(None).ok()?;
    let screen = connection.setup().roots.get(screen)?;
    Some([screen.width_in_pixels, screen.height_in_pixels].map(i32::from))
}

pub(super) struct DeadKeys {
    connection: RustConnection,
    is_listening: bool,
    pressed: VecDeque<KeyPressEvent>,
}

impl DeadKeys {
    pub(super) fn new() -> Option<DeadKeys> {
        Some(DeadKeys {
            connection: x11rb::connect(None).ok()?.0,
            is_listening: false,
            pressed: VecDeque::new(),
        })
    }

    /// Call it when the window gets a click or a key: macroquad does not name its window, but it then has the focus.
    pub(super) fn listen(&mut self) -> Option<()> {
        if !self.is_listening {
            let window = self.connection.get_input_focus().ok()?.reply().ok()?.focus;
            let name = self.connection.get_property(false, window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 16);
            if name.ok()?.reply().ok()?.value == super::TITLE.as_bytes() {
                let keys = ChangeWindowAttributesAux::new().event_mask(EventMask::KEY_PRESS);
                self.connection.change_window_attributes(window, &keys).ok()?.check().ok()?;
                self.is_listening = true;
            }
        }
        while let Some(event) = self.connection.poll_for_event().ok()? {
            if let Event::KeyPress(press) = event
                && self.accent_of(&press).is_some()
            {
                self.pressed.push_back(press);
            }
        }
        Some(())
    }

    /// The oldest that has not been asked for.
    pub(super) fn next(&mut self) -> Option<Accent> {
        // All events that were sent before come ahead of this answer.
        self.connection.get_input_focus().ok()?.reply().ok()?;
        self.listen();
        self.pressed.pop_front().and_then(|press| self.accent_of(&press))
    }

    fn accent_of(&self, press: &KeyPressEvent) -> Option<Accent> {
        const SHIFT: u16 = 1;
        const ALT_GR: u16 = 1 << 7;
        const SECOND_LAYOUT: u16 = 1 << 13;
        let holds = |mask: u16| u16::from(press.state) & mask != 0;
        // A key's symbols come in pairs: those of two layouts, and then those with AltGr.
        let pair = if holds(ALT_GR) { 2 } else { usize::from(holds(SECOND_LAYOUT)) };
        let symbols = self.connection.get_keyboard_mapping(press.detail, 1).ok()?.reply().ok()?.keysyms;
        Accent::of_keysym(*symbols.get(2 * pair + usize::from(holds(SHIFT)))?)
    }
}
