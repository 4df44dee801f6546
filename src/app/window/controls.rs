//! The program's own buttons, sliders, switches, choosers, keys, monitors and charts, in the order declared.

use std::collections::HashMap;
use std::time::Duration;

use super::charts;
use super::egui::{
    self, Align, Button, ComboBox, DragValue, Label, Layout, RichText, ScrollArea, Sense, Slider,
    SliderClamping, Ui, vec2,
};
use super::theme::{self, colors};
use crate::app::live::Live;
use crate::live::board::{Board, Reading, Widget};
use crate::live::{Request, wording};
use crate::value::Value;

/// A monitor shows this many characters of a long text or list.
const LONGEST_READING: usize = 120;

/// A button is stopped at the end of its round, unless the round has already lasted this long.
const STUCK: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Controls {
    /// What the user has done to the widget at each place, and its request's number. It shows at once,
    /// though a slow round may keep it from the board for a while.
    asked: HashMap<usize, (u64, Value)>,
    wish: Option<(usize, charts::Wish)>,
}

impl Controls {
    /// Reports what the user wants of a chart, and its place.
    pub(super) fn show(&mut self, ui: &mut Ui, board: &Board, live: &Live) -> Option<(usize, charts::Wish)> {
        self.asked.retain(|_, (number, _)| *number > board.answered);
        let widgets: Vec<_> = board.widgets.iter().enumerate().collect();
        let is_alike = |a: &(usize, &Widget), b: &(usize, &Widget)| {
            std::mem::discriminant(a.1) == std::mem::discriminant(b.1)
        };
        ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
            theme::panel().show(ui, |ui| {
                for group in widgets.chunk_by(is_alike) {
                    let mut show_all = |ui: &mut Ui| {
                        for &(place, widget) in group {
                            self.show_captioned(ui, place, widget, board, live);
                        }
                    };
                    match group[0].1 {
                        Widget::Button { .. } => self.show_buttons(ui, group, board, live),
                        Widget::Monitor { .. } => drop(theme::well().show(ui, |ui| {
                            ui.spacing_mut().item_spacing.y = 2.0;
                            show_all(ui);
                        })),
                        _ => show_all(ui),
                    }
                    ui.add_space(4.0);
                }
            });
        });
        self.wish.take()
    }

    pub(super) fn show_only_buttons(&mut self, ui: &mut Ui, board: &Board, live: &Live) {
        self.asked.retain(|_, (number, _)| *number > board.answered);
        let mut buttons: Vec<_> = board.widgets.iter().enumerate().collect();
        buttons.retain(|(_, widget)| matches!(widget, Widget::Button { .. }));
        self.show_buttons(ui, &buttons, board, live);
    }

    fn shown(&self, place: usize) -> Option<&Value> {
        self.asked.get(&place).map(|(_, value)| value)
    }

    fn set(&mut self, place: usize, name: &str, value: Value, live: &Live) {
        self.asked.insert(place, (live.send(Request::Set(name.to_owned(), value.clone())), value));
    }

    /// Buttons that follow each other share rows, and fill them.
    fn show_buttons(&mut self, ui: &mut Ui, group: &[(usize, &Widget)], board: &Board, live: &Live) {
        let font = egui::TextStyle::Button.resolve(ui.style());
        let painter = ui.painter().clone();
        let width_of = |widget: &Widget| match widget {
            Widget::Button { label, forever, .. } => {
                let text = painter.layout_no_wrap(label.clone(), font.clone(), colors().text);
                text.size().x + if *forever { 52.0 } else { 32.0 }
            }
            _ => 0.0,
        };
        let room = ui.available_width() + 8.0;
        let mut rest = group;
        while !rest.is_empty() {
            let fits =
                |count: &usize| rest[..*count].iter().all(|(_, each)| width_of(each) * *count as f32 <= room);
            let most = (2..=rest.len()).take_while(fits).last().unwrap_or(1);
            let row;
            (row, rest) = rest.split_at(rest.len().div_ceil(rest.len().div_ceil(most)));
            ui.columns(row.len(), |columns| {
                for (ui, &(place, widget)) in columns.iter_mut().zip(row) {
                    self.show_captioned(ui, place, widget, board, live);
                }
            });
        }
    }

    /// A caption stands under what the user sets, and in place of a key's code. Elsewhere it is a tooltip.
    fn show_captioned(&mut self, ui: &mut Ui, place: usize, widget: &Widget, board: &Board, live: &Live) {
        let caption = board.captions.get(place).map_or("", String::as_str);
        let is_setting =
            matches!(widget, Widget::Slider { .. } | Widget::Switch { .. } | Widget::Chooser { .. });
        let shown = ui.push_id(place, |ui| {
            if is_setting {
                ui.spacing_mut().item_spacing.y = 2.0;
            }
            self.show_widget(ui, place, widget, caption, live);
            if is_setting && !caption.is_empty() {
                ui.add(Label::new(theme::quiet(caption).small()).wrap());
            }
        });
        let is_tooltip = !(is_setting || caption.is_empty() || matches!(widget, Widget::Key { .. }));
        if is_tooltip && ui.rect_contains_pointer(shown.response.rect) {
            shown.response.show_tooltip_text(caption);
        }
    }

    fn show_widget(&mut self, ui: &mut Ui, place: usize, widget: &Widget, caption: &str, live: &Live) {
        match widget {
            Widget::Button { label, forever, running } => {
                let running = self.shown(place).and_then(Value::as_bool).unwrap_or(*running);
                let button =
                    theme::lit(if *forever { format!("{label}  ↻") } else { label.clone() }, running)
                        .truncate();
                let button = ui.add_sized([ui.available_width(), 32.0], button);
                if button.clicked() {
                    let is_stuck = running && live.busy_for() > STUCK;
                    let request = if is_stuck { Request::BreakOff } else { Request::Press };
                    self.asked.insert(place, (live.send(request(label.clone())), Value::from(!running)));
                }
                if running {
                    button.on_hover_text("Running. Press again to stop it.");
                }
            }
            &Widget::Slider { ref name, value, least, most, step } => {
                let value = self.shown(place).and_then(Value::as_number).unwrap_or(value);
                if let Some(value) = slider(ui, name, value, [least, most, step]) {
                    self.set(place, name, value.into(), live);
                }
            }
            Widget::Switch { name, on } => {
                let on = self.shown(place).and_then(Value::as_bool).unwrap_or(*on);
                if row(ui, name.into(), |ui| switch(ui, on)) {
                    self.set(place, name, (!on).into(), live);
                }
            }
            Widget::Chooser { name, value, choices } => {
                let value = self.shown(place).unwrap_or(value);
                if let Some(choice) = row(ui, name.into(), |ui| chooser(ui, value, choices)) {
                    self.set(place, name, choice, live);
                }
            }
            Widget::Key { key, action } => {
                let action = if caption.is_empty() { action } else { caption };
                ui.horizontal(|ui| {
                    let name = if key == " " { "space" } else { key };
                    let cap = Button::new(RichText::new(name).monospace()).min_size(vec2(28.0, 24.0));
                    if ui.add(cap.fill(colors().well).stroke((1.0, colors().raised))).clicked() {
                        live.send(Request::Key(key.clone()));
                    }
                    ui.add(Label::new(theme::quiet(action).small()).truncate());
                });
            }
            Widget::Monitor { label, reading } => row(ui, theme::quiet(label), |ui| monitor(ui, reading)),
            Widget::Chart(_) | Widget::Histogram { .. } => {
                if let Some(wish) = charts::show(ui, widget, false, live) {
                    self.wish = Some((place, wish));
                }
            }
        }
    }
}

/// Something at the right, and its name in what room is left.
fn row<T>(ui: &mut Ui, name: RichText, right: impl FnOnce(&mut Ui) -> T) -> T {
    let size = vec2(ui.available_width(), 24.0);
    let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let answer = right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(name).truncate()));
        answer
    });
    row.inner
}

fn monitor(ui: &mut Ui, reading: &Reading) {
    let text = match reading {
        Ok(Value::Number(number)) => wording::reading(*number),
        Ok(other) => other.shortened(LONGEST_READING),
        Err(_) => "–".to_owned(),
    };
    let room = vec2(ui.available_width() * 0.6, 24.0);
    ui.allocate_ui(room, |ui| {
        let label = ui.add(Label::new(RichText::new(text).size(17.0)).truncate());
        match reading {
            Ok(number @ Value::Number(_)) => drop(label.on_hover_text(number.to_string())),
            Ok(_) => {}
            Err(reason) => drop(label.on_hover_text(reason)),
        }
    });
}

/// Reports a choice that was clicked.
fn chooser(ui: &mut Ui, value: &Value, choices: &[Value]) -> Option<Value> {
    let text = |value: &Value| value.shortened(LONGEST_READING);
    let size = vec2(ui.available_width() * 0.55, 24.0);
    let menu = ComboBox::from_id_salt("menu").width(size.x).truncate().selected_text(text(value));
    let mut clicked = None;
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        menu.show_ui(ui, |ui| {
            for choice in choices {
                if ui
                    .selectable_label(choice == value, RichText::new(text(choice)).color(colors().text))
                    .clicked()
                {
                    clicked = Some(choice.clone());
                }
            }
        })
    });
    clicked
}

/// Reports whether it was clicked.
fn switch(ui: &mut Ui, on: bool) -> bool {
    let (track, response) = ui.allocate_exact_size(vec2(40.0, 22.0), Sense::click());
    let along = ui.ctx().animate_bool(response.id, on);
    ui.painter().rect_filled(track, 11.0, if on { theme::ACCENT } else { colors().hovered });
    ui.painter().circle_filled(
        track.left_center() + vec2(11.0 + 18.0 * along, 0.0),
        8.0,
        egui::Color32::WHITE,
    );
    response.clicked()
}

/// Reports a new value. The rail keeps to the slider's steps; a typed number is taken as it is.
fn slider(ui: &mut Ui, name: &str, value: f64, [least, most, step]: [f64; 3]) -> Option<f64> {
    let mut typed = value;
    let mut slid = value;
    ui.spacing_mut().item_spacing.y = 2.0;
    let field = row(ui, name.into(), |ui| {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = colors().well;
        let field = DragValue::new(&mut typed).speed(0.0).update_while_editing(false);
        let field = ui.add(field.custom_formatter(|number, _| Value::from(number).to_string()));
        field.on_hover_cursor(egui::CursorIcon::Text)
    });
    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().interact_size.y = 18.0;
    let rail = Slider::new(&mut slid, least..=most).clamping(SliderClamping::Edits).smart_aim(false);
    let rail = ui.add(theme::rail(rail));
    let new = if rail.changed() { snap(slid, [least, most, step]) } else { typed };
    ((rail.changed() || field.changed()) && new.is_finite() && new != value).then_some(new)
}

/// The nearest of a slider's steps, without the dust that makes 0.1 * 3 into 0.30000000000000004.
fn snap(value: f64, [least, most, step]: [f64; 3]) -> f64 {
    let decimals = |number: f64| number.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
    let stepped = (least + ((value - least) / step).round() * step).min(most).max(least);
    let digits = decimals(least).max(decimals(most)).max(decimals(step));
    format!("{stepped:.digits$}").parse().unwrap_or(stepped)
}

#[test]
fn a_slider_gives_the_numbers_that_one_would_type() {
    assert_eq!(snap(0.31, [0.0, 1.0, 0.1]), 0.3);
    assert_eq!(snap(8.9, [2.0, 100.0, 5.0]), 7.0);
    assert_eq!(snap(100.0, [2.0, 100.0, 5.0]), 100.0);
    assert_eq!(snap(-0.034, [-0.055, 0.055, 0.01]), -0.035);
}
