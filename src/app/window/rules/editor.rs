//! egui's text field, with the keys and marks of an editor of code. Places are bytes of the draft's text.

use std::collections::HashSet;
use std::ops::Range;

use super::help;
use super::offers::Offers;
use super::page::{self, Page};
use crate::advice::Document;
use crate::advice::document::{Problem, Role};
use crate::app::window::egui::text::{CCursor, CCursorRange};
use crate::app::window::egui::text_edit::TextEditOutput;
use crate::app::window::egui::util::undoer::Undoer;
use crate::app::window::egui::{
    self, Align, Event, EventFilter, Id, Key, Margin, Modifiers, ScrollArea, Shape, StrokeKind, TextEdit, Ui,
};
use crate::app::window::theme;
use crate::app::window::theme::colors;
use crate::diagnostic::{Edit, Mend};
use crate::live::board::{Board, Cause};
use crate::live::draft::Draft;

/// Words are offered unasked once this many bytes of one are typed.
const OFFERED_AFTER: usize = 2;

#[derive(Default)]
pub(super) struct Editor {
    selection: Range<usize>,
    /// Whether the field has yet to hear of `selection`.
    has_moved: bool,
    was_shown: bool,
    pub wants_focus: bool,
    /// The numbers of the lines that `why` names.
    pub lines_that_ran: Vec<usize>,
    /// A place to scroll to.
    pub reveal: Option<usize>,
    pub offers: Option<Offers>,
    /// The field's own also takes each move of the cursor for a step.
    history: Undoer<String>,
    /// The title of the answer to `why` that was last scrolled to.
    explained: String,
}

#[derive(Default)]
pub(super) struct Found {
    pub all: Vec<Range<usize>>,
    pub current: Option<Range<usize>>,
}

impl Found {
    /// Placing one takes as long as the text is, so only those in sight are marked.
    pub(super) fn marks(&self, page: &Page, in_sight: Range<usize>) -> Vec<Shape> {
        let seen = self.all.iter().filter(|found| found.end > in_sight.start && found.start <= in_sight.end);
        let fill = |place| Shape::rect_filled(place, 2.0, theme::CHOSEN.gamma_multiply(0.22));
        let outline = |place| Shape::rect_stroke(place, 2.0, (1.5, colors().warning), StrokeKind::Outside);
        let current = self.current.iter().flat_map(|range| page.boxes(range.clone())).map(outline);
        seen.flat_map(|range| page.boxes(range.clone())).map(fill).chain(current).collect()
    }
}

/// Keeps egui from taking the focus away at Esc, Tab or an arrow.
pub(super) fn keep_keys(ui: &Ui, id: Id) {
    let all = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(id, all));
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

impl Editor {
    pub(super) fn cursor(&self) -> usize {
        self.selection.end
    }

    pub(super) fn go_to(&mut self, selection: Range<usize>) {
        self.reveal = Some(selection.start);
        self.select(selection);
    }

    fn select(&mut self, selection: Range<usize>) {
        self.selection = selection;
        self.has_moved = true;
        self.wants_focus = true;
        self.offers = None;
    }

    /// Half a word is no mistake yet.
    pub(super) fn is_being_typed(&self, problem: &Problem) -> bool {
        self.offers.as_ref().is_some_and(|offers| offers.range == problem.range)
    }

    /// The selection keeps its place in the text around.
    fn replace(&mut self, draft: &mut Draft, old: Range<usize>, new: &str) {
        let mut text = draft.text().to_owned();
        text.replace_range(old.clone(), new);
        draft.edit(&text);
        let moved = |at: usize| if at < old.start { at } else { at.max(old.end) - old.len() + new.len() };
        self.select(moved(self.selection.start)..moved(self.selection.end));
    }

    fn indent(&mut self, draft: &mut Draft, at: usize) {
        let (margin, wanted) = draft.document.indentation(at);
        if draft.text()[margin.clone()] != wanted {
            self.replace(draft, margin, &wanted);
        }
    }

    fn indent_selection(&mut self, draft: &mut Draft) {
        let further_lines = draft.text()[self.selection.clone()].trim_end().matches('\n').count();
        let mut at = line_start(draft.text(), self.selection.start);
        for _ in 0..=further_lines {
            self.indent(draft, at);
            at += draft.text()[at..].find('\n').map_or(0, |end| end + 1);
        }
    }

    pub(super) fn undo(&mut self, draft: &mut Draft) {
        let old = self.history.undo(&draft.text().to_owned()).cloned();
        old.inspect(|old| self.restore(draft, old));
    }

    /// The cursor goes to the end of what differs.
    fn restore(&mut self, draft: &mut Draft, text: &str) {
        let [old, new] = [draft.text().as_bytes(), text.as_bytes()];
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let at = text.ceil_char_boundary(text.len() - tail);
        draft.edit(text);
        self.select(at..at);
    }

    /// One undo takes the whole mend back.
    pub(super) fn mend(&mut self, draft: &mut Draft, mend: &Mend) {
        self.history.add_undo(&draft.text().to_owned());
        self.restore(draft, &Edit::apply_all(&mend.edits, draft.text(), 0));
    }

    fn accept(&mut self, draft: &mut Draft) {
        if let Some(offers) =
            self.offers.take().filter(|offers| draft.text().get(offers.range.clone()).is_some())
        {
            self.replace(draft, offers.range.clone(), offers.word());
        }
    }

    /// Each of these keys has a frame to itself.
    fn take_keys(&mut self, ui: &Ui, draft: &mut Draft) {
        let pressed_with = |held, key| ui.input_mut(|input| input.consume_key(held, key));
        let pressed = |key| pressed_with(Modifiers::NONE, key);
        if let Some(offers) = &mut self.offers {
            if pressed(Key::ArrowDown) {
                offers.step(true);
            } else if pressed(Key::ArrowUp) {
                offers.step(false);
            } else if pressed(Key::Tab) || (offers.was_moved && pressed(Key::Enter)) {
                self.accept(draft);
            } else if pressed(Key::Escape) {
                self.offers = None;
            }
        }
        let follows_word = draft.text()[..self.cursor()].ends_with(|last: char| !last.is_whitespace());
        if pressed(Key::Enter) {
            self.replace(draft, self.selection.clone(), "\n");
            self.indent(draft, self.cursor());
        } else if pressed_with(Modifiers::CTRL, Key::Space)
            || (follows_word && self.selection.is_empty() && pressed(Key::Tab))
        {
            self.offers = Offers::at(&draft.document, self.cursor());
        } else if pressed(Key::Tab) {
            self.indent_selection(draft);
        } else if pressed_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
            || pressed_with(Modifiers::COMMAND, Key::Y)
        {
            let new = self.history.redo(&draft.text().to_owned()).cloned();
            new.inspect(|new| self.restore(draft, new));
        } else if pressed_with(Modifiers::COMMAND, Key::Z) {
            self.undo(draft);
        }
    }

    fn after_typing(&mut self, draft: &mut Draft, has_added: bool) {
        let at = self.cursor();
        let line = draft.text()[line_start(draft.text(), at)..at].trim_start();
        // One letter more may make another word of `end`.
        if has_added && (line == "]" || (line.starts_with("end") && line.len() <= 4)) {
            return self.indent(draft, at);
        }
        let is_wanted = has_added || self.offers.is_some();
        let follows_word = draft.text()[..at].ends_with(|last: char| !last.is_whitespace() && last != '[');
        self.offers = (is_wanted && follows_word).then(|| Offers::at(&draft.document, at)).flatten();
        self.offers.take_if(|offers| at < offers.range.start + OFFERED_AFTER);
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        place: usize,
        draft: &mut Draft,
        board: &Board,
        found: &Found,
    ) {
        let id = Id::new(("rules", draft.model, place));
        // The text may have been changed from outside.
        let [start, end] =
            [self.selection.start, self.selection.end].map(|at| draft.text().floor_char_boundary(at));
        self.selection = start..end;
        self.history.feed_state(ui.input(|input| input.time), &draft.text().to_owned());
        if ui.memory(|memory| memory.has_focus(id)) {
            self.take_keys(ui, draft);
        }
        let height = ui.available_height();
        let scroll = ScrollArea::vertical().id_salt(id).auto_shrink(false).drag_to_scroll(false);
        scroll.animated(false).min_scrolled_height(0.0).show(ui, |ui| {
            let under_text = ui.painter().add(Shape::Noop);
            let has_moved = self.has_moved;
            let field = self.show_field(ui, id, draft, height);
            let text = field.galley.text();
            let page = Page {
                text,
                galley: &field.galley,
                corner: field.galley_pos,
                width: ui.max_rect().x_range(),
            };
            page.number_lines(ui);
            let mut marks = self.marks_of_run(&page, draft, board, field.response.has_focus());
            marks.extend(self.marks_of_text(&page, &draft.document, field.response.has_focus()));
            marks.extend(found.marks(&page, page.in_sight(ui)));
            ui.painter().set(under_text, marks);
            let is_first_sight =
                !std::mem::replace(&mut self.was_shown, true) && !has_moved && !draft.is_new();
            if let Some(at) = self.reveal.take() {
                ui.scroll_to_rect(page.place(at), Some(Align::Center));
            } else if has_moved {
                ui.scroll_to_rect(page.place(self.cursor()).expand(8.0), None);
            } else if is_first_sight {
                self.skip_head(ui, &page, &draft.document, height);
            }
            if let Some(offers) = &mut self.offers {
                if offers.show(ui.ctx(), page.place(offers.range.start), &draft.document) {
                    self.accept(draft);
                }
            } else if let Some(at) = field.response.hover_pos().and_then(|point| page.byte_at(point)) {
                explain(&field.response, &draft.document, at);
            }
        });
    }

    /// A long head comment would leave no room for the rules, and the About pane has it.
    fn skip_head(&mut self, ui: &Ui, page: &Page, document: &Document, height: f32) {
        let Some((first, _)) = document.colors().find(|(_, role)| *role != Role::Comment) else { return };
        let place = page.place(first.start);
        if place.top() - page.corner.y > height / 3.0 {
            ui.scroll_to_rect(place, Some(Align::TOP));
            (self.selection, self.has_moved) = (first.start..first.start, true);
        }
    }

    fn show_field(&mut self, ui: &mut Ui, id: Id, draft: &mut Draft, height: f32) -> TextEditOutput {
        let mut text = draft.text().to_owned();
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        if std::mem::take(&mut self.has_moved) {
            let cursor = |at: usize| CCursor::new(text[..at].chars().count());
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(cursor(self.selection.start), cursor(self.cursor()))));
        }
        state.clear_undoer();
        state.store(ui.ctx(), id);

        let digits = text.lines().count().max(10).ilog10() as i8 + 1;
        let margin = Margin { left: 20 + 7 * digits, right: 8, top: 6, bottom: 6 };
        let mut lay_out = |ui: &Ui, text: &str, width| {
            if text != draft.text() {
                draft.edit(text);
            }
            page::lay_out(ui, &draft.document, width)
        };
        let field = TextEdit::multiline(&mut text).id(id).code_editor().frame(false).margin(margin);
        let field = field.desired_width(f32::INFINITY).min_size(egui::vec2(0.0, height)).cursor_at_end(false);
        let field = field.layouter(&mut lay_out).show(ui);
        if std::mem::take(&mut self.wants_focus) {
            field.response.request_focus();
        }
        keep_keys(ui, id);

        let before = self.selection.clone();
        if let Some(range) = field.cursor_range.map(|range| range.as_sorted_char_range()) {
            let text = draft.text();
            let byte = |index| text.char_indices().nth(index).map_or(text.len(), |(at, _)| at);
            self.selection = byte(range.start)..byte(range.end);
        }
        let is_letter = |event: &Event| matches!(event, Event::Text(text) if text.chars().count() == 1);
        if field.response.changed() {
            self.after_typing(draft, ui.input(|input| input.events.iter().any(is_letter)));
        } else if self.selection != before || !field.response.has_focus() {
            let pointer = ui.ctx().pointer_latest_pos();
            self.offers.take_if(|offers| {
                self.selection != before || !pointer.is_some_and(|at| offers.place.contains(at))
            });
        }
        field
    }

    /// The lines that `why` names, and the one that has failed.
    fn marks_of_run(&mut self, page: &Page, draft: &Draft, board: &Board, has_focus: bool) -> Vec<Shape> {
        let mut marks = Vec::new();
        if let Some(explanation) = &board.explanation {
            let mut seen = HashSet::new();
            let lines = self.lines_that_ran.iter().filter(|&line| seen.insert(line));
            let lines: Vec<_> = lines.map(|&line| draft.start_of(line)).collect();
            marks.extend(lines.iter().flat_map(|&at| page.marked_line(at, colors().ran)));
            if self.explained != explanation.title && !has_focus {
                self.reveal = lines.get(lines.len() / 2).copied();
            }
            self.explained.clone_from(&explanation.title);
        }
        let failure = board.alert.as_ref().filter(|alert| matches!(alert.cause, Cause::Run { .. }));
        let place = failure.and_then(|alert| draft.find(alert.error.diagnostics()[0].place.as_ref()?));
        marks.extend(place.into_iter().flat_map(|at| page.marked_line(at, colors().fault)));
        marks
    }

    fn marks_of_text(&self, page: &Page, document: &Document, has_focus: bool) -> Vec<Shape> {
        let mut marks = Vec::new();
        if has_focus {
            marks.push(Shape::rect_filled(page.line(self.cursor()), 0.0, colors().text.gamma_multiply(0.05)));
            let brackets = document.brackets_at(self.cursor()).into_iter().flatten();
            let outline = |place| Shape::rect_stroke(place, 2.0, (1.0, colors().link), StrokeKind::Middle);
            marks.extend(brackets.flat_map(|bracket| page.boxes(bracket)).map(outline));
        }
        for problem in document.problems().iter().filter(|problem| !self.is_being_typed(problem)) {
            marks.extend(page.marked_line(problem.range.start, help::color_of(problem)));
            marks.extend(page.squiggles(problem.range.clone(), help::color_of(problem)));
        }
        marks
    }
}

/// A tooltip for the problem or the word at a place.
fn explain(field: &egui::Response, document: &Document, at: usize) {
    let field = field.clone();
    if let Some(problem) =
        document.problems().iter().find(|each| each.range.start <= at && at <= each.range.end)
    {
        field.on_hover_ui_at_pointer(|ui| help::show_problem(ui, "", problem));
    } else if let Some((_, word)) = document.hover(at) {
        field.on_hover_ui_at_pointer(|ui| help::show_word(ui, &word));
    }
}
