//! What a panel, a menu or a shortcut can ask the editor to do.

use std::path::PathBuf;

use glam::Vec2;
use quadrille_ecs::Entity;
use quadrille_ecs::reflect::{ComponentType, ResourceType};
use quadrille_edit::Edit;
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::fields::FieldPath;

use crate::field_ref::FieldRef;
use crate::files::GameFile;

/// What the inspector shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum EditorSelection {
    /// Nothing.
    #[default]
    Nothing,
    /// An entity, which may be the first of several.
    Entity(Entity),
    /// A resource.
    Resource(ResourceType),
}

/// It is carried out after the panels have been laid out.
pub enum EditorRequest {
    /// Selects only this.
    Select(EditorSelection),
    /// Makes these edits as one step.
    Edit(Vec<Edit>),
    /// A parent, a prefab and a point. With no point, in the middle of the scene, or at the parent.
    Spawn(Option<Entity>, Option<String>, Option<Vec2>),
    /// Puts a file to use in the scene, at a point or else in the middle.
    Place(GameFile, Option<Vec2>),
    /// Gives entities another parent, and leaves them where they are.
    Reparent(Vec<Entity>, Option<Entity>),
    /// Clones the selection.
    Clone,
    /// Despawns the selection.
    Despawn,
    /// Puts the selection on the clipboard.
    Copy,
    /// Copies the selection, and then despawns it.
    Cut,
    /// Spawns the entities in a text, beside the selection in the tree.
    Paste(String),
    /// Selects the siblings of the selection, or with none all top-level entities.
    SelectAll,
    /// Moves the selection by this many units, or steps of the grid.
    Nudge(Vec2, bool),
    /// Lines the selection up on an axis, at a fraction of their sizes, or with `None` spaces it evenly.
    Align(usize, Option<f32>),
    /// Moves the scene's camera to an entity.
    LookAt(Entity),
    /// Asks who changed a value.
    Blame(FieldRef),
    /// Plots a number.
    Plot(FieldRef),
    /// Plays a sound once.
    Hear(AssetPath),
    /// Shows an emitter's particles in edit mode.
    Emit(Entity),
    /// Shows the tile tools for a layer, or starts one from an image.
    Tiles(Option<AssetPath>),
    /// Asks for a name, and makes a prefab of the selection.
    MakePrefab,
    /// Edits a prefab alone, or with `None` goes back to the level.
    OpenPrefab(Option<String>),
    /// Gives an entity's prefab these fields of its component.
    ApplyToPrefab(Entity, ComponentType, Vec<FieldPath>),
    /// Undoes a step.
    Undo,
    /// Redoes a step.
    Redo,
    /// Saves the edits.
    Save,
    /// Asks for a file to save the level in.
    SaveAs,
    /// Asks, and undoes the unsaved edits.
    Revert,
    /// Asks which level to open.
    ChooseLevel,
    /// Opens a level, or with `None` a new one.
    Open(Option<PathBuf>),
    /// Plays, or pauses.
    PlayOrPause,
    /// Plays with the player at this point.
    PlayFrom(Vec2),
    /// Goes to edit mode.
    Stop,
    /// Goes back a tick.
    StepBack,
    /// Goes on a tick.
    StepForward,
    /// Goes to a tick.
    Seek(u64),
    /// Closes the editor.
    Close,
    /// Ends the game.
    Quit,
}

/// The name of a prefab that is being dragged.
pub struct DraggedPrefab(pub String);
