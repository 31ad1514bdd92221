//! The state that drawing keeps from one picture to the next, and the steps of making a picture.

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_camera::ViewState;
use quadrille_draw_list::{DrawList, DrawPass};
use quadrille_ecs::prelude::*;
use quadrille_effects::{CameraEffects, Material, ScreenEffects};
use quadrille_formats::asset_path::AssetPath;

use super::canvas::DrawResources;
use super::painters::{Painter, ShadowCaster};
use super::style::Style;
use super::{Canvas, Mesh, Sprite, Text, entities};

/// Builds draw lists from a world. Nothing in it is saved or rewound.
#[derive(Default)]
pub(crate) struct DrawListBuilder {
    pub view_state: ViewState,
    pub painters: Vec<Painter>,
    pub shadow_casters: Vec<ShadowCaster>,
    pub resources: DrawResources,
}

impl DrawListBuilder {
    /// Messages about the mistakes found so far by drawing, measuring or `request`.
    pub fn problems(&self) -> Vec<String> {
        let regions = self.resources.textures.problems.values();
        regions
            .chain(self.resources.materials.problems.keys())
            .cloned()
            .collect()
    }

    pub fn forget_problems(&mut self) {
        self.resources.textures.problems.clear();
        self.resources.materials.problems.clear();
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
        self.resources.begin(&[world], assets, 1.0);
        for sprite in sprites {
            self.resources.textures.region(sprite);
        }
        for &font in fonts {
            self.resources
                .text
                .measure(&Text::new("").with_font(font), None);
        }
    }

    /// Requests all that the world's materials and effects need, and checks its meshes, whether or not they are shown.
    pub fn request_effects(&mut self, world: &World, assets: &Assets) {
        let resources = &mut self.resources;
        resources.begin(&[world], assets, 1.0);
        for material in world.query_ref::<&Material, ()>() {
            Style::default().set_material(material, resources);
        }
        for (entity, mesh) in world.query_ref::<(Entity, &Mesh), ()>() {
            resources.materials.check_mesh(mesh, Some((world, entity)));
        }
        let cameras = world.query_ref::<&CameraEffects, ()>().into_iter();
        let screen = world.find_resource::<ScreenEffects>().map(|it| &it.0);
        for effects in cameras.map(|it| &it.0).chain(screen) {
            resources.add_effects(effects, 1.0, &mut Vec::new());
        }
    }

    /// Draws the entities, and returns the canvas for `Draw` systems to go on with.
    pub fn begin(
        &mut self,
        worlds @ [world, local]: [&World; 2],
        assets: &Assets,
        tick_fraction: f32,
        view: Vec2,
        list: DrawList,
    ) -> Canvas {
        self.resources.begin(&worlds, assets, tick_fraction);
        // Keep a second handle to the typesetter, as the canvas is lost if a `Draw` system panics.
        let spare = DrawResources {
            text: self.resources.text.clone(),
            ..Default::default()
        };
        let resources = std::mem::replace(&mut self.resources, spare);
        let mut canvas = Canvas::begin(worlds, &self.view_state, resources, view, list);
        entities::draw(world, &self.painters, &self.shadow_casters, &mut canvas);
        if !local.is_empty() {
            canvas
                .list
                .passes
                .iter_mut()
                .for_each(DrawPass::begin_second_world);
            entities::draw(local, &self.painters, &self.shadow_casters, &mut canvas);
        }
        canvas
    }

    pub fn finish(&mut self, world: &World, canvas: Canvas) -> DrawList {
        let (list, resources) = canvas.finish(world);
        self.resources = resources;
        list
    }
}
