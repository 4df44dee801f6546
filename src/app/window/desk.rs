//! The user's files: opening and saving them, and asking before anything unsaved is lost.

use std::path::{Path, PathBuf};

use egui_file_dialog::{DialogState, FileDialog};

use super::charts::Table;
use super::egui::style::Selection;
use super::egui::{self, Align, Align2, Color32, Context, Key, Layout, Modifiers, RichText, vec2};
use super::recovery::Recovery;
use super::{banner, theme};
use crate::app::live::Live;
use crate::app::{files, state};
use crate::live::board::{Board, Cause};
use crate::live::draft::{Draft, Drafts};
use crate::live::{MODEL_ENDINGS, Model, Request};

const MOST_RECENT: usize = 8;

pub(super) enum Leaving {
    For(Model),
    ForRecovery,
    ForGood,
}

/// What the file that is being picked is for.
enum Purpose {
    Open,
    SaveRules,
    SaveTable(Table),
}

pub(super) struct Desk {
    /// These are the engine's during a frame, and empty between frames.
    pub drafts: Drafts,
    /// The place of the draft that the panes show.
    pub shown: usize,
    /// Whole paths, the latest first.
    pub recent: Vec<String>,
    live: Live,
    recovery: Recovery,
    dialog: Option<(FileDialog, Purpose)>,
    leaving: Option<Leaving>,
    was_asking: bool,
    /// The number of the last request to save.
    saving: u64,
    /// That of the last one for which the jobs were stopped.
    stopped_for: u64,
    /// The file that was last put among the recent ones.
    noted: String,
}

fn recent_files() -> Vec<String> {
    state::recall("recent").lines().filter(|path| Path::new(path).is_file()).map(String::from).collect()
}

/// So a table never replaces a program, and **Open…** lists what was saved.
fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let has_it = |path: &Path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    // The dialog selects a name without its ending, so whoever types the whole name gets the ending twice.
    match path.with_extension("") {
        _ if !has_it(path) => path.with_added_extension(ending),
        shorter if has_it(&shorter) => shorter,
        _ => path.into(),
    }
}

impl Desk {
    pub(super) fn new(live: Live) -> Desk {
        Desk {
            drafts: Drafts::new(files::with_data),
            shown: 0,
            recent: recent_files(),
            live,
            recovery: Recovery::new(),
            dialog: None,
            leaving: None,
            was_asking: false,
            saving: 0,
            stopped_for: 0,
            noted: String::new(),
        }
    }

    pub(super) fn offer_recovery(&mut self, context: &Context) {
        if self.recovery.show_offer(context) {
            self.leave(Leaving::ForRecovery);
        }
    }

    pub(super) fn follow(&mut self) {
        self.shown = self.shown.min(self.drafts.all.len().saturating_sub(1));
        let rules = self.drafts.rules.clone();
        let first = rules.files.first().filter(|file| file.is_on_disk);
        first.inspect(|file| self.note_recent(file.stored.name()));
    }

    fn note_recent(&mut self, name: &str) {
        if std::mem::replace(&mut self.noted, name.to_owned()) != name
            && let Some(path) = Path::new(name).canonicalize().ok().filter(|path| path.is_file())
        {
            let path = path.display().to_string();
            // Another window may have added to them.
            self.recent = recent_files();
            self.recent.retain(|old| *old != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
            state::remember("recent", &self.recent.join("\n"));
        }
    }

    pub(super) fn draft(&self) -> Option<&Draft> {
        self.drafts.all.get(self.shown)
    }

    /// The model's name, without folder or ending.
    pub(super) fn title(&self) -> String {
        let name = self.drafts.all.first().map_or("untitled", Draft::name);
        Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn is_blank(&self) -> bool {
        self.drafts.all.iter().all(|draft| draft.text().is_empty() && !draft.file.is_on_disk)
    }

    /// Whether a dialog has the keyboard.
    pub(super) fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.leaving.is_some()
    }

    /// Or what is typed for a new dialog would go into the field behind it.
    pub(super) fn take_keyboard(&mut self, context: &Context) {
        let is_asking = self.is_asking();
        if !std::mem::replace(&mut self.was_asking, is_asking) && is_asking {
            context.memory_mut(|memory| memory.stop_text_input());
        }
    }

    pub(super) fn is_leaving(&self) -> bool {
        self.leaving.is_some()
    }

    pub(super) fn is_saving(&self, board: &Board) -> bool {
        board.answered < self.saving
    }

    pub(super) fn leave(&mut self, leaving: Leaving) {
        self.dialog = None;
        self.leaving = Some(leaving);
    }

    pub(super) fn apply(&self) {
        if let Some(draft) = self.draft().filter(|draft| draft.document.is_sound() && !draft.is_applied()) {
            self.live.send(draft.apply());
        }
    }

    pub(super) fn save(&mut self) {
        match self.draft().filter(|draft| draft.file.is_on_disk) {
            Some(draft) => self.save_to(draft.name().to_owned()),
            None => self.save_as(),
        }
    }

    fn save_to(&mut self, name: String) {
        if let Some(draft) = self.drafts.all.get_mut(self.shown) {
            self.saving = self.live.send(draft.save(&name));
        }
    }

    /// It begins in the folder of the model's file, if there is one.
    fn dialog(&self, title: &str) -> FileDialog {
        let file = self.draft().filter(|draft| draft.file.is_on_disk).map(Draft::name);
        let folder = file.and_then(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
        FileDialog::new()
            .title(title)
            .initial_directory(folder.unwrap_or_else(|| ".".into()))
            .anchor(Align2::CENTER_CENTER, [0.0; 2])
            .default_size([700.0, 380.0])
            .show_devices(false)
            .show_pinned_folders(false)
    }

    pub(super) fn browse(&mut self) {
        let dialog = self.dialog("Open a model").add_file_filter_extensions("Models", MODEL_ENDINGS.into());
        let mut dialog = dialog.default_file_filter("Models");
        dialog.pick_file();
        self.dialog = Some((dialog, Purpose::Open));
    }

    pub(super) fn save_as(&mut self) {
        let name = Path::new(self.draft().map_or("", Draft::name)).with_extension("logo");
        self.choose_file(name.file_name().unwrap_or_default().as_ref(), Purpose::SaveRules);
    }

    pub(super) fn save_table(&mut self, table: Table) {
        let label = table.label.replace(|each: char| !each.is_alphanumeric(), "-");
        self.choose_file(format!("{}-{label}.csv", self.title()).as_ref(), Purpose::SaveTable(table));
    }

    fn choose_file(&mut self, proposed: &Path, purpose: Purpose) {
        let title = if matches!(purpose, Purpose::SaveRules) { "Save the rules" } else { "Save the data" };
        let name = proposed.file_name().unwrap_or_default().to_string_lossy();
        let mut dialog = self.dialog(title).default_file_name(&name);
        if let Some(folder) = proposed.parent().filter(|folder| folder.is_dir()) {
            dialog = dialog.initial_directory(folder.into());
        }
        dialog.save_file();
        self.dialog = Some((dialog, purpose));
    }

    fn take(&mut self, picked: PathBuf, purpose: Purpose) {
        let path = match purpose {
            Purpose::Open => picked.clone(),
            Purpose::SaveRules => with_ending(&picked, "logo"),
            Purpose::SaveTable(_) => with_ending(&picked, "csv"),
        };
        match purpose {
            // The dialog has not asked whether to replace this one.
            _ if path != picked && path.exists() => self.choose_file(&path, purpose),
            Purpose::Open => self.leave(Leaving::For(Model::Named(path.display().to_string()))),
            Purpose::SaveRules => self.save_to(path.display().to_string()),
            Purpose::SaveTable(Table { csv, caveat, .. }) => {
                let sources = self.drafts.all.iter().map(|draft| draft.document.source());
                let data: Vec<_> = sources.flat_map(files::declared_paths).collect();
                let saved =
                    files::check_spares_data(&path, &data).and_then(|()| files::write_whole(&path, &csv));
                self.live.remark(saved.map(|()| format!("saved {}{caveat}", path.display())));
            }
        }
    }

    /// Comes last in a frame, so that it knows of all that was typed.
    pub(super) fn show(&mut self, context: &Context, board: &Board) {
        self.take_keyboard(context);
        self.recovery.keep(&self.drafts);
        if let Some((mut dialog, purpose)) = self.dialog.take() {
            // It also writes the chosen file's name in the colour of a selection, which must then be strong.
            let usual = context.style();
            context.style_mut(|style| {
                style.visuals.selection =
                    Selection { bg_fill: theme::ACCENT, stroke: (1.0, Color32::WHITE).into() };
            });
            let state = dialog.update(context).state();
            context.set_style(usual);
            match state {
                DialogState::Open => self.dialog = Some((dialog, purpose)),
                DialogState::Picked(path) => self.take(path, purpose),
                _ => {}
            }
        } else if self.leaving.is_some() && self.drafts.unsaved().is_empty() {
            self.go();
        } else if self.leaving.is_some() {
            // Saving waits for the round, and the run is being left anyway.
            if self.is_saving(board)
                && self.live.busy_for() > banner::PATIENCE
                && self.stopped_for != self.saving
            {
                self.stopped_for = self.saving;
                self.live.send(Request::StopAll);
            }
            self.ask(context, board);
        }
    }

    fn go(&mut self) {
        match self.leaving.take() {
            Some(Leaving::For(model)) => {
                if let Model::Named(name) = &model {
                    self.note_recent(name);
                }
                self.live.send(Request::Open(model));
            }
            Some(Leaving::ForRecovery) => {
                self.recovery
                    .take_offer()
                    .map(|files| self.live.send(Request::Open(Model::Recovered(files))));
            }
            Some(Leaving::ForGood) => {
                self.recovery.end();
                self.live.send(Request::Quit);
            }
            None => {}
        }
    }

    fn ask(&mut self, context: &Context, board: &Board) {
        let refusal = board.alert.as_ref().filter(|alert| alert.cause == Cause::Saving);
        let names =
            self.drafts.unsaved().into_iter().map(super::titles::file_name).collect::<Vec<_>>().join(", ");
        let unsaved = self.drafts.all.iter().position(Draft::is_unsaved).filter(|_| !self.is_saving(board));
        let modal = egui::Modal::new("unsaved".into()).frame(theme::card().inner_margin(20));
        let shown = modal.show(context, |ui| {
            ui.set_width(360.0);
            ui.label(RichText::new("Save your changes?").size(20.0));
            ui.label(theme::quiet(format!("Not saved: {names}")));
            if let Some(refusal) = refusal {
                ui.colored_label(theme::colors().fault, &refusal.error.diagnostics()[0].message);
            }
            ui.add_space(8.0);
            ui.spacing_mut().interact_size.y = 30.0;
            ui.allocate_ui_with_layout(vec2(360.0, 30.0), Layout::right_to_left(Align::Center), |ui| {
                let save = theme::lit(if refusal.is_some() { "Save as…" } else { "Save" }, true);
                let save = ui.add_enabled(unsaved.is_some(), save.min_size(vec2(80.0, 0.0)));
                let is_entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
                if let Some(place) = unsaved.filter(|_| save.clicked() || is_entered) {
                    self.shown = place;
                    if refusal.is_some() { self.save_as() } else { self.save() }
                }
                if ui.button("Cancel").clicked() {
                    self.leaving = None;
                }
                if ui.button("Don't save").clicked() {
                    self.go();
                }
            });
        });
        if shown.should_close() {
            self.leaving = None;
        }
    }
}

#[test]
fn a_saved_file_has_the_ending_of_its_kind() {
    let names =
        ["a", "a v1.2", "a.starling", "a.LOGO", "a.logo.logo"].map(|name| with_ending(name.as_ref(), "logo"));
    assert_eq!(names, ["a.logo", "a v1.2.logo", "a.starling.logo", "a.LOGO", "a.logo"].map(PathBuf::from));
}
