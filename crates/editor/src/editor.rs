//! The editor as its host sees it: it opens, closes, runs the game's frames and agrees to quit.

use std::time::Duration;

use egui::{Context, Ui};
use quadrille_app::{DrawList, Game};
use quadrille_ecs::{Entity, Result};

use crate::console::Console;
use crate::desk::Desk;
use crate::entities::{Entities, Table};
use crate::inspector::Inspector;
use crate::layout::Tool;
use crate::prompts::{Prompt, Prompts};
use crate::systems::{Memory, Systems};
use crate::time::{Playback, Plots};
use crate::viewport::{Picture, Viewport};
use crate::{theme, toolbar};

/// The editor of one game. It knows egui, and no window: a host calls [`frame`](Self::frame),
/// [`ui`](Self::ui) and [`draw`](Self::draw) in turn.
#[derive(Default)]
pub struct Editor {
    is_open: bool,
    has_theme: bool,
    /// Whether the game's own wish to end has been put to the user.
    has_seen_the_end: bool,
    /// How many hot reloads the panels have been told of.
    reloads: u64,
    pub(crate) is_quitting: bool,
    /// How long the panels last took to lay out.
    pub(crate) own_time: Duration,
    pub(crate) tool: Tool,
    pub(crate) desk: Desk,
    pub(crate) playback: Playback,
    pub(crate) prompts: Prompts,
    pub(crate) entities: Entities,
    pub(crate) table: Table,
    pub(crate) inspector: Inspector,
    pub(crate) viewport: Viewport,
    pub(crate) plots: Plots,
    pub(crate) systems: Systems,
    pub(crate) memory: Memory,
    pub(crate) console: Console,
}

impl Editor {
    /// Whether it is shown.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Shows it, and pauses the game. From here until it is closed, the game keeps a history.
    pub fn open(&mut self, game: &mut Game) -> Result {
        if !std::mem::replace(&mut self.is_open, true) {
            game.start()?;
            self.desk.revision += 1;
            self.reloads = game.assets().reloads().count;
            self.playback.begin(game)?;
            self.viewport.begin();
        }
        Ok(())
    }

    /// Hides it, and lets the game go on at full speed. Edits stay, and can still be undone and saved.
    pub fn close(&mut self, game: &mut Game) {
        self.is_open = false;
        self.has_seen_the_end = false;
        self.prompts.close();
        self.playback.end(game);
        game.set_profiled(false);
    }

    /// Opens it or closes it.
    pub fn toggle(&mut self, game: &mut Game) -> Result {
        match self.is_open {
            true => self.close(game),
            false => self.open(game)?,
        }
        Ok(())
    }

    /// Sets the size of the window as the game knows it, in logical pixels. It is the game's
    /// [`window_size`](Game::window_size) until then.
    pub fn set_game_size(&mut self, size: glam::Vec2) {
        self.viewport.game_size = Some(size);
    }

    /// Runs one frame of the game, paused or slowed as the editor says.
    pub fn frame(&mut self, game: &mut Game) -> Result {
        self.desk.editing.follow(game);
        let speed = self.playback.speed_now(game).filter(|_| self.is_open);
        self.guard(game, speed == Some(0.0), |game| {
            game.frame_at(speed.unwrap_or(1.0))
        })?;
        if self.is_open {
            self.plots.sample(game);
            let reloads = game.assets().reloads().count;
            if std::mem::replace(&mut self.reloads, reloads) != reloads {
                self.desk.revision += 1;
                self.desk.say("Reloaded a file that had changed");
            }
        }
        let is_over = game.is_over();
        match !std::mem::replace(&mut self.has_seen_the_end, is_over) && is_over {
            // The end of a replay is often what there is to look at.
            true if self.is_open && game.is_replaying() && !game.has_tick_limit() => {
                self.playback.is_paused = true;
                self.desk.say("The replay has ended");
                Ok(())
            }
            true => self.ask_to_quit(game),
            false => Ok(()),
        }
    }

    /// Draws the game for the [`picture`](Self::picture) or, with none, for a window of the size `view`.
    pub fn draw(&mut self, game: &mut Game, view: glam::Vec2, list: &mut DrawList) -> Result {
        // The game's pointer goes through the viewpoint too, so the editor's must be gone before a tick.
        let (picture, own) = (self.picture(), game.viewpoint());
        game.set_viewpoint(picture.and_then(|picture| picture.viewpoint).or(own));
        let outcome = self.guard(game, true, |game| {
            game.draw(picture.map_or(view, |it| it.view), list)
        });
        game.set_viewpoint(own);
        outcome
    }

    /// Calls `run`, which runs code of the game's. An error or a panic there would end the game, so
    /// with the editor open, or with unsaved edits, it pauses the game and is shown instead.
    fn guard(
        &mut self,
        game: &mut Game,
        only_presents: bool,
        run: impl FnOnce(&mut Game) -> Result,
    ) -> Result {
        if !self.is_open && !self.desk.editing.is_unsaved() {
            return run(game);
        }
        if !self.playback.survives(only_presents, || run(game)) {
            self.open(game)?;
            self.playback.is_paused = true;
        }
        Ok(())
    }

    /// Lays out the panels in the whole of `ui`, and carries out what is done in them.
    pub fn ui(&mut self, ui: &mut Ui, game: &mut Game) {
        // Fonts take effect in the next pass, and the panels need them.
        if !std::mem::replace(&mut self.has_theme, true) {
            theme::install(ui.ctx());
            return ui.request_repaint();
        }
        if !self.is_open {
            return;
        }
        let began = game.platform().now();
        if !self.prompts.is_open() {
            toolbar::read_shortcuts(ui, &mut self.desk);
        }
        self.lay_out(ui, game);
        self.own_time = game.platform().now().saturating_sub(began);
        self.is_quitting |= self.prompts.show(ui, game, &mut self.desk);
        if !ui.input(|input| input.pointer.any_down()) {
            self.desk.editing.end_step();
        }
        for request in std::mem::take(&mut self.desk.requests) {
            let outcome = self.carry_out(game, request);
            self.desk.report(outcome);
        }
    }

    /// Where the game's picture belongs, while the editor is open.
    pub fn picture(&self) -> Option<Picture> {
        self.viewport.picture.filter(|_| self.is_open)
    }

    /// Whether the keyboard is the game's just now.
    pub fn leaves_keys_to_game(&self, context: &Context) -> bool {
        let is_busy =
            self.prompts.is_open() || context.text_edit_focused() || context.any_popup_open();
        !self.is_open || self.viewport.shows_game() && !is_busy
    }

    /// Whether this key with Ctrl is the editor's even while the keyboard is the game's. Few are
    /// during play, since a game may use Ctrl itself.
    pub fn keeps_command(&self, key: egui::Key) -> bool {
        key == egui::Key::P || self.playback.is_paused && toolbar::COMMAND_KEYS.contains(&key)
    }

    /// Whether the pointer is the game's just now, as far as it is on the [`picture`](Self::picture).
    pub fn leaves_pointer_to_game(&self, context: &Context) -> bool {
        let is_busy =
            self.prompts.is_open() || context.any_popup_open() || context.egui_is_using_pointer();
        !self.is_open || self.viewport.shows_game() && !is_busy && !self.playback.is_paused
    }

    /// The entity that the inspector shows.
    pub fn selected(&self) -> Option<Entity> {
        self.desk.selected_entity()
    }

    /// Quits, or with unsaved edits opens the editor and asks first.
    pub fn ask_to_quit(&mut self, game: &mut Game) -> Result {
        if !self.desk.editing.is_unsaved() {
            self.is_quitting = true;
            return Ok(());
        }
        self.open(game)?;
        self.playback.is_paused = true;
        self.prompts
            .open(match quadrille_reload::is_restarting(game) {
                true => Prompt::Restart,
                false => Prompt::Quit,
            });
        Ok(())
    }

    /// Whether the host should stop now, and call [`finish`](Self::finish).
    pub fn is_quitting(&self) -> bool {
        self.is_quitting
    }

    /// Writes edits that the user has neither saved nor given up to files beside their levels.
    pub(crate) fn keep_unsaved_edits(&mut self, game: &mut Game) -> Result {
        if std::mem::replace(&mut self.is_quitting, true) || !self.desk.editing.is_unsaved() {
            return Ok(());
        }
        let copies = self.desk.editing.save_copies(game);
        let copies = copies.map_err(|error| error.context("unsaved edits are lost"))?;
        tracing::warn!("the game ended with unsaved edits, so they are in a copy: {copies}");
        Ok(())
    }

    /// Closes the editor, and gives the error that the game had stopped at, if any. If the user was not
    /// asked about unsaved edits, they go to a copy of their level, and the log says where.
    ///
    /// # Panics
    /// If the game had stopped at a panic.
    pub fn finish(mut self, game: &mut Game) -> Result {
        let kept = self.keep_unsaved_edits(game);
        let failure = self.playback.take_failure();
        self.close(game);
        let Some(failure) = failure else {
            return kept;
        };
        _ = kept.inspect_err(|error| tracing::error!("{error}"));
        failure.raise()
    }
}
