//! The world as the page shows it, and what a pointer does there. Places are pixels of the last picture.

use serde::Deserialize;
use serde_json::json;

use super::Event;
use crate::diagnostic::Error;
use crate::host::Mouse;
use crate::live::board::{Board, LiveScene};
use crate::live::camera::{Camera, pick};
use crate::live::rings::rings;
use crate::live::{Outlet, Request};
use crate::render::{Painter, View};
use crate::simulation::Subject;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(super) enum Gesture {
    Room { size: [u32; 2], density: f32 },
    Point { at: Option<[f64; 2]>, down: bool },
    Pick { at: [f64; 2], patch: bool },
    Pan { by: [f64; 2] },
    Zoom { factor: f64, at: [f64; 2] },
    Fit,
    Follow,
}

#[derive(Default)]
pub(super) struct Stage {
    camera: Camera,
    /// With its density.
    room: Option<([u32; 2], f32)>,
    painter: Painter,
    world: Option<LiveScene>,
    view: Option<View>,
    pub is_stale: bool,
}

impl Stage {
    pub(super) fn reset(&mut self) {
        self.camera.fit();
    }

    pub(super) fn obey(&mut self, gesture: Gesture, outlet: &Outlet) -> Option<Request> {
        if let Gesture::Room { size, density } = gesture {
            self.room = Some((size.map(|side| side.max(1)), density));
            self.is_stale = true;
        }
        let (scene, view) = (&self.world.as_ref()?.scene, self.view.as_ref()?);
        match gesture {
            Gesture::Point { at, down } => {
                let mouse = at.and_then(|at| view.ground_at(at)).map(|[x, y]| Mouse { x, y, down });
                return outlet.move_mouse(mouse, scene).then_some(Request::Draw);
            }
            Gesture::Pick { at, patch } => return Some(pick(scene, view, at, patch)),
            Gesture::Pan { by } => self.camera.drag(by, scene, view),
            Gesture::Zoom { factor, at } => self.camera.zoom(factor, at, scene, view),
            Gesture::Fit => self.camera.fit(),
            Gesture::Follow => self.camera.follows ^= true,
            Gesture::Room { .. } => {}
        }
        self.is_stale = true;
        None
    }

    pub(super) fn png(&mut self) -> Option<Result<Vec<u8>, Error>> {
        Some(self.painter.png(&self.world.as_ref()?.scene, None))
    }

    /// A new picture, if anything has changed.
    pub(super) fn paint(&mut self, outlet: &Outlet, board: &Board) -> Option<Event> {
        if let Some(world) = outlet.take_scene() {
            self.world = Some(world);
            self.is_stale = true;
        }
        let (world, (room, density)) = (self.world.as_ref().filter(|_| self.is_stale)?, self.room?);
        self.is_stale = false;
        self.camera.follows &=
            board.inspection.as_ref().is_some_and(|it| matches!(it.subject, Subject::Turtle(_)));
        let view = self.camera.view(&world.scene, world.subject.map(|(place, _)| place), room, density);
        self.camera.keep_up(&view);
        self.view = Some(view);
        let picture = self.painter.paint(&world.scene, &view)?;
        let json = json!({
            "kind": "picture",
            "size": [view.width, view.height],
            "density": density,
            "rings": rings(world, &view, board),
            "follows": self.camera.follows,
            "readsMouse": outlet.reads_mouse(),
        });
        Some(Event::carrying(json, picture.pixels.into_flattened()))
    }
}
