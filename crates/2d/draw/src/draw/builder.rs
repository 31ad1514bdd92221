//! The state that drawing keeps from one picture to the next, and the steps of making a picture.

use std::sync::PoisonError;

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_draw_list::DrawList;
use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;

use super::canvas::DrawResources;
use super::painters::Painter;
use super::{Canvas, Sprite, Text, entities};
use crate::camera::ViewState;

/// Builds draw lists from a world. Nothing in it is saved or rewound.
#[derive(Default)]
pub(crate) struct DrawListBuilder {
    pub view_state: ViewState,
    pub painters: Vec<Painter>,
    pub resources: DrawResources,
}

impl DrawListBuilder {
    /// Messages about the invalid sprite regions found so far by drawing, measuring or `request`.
    pub fn problems(&self) -> Vec<String> {
        self.resources.textures.problems.values().cloned().collect()
    }

    /// Requests what these sprites show and these fonts, without drawing, so that any problems with
    /// them are reported.
    pub fn request(
        &mut self,
        world: &World,
        assets: &Assets,
        sprites: &[Sprite],
        fonts: &[AssetPath],
    ) {
        self.resources.begin(world, assets, 1.0);
        for sprite in sprites {
            self.resources.textures.region(sprite);
        }
        if let Some(typesetter) = &self.resources.typesetter {
            let mut typesetter = typesetter.lock().unwrap_or_else(PoisonError::into_inner);
            for &font in fonts {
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
        let spare = DrawResources {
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
