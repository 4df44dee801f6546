//! What macroquad does not tell on X11, asked over connections of our own.

mod connection;
mod dead_keys;
mod drops;

use x11rb::connection::Connection;

pub(super) use connection::first_title;
pub(super) use dead_keys::DeadKeys;
pub(super) use drops::Drops;

/// In pixels.
pub(super) fn screen_size() -> Option<[i32; 2]> {
    let (connection, screen) = x11rb::connect(None).ok()?;
    let screen = connection.setup().roots.get(screen)?;
    Some([screen.width_in_pixels, screen.height_in_pixels].map(i32::from))
}
