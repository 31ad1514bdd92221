//! Turns the world into a [`DrawList`]: plain data that a renderer can draw on any thread.
//!
//! `DrawListBuilder` makes one `DrawPass` for each camera. Entities, and then `Draw` systems, add quads
//! to the passes through a `Pen`. Finally each pass is sorted and split into batches.

mod atlas;
mod bounds;
mod brush;
mod canvas;
mod columns;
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
mod quad_cache;
mod shape;
mod slicing;
mod sprite;
mod text;
mod textures;
mod tree_walk;

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use quadrille_ecs::prelude::*;

pub use atlas::{Atlas, AtlasRegion, RegionName};
pub use bounds::Drawn;
pub use brush::{Brush, Draw};
pub(crate) use canvas::{Canvas, DrawListBuilder};
pub use image::{Image, Pixels};
pub use interpolation::Teleported;
pub(crate) use interpolation::{forget_teleports, interpolated_placement, remember_poses};
pub use layers::{Blend, FitBounds, Hidden, Layer, OnScreen, Parallax, Tint, YSort, tinted};
pub(crate) use layers::{Depth, DrawState};
pub use light::{Light, Lighting};
pub use list::DrawList;
pub use pass::{Batch, DrawPass};
pub use pen::Pen;
pub(crate) use pen::{mapped_bounds, transformed_bounds};
pub use quad::{Orientation, Quad};
pub use shape::{Shape, Stroke};
pub use sprite::{Filter, Region, Repeat, Sprite};
pub use text::{Align, Fonts, Glyph, Text, Typesetter, VAlign};
pub use textures::{Texture, TextureRegion};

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

impl DrawListBuilder {
    pub fn add_painter<T: Component>(&mut self, paint: fn(&T, &mut Pen)) {
        self.painters.push(painters::Painter::of(paint));
    }

    pub fn set_typesetter(&mut self, typesetter: impl Typesetter + 'static) {
        self.resources.typesetter = Some(Arc::new(Mutex::new(typesetter)));
    }

    /// Messages about the invalid sprite regions found so far by drawing, measuring or `try_files`.
    pub fn problems(&self) -> Vec<String> {
        self.resources.textures.problems.values().cloned().collect()
    }

    /// Requests every image and font that the world may come to show, without drawing, so that any
    /// problems with them are reported.
    pub fn try_files(&mut self, world: &World, assets: &Assets, more_fonts: &[AssetPath]) {
        self.resources.begin(world, assets, 1.0);
        let emitters = world.query_ref::<&Emitter, ()>().into_iter();
        let particles = emitters.filter_map(|emitter| emitter.sprite);
        for sprite in all_sprites(world).into_iter().chain(particles) {
            self.resources.textures.region(&sprite);
        }
        for map in world.query_ref::<&TileMap, ()>() {
            let (sheets, kinds) = (map.tile_set().sheets(), map.tile_set().kinds());
            let images = sheets.iter().map(|sheet| sheet.image);
            for image in images.chain(kinds.iter().filter_map(|kind| kind.image)) {
                self.resources.textures.texture(image);
            }
        }
        if let Some(typesetter) = &self.resources.typesetter {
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
        tick_fraction: f32,
        view: Vec2,
        list: DrawList,
    ) -> Canvas {
        self.resources.begin(world, assets, tick_fraction);
        // Keep a second handle to the typesetter, as the canvas is lost if a `Draw` system panics.
        let spare = canvas::DrawResources {
            typesetter: self.resources.typesetter.clone(),
            ..Default::default()
        };
        let resources = std::mem::replace(&mut self.resources, spare);
        let mut canvas = Canvas::begin(world, &self.view_state, resources, view, list);
        entities::draw(world, &self.painters, &mut canvas);
        canvas
    }

    pub fn finish(&mut self, world: &World, canvas: Canvas) -> DrawList {
        let (list, resources) = canvas.finish(world);
        self.resources = resources;
        list
    }
}
