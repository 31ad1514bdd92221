//! Painters: callbacks with which other parts of the engine draw their own components, such as tile
//! maps, at the entity's position in the draw order.

use quadrille_ecs::prelude::*;

use super::{Pen, ShadowOutline};

/// Adds an entity's outline if it has a certain component, and says whether that stands for its shape.
pub(crate) type ShadowCaster = Box<dyn Fn(&World, Entity, &mut ShadowOutline) -> bool + Send>;

pub(crate) struct Painter {
    holders: fn(&World, &mut dyn FnMut(Entity)),
    paint: Box<dyn Fn(&mut Pen) + Send>,
}

impl Painter {
    pub fn of<T: Component>(paint: fn(&T, &mut Pen)) -> Self {
        Self {
            holders: |world, visit| world.query_ref::<Entity, With<T>>().for_each(visit),
            paint: Box::new(move |pen| {
                if let Some(value) = pen.world().get(pen.entity()) {
                    paint(value, pen);
                }
            }),
        }
    }
}

/// Each entity that has a painter's component, as its slot and that painter, sorted by slot.
pub(super) struct PaintJobs<'a>(Vec<(usize, &'a Painter)>);

impl<'a> PaintJobs<'a> {
    pub fn find(world: &World, painters: &'a [Painter]) -> Self {
        let mut found = Vec::new();
        for painter in painters {
            (painter.holders)(world, &mut |entity| found.push((entity.slot(), painter)));
        }
        found.sort_by_key(|&(slot, _)| slot);
        Self(found)
    }

    /// The painters of the `count` slots that start at the entity's.
    #[inline]
    fn from(&self, entity: Entity, count: usize) -> impl Iterator<Item = &Painter> {
        let first = entity.slot();
        let later = &self.0[self.0.partition_point(|&(slot, _)| slot < first)..];
        let within = later
            .iter()
            .take_while(move |&&(slot, _)| slot - first < count);
        within.map(|&(_, painter)| painter)
    }

    #[inline]
    pub fn has_any(&self, first: Entity, count: usize) -> bool {
        self.from(first, count).next().is_some()
    }

    /// Runs the entity's painters, and restores the pen's state after each.
    pub fn paint(&self, entity: Entity, pen: &mut Pen) {
        for painter in self.from(entity, 1) {
            let before = (pen.pose, pen.depth, pen.blend, pen.tint);
            (painter.paint)(pen);
            (pen.pose, pen.depth, pen.blend, pen.tint) = before;
        }
    }
}
