//! The draw list while it is being built, and the state that drawing keeps from one frame to the
//! next.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_draw_list::{Color, Depth, DrawList, DrawPass, Quad, QuadStyle, ViewTransform};
use quadrille_ecs::prelude::*;

use super::quad_cache::QuadCache;
use super::textures::Textures;
use super::{Fonts, Light, Lighting, Typesetter};
use crate::camera::{ScreenLayout, ViewState, views};

/// The colour behind everything, black by default. Its opacity is ignored.
#[resource(name = "quadrille:background")]
#[derive(Clone, Copy, PartialEq)]
pub struct Background(pub Color);

impl Default for Background {
    fn default() -> Self {
        Self(Color::BLACK)
    }
}

/// The caches and per-frame state that every `Pen` shares.
#[derive(Default)]
pub(crate) struct DrawResources {
    pub(super) textures: Textures,
    pub(super) quad_cache: QuadCache,
    pub typesetter: Option<Arc<Mutex<dyn Typesetter>>>,
    /// How far through the last tick the picture is: 0 is before it and 1 is after it.
    pub tick_fraction: f32,
}

/// The draw list being built, lent to the world so that `Draw` systems can add to it. Outside the
/// `Draw` phase it has no passes, so anything drawn is dropped.
#[resource(name = "quadrille:canvas", transient)]
#[derive(Default)]
pub struct Canvas {
    pub(super) list: DrawList,
    pub(super) layout: ScreenLayout,
    pub(super) resources: DrawResources,
    /// Whether a tool looks from a viewpoint of its own, which shows only the world.
    has_viewpoint: bool,
}

/// The number of passes after those of the cameras: one for screen space and one for the whole
/// window, which starts with the letterbox bars.
const LAST_PASSES: usize = 2;

impl DrawResources {
    pub fn begin(&mut self, world: &World, assets: &Assets, tick_fraction: f32) {
        self.tick_fraction = tick_fraction;
        self.textures.begin(assets);
        self.quad_cache.begin();
        if let Some(typesetter) = &self.typesetter {
            let fonts = world
                .find_resource::<Fonts>()
                .map_or(&[][..], |fonts| &fonts.0);
            typesetter
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .begin(assets, fonts);
        }
    }
}

impl Canvas {
    pub(super) fn begin(
        world: &World,
        view_state: &ViewState,
        resources: DrawResources,
        view: Vec2,
        mut list: DrawList,
    ) -> Self {
        let layout = view_state.screen_layout(world, view);
        let mut lenses = view_state.lenses(world, &layout, resources.tick_fraction);
        let screen = match view_state.viewpoint {
            Some(_) => ViewTransform::default(),
            None => views::of_screen(&layout),
        };
        lenses.extend([screen, views::of_pixels(layout.window)]);
        list.view = view;
        list.pixels = layout.window;
        list.background = world
            .resource::<Background>()
            .copied()
            .unwrap_or_default()
            .0;
        list.passes.resize_with(lenses.len(), DrawPass::default);
        for (pass, view_transform) in list.passes.iter_mut().zip(lenses) {
            pass.begin(view_transform);
            if let Some(color) = view_transform.background {
                let margin = (pass.high - pass.low) * 0.25;
                fill(pass, pass.low - margin, pass.high + margin, color);
            }
        }
        if let Some(bars) = list.passes.last_mut() {
            let ((low, high), window) = ((layout.low, layout.high), layout.window);
            fill(bars, Vec2::ZERO, window.with_x(low.x), Color::BLACK);
            fill(bars, Vec2::ZERO, window.with_y(low.y), Color::BLACK);
            fill(bars, high * Vec2::X, window, Color::BLACK);
            fill(bars, high * Vec2::Y, window, Color::BLACK);
        }
        Self {
            list,
            layout,
            resources,
            has_viewpoint: view_state.viewpoint.is_some(),
        }
    }

    /// The pass of the whole window, in physical pixels.
    pub(super) fn window_pass(&mut self) -> (&mut [DrawPass], &mut DrawResources) {
        let last = self.list.passes.last_mut().filter(|_| !self.has_viewpoint);
        (
            last.map_or(&mut [], std::slice::from_mut),
            &mut self.resources,
        )
    }

    /// The pass of screen space, or those of the cameras.
    #[inline]
    pub(super) fn passes(&mut self, is_on_screen: bool) -> (&mut [DrawPass], &mut DrawResources) {
        let Some(cameras) = self.list.passes.len().checked_sub(LAST_PASSES) else {
            return (&mut [], &mut self.resources);
        };
        let range = if is_on_screen {
            cameras..cameras + 1
        } else {
            0..cameras
        };
        (&mut self.list.passes[range], &mut self.resources)
    }

    pub(super) fn finish(mut self, world: &World) -> (DrawList, DrawResources) {
        let lighting = match world.find_resource::<Lighting>() {
            Some(&lighting) => Some(lighting),
            None => (!world.query_ref::<&Light, ()>().is_empty()).then(Lighting::default),
        };
        std::mem::swap(&mut self.list.images, &mut self.resources.textures.images);
        let cameras = self.list.passes.len().saturating_sub(LAST_PASSES);
        for (index, pass) in self.list.passes.iter_mut().enumerate() {
            pass.finish(
                lighting
                    .filter(|_| index < cameras)
                    .map(|it| (it.ambient, it.unlit_from)),
                self.list.images.len(),
            );
        }
        (self.list, self.resources)
    }
}

fn fill(pass: &mut DrawPass, low: Vec2, high: Vec2, color: Color) {
    let frame = [low, (high - low) * Vec2::X, (high - low) * Vec2::Y];
    pass.push(
        Depth::BACK,
        Quad::new(frame, color, QuadStyle::FLAT.off_grid(), [0; 2]),
    );
}
