//! The window: macroquad opens it, egui draws its panels, and the world in it is a picture from
//! [`crate::render`], made on another thread. This thread only ever shows what is ready, so it keeps its
//! pace however slow the model is.
//!
//! macroquad keeps global state that is sound only on one thread: no other module may call it.

mod about;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod accents;
mod app;
mod banner;
mod charts;
mod console;
mod controls;
mod desk;
mod fonts;
mod gallery;
mod inspector;
mod key_presses;
mod keyboard;
mod keys;
mod layout;
mod painting;
mod panels;
mod recovery;
mod report;
mod rules;
mod system;
mod theme;
mod timeline;
mod titles;
mod toolbar;
mod why;
mod world_panel;
#[cfg(target_os = "linux")]
mod x11;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::time::{Duration, Instant};

use egui_macroquad::egui;
use macroquad::miniquad::conf::{Conf, Icon};

use crate::app::live::Live;
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::camera;
use crate::render::{Painter, View};
use crate::scene::{Scene, Shape, Sprite};

use app::App;
use desk::Leaving;

const SIZE: [i32; 2] = [1280, 760];

/// The least time for a frame, where the screen does not set the pace; and the same with nothing going on.
const FRAME: Duration = Duration::from_millis(14);
const IDLE_FRAME: Duration = Duration::from_millis(40);

/// How a window's life ended.
pub(crate) enum Outcome {
    Closed,
    /// It never opened, and nothing was run.
    NoDisplay,
}

/// Opens the window on the main thread, calls `start`, and shows that simulation until the window is
/// closed, the simulation ends or `close` is raised.
pub(crate) fn show(
    close: Halt,
    start: impl FnOnce() -> Result<Live, Error> + 'static,
) -> Result<Outcome, Error> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Ok(Outcome::NoDisplay);
    }
    let size = within_screen(SIZE);
    let conf = Conf {
        #[cfg(target_os = "linux")]
        window_title: x11::first_title(),
        #[cfg(not(target_os = "linux"))]
        window_title: TITLE.into(),
        window_width: size[0],
        window_height: size[1],
        high_dpi: true,
        sample_count: 0,
        icon: icon(),
        ..Conf::default()
    };
    // macroquad tells of a display that it cannot use only by a panic, so panics are quiet until it is open.
    let usual_hook = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let failure = Rc::new(Cell::new(None));
    let life = {
        let usual_hook = Rc::clone(&usual_hook);
        let failure = Rc::clone(&failure);
        async move {
            usual_hook.take().into_iter().for_each(panic::set_hook);
            match start() {
                Ok(live) => live_in(App::new(live), size, &close).await,
                Err(error) => failure.set(Some(error)),
            }
        }
    };
    let ended = panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, life)));
    if let Some(hook) = usual_hook.take() {
        panic::set_hook(hook);
        return Ok(Outcome::NoDisplay);
    }
    match ended {
        Ok(()) => failure.take().map_or(Ok(Outcome::Closed), Err),
        Err(_) => Err(Error::plain("the window failed")),
    }
}

/// In pixels.
fn within_screen(size: [i32; 2]) -> [i32; 2] {
    system::screen_room().map_or(size, |room| [0, 1].map(|axis| size[axis].min(room[axis]).max(1)))
}

async fn live_in(mut app: App, size: [i32; 2], close: &Halt) {
    egui_macroquad::cfg(theme::install);
    egui_macroquad::cfg(fonts::install);
    let (width, _) = macroquad::miniquad::window::screen_size();
    let density = macroquad::miniquad::window::dpi_scale();
    if density > 1.2 && width == size[0] as f32 {
        // The system took the size to be in pixels, which is tiny on a dense screen. This many points
        // still fit a laptop.
        let [width, height] = within_screen([1210.0, 640.0].map(|side| (side * density) as i32));
        macroquad::miniquad::window::set_window_size(width as u32, height as u32);
    }
    system::settle_in();
    macroquad::input::prevent_quit();
    let mut stirred_at = Instant::now();
    let mut began = Instant::now();
    while !app.live.is_closed() {
        if close.is_raised() {
            // Ctrl-C too gets the question, and a second one answers it.
            if app.desk.is_leaving() || app.live.drafts().unsaved().is_empty() {
                break;
            }
            close.lower();
            app.desk.leave(Leaving::ForGood);
        } else if macroquad::input::is_quit_requested() {
            app.desk.leave(Leaving::ForGood);
        }
        let mut has_input = false;
        egui_macroquad::ui(|context| {
            has_input = context.input(|input| !input.events.is_empty());
            if app.show(context) || has_input {
                stirred_at = Instant::now();
            }
        });
        egui_macroquad::draw();
        if !has_input {
            let frame = if stirred_at.elapsed() < Duration::from_secs(1) { FRAME } else { IDLE_FRAME };
            std::thread::sleep(frame.saturating_sub(began.elapsed()));
        }
        began = Instant::now();
        macroquad::window::next_frame().await;
    }
}

/// A white dart on a blue sky.
fn icon() -> Option<Icon> {
    let dart = vec![[0.0, 0.5], [0.4, -0.4], [0.0, -0.2], [-0.4, -0.4]];
    let scene = Scene {
        width: 1,
        height: 1,
        left: -0.5,
        top: 0.5,
        patches: vec![[44, 104, 200]],
        sprites: vec![Sprite {
            at: [0.03, 0.03, 0.0],
            heading: 45.0,
            pitch: 0.0,
            size: 0.75,
            color: [255; 3],
            opacity: 255,
            shape: 0,
        }],
        shapes: [Shape::plain("", vec![dart], false)].into(),
        ..Scene::default()
    };
    let pixels =
        |side| Some(Painter::default().paint(&scene, &View::whole(&scene, side))?.pixels.into_flattened());
    Some(Icon {
        small: pixels(16)?.try_into().ok()?,
        medium: pixels(32)?.try_into().ok()?,
        big: pixels(64)?.try_into().ok()?,
    })
}
