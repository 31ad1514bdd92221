//! The editor's interface to its host: opening and closing, running the game's frames, and
//! quitting.

mod layout;
mod requests;

use std::time::Duration;

use egui::{Context, Ui};
use quadrille_draw::GameDrawing;
use quadrille_draw_list::DrawList;
use quadrille_ecs::{Entity, Result};
use quadrille_runtime::Game;

use crate::console::Console;
use crate::entities::{Entities, TablePanel};
use crate::inspector::{Inspector, LocalPanel};
use crate::prompts::{Prompt, Prompts};
use crate::state::EditorState;
use crate::systems::{MemoryPanel, SystemsPanel};
use crate::time::{PlaybackControl, Plots};
use crate::viewport::{PictureLayout, Viewport};
use crate::{theme, toolbar};
use layout::Tool;

/// The editor of one game. It knows egui, and no window: a host calls [`frame`](Self::frame),
/// [`ui`](Self::ui) and [`draw`](Self::draw) in turn.
#[derive(Default)]
pub struct Editor {
    is_open: bool,
    has_theme: bool,
    /// Whether the game's own request to end has been handled, so that the user is asked only once.
    has_handled_game_over: bool,
    /// How many hot reloads the panels have been told of.
    reloads: u64,
    is_quitting: bool,
    /// How long the panels last took to lay out.
    ui_time: Duration,
    tool: Tool,
    state: EditorState,
    playback: PlaybackControl,
    prompts: Prompts,
    entities: Entities,
    table: TablePanel,
    local: LocalPanel,
    inspector: Inspector,
    viewport: Viewport,
    plots: Plots,
    systems: SystemsPanel,
    memory: MemoryPanel,
    console: Console,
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
            self.state.revision += 1;
            self.reloads = game.assets().reload_log().status().count;
            self.playback.begin(game)?;
            self.viewport.begin();
        }
        Ok(())
    }

    /// Hides it, and lets the game go on at full speed. Edits stay, and can still be undone and saved.
    pub fn close(&mut self, game: &mut Game) {
        self.is_open = false;
        self.has_handled_game_over = false;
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
        self.state.editing.sync_levels(game);
        let speed = self.playback.speed_now(game).filter(|_| self.is_open);
        self.guard(game, speed == Some(0.0), |game| {
            game.frame_at(speed.unwrap_or(1.0))
        })?;
        if self.is_open {
            self.plots.sample(game);
            let reloads = game.assets().reload_log().status().count;
            if std::mem::replace(&mut self.reloads, reloads) != reloads {
                self.state.revision += 1;
                self.state.show_message("Reloaded a file that had changed");
            }
        }
        let is_over = game.is_over();
        match !std::mem::replace(&mut self.has_handled_game_over, is_over) && is_over {
            // The end of a replay is often what there is to look at.
            true if self.is_open && game.is_replaying() && game.ticks_left().is_none() => {
                self.playback.is_paused = true;
                self.state.show_message("The replay has ended");
                Ok(())
            }
            true => self.ask_to_quit(game),
            false => Ok(()),
        }
    }

    /// Draws the game for the [`picture`](Self::picture) or, with none, for a window of the size `view`.
    pub fn draw(&mut self, game: &mut Game, view: glam::Vec2, list: &mut DrawList) -> Result {
        // The game's pointer is mapped through the viewpoint too, so restore it before the next
        // tick.
        let (picture, own) = (self.picture(), game.viewpoint());
        game.set_viewpoint(picture.and_then(|picture| picture.viewpoint).or(own));
        let outcome = self.guard(game, true, |game| {
            game.draw(picture.map_or(view, |it| it.view), list)
        });
        game.set_viewpoint(own);
        outcome
    }

    /// Calls `run`, which runs the game's code. An error or a panic there would end the game, so
    /// with the editor open, or with unsaved edits, it pauses the game and is shown instead.
    fn guard(
        &mut self,
        game: &mut Game,
        is_presentation: bool,
        run: impl FnOnce(&mut Game) -> Result,
    ) -> Result {
        if !self.is_open && !self.state.editing.is_unsaved() {
            return run(game);
        }
        if !self.playback.run_guarded(is_presentation, || run(game)) {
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
            toolbar::read_shortcuts(ui, &mut self.state);
        }
        self.lay_out(ui, game);
        self.ui_time = game.platform().now().saturating_sub(began);
        self.is_quitting |= self.prompts.show(ui, game, &mut self.state);
        if !ui.input(|input| input.pointer.any_down()) {
            self.state.editing.end_step();
        }
        for request in std::mem::take(&mut self.state.requests) {
            let outcome = self.handle_request(game, request);
            self.state.report(outcome);
        }
    }

    /// Where the game's picture belongs, while the editor is open.
    pub fn picture(&self) -> Option<PictureLayout> {
        self.viewport.picture.filter(|_| self.is_open)
    }

    /// Whether keyboard input goes to the game now.
    pub fn game_has_keyboard(&self, context: &Context) -> bool {
        let is_busy =
            self.prompts.is_open() || context.text_edit_focused() || context.any_popup_open();
        !self.is_open || self.viewport.shows_game() && !is_busy
    }

    /// Whether Ctrl plus this key goes to the editor even while the game has the keyboard. Few do
    /// during play, since a game may use Ctrl itself.
    pub fn reserves_shortcut(&self, key: egui::Key) -> bool {
        key == egui::Key::P || self.playback.is_paused && toolbar::COMMAND_KEYS.contains(&key)
    }

    /// Whether pointer input over the [`picture`](Self::picture) goes to the game now.
    pub fn game_has_pointer(&self, context: &Context) -> bool {
        let is_busy =
            self.prompts.is_open() || context.any_popup_open() || context.egui_is_using_pointer();
        !self.is_open || self.viewport.shows_game() && !is_busy && !self.playback.is_paused
    }

    /// The entity that the inspector shows.
    pub fn selected(&self) -> Option<Entity> {
        self.state.selected_entity()
    }

    /// Quits, or with unsaved edits opens the editor and asks first.
    pub fn ask_to_quit(&mut self, game: &mut Game) -> Result {
        if !self.state.editing.is_unsaved() {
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

    /// Writes edits that the user has neither saved nor discarded to files beside their levels.
    pub(crate) fn back_up_unsaved_edits(&mut self, game: &mut Game) -> Result {
        if std::mem::replace(&mut self.is_quitting, true) || !self.state.editing.is_unsaved() {
            return Ok(());
        }
        let copies = self.state.editing.save_copies(game);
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
        let kept = self.back_up_unsaved_edits(game);
        let failure = self.playback.take_failure();
        self.close(game);
        let Some(failure) = failure else {
            return kept;
        };
        _ = kept.inspect_err(|error| tracing::error!("{error}"));
        failure.raise()
    }
}
