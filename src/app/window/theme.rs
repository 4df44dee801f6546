//! Colours, type and spacing.

use super::egui::{
    self, Color32, Context, CornerRadius, FontId, Frame, Margin, RichText, Stroke, TextStyle, Visuals, vec2,
};

pub(super) const BACKDROP: Color32 = Color32::from_rgb(15, 17, 22);
pub(super) const PANEL: Color32 = Color32::from_rgb(27, 30, 38);
/// The ground of what is read or typed in.
pub(super) const WELL: Color32 = Color32::from_rgb(18, 20, 26);
pub(super) const RAISED: Color32 = Color32::from_rgb(50, 56, 70);
pub(super) const RULE: Color32 = Color32::from_rgb(45, 50, 62);
pub(super) const TEXT: Color32 = Color32::from_rgb(236, 239, 245);
pub(super) const QUIET: Color32 = Color32::from_rgb(170, 178, 194);
pub(super) const ACCENT: Color32 = Color32::from_rgb(48, 112, 220);
pub(super) const LINK: Color32 = Color32::from_rgb(126, 180, 255);
pub(super) const CHOSEN: Color32 = Color32::from_rgb(255, 208, 84);
pub(super) const FOUND: Color32 = Color32::from_rgb(96, 232, 176);
pub(super) const FAULT: Color32 = Color32::from_rgb(255, 122, 112);
pub(super) const FAULT_GROUND: Color32 = Color32::from_rgb(176, 48, 44);
pub(super) const ALERT: Color32 = Color32::from_rgb(50, 29, 34);

/// For a chart's series, in turn: colours that the colour-blind can also tell apart.
pub(super) const SERIES: [Color32; 6] = [
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(240, 165, 40),
    Color32::from_rgb(60, 200, 150),
    Color32::from_rgb(220, 135, 185),
    Color32::from_rgb(240, 228, 90),
    Color32::from_rgb(235, 110, 60),
];

pub(super) fn install(context: &Context) {
    let mut visuals = Visuals::dark();
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, RAISED);
    visuals.extreme_bg_color = WELL;
    visuals.selection.bg_fill = ACCENT;
    visuals.selection.stroke = Stroke::new(1.0, LINK);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (state, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, Color32::from_rgb(68, 76, 95)),
        (&mut widgets.active, ACCENT),
        (&mut widgets.open, RAISED),
    ] {
        (state.bg_fill, state.weak_bg_fill) = (fill, fill);
        state.fg_stroke.color = TEXT;
        state.bg_stroke = Stroke::NONE;
        state.corner_radius = CornerRadius::same(5);
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RULE);
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        style.visuals = visuals;
        style.text_styles = [
            (TextStyle::Small, small()),
            (TextStyle::Body, FontId::proportional(15.0)),
            (TextStyle::Button, FontId::proportional(15.0)),
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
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
        if cfg!(target_os = "linux") {
            // egui-macroquad takes a notch of the wheel to be 90, but X11 reports it as 1.
            options.line_scroll_speed *= 90.0;
        }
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
    Frame::new().fill(PANEL).inner_margin(12)
}

pub(super) fn well() -> Frame {
    Frame::new().fill(WELL).corner_radius(6).inner_margin(Margin::symmetric(10, 6))
}

/// Something that floats over the world.
pub(super) fn card() -> Frame {
    let shadow = egui::Shadow { offset: [0, 3], blur: 12, spread: 0, color: Color32::from_black_alpha(110) };
    panel().corner_radius(8).stroke(Stroke::new(1.0, RAISED)).shadow(shadow)
}

pub(super) fn small() -> FontId {
    FontId::proportional(13.0)
}

pub(super) fn quiet(text: impl Into<String>) -> RichText {
    RichText::new(text).color(QUIET)
}
