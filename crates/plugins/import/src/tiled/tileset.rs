//! Reads Tiled's tilesets, whether embedded in a map or in files of their own.

use std::rc::Rc;

use glam::{UVec2, Vec2, uvec2, vec2};
use quadrille_draw_list::Color;
use quadrille_ecs::{Map, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_sheets::document::DocNode;
use quadrille_tiles::{Tile, TileKind, TileSet, TileSheet};

use super::classes::Classes;
use super::properties;
use super::shapes::{Object, Templates};
use crate::context::ImportContext;
use crate::entity_desc::{Property, PropertyValue};
use crate::fields::apply_tile_properties;
use crate::visuals::rectangle;

const TILESET: &[&str] = &[
    "firstgid source name class type tilewidth tileheight spacing margin tilecount columns tile",
    "tiles objectalignment tilerendersize fillmode image imagewidth imageheight transparentcolor",
    "tileoffset grid properties propertytypes",
    // These matter only to the editor.
    "version tiledversion backgroundcolor terraintypes terrains wangsets transformations",
    "editorsettings",
];
const TILE: &[&str] = &[
    "id type class x y width height image imagewidth imageheight objectgroup animation properties",
    "terrain probability",
];
const ALIGNMENTS: &[(&str, Option<Vec2>)] = &[
    ("unspecified", None),
    ("topleft", Some(vec2(0.0, 1.0))),
    ("top", Some(vec2(0.5, 1.0))),
    ("topright", Some(vec2(1.0, 1.0))),
    ("left", Some(vec2(0.0, 0.5))),
    ("center", Some(vec2(0.5, 0.5))),
    ("right", Some(vec2(1.0, 0.5))),
    ("bottomleft", Some(vec2(0.0, 0.0))),
    ("bottom", Some(vec2(0.5, 0.0))),
    ("bottomright", Some(vec2(1.0, 0.0))),
];

/// One tileset, with ids from 0.
pub struct TiledTileset {
    pub name: String,
    pub tiles: TileSet,
    pub tile_size: Vec2,
    /// The number of columns that the file gives, or 0.
    pub columns: u32,
    count: u32,
    /// The point of a tile object that its coordinates give.
    pub alignment: Option<Vec2>,
    fills_cell: bool,
    pub keeps_shape: bool,
    properties: Vec<Property>,
    pub tile_properties: Map<u32, Vec<Property>>,
}

/// An image's file, its size if that is given, and its transparent colour.
pub type ImageInfo = (AssetPath, Option<UVec2>, Option<Color>);

pub fn image(owner: DocNode, context: &ImportContext) -> Result<Option<ImageInfo>> {
    let (node, [file, width, height, key]) = match (owner.tag(), owner.child("image")) {
        (_, None) => return Ok(None),
        (Some(_), Some(image)) => (image, ["source", "width", "height", "trans"]),
        (None, Some(_)) => (
            owner,
            ["image", "imagewidth", "imageheight", "transparentcolor"],
        ),
    };
    if node.tag().is_some() && node.child("data").is_some() {
        (context.warnings).unsupported(node, "an image inside the file");
    }
    let size = node.get(width)?.zip(node.get(height)?).map(UVec2::from);
    let key = properties::color(node, key)?;
    Ok(node.path(file)?.map(|file| (file, size, key)))
}

impl TiledTileset {
    /// Reads the tileset that `node` is, or that it names. `depth` is the templates that led to it.
    pub fn read(
        node: DocNode,
        templates: &Templates,
        context: &ImportContext,
        depth: u8,
    ) -> Result<Self> {
        match node.path("source")? {
            Some(file) => context.open(file, Some(node), |root| {
                Self::of(root, templates, context, depth)
            }),
            None => Self::of(node, templates, context, depth),
        }
    }

    fn of(
        node: DocNode,
        templates: &Templates,
        context: &ImportContext,
        depth: u8,
    ) -> Result<Self> {
        if !matches!(&*node.kind()?, "" | "tileset") {
            return Err(node.error("expected a tileset"));
        }
        context.warnings.unknown(node, "a tileset", TILESET);
        let tile = uvec2(node.need("tilewidth")?, node.need("tileheight")?);
        let offset = match node.child("tileoffset") {
            Some(offset) => vec2(offset.or("x", 0.0)?, 0.0 - offset.or("y", 0.0)?),
            None => Vec2::ZERO,
        };
        let diamond = isometric_grid(node, tile)?;
        let mut sheets = Vec::new();
        if let Some((file, _, transparent)) = image(node, context)? {
            let mut sheet = TileSheet::new(file);
            (sheet.tile, sheet.offset, sheet.transparent) = (Some(tile), offset, transparent);
            (sheet.margin, sheet.spacing) = (node.or("margin", 0)?, node.or("spacing", 0)?);
            sheets.push(sheet);
        }
        let (mut kinds, mut tile_properties) = (Vec::new(), Map::new());
        for (id, entry) in tile_entries(node)? {
            context.count_item(entry)?;
            let mut kind = kind(id, entry, tile, context)?;
            if kind.image.is_some() {
                kind.offset = offset;
            }
            let size = kind.size.unwrap_or(tile.as_vec2());
            let group = entry.child("objectgroup");
            for object in group.map_or(Ok(Vec::new()), |it| it.all(&["object"], "objects"))? {
                let shape = Object::read(object, &Tilesets::default(), templates, context, depth)?;
                match shape.collision_polygon(size, diamond) {
                    Some(shape) => kind.shapes.push(shape),
                    None => (context.warnings)
                        .unsupported(object, "a tile's collision shape that has no area"),
                }
            }
            let properties = properties::read(entry, context)?;
            let mut all = Classes::at(entry, context).defaults(&kind.name)?;
            all.extend(properties.iter().cloned());
            apply_tile_properties(&mut kind, &all)?;
            kind.solid |= context.is_solid(&kind.name);
            tile_properties.insert(id, properties);
            if kind != TileKind::new(id) {
                kinds.push(kind);
            }
        }
        Ok(Self {
            name: node.text("name")?,
            tiles: TileSet::new(sheets, kinds).map_err(|cause| node.error(cause))?,
            tile_size: tile.as_vec2(),
            columns: node.or("columns", 0)?,
            count: node.or("tilecount", u32::MAX)?,
            alignment: node.choice("objectalignment", ALIGNMENTS)?,
            fills_cell: node.choice("tilerendersize", &[("tile", false), ("grid", true)])?,
            keeps_shape: node.choice(
                "fillmode",
                &[("stretch", false), ("preserve-aspect-fit", true)],
            )?,
            properties: properties::with_defaults(node, context)?,
            tile_properties,
        })
    }

    pub fn has(&self, tile: Tile) -> bool {
        match self.tiles.sheets().is_empty() {
            true => self.tiles.kind(tile).is_some(),
            false => tile.id() < self.count,
        }
    }

    /// How a tile of one size is scaled and moved to go in a rectangle of another.
    pub fn fit(&self, size: Vec2, room: Vec2) -> (Vec2, Vec2) {
        let mut scale = room / size.max(Vec2::ONE);
        if self.keeps_shape {
            scale = Vec2::splat(scale.min_element());
        }
        (scale, (room - size * scale) / 2.0)
    }
}

/// The size of the diamond that the tiles' collision shapes are drawn on, if they are.
fn isometric_grid(tileset: DocNode, tile: UVec2) -> Result<Option<Vec2>> {
    let Some(grid) = tileset.child("grid") else {
        return Ok(None);
    };
    let size = uvec2(grid.or("width", tile.x)?, grid.or("height", tile.y)?);
    let is_isometric = grid.text("orientation")? == "isometric";
    Ok(is_isometric.then(|| size.max(UVec2::ONE).as_vec2()))
}

/// Before version 1.2, JSON had an object of tiles by id.
fn tile_entries(tileset: DocNode) -> Result<Vec<(u32, DocNode)>> {
    let old = tileset.child("tiles").map_or(Vec::new(), DocNode::entries);
    if !old.is_empty() {
        let ids = old.into_iter().map(|(id, tile)| (id.parse(), tile));
        let entries = ids.map(|(id, tile)| Ok((id.map_err(|_| tile.missing("id"))?, tile)));
        return entries.collect();
    }
    let tiles = tileset.all(&["tile"], "tiles")?.into_iter();
    tiles.map(|tile| Ok((tile.need("id")?, tile))).collect()
}

fn kind(id: u32, tile: DocNode, usual: UVec2, context: &ImportContext) -> Result<TileKind> {
    context.warnings.unknown(tile, "a tile", TILE);
    let mut kind = TileKind::new(id);
    kind.name = tile.or("class", tile.text("type")?)?;
    if let Some((file, size, transparent)) = image(tile, context)? {
        if transparent.is_some() {
            (context.warnings).unsupported(tile, "a transparent colour in a collection of images");
        }
        let whole = size.unwrap_or(usual);
        let (width, height) = (tile.or("width", whole.x)?, tile.or("height", whole.y)?);
        let region = [tile.or("x", 0)?, tile.or("y", 0)?, width, height];
        kind.image = Some(file);
        kind.region = (region != [0, 0, whole.x, whole.y]).then_some(region);
        kind.size = Some(uvec2(width, height).as_vec2());
    }
    if let Some(frames) = tile.child("animation") {
        for frame in frames.items()? {
            let milliseconds: u32 = frame.need("duration")?;
            (kind.frames).push((frame.need("tileid")?, milliseconds as f32 / 1000.0));
        }
    }
    Ok(kind)
}

/// The tilesets of a map or a template, each with the id of its first tile there.
#[derive(Default)]
pub struct Tilesets(Map<u32, Rc<TiledTileset>>);

impl Tilesets {
    pub fn read(map: DocNode, templates: &Templates, context: &ImportContext) -> Result<Self> {
        Self::of(map.all(&["tileset"], "tilesets")?, templates, context, 0)
    }

    pub fn of(
        nodes: Vec<DocNode>,
        templates: &Templates,
        context: &ImportContext,
        depth: u8,
    ) -> Result<Self> {
        let mut all = Map::new();
        for node in nodes {
            context.count_item(node)?;
            let first = node.need::<u32>("firstgid")?.wrapping_sub(1);
            if first > Tile::MAX_ID {
                return Err(node.error(format!("`firstgid` must be from 1 to {}", Tile::MAX_ID)));
            }
            // Of two that start at one id, the earlier has no tiles.
            all.insert(
                first,
                Rc::new(TiledTileset::read(node, templates, context, depth)?),
            );
        }
        Ok(Self(all))
    }

    /// The tileset that a tile of the map is from, and the tile as that numbers it.
    pub fn find(&self, tile: Tile) -> Option<(&Rc<TiledTileset>, Tile)> {
        let (first, tileset) = self.0.range(..=tile.id()).next_back()?;
        Some((tileset, tile.with_id(tile.id() - first)))
    }

    /// The properties of each tileset that has some, by its name.
    pub fn properties(&self) -> Option<PropertyValue> {
        let some = self.0.values().filter(|set| !set.properties.is_empty());
        let fields = some.map(|set| (set.name.clone(), properties::fields(set.properties.clone())));
        let fields = Map::from_iter(fields);
        (!fields.is_empty()).then(|| PropertyValue::Fields(fields.into_iter().collect()))
    }

    /// All of them as one, for layers with cells of this size. An id is one less than Tiled's.
    pub fn joined(&self, map: DocNode, cell: Vec2) -> Result<TileSet> {
        let (mut sheets, mut kinds) = (Vec::new(), Vec::new());
        let ends = self.0.keys().copied().skip(1).chain([Tile::MAX_ID]);
        for ((&first, set), end) in self.0.iter().zip(ends) {
            let fit = |size| match set.fills_cell {
                true => set.fit(size, cell),
                false => (Vec2::ONE, Vec2::ZERO),
            };
            for mut sheet in set.tiles.sheets().iter().cloned() {
                let (scale, shift) = fit(set.tile_size);
                sheet.first = first;
                sheet.size = set.fills_cell.then_some(set.tile_size * scale);
                sheet.offset = sheet.offset * scale + shift;
                sheets.push(sheet);
            }
            for mut kind in set.tiles.kinds().iter().cloned() {
                let (scale, shift) = fit(kind.size.unwrap_or(set.tile_size));
                kind.id = kind.id.map(|id| id + first).filter(|&id| id < end);
                (kind.frames.iter_mut()).for_each(|(id, _)| *id = id.saturating_add(first));
                (kind.shapes.iter_mut().flatten()).for_each(|point| *point *= scale);
                if let Some(size) = &mut kind.size {
                    *size *= scale;
                    kind.offset = kind.offset * scale + shift;
                }
                let size = kind.size.unwrap_or(set.tile_size * scale);
                let offset = set
                    .tiles
                    .sheets()
                    .first()
                    .map_or(kind.offset, |it| it.offset);
                if size == cell && offset == Vec2::ZERO && covers(&kind.shapes, cell) {
                    (kind.solid, kind.shapes) = (true, Vec::new());
                }
                kinds.extend(kind.id.is_some().then_some(kind));
            }
        }
        TileSet::new(sheets, kinds).map_err(|cause| map.error(cause))
    }
}

/// Whether the shapes are just a whole cell.
pub fn covers(shapes: &[Vec<Vec2>], cell: Vec2) -> bool {
    let corners = rectangle(cell);
    matches!(shapes, [shape] if shape.len() == 4 && corners.iter().all(|it| shape.contains(it)))
}
