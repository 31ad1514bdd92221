//! Reads a Tiled object and its shape, with what it inherits from its template.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::rc::Rc;

use glam::{Vec2, vec2};
use quadrille_draw::{Align, Text, VAlign};
use quadrille_draw_list::Color;
use quadrille_ecs::{Map, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;
use quadrille_sheets::document::{DocNode, Scalar};
use quadrille_space::Rotation;
use quadrille_tiles::Tile;

use super::properties;
use super::tileset::{TiledTileset, Tilesets};
use crate::context::ImportContext;
use crate::entity_desc::Property;
use crate::visuals::rectangle;

const OBJECT: &[&str] = &[
    "id name type class x y width height rotation gid visible opacity template properties",
    "propertytypes ellipse capsule point polygon polyline text",
];
/// A template has a tileset, whose tiles' shapes have templates.
const MAX_TEMPLATE_DEPTH: u8 = 3;
/// How many points approximate an ellipse or a capsule.
const CURVE_POINTS: usize = 32;

#[derive(Clone, Default)]
pub enum ObjectShape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
    Text(Text, Color),
}

/// In Tiled's coordinates, with y down.
#[derive(Clone, Default)]
pub struct Object {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub position: Vec2,
    pub size: Vec2,
    pub degrees: f32,
    pub is_hidden: bool,
    pub opacity: Option<f32>,
    pub shape: ObjectShape,
    pub tile: Option<(Rc<TiledTileset>, Tile)>,
    pub properties: Vec<Property>,
}

/// The templates that one map has read.
#[derive(Default)]
pub struct Templates(RefCell<Map<AssetPath, Object>>);

impl Templates {
    fn get(
        &self,
        file: AssetPath,
        user: DocNode,
        context: &ImportContext,
        depth: u8,
    ) -> Result<Object> {
        if let Some(object) = self.0.borrow().get(&file) {
            return Ok(object.clone());
        }
        if depth == MAX_TEMPLATE_DEPTH {
            return Err(user.error("templates and tilesets refer to each other in a circle"));
        }
        let object = context.open(file, Some(user), |root| self.read(root, context, depth + 1))?;
        self.0.borrow_mut().insert(file, object.clone());
        Ok(object)
    }

    pub fn read(&self, root: DocNode, context: &ImportContext, depth: u8) -> Result<Object> {
        let tilesets = Tilesets::of(Vec::from_iter(root.child("tileset")), self, context, depth)?;
        Object::read(root.need_child("object")?, &tilesets, self, context, depth)
    }
}

impl Object {
    pub fn read(
        node: DocNode,
        tilesets: &Tilesets,
        templates: &Templates,
        context: &ImportContext,
        depth: u8,
    ) -> Result<Self> {
        context.count_item(node)?;
        context.warnings.unknown(node, "an object", OBJECT);
        let mut base = match node.path("template")? {
            Some(file) => templates.get(file, node, context, depth)?,
            None => Self::default(),
        };
        base.properties.extend(properties::read(node, context)?);
        if let Some(tile) = Tile::from_bits(node.or("gid", 0)?) {
            let found = tilesets.find(tile).filter(|(set, tile)| set.has(*tile));
            base.tile = found.map(|(set, tile)| (Rc::clone(set), tile));
            if base.tile.is_none() {
                let cause = format!("no tileset has the object's tile, {}", tile.id() + 1);
                context.warnings.add(&node.place(), cause);
            }
        }
        let classes = [node.text("class")?, node.text("type")?, base.class];
        Ok(Self {
            id: node.or("id", 0)?,
            name: node.or("name", base.name)?,
            class: (classes.into_iter().find(|it| !it.is_empty())).unwrap_or_default(),
            position: vec2(node.or("x", 0.0)?, node.or("y", 0.0)?),
            size: vec2(
                node.or("width", base.size.x)?,
                node.or("height", base.size.y)?,
            ),
            degrees: node.or("rotation", base.degrees)?,
            is_hidden: !node.or("visible", !base.is_hidden)?,
            opacity: node.get("opacity")?.or(base.opacity),
            shape: read_shape(node, context)?.unwrap_or(base.shape),
            tile: base.tile,
            properties: base.properties,
        })
    }

    /// Its edge, from its position and before it is turned, and whether that is closed.
    pub fn outline(&self) -> (Vec<Vec2>, bool) {
        let half = self.size / 2.0;
        let round = (0..CURVE_POINTS)
            .map(|n| Rotation((n as f32 + 0.5) * TAU / CURVE_POINTS as f32).direction());
        let points = match &self.shape {
            ObjectShape::Polyline(points) => return (points.clone(), false),
            ObjectShape::Polygon(points) => points.clone(),
            ObjectShape::Point => Vec::new(),
            _ if self.size == Vec2::ZERO => Vec::new(),
            ObjectShape::Rectangle | ObjectShape::Text(..) => rectangle(self.size),
            ObjectShape::Ellipse => round.map(|way| half + way * half).collect(),
            ObjectShape::Capsule => {
                let radius = half.min_element();
                (round.map(|way| half + way.signum() * (half - radius) + way * radius)).collect()
            }
        };
        (points, true)
    }

    /// Its polygon as a collision shape of a tile of this size, from the tile's bottom-left corner.
    /// On an isometric grid it lies on a `diamond` of that size, which is in the same corner.
    pub fn collision_polygon(&self, tile: Vec2, diamond: Option<Vec2>) -> Option<Vec<Vec2>> {
        let (mut points, mut is_closed) = self.outline();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
            is_closed = true;
        }
        // Whole quarter turns are exact, so that the edges of neighbouring tiles meet.
        let mut turn = Rotation(self.degrees.to_radians()).direction();
        if self.degrees % 90.0 == 0.0 {
            turn = turn.round();
        }
        let project = |point: Vec2| match diamond {
            Some(size) => vec2((point.x - point.y) * size.x / size.y, point.x + point.y) / 2.0,
            None => point,
        };
        let origin = diamond.map_or(vec2(0.0, tile.y), |size| {
            vec2((size.x / 2.0).floor(), size.y)
        });
        let place = |point: Vec2| {
            let point = project(self.position) + turn.rotate(project(point));
            vec2(origin.x + point.x, origin.y - point.y)
        };
        (is_closed && points.len() > 2).then(|| points.into_iter().map(place).collect())
    }
}

fn read_shape(node: DocNode, context: &ImportContext) -> Result<Option<ObjectShape>> {
    let is = |key| match node.tag() {
        Some(_) => Ok(node.child(key).is_some()),
        None => node.or(key, false),
    };
    Ok(Some(if is("ellipse")? {
        ObjectShape::Ellipse
    } else if is("capsule")? {
        ObjectShape::Capsule
    } else if is("point")? {
        ObjectShape::Point
    } else if let Some(list) = node.child("polygon") {
        ObjectShape::Polygon(points(list)?)
    } else if let Some(list) = node.child("polyline") {
        ObjectShape::Polyline(points(list)?)
    } else if let Some(node) = node.child("text") {
        text(node, context)?
    } else {
        return Ok(None);
    }))
}

fn points(list: DocNode) -> Result<Vec<Vec2>> {
    if list.tag().is_none() {
        let point = |point: DocNode| Ok(vec2(point.need("x")?, point.need("y")?));
        return list.items()?.map(point).collect();
    }
    let point = |text: &str| {
        let point = text.split_once(',');
        let point = point.and_then(|(x, y)| Some(vec2(f32::of(x)?, f32::of(y)?)));
        point.ok_or_else(|| list.error(format!("{} is not a point", quoted(text))))
    };
    list.text("points")?.split_whitespace().map(point).collect()
}

fn text(node: DocNode, context: &ImportContext) -> Result<ObjectShape> {
    // A font's family, `bold` and the like are not among these, and so are named.
    let known = "text pixelsize wrap color halign valign";
    context.warnings.unknown(node, "a text", &[known]);
    let string = match node.tag() {
        Some(_) => node.contents().into_owned(),
        None => node.text("text")?,
    };
    let across = [
        ("left", Align::Left),
        ("center", Align::Center),
        ("right", Align::Right),
        ("justify", Align::Justify),
    ];
    let down = [
        ("top", VAlign::Top),
        ("center", VAlign::Middle),
        ("bottom", VAlign::Bottom),
    ];
    let mut text = Text::new(string)
        .with_size(node.or("pixelsize", 16.0)?)
        .with_align(
            node.choice("halign", &across)?,
            node.choice("valign", &down)?,
        );
    text.wrap = node.or("wrap", false)?;
    let color = properties::color(node, "color")?;
    Ok(ObjectShape::Text(text, color.unwrap_or(Color::BLACK)))
}
