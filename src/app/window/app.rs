//! Lays out the panels.

use super::console::Console;
use super::controls::Controls;
use super::egui::{self, Context, Margin, Vec2};
use super::fonts::Fonts;
use super::inspector::Inspector;
use super::keys::{Keys, Targets};
use super::timeline::Timeline;
use super::toolbar::Toolbar;
use super::world_panel::WorldPanel;
use super::{banner, theme, why};
use crate::app::live::Live;
use crate::live::board::Board;

/// The console's size, in points, beside the world and below it.
const CONSOLE: Vec2 = Vec2::new(270.0, 130.0);

pub(super) struct App {
    pub live: Live,
    toolbar: Toolbar,
    timeline: Timeline,
    world: WorldPanel,
    console: Console,
    keys: Keys,
    controls: Controls,
    inspector: Inspector,
    fonts: Fonts,
}

impl App {
    pub(super) fn new(live: Live, name: String) -> App {
        App {
            toolbar: Toolbar::default(),
            timeline: Timeline::default(),
            world: WorldPanel::new(&live, name),
            console: Console::default(),
            keys: Keys::default(),
            controls: Controls::default(),
            inspector: Inspector::default(),
            fonts: Fonts::default(),
            live,
        }
    }

    /// Draws one frame, and reports whether the world moved.
    pub(super) fn show(&mut self, context: &Context) -> bool {
        let board = self.live.board();
        theme::fit_to_screen(context, self.keys.magnification);
        let moved = self.world.receive(context);
        let targets = Targets {
            live: &self.live,
            toolbar: &mut self.toolbar,
            world: &mut self.world,
            console: &mut self.console,
        };
        self.keys.take(context, &board, targets);

        egui::TopBottomPanel::top("toolbar")
            .frame(theme::panel().inner_margin(Margin::symmetric(12, 8)))
            .show(context, |ui| {
                self.toolbar.show(ui, &board, &self.live, &mut self.world, &mut self.keys.shows_help)
            });
        if !board.widgets.is_empty() {
            let window = context.screen_rect().width();
            let panel = egui::SidePanel::left("controls").frame(theme::panel().inner_margin(0));
            let panel = panel.default_width(290.0).width_range(200.0..=(window * 0.3).max(200.0));
            panel.show(context, |ui| self.controls.show(ui, &board, &self.live));
        }
        let has_inspector = self.show_console(context, &board);
        if let Some(alert) = &board.alert {
            banner::show_alert(context, alert, &self.live);
        }
        self.timeline.show(context, &board, &self.live);
        why::show(context, &board, &self.live);
        if !has_inspector && board.inspection.is_some() {
            self.float_inspector(context, &board);
        }
        let world = egui::CentralPanel::default()
            .frame(egui::Frame::new().fill(theme::BACKDROP))
            .show(context, |ui| self.world.show(ui, &board, &self.live, self.keys.keyboard.is_shift_click));
        banner::show_if_busy(context, world.response.rect, &self.live);
        self.keys.show_help(context);
        self.fonts.cover_what_is_shown(context);
        moved
    }

    /// The console goes beside the world or below it, whichever leaves the world larger. Beside it there is
    /// room for the inspector too, and then this reports true.
    fn show_console(&mut self, context: &Context, board: &Board) -> bool {
        let room = context.available_rect();
        let world = self.world.world_size();
        let scale = |taken: Vec2| ((room.size() - taken) / world).min_elem();
        // A column is the more useful, and is worth a little of the world's size.
        let is_beside = scale(CONSOLE * Vec2::X) >= 0.85 * scale(CONSOLE * Vec2::Y);
        if is_beside {
            let panel = egui::SidePanel::right("console beside").frame(theme::panel());
            let widths = 220.0..=(room.width() * 0.6).max(220.0);
            panel.default_width(CONSOLE.x).width_range(widths).show(context, |ui| {
                if board.inspection.is_some() {
                    self.inspector.show(ui, board, &self.live, &mut self.world.camera, room.height() * 0.55);
                    ui.separator();
                }
                self.console.show(ui, &self.live);
            });
        } else {
            let panel = egui::TopBottomPanel::bottom("console below").frame(theme::panel()).resizable(true);
            let panel = panel.default_height(CONSOLE.y).height_range(90.0..=(room.height() * 0.7).max(90.0));
            panel.show(context, |ui| self.console.show(ui, &self.live));
        }
        is_beside
    }

    fn float_inspector(&mut self, context: &Context, board: &Board) {
        let room = context.available_rect();
        let card = egui::Area::new("inspector".into()).pivot(egui::Align2::RIGHT_TOP);
        card.fixed_pos(room.right_top() + Vec2::new(-10.0, 10.0)).show(context, |ui| {
            theme::card().show(ui, |ui| {
                ui.set_width(230.0);
                let height = (room.height() - 80.0).max(40.0);
                self.inspector.show(ui, board, &self.live, &mut self.world.camera, height);
            });
        });
    }
}
