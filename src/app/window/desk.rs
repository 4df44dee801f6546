//! The user's files: opening and saving them, and asking before anything unsaved is lost.

use std::path::{Path, PathBuf};

use egui_file_dialog::{DialogState, FileDialog};

use super::egui::{self, Align, Align2, Context, Key, Layout, Modifiers, RichText, vec2};
use super::theme;
use crate::app::live::Live;
use crate::app::{files, state};
use crate::live::board::Board;
use crate::live::draft::{Draft, Drafts};
use crate::live::{Model, Request};

const MOST_RECENT: usize = 8;

pub(super) enum Leaving {
    For(Model),
    ForGood,
}

/// What the file that is being picked is for.
enum Purpose {
    Open,
    SaveRules,
    SaveTable(Vec<u8>),
}

pub(super) struct Desk {
    pub drafts: Drafts,
    /// The place of the draft that the panes show.
    pub shown: usize,
    /// Whole paths, the latest first.
    pub recent: Vec<String>,
    live: Live,
    dialog: Option<(FileDialog, Purpose)>,
    leaving: Option<Leaving>,
    /// The number of the last request to save.
    saving: u64,
    /// The file that was last put among the recent ones.
    noted: String,
}

fn recent_files() -> Vec<String> {
    state::recall("recent").lines().filter(|path| Path::new(path).is_file()).map(String::from).collect()
}

impl Desk {
    pub(super) fn new(live: Live) -> Desk {
        Desk {
            drafts: Drafts::new(files::with_data),
            shown: 0,
            recent: recent_files(),
            live,
            dialog: None,
            leaving: None,
            saving: 0,
            noted: String::new(),
        }
    }

    pub(super) fn follow(&mut self, board: &Board) {
        self.drafts.follow(&board.rules);
        self.shown = self.shown.min(self.drafts.all.len().saturating_sub(1));
        let first = board.rules.files.first().filter(|file| file.is_on_disk);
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
        let dialog =
            self.dialog("Open a model").add_file_filter_extensions("Models", vec!["logo", "starling"]);
        let mut dialog = dialog.default_file_filter("Models");
        dialog.pick_file();
        self.dialog = Some((dialog, Purpose::Open));
    }

    pub(super) fn save_as(&mut self) {
        let name = Path::new(self.draft().map_or("", Draft::name)).with_extension("logo");
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        let mut dialog = self.dialog("Save the rules").default_file_name(&name);
        dialog.save_file();
        self.dialog = Some((dialog, Purpose::SaveRules));
    }

    pub(super) fn save_table(&mut self, label: &str, csv: Vec<u8>) {
        let label = label.replace(|each: char| !each.is_alphanumeric(), "-");
        let mut dialog =
            self.dialog("Save the data").default_file_name(&format!("{}-{label}.csv", self.title()));
        dialog.save_file();
        self.dialog = Some((dialog, Purpose::SaveTable(csv)));
    }

    fn take(&mut self, mut path: PathBuf, purpose: Purpose) {
        match purpose {
            Purpose::Open => self.leave(Leaving::For(Model::Named(path.display().to_string()))),
            Purpose::SaveRules => {
                if path.extension().is_none() || crate::saved::has_its_ending(&path.to_string_lossy()) {
                    path.add_extension("logo");
                }
                self.save_to(path.display().to_string());
            }
            Purpose::SaveTable(csv) => {
                self.live
                    .remark(files::write_whole(&path, &csv).map(|()| format!("saved {}", path.display())));
            }
        }
    }

    /// Comes last in a frame, so that it knows of all that was typed.
    pub(super) fn show(&mut self, context: &Context, board: &Board) {
        self.live.note_draft(self.drafts.all.iter().any(Draft::is_unsaved));
        if let Some((mut dialog, purpose)) = self.dialog.take() {
            match dialog.update(context).state() {
                DialogState::Open => self.dialog = Some((dialog, purpose)),
                DialogState::Picked(path) => self.take(path, purpose),
                _ => {}
            }
        } else if self.leaving.is_some() && self.drafts.unsaved().is_empty() {
            self.go();
        } else if self.leaving.is_some() {
            self.ask(context, board.answered < self.saving);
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
            Some(Leaving::ForGood) => drop(self.live.send(Request::Quit)),
            None => {}
        }
    }

    fn ask(&mut self, context: &Context, is_saving: bool) {
        let names = self.drafts.unsaved().into_iter().map(super::file_name).collect::<Vec<_>>().join(", ");
        let unsaved = self.drafts.all.iter().position(Draft::is_unsaved).filter(|_| !is_saving);
        let modal = egui::Modal::new("unsaved".into()).frame(theme::card().inner_margin(20));
        let shown = modal.show(context, |ui| {
            ui.set_width(360.0);
            ui.label(RichText::new("Save your changes?").size(20.0));
            ui.label(theme::quiet(format!("Not saved: {names}")));
            ui.add_space(8.0);
            ui.spacing_mut().interact_size.y = 30.0;
            ui.allocate_ui_with_layout(vec2(360.0, 30.0), Layout::right_to_left(Align::Center), |ui| {
                let save =
                    ui.add_enabled(unsaved.is_some(), theme::lit("Save", true).min_size(vec2(80.0, 0.0)));
                let is_entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
                if let Some(place) = unsaved.filter(|_| save.clicked() || is_entered) {
                    self.shown = place;
                    self.save();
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
