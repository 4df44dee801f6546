//! Which accent a key without a character stands for.

use std::collections::VecDeque;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, EventMask, KeyPressEvent};
use x11rb::rust_connection::RustConnection;

use super::connection::listen_for;
use crate::app::window::accents::Accent;

pub struct DeadKeys {
    connection: RustConnection,
    pressed: VecDeque<KeyPressEvent>,
}

impl DeadKeys {
    pub fn new() -> Option<DeadKeys> {
        Some(DeadKeys { connection: listen_for(EventMask::KEY_PRESS)?, pressed: VecDeque::new() })
    }

    /// Call it at each key.
    pub fn listen(&mut self) -> Option<()> {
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
    pub fn next(&mut self) -> Option<Accent> {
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
