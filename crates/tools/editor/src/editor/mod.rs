//! The editor's interface to its host: opening and closing, running the game's frames, and
//! quitting.

mod answers;
mod layout;
mod modes;
mod requests;
mod tracking;

use std::time::Duration;

use egui::{Context, Ui};
use quadrille_draw::GameDrawing;
use quadrille_draw_list::DrawList;
use quadrille_ecs::{Entity, Result};
use quadrille_edit::{EditJournal, LeftEdits, read_only_reason};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_inspector::{Inspector, LocalPanel};
use quadrille_runtime::Game;
use quadrille_scene::{PictureLayout, SceneView};
use quadrille_tiles::HiddenTileMaps;

use crate::assets::AssetBrowser;
use crate::console::Console;
use crate::entities::{Entities, TablePanel};
use crate::events::EventsPanel;
use crate::problems::ProblemsPanel;
use crate::prompts::{Afterwards, Prompt, Prompts};
use crate::recent::RecentLevels;
use crate::relations::RelationsPanel;
use crate::systems::{MemoryPanel, SystemsPanel};
use crate::time::{PlaybackControl, Plots};
use crate::toolbar;
use layout::Tool;
use tracking::TrackedEntities;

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
    /// Whether the play that is going on was started from edit mode, to which its end then leads back.
    has_edit_mode: bool,
    has_offered_left_edits: bool,
    /// The revision of the edits at which the files that had failed were last forgotten.
    forgotten_at: u64,
    /// Text for the clipboard, until the end of the frame.
    copied: Option<String>,
    journal: EditJournal,
    tracked: TrackedEntities,
    recent: RecentLevels,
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
    viewport: SceneView,
    plots: Plots,
    systems: SystemsPanel,
    memory: MemoryPanel,
    console: Console,
    assets: AssetBrowser,
    problems: ProblemsPanel,
    events: EventsPanel,
    relations: RelationsPanel,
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
            let can_restore = !self.state.editing.is_unsaved()
                && read_only_reason(game).is_none()
                && self.playback.is_paused;
            if can_restore
                && !std::mem::replace(&mut self.has_offered_left_edits, true)
                && let Some(left) = LeftEdits::find(game)
            {
                self.prompts.open(Prompt::Restore(left));
            }
        }
        Ok(())
    }

    /// Hides it, and lets the game go on at full speed. Edits stay, and can still be undone and saved.
    /// From edit mode it plays the level.
    pub fn close(&mut self, game: &mut Game) {
        self.inspector.enter_typed_text(game, &mut self.state);
        if game.is_held() {
            let played = self.leave_edit_mode(game);
            // A start that has failed is shown.
            if self.state.report(played).is_none() || self.playback.is_paused {
                return;
            }
        }
        self.hide(game);
    }

    fn hide(&mut self, game: &mut Game) {
        self.state.editing.end_step();
        self.events.stop(game);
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
        self.sync(game);
        let speed = match game.is_held() {
            true => Some(if self.viewport.is_previewing {
                1.0
            } else {
                0.0
            }),
            false => self.playback.speed_now(game).filter(|_| self.is_open),
        };
        self.guard(game, speed == Some(0.0) || game.is_held(), |game| {
            game.frame_at(speed.unwrap_or(1.0))
        })?;
        self.sync(game);
        if let Err(error) = self.journal.keep(&self.state.editing, game) {
            tracing::warn!("{error}");
            self.state.report::<()>(Err(error));
        }
        if self.is_open {
            self.plots.sample(game);
            self.events.sample(game);
            let reloads = game.assets().reload_log().status().count;
            if std::mem::replace(&mut self.reloads, reloads) != reloads {
                self.state.revision += 1;
                self.state.show_message("Reloaded a file that had changed");
            }
        }
        // In edit mode nothing that the level holds can end the game.
        let is_from_outside = |game: &Game| {
            game.is_closing()
                || quadrille_reload::is_restarting(game)
                || game.ticks_left() == Some(0)
        };
        let is_over = game.is_over() && (!game.is_held() || is_from_outside(game));
        match !std::mem::replace(&mut self.has_handled_game_over, is_over) && is_over {
            // The end of a replay is often what there is to look at.
            true if self.is_open && game.is_replaying() && game.ticks_left().is_none() => {
                self.playback.is_paused = true;
                self.state.show_message("The replay has ended");
                Ok(())
            }
            true if self.has_edit_mode && !is_from_outside(game) => {
                self.open(game)?;
                let stopped = self
                    .stop(game)
                    .map(|()| self.state.show_message("The game has ended"));
                self.state.report(stopped);
                Ok(())
            }
            true => self.ask_to_quit(game),
            false => Ok(()),
        }
    }

    /// Catches up with what the game, reloads and edits have done to the world.
    fn sync(&mut self, game: &mut Game) {
        self.state.editing.sync_levels(game);
        self.follow_stage(game);
        let revision = self.state.editing.revision();
        if !self.state.editing.is_in_step()
            && std::mem::replace(&mut self.forgotten_at, revision) != revision
        {
            // What the world still names is asked for again, and fails again.
            game.assets()
                .failed_paths()
                .into_iter()
                .for_each(|it| game.assets().unload(it));
            game.forget_drawing_problems();
        }
    }

    /// Draws the game for the [`picture`](Self::picture) or, with none, for a window of the size `view`.
    pub fn draw(&mut self, game: &mut Game, view: glam::Vec2, list: &mut DrawList) -> Result {
        // The game's pointer is mapped through the viewpoint too, so restore it before the next
        // tick.
        let (picture, own) = (self.picture(), game.viewpoint());
        game.set_viewpoint(picture.and_then(|picture| picture.viewpoint).or(own));
        let hidden = self
            .state
            .hidden
            .iter()
            .copied()
            .filter(|_| picture.is_some_and(|it| it.viewpoint.is_some()));
        *game.transients_mut().resource_or_default() = HiddenTileMaps(hidden.collect());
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
        if !self.is_open && !self.state.editing.is_unsaved() && !self.has_edit_mode {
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
        self.state.library.begin_frame(ui.ctx(), game.assets());
        self.problems.refresh(game, &mut self.state);
        self.recent.note(game, &self.state.editing);
        if !self.prompts.is_open() {
            toolbar::read_shortcuts(ui, &mut self.state);
        }
        self.lay_out(ui, game);
        self.ui_time = game.platform().now().saturating_sub(began);
        if let Some(answer) = self.prompts.show(ui, &mut self.state.library) {
            let outcome = self.take_answer(game, answer);
            self.prompts.set_error(outcome);
        }
        if !std::mem::take(&mut self.state.is_step_held)
            && !ui.input(|input| input.pointer.any_down())
        {
            self.state.editing.end_step();
        }
        for request in std::mem::take(&mut self.state.requests) {
            self.follow_stage(game);
            let outcome = self.handle_request(game, request);
            self.state.report(outcome);
        }
        self.follow_stage(game);
        self.copied
            .take()
            .into_iter()
            .for_each(|text| ui.copy_text(text));
    }

    /// For when the graphics device that had its textures has gone.
    pub(crate) fn forget_textures(&mut self) {
        self.state.library.forget_textures();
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
        match quadrille_reload::is_restarting(game) {
            true => self.ask_before(game, Afterwards::Restart),
            false => self.ask_before(game, Afterwards::Quit),
        }
    }

    /// Whether the host should stop now, and call [`finish`](Self::finish).
    pub fn is_quitting(&self) -> bool {
        self.is_quitting
    }

    /// Writes edits that the user has neither saved nor discarded to files beside their levels.
    pub(crate) fn back_up_unsaved_edits(&mut self, game: &mut Game) -> Result {
        if !self.is_quitting {
            self.inspector.enter_typed_text(game, &mut self.state);
        }
        if std::mem::replace(&mut self.is_quitting, true) || !self.state.editing.is_unsaved() {
            _ = self.journal.discard();
            return Ok(());
        }
        let copies = self.state.editing.save_copies(game);
        // A journal that is let go stays on the disk, to be offered back.
        let copies = copies.inspect_err(|_| _ = std::mem::take(&mut self.journal).wait());
        let copies = copies
            .map_err(|error| error.context("unsaved edits are only in the editor's journal"))?;
        tracing::warn!("the game ended with unsaved edits, so they are in a copy: {copies}");
        _ = self.journal.discard();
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
        if game.is_held() && !quadrille_reload::is_restarting(game) {
            // What the run writes as it ends, such as a screenshot, is of a game that has started.
            _ = self.state.editing.play(game);
        }
        self.hide(game);
        let Some(failure) = failure else {
            return kept;
        };
        _ = kept.inspect_err(|error| tracing::error!("{error}"));
        failure.raise()
    }
}
