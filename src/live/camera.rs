//! Zooming, panning, orbiting and following: which part of the world the window shows.

use super::{Request, on_patches};
use crate::render::View;
use crate::scene::{Orbit, Scene};

/// Pixels to a patch at the closest.
const CLOSEST: f64 = 400.0;
/// How far out one may go from a world that does not wrap, whose turtles may have left the patches.
const FARTHEST: f64 = 1.0 / 64.0;
/// A press this many points from a turtle picks it.
const REACH: f64 = 40.0;
/// A drag of one point turns the camera by this many degrees.
const TURN: f64 = 0.35;

/// What a press on a pixel of the picture asks for.
pub(crate) fn pick(scene: &Scene, view: &View, pixel: [f64; 2], wants_patch: bool) -> Request {
    let reach = (!wants_patch).then(|| (REACH * f64::from(view.density)).max(0.7 * view.scale));
    match view.projection {
        Some(projection) => Request::PickInAir { projection: Box::new(projection), pixel, reach },
        None => {
            Request::Pick { at: on_patches(scene, view.place(pixel)), reach: reach.map(|it| it / view.scale) }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Camera {
    /// 1 fits the world to the window.
    zoom: f64,
    /// None for the middle of the world.
    centre: Option<[f64; 2]>,
    /// In a world with a height, what the user has added to the heading and the tilt of the program's orbit.
    turned: [f64; 2],
    /// Whether the inspected turtle is kept in the middle.
    pub follows: bool,
}

impl Default for Camera {
    fn default() -> Camera {
        Camera { zoom: 1.0, centre: None, turned: [0.0; 2], follows: false }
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
        subject: Option<[f64; 3]>,
        room: [u32; 2],
        density: f32,
    ) -> View {
        let followed = subject.filter(|_| self.follows).or(scene.followed);
        if let Some(air) = scene.air {
            let orbit = Orbit {
                heading: air.orbit.heading + self.turned[0],
                tilt: (air.orbit.tilt + self.turned[1]).clamp(-90.0, 90.0),
                zoom: air.orbit.zoom * self.zoom,
            };
            let [width, height] = room;
            let room = View { centre: [0.0; 2], scale: 1.0, width, height, density, projection: None };
            return room.aimed(scene, followed, Some(orbit));
        }
        let world = [scene.width, scene.height].map(f64::from);
        let room = room.map(f64::from);
        let exact = (room[0] / world[0]).min(room[1] / world[1]);
        // Patches of one whole size look neater, and are worth a little room.
        let fit = if exact.floor() > exact * 0.96 { exact.floor() } else { exact };
        // A wrapped world is shown once, however it is rolled.
        let zoom = if scene.wraps.contains(&true) { self.zoom.max(1.0) } else { self.zoom };
        let side = |axis: usize| (world[axis] * fit * zoom.max(1.0 / zoom)).min(room[axis]).round().max(1.0);
        let centre = followed.map(|[x, y, _]| [x, y]).or(self.centre).unwrap_or(View::middle(scene));
        View {
            centre: on_patches(scene, centre),
            scale: fit * zoom,
            width: side(0) as u32,
            height: side(1) as u32,
            density,
            projection: None,
        }
    }

    /// Magnifies by `factor`. A flat world stays where it is at `pixel`, and in perspective the camera comes straight in.
    pub(crate) fn zoom(&mut self, factor: f64, pixel: [f64; 2], scene: &Scene, shown: &View) {
        let least = if scene.wraps.contains(&true) && scene.air.is_none() { 1.0 } else { FARTHEST };
        let factor = factor.min((CLOSEST / shown.scale).max(1.0));
        let zoom = (self.zoom * factor).max(least);
        if scene.air.is_some() {
            self.zoom = zoom;
            return;
        }
        let about = shown.place(pixel);
        let centre = self.centre.unwrap_or(shown.centre);
        let offset = [about[0] - shown.centre[0], about[1] - shown.centre[1]];
        self.centre = Some([0, 1].map(|axis| centre[axis] + offset[axis] * (1.0 - self.zoom / zoom)));
        if factor < 1.0 && zoom <= 1.0 && self.zoom >= 1.0 {
            // Going out passes through the fitted view.
            self.centre = None;
        }
        self.zoom = zoom;
    }

    /// Drags the world by some pixels, which slides a flat world and turns one with a height.
    pub(crate) fn drag(&mut self, [right, down]: [f64; 2], scene: &Scene, shown: &View) {
        if let (Some(air), Some(projection)) = (scene.air, shown.projection) {
            let turn = TURN / f64::from(shown.density);
            // A drag that the ground has stopped must not have to be undone before the camera rises again.
            let wanted = air.orbit.tilt + self.turned[1];
            let tilt = if down > 0.0 { wanted.max(projection.tilt) } else { wanted };
            let tilt = (tilt + down * turn).clamp(-90.0, 90.0);
            self.turned = [self.turned[0] + right * turn, tilt - air.orbit.tilt];
            return;
        }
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
    camera.zoom(4.0, [350.0, 300.0], &scene, &fitted);
    let close = camera.view(&scene, None, [500, 500], 1.0);
    assert_eq!((close.scale, close.pixel([10.0, -5.0])), (40.0, [350.0, 300.0]));
    camera.zoom(0.1, [0.0, 0.0], &scene, &close);
    assert_eq!(camera.view(&scene, None, [500, 500], 1.0), fitted);
}

#[test]
fn a_drag_turns_a_world_with_a_height_and_stops_at_the_ground() {
    let air = crate::scene::Air {
        height: 20.0,
        is_open: false,
        orbit: Orbit { heading: 0.0, tilt: 20.0, zoom: 1.0 },
    };
    let scene = Scene { width: 50, height: 50, left: -25.0, top: 25.0, air: Some(air), ..Scene::default() };
    let mut camera = Camera::default();
    let mut drag = |by| {
        camera.drag(by, &scene, &camera.clone().view(&scene, None, [800, 500], 1.0));
        camera.view(&scene, None, [800, 500], 1.0).projection.unwrap()
    };
    let near_side = [0.0, -20.0, 10.0];
    assert_eq!(drag([0.0; 2]).locate(near_side).unwrap().0[0], 400.0);
    assert!(drag([100.0, 0.0]).locate(near_side).unwrap().0[0] > 450.0, "the near side follows the pointer");
    let lowest = drag([0.0, -1000.0]).tilt;
    assert!((-10.0..0.0).contains(&lowest));
    assert!((drag([0.0, 20.0]).tilt - lowest - 20.0 * TURN).abs() < 1e-9);
}
