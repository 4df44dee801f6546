//! The bar at the top: time, the seed, and the view.

use super::egui::{Align, Button, Layout, RichText, Slider, TextEdit, Ui, vec2};
use super::theme;
use super::world_panel::WorldPanel;
use crate::app::live::Live;
use crate::live::board::Board;
use crate::live::{Request, USUAL_PACE};

/// The notches of the speed slider, in steps a second.
const PACES: [f64; 12] =
    [1.0, 2.0, 4.0, 8.0, 15.0, 30.0, USUAL_PACE, 120.0, 250.0, 500.0, 2000.0, f64::INFINITY];

/// In a narrower bar, in points, buttons lose their words and keep their signs.
const ROOMY: f32 = 1180.0;

pub(super) struct Toolbar {
    notch: usize,
    seed: String,
    /// A pause or its end that the board does not show yet, with its request's number.
    asked: Option<(u64, bool)>,
}

impl Default for Toolbar {
    fn default() -> Toolbar {
        let notch = PACES.iter().position(|&pace| pace == USUAL_PACE).unwrap_or(0);
        Toolbar { notch, seed: String::new(), asked: None }
    }
}

impl Toolbar {
    fn is_paused(&self, board: &Board) -> bool {
        self.asked.filter(|&(number, _)| number > board.answered).map_or(board.paused, |(_, paused)| paused)
    }

    pub(super) fn toggle_pause(&mut self, board: &Board, live: &Live) {
        let paused = !self.is_paused(board);
        self.asked = Some((live.send(Request::Pause(paused)), paused));
    }

    fn show_speed(&mut self, ui: &mut Ui, live: &Live, is_roomy: bool) {
        ui.spacing_mut().slider_width = if is_roomy { 130.0 } else { 80.0 };
        let slider = ui.add(Slider::new(&mut self.notch, 0..=PACES.len() - 1).show_value(false));
        let pace = PACES[self.notch];
        if slider.on_hover_text("Speed, in steps a second. It never changes a result.").changed() {
            live.send(Request::Pace(pace));
        }
        let text = if pace.is_finite() { format!("{pace} / s") } else { "no limit".to_owned() };
        fixed(ui, 58.0, theme::quiet(text));
    }

    fn show_seed(&mut self, ui: &mut Ui, board: &Board, live: &Live) {
        let fault = self.seed.trim().parse::<u64>().is_err().then_some(theme::FAULT);
        let field = TextEdit::singleline(&mut self.seed).desired_width(78.0).margin(vec2(6.0, 4.0));
        let field =
            ui.add(field.text_color_opt(fault)).on_hover_text("Type a seed and press Enter to run it");
        if field.lost_focus()
            && ui.input(|input| input.key_pressed(super::egui::Key::Enter))
            && let Ok(seed) = self.seed.trim().parse()
        {
            live.send(Request::Restart(seed));
        } else if !field.has_focus() {
            self.seed = board.seed.to_string();
        }
    }
}

/// A label that does not push its neighbours about as it changes.
fn fixed(ui: &mut Ui, width: f32, text: RichText) {
    ui.allocate_ui_with_layout(vec2(width, 28.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(width);
        ui.add(super::egui::Label::new(text).extend());
    });
}

impl Toolbar {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        board: &Board,
        live: &Live,
        world: &mut WorldPanel,
        shows_help: &mut bool,
    ) {
        let is_roomy = ui.available_width() >= ROOMY;
        let button = |sign: &str, word: &str| {
            let text = if is_roomy { format!("{sign}  {word}") } else { sign.to_owned() };
            Button::new(text).min_size(vec2(34.0, 28.0))
        };
        ui.spacing_mut().interact_size.y = 28.0;
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.horizontal_wrapped(|ui| {
            let pause = match self.is_paused(board) {
                true => button("▶", "Resume").fill(theme::ACCENT),
                false => button("⏸", "Pause"),
            };
            let pause = pause.min_size(vec2(if is_roomy { 98.0 } else { 36.0 }, 28.0));
            if ui.add(pause).on_hover_text("Pause or resume (Space)").clicked() {
                self.toggle_pause(board, live);
            }
            if ui.add(button("⏭", "Step")).on_hover_text("Make one step (F10)").clicked() {
                live.send(Request::Step);
            }
            if ui.add(button("⏹", "Stop")).on_hover_text("End every job and keep the world (F8)").clicked()
            {
                live.send(Request::StopAll);
            }
            ui.add_space(8.0);
            self.show_speed(ui, live, is_roomy);
            ui.label(theme::quiet("step"));
            fixed(ui, if is_roomy { 84.0 } else { 62.0 }, RichText::new(board.ticks.to_string()).size(17.0));
            ui.label(theme::quiet("seed"));
            self.show_seed(ui, board, live);
            if ui.add(button("⟲", "Run again")).on_hover_text("Run this seed again (F5)").clicked() {
                live.send(Request::Restart(board.seed));
            }
            if ui.add(button("🎲", "New seed")).on_hover_text("Run a new seed").clicked() {
                live.send(Request::Restart(crate::app::live::draw_seed()));
            }
            if ui.available_size_before_wrap().x < 120.0 {
                return;
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add(Button::new("?").min_size(vec2(30.0, 28.0))).on_hover_text("Keys (F1)").clicked() {
                    *shows_help ^= true;
                }
                if ui.add(button("📷", "Picture")).on_hover_text("Save the view as a PNG (F12)").clicked() {
                    world.save_picture();
                }
                if ui.add(button("⛶", "Fit")).on_hover_text("Show the whole world (Home)").clicked() {
                    world.camera.fit();
                }
            });
        });
    }
}
