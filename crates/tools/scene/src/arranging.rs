//! Moves the selection by keys and buttons, and puts files and pasted text into the scene.

use glam::Vec2;
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_edit::Edit;
use quadrille_editor_kit::files::{FileKind, GameFile};
use quadrille_editor_kit::state::EditorState;
use quadrille_formats::json::json_string;
use quadrille_runtime::Game;
use quadrille_space::{Pose, Position};

use crate::handles::rounded;
use crate::outline::Outlines;
use crate::viewport::SceneView;

/// The edit that puts an entity at a point of the world, unless it is there.
fn moving(world: &World, entity: Entity, point: Vec2) -> Option<Result<Edit>> {
    let parent = world
        .tree()
        .parent(entity)
        .and_then(|it| Pose::of(world, it));
    let position = Position(rounded(parent.map_or(point, |it| it.to_local(point)), 1e-3));
    (position.0.is_finite() && world.get(entity) != Some(&position))
        .then(|| Edit::replace(entity, position))
}

fn shift(
    game: &mut Game,
    state: &mut EditorState,
    moves: impl IntoIterator<Item = (Entity, Vec2)>,
) -> Result {
    let world = game.world();
    let moved = |(entity, by): (Entity, Vec2)| {
        moving(
            world,
            entity,
            Pose::of(world, entity)
                .filter(|_| by != Vec2::ZERO)?
                .position()
                + by,
        )
    };
    let edits = moves.into_iter().filter_map(moved).collect::<Result<_>>()?;
    state.apply(game, edits).map(drop)
}

/// Arranging.
impl SceneView {
    /// Moves the selection by this many units, or steps of the grid.
    pub fn nudge(
        &self,
        game: &mut Game,
        state: &mut EditorState,
        by: Vec2,
        is_by_grid: bool,
    ) -> Result {
        let (by, tops) = (
            by * if is_by_grid { self.grid } else { 1.0 },
            state.selected_tops(game.world()),
        );
        shift(game, state, tops.into_iter().map(|it| (it, by)))
    }

    /// Lines the selection up on an axis, at a fraction of their sizes, or with `None` makes the gaps equal.
    pub fn align(
        game: &mut Game,
        state: &mut EditorState,
        axis: usize,
        fraction: Option<f32>,
    ) -> Result {
        let outlines = Outlines::default()
            .of_all(game, &state.selected_tops(game.world()), 0)
            .into_iter();
        let mut spans = Vec::from_iter(
            outlines.map(|(it, outline)| (it, outline.bounds().0[axis], outline.bounds().1[axis])),
        );
        spans.sort_by(|a, b| (a.1 + a.2).total_cmp(&(b.1 + b.2)));
        let (low, high) = spans.iter().fold((f32::MAX, f32::MIN), |all, it| {
            (all.0.min(it.1), all.1.max(it.2))
        });
        let filled: f32 = spans.iter().map(|it| it.2 - it.1).sum();
        let (gap, mut next) = ((high - low - filled) / (spans.len().max(2) - 1) as f32, low);
        let moves = spans.into_iter().map(|(entity, start, end)| {
            let to = fraction.map_or(next, |it| low + (high - low - (end - start)) * it);
            next += end - start + gap;
            (entity, Vec2::AXES[axis] * (to - start))
        });
        shift(game, state, moves)
    }

    /// Spawns the entities of a text beside the selected one in the tree. They land at the pointer if that is
    /// over the scene, and else where they were.
    pub fn paste(&self, game: &mut Game, state: &mut EditorState, text: &str) -> Result {
        let parent = state
            .selected_entity()
            .and_then(|it| game.world().tree().parent(it));
        self.spawn_text(game, state, text, parent, self.pointer)
    }

    /// Spawns an entity that shows or plays a file.
    pub fn place(
        &self,
        game: &mut Game,
        state: &mut EditorState,
        file: GameFile,
        point: Option<Vec2>,
    ) -> Result {
        let path = json_string(file.path.as_str());
        let components = match file.kind {
            FileKind::Image | FileKind::Sheet => format!(r#""sprite": {path}"#),
            FileKind::Sound => format!(r#""sound": {path}"#),
            FileKind::Font => format!(r#""text": {{ "string": "Text", "font": {path} }}"#),
            FileKind::Shader => {
                format!(r#""size": [64, 64], "color": "white", "material": {path}"#)
            }
            FileKind::Map => format!(r#""import": {{ "file": {path} }}"#),
            kind => {
                return Err(Error::new(format!(
                    "a {} cannot be put in the scene\n  help: drop it on a field in the inspector",
                    kind.name()
                )));
            }
        };
        let stem = file
            .path
            .file_name()
            .split('.')
            .find(|it| !it.is_empty())
            .unwrap_or("file");
        let name = json_string(&stem.replace(['/', '*', '?', '#'], "_"));
        let text = format!(r#"{{ "name": {name}, "position": [0, 0], {components} }}"#);
        self.spawn_text(game, state, &text, None, point.or(Some(self.middle())))
    }

    /// The text has positions in the world. The first of them is moved to `point`, and the rest with it.
    fn spawn_text(
        &self,
        game: &mut Game,
        state: &mut EditorState,
        text: &str,
        parent: Option<Entity>,
        point: Option<Vec2>,
    ) -> Result {
        state.editing.end_step();
        state.writable_editing(game)?.begin_step();
        let tops = state.editing.paste(game, text, parent)?;
        let world = game.world();
        let placed = Vec::from_iter(
            tops.iter()
                .filter_map(|&it| Some((it, world.get::<Position>(it)?.0))),
        );
        let by = point
            .zip(placed.first())
            .map_or(Vec2::ZERO, |(point, first)| self.snap(point - first.1));
        let edits = placed
            .into_iter()
            .filter_map(|(it, at)| moving(world, it, at + by))
            .collect::<Result<_>>()?;
        state.apply_in_drag(game, edits)?;
        state.editing.end_step();
        state.select_entities(tops);
        Ok(())
    }
}
