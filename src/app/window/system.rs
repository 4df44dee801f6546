//! What macroquad does differently on each system, or leaves undone there.

use macroquad::miniquad::window;

/// The pixels that a window's contents can have on the screen. macOS makes a window fit by itself.
pub(super) fn screen_room() -> Option<[i32; 2]> {
    // A desktop needs this much for the window's frame and for its own bar.
    #[cfg(target_os = "linux")]
    return super::x11::screen_size().map(|[width, height]| [width - 16, height - 64]);
    #[cfg(windows)]
    return Some(
        [winsafe::co::SM::CXFULLSCREEN, winsafe::co::SM::CYFULLSCREEN]
            .map(|side| winsafe::GetSystemMetrics(side) - 16),
    );
    #[cfg(not(any(target_os = "linux", windows)))]
    None
}

/// For a window that has just opened.
pub(super) fn settle_in() {
    if cfg!(windows) {
        // Windows staggers new windows down the screen, also where they then overhang it.
        window::set_window_position(0, 0);
        // macroquad opens the input method again whenever it is closed, and then no letter reaches the program.
        window::set_ime_enabled(false);
    }
}

/// macroquad's own clipboard is always empty on macOS.
pub(super) fn clipboard() -> Option<String> {
    #[cfg(target_os = "macos")]
    return copypasta::ClipboardProvider::get_contents(&mut copypasta::ClipboardContext::new().ok()?).ok();
    #[cfg(not(target_os = "macos"))]
    window::clipboard_get()
}
