//! A level's layers: IntGrid values, tiles placed by hand or by rules, and entities.

use glam::{IVec2, Vec2, ivec2, vec2};
use quadrille_draw::Region;
use quadrille_draw_list::Color;
use quadrille_ecs::{Map, Result};
use quadrille_formats::spelling::quoted;
use quadrille_sheets::document::DocNode;
use quadrille_tiles::{Tile, TileKind, TileLayout, TileMap, TileSet};

use super::project::LdtkProject;
use super::stacking::Overlaps;
use super::{Hex, entities};
use crate::entity_desc::{EntityDesc, faded};
use crate::visuals::set_tiles;

/// The ids of tiles that are shifted or faded start here. The rest keep LDtk's.
const FIRST_VARIANT: u32 = 1 << 24;
/// The most tiles in one cell of one layer.
const MAX_STACK: usize = 64;
/// The most maps that keep one layer's overlapping tiles in order.
const MAX_MAPS: usize = 256;

/// A layer's cells. Its entity is at the bottom-left corner of them all.
#[derive(Clone, Copy)]
pub struct LayerGrid {
    pub side: f32,
    count: IVec2,
}

impl LayerGrid {
    /// Converts a point from LDtk's top-left origin to the layer's bottom-left one.
    pub fn place(self, point: Vec2) -> Vec2 {
        vec2(point.x, self.count.y as f32 * self.side - point.y)
    }

    fn blank(self, node: DocNode, kinds: Vec<TileKind>) -> Result<TileMap> {
        let map = TileSet::new(Vec::new(), kinds)
            .and_then(|set| TileMap::new(Vec2::splat(self.side), TileLayout::Orthogonal, set));
        let mut map = map.map_err(|cause| node.error(cause))?;
        map.set(IVec2::ZERO, None);
        map.set((self.count - 1).max(IVec2::ZERO), None);
        Ok(map)
    }
}

pub fn read(node: DocNode, level: Vec2, project: &LdtkProject) -> Result<EntityDesc> {
    let (context, definition) = (project.context, project.layer(node)?);
    context.count_item(node)?;
    let grid = LayerGrid {
        side: f32::from(node.need::<u16>("__gridSize")?),
        count: ivec2(node.need("__cWid")?, node.need("__cHei")?),
    };
    let mut layer = EntityDesc::new(node, node.need::<String>("__identifier")?);
    let offset = vec2(
        node.or("__pxTotalOffsetX", 0.0)?,
        node.or("__pxTotalOffsetY", 0.0)?,
    );
    layer.position = vec2(offset.x, level.y - offset.y - grid.place(Vec2::ZERO).y);
    layer.set_appearance(
        node.or("visible", true)?,
        Color::WHITE,
        node.or("__opacity", 1.0)?,
    );
    let lag = vec2(
        definition.or("parallaxFactorX", 0.0)?,
        definition.or("parallaxFactorY", 0.0)?,
    );
    layer.set_parallax(1.0 - lag, level / 2.0, 1);
    if lag != Vec2::ZERO && definition.or("parallaxScaling", true)? {
        (context.warnings).unsupported(definition, "scaling a layer by its parallax");
    }

    let solid = context.is_solid(&layer.name).then_some(true);
    let mut maps = Vec::new();
    match &*node.text("__type")? {
        "Entities" => {
            let all = node.list("entityInstances")?.into_iter();
            layer.children =
                (all.map(|it| entities::read(it, grid, project))).collect::<Result<_>>()?;
        }
        "IntGrid" => {
            maps.push((values(node, definition, grid, project)?, solid));
            let stacks = stacks(node, definition, grid, project)?;
            maps.extend(stacks.into_iter().map(|map| (map, None)));
        }
        "Tiles" | "AutoLayer" => {
            let stacks = stacks(node, definition, grid, project)?;
            maps.extend(stacks.into_iter().map(|map| (map, solid)));
        }
        other => {
            (context.warnings).unsupported(node, format!("a layer of the type {}", quoted(other)))
        }
    }
    for (index, (map, solid)) in maps.into_iter().enumerate() {
        if index == 0 {
            set_tiles(&mut layer, map, solid);
        } else {
            let mut above = EntityDesc::new(node, "tiles");
            set_tiles(&mut above, map, solid);
            layer.children.push(above);
        }
    }
    Ok(layer)
}

/// An IntGrid, in which a tile's id is the value. It is seen only if no tileset covers it.
fn values(
    node: DocNode,
    definition: DocNode,
    grid: LayerGrid,
    project: &LdtkProject,
) -> Result<TileMap> {
    let context = project.context;
    let mut groups = Map::new();
    for group in definition.list("intGridValuesGroups")? {
        groups.insert(group.need::<i32>("uid")?, group.text("identifier")?);
    }
    let mut kinds = Vec::new();
    for value in definition.list("intGridValues")? {
        let mut kind = TileKind::new(value.need("value")?);
        kind.name = value.text("identifier")?;
        kind.solid = context.is_solid(&kind.name);
        if let Some(group) = groups.get(&value.or("groupUid", 0)?) {
            kind.properties.set("group", group)?;
            kind.solid |= context.is_solid(group);
        }
        if node.child("__tilesetDefUid").is_none() {
            kind.color = value.get("color")?.map(|Hex(color)| color);
            if let Some(sprite) = project.sprite(value.child("tile"))?
                && let Region::Rect(region) = sprite.region
            {
                (kind.image, kind.region) = (Some(sprite.image), Some(region.map(u32::from)));
                (kind.color, kind.size) = (None, Some(Vec2::splat(grid.side)));
            }
        }
        kinds.push(kind);
    }
    let mut map = grid.blank(definition, kinds)?;
    let list = node.need_child("intGridCsv")?;
    let [width, height] = grid.count.max(IVec2::ZERO).to_array();
    let (wanted, found) = (width as u64 * height as u64, list.items()?.count() as u64);
    context.count_cells(list, wanted)?;
    if found != wanted {
        let cause = format!("{width}×{height} cells need {wanted} values, but there are {found}");
        return Err(list.error(cause));
    }
    for (value, index) in list.items()?.zip(0..) {
        let (value, cell) = (
            value.value()?,
            ivec2(index % width, height - 1 - index / width),
        );
        if value != 0 {
            context.fill(list, &mut map, |map| _ = map.set(cell, Tile::new(value)))?;
        }
    }
    Ok(map)
}

/// The tiles, in as many maps as it takes to draw them in their order.
fn stacks(
    node: DocNode,
    definition: DocNode,
    grid: LayerGrid,
    project: &LdtkProject,
) -> Result<Vec<TileMap>> {
    if node.child("__tilesetDefUid").is_none() {
        return Ok(Vec::new());
    }
    let (context, tileset) = (project.context, project.tileset(node, "__tilesetDefUid")?);
    let image = project.image(tileset);
    let side = tileset.side as f32;
    let pivot = vec2(
        definition.or("tilePivotX", 0.0)?,
        definition.or("tilePivotY", 0.0)?,
    );
    let (mut kinds, mut ids, mut placed) = (Vec::new(), Map::new(), Vec::new());
    for tile in [node.list("autoLayerTiles")?, node.list("gridTiles")?].concat() {
        let top_left = Vec2::from(tile.array::<f32, 2>("px")?);
        let cell = (grid.place(top_left + grid.side / 2.0) / grid.side).floor();
        let corner = grid.place(top_left + pivot * (grid.side - side) + vec2(0.0, side));
        let offset = corner - cell * grid.side;
        let tint = faded(Color::WHITE, tile.or("a", 1.0)?);
        // Each tile says where in the image it is, whatever the spacing and padding.
        let (number, [x, y]) = (tile.need::<u32>("t")?, tile.array("src")?);
        let is_plain =
            top_left % grid.side == Vec2::ZERO && tint.a == 255 && number < FIRST_VARIANT;
        let variant = (!is_plain).then(|| (offset.to_array().map(f32::to_bits), tint.a));
        let fresh = if is_plain {
            number
        } else {
            FIRST_VARIANT + ids.len() as u32
        };
        let known = ids.len();
        let id = *ids.entry((number, variant)).or_insert(fresh);
        if ids.len() > known {
            let mut kind = TileKind::new(id);
            (kind.image, kind.offset) = (image, offset);
            kind.region = image.map(|_| [x, y, tileset.side, tileset.side]);
            kind.color = image.and((tint.a < 255).then_some(tint));
            if let Some(tags) = tileset.tags.get(&number) {
                kind.name.clone_from(&tags[0]);
                kind.solid = tags.iter().filter(|tag| context.is_solid(tag)).count() > 0;
                kind.properties.set("tags", tags)?;
            }
            if let Some(data) = tileset.data.get(&number) {
                kind.properties.set("data", data)?;
            }
            kinds.push(kind);
        }
        let (mut flipped, flips) = (Tile::new(id), tile.or("f", 0u32)?);
        if flips & 1 != 0 {
            flipped = flipped.flip_horizontal();
        }
        if flips & 2 != 0 {
            flipped = flipped.flip_vertical();
        }
        placed.push((tile, cell.as_ivec2(), corner, flipped));
    }
    let can_overlap = side > grid.side || kinds.iter().any(|kind| kind.offset != Vec2::ZERO);
    let mut overlaps = can_overlap.then(|| Overlaps::new(side));
    let blank = grid.blank(node, kinds)?;
    let mut maps = vec![blank.clone()];
    for (node, cell, corner, tile) in placed {
        if maps.iter().filter(|map| map.get(cell).is_some()).count() == MAX_STACK {
            return Err(node.error(format!(
                "a cell has more than the limit of {MAX_STACK} tiles"
            )));
        }
        let is_free = |&depth: &usize| maps.get(depth).is_none_or(|map| map.get(cell).is_none());
        let lowest = (overlaps.as_ref()).map_or(0, |it| it.lowest_depth(corner, cell));
        let depth = (lowest..MAX_MAPS).find(is_free).unwrap_or_else(|| {
            let cause =
                format!("tiles overlap more than {MAX_MAPS} deep, so some are out of order");
            context.warnings.add(&node.place(), cause);
            (0..MAX_MAPS).rfind(is_free).unwrap_or_default()
        });
        if depth == maps.len() {
            maps.push(blank.clone());
        }
        context.fill(node, &mut maps[depth], |map| _ = map.set(cell, tile))?;
        if let Some(overlaps) = &mut overlaps {
            overlaps.add(corner, cell, depth);
        }
    }
    Ok(maps)
}
