//! Colours, type and spacing.

use std::cell::Cell;

use super::egui::text::{CCursor, CCursorRange, LayoutJob, TextFormat};
use super::egui::text_edit::TextEditOutput;
use super::egui::{
    self, Button, Color32, Context, CornerRadius, FontId, Frame, Margin, RichText, Stroke, TextStyle,
    Visuals, vec2,
};
use crate::advice::document::Role;
use crate::app::state;

pub(super) struct Colors {
    pub backdrop: Color32,
    pub panel: Color32,
    /// The ground of what is read or typed in.
    pub well: Color32,
    pub raised: Color32,
    pub hovered: Color32,
    pub selected: Color32,
    pub rule: Color32,
    pub text: Color32,
    pub quiet: Color32,
    pub link: Color32,
    pub fault: Color32,
    pub warning: Color32,
    pub alert: Color32,
    /// Marks the lines that ran.
    pub ran: Color32,
    comment: Color32,
    string: Color32,
    number: Color32,
    keyword: Color32,
    variable: Color32,
    procedure: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Colors = Colors {
    backdrop: rgb(0x0f1116),
    panel: rgb(0x1b1e26),
    well: rgb(0x12141a),
    raised: rgb(0x323846),
    hovered: rgb(0x444c5f),
    selected: rgb(0x213d6e),
    rule: rgb(0x2d323e),
    text: rgb(0xeceff5),
    quiet: rgb(0xaab2c2),
    link: rgb(0x7eb4ff),
    fault: rgb(0xff7a70),
    warning: rgb(0xffd054),
    alert: rgb(0x321d22),
    ran: rgb(0x3cc896),
    comment: rgb(0x8d98ab),
    string: rgb(0x9fd882),
    number: rgb(0xf5ad70),
    keyword: rgb(0xd3a0f7),
    variable: rgb(0x66d6cc),
    procedure: rgb(0xf0dc8c),
};

const LIGHT: Colors = Colors {
    backdrop: rgb(0xdfe3ea),
    panel: rgb(0xf1f3f7),
    well: rgb(0xffffff),
    raised: rgb(0xd9dee7),
    hovered: rgb(0xc5cddb),
    selected: rgb(0xb4d2ff),
    rule: rgb(0xccd2dc),
    text: rgb(0x0c0f14),
    quiet: rgb(0x3b4352),
    link: rgb(0x0a48b4),
    fault: rgb(0xb41610),
    warning: rgb(0x9a5c00),
    alert: rgb(0xfde7e4),
    ran: rgb(0x00916a),
    comment: rgb(0x535d6e),
    string: rgb(0x1c6b14),
    number: rgb(0xa33c00),
    keyword: rgb(0x7a1cb8),
    variable: rgb(0x006666),
    procedure: rgb(0x6e4a00),
};

// The world looks the same in both themes, and so does what is drawn on it or under white type.
pub(super) const ACCENT: Color32 = rgb(0x3070dc);
pub(super) const CHOSEN: Color32 = rgb(0xffd054);
pub(super) const FOUND: Color32 = rgb(0x60e8b0);
pub(super) const BLAMED: Color32 = rgb(0xff7a70);
pub(super) const FAULT_GROUND: Color32 = rgb(0xb0302c);

thread_local! {
    static IS_LIGHT: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn is_light() -> bool {
    IS_LIGHT.get()
}

pub(super) fn colors() -> &'static Colors {
    if is_light() { &LIGHT } else { &DARK }
}

impl Colors {
    pub fn of(&self, role: Role) -> Color32 {
        match role {
            Role::Comment => self.comment,
            Role::Text => self.string,
            Role::Number | Role::Constant => self.number,
            Role::Keyword => self.keyword,
            Role::BuiltIn => self.link,
            Role::Variable | Role::Local => self.variable,
            Role::Procedure => self.procedure,
            Role::Bracket | Role::Operator | Role::Unknown => self.text,
        }
    }
}

/// Changes to the other theme, also for the next start.
pub(super) fn toggle(context: &Context) {
    state::remember("theme", if is_light() { "dark" } else { "light" });
    paint(context, !is_light());
}

fn paint(context: &Context, is_light: bool) {
    IS_LIGHT.set(is_light);
    let colors = colors();
    let mut visuals = if is_light { Visuals::light() } else { Visuals::dark() };
    visuals.panel_fill = colors.panel;
    visuals.window_fill = colors.panel;
    visuals.window_stroke = Stroke::new(1.0, colors.raised);
    visuals.extreme_bg_color = colors.well;
    visuals.selection.bg_fill = colors.selected;
    visuals.selection.stroke = Stroke::new(1.0, colors.link);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (state, fill) in [
        (&mut widgets.noninteractive, colors.panel),
        (&mut widgets.inactive, colors.raised),
        (&mut widgets.hovered, colors.hovered),
        (&mut widgets.active, colors.selected),
        (&mut widgets.open, colors.raised),
    ] {
        (state.bg_fill, state.weak_bg_fill) = (fill, fill);
        state.fg_stroke.color = colors.text;
        state.bg_stroke = Stroke::NONE;
        state.corner_radius = CornerRadius::same(5);
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colors.rule);
    context.set_visuals(visuals);
}

pub(super) fn install(context: &Context) {
    // Both of our themes are kept in this one of egui's, so that they share type and spacing.
    context.set_theme(egui::Theme::Dark);
    paint(context, state::recall("theme").trim() == "light");
    context.style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, small()),
            (TextStyle::Body, FontId::proportional(15.0)),
            (TextStyle::Button, FontId::proportional(15.0)),
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Monospace, code()),
        ]
        .into();
        style.spacing.item_spacing = vec2(8.0, 8.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.interact_size = vec2(40.0, 24.0);
        style.spacing.slider_rail_height = 6.0;
        style.spacing.scroll.dormant_handle_opacity = 0.5;
        style.spacing.scroll.floating_width = 4.0;
        style.spacing.scroll.foreground_color = true;
        style.interaction.selectable_labels = false;
    });
    context.options_mut(|options| {
        // A second pass over a frame would take its keys twice.
        options.max_passes = std::num::NonZeroUsize::MIN;
        options.zoom_with_keyboard = false;
    });
}

/// Sizes everything for the screen's density, and larger in a large window, which is likely on a projector.
pub(super) fn fit_to_screen(context: &Context, magnification: f32) {
    let density = macroquad::miniquad::window::dpi_scale();
    let (width, height) = macroquad::miniquad::window::screen_size();
    let roominess = (width / 1440.0).min(height / 800.0) / density;
    let fit = if roominess < 0.62 { 0.875 } else { ((roominess * 4.0).floor() / 4.0).max(1.0) };
    let wanted = density * fit * magnification;
    if (context.pixels_per_point() - wanted).abs() > 0.001 {
        context.set_pixels_per_point(wanted);
    }
}

pub(super) fn panel() -> Frame {
    Frame::new().fill(colors().panel).inner_margin(12)
}

pub(super) fn well() -> Frame {
    Frame::new().fill(colors().well).corner_radius(6).inner_margin(Margin::symmetric(10, 6))
}

/// Something that floats over the world.
pub(super) fn card() -> Frame {
    let shadow = egui::Shadow {
        offset: [0, 3],
        blur: 12,
        spread: 0,
        color: Color32::from_black_alpha(if is_light() { 50 } else { 110 }),
    };
    panel().corner_radius(8).stroke(Stroke::new(1.0, colors().raised)).shadow(shadow)
}

pub(super) fn small() -> FontId {
    FontId::proportional(13.0)
}

pub(super) fn quiet(text: impl Into<String>) -> RichText {
    RichText::new(text).color(colors().quiet)
}

pub(super) fn code() -> FontId {
    FontId::monospace(13.0)
}

/// A button that is blue while it is on.
pub(super) fn lit(text: impl Into<String>, is_on: bool) -> Button<'static> {
    let text = RichText::new(text);
    if is_on { Button::new(text.color(Color32::WHITE)).fill(ACCENT) } else { Button::new(text) }
}

/// A slider, filled in blue up to its handle.
pub(super) fn rail(slider: egui::Slider) -> impl egui::Widget {
    |ui: &mut egui::Ui| {
        ui.scope(|ui| {
            ui.visuals_mut().selection.bg_fill = ACCENT;
            ui.add(slider.show_value(false))
        })
        .inner
    }
}

/// Sentences with code between backticks.
pub(super) fn prose(text: &str, size: f32, color: Color32) -> LayoutJob {
    let format = |font, color| TextFormat {
        line_height: Some((size * 1.35).round()),
        valign: egui::Align::Center,
        ..TextFormat::simple(font, color)
    };
    let formats =
        [format(FontId::proportional(size), color), format(FontId::monospace(size - 1.5), colors().link)];
    let is_paired = text.matches('`').count().is_multiple_of(2);
    let mut job = LayoutJob::default();
    for (part, format) in text.split(|each| each == '`' && is_paired).zip(formats.iter().cycle()) {
        job.append(part, 0.0, format.clone());
    }
    job
}

/// Selects a field's text, so that typing replaces it.
pub(super) fn select_all(field: &mut TextEditOutput, text: &str) {
    let ends = [0, text.chars().count()].map(CCursor::new);
    field.state.cursor.set_char_range(Some(CCursorRange::two(ends[0], ends[1])));
    field.state.clone().store(&field.response.ctx, field.response.id);
}
