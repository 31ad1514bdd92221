//! Refuses a *heap*: too many colliders at one place. Each touches every other, so the time and the
//! memory of a step would grow with the square of their number.

use quadrille_ecs::{Error, Set, World};
use rapier2d::parry::partitioning::Bvh;
use rapier2d::parry::query::intersection_test;
use rapier2d::prelude::{Collider, ColliderHandle, QueryFilter, RigidBodyHandle};

use super::{PhysicsState, TickContext, UserData, outline};

/// The most solid colliders that can move and all overlap one of them. Far smaller ones do not count.
const MAX_SOLIDS: usize = 256;
/// The most with sensors among them, whose overlaps cost far less than contacts.
const MAX_WITH_SENSORS: usize = 1024;
/// Colliders that merely lie side by side have fewer pairs each.
const USUAL_PAIRS: usize = 8;

impl PhysicsState {
    /// Checks the colliders that were made or teleported in this tick, before rapier pairs them.
    /// Those that move into a heap gradually are found by the number of pairs that they have made.
    pub(super) fn refuse_heaps(&mut self, world: &World, context: &mut TickContext) {
        let mut placed = std::mem::take(&mut context.placed);
        if self.has_many_pairs() {
            placed = Vec::from_iter(self.colliders.iter().map(|(handle, _)| handle));
        }
        if placed.is_empty() || self.colliders.len() <= MAX_SOLIDS {
            return;
        }
        for handle in self.too_many(placed, context) {
            let Some(UserData { entity, .. }) = UserData::of(&self.colliders[handle]) else {
                continue;
            };
            let error = Error::new(format!(
                "too many colliders overlap it: the limit is {MAX_SOLIDS} bodies in one \
                 heap, or {MAX_WITH_SENSORS} with sensors\n  \
                 help: spread them out, or give them `collision_layers` on which they do not meet"
            ));
            context.first_error.record(world, entity, error);
            let mut links = std::mem::take(&mut self.collider_links);
            if let Some(link) = links.get_mut(entity) {
                self.retire_collider(entity, link, context);
            }
            self.collider_links = links;
        }
    }

    /// Whether rapier has as many pairs as a heap that is too high would make.
    fn has_many_pairs(&self) -> bool {
        let contacts = self.narrow_phase.contact_graph().raw_graph();
        let overlaps = self.narrow_phase.intersection_graph().raw_graph();
        let usual = |most: usize| (most * most / 2).max(USUAL_PAIRS * self.colliders.len());
        contacts.raw_edges().len() > usual(MAX_SOLIDS)
            || overlaps.raw_edges().len() > usual(MAX_WITH_SENSORS)
    }

    /// Adds these colliders to the others one by one, and returns those for which there is no room.
    fn too_many(
        &self,
        mut placed: Vec<ColliderHandle>,
        context: &TickContext,
    ) -> Vec<ColliderHandle> {
        let counts = |collider: &Collider| {
            let can_move = |body: RigidBodyHandle| !self.bodies[body].is_fixed();
            outline(collider).is_none()
                && (collider.is_sensor() || collider.parent().is_some_and(can_move))
        };
        // The broad phase has these in their old places, or not at all.
        let mut outdated = Set::from_iter(context.retired.iter().map(|it| it.0.into_raw_parts()));
        placed.retain(|&it| counts(&self.colliders[it]) && outdated.insert(it.into_raw_parts()));

        let (queries, mut added) = (self.queries(QueryFilter::new()), Bvh::new());
        let mut refused = Vec::new();
        for (number, &handle) in placed.iter().enumerate() {
            let own = &self.colliders[handle];
            let pose = self.pose_of(own);
            let bounds = own.shape().compute_aabb(&pose);
            let old = (queries.intersect_aabb_conservative(bounds))
                .filter(|(it, _)| !outdated.contains(&it.into_raw_parts()))
                .map(|(_, other)| other);
            let new =
                (added.intersect_aabb(&bounds)).map(|it| &self.colliders[placed[it as usize]]);
            let heap = old.chain(new).filter(|it| {
                let overlap =
                    || intersection_test(&pose, own.shape(), &self.pose_of(it), it.shape());
                counts(it)
                    && self.can_meet(own, it)
                    && 2.0 * width(it) >= width(own)
                    && overlap().is_ok_and(|it| it.intersecting)
            });
            let mut solids = 0;
            let is_full = heap.zip(1..).any(|(other, all)| {
                solids += usize::from(!own.is_sensor() && !other.is_sensor());
                solids == MAX_SOLIDS
                    || all == MAX_WITH_SENSORS
                    // After one refusal the tick has failed anyway, so give up on the rest sooner.
                    || solids == USUAL_PAIRS && !refused.is_empty()
            });
            match is_full {
                true => refused.push(handle),
                false => added.insert(bounds, number as u32),
            }
        }
        refused
    }
}

/// The lesser of its width and its height.
fn width(collider: &Collider) -> f32 {
    collider
        .shape()
        .compute_local_aabb()
        .extents()
        .min_element()
}
