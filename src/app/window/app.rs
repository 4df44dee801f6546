//! The window's parts, and what happens in a frame.

use super::console::Console;
use super::controls::Controls;
use super::desk::{Desk, Leaving};
use super::egui::Context;
use super::fonts::Fonts;
use super::gallery::Gallery;
use super::inspector::Inspector;
use super::keys::Keys;
use super::panels::{Pane, Panels};
use super::rules::RulesPane;
use super::theme;
use super::timeline::Timeline;
use super::toolbar::Toolbar;
use super::world_panel::WorldPanel;
use crate::app::live::Live;
use crate::live::Model;
use crate::live::about::paragraphs;
use crate::live::board::Board;

pub(super) struct App {
    pub live: Live,
    pub desk: Desk,
    pub panels: Panels,
    pub toolbar: Toolbar,
    pub world: WorldPanel,
    pub console: Console,
    pub rules: RulesPane,
    pub keys: Keys,
    pub timeline: Timeline,
    pub controls: Controls,
    pub inspector: Inspector,
    gallery: Gallery,
    fonts: Fonts,
    #[cfg(target_os = "linux")]
    drops: Option<super::x11::Drops>,
    /// The counts of models and of typed lines, as last seen.
    model: Option<u64>,
    lines: u64,
}

impl App {
    pub(super) fn new(live: Live) -> App {
        App {
            desk: Desk::new(live.clone()),
            panels: Panels::default(),
            toolbar: Toolbar::default(),
            world: WorldPanel::new(&live),
            console: Console::default(),
            rules: RulesPane::default(),
            keys: Keys::default(),
            timeline: Timeline::default(),
            controls: Controls::default(),
            inspector: Inspector::default(),
            gallery: Gallery::default(),
            fonts: Fonts::default(),
            #[cfg(target_os = "linux")]
            drops: super::x11::Drops::new(),
            model: None,
            lines: 0,
            live,
        }
    }

    /// Draws one frame, and reports whether the world moved.
    pub(super) fn show(&mut self, context: &Context) -> bool {
        // The desk borrows the drafts for the frame, so a typed definition never lands in the middle of an edit.
        let live = self.live.clone();
        let mut drafts = live.drafts();
        std::mem::swap(&mut *drafts, &mut self.desk.drafts);
        let moved = self.show_frame(context);
        std::mem::swap(&mut *drafts, &mut self.desk.drafts);
        moved
    }

    fn show_frame(&mut self, context: &Context) -> bool {
        let board = self.live.board();
        theme::fit_to_screen(context, self.keys.magnification);
        let moved = self.world.receive(context);
        self.follow(&board);
        self.take_keys(context, &board);
        let dropped = macroquad::input::get_dropped_files().into_iter().find_map(|file| file.path);
        #[cfg(target_os = "linux")]
        let dropped = self.drops.as_ref().and_then(super::x11::Drops::next).or(dropped);
        if let Some(path) = dropped {
            self.desk.leave(Leaving::For(Model::Named(path.display().to_string())));
        }
        self.desk.take_keyboard(context);
        self.desk.offer_recovery(context);
        if self.panels.shows_gallery {
            self.show_alert(context, &board);
            self.panels.shows_gallery &= !self.gallery.show(context, &mut self.desk);
        } else {
            self.show_model(context, &board);
        }
        self.desk.show(context, &board);
        self.keys.show_help(context, &mut self.panels.shows_help);
        self.keys.keyboard.end_frame(context);
        self.fonts.cover_what_is_shown(context);
        moved
    }

    fn follow(&mut self, board: &Board) {
        self.desk.follow();
        let model = self.desk.drafts.rules.model;
        if self.model.replace(model) != Some(model) {
            self.welcome_model();
        }
        // Someone who types at the prompt wants to see the world.
        self.panels.shows_gallery &= std::mem::replace(&mut self.lines, board.lines) == board.lines;
    }

    /// Shows first what is needed first: a mistake, the rules of a new model, or else what the model is about.
    fn welcome_model(&mut self) {
        self.rules = RulesPane::default();
        self.world.camera.fit();
        self.panels.enlarged = None;
        self.panels.shows_gallery = self.desk.is_blank();
        let drafts = &self.desk.drafts.all;
        let broken = drafts.iter().position(|draft| !draft.file.has_started && !draft.document.is_sound());
        self.desk.shown = broken.unwrap_or(0);
        if broken.is_some() {
            self.panels.open(Pane::Rules);
            self.rules.apply(&self.desk);
        } else if drafts[0].is_new() || !drafts[0].file.has_started {
            self.panels.open(Pane::Rules);
        } else if self.panels.pane != Some(Pane::Rules) {
            self.panels.pane = (!paragraphs(drafts[0].text()).is_empty()).then_some(Pane::About);
        }
    }
}
