//! Where each panel goes.

use super::app::App;
use super::charts::{self, Wish};
use super::console::Console;
use super::egui::{self, Button, Context, Frame, Margin, Ui, Vec2};
use super::panels::Pane;
use super::theme::{self, colors};
use super::{about, banner, why};
use crate::live::board::Board;
use crate::live::draft::Place;
use crate::live::view::ControlView;

/// The console's size, in points, beside the world and below it.
const CONSOLE: Vec2 = Vec2::new(270.0, 130.0);

/// A narrower window, in points, has no room for the controls, the world and the rules side by side.
const THREE_COLUMNS: f32 = 1150.0;

impl App {
    pub(super) fn show_model(&mut self, context: &Context, board: &Board) {
        let mut has_inspector = false;
        if !self.panels.are_hidden {
            let bar = egui::TopBottomPanel::top("toolbar");
            bar.frame(theme::panel().inner_margin(Margin::symmetric(12, 8))).show(context, |ui| {
                self.toolbar.show(ui, board, &self.live, &mut self.world, &mut self.panels, &self.desk);
            });
            let is_tight = self.panels.pane == Some(Pane::Rules)
                && context.screen_rect().width() < THREE_COLUMNS
                && board.inspection.is_none();
            let is_folded = is_tight && (!self.panels.keeps_controls || board.controls.is_empty());
            has_inspector = (!is_folded && self.show_controls(context, board))
                | self.show_console(context, board, is_folded);
            if is_tight && !board.controls.is_empty() {
                self.show_strip(context, board, is_folded);
            }
        }
        self.show_alert(context, board);
        if !self.panels.are_hidden {
            self.timeline.show(context, board, &self.live);
            if let Some(Place { file, line }) = why::show(context, board, &self.desk.drafts, &self.live) {
                self.show_in_rules((file, self.desk.drafts.all[file].start_of(line)));
            }
        }
        self.show_enlarged(context, board);
        if !has_inspector && board.inspection.is_some() {
            self.float_inspector(context, board);
        }
        let world = egui::CentralPanel::default()
            .frame(Frame::new().fill(colors().backdrop))
            .show(context, |ui| self.world.show(ui, board, &self.live, self.keys.keyboard.is_shift_click));
        banner::show_if_busy(context, world.response.rect, self.desk.is_saving(board), &self.live);
        self.panels.are_hidden = self.panels.are_hidden && !banner::offer_panels(context);
    }

    pub(super) fn show_alert(&mut self, context: &Context, board: &Board) {
        let Some(alert) = &board.alert else { return };
        let shows_rules = self.panels.shows(Pane::Rules, board);
        let place = alert.error.diagnostics()[0].place.as_ref();
        let place = place.and_then(|place| self.desk.drafts.find(place));
        let is_told = shows_rules && self.desk.draft().is_some_and(|draft| !draft.document.is_sound());
        if banner::show_alert(context, alert, place.is_some(), is_told, &self.live) {
            place.into_iter().for_each(|place| self.show_in_rules(place));
        }
    }

    fn show_in_rules(&mut self, place: (usize, usize)) {
        self.panels.open(Pane::Rules);
        self.rules.go_to(place, &mut self.desk);
    }

    /// While the Rules pane has the other side, the inspector is here, and then this reports true.
    fn show_controls(&mut self, context: &Context, board: &Board) -> bool {
        let has_inspector = self.panels.pane == Some(Pane::Rules) && board.inspection.is_some();
        if board.controls.is_empty() && !has_inspector {
            return false;
        }
        let room = context.available_rect();
        let panel = egui::SidePanel::left("controls").frame(theme::panel().inner_margin(0));
        let panel = panel.default_width((room.width() * 0.235).min(290.0));
        panel.width_range(200.0..=(room.width() * 0.3).max(200.0)).show(context, |ui| {
            if has_inspector {
                theme::panel().show(ui, |ui| self.show_inspector(ui, board, room.height() * 0.45));
                ui.add(egui::Separator::default().spacing(0.0));
            }
            if let Some((place, wish)) = self.controls.show(ui, board, &self.live) {
                self.grant(place, wish);
            }
        });
        has_inspector
    }

    /// Above the world: the way to the controls, and their buttons while they are folded away.
    fn show_strip(&mut self, context: &Context, board: &Board, is_folded: bool) {
        let frame = theme::panel().inner_margin(Margin::symmetric(12, 5));
        egui::TopBottomPanel::top("strip").frame(frame).show(context, |ui| {
            ui.horizontal_top(|ui| {
                let label = if is_folded { "Controls ⏵" } else { "⏴ Controls" };
                self.panels.keeps_controls ^= ui.add_sized([96.0, 32.0], Button::new(label)).clicked();
                if is_folded {
                    ui.vertical(|ui| self.controls.show_only_buttons(ui, board, &self.live));
                }
            });
        });
    }

    fn grant(&mut self, chart: usize, wish: Wish) {
        match wish {
            Wish::Resize => {
                self.panels.enlarged = Some(chart).filter(|_| self.panels.enlarged != Some(chart))
            }
            Wish::Save(table) => self.desk.save_table(table),
        }
    }

    /// It goes beside the world or below it, whichever leaves the world larger.
    fn show_enlarged(&mut self, context: &Context, board: &Board) {
        let Some(place) = self.panels.enlarged else { return };
        let Some(chart) = board.controls.get(place).and_then(ControlView::chart) else { return };
        let room = context.available_rect().size();
        let scale = |share: Vec2| (room * share / self.world.world_size()).min_elem();
        let frame = Frame::new().fill(colors().backdrop).inner_margin(10);
        let show = |ui: &mut Ui| charts::show(ui, chart, true, &self.live);
        let wish = if room.x > 900.0 && scale(Vec2::new(0.45, 1.0)) > scale(Vec2::new(1.0, 0.45)) {
            let panel = egui::SidePanel::right("chart beside").frame(frame).show_separator_line(false);
            panel.resizable(false).exact_width(room.x * 0.55).show(context, show).inner
        } else {
            let panel = egui::TopBottomPanel::bottom("chart below").frame(frame).show_separator_line(false);
            panel.exact_height(room.y * 0.55).show(context, show).inner
        };
        wish.into_iter().for_each(|wish| self.grant(place, wish));
    }

    /// The console is under the open pane. With none it goes beside the world or below it, whichever leaves the
    /// world larger. This reports whether the inspector is shown with it.
    fn show_console(&mut self, context: &Context, board: &Board, is_folded: bool) -> bool {
        self.console.follow(&self.live);
        let room = context.available_rect();
        let scale = |taken: Vec2| ((room.size() - taken) / self.world.world_size()).min_elem();
        // A column is the more useful, and is worth a little of the world's size once it has something to show.
        let is_empty = self.console.is_empty() && board.inspection.is_none();
        let below = if is_empty { scale(Vec2::ZERO) } else { 0.85 * scale(CONSOLE * Vec2::Y) };
        if self.panels.pane.is_none() && scale(CONSOLE * Vec2::X) < below {
            let least = self.console.line_height() + 24.0;
            let panel = if self.console.is_empty() {
                egui::TopBottomPanel::bottom("line below").exact_height(least - 10.0)
            } else {
                let panel = egui::TopBottomPanel::bottom("console below").resizable(true);
                panel
                    .default_height(CONSOLE.y)
                    .height_range(least + 30.0..=(room.height() * 0.7).max(least + 30.0))
            };
            let margin = Margin { top: if self.console.is_empty() { 2 } else { 12 }, ..Margin::same(12) };
            panel
                .frame(theme::panel().inner_margin(margin))
                .show(context, |ui| self.console.show(ui, &self.live));
            return false;
        }
        let has_rules = self.panels.pane == Some(Pane::Rules);
        let (id, least, usual) = match has_rules {
            true if is_folded => ("wide rules", 370.0, room.width() * 0.58),
            true => ("rules", 370.0, (context.screen_rect().width() * 0.45).min(760.0)),
            false => ("console beside", 220.0, CONSOLE.x),
        };
        let panel = egui::SidePanel::right(id).frame(theme::panel()).default_width(usual);
        panel.width_range(least..=(room.width() * 0.8).max(least)).show(context, |ui| {
            if !has_rules && board.inspection.is_some() {
                self.show_inspector(ui, board, room.height() * 0.55);
                ui.separator();
            } else if self.panels.pane.is_some() {
                return self.show_pane(ui, board);
            }
            self.console.show(ui, &self.live);
        });
        !has_rules
    }

    fn show_pane(&mut self, ui: &mut Ui, board: &Board) {
        let has_rules = self.panels.pane == Some(Pane::Rules);
        let share = if has_rules && !self.console.has_focus(ui.ctx()) { 0.1 } else { 0.4 };
        let height = self.console.height_within(ui.available_height() * share);
        let console = egui::TopBottomPanel::bottom("console under").frame(Frame::new()).exact_height(height);
        console.show_separator_line(false).show_inside(ui, |ui| {
            if !self.console.is_empty() {
                ui.add(egui::Separator::default().spacing(Console::RULE));
                ui.add_space(-ui.spacing().item_spacing.y);
                self.console.show(ui, &self.live);
            } else {
                self.console.show_line(ui, &self.live);
            }
        });
        egui::CentralPanel::default().frame(Frame::new()).show_inside(ui, |ui| {
            if has_rules {
                self.rules.show(ui, &mut self.desk, board);
            } else {
                about::show(ui, self.desk.drafts.all.first().map_or("", |draft| draft.text()));
            }
        });
    }

    fn show_inspector(&mut self, ui: &mut Ui, board: &Board, height: f32) {
        self.inspector.show(ui, board, &self.live, &mut self.world.camera, height);
    }

    fn float_inspector(&mut self, context: &Context, board: &Board) {
        let room = context.available_rect();
        let card = egui::Area::new("inspector".into()).pivot(egui::Align2::RIGHT_TOP);
        card.fixed_pos(room.right_top() + Vec2::new(-10.0, 10.0)).show(context, |ui| {
            theme::card().show(ui, |ui| {
                ui.set_width(230.0);
                self.show_inspector(ui, board, (room.height() - 80.0).max(40.0));
            });
        });
    }
}
