//! The About pane: the model's head comment.

use super::egui::{Label, ScrollArea, Sense, Ui, vec2};
use super::theme::{self, colors};
use crate::live::about::{Paragraph, paragraphs};

const SIZE: f32 = 15.0;

pub(super) fn show(ui: &mut Ui, program: &str) {
    let paragraphs = paragraphs(program);
    let Some((summary, rest)) = paragraphs.split_first() else {
        ui.label(theme::quiet("A comment at the head of the rules shows here. Begin each line with ;"));
        return;
    };
    ScrollArea::vertical().id_salt("about").auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
        let say = |ui: &mut Ui, text: &str, size| {
            ui.add(Label::new(theme::prose(text, size, colors().text)).wrap().selectable(true));
        };
        ui.set_max_width(ui.available_width() - 10.0);
        say(ui, &summary.text, if summary.text.len() < 200 { 18.0 } else { SIZE });
        for Paragraph { text, is_item } in rest {
            ui.add_space(if *is_item { -4.0 } else { 4.0 });
            ui.horizontal_top(|ui| {
                if *is_item {
                    let (bullet, _) = ui.allocate_exact_size(vec2(10.0, 18.0), Sense::hover());
                    ui.painter().circle_filled(bullet.center(), 2.0, colors().link);
                }
                say(ui, text, SIZE);
            });
        }
    });
}
