//! The first page: the bundled models with their pictures, and the user's own files.

use std::collections::HashMap;
use std::path::Path;

use super::desk::{Desk, Leaving};
use super::egui::text::LayoutJob;
use super::egui::{
    self, Align, Button, ColorImage, Context, CornerRadius, Layout, Margin, Rect, RichText, ScrollArea,
    Sense, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};
use super::theme::{self, colors};
use crate::bundled::{MODELS, PICTURES};
use crate::live::Model;

/// The least width of a card, and the room between two.
const CARD: f32 = 216.0;
const GAP: f32 = 16.0;
/// The height of a card's name and summary.
const CAPTION: f32 = 90.0;

#[derive(Default)]
pub(super) struct Gallery {
    /// By the model's place. Each is decoded when it first comes into sight.
    pictures: HashMap<usize, TextureHandle>,
}

fn button(text: &str) -> Button<'_> {
    Button::new(text).min_size(vec2(0.0, 32.0))
}

impl Gallery {
    /// Reports whether the user wants to go back to the model that is open.
    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> bool {
        let head = theme::panel().inner_margin(Margin::symmetric(24, 14));
        let head = egui::TopBottomPanel::top("gallery").frame(head).show(context, |ui| show_head(ui, desk));
        egui::CentralPanel::default().frame(egui::Frame::new().fill(colors().backdrop)).show(context, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                egui::Frame::new().inner_margin(Margin::symmetric(24, 16)).show(ui, |ui| {
                    show_recent(ui, desk);
                    self.show_cards(ui, desk);
                });
            });
        });
        head.inner
    }

    fn show_cards(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let room = ui.available_width() + GAP;
        let columns = (room / (CARD + GAP)).floor().max(1.0);
        let width = (room / columns - GAP).floor();
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        for first in (0..MODELS.len()).step_by(columns as usize) {
            ui.horizontal(|ui| {
                for (place, model) in MODELS.iter().enumerate().skip(first).take(columns as usize) {
                    if self.show_card(ui, place, width) {
                        desk.leave(Leaving::For(Model::Named(model.name.into())));
                    }
                }
            });
        }
    }

    /// Reports whether it was clicked.
    fn show_card(&mut self, ui: &mut Ui, place: usize, width: f32) -> bool {
        let model = &MODELS[place];
        let size = vec2(width, (width * 0.62).round());
        let (card, response) = ui.allocate_exact_size(size + vec2(0.0, CAPTION), Sense::click());
        if !ui.is_rect_visible(card) {
            return false;
        }
        let painter = ui.painter();
        painter.rect_filled(card, 8.0, colors().panel);
        let picture = self.pictures.entry(place).or_insert_with(|| {
            ui.ctx().load_texture(model.name, decoded(PICTURES[place]), TextureOptions::LINEAR)
        });
        let shares = size / picture.size_vec2();
        egui::Image::new(&*picture)
            .uv(Rect::from_center_size(pos2(0.5, 0.5), shares / shares.max_elem()))
            .corner_radius(CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 })
            .paint_at(ui, Rect::from_min_size(card.min, size));

        let corner = card.min + vec2(12.0, size.y + 8.0);
        painter.text(
            corner,
            egui::Align2::LEFT_TOP,
            model.name,
            egui::FontId::proportional(17.0),
            colors().text,
        );
        let mut summary =
            LayoutJob::simple(model.summary().into(), theme::small(), colors().quiet, width - 24.0);
        summary.wrap.max_rows = 3;
        painter.galley(corner + vec2(0.0, 25.0), painter.layout_job(summary), colors().quiet);
        let is_lit = response.hovered() || response.has_focus();
        let edge = if is_lit { (2.0, theme::ACCENT) } else { (1.0, colors().rule) };
        painter.rect_stroke(card, 8.0, edge, StrokeKind::Outside);
        response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    }
}

fn decoded(png: &[u8]) -> ColorImage {
    let picture = tiny_skia::Pixmap::decode_png(png).expect("the bundled pictures are sound");
    ColorImage::from_rgba_premultiplied([picture.width() as usize, picture.height() as usize], picture.data())
}

fn show_head(ui: &mut Ui, desk: &mut Desk) -> bool {
    let row = vec2(ui.available_width(), 32.0);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        super::toolbar::show_theme_button(ui, 32.0);
        if ui.add(button("Open…")).on_hover_text("A program or a saved run (Ctrl O)").clicked() {
            desk.browse();
        }
        let new = theme::lit("New model", true).min_size(vec2(0.0, 32.0));
        if ui.add(new).on_hover_text("Begin from a few wandering turtles (Ctrl N)").clicked() {
            desk.leave(Leaving::For(Model::New));
        }
        let back =
            if desk.is_blank() { "Empty world".to_owned() } else { format!("Back to {}", desk.title()) };
        let goes_back = ui.add(button(&back)).on_hover_text("Esc").clicked();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(RichText::new("Starling").size(26.0));
            ui.add_space(8.0);
            ui.add(egui::Label::new(theme::quiet("Choose a model to run, read and change.")).truncate());
        });
        goes_back
    })
    .inner
}

fn show_recent(ui: &mut Ui, desk: &mut Desk) {
    if desk.recent.is_empty() {
        return;
    }
    let mut chosen = None;
    ui.spacing_mut().interact_size.y = 32.0;
    ui.horizontal_wrapped(|ui| {
        ui.label(theme::quiet("Recent"));
        for path in &desk.recent {
            let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
            let chip = button(&name).fill(colors().panel).stroke((1.0, colors().rule));
            if ui.add(chip.wrap_mode(egui::TextWrapMode::Extend)).on_hover_text(path).clicked() {
                chosen = Some(Model::Named(path.clone()));
            }
        }
    });
    ui.add_space(8.0);
    chosen.into_iter().for_each(|model| desk.leave(Leaving::For(model)));
}

#[test]
fn every_model_has_a_picture() {
    assert!(PICTURES.iter().all(|png| decoded(png).width() >= CARD as usize));
}
