//! The world in the middle of the window, and what the mouse does to it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use super::camera::{Camera, pick};
use super::egui::emath::GuiRounding;
use super::egui::{
    self, Color32, Context, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind,
    TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};
use super::painting::{self, Framing, Order, Painting};
use super::theme::{self, colors};
use crate::app::live::Live;
use crate::host::Mouse;
use crate::live::Request;
use crate::live::board::{Board, LiveScene};
use crate::live::rings::{Ring, Tone, rings};
use crate::render::View;
use crate::simulation::Subject;

pub(super) struct WorldPanel {
    pub camera: Camera,
    orders: Sender<Order>,
    paintings: Receiver<Painting>,
    ordered: Option<Framing>,
    shown: Option<Shown>,
}

struct Shown {
    texture: TextureHandle,
    view: View,
    world: Arc<LiveScene>,
}

impl WorldPanel {
    pub(super) fn new(live: &Live) -> WorldPanel {
        let (orders, paintings) = painting::open(live.clone());
        WorldPanel { camera: Camera::default(), orders, paintings, ordered: None, shown: None }
    }

    pub(super) fn save_picture(&self, name: String) {
        self.orders.send(Order::Save(name)).ok();
    }

    /// The shape that the picture would like to have.
    pub(super) fn world_size(&self) -> Vec2 {
        let size = |shown: &Shown| View::proportions(&shown.world.scene).map(|side| side as f32).into();
        self.shown.as_ref().map_or(Vec2::splat(1.0), size)
    }

    /// Takes a new painting, if one is ready.
    pub(super) fn receive(&mut self, context: &Context) -> bool {
        let Ok(Painting { image, view, world }) = self.paintings.try_recv() else { return false };
        let texture = match self.shown.take() {
            Some(Shown { mut texture, .. }) if texture.size() == image.size => {
                texture.set_partial([0, 0], image, TextureOptions::NEAREST);
                texture
            }
            _ => context.load_texture("world", image, TextureOptions::NEAREST),
        };
        self.camera.keep_up(&view);
        self.shown = Some(Shown { texture, view, world });
        true
    }

    pub(super) fn show(&mut self, ui: &mut Ui, board: &Board, live: &Live, is_shift_click: bool) {
        let density = ui.pixels_per_point();
        let (room, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        if let Some(shown) = &self.shown {
            let size = shown.texture.size_vec2() / density;
            let picture = Rect::from_min_size((room.center() - size / 2.0).round_to_pixels(density), size);
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            ui.painter().image(shown.texture.id(), picture, whole, Color32::WHITE);
            ui.painter().rect_stroke(picture, 0.0, (1.0, colors().rule), StrokeKind::Outside);
            shown.mark(&ui.painter_at(picture), picture, board);
            shown.take_mouse(&response, picture, &mut self.camera, live, is_shift_click);
        }
        if !board.inspection.as_ref().is_some_and(|each| matches!(each.subject, Subject::Turtle(_))) {
            self.camera.follows = false;
        }
        let pixels = (room.shrink(10.0).size() * density).max(Vec2::splat(1.0));
        let framing = Framing { camera: self.camera, room: [pixels.x as u32, pixels.y as u32], density };
        if self.ordered.replace(framing) != Some(framing) {
            self.orders.send(Order::Paint(framing)).ok();
        }
    }
}

impl Shown {
    /// Draws the edge of the patches and the rings round what is inspected and what it found,
    /// which are no part of the scene.
    fn mark(&self, painter: &Painter, picture: Rect, board: &Board) {
        let scene = &self.world.scene;
        let view = &self.view;
        let point = |[x, y]: [f64; 2]| picture.min + vec2(x as f32, y as f32) / view.density;
        if scene.wraps.contains(&false) && scene.air.is_none() {
            let size = vec2(scene.width as f32, scene.height as f32) * view.scale as f32 / view.density;
            let patches = Rect::from_min_size(point(view.pixel([scene.left, scene.top])), size);
            painter.rect_stroke(patches, 0.0, (1.0, Color32::from_white_alpha(40)), StrokeKind::Outside);
        }
        let rim = Stroke::new(5.0, Color32::from_black_alpha(150));
        for Ring { at, radius, tone } in rings(&self.world, view, board) {
            let radius = radius as f32 / view.density;
            let strokes: &[Stroke] = match tone {
                Tone::Found => &[Stroke::new(1.0, theme::FOUND)],
                Tone::Chosen => &[Stroke::new(2.5, theme::FOUND)],
                Tone::Blamed => &[rim, Stroke::new(2.5, theme::BLAMED)],
                Tone::Inspected | Tone::Patch => &[rim, Stroke::new(2.5, theme::CHOSEN)],
            };
            for &stroke in strokes {
                if tone == Tone::Patch {
                    let square = Rect::from_center_size(point(at), Vec2::splat(2.0 * radius + 1.0));
                    painter.rect_stroke(square, 1.0, stroke, StrokeKind::Middle);
                } else {
                    painter.circle_stroke(point(at), radius - stroke.width / 2.0, stroke);
                }
            }
        }
    }

    /// The left button is the program's while it reads the mouse; the others always pick and pan.
    fn take_mouse(
        &self,
        response: &Response,
        picture: Rect,
        camera: &mut Camera,
        live: &Live,
        is_shift_click: bool,
    ) {
        let scene = &self.world.scene;
        let view = &self.view;
        let pixels = |points: Vec2| [points.x, points.y].map(|part| f64::from(part * view.density));
        let input = response.ctx.input(|input| input.clone());
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let tell = |mouse| {
            if live.move_mouse(mouse, scene) {
                live.send(Request::Draw);
            }
        };
        let Some(pointer) = pointer else { return tell(None) };
        let pixel = pixels(picture.clamp(pointer) - picture.min);
        let is_inside = picture.contains(pointer);
        let is_held = response.is_pointer_button_down_on() && input.pointer.primary_down();
        let down = is_held || response.clicked();
        tell(view.ground_at(pixel).filter(|_| is_inside).map(|[x, y]| Mouse { x, y, down }));

        let is_ours = |button| button != PointerButton::Primary || !live.reads_mouse();
        let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];
        for button in buttons.into_iter().filter(|&button| is_ours(button)) {
            if response.clicked_by(button) {
                live.send(if is_inside {
                    pick(scene, view, pixel, is_shift_click)
                } else {
                    Request::Inspect(None)
                });
            } else if response.dragged_by(button) && response.drag_delta() != Vec2::ZERO {
                camera.drag(pixels(response.drag_delta()), scene, view);
                response.ctx.set_cursor_icon(egui::CursorIcon::Move);
            }
        }
        let factor = libm::exp(f64::from(input.smooth_scroll_delta.x + input.smooth_scroll_delta.y) / 220.0);
        if factor != 1.0 {
            camera.zoom(factor, pixel, scene, view);
        }
    }
}
