//! Goes between edit mode, in which the scene is the level's file, and play.

use std::path::Path;

use glam::Vec2;
use quadrille_draw::Camera;
use quadrille_ecs::{Entity, Result, World};
use quadrille_edit::hold_before_start;
use quadrille_runtime::Game;
use quadrille_space::{Pose, Position};

use super::Editor;
use super::layout::Tool;

/// How many ticks a game is given to point a camera at its player.
const PROBED_TICKS: usize = 2;

impl Editor {
    /// Opens the editor in edit mode with a level, or with `None` a new one. The level takes the place of
    /// the game's first, and a file that is not there yet is made by the first save. Earlier edits are forgotten.
    ///
    /// # Errors
    ///
    /// If the file cannot be parsed.
    pub fn edit(&mut self, game: &mut Game, level: Option<&Path>) -> Result {
        if !self.is_open {
            hold_before_start(game);
        }
        self.state.writable_editing(game)?.open_level(game, level)?;
        self.state.select_entities([]);
        (self.state.locked, self.state.hidden, self.tracked) = Default::default();
        self.open(game)?;
        self.viewport.begin();
        self.entities.open_trunk(game.world());
        self.tool = Tool::Assets;
        self.follow_stage(game);
        Ok(())
    }

    pub(super) fn stop(&mut self, game: &mut Game) -> Result {
        self.state.writable_editing(game)?.stop(game)?;
        self.follow_stage(game);
        Ok(())
    }

    /// Starts a new run of the level. An error of its `Start` pauses it.
    pub(super) fn leave_edit_mode(&mut self, game: &mut Game) -> Result {
        self.state.writable_editing(game)?.play(game)?;
        self.tracked.follow(game.world(), &mut self.state);
        self.state.problems.clear();
        self.playback.take_failure();
        self.playback.is_paused = !self.playback.run_guarded(false, || game.start());
        Ok(())
    }

    /// Plays the level, with the player moved to `from` if that is given.
    pub(super) fn play(&mut self, game: &mut Game, from: Option<Vec2>) -> Result {
        self.leave_edit_mode(game)?;
        if let Some(point) = from.filter(|_| !self.playback.is_paused) {
            let Some(player) = self.find_player(game)?.or(self.state.selected_entity()) else {
                self.stop(game)?;
                return Err(
                    "No camera follows a player, so select the entity to move first".into(),
                );
            };
            let parent = game
                .world()
                .tree()
                .parent(player)
                .and_then(|it| Pose::of(game.world(), it));
            game.world_mut().insert(
                player,
                Position(parent.map_or(point, |it| it.to_local(point))),
            )?;
        }
        self.viewport.show_game(!self.playback.is_paused);
        self.playback.restart_history(game)
    }

    /// The entity that a camera follows, or soon will.
    fn find_player(&mut self, game: &mut Game) -> Result<Option<Entity>> {
        let followed = |world: &World| {
            world
                .query_ref::<&Camera, ()>()
                .iter()
                .find_map(|it| it.follow)
        };
        let start = game.snapshot()?;
        for _ in 0..PROBED_TICKS {
            if followed(game.world()).is_none() {
                self.playback.run_guarded(false, || game.tick());
            }
        }
        let player = followed(game.world());
        self.playback.take_failure();
        game.restore(&start)?;
        Ok(player.filter(|&it| game.world().contains(it)))
    }

    /// Call it after anything that may have made the world from the files' texts again.
    pub(super) fn follow_stage(&mut self, game: &mut Game) {
        if !self.tracked.follow(game.world(), &mut self.state) {
            return;
        }
        self.state.revision += 1;
        self.plots = Default::default();
        self.events.clear();
        if game.is_held() {
            self.playback.take_failure();
            (self.has_edit_mode, self.playback.is_paused) = (true, true);
            self.viewport.show_game(false);
        }
        if self.is_open {
            let restarted = self.playback.restart_history(game);
            self.state.report(restarted);
        }
    }
}
