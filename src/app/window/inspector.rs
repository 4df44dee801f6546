//! The variables of one turtle, patch or link, to be read and changed.

use super::camera::Camera;
use super::egui::{self, Align, Key, Label, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};
use super::theme::{self, colors};
use crate::app::live::Live;
use crate::live::Request;
use crate::live::board::Board;
use crate::live::view::FieldView;

#[derive(Default)]
pub(super) struct Inspector {
    /// The variable being edited and its text, which the run must not write over.
    draft: Option<(String, String)>,
}

/// A name that is clicked to ask a question about it.
fn is_asked(ui: &mut Ui, name: RichText, question: &str) -> bool {
    let label = ui.add(Label::new(name).truncate().sense(egui::Sense::click()));
    if label.hovered() {
        ui.painter().hline(label.rect.x_range(), label.rect.bottom(), (1.0, colors().link));
    }
    label.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(question).clicked()
}

impl Inspector {
    pub(super) fn show(&mut self, ui: &mut Ui, board: &Board, live: &Live, camera: &mut Camera, height: f32) {
        let Some(inspection) = &board.inspection else { return };
        ui.horizontal(|ui| {
            let title = RichText::new(&inspection.title);
            if is_asked(ui, title.heading(), "Why did it do what it did in the last step?") {
                live.send(Request::Why(None));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("×").on_hover_text("Close (Esc)").clicked() {
                    live.send(Request::Inspect(None));
                }
                if inspection.can_follow {
                    let follow = theme::lit("Follow", camera.follows);
                    camera.follows ^= ui.add(follow).on_hover_text("Keep it in the middle").clicked();
                }
            });
        });
        if let Some(remark) = &inspection.remark {
            ui.label(RichText::new(remark).small().color(colors().fault));
        }
        if inspection.fields.is_empty() {
            return;
        }
        ScrollArea::vertical().id_salt("fields").max_height(height).min_scrolled_height(height).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                for field in &inspection.fields {
                    ui.columns(2, |columns| {
                        columns[0].horizontal(|ui| {
                            if !field.is_editable {
                                ui.add(Label::new(theme::quiet(&field.name)).truncate());
                            } else if is_asked(ui, theme::quiet(&field.name), "Which line last changed it?") {
                                live.send(Request::Why(Some(field.name.clone())));
                            }
                            if let Some([red, green, blue]) = field.color {
                                let middle = ui.max_rect().right_center() - vec2(8.0, 0.0);
                                let color = egui::Color32::from_rgb(red, green, blue);
                                ui.painter().circle(middle, 7.0, color, (1.0, colors().quiet));
                            }
                        });
                        self.show_value(&mut columns[1], field, live);
                    });
                }
            },
        );
    }

    fn show_value(&mut self, ui: &mut Ui, field: &FieldView, live: &Live) {
        let draft = self.draft.take_if(|(name, _)| *name == field.name);
        let mut text = draft.map_or_else(|| field.shown.clone(), |(_, text)| text);
        let is_editable = field.is_editable;
        let id = egui::Id::new(("field", &field.name));
        let edit =
            TextEdit::singleline(&mut text).id(id).font(egui::TextStyle::Monospace).margin(vec2(6.0, 4.0));
        let mut output =
            edit.desired_width(f32::INFINITY).interactive(is_editable).frame(is_editable).show(ui);
        if output.response.gained_focus() {
            // All of its digits, selected, so that typing replaces them and Enter alone changes nothing.
            text.clone_from(&field.text);
            theme::select_all(&mut output, &text);
        }
        if output.response.has_focus() {
            self.draft = Some((field.name.clone(), text));
        } else if output.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            live.send(Request::Edit { variable: field.name.clone(), code: text });
        }
    }
}
