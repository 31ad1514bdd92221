//! Measures what entities draw, for fitting a picture to a level and for picking.

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_draw_list::{DrawPass, transformed_bounds};
use quadrille_ecs::prelude::*;
use quadrille_space::Pose;

use super::painters::PaintJobs;
use super::tree_walk::TreeWalker;
use super::{DrawListBuilder, Pen};

/// An entity of the world that draws something.
#[derive(Clone, Copy, Debug)]
pub struct Drawn {
    /// Which one.
    pub entity: Entity,
    /// The bottom-left corner of what it draws, in its own space.
    pub low: Vec2,
    /// The top-right corner.
    pub high: Vec2,
    /// Its pose in the world.
    pub pose: Pose,
    /// Whether it counts towards the level's bounds. It does not if it is under a `FitBounds`.
    fits: bool,
    /// Whether this is the rectangle of a `FitBounds` entity, and not something that is drawn.
    is_fit_bounds: bool,
}

impl DrawListBuilder {
    /// The entities that draw something in the world, from back to front.
    pub fn drawn(&mut self, world: &World, assets: &Assets) -> Vec<Drawn> {
        let mut drawn = self.measure(world, assets);
        drawn.retain(|drawn| !drawn.is_fit_bounds);
        drawn
    }

    /// The corners of the rectangle that holds the level, or `None` if it draws nothing.
    pub fn level_bounds(&mut self, world: &World, assets: &Assets) -> Option<(Vec2, Vec2)> {
        (self
            .measure(world, assets)
            .iter()
            .filter(|drawn| drawn.fits))
        .map(|drawn| transformed_bounds(&drawn.pose.into(), drawn.low, drawn.high))
        .filter(|(low, high)| (*high - *low).is_finite())
        .reduce(|(least, most), (low, high)| (least.min(low), most.max(high)))
    }

    fn measure(&mut self, world: &World, assets: &Assets) -> Vec<Drawn> {
        self.resources.begin(&[world], assets, 1.0);
        let paint_jobs = PaintJobs::find(world, &self.painters);
        let (mut walker, mut empty_pass, mut found) =
            (TreeWalker::new(world, 1.0), DrawPass::default(), Vec::new());
        walker.finds_fit_bounds = true;
        for root in world.roots_in_spawn_order() {
            walker.walk(root, |visited| {
                let (entity, pose) = (visited.entity, visited.pose);
                let mut pen = Pen::new(
                    &mut empty_pass,
                    &mut self.resources,
                    pose.into(),
                    &visited.draw_state,
                );
                pen.subject = Some((world, entity));
                pen.measured = Some((Vec2::INFINITY, Vec2::NEG_INFINITY));
                visited.paint(world, &mut pen);
                paint_jobs.paint(entity, &mut pen);
                let fit_bounds = visited
                    .fit_bounds
                    .map(|(corner, size)| (corner.min(corner + size), corner.max(corner + size)));
                for (bounds, is_fit_bounds) in [(fit_bounds, true), (pen.measured, false)] {
                    if let Some((low, high)) = bounds.filter(|(low, high)| low.cmple(*high).all())
                        && !visited.draw_state.is_on_screen
                    {
                        let fits = is_fit_bounds || !visited.draw_state.is_in_fit_bounds;
                        found.push((
                            visited.draw_state.depth,
                            Drawn {
                                entity,
                                low,
                                high,
                                pose,
                                fits,
                                is_fit_bounds,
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
