//! Reads a Tiled map's tile, object, image and group layers into entity descriptions.

use glam::{Vec2, vec2};
use quadrille_draw::{Blend, Repeat, Sprite};
use quadrille_draw_list::Color;
use quadrille_ecs::Result;
use quadrille_formats::spelling::quoted;
use quadrille_sheets::document::DocNode;
use quadrille_space::Anchor;
use quadrille_tiles::TileMap;

use super::cells::TileBlocks;
use super::geometry::Geometry;
use super::objects::LayerOptions;
use super::shapes::{Object, Templates};
use super::tileset::{Tilesets, image};
use super::{objects, properties};
use crate::context::ImportContext;
use crate::entity_desc::EntityDesc;
use crate::keyed::KeyedImage;
use crate::spawn::make_names_unique;
use crate::visuals::set_tiles;

const LAYER: &[&str] = &[
    "id name class type x y width height visible opacity tintcolor offsetx offsety parallaxx",
    "parallaxy mode properties propertytypes data chunks encoding compression startx starty",
    "color draworder object objects image imagewidth imageheight transparentcolor repeatx repeaty",
    "layers layer objectgroup imagelayer group locked",
];
/// What Tiled outlines objects in, if their layer does not say.
const MARKER: Color = Color::rgb(160, 160, 164);

#[derive(Clone, Copy)]
pub enum LayerKind {
    Tiles,
    Objects,
    Image,
    Group,
}

/// The layers of a map or a group, from the bottom one.
pub fn layers_in<'a>(
    parent: DocNode<'a>,
    context: &ImportContext,
) -> Result<Vec<(DocNode<'a>, LayerKind)>> {
    let mut layers = Vec::new();
    for layer in parent.all(&["layer", "objectgroup", "imagelayer", "group"], "layers")? {
        match &*layer.kind()? {
            "layer" | "tilelayer" => layers.push((layer, LayerKind::Tiles)),
            "objectgroup" => layers.push((layer, LayerKind::Objects)),
            "imagelayer" => layers.push((layer, LayerKind::Image)),
            "group" => layers.push((layer, LayerKind::Group)),
            other => (context.warnings)
                .unsupported(layer, format!("a layer of the type {}", quoted(other))),
        }
    }
    Ok(layers)
}

pub struct Layers<'a> {
    pub context: &'a ImportContext<'a>,
    pub geometry: &'a Geometry,
    pub tilesets: &'a Tilesets,
    pub templates: &'a Templates,
    pub blank: TileMap,
    pub blocks: TileBlocks,
    pub parallax_origin: Vec2,
    /// The least and the most that any layer is moved.
    pub offsets: (Vec2, Vec2),
}

impl Layers<'_> {
    /// `moved` is the offset of `parent`, and `depth` is 1 for the map's own layers.
    pub fn read_all(
        &mut self,
        parent: DocNode,
        moved: Vec2,
        depth: usize,
    ) -> Result<Vec<EntityDesc>> {
        let layers = layers_in(parent, self.context)?.into_iter();
        (layers.map(|(node, kind)| self.read(node, kind, moved, depth))).collect()
    }

    fn read(
        &mut self,
        node: DocNode,
        kind: LayerKind,
        moved: Vec2,
        depth: usize,
    ) -> Result<EntityDesc> {
        let context = self.context;
        context.count_item(node)?;
        context.warnings.unknown(node, "a layer", LAYER);
        let mut layer = EntityDesc::new(node, node.text("name")?);
        layer.class = node.text("class")?;
        layer.properties = properties::with_defaults(node, context)?;
        layer.position = vec2(node.or("offsetx", 0.0)?, 0.0 - node.or("offsety", 0.0)?);
        let mut tint = properties::color(node, "tintcolor")?;
        if !node.text("tintcolor")?.starts_with('#') && tint.take().is_some() {
            let cause = "a `tintcolor` with no `#` is left out, as it is by Tiled";
            context.warnings.add(&node.place(), cause);
        }
        let tint = tint.unwrap_or(Color::WHITE);
        layer.set_appearance(node.or("visible", true)?, tint, node.or("opacity", 1.0)?);
        let factor = vec2(node.or("parallaxx", 1.0)?, node.or("parallaxy", 1.0)?);
        layer.set_parallax(factor, self.parallax_origin, depth);
        match &*node.or("mode", "normal".to_owned())? {
            "normal" => {}
            "add" => layer.insert_if_missing(Blend::Add),
            "multiply" => layer.insert_if_missing(Blend::Multiply),
            "screen" => layer.insert_if_missing(Blend::Screen),
            other => {
                (context.warnings).unsupported(node, format!("the blend mode {}", quoted(other)))
            }
        }
        let legacy = vec2(node.or("x", 0.0)?, 0.0 - node.or("y", 0.0)?);
        match kind {
            LayerKind::Image => layer.position += legacy,
            _ if legacy == Vec2::ZERO => {}
            _ => (context.warnings).unsupported(node, "an `x` or `y` on a layer"),
        }

        let moved = moved + layer.position;
        if !matches!(kind, LayerKind::Group) {
            self.offsets = (self.offsets.0.min(moved), self.offsets.1.max(moved));
        }
        let solid = layer.flag("solid");
        let solid = context.is_solid(&layer.name).then_some(true).or(solid);
        match kind {
            LayerKind::Tiles => self.tiles(node, &mut layer, solid)?,
            LayerKind::Objects => layer.children = self.objects(node, solid == Some(true))?,
            LayerKind::Image => self.image(node, &mut layer)?,
            LayerKind::Group => layer.children = self.read_all(node, moved, depth + 1)?,
        }
        Ok(layer)
    }

    fn tiles(&mut self, node: DocNode, layer: &mut EntityDesc, solid: Option<bool>) -> Result {
        let (mut map, mut stray) = (self.blank.clone(), None);
        for block in self.blocks.pop_front().unwrap_or_default() {
            for (at, tile) in block.tiles() {
                let home = self.tilesets.find(tile);
                if !home.is_some_and(|(set, tile)| set.has(tile)) {
                    stray.get_or_insert((at, tile));
                    // An image that has grown since the tileset was saved may have it after all.
                    if home.is_none_or(|(set, _)| set.tiles.sheets().is_empty()) {
                        continue;
                    }
                }
                let cell = self.geometry.cell(at);
                (self.context).fill(node, &mut map, |map| _ = map.set(cell, tile))?;
            }
        }
        if let Some((at, tile)) = stray {
            let (id, layer) = (tile.id() + 1, quoted(&layer.name));
            let cause = format!("no tileset has the tile {id}, at {at} in {layer}");
            self.context.warnings.add(&node.place(), cause);
        }
        layer.position += self.geometry.grid_position;
        set_tiles(layer, map, solid);
        Ok(())
    }

    fn objects(&self, node: DocNode, is_solid: bool) -> Result<Vec<EntityDesc>> {
        let mut objects = Vec::new();
        for (index, node) in node.all(&["object"], "objects")?.into_iter().enumerate() {
            let object = Object::read(node, self.tilesets, self.templates, self.context, 0)?;
            objects.push((index, node, object));
        }
        let is_top_down = node.choice("draworder", &[("topdown", true), ("index", false)])?;
        if is_top_down {
            objects.sort_by(|(.., a), (.., b)| a.position.y.total_cmp(&b.position.y));
        }
        let color = properties::color(node, "color")?.unwrap_or(MARKER);
        let options = LayerOptions {
            context: self.context,
            geometry: self.geometry,
            is_solid,
            marker: self.context.import.markers.then_some(color),
        };
        let (mut depths, mut descs) = (Vec::new(), Vec::new());
        for (index, node, object) in objects {
            depths.push((self.geometry.screen_y(object.position), index));
            descs.push(objects::to_desc(node, object, &options)?);
        }
        if !is_top_down {
            return Ok(descs);
        }
        // Names that repeat are numbered by the objects' own y, and saves rely on those names. They
        // are drawn by their y on the screen, which differs on an isometric or oblique map.
        make_names_unique(&mut descs);
        let mut sorted = Vec::from_iter(depths.into_iter().zip(descs));
        sorted.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Ok(sorted.into_iter().map(|(_, desc)| desc).collect())
    }

    fn image(&self, node: DocNode, layer: &mut EntityDesc) -> Result {
        layer.position += self.geometry.place(Vec2::ZERO);
        let Some((image, _, transparent)) = image(node, self.context)? else {
            return Ok(());
        };
        let repeat = [node.or("repeatx", false)?, node.or("repeaty", false)?];
        if let Some(transparent) = transparent {
            layer.insert_if_missing(KeyedImage {
                image,
                transparent,
                repeat,
            });
            return Ok(());
        }
        layer.insert_if_missing(Sprite::new(image).with_repeat(match repeat {
            [false, false] => Repeat::No,
            [true, false] => Repeat::X,
            [false, true] => Repeat::Y,
            [true, true] => Repeat::Both,
        }));
        layer.insert_if_missing(Anchor::new(0.0, 1.0));
        Ok(())
    }
}
