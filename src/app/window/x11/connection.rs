//! A connection of our own to the X server, and how it finds our window.

use crate::app::window::titles::TITLE;
use std::sync::OnceLock;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, PropMode, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// macroquad does not tell which window is its own, so that opens under a title by which it can be found.
pub(in crate::app::window) fn first_title() -> String {
    format!("{TITLE} {}", std::process::id())
}

pub(super) fn atom(connection: &RustConnection, name: &str) -> Option<Atom> {
    Some(connection.intern_atom(false, name.as_bytes()).ok()?.reply().ok()?.atom)
}

pub(super) fn property(connection: &RustConnection, window: Window, name: Atom) -> Option<Vec<u8>> {
    Some(connection.get_property(false, window, name, AtomEnum::ANY, 0, 1 << 16).ok()?.reply().ok()?.value)
}

fn find_under(connection: &RustConnection, window: Window, title: &str) -> Option<Window> {
    if property(connection, window, AtomEnum::WM_NAME.into())? == title.as_bytes() {
        return Some(window);
    }
    // The topmost come last.
    let children = connection.query_tree(window).ok()?.reply().ok()?.children;
    children.into_iter().rev().find_map(|child| find_under(connection, child, title))
}

/// Finds our window, and gives it its lasting title.
fn claim_window(connection: &RustConnection, root: Window) -> Option<Window> {
    let window = find_under(connection, root, &first_title())?;
    let text = atom(connection, "UTF8_STRING")?;
    for name in ["WM_NAME", "WM_ICON_NAME", "_NET_WM_NAME", "_NET_WM_ICON_NAME"] {
        let name = atom(connection, name)?;
        connection.change_property8(PropMode::REPLACE, window, name, text, TITLE.as_bytes()).ok()?;
    }
    Some(window)
}

/// A connection that gets these events of our window too.
pub(super) fn listen_for(events: EventMask) -> Option<RustConnection> {
    static WINDOW: OnceLock<Option<Window>> = OnceLock::new();
    let (connection, screen) = x11rb::connect(None).ok()?;
    let window =
        (*WINDOW.get_or_init(|| claim_window(&connection, connection.setup().roots.get(screen)?.root)))?;
    let wanted = ChangeWindowAttributesAux::new().event_mask(events);
    connection.change_window_attributes(window, &wanted).ok()?.check().ok()?;
    Some(connection)
}
