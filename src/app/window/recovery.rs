//! Keeps a copy of unsaved rules in the state folder, and offers it again if the window never got to ask.
//!
//! Each window has a copy of its own, and holds a lock beside it. A copy whose lock is free has lost its window.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::egui::{self, Align, Context, Label, Layout, Margin};
use super::theme::{self, colors};
use super::titles::file_name;
use crate::app::{files, state};
use crate::live::document::Recovered;
use crate::live::draft::{Draft, Drafts};

/// The least time between two writes, since each waits for the disk.
const INTERVAL: Duration = Duration::from_millis(400);

struct Copy {
    path: PathBuf,
    /// Locked for as long as this lives.
    _lock: File,
    files: Vec<Recovered>,
}

impl Copy {
    /// None if another window has it.
    fn claim(path: PathBuf) -> Option<Copy> {
        let lock = File::create(path.with_extension("lock")).ok().filter(|lock| lock.try_lock().is_ok())?;
        let files = fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Some(Copy { path, _lock: lock, files: files.unwrap_or_default() })
    }

    fn remove(self) {
        fs::remove_file(&self.path).ok();
        fs::remove_file(self.path.with_extension("lock")).ok();
    }
}

pub(super) struct Recovery {
    own: Option<Copy>,
    written_at: Option<Instant>,
    /// Whether the user has answered for all that is unsaved, and is leaving.
    has_ended: bool,
    /// Those of other windows. The last is on offer.
    orphans: Vec<Copy>,
}

fn folder() -> Option<PathBuf> {
    state::file("drafts").filter(|folder| fs::create_dir_all(folder).is_ok())
}

/// A file is named by its whole path, since the next window may start in another folder.
fn copy_of(draft: &Draft) -> Recovered {
    let path = std::path::absolute(draft.name()).ok().filter(|_| draft.file.is_on_disk);
    let copy = draft.to_recover();
    Recovered { name: path.as_deref().and_then(Path::to_str).map_or(copy.name, String::from), ..copy }
}

impl Recovery {
    pub(super) fn new() -> Recovery {
        let entries = folder().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
        paths.sort_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        let orphans = paths.into_iter().filter_map(Copy::claim).filter(|copy| !copy.files.is_empty());
        Recovery { own: None, written_at: None, has_ended: false, orphans: orphans.collect() }
    }

    /// Brings the copy up to date, or removes it once all is saved.
    pub(super) fn keep(&mut self, drafts: &Drafts) {
        if self.has_ended || !drafts.all.iter().any(Draft::is_unsaved) {
            return self.discard();
        } else if self.written_at.is_some_and(|then| then.elapsed() < INTERVAL) {
            return;
        }
        self.written_at = Some(Instant::now());
        let new = || Copy::claim(folder()?.join(format!("{:016x}.json", rand::random::<u64>())));
        self.own = self.own.take().or_else(new);
        let files: Vec<_> = drafts.all.iter().map(copy_of).collect();
        if let Some(own) = self.own.as_mut().filter(|own| own.files != files)
            && serde_json::to_vec(&files).is_ok_and(|json| files::write_whole(&own.path, &json).is_ok())
        {
            own.files = files;
        }
    }

    pub(super) fn end(&mut self) {
        self.has_ended = true;
        self.discard();
    }

    fn discard(&mut self) {
        self.own.take().into_iter().for_each(Copy::remove);
    }

    /// Removes the copy on offer, and gives what it held.
    pub(super) fn take_offer(&mut self) -> Option<Vec<Recovered>> {
        let copy = self.orphans.pop()?;
        let files = copy.files.clone();
        copy.remove();
        Some(files)
    }

    /// Reports whether the user wants the copy on offer.
    pub(super) fn show_offer(&mut self, context: &Context) -> bool {
        let Some(copy) = self.orphans.last() else { return false };
        let names: Vec<_> = copy.files.iter().map(|file| file_name(&file.name)).collect();
        let told = format!("Starling closed before your changes to {} were saved.", names.join(", "));
        let frame = theme::panel().fill(colors().selected).inner_margin(Margin::symmetric(12, 8));
        let bar = egui::TopBottomPanel::top("recovery").frame(frame).show(context, |ui| {
            let row = egui::vec2(ui.available_width(), 26.0);
            ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
                if ui.button("×").on_hover_text("Ask again next time").clicked() {
                    self.orphans.pop();
                } else if ui.button("Discard them").clicked() {
                    self.take_offer();
                }
                let is_wanted = ui.add(theme::lit("Restore them", true)).clicked();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(told).truncate())
                });
                is_wanted
            })
        });
        bar.inner.inner
    }
}
