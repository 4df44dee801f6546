//! The text as it is laid out, and what is painted under and beside it.

use std::ops::Range;
use std::sync::Arc;

use crate::advice::Document;
use crate::advice::document::Role;
use crate::app::window::egui::text::{CCursor, LayoutJob, TextFormat};
use crate::app::window::egui::{Align2, Color32, FontId, Galley, Pos2, Rangef, Rect, Shape, Ui, pos2, vec2};
use crate::app::window::theme::{self, colors};

const LINE_HEIGHT: f32 = 18.0;

/// The further rows of a wrapped line of code are set in by this many letters. Those of a comment begin under its words.
const HANGING: f32 = 4.0;

pub(super) fn lay_out(ui: &Ui, document: &Document, width: f32) -> Arc<Galley> {
    let text = document.text();
    let format =
        |color| TextFormat { line_height: Some(LINE_HEIGHT), ..TextFormat::simple(theme::code(), color) };
    let mut job = LayoutJob::default();
    for (range, role) in document.colors() {
        let mut format = format(colors().of(role));
        if role == Role::Comment {
            // Its words take a quarter less room in the type of prose. What comes before them keeps its columns.
            let words = range.end - text[range.clone()].trim_start_matches([';', ' ']).len();
            job.append(&text[job.text.len()..words], 0.0, format.clone());
            format.font_id = FontId::proportional(format.font_id.size + 0.5);
        }
        job.append(&text[job.text.len()..range.end], 0.0, format);
    }
    job.append(&text[job.text.len()..], 0.0, format(colors().text));
    let letter = ui.fonts(|fonts| fonts.glyph_width(&theme::code(), ' '));
    job.wrap.max_width = width - HANGING * letter;
    let mut galley = ui.fonts(|fonts| fonts.layout_job(job));

    let galley_mut = Arc::make_mut(&mut galley);
    let mut margin = None;
    for row in &mut galley_mut.rows {
        if let Some(margin) = margin {
            let shift = vec2(f32::min(margin * letter, width - row.rect.width()).floor(), 0.0);
            row.rect = row.rect.translate(shift);
            row.glyphs.iter_mut().for_each(|glyph| glyph.pos += shift);
            row.visuals.mesh.translate(shift);
            row.visuals.mesh_bounds = row.visuals.mesh_bounds.translate(shift);
            galley_mut.mesh_bounds = galley_mut.mesh_bounds.union(row.visuals.mesh_bounds);
        }
        let own = || {
            let before = |blanks: &str| {
                row.glyphs.iter().take_while(|glyph| blanks.contains(glyph.chr)).count() as f32
            };
            if before(" ;") > before(" ") { before(" ;") } else { before(" ") + HANGING }
        };
        margin = (!row.ends_with_newline).then(|| margin.unwrap_or_else(own));
    }
    galley
}

/// Places are bytes of the text.
pub(super) struct Page<'a> {
    pub text: &'a str,
    pub galley: &'a Galley,
    pub corner: Pos2,
    /// Of the whole pane, with the numbers.
    pub width: Rangef,
}

impl Page<'_> {
    /// As thin as the cursor.
    pub(super) fn place(&self, at: usize) -> Rect {
        let index = self.text[..self.text.floor_char_boundary(at)].chars().count();
        let place = self.galley.pos_from_ccursor(CCursor { index, prefer_next_row: true });
        // The letters stand at the top of their rows.
        place.translate(self.corner.to_vec2() - vec2(0.0, 1.5))
    }

    /// The bytes of the rows that are in sight.
    pub(super) fn in_sight(&self, ui: &Ui) -> Range<usize> {
        let byte = |point: Pos2| {
            let index = self.galley.cursor_from_pos(point - self.corner).ccursor.index;
            self.text.char_indices().nth(index).map_or(self.text.len(), |(at, _)| at)
        };
        byte(ui.clip_rect().left_top())..byte(ui.clip_rect().right_bottom())
    }

    /// The letter under a point.
    pub(super) fn byte_at(&self, point: Pos2) -> Option<usize> {
        let index = self.galley.cursor_from_pos(point - self.corner).ccursor.index;
        let at = self.text.char_indices().nth(index)?.0;
        (self.place(at).distance_to_pos(point) < 6.0).then_some(at)
    }

    /// One for each row.
    pub(super) fn boxes(&self, range: Range<usize>) -> impl Iterator<Item = Rect> {
        let [start, end] = [range.start, range.end].map(|at| self.place(at));
        let rows =
            self.galley.rows.iter().map(|row| row.rect.translate(self.corner.to_vec2() - vec2(0.0, 1.5)));
        rows.filter(move |row| (start.top()..end.bottom()).contains(&row.center().y)).map(move |mut row| {
            if row.y_range().contains(start.center().y) {
                row.min.x = start.left();
            }
            if row.y_range().contains(end.center().y) {
                row.max.x = end.left().max(row.min.x + 7.0);
            }
            row
        })
    }

    /// All rows of the line that holds a place, from edge to edge.
    pub(super) fn line(&self, at: usize) -> Rect {
        let at = self.text.floor_char_boundary(at);
        let start = self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        let end = self.text[at..].find('\n').map_or(self.text.len(), |rest| at + rest);
        Rect::from_x_y_ranges(self.width, self.place(start).top()..=self.place(end).bottom())
    }

    /// Tints a line, and puts a bar at its edge.
    pub(super) fn marked_line(&self, at: usize, color: Color32) -> [Shape; 2] {
        let line = self.line(at);
        let bar = line.with_max_x(line.left() + 3.0);
        [Shape::rect_filled(line, 0.0, color.gamma_multiply(0.12)), Shape::rect_filled(bar, 0.0, color)]
    }

    pub(super) fn squiggles(&self, range: Range<usize>, color: Color32) -> impl Iterator<Item = Shape> {
        self.boxes(range).map(move |row| {
            let point =
                |count: u32| row.left_bottom() + vec2(2.5 * count as f32, [-0.5, -2.5][count as usize % 2]);
            Shape::line((0..=(row.width() / 2.5) as u32).map(point).collect(), (1.2, color))
        })
    }

    pub(super) fn number_lines(&self, ui: &Ui) {
        let starts = std::iter::once(true).chain(self.galley.rows.iter().map(|row| row.ends_with_newline));
        let firsts = self.galley.rows.iter().zip(starts).filter(|(_, starts)| *starts);
        for (number, (row, _)) in (1..).zip(firsts) {
            let corner = pos2(self.corner.x - 12.0, self.corner.y + row.rect.top() + 1.0);
            if ui.clip_rect().y_range().expand(LINE_HEIGHT).contains(corner.y) {
                let color = colors().quiet.gamma_multiply(0.7);
                ui.painter().text(corner, Align2::RIGHT_TOP, number, FontId::monospace(11.5), color);
            }
        }
    }
}
