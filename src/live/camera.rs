//! Zoom, pan and following: which part of the world the window shows.

use super::on_patches;
use crate::render::View;
use crate::scene::Scene;

/// Pixels to a patch at the closest.
const CLOSEST: f64 = 400.0;
/// How far out one may go from a world that does not wrap, whose turtles may have left the patches.
const FARTHEST: f64 = 1.0 / 64.0;
/// A press this many points from a turtle picks it.
const REACH: f64 = 40.0;

/// How far from a press a turtle is picked, in patches.
pub(crate) fn pick_reach(view: &View) -> f64 {
    (REACH * f64::from(view.density) / view.scale).max(0.7)
}

/// Of the ring round an agent of this size, in pixels.
pub(crate) fn ring_radius(view: &View, size: f64) -> f64 {
    let point = f64::from(view.density);
    (size * view.scale * 0.75 + 4.0 * point).max(11.0 * point)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Camera {
    /// 1 fits the world to the window.
    zoom: f64,
    /// None for the middle of the world.
    centre: Option<[f64; 2]>,
    /// Whether the inspected turtle is kept in the middle.
    pub follows: bool,
}

impl Default for Camera {
    fn default() -> Camera {
        Camera { zoom: 1.0, centre: None, follows: false }
    }
}

impl Camera {
    pub(crate) fn fit(&mut self) {
        *self = Camera::default();
    }

    /// The picture for the middle of `room`, which is in pixels.
    pub(crate) fn view(
        &self,
        scene: &Scene,
        subject: Option<[f64; 2]>,
        room: [u32; 2],
        density: f32,
    ) -> View {
        let world = [scene.width, scene.height].map(f64::from);
        let room = room.map(f64::from);
        let exact = (room[0] / world[0]).min(room[1] / world[1]);
        // Patches of one whole size look neater, and are worth a little room.
        let fit = if exact.floor() > exact * 0.96 { exact.floor() } else { exact };
        // A wrapped world is shown once, however it is rolled.
        let zoom = if scene.wraps.contains(&true) { self.zoom.max(1.0) } else { self.zoom };
        let side = |axis: usize| (world[axis] * fit * zoom.max(1.0 / zoom)).min(room[axis]).round().max(1.0);
        let centre = subject
            .filter(|_| self.follows)
            .or(scene.followed)
            .or(self.centre)
            .unwrap_or(View::middle(scene));
        View {
            centre: on_patches(scene, centre),
            scale: fit * zoom,
            width: side(0) as u32,
            height: side(1) as u32,
            density,
        }
    }

    /// Magnifies by `factor`, and keeps the place `about` where it is in the window.
    pub(crate) fn zoom(&mut self, factor: f64, about: [f64; 2], scene: &Scene, shown: &View) {
        let least = if scene.wraps.contains(&true) { 1.0 } else { FARTHEST };
        let factor = factor.min((CLOSEST / shown.scale).max(1.0));
        let zoom = (self.zoom * factor).max(least);
        let centre = self.centre.unwrap_or(shown.centre);
        let offset = [about[0] - shown.centre[0], about[1] - shown.centre[1]];
        self.centre = Some([0, 1].map(|axis| centre[axis] + offset[axis] * (1.0 - self.zoom / zoom)));
        if factor < 1.0 && zoom <= 1.0 && self.zoom >= 1.0 {
            // Going out passes through the fitted view.
            self.centre = None;
        }
        self.zoom = zoom;
    }

    /// Drags the world by some pixels.
    pub(crate) fn pan(&mut self, [right, down]: [f64; 2], shown: &View) {
        let [x, y] = self.centre.filter(|_| !self.follows).unwrap_or(shown.centre);
        self.centre = Some([x - right / shown.scale, y + down / shown.scale]);
        self.follows = false;
    }

    /// Notes where following has led, so that the view stays there when it ends.
    pub(crate) fn keep_up(&mut self, shown: &View) {
        if self.follows {
            self.centre = Some(shown.centre);
        }
    }
}

#[test]
fn zooming_keeps_the_place_under_the_pointer() {
    let scene = Scene { width: 50, height: 50, left: -25.0, top: 25.0, wraps: [true; 2], ..Scene::default() };
    let mut camera = Camera::default();
    let fitted = camera.view(&scene, None, [500, 500], 1.0);
    assert_eq!((fitted.scale, fitted.pixel([10.0, -5.0])), (10.0, [350.0, 300.0]));
    camera.zoom(4.0, [10.0, -5.0], &scene, &fitted);
    let close = camera.view(&scene, None, [500, 500], 1.0);
    assert_eq!((close.scale, close.pixel([10.0, -5.0])), (40.0, [350.0, 300.0]));
    camera.zoom(0.1, [0.0, 0.0], &scene, &close);
    assert_eq!(camera.view(&scene, None, [500, 500], 1.0), fitted);
}
