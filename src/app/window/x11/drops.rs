//! Files that are dropped as `file:` addresses.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use super::connection::{atom, listen_for, property};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{Atom, EventMask};
use x11rb::rust_connection::RustConnection;

/// macroquad has a drop put into a property of the window, and passes over all in it but plain paths.
pub struct Drops {
    connection: RustConnection,
    selection: Atom,
}

impl Drops {
    pub fn new() -> Option<Drops> {
        let connection = listen_for(EventMask::PROPERTY_CHANGE)?;
        Some(Drops { selection: atom(&connection, "XdndSelection")?, connection })
    }

    pub fn next(&self) -> Option<PathBuf> {
        loop {
            if let Event::PropertyNotify(change) = self.connection.poll_for_event().ok()??
                && change.atom == self.selection
            {
                return path_in(&property(&self.connection, change.window, self.selection)?);
            }
        }
    }
}

/// The first `file:` address of a list. Not every file manager escapes its spaces.
fn path_in(addresses: &[u8]) -> Option<PathBuf> {
    let address = str::from_utf8(addresses).ok()?.lines().find_map(|line| line.strip_prefix("file://"))?;
    let path = address[address.find('/')?..].trim_end_matches('\0');
    Some(OsString::from_vec(percent_encoding::percent_decode_str(path).collect()).into())
}

#[test]
fn a_dropped_address_is_a_path() {
    assert_eq!(path_in(b"file:///a%20b/%E9%B3%A5.logo\r\nfile:///c\r\n").unwrap(), *"/a b/鳥.logo");
    assert_eq!(path_in(b"# from\nfile://localhost/a b.logo").unwrap(), *"/a b.logo");
    assert_eq!(path_in(b"/plain.logo"), None);
}
