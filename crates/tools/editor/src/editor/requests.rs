//! Performs the actions that panels, menus and shortcuts request.

use quadrille_audio::{Mixer, PlaySound};
use quadrille_ecs::{Entity, Error, Result};
use quadrille_editor_kit::files::FileKind;
use quadrille_editor_kit::request::EditorRequest;
use quadrille_runtime::Game;
use quadrille_scene::SceneView;
use quadrille_space::Pose;

use super::Editor;
use super::layout::Tool;
use crate::prompts::{Afterwards, Prompt};

impl Editor {
    pub(super) fn handle_request(&mut self, game: &mut Game, request: EditorRequest) -> Result {
        use EditorRequest::*;
        if matches!(
            request,
            Save | SaveAs | PlayOrPause | PlayFrom(_) | Stop | OpenPrefab(_)
        ) {
            self.inspector.enter_typed_text(game, &mut self.state);
        }
        let state = &mut self.state;
        match request {
            Select(selection) => state.select(selection),
            Edit(edits) => self.edit_and_select(game, edits)?,
            Spawn(parent, prefab, point) => {
                let point =
                    point.or(parent.and_then(|it| Some(Pose::of(game.world(), it)?.position())));
                let spawned = state.spawn(
                    game,
                    parent,
                    prefab,
                    point.unwrap_or(self.viewport.middle()),
                )?;
                state.select_entities(spawned);
            }
            Place(file, _) if file.kind == FileKind::Level => self.ask_before(
                game,
                Afterwards::Open(Some(game.assets().locate(file.path))),
            )?,
            Place(file, point) => self.viewport.place(game, state, file, point)?,
            Reparent(children, parent) => {
                state.reparent(game, &children, parent)?;
                state.select_entities(children);
                self.entities.reveal_selection();
            }
            Clone => {
                let edits = state
                    .selected_tops(game.world())
                    .into_iter()
                    .map(quadrille_edit::Edit::Clone)
                    .collect();
                self.edit_and_select(game, edits)?;
            }
            Despawn => {
                state.apply(
                    game,
                    state
                        .selected_tops(game.world())
                        .into_iter()
                        .map(quadrille_edit::Edit::Despawn)
                        .collect(),
                )?;
                state.select_entities([]);
            }
            Copy => {
                self.copied = Some(
                    state
                        .editing
                        .copy_text(game, &state.selected_tops(game.world()))?,
                );
                state.show_message("Copied");
            }
            Cut => {
                self.handle_request(game, Copy)?;
                self.handle_request(game, Despawn)?;
            }
            Paste(text) => self.viewport.paste(game, state, &text)?,
            SelectAll => {
                let all: Vec<Entity> = match state
                    .selected_entity()
                    .and_then(|it| game.world().tree().parent(it))
                {
                    Some(parent) => game.world().tree().children(parent).collect(),
                    None => game.world().roots_in_spawn_order(),
                };
                state.select_entities(all);
            }
            Nudge(by, is_by_grid) => self.viewport.nudge(game, state, by, is_by_grid)?,
            Align(axis, fraction) => SceneView::align(game, state, axis, fraction)?,
            LookAt(entity) => self.viewport.look_at(game, entity),
            Blame(field_ref) => self.inspector.blame(game, field_ref)?,
            Plot(field_ref) => {
                self.plots.add(game, field_ref);
                self.tool = Tool::Plots;
            }
            Hear(sound) => game
                .transients_mut()
                .resource_mut::<Mixer>()?
                .play(PlaySound::new(sound)),
            Emit(entity) => {
                self.viewport.is_previewing = true;
                quadrille_particles::repeat_burst(game, entity);
            }
            Tiles(image) => {
                self.viewport.tiles.start_painting(game, state, image)?;
                self.viewport.show_game(false);
                self.tool = Tool::Tiles;
            }
            MakePrefab => self.prompts.open(Prompt::make_prefab(state, game)),
            OpenPrefab(name) => {
                let editing = state.writable_editing(game)?;
                match &name {
                    Some(name) => editing.open_prefab(game, name)?,
                    None => editing.close_prefab(game)?,
                }
                self.follow_stage(game);
                self.state
                    .select_entities(name.and(game.world().roots_in_spawn_order().pop()));
            }
            ApplyToPrefab(entity, kind, fields) => state
                .writable_editing(game)?
                .apply_to_prefab(game, entity, kind, fields)?,
            Undo => match state.writable_editing(game)?.undo(game) {
                Some(label) => state.show_message(format!("Undid: {label}")),
                None => state.show_message("Nothing to undo"),
            },
            Redo => match state.writable_editing(game)?.redo(game) {
                Some(label) => state.show_message(format!("Redid: {label}")),
                None => state.show_message("Nothing to redo"),
            },
            Save => self.save(game, Afterwards::Stay)?,
            SaveAs => self
                .prompts
                .open(Prompt::save_as(state, game, Afterwards::Stay)),
            Revert => self.prompts.open(Prompt::Revert),
            ChooseLevel => {
                state.library.forget_files();
                self.prompts.open(Prompt::ChooseLevel(String::new()));
            }
            Open(path) => self.ask_before(game, Afterwards::Open(path))?,
            Close => self.close(game),
            Quit => self.ask_to_quit(game)?,
            Stop => self.stop(game)?,
            PlayFrom(point) => self.play(game, Some(point))?,
            PlayOrPause | StepBack | StepForward | Seek(_) => self.move_in_time(game, request)?,
        }
        Ok(())
    }

    fn edit_and_select(&mut self, game: &mut Game, edits: Vec<quadrille_edit::Edit>) -> Result {
        let made = self.state.apply(game, edits)?;
        if !made.is_empty() {
            self.state.select_entities(made);
        }
        Ok(())
    }

    fn move_in_time(&mut self, game: &mut Game, request: EditorRequest) -> Result {
        use EditorRequest::{PlayOrPause, Seek, StepForward};
        let (now, is_ahead) = (
            game.tick_count(),
            matches!(request, PlayOrPause | StepForward),
        );
        match request {
            _ if game.is_in_match() => {
                return Err(Error::new("A network match cannot be stopped or rewound"));
            }
            PlayOrPause if game.is_held() => self.play(game, None)?,
            _ if game.is_held() => {}
            _ if is_ahead && game.is_over() && game.is_replaying() => {
                self.state.show_message("The replay has ended")
            }
            // A game that has ended cannot play on, so all that is left is to quit.
            PlayOrPause if game.is_over() => self.ask_to_quit(game)?,
            PlayOrPause => self.playback.play_or_pause(),
            StepForward if self.playback.has_next_tick(game)? => self.seek(game, now + 1)?,
            StepForward => self.playback.step(game),
            Seek(tick) => self.seek(game, tick)?,
            _ => self.seek(game, now.saturating_sub(1))?,
        }
        Ok(())
    }

    /// The edits that a save would write are shown at any tick.
    fn seek(&mut self, game: &mut Game, tick: u64) -> Result {
        self.state.revision += 1;
        self.playback.seek(game, tick)?;
        self.events.skip(game);
        if self.state.editing.catch_up(game) {
            self.playback.mark_as_provisional(game)?;
        }
        Ok(())
    }
}
