//! Performs the actions that panels, menus and shortcuts request.

use glam::Vec2;
use quadrille_ecs::{Error, Result};
use quadrille_edit::Edit;
use quadrille_runtime::Game;

use super::Editor;
use super::layout::Tool;
use crate::prompts::Prompt;
use crate::state::{Request, Selection};

impl Editor {
    pub(super) fn handle_request(&mut self, game: &mut Game, request: Request) -> Result {
        let state = &mut self.state;
        match request {
            Request::Select(selection) => state.selection = selection,
            Request::Edit(edit) => {
                let is_despawn =
                    matches!(edit, Edit::Despawn(it) if state.selected_entity() == Some(it));
                match state.apply(game, vec![edit])?.first() {
                    Some(&new) => state.selection = Selection::Entity(new),
                    None if is_despawn => state.selection = Selection::Nothing,
                    None => {}
                }
            }
            Request::Spawn(parent, prefab, point) => {
                let point = point.or(parent.map(|_| Vec2::ZERO));
                let spawned = state.spawn(
                    game,
                    parent,
                    prefab,
                    point.unwrap_or(self.viewport.middle()),
                )?;
                state.selection = spawned
                    .first()
                    .copied()
                    .map_or(state.selection, Selection::Entity);
            }
            Request::Reparent(child, parent) => {
                state.reparent(game, child, parent)?;
                state.selection = Selection::Entity(child);
                self.entities.reveal_selection();
            }
            Request::LookAt(entity) => self.viewport.look_at(game, entity),
            Request::Blame(field_ref) => self.inspector.blame(game, field_ref)?,
            Request::Plot(field_ref) => {
                self.plots.add(game, field_ref);
                self.tool = Tool::Plots;
            }
            Request::Undo => match state.writable_editing(game)?.undo(game) {
                Some(label) => state.show_message(format!("Undid: {label}")),
                None => state.show_message("Nothing to undo"),
            },
            Request::Redo => match state.writable_editing(game)?.redo(game) {
                Some(label) => state.show_message(format!("Redid: {label}")),
                None => state.show_message("Nothing to redo"),
            },
            Request::Save if state.editing.level_path(game).is_some() => {
                let saved = state.editing.save(game)?;
                state.show_message(saved);
            }
            Request::Save | Request::SaveAs => {
                self.prompts.open(Prompt::save_as(state, game, false))
            }
            Request::Revert => self.prompts.open(Prompt::Revert),
            Request::Close => self.close(game),
            Request::Quit => self.ask_to_quit(game)?,
            Request::PlayOrPause | Request::StepBack | Request::StepForward | Request::Seek(_)
                if game.is_in_match() =>
            {
                return Err(Error::new("A network match cannot be stopped or rewound"));
            }
            Request::PlayOrPause | Request::StepForward
                if game.is_over() && game.is_replaying() =>
            {
                state.show_message("The replay has ended");
            }
            // A game that has ended cannot play on, so all that is left is to quit.
            Request::PlayOrPause if game.is_over() => self.ask_to_quit(game)?,
            Request::PlayOrPause => self.playback.play_or_pause(),
            Request::StepForward => self.playback.step(game)?,
            Request::StepBack => self.seek(game, game.tick_count().saturating_sub(1))?,
            Request::Seek(tick) => self.seek(game, tick)?,
        }
        Ok(())
    }

    fn seek(&mut self, game: &mut Game, tick: u64) -> Result {
        self.state.revision += 1;
        self.playback.seek(game, tick)
    }
}
