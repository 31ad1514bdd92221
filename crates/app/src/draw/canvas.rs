//! The picture that is being made, and what is kept from one picture to the next.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use quadrille_ecs::prelude::*;

use super::layers::Depth;
use super::painters::Painter;
use super::quad::Style;
use super::stamps::Stamps;
use super::textures::Textures;
use super::{Background, DrawList, Fonts, Light, Lighting, Pass, Quad, Typesetter};
use crate::camera::{Lens, Stage, Watching};
use crate::{Assets, Color};

/// What every pen shares.
#[derive(Default)]
pub(super) struct Kit {
    pub textures: Textures,
    pub stamps: Stamps,
    pub typesetter: Option<Arc<Mutex<dyn Typesetter>>>,
    /// The moment to show: 0 is before the last tick and 1 is after it.
    pub moment: f32,
}

/// Outside the `Draw` phase it has no passes, so whatever is drawn is dropped.
#[resource(name = "quadrille:canvas", transient)]
#[derive(Default)]
pub struct Canvas {
    pub(super) list: DrawList,
    pub(super) stage: Stage,
    pub(super) kit: Kit,
}

/// The parts of drawing that a game holds outside its world.
#[derive(Default)]
pub(crate) struct Studio {
    pub watching: Watching,
    pub(super) painters: Vec<Painter>,
    pub(super) kit: Kit,
}

/// Screen space and the letterbox follow the cameras.
const LAST_PASSES: usize = 2;

impl Kit {
    pub fn begin(&mut self, world: &World, assets: &Assets, moment: f32) {
        self.moment = moment;
        self.textures.begin(assets);
        self.stamps.begin();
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
        watching: &Watching,
        kit: Kit,
        view: Vec2,
        mut list: DrawList,
    ) -> Self {
        let stage = watching.stage(world, view);
        let mut lenses = watching.lenses(world, &stage, kit.moment);
        let screen = match watching.viewpoint {
            Some(_) => Lens::default(),
            None => Lens::of_screen(&stage),
        };
        lenses.extend([screen, Lens::of_pixels(stage.window())]);
        list.view = view;
        list.pixels = stage.window();
        list.background = world
            .resource::<Background>()
            .copied()
            .unwrap_or_default()
            .0;
        list.passes.resize_with(lenses.len(), Pass::default);
        for (pass, lens) in list.passes.iter_mut().zip(lenses) {
            pass.begin(lens);
            if let Some(color) = lens.background {
                let margin = (pass.high - pass.low) * 0.25;
                fill(pass, pass.low - margin, pass.high + margin, color);
            }
        }
        if let Some(bars) = list.passes.last_mut() {
            let ((low, high), window) = (stage.rect(), stage.window());
            fill(bars, Vec2::ZERO, window.with_x(low.x), Color::BLACK);
            fill(bars, Vec2::ZERO, window.with_y(low.y), Color::BLACK);
            fill(bars, high * Vec2::X, window, Color::BLACK);
            fill(bars, high * Vec2::Y, window, Color::BLACK);
        }
        Self { list, stage, kit }
    }

    /// The pass of screen space, or those of the cameras.
    #[inline]
    pub(super) fn passes(&mut self, is_on_screen: bool) -> (&mut [Pass], &mut Kit) {
        let Some(cameras) = self.list.passes.len().checked_sub(LAST_PASSES) else {
            return (&mut [], &mut self.kit);
        };
        let range = if is_on_screen {
            cameras..cameras + 1
        } else {
            0..cameras
        };
        (&mut self.list.passes[range], &mut self.kit)
    }

    pub(super) fn finish(mut self, world: &World) -> (DrawList, Kit) {
        let lighting = match world.find_resource::<Lighting>() {
            Some(&lighting) => Some(lighting),
            None => (!world.query_ref::<&Light, ()>().is_empty()).then(Lighting::default),
        };
        std::mem::swap(&mut self.list.images, &mut self.kit.textures.images);
        let cameras = self.list.passes.len().saturating_sub(LAST_PASSES);
        for (index, pass) in self.list.passes.iter_mut().enumerate() {
            pass.finish(lighting.filter(|_| index < cameras), self.list.images.len());
        }
        (self.list, self.kit)
    }
}

fn fill(pass: &mut Pass, low: Vec2, high: Vec2, color: Color) {
    let frame = [low, (high - low) * Vec2::X, (high - low) * Vec2::Y];
    pass.push(
        Depth(0),
        Quad::new(frame, color, Style::FLAT.off_grid(), [0; 2]),
    );
}
