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
use crate::live::Request;
use crate::live::board::Board;
use crate::live::view::{ControlView, Widget};
use crate::value::Value;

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
        let widgets: Vec<_> = board.controls.iter().enumerate().collect();
        let is_alike = |a: &(usize, &ControlView), b: &(usize, &ControlView)| {
            std::mem::discriminant(&a.1.widget) == std::mem::discriminant(&b.1.widget)
        };
        ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
            theme::panel().show(ui, |ui| {
                for group in widgets.chunk_by(is_alike) {
                    let mut show_all = |ui: &mut Ui| {
                        for &(place, widget) in group {
                            self.show_captioned(ui, place, widget, live);
                        }
                    };
                    match group[0].1.widget {
                        Widget::Button { .. } => self.show_buttons(ui, group, live),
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
        let mut buttons: Vec<_> = board.controls.iter().enumerate().collect();
        buttons.retain(|(_, control)| matches!(control.widget, Widget::Button { .. }));
        self.show_buttons(ui, &buttons, live);
    }

    fn shown(&self, place: usize) -> Option<&Value> {
        self.asked.get(&place).map(|(_, value)| value)
    }

    fn set(&mut self, place: usize, name: &str, value: Value, live: &Live) {
        self.asked.insert(place, (live.send(Request::Set(name.to_owned(), value.clone())), value));
    }

    /// Buttons that follow each other share rows, and fill them.
    fn show_buttons(&mut self, ui: &mut Ui, group: &[(usize, &ControlView)], live: &Live) {
        let font = egui::TextStyle::Button.resolve(ui.style());
        let painter = ui.painter().clone();
        let width_of = |control: &ControlView| {
            let text = painter.layout_no_wrap(control.label.clone(), font.clone(), colors().text);
            let is_forever = matches!(control.widget, Widget::Button { is_forever: true, .. });
            text.size().x + if is_forever { 52.0 } else { 32.0 }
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
                    self.show_captioned(ui, place, widget, live);
                }
            });
        }
    }

    /// A caption stands under what the user sets, and in place of a key's code. Elsewhere it is a tooltip.
    fn show_captioned(&mut self, ui: &mut Ui, place: usize, control: &ControlView, live: &Live) {
        let ControlView { caption, widget, .. } = control;
        let is_setting = matches!(
            widget,
            Widget::Slider { .. } | Widget::Switch { .. } | Widget::Chooser { .. } | Widget::Input { .. }
        );
        let shown = ui.push_id(place, |ui| {
            if is_setting {
                ui.spacing_mut().item_spacing.y = 2.0;
            }
            self.show_widget(ui, place, control, live);
            if is_setting && !caption.is_empty() {
                ui.add(Label::new(theme::quiet(caption).small()).wrap());
            }
        });
        let is_tooltip = !(is_setting || caption.is_empty() || matches!(widget, Widget::Key { .. }));
        if is_tooltip && ui.rect_contains_pointer(shown.response.rect) {
            shown.response.show_tooltip_text(caption);
        }
    }

    fn show_widget(&mut self, ui: &mut Ui, place: usize, control: &ControlView, live: &Live) {
        let ControlView { label, caption, widget } = control;
        match widget {
            Widget::Button { is_forever, is_on } => {
                let running = self.shown(place).and_then(Value::as_bool).unwrap_or(*is_on);
                let button =
                    theme::lit(if *is_forever { format!("{label}  ↻") } else { label.clone() }, running)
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
            Widget::Slider { value, range, warning } => {
                let value = self.shown(place).and_then(Value::as_number).unwrap_or(*value);
                if let Some(value) = slider(ui, label, value, *range) {
                    self.set(place, label, value.into(), live);
                }
                if let Some(warning) = warning {
                    ui.add(Label::new(RichText::new(warning).small().color(colors().warning)).wrap());
                }
            }
            Widget::Switch { is_on } => {
                let on = self.shown(place).and_then(Value::as_bool).unwrap_or(*is_on);
                if row(ui, label.into(), |ui| switch(ui, on)) {
                    self.set(place, label, (!on).into(), live);
                }
            }
            Widget::Chooser { chosen, choices } => {
                let chosen = self.shown(place).and_then(Value::as_number).map(|it| it as usize).or(*chosen);
                if let Some(choice) = row(ui, label.into(), |ui| chooser(ui, chosen, choices)) {
                    let number = live.send(Request::Choose(label.clone(), choice));
                    self.asked.insert(place, (number, (choice as f64).into()));
                }
            }
            Widget::Input { text } => {
                let text = self.shown(place).map_or_else(|| text.clone(), Value::to_string);
                if let Some(typed) = row(ui, label.into(), |ui| input_box(ui, text)) {
                    self.set(place, label, typed.as_str().into(), live);
                }
            }
            Widget::Key { action } => {
                let action = if caption.is_empty() { action } else { caption };
                ui.horizontal(|ui| {
                    let name = if label == " " { "space" } else { label };
                    let cap = Button::new(RichText::new(name).monospace()).min_size(vec2(28.0, 24.0));
                    if ui.add(cap.fill(colors().well).stroke((1.0, colors().raised))).clicked() {
                        live.send(Request::Key(label.clone()));
                    }
                    ui.add(Label::new(theme::quiet(action).small()).truncate());
                });
            }
            Widget::Monitor { text, detail } => row(ui, theme::quiet(label), |ui| monitor(ui, text, detail)),
            Widget::Chart { chart } => {
                if let Some(wish) = charts::show(ui, chart, false, live) {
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

fn monitor(ui: &mut Ui, text: &str, detail: &str) {
    let room = vec2(ui.available_width() * 0.6, 24.0);
    ui.allocate_ui(room, |ui| {
        let label = ui.add(Label::new(RichText::new(text).size(17.0)).truncate());
        if !detail.is_empty() {
            label.on_hover_text(detail);
        }
    });
}

/// Reports what was typed, once the box is left.
fn input_box(ui: &mut Ui, shown: String) -> Option<String> {
    let id = ui.id().with("typed");
    let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| shown.clone());
    let field = ui.add(egui::TextEdit::singleline(&mut text).desired_width(ui.available_width() * 0.5));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    (field.lost_focus() && text != shown).then_some(text)
}

/// Reports a choice that was clicked.
fn chooser(ui: &mut Ui, chosen: Option<usize>, choices: &[String]) -> Option<usize> {
    let text = chosen.and_then(|place| choices.get(place)).map_or("", String::as_str);
    let size = vec2(ui.available_width() * 0.55, 24.0);
    let menu = ComboBox::from_id_salt("menu").width(size.x).truncate().selected_text(text);
    let mut clicked = None;
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        menu.show_ui(ui, |ui| {
            for (place, choice) in choices.iter().enumerate() {
                let text = RichText::new(choice).color(colors().text);
                if ui.selectable_label(chosen == Some(place), text).clicked() {
                    clicked = Some(place);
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
