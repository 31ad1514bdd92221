//! The debug overlay, which draws rapier's colliders, contacts and joints.

use glam::Vec2;
use quadrille_draw::Draw;
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use rapier2d::prelude::{Collider, RigidBody};

use crate::geometry::for_each_piece;
use crate::simulation::{State, UserData};

/// Whether colliders, contacts and joints are drawn over the game. It is not part of a save.
#[resource(name = "quadrille:physics_overlay", transient)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PhysicsOverlay(pub bool);

pub(crate) fn draw(mut draw: Draw, state: Option<Res<State>>, on: Option<Res<PhysicsOverlay>>) {
    let Some(state) = state.filter(|_| on.is_some_and(|on| on.0)) else {
        return;
    };
    let simulation = &*state.0;
    let mut line = |from: Vec2, to: Vec2, color| draw.line(from, to, 1.0, color);
    for (_, collider) in simulation.colliders.iter() {
        let body = collider.parent().and_then(|it| simulation.bodies.get(it));
        let (pose, user_data) = (collider.position(), UserData::of(collider));
        for_each_piece(collider.shape(), pose, None, &mut |piece| {
            let is_one_way = (user_data.zip(piece.segment)).is_some_and(|(it, n)| it.is_one_way(n));
            let color = color(collider, body, is_one_way);
            let points = piece.perimeter();
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            for (&from, &to) in edges.take(if points.len() == 2 { 1 } else { usize::MAX }) {
                line(from, to, color);
            }
            // A spoke shows how a circle has turned.
            if let [center] = piece.points[..] {
                line(center, pose.transform_point(Vec2::X * piece.radius), color);
            }
        });
    }
    for pair in simulation.narrow_phase.contact_pairs() {
        let Some(first) = simulation.colliders.get(pair.collider1) else {
            continue;
        };
        let held = (pair.manifolds().iter()).filter(|it| !it.data.solver_contacts.is_empty());
        for manifold in held {
            let pose = *first.position() * manifold.subshape_pos1().copied().unwrap_or_default();
            for contact in manifold.points.iter().filter(|it| it.dist < 1.0) {
                let (point, reach) = (pose * contact.local_p1, manifold.data.normal * 3.0);
                line(point - reach, point + reach, Color::RED);
            }
        }
    }
    for (_, joint) in simulation.joints.iter() {
        let ends = [
            (joint.body1(), joint.data.local_anchor1()),
            (joint.body2(), joint.data.local_anchor2()),
        ];
        let [Some(from), Some(to)] =
            ends.map(|(body, at)| Some(*simulation.bodies.get(body)?.position() * at))
        else {
            continue;
        };
        line(from, to, Color::MAGENTA);
        for (end, arm) in [from, to].into_iter().zip([Vec2::ONE, Vec2::ONE.perp()]) {
            line(end - arm * 3.0, end + arm * 3.0, Color::MAGENTA);
        }
    }
}

fn color(collider: &Collider, body: Option<&RigidBody>, is_one_way: bool) -> Color {
    match body {
        _ if collider.is_sensor() => Color::YELLOW,
        _ if is_one_way => Color::CYAN,
        Some(body) if body.is_kinematic() => Color::rgb(64, 144, 255),
        Some(body) if body.is_dynamic() && body.is_sleeping() => Color::GRAY,
        Some(body) if body.is_dynamic() => Color::ORANGE,
        _ => Color::LIME,
    }
}
