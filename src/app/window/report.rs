//! An error as the window shows it. The place is lit up within its line, where a terminal would put marks
//! under it, so the line may wrap and mix scripts.

use super::egui::text::{LayoutJob, TextFormat};
use super::egui::{Color32, Label, Margin, RichText, TextStyle, Ui};
use super::theme::{self, colors};
use crate::diagnostic::{LocatedDiagnostic, Location};

/// Bytes of a long line that are shown before the place, in it, and after it.
const EXCERPT: usize = 160;

/// `size` is that of the message's type, in points.
pub(super) fn show(ui: &mut Ui, diagnostic: &LocatedDiagnostic, size: f32) {
    let say = |ui: &mut Ui, text: RichText| drop(ui.add(Label::new(text).wrap().selectable(true)));
    say(ui, RichText::new(&diagnostic.message).size(size).color(colors().fault));
    if let Some(place) = &diagnostic.place {
        theme::well().inner_margin(Margin::symmetric(8, 5)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            if place.file != "prompt" {
                say(ui, theme::quiet(place.to_string()).small());
            }
            ui.add(Label::new(source_line(ui, place)).wrap().selectable(true));
        });
    }
    if !diagnostic.notes.is_empty() {
        say(ui, theme::quiet(diagnostic.notes.join("\n")).size(size - 1.0));
    }
    if let Some(hint) = &diagnostic.hint {
        say(ui, RichText::new(format!("Hint: {hint}")).size(size - 1.0));
    }
}

fn source_line(ui: &Ui, place: &Location) -> LayoutJob {
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), colors().text);
    let lit = TextFormat { background: theme::FAULT_GROUND, color: Color32::WHITE, ..plain.clone() };
    let line = &place.line_text;
    let [start, end] = [place.marked.start, place.marked.end].map(|at| line.floor_char_boundary(at));
    let head = |text: &str| match text.floor_char_boundary(EXCERPT) {
        cut if cut < text.len() => format!("{}…", &text[..cut]),
        _ => text.to_owned(),
    };
    let before = match line.ceil_char_boundary(start.saturating_sub(EXCERPT)) {
        0 => line[..start].trim_start().to_owned(),
        cut => format!("…{}", &line[cut..start]),
    };
    let mut job = LayoutJob::default();
    job.append(&before, 0.0, plain.clone());
    job.append(&head(if start < end { &line[start..end] } else { " " }), 0.0, lit);
    job.append(&head(line[end..].trim_end()), 0.0, plain);
    job
}
