//! The thread that paints the world for the window, and saves pictures of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::Duration;

use super::camera::Camera;
use super::egui::{Color32, ColorImage};
use crate::app::live::Live;
use crate::app::{files, fonts};
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::board::LiveScene;
use crate::render::{Painter, Picture, View};

/// How often a new scene is looked for.
const GLANCE: Duration = Duration::from_millis(4);

/// What the window wants to see.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Framing {
    pub camera: Camera,
    /// In pixels.
    pub room: [u32; 2],
    pub density: f32,
}

pub(super) enum Order {
    Paint(Framing),
    /// A picture that is called after this name.
    Save(String),
}

pub(super) struct Painting {
    pub image: ColorImage,
    pub view: View,
    pub world: Arc<LiveScene>,
}

/// Starts the thread, which ends when either end is dropped.
pub(super) fn open(live: Live) -> (Sender<Order>, Receiver<Painting>) {
    let (order, orders) = mpsc::channel();
    // With no room in the channel, nothing is painted faster than the window can show it.
    let (deliver, paintings) = mpsc::sync_channel(0);
    std::thread::spawn(move || work(&live, &orders, &deliver));
    (order, paintings)
}

fn work(live: &Live, orders: &Receiver<Order>, deliver: &SyncSender<Painting>) {
    let mut painter = Painter::new(fonts::find, Halt::default());
    let mut framing = None;
    let mut world = None;
    let mut patience = GLANCE;
    // It outlasts a pass, since there may be no scene yet.
    let mut saves = None;
    loop {
        let first = match orders.recv_timeout(std::mem::replace(&mut patience, GLANCE)) {
            Err(RecvTimeoutError::Disconnected) => return,
            first => first.ok(),
        };
        let mut is_due = false;
        for order in first.into_iter().chain(orders.try_iter()) {
            is_due = true;
            match order {
                Order::Paint(new) => framing = Some(new),
                Order::Save(name) => saves = Some(name),
            }
        }
        if let Some(new) = live.take_scene() {
            world = Some(Arc::new(new));
            is_due = true;
        }
        let (true, Some(framing), Some(world)) = (is_due, &framing, &world) else { continue };
        let subject = world.subject.map(|(place, _)| place);
        let view = framing.camera.view(&world.scene, subject, framing.room, framing.density);
        let Some(picture) = painter.paint(&world.scene, &view) else { return };
        if let Some(name) = saves.take() {
            let saved = save(&picture, &format!("{name}-{}", world.ticks));
            live.remark(saved.map(|path| format!("saved {}", path.display())));
        }
        let pixels =
            picture.pixels.into_iter().map(|[red, green, blue, _]| Color32::from_rgb(red, green, blue));
        let image =
            ColorImage { size: [view.width as usize, view.height as usize], pixels: pixels.collect() };
        if deliver.send(Painting { image, view, world: Arc::clone(world) }).is_err() {
            return;
        }
        patience = Duration::ZERO;
    }
}

/// Writes a picture in the working folder, under a name that nothing has yet.
fn save(picture: &Picture, stem: &str) -> Result<PathBuf, Error> {
    let mut path = PathBuf::from(format!("{stem}.png"));
    for copy in 2.. {
        if !path.exists() {
            break;
        }
        path = format!("{stem}-{copy}.png").into();
    }
    files::write_whole(&path, &picture.png(&Halt::default())?)?;
    Ok(path)
}
