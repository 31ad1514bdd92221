//! What a panel, a menu or a key can ask for, and the carrying out of it.

use glam::Vec2;
use quadrille_app::Game;
use quadrille_ecs::{Entity, Error, Result};
use quadrille_inspect::Edit;

use crate::desk::Selection;
use crate::editor::Editor;
use crate::layout::Tool;
use crate::probe::Probe;
use crate::prompts::Prompt;

pub enum Request {
    Select(Selection),
    Edit(Edit),
    /// With no `point`, in the middle of the viewport, or at the parent.
    Spawn {
        parent: Option<Entity>,
        prefab: Option<String>,
        point: Option<Vec2>,
    },
    Reparent(Entity, Option<Entity>),
    LookAt(Entity),
    Blame(Probe),
    Plot(Probe),
    Undo,
    Redo,
    Save,
    SaveAs,
    Revert,
    PlayOrPause,
    StepBack,
    StepForward,
    Seek(u64),
    Close,
    Quit,
}

impl Editor {
    pub(crate) fn carry_out(&mut self, game: &mut Game, request: Request) -> Result {
        let desk = &mut self.desk;
        match request {
            Request::Select(selection) => desk.selection = selection,
            Request::Edit(edit) => {
                let is_despawn =
                    matches!(edit, Edit::Despawn(it) if desk.selected_entity() == Some(it));
                match desk.apply(game, vec![edit])?.first() {
                    Some(&new) => desk.selection = Selection::Entity(new),
                    None if is_despawn => desk.selection = Selection::Nothing,
                    None => {}
                }
            }
            Request::Spawn {
                parent,
                prefab,
                point,
            } => {
                let point = point.or(parent.map(|_| Vec2::ZERO));
                let spawned = desk.spawn(
                    game,
                    parent,
                    prefab,
                    point.unwrap_or(self.viewport.middle()),
                )?;
                desk.selection = spawned
                    .first()
                    .copied()
                    .map_or(desk.selection, Selection::Entity);
            }
            Request::Reparent(child, parent) => {
                desk.reparent(game, child, parent)?;
                desk.selection = Selection::Entity(child);
                self.entities.reveal_selection();
            }
            Request::LookAt(entity) => self.viewport.look_at(game, entity),
            Request::Blame(probe) => self.inspector.blame(game, probe)?,
            Request::Plot(probe) => {
                self.plots.add(game, probe);
                self.tool = Tool::Plots;
            }
            Request::Undo => match desk.unlocked(game)?.undo(game) {
                Some(label) => desk.say(format!("Undid: {label}")),
                None => desk.say("Nothing to undo"),
            },
            Request::Redo => match desk.unlocked(game)?.redo(game) {
                Some(label) => desk.say(format!("Redid: {label}")),
                None => desk.say("Nothing to redo"),
            },
            Request::Save if desk.editing.level_path(game).is_some() => {
                let saved = desk.editing.save(game)?;
                desk.say(saved);
            }
            Request::Save | Request::SaveAs => {
                self.prompts.open(Prompt::save_as(desk, game, false))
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
                desk.say("The replay has ended");
            }
            // All that a game that has ended can go on to do.
            Request::PlayOrPause if game.is_over() => self.ask_to_quit(game)?,
            Request::PlayOrPause => self.playback.play_or_pause(),
            Request::StepForward => self.playback.step(game)?,
            Request::StepBack => self.seek(game, game.tick_count().saturating_sub(1))?,
            Request::Seek(tick) => self.seek(game, tick)?,
        }
        Ok(())
    }

    fn seek(&mut self, game: &mut Game, tick: u64) -> Result {
        self.desk.revision += 1;
        self.playback.seek(game, tick)
    }
}
