//! Describes a picture of the world as a [`DrawList`], for a renderer on any thread.

mod atlas;
mod bounds;
mod brush;
mod canvas;
mod columns;
mod descent;
mod entities;
mod image;
mod interpolation;
mod layers;
mod light;
mod list;
mod order;
mod painters;
mod pass;
mod pen;
mod quad;
mod shape;
mod sprite;
mod stamps;
mod stretching;
mod text;
mod textures;
mod triangles;

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use quadrille_ecs::prelude::*;

pub use atlas::{Atlas, AtlasRegion, RegionName};
pub use bounds::Drawn;
pub use brush::{Brush, Draw};
pub(crate) use canvas::{Canvas, Studio};
pub use image::{Image, Pixels};
pub use interpolation::Teleported;
pub(crate) use interpolation::{forget_teleports, remember_poses, shown_place};
pub use layers::{Blend, FitBounds, Hidden, Layer, OnScreen, Parallax, Tint, YSort, tinted};
pub(crate) use layers::{Depth, Manner};
pub use light::{Light, Lighting};
pub use list::DrawList;
pub use pass::{Batch, Pass};
pub use pen::Pen;
pub(crate) use pen::{bounds_through, span};
pub use quad::{Orientation, Quad};
pub use shape::{Shape, Stroke};
pub use sprite::{Filter, Region, Repeat, Sprite};
pub use text::{Align, Fonts, Glyph, Text, Typesetter, VAlign};
pub use textures::{Cutout, Texture};

use crate::animation::all_sprites;
use crate::{AssetPath, Assets, Color, Emitter, TileMap};

/// The colour behind everything, black by default. Its opacity is ignored.
#[resource(name = "quadrille:background")]
#[derive(Clone, Copy, PartialEq)]
pub struct Background(pub Color);

impl Default for Background {
    fn default() -> Self {
        Self(Color::BLACK)
    }
}

impl Studio {
    pub fn add_painter<T: Component>(&mut self, paint: fn(&T, &mut Pen)) {
        self.painters.push(painters::Painter::of(paint));
    }

    pub fn set_typesetter(&mut self, typesetter: impl Typesetter + 'static) {
        self.kit.typesetter = Some(Arc::new(Mutex::new(typesetter)));
    }

    /// What was wrong with the regions of the sprites that have been drawn, measured or tried.
    pub fn complaints(&self) -> Vec<String> {
        self.kit.textures.complaints.values().cloned().collect()
    }

    /// Looks for all the pixels and the fonts that the world may come to show, and draws nothing.
    pub fn try_files(&mut self, world: &World, assets: &Assets, more_fonts: &[AssetPath]) {
        self.kit.begin(world, assets, 1.0);
        let emitters = world.query_ref::<&Emitter, ()>().into_iter();
        let particles = emitters.filter_map(|emitter| emitter.sprite);
        for sprite in all_sprites(world).into_iter().chain(particles) {
            self.kit.textures.cutout(&sprite);
        }
        for map in world.query_ref::<&TileMap, ()>() {
            let (sheets, kinds) = (map.tile_set().sheets(), map.tile_set().kinds());
            let images = sheets.iter().map(|sheet| sheet.image);
            for image in images.chain(kinds.iter().filter_map(|kind| kind.image)) {
                self.kit.textures.texture(image);
            }
        }
        if let Some(typesetter) = &self.kit.typesetter {
            let mut typesetter = typesetter.lock().unwrap_or_else(PoisonError::into_inner);
            let texts = world.query_ref::<&Text, ()>().into_iter();
            for &font in texts.map(|text| &text.font).chain(more_fonts) {
                typesetter.set(&Text::new("").with_font(font), None);
            }
        }
    }

    /// Draws the entities, and returns the canvas for `Draw` systems to go on with.
    pub fn begin(
        &mut self,
        world: &World,
        assets: &Assets,
        moment: f32,
        view: Vec2,
        list: DrawList,
    ) -> Canvas {
        self.kit.begin(world, assets, moment);
        // The copy keeps the typesetter, should a `Draw` system panic with the canvas in its hands.
        let spare = canvas::Kit {
            typesetter: self.kit.typesetter.clone(),
            ..Default::default()
        };
        let kit = std::mem::replace(&mut self.kit, spare);
        let mut canvas = Canvas::begin(world, &self.watching, kit, view, list);
        entities::draw(world, &self.painters, &mut canvas);
        canvas
    }

    pub fn finish(&mut self, world: &World, canvas: Canvas) -> DrawList {
        let (list, kit) = canvas.finish(world);
        self.kit = kit;
        list
    }
}
