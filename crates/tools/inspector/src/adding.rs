//! Gives a new component a value that does something, where its entity suggests one.

use quadrille_draw::{GameDrawing, Sprite};
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, Result};
use quadrille_edit::{Edit, EditTarget};
use quadrille_editor_kit::library::Library;
use quadrille_formats::json::json_string;
use quadrille_runtime::Game;
use quadrille_space::{Anchor, Size};
use quadrille_tiles::TileMap;

/// The edits that add a component to those of the entities that lack it.
pub fn adding(
    game: &Game,
    library: &Library,
    entities: &[Entity],
    kind: ComponentType,
) -> Result<Vec<Edit>> {
    let (world, mut edits) = (game.world(), Vec::new());
    let drawn = if kind.name() == "quadrille:collider" {
        game.drawn()
    } else {
        Vec::new()
    };
    for &entity in entities.iter().filter(|&&it| !world.has_any(it, kind)) {
        let sheet = world
            .get::<Sprite>(entity)
            .map(|it| it.image)
            .filter(|&it| library.atlas(it).is_some());
        let text = match kind.name() {
            "quadrille:collider" if world.has::<TileMap>(entity) => Some("tiles".into()),
            "quadrille:clips" => sheet.map(|it| json_string(it.as_str())),
            "quadrille:emitter" => Some(r#"{ "rate": 20 }"#.into()),
            _ => None,
        };
        // A collider fills its entity's size, so one with no size is given that of what it draws.
        let is_sized = world.has::<Size>(entity) || text.is_some();
        if let Some(drawn) = drawn
            .iter()
            .find(|it| !is_sized && it.entity == entity && it.low.cmplt(it.high).all())
        {
            let size = drawn.high - drawn.low;
            edits.extend([
                Edit::replace(entity, Size(size))?,
                Edit::replace(entity, Anchor(-drawn.low / size + 0.0))?,
            ]);
        }
        let target = EditTarget::Component(entity, kind);
        edits.push(text.map_or(Edit::Add(target), |text| {
            Edit::SetText(target, String::new(), text)
        }));
    }
    Ok(edits)
}
