//! The bar at the top: time, the seed, and the view.

use super::desk::Desk;
use super::egui::{Align, Button, Layout, RichText, Slider, TextEdit, Ui, vec2};
use super::panels::{Pane, Panels};
use super::theme::{self, colors};
use super::world_panel::WorldPanel;
use crate::app::live::Live;
use crate::live::board::Board;
use crate::live::{Request, USUAL_PACE};

/// The notches of the speed slider, in steps a second.
const PACES: [f64; 12] =
    [1.0, 2.0, 4.0, 8.0, 15.0, 30.0, USUAL_PACE, 120.0, 250.0, 500.0, 2000.0, f64::INFINITY];

/// In a narrower bar, in points, buttons lose their words and keep their signs.
const ROOMY: f32 = 1250.0;

/// The width of the buttons at the right.
const VIEW_BUTTONS: f32 = 305.0;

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
        ui.spacing_mut().slider_width = if is_roomy { 96.0 } else { 80.0 };
        let slider = ui.add(theme::rail(Slider::new(&mut self.notch, 0..=PACES.len() - 1)));
        let pace = PACES[self.notch];
        if slider.on_hover_text("Speed, in steps a second. It never changes a result.").changed() {
            live.send(Request::Pace(pace));
        }
        let text = if pace.is_finite() { format!("{pace} / s") } else { "no limit".to_owned() };
        fixed(ui, 58.0, theme::quiet(text));
    }

    fn show_seed(&mut self, ui: &mut Ui, board: &Board, live: &Live) {
        let fault = self.seed.trim().parse::<u64>().is_err().then_some(colors().fault);
        let field = TextEdit::singleline(&mut self.seed).desired_width(82.0).margin(vec2(6.0, 4.0));
        let mut output = field.text_color_opt(fault).show(ui);
        if output.response.gained_focus() {
            theme::select_all(&mut output, &self.seed);
        }
        let field = output.response.on_hover_text("Type a seed and press Enter to run it");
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
        panels: &mut Panels,
        desk: &Desk,
    ) {
        let is_roomy = ui.available_width() >= ROOMY;
        let text =
            |sign: &str, word: &str| if is_roomy { format!("{sign}  {word}") } else { sign.to_owned() };
        let button = |sign: &str, word: &str| Button::new(text(sign, word)).min_size(vec2(34.0, 28.0));
        ui.spacing_mut().interact_size.y = 28.0;
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.horizontal_wrapped(|ui| {
            if ui.add(button("☰", "Models")).on_hover_text("The gallery, New and Open (Ctrl G)").clicked() {
                panels.shows_gallery = true;
            }
            ui.add_space(8.0);
            let pause = match self.is_paused(board) {
                _ if board.has_ended => button("✔", "Ended"),
                true => theme::lit(text("▶", "Resume"), true),
                false => button("⏸", "Pause"),
            };
            let pause = pause.min_size(vec2(if is_roomy { 98.0 } else { 36.0 }, 28.0));
            let pause = ui.add_enabled(!board.has_ended, pause).on_disabled_hover_text("The run has ended");
            if pause.on_hover_text("Pause or resume (Space)").clicked() {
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
            fixed(ui, 62.0, RichText::new(board.ticks.to_string()).size(17.0));
            ui.label(theme::quiet("seed"));
            self.show_seed(ui, board, live);
            if ui.add(button("⟲", "Run again")).on_hover_text("Run again, with this seed (F5)").clicked() {
                live.send(Request::Restart(board.seed));
            }
            if ui.add(sign("🎲")).on_hover_text("Run a new seed").clicked() {
                live.send(Request::Restart(crate::app::live::draw_seed()));
            }
            if ui.available_size_before_wrap().x < VIEW_BUTTONS {
                ui.end_row();
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                show_panes(ui, board, live, panels, desk);
                ui.add_space(8.0);
                show_view(ui, world, panels, desk);
            });
        });
    }
}

fn sign(sign: &str) -> Button<'_> {
    Button::new(sign).min_size(vec2(34.0, 28.0))
}

fn show_panes(ui: &mut Ui, board: &Board, live: &Live, panels: &mut Panels, desk: &Desk) {
    let rules = if desk.drafts.unsaved().is_empty() { "Rules" } else { "Rules •" };
    for (pane, name, purpose) in [
        (Pane::About, "About", "What the model shows (F3)"),
        (Pane::Rules, rules, "Read and change the program (F2)"),
    ] {
        let button = theme::lit(name, panels.shows(pane, board)).min_size(vec2(66.0, 28.0));
        if ui.add(button).on_hover_text(purpose).clicked() {
            panels.toggle(pane, board, live);
        }
    }
}

fn show_view(ui: &mut Ui, world: &mut WorldPanel, panels: &mut Panels, desk: &Desk) {
    panels.shows_help ^= ui.add(sign("?")).on_hover_text("Keys (F1)").clicked();
    show_theme_button(ui, 28.0);
    if ui.add(sign("📷")).on_hover_text("Save the view as a PNG (F12)").clicked() {
        world.save_picture(desk.title());
    }
    if ui.add(sign("⛶")).on_hover_text("Show the whole world (Home)").clicked() {
        world.camera.fit();
    }
}

pub(super) fn show_theme_button(ui: &mut Ui, height: f32) {
    let button = Button::new(if theme::is_light() { "🌙" } else { "☀" }).min_size(vec2(34.0, height));
    if ui.add(button).on_hover_text("Light or dark (F6)").clicked() {
        theme::toggle(ui.ctx());
    }
}
