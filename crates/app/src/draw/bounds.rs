//! Measures what entities draw, for fitting a picture to a level and for picking.

use glam::Vec2;
use quadrille_ecs::prelude::*;

use super::canvas::Studio;
use super::descent::Descent;
use super::painters::Commissions;
use super::pen::bounds_through;
use super::{Pass, Pen};
use crate::{Assets, Pose};

/// An entity of the world that draws something.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Drawn {
    pub entity: Entity,
    /// The corners of what it draws, in its own space.
    pub low: Vec2,
    pub high: Vec2,
    pub pose: Pose,
    /// Whether a fitted picture must hold it.
    fits: bool,
    is_frame: bool,
}

impl Studio {
    /// From back to front.
    pub fn drawn(&mut self, world: &World, assets: &Assets) -> Vec<Drawn> {
        let mut drawn = self.measure(world, assets);
        drawn.retain(|drawn| !drawn.is_frame);
        drawn
    }

    /// The corners of the rectangle that holds the level, or `None` if it draws nothing.
    pub fn level_bounds(&mut self, world: &World, assets: &Assets) -> Option<(Vec2, Vec2)> {
        (self
            .measure(world, assets)
            .iter()
            .filter(|drawn| drawn.fits))
        .map(|drawn| bounds_through(&drawn.pose.0, drawn.low, drawn.high))
        .filter(|(low, high)| (*high - *low).is_finite())
        .reduce(|(least, most), (low, high)| (least.min(low), most.max(high)))
    }

    fn measure(&mut self, world: &World, assets: &Assets) -> Vec<Drawn> {
        self.kit.begin(world, assets, 1.0);
        let commissions = Commissions::find(world, &self.painters);
        let (mut descent, mut blind, mut found) =
            (Descent::new(world, 1.0), Pass::default(), Vec::new());
        descent.finds_frames = true;
        for root in world.roots_in_spawn_order() {
            descent.walk(root, |met| {
                let (entity, pose) = (met.entity, met.pose);
                let mut pen = Pen::new(&mut blind, &mut self.kit, pose.0, &met.manner);
                pen.subject = Some((world, entity));
                pen.measured = Some((Vec2::INFINITY, Vec2::NEG_INFINITY));
                met.paint(world, &mut pen);
                commissions.paint(entity, &mut pen);
                let frame = met
                    .frame
                    .map(|(corner, size)| (corner.min(corner + size), corner.max(corner + size)));
                for (bounds, is_frame) in [(frame, true), (pen.measured, false)] {
                    if let Some((low, high)) = bounds.filter(|(low, high)| low.cmple(*high).all())
                        && !met.manner.is_on_screen
                    {
                        let fits = is_frame || !met.manner.is_framed;
                        found.push((
                            met.manner.depth,
                            Drawn {
                                entity,
                                low,
                                high,
                                pose,
                                fits,
                                is_frame,
                            },
                        ));
                    }
                }
            });
        }
        found.sort_by_key(|&(depth, _)| depth);
        found.into_iter().map(|(_, drawn)| drawn).collect()
    }
}
