//! Rapier's contact filters. They drop the contacts that should not hold: at seams, at concave
//! corners of lines, and with one-way segments from any side but the top.

use glam::Vec2;
use quadrille_math as math;
use rapier2d::prelude::{
    ContactModificationContext, PairFilterContext, PhysicsHooks, RigidBodyHandle, SolverFlags,
};

use super::colliders::ColliderLink;
use super::roster::Roster;
use super::{TileArea, UserData, inner_point, overlaps, seams};

/// How far into a segment a body may be found, beyond one step's fall, and still land on it.
const LEEWAY: f32 = 1.0;

#[derive(Clone)]
pub struct Hooks {
    pub delta: f32,
    pub links: Roster<ColliderLink>,
}

impl PhysicsHooks for Hooks {
    /// Keeps the sweep of a fast body from stopping at each seam that it slides over.
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let (visitor, own) = (
            &context.colliders[context.collider1],
            &context.colliders[context.collider2],
        );
        let body = context.rigid_body1.map(|body| &context.bodies[body]);
        // Only in a sweep does a dynamic body know where it is going.
        let swept = body.filter(|it| it.is_dynamic() && it.next_position() != it.position());
        let end = swept
            .zip(visitor.position_wrt_parent())
            .map(|(body, place)| *body.next_position() * *place);
        let is_skimmed = end.is_some_and(|end| seams::is_skimmed(own, visitor, &end));
        (!is_skimmed).then(SolverFlags::default)
    }

    fn filter_intersection_pair(&self, context: &PairFilterContext) -> bool {
        let [a, b] = [context.collider1, context.collider2].map(|it| &context.colliders[it]);
        let is_first = UserData::of(a).is_some_and(UserData::is_open_line);
        let (outline, other) = if is_first { (a, b) } else { (b, a) };
        let is_whole = UserData::of(outline).is_some_and(|it| !it.is_part);
        let holds = |area: TileArea| area.contains(inner_point(other.shape(), other.position()));
        overlaps(outline, other.shape(), other.position())
            || is_whole && TileArea::within(outline).is_some_and(holds)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let is_dropped = (0..2).any(|side| {
            self.is_at_seam(context, side) == Some(true)
                || is_at_concave_corner(context, side) == Some(true)
                || self.passes(context, side) == Some(true)
        });
        if let Some(contact) = context.rigid_mut() {
            if is_dropped {
                contact.solver_contacts.clear();
            }
            *contact.user_data = u32::from(!contact.solver_contacts.is_empty());
        }
    }
}

/// `None` if this side is not a line.
fn is_at_concave_corner(context: &ContactModificationContext, side: usize) -> Option<bool> {
    let own = &context.colliders[[context.collider1, context.collider2][side]];
    let (line, contact) = (own.shape().as_polyline()?, context.rigid()?);
    let segment = [contact.manifold.subshape1, contact.manifold.subshape2][side];
    let outward = *contact.normal * [1.0, -1.0][side];
    seams::is_concave_corner(
        line,
        segment,
        own.position().inverse_transform_vector(outward),
    )
}

/// `side` is 0 for the first collider, and 1 for the second.
impl Hooks {
    fn is_at_seam(&self, context: &ContactModificationContext, side: usize) -> Option<bool> {
        let (pair, colliders) = ([context.collider1, context.collider2], context.colliders);
        let (own, visitor) = (&colliders[pair[side]], &colliders[pair[1 - side]]);
        let contact = context
            .rigid()
            .filter(|it| !it.solver_contacts.is_empty())?;
        let link = self.links.get(UserData::of(own)?.entity);
        let neighbors = link.filter(|it| !it.neighbors.is_empty())?.neighbors.iter();
        let neighbors = neighbors.filter_map(|&it| colliders.get(it));
        let points = contact.solver_contacts.iter();
        let points = Vec::from_iter(points.map(|it| [it.anchor1, it.anchor2][side]));
        Some(seams::is_hidden(
            own,
            neighbors.filter(|it| it.collision_groups().test(visitor.collision_groups())),
            (&points, *contact.normal * [1.0, -1.0][side]),
            visitor.compute_aabb().center(),
        ))
    }

    /// Whether the other collider passes through this side's one-way segment. `None` if it is not
    /// one.
    fn passes(&self, context: &ContactModificationContext, side: usize) -> Option<bool> {
        let platform = &context.colliders[[context.collider1, context.collider2][side]];
        let contact = context.rigid()?;
        let segment = [contact.manifold.subshape1, contact.manifold.subshape2][side];
        UserData::of(platform).filter(|it| it.is_one_way(segment))?;
        let face = platform.shape().as_polyline()?.segment(segment).normal()?;
        let (face, normal) = (platform.position().transform_vector(face), *contact.normal);
        let is_on_top = face.dot(normal) * [1.0, -1.0][side] > 0.5;

        let velocity = |body: Option<RigidBodyHandle>, point| {
            body.map_or(Vec2::ZERO, |it| context.bodies[it].velocity_at_point(point))
        };
        let has_landed = contact.solver_contacts.iter().all(|point| {
            let closing = velocity(context.rigid_body1, point.anchor1)
                - velocity(context.rigid_body2, point.anchor2);
            point.dist > -(LEEWAY + math::max(closing.dot(normal), 0.0) * self.delta)
        });
        // Once it has landed it is held, however deep a load presses it.
        Some(!(is_on_top && (has_landed || *contact.user_data == 1)))
    }
}
