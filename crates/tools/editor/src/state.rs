//! The state that all panels share: the undo history, the selection, the status message and the
//! queue of requests.

use glam::Vec2;
use quadrille_ecs::reflect::ResourceType;
use quadrille_ecs::{Entity, Error, Result};
use quadrille_edit::{Edit, Editing, read_only_reason};
use quadrille_runtime::Game;
use quadrille_space::{Pose, Position};

use crate::field_ref::FieldRef;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    Entity(Entity),
    Resource(ResourceType),
}

/// The text in the status bar.
pub struct StatusMessage {
    pub text: String,
    pub is_error: bool,
}

#[derive(Default)]
pub struct EditorState {
    pub editing: Editing,
    pub selection: Selection,
    /// Goes up whenever the editor changes the world, which invalidates the panels' caches.
    pub revision: u64,
    pub message: Option<StatusMessage>,
    /// Handled after the panels have been laid out.
    pub requests: Vec<Request>,
}

/// What a panel, a menu or a shortcut can ask the editor to do.
pub enum Request {
    Select(Selection),
    Edit(Edit),
    /// A parent, a prefab and a point. With no point, in the middle of the viewport, or at the parent.
    Spawn(Option<Entity>, Option<String>, Option<Vec2>),
    Reparent(Entity, Option<Entity>),
    LookAt(Entity),
    Blame(FieldRef),
    Plot(FieldRef),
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

impl EditorState {
    pub fn selected_entity(&self) -> Option<Entity> {
        match self.selection {
            Selection::Entity(entity) => Some(entity),
            _ => None,
        }
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn show_message(&mut self, text: impl ToString) {
        self.message = Some(StatusMessage {
            text: text.to_string(),
            is_error: false,
        });
    }

    /// Returns the value, or shows the error in the status bar.
    pub fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        let message = |error: Error| StatusMessage {
            text: error.to_string(),
            is_error: true,
        };
        outcome
            .map_err(|error| self.message = Some(message(error)))
            .ok()
    }

    /// Access to `editing` for changing the world, which fails while that is read-only. Every
    /// change must come through here.
    pub fn writable_editing(&mut self, game: &Game) -> Result<&mut Editing> {
        read_only_reason(game).map_or(Ok(()), |why| Err(Error::new(why)))?;
        self.revision += 1;
        self.message = None;
        Ok(&mut self.editing)
    }

    /// Makes edits that undo as one. Returns the entities that they spawned.
    pub fn apply(&mut self, game: &mut Game, edits: Vec<Edit>) -> Result<Vec<Entity>> {
        self.editing.end_step();
        self.writable_editing(game)?.apply_all(game, edits)
    }

    /// Makes edits that are undone together with all the others of the current drag.
    pub fn apply_in_drag(&mut self, game: &mut Game, edits: Vec<Edit>) -> Result<Vec<Entity>> {
        self.writable_editing(game)?.begin_step();
        self.editing.apply_all(game, edits)
    }

    /// Spawns an entity at a point of its parent's space.
    pub fn spawn(
        &mut self,
        game: &mut Game,
        parent: Option<Entity>,
        prefab: Option<String>,
        point: Vec2,
    ) -> Result<Vec<Entity>> {
        self.editing.end_step();
        let spawned = self.apply_in_drag(game, vec![Edit::Spawn { parent, prefab }])?;
        let placed = spawned
            .first()
            .map(|&new| Edit::replace(new, Position(point)));
        let placed = self.apply_in_drag(game, Vec::from_iter(placed.transpose()?));
        self.editing.end_step();
        placed.map(|_| spawned)
    }

    /// Gives an entity another parent, and the position that leaves it where it is.
    pub fn reparent(&mut self, game: &mut Game, child: Entity, parent: Option<Entity>) -> Result {
        let (world, mut edits) = (game.world(), vec![Edit::Reparent(child, parent)]);
        if let Some((old, pose)) = world.get::<Position>(child).zip(Pose::of(world, child)) {
            let above = parent.and_then(|parent| Pose::of(world, parent));
            let new = above.map_or(pose.position(), |above| above.to_local(pose.position()));
            if new.is_finite() && new != old.0 {
                edits.push(Edit::replace(child, Position(new))?);
            }
        }
        self.apply(game, edits).map(drop)
    }
}
