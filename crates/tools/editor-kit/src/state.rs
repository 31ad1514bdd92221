//! The state that all panels share: the undo history, the selection, the status message and the
//! queue of requests.

use std::collections::BTreeSet;

use glam::{Affine2, Vec2};
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_edit::{Edit, Editing, LevelProblem, read_only_reason};
use quadrille_runtime::Game;
use quadrille_space::{Pose, Position, Rotation, Scale};

use crate::library::Library;
use crate::request::{EditorRequest, EditorSelection};

/// The text in the status bar.
pub struct StatusMessage {
    /// What it says.
    pub text: String,
    /// Whether it is shown in red.
    pub is_error: bool,
}

/// What all panels share.
#[derive(Default)]
pub struct EditorState {
    /// The edits so far.
    pub editing: Editing,
    selection: EditorSelection,
    /// The rest of the selected entities.
    also_selected: Vec<Entity>,
    /// The entities that, with their descendants, take no clicks in the scene.
    pub locked: BTreeSet<Entity>,
    /// The tile layers that the scene leaves out.
    pub hidden: BTreeSet<Entity>,
    /// What is wrong with the level, in edit mode.
    pub problems: Vec<LevelProblem>,
    /// The game's files, and pictures of them.
    pub library: Library,
    /// Set in each frame in which a step should go on though no button is down, as while a name is typed.
    pub is_step_held: bool,
    /// Goes up whenever the editor changes the world, which invalidates the panels' caches.
    pub revision: u64,
    /// How many of those changes have only painted tiles.
    pub paintings: u64,
    /// What the status bar says.
    pub message: Option<StatusMessage>,
    /// Handled after the panels have been laid out.
    pub requests: Vec<EditorRequest>,
}

impl EditorState {
    /// The entity that the inspector shows.
    pub fn selected_entity(&self) -> Option<Entity> {
        match self.selection {
            EditorSelection::Entity(entity) => Some(entity),
            _ => None,
        }
    }

    /// What the inspector shows.
    pub fn selection(&self) -> EditorSelection {
        self.selection
    }

    /// Selects only this.
    pub fn select(&mut self, selection: EditorSelection) {
        (self.selection, self.also_selected) = (selection, Vec::new());
    }

    /// Selects only these. The inspector shows the first.
    pub fn select_entities(&mut self, entities: impl IntoIterator<Item = Entity>) {
        let (mut entities, mut seen) = (entities.into_iter(), BTreeSet::new());
        self.selection = entities
            .next()
            .map_or(EditorSelection::Nothing, EditorSelection::Entity);
        seen.extend(self.selected_entity());
        self.also_selected = entities.filter(|&it| seen.insert(it)).collect();
    }

    /// Adds an entity to the selection, or takes it out.
    pub fn toggle_selected(&mut self, entity: Entity) {
        let others = Vec::from_iter(self.all_selected().filter(|&it| it != entity));
        self.select_entities(
            others
                .into_iter()
                .chain((!self.is_selected(entity)).then_some(entity)),
        );
    }

    /// The selected entities, alive or not.
    pub fn all_selected(&self) -> impl Iterator<Item = Entity> {
        self.selected_entity()
            .into_iter()
            .chain(self.also_selected.iter().copied())
    }

    /// Whether an entity is among the selected.
    pub fn is_selected(&self, entity: Entity) -> bool {
        self.all_selected().any(|it| it == entity)
    }

    /// The selected entities that are alive.
    pub fn selected_entities(&self, world: &World) -> Vec<Entity> {
        self.all_selected()
            .filter(|&it| world.contains(it))
            .collect()
    }

    /// Those of them that are not below another.
    pub fn selected_tops(&self, world: &World) -> Vec<Entity> {
        let (mut tops, all) = (
            self.selected_entities(world),
            BTreeSet::from_iter(self.all_selected()),
        );
        tops.retain(|&it| !world.tree().ancestors(it).any(|up| all.contains(&up)));
        tops
    }

    /// Whether an entity takes no clicks in the scene.
    pub fn is_locked(&self, world: &World, entity: Entity) -> bool {
        let mut line = [entity].into_iter().chain(world.tree().ancestors(entity));
        self.hidden.contains(&entity) || line.any(|it| self.locked.contains(&it))
    }

    /// Asks the editor for something.
    pub fn request(&mut self, request: EditorRequest) {
        self.requests.push(request);
    }

    /// Puts a text in the status bar.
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
        self.paintings += u64::from(matches!(edits[..], [Edit::Paint(..)]));
        self.editing.apply_all(game, edits)
    }

    /// Makes edits as a part of the drag that is going on, or else as a step, and shows any error.
    pub fn apply_from(&mut self, ui: &egui::Ui, game: &mut Game, edits: Result<Vec<Edit>>) {
        let outcome = edits.and_then(|edits| {
            match ui.input(|it| it.pointer.any_down() || it.pointer.any_released()) {
                _ if edits.is_empty() => Ok(Vec::new()),
                false if !self.is_step_held => self.apply(game, edits),
                _ => self.apply_in_drag(game, edits),
            }
        });
        self.report(outcome);
    }

    /// Spawns an entity at a point of the world.
    pub fn spawn(
        &mut self,
        game: &mut Game,
        parent: Option<Entity>,
        prefab: Option<String>,
        point: Vec2,
    ) -> Result<Vec<Entity>> {
        self.editing.end_step();
        let spawned = self.apply_in_drag(game, vec![Edit::Spawn { parent, prefab }])?;
        let parent = spawned
            .first()
            .and_then(|&it| game.world().tree().parent(it));
        let point = parent
            .and_then(|it| Pose::of(game.world(), it))
            .map_or(point, |it| it.to_local(point));
        let placed = spawned
            .first()
            .map(|&new| Edit::replace(new, Position(point)));
        let placed = self.apply_in_drag(game, Vec::from_iter(placed.transpose()?));
        self.editing.end_step();
        placed.map(|_| spawned)
    }

    /// Gives entities another parent, and leaves them where they are.
    pub fn reparent(
        &mut self,
        game: &mut Game,
        children: &[Entity],
        parent: Option<Entity>,
    ) -> Result {
        let edits = children
            .iter()
            .map(|&child| reparenting(game.world(), child, parent));
        let edits = edits.collect::<Result<Vec<_>>>()?.concat();
        self.apply(game, edits).map(drop)
    }
}

/// The edits that give an entity another parent, with the position, the rotation and the scale that keep
/// its pose. A skew cannot be kept.
pub fn reparenting(world: &World, child: Entity, parent: Option<Entity>) -> Result<Vec<Edit>> {
    let mut edits = vec![Edit::Reparent(child, parent)];
    let pose_of = |parent: Option<Entity>| {
        parent
            .and_then(|it| Pose::of(world, it))
            .unwrap_or(Affine2::IDENTITY.into())
    };
    let (old, new) = (pose_of(world.tree().parent(child)), pose_of(parent));
    let Some(pose) = Pose::of(world, child).filter(|_| old != new && world.has::<Position>(child))
    else {
        return Ok(edits);
    };
    let [position, x, y] = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|it| new.to_local(it));
    let in_new = |axis: Vec2| {
        let step = pose.to_world(axis * 1024.0) - pose.position();
        ((x - position) * step.x + (y - position) * step.y) / 1024.0
    };
    // What rounding has added would end up in the level.
    let tidy = |number: f32, parts: f32| (number * parts).round() / parts + 0.0;
    let position = new.to_local(pose.position()).map(|it| tidy(it, 1e3));
    if position.is_finite() && world.get(child) != Some(&Position(position)) {
        edits.push(Edit::replace(child, Position(position))?);
    }
    let (across, up) = (in_new(Vec2::X), in_new(Vec2::Y));
    let scale = Vec2::new(across.length(), up.length() * across.perp_dot(up).signum())
        .map(|it| tidy(it, 1e4));
    let is_same = (old.rotation(), old.scale()) == (new.rotation(), new.scale());
    if !is_same && scale.is_finite() {
        let angle = tidy(across.to_angle(), 1e5);
        if world.get::<Rotation>(child).map_or(0.0, |it| it.0) != angle {
            edits.push(Edit::replace(child, Rotation(angle))?);
        }
        if world.get::<Scale>(child).map_or(Vec2::ONE, |it| it.0) != scale {
            edits.push(Edit::replace(child, Scale(scale))?);
        }
    }
    Ok(edits)
}
