//! Brings in a font of the system when the window shows a character that egui's own fonts lack.

use std::collections::HashSet;

use super::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use super::egui::{Context, FontData, FontFamily, FontId, Shape};
use crate::app::fonts;

#[derive(Default)]
pub(super) struct Fonts {
    met: HashSet<char>,
}

impl Fonts {
    /// Looks through the text of this frame, so that no panel has to think of it.
    pub(super) fn cover_what_is_shown(&mut self, context: &Context) {
        let mut new = Vec::new();
        let mut layers: Vec<_> = context.memory(|memory| memory.layer_ids().collect());
        layers.push(super::egui::LayerId::background());
        context.graphics(|graphics| {
            for entry in
                layers.iter().filter_map(|&layer| graphics.get(layer)).flat_map(|list| list.all_entries())
            {
                if let Shape::Text(text) = &entry.shape {
                    new.extend(text.galley.text().chars().filter(|&c| !c.is_ascii() && self.met.insert(c)));
                }
            }
        });
        new.retain(|&character| !context.fonts(|own| own.has_glyph(&FontId::monospace(13.0), character)));
        for fallback in new.into_iter().filter_map(fonts::fallback) {
            let data = FontData { index: fallback.index, ..FontData::from_static(fallback.data) };
            let families = [FontFamily::Proportional, FontFamily::Monospace]
                .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            context.add_font(FontInsert::new(&format!("{fallback:p}"), data, families.into()));
        }
    }
}

/// Lets labels borrow from the font of code, which has more symbols.
pub(super) fn install(context: &Context) {
    let mut fonts = super::egui::FontDefinitions::default();
    fonts.families.entry(FontFamily::Proportional).or_default().push("Hack".to_owned());
    context.set_fonts(fonts);
}
